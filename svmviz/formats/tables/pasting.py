"""Cells that are typed or pasted into the table of points."""

import re
from dataclasses import replace

import numpy as np

from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.formats.tables import dates
from svmviz.formats.tables.cells import MISSING, NO_VALUE, is_number, written
from svmviz.formats.tables.text.dialect import Dialect, sniff
from svmviz.numerals import class_label, parse
from svmviz.scene import edits, rows
from svmviz.scene.inputs.columns import Column
from svmviz.scene.points import NO_LABEL, Points
from svmviz.scene.scene import SIGNS, Scene

# Textbooks name classes by colour. These take the orange +1, and leave the blue −1 to "Blue".
_WARM_COLOURS = ("red", "orange")


def split_cells(text: str) -> list[list[str]]:
    """A spreadsheet puts tabs between cells. Typed lists have semicolons, commas or spaces."""
    lines = [line for line in text.splitlines() if line.strip()]
    if all(len(line.split()) == 1 and is_number(line) for line in lines) and "\t" not in text:
        return [[line] for line in lines]  # one column, perhaps with decimal commas
    if "\t" not in text and ";" not in text:  # Pairs may be typed in brackets.
        lines = [line.strip(" ()[]") for line in lines]
    # Cells from a spreadsheet need no guess, however many of them are empty.
    dialect = Dialect("\t") if "\t" in text else sniff("\n".join(lines))
    cells = [dialect.split(line) for line in lines]
    starts_with_words = len(cells[0]) > 1 and not any(map(is_number, cells[0][:2]))
    if starts_with_words and any(is_number(cell) for row in cells[1:] for cell in row):
        cells = cells[1:]  # without the header
    if dialect.delimiter == " ":
        return [_with_whole_name(row) for row in cells]
    return cells


def cells_for(scene: Scene, text: str) -> list[list[str]]:
    """In a table, any cell may hold words, spaces and commas, or nothing."""
    if rows.is_plain(scene):
        return split_cells(text)
    names = [rows.field_name(scene, field) for field in rows.copied_fields(scene)]
    lines = text.splitlines()
    cells = [[line] for line in lines]  # one column, unless a delimiter proves otherwise
    has_decimal_commas = all(map(is_number, lines))
    for delimiter in "\t" if has_decimal_commas else "\t;,":
        split = [Dialect(delimiter).split(line) if line else [""] for line in lines]
        are_whole_rows = all(len(line) >= len(names) for line in split)
        if delimiter in text and (delimiter == "\t" or are_whole_rows):
            cells = split
            break
    has_header = len(cells) > 1 and set(map(written, cells[0][: len(names)])) <= set(names)
    return cells[1:] if has_header else cells


def _with_whole_name(row: list[str]) -> list[str]:
    """Spaces part x from y and from the class, but not the words of the class's name."""
    name_start = 2 if any(map(is_number, row[:2])) else 0
    name = " ".join(row[name_start:])
    return [*row[:name_start], name] if name else row


def _pair_or_number(line: list[str]) -> bool:
    return len(line) == 1 and "," in line[0]


def _plain_name(name: str) -> str:
    """1, +1 and 1.0 are one name."""
    return re.sub(r"^\+(?=\d)|(?<=\d)\.0+$", "", class_label(name))


def _find_class(scene: Scene, name: str) -> int | None:
    """The key of the class with that name. An exact match comes first."""
    for spelling in (str, _plain_name):
        for category in scene.classes:
            if spelling(category.name) == spelling(name):
                return category.key
    return None


def _with_new_class(scene: Scene, name: str, used: set[int]) -> tuple[Scene, int]:
    """A new name takes the place of a −1 or +1 that is not used. Otherwise it adds a class."""
    unused = [each.key for each in scene.classes if each in SIGNS and each.key not in used]
    if unused:
        key = unused[-1] if name.casefold() in _WARM_COLOURS else unused[0]
        return edits.rename_class(scene, key, name), key
    scene = edits.add_class(scene, name)
    return scene, scene.classes[-1].key


def _with_classes(
    scene: Scene, names: list[str], labels_kept: Ints
) -> tuple[Scene, dict[str, int]]:
    """The scene with a class for each name, and each name's key."""
    distinct = list(dict.fromkeys(names))
    existing = (_find_class(scene, name) for name in distinct)
    used = {key for key in existing if key is not None}
    used.update(np.unique(labels_kept).tolist())
    used.update(np.unique(scene.set_aside.labels).tolist())
    keys = {}
    for name in distinct:
        key = _find_class(scene, name)
        if key is None:
            scene, key = _with_new_class(scene, name, used)
        keys[name] = key
        used.add(key)
    return scene, keys


def _date(text: str) -> float:
    found = set(dates.readings(text).values())
    if not found:
        raise InputError(f"“{text}” is not a date. Type one such as 2024-03-31.")
    if len(found) > 1:
        raise InputError(f"In {text}, either number could be the month. Type it as year-month-day.")
    return found.pop()


class _ColumnReader:
    """Reads typed cells as a column's values. A word that is new is added to the column."""

    def __init__(self, column: Column) -> None:
        self._column = column
        self._words = list(column.words)
        self._places = {word: place for place, word in enumerate(column.words)}

    @property
    def column(self) -> Column:
        return replace(self._column, words=tuple(self._words))

    def read(self, text: str) -> float:
        if self._column.has_words:
            return self._place_of(text)
        if text in NO_VALUE:
            return np.nan
        return _date(text) if self._column.kind == "date" else parse(text)

    def _place_of(self, word: str) -> float:
        if word in self._places:
            return self._places[word]
        if word in MISSING:
            return np.nan
        if self._column.kind == "category":  # As on import, Male and male are one category.
            from svmviz.formats.tables.columns.typed_column import (
                spelling_key,  # It imports pandas.
            )

            for known, place in self._places.items():
                if spelling_key(known) == spelling_key(word):
                    return place
        self._places[word] = len(self._words)
        self._words.append(word)
        return self._places[word]


def _fields_of(scene: Scene, start: int, cells: list[list[str]]) -> list[int]:
    """Where each line's cells go. What follows a whole row, such as a copied α, goes nowhere."""
    whole, shown = rows.copied_fields(scene), rows.shown_fields(scene)
    if rows.is_plain(scene):
        return whole[start:] or shown[start:]
    width = max(map(len, cells))
    if width >= len(whole):
        return whole
    if width > len(shown) - start:
        raise InputError("The pasted cells reach beyond the last column.")
    return shown[start:]


def _check_plain_block(start: int, cells: list[list[str]], existing: int) -> None:
    if start == 2 and len(cells) > existing:
        raise InputError("A new point needs its x or y first.")
    if start == 0 and len(cells) > max(1, existing) and all(map(_pair_or_number, cells)):
        raise InputError(
            f"“{cells[0][0].strip()}” could be one number or two. "
            "Put a space after the comma for x and y, or use a decimal point."
        )


def _rows_to_fill(scene: Scene, ids: Ints, count: int, brush: int) -> Points:
    """Copies of those rows, and then new ones. A table's start empty, so no value is invented."""
    old, added = rows.rows_with(scene, ids), count - len(ids)
    is_plain = rows.is_plain(scene)
    features = np.full((count, len(scene.columns)), 0.0 if is_plain else np.nan)
    needs_label = not is_plain and rows.LABEL in rows.file_fields(scene)
    labels = np.full(count, NO_LABEL if needs_label else brush)
    if len(old):
        features[: len(old)], labels[: len(old)] = old.features, old.labels
    new_ids = np.arange(scene.next_id, scene.next_id + added)
    test = np.concatenate([old.test, np.zeros(added, bool)])
    return Points(np.concatenate([old.ids, new_ids]), features, labels, test)


def write_cells(scene: Scene, ids: Ints, start: int, cells: list[list[str]], brush: int) -> Scene:
    """Write a block over those rows and then as new ones, from that one of the shown fields on."""
    if not cells:
        return scene
    is_plain = rows.is_plain(scene)
    if is_plain:
        _check_plain_block(start, cells, len(ids))
    fields = _fields_of(scene, start, cells)[: max(map(len, cells))]
    block = _rows_to_fill(scene, ids, len(cells), brush)
    readers = {k: _ColumnReader(scene.columns[k]) for k in fields if k != rows.LABEL}
    names: dict[int, str] = {}  # the class named in each line that names one
    for k, line in enumerate(cells):
        for field, text in zip(fields, map(written, line), strict=False):
            if is_plain and not text and (field == rows.LABEL or k < len(ids)):
                continue
            try:
                if field != rows.LABEL:
                    block.features[k, field] = (
                        parse(text) if is_plain else readers[field].read(text)
                    )
                elif text in MISSING and _find_class(scene, text) is None and not is_plain:
                    block.labels[k] = NO_LABEL
                else:
                    names[k] = text
            except InputError as error:
                where = f"Row {k + 1} of the pasted cells: " if len(cells) > 1 else ""
                raise InputError(f"{where}{error}") from error

    other_labels = np.delete(scene.points.labels, scene.points.rows_of(ids))
    labels_kept = np.concatenate([other_labels, np.delete(block.labels, list(names))])
    scene, key_of = _with_classes(scene, list(names.values()), labels_kept)
    for k, name in names.items():
        block.labels[k] = key_of[name]
    columns = [readers[k].column if k in readers else old for k, old in enumerate(scene.columns)]
    return rows.write_rows(replace(scene, columns=tuple(columns)), block)
