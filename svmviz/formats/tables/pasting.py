"""Cells that are typed or pasted into the table of points."""

import re

import numpy as np

from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.formats.tables.cells import is_number
from svmviz.formats.tables.dialect import Dialect, sniff
from svmviz.formats.tables.spreadsheet import from_cell
from svmviz.numerals import class_label, parse
from svmviz.scene import edits
from svmviz.scene.scene import SIGNS, Scene


def split_cells(text: str) -> list[list[str]]:
    """A spreadsheet puts tabs between cells. Typed lists have semicolons, commas or spaces."""
    lines = [line for line in text.splitlines() if line.strip()]
    if all(len(line.split()) == 1 and is_number(line) for line in lines) and "\t" not in text:
        return [[line] for line in lines]  # one column, perhaps with decimal commas
    if "\t" not in text and ";" not in text:  # Pairs may be typed in brackets.
        lines = [line.strip(" ()[]") for line in lines]
    # Cells from a spreadsheet need no guess, however many of them are empty.
    dialect = Dialect("\t") if "\t" in text else sniff("\n".join(lines))
    rows = [dialect.split(line) for line in lines]
    starts_with_words = len(rows[0]) > 1 and not any(map(is_number, rows[0][:2]))
    if starts_with_words and any(is_number(cell) for row in rows[1:] for cell in row):
        rows = rows[1:]  # without the header
    if dialect.delimiter == " ":
        return [_with_whole_name(row) for row in rows]
    return rows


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
    for category in scene.classes:
        if category in SIGNS and category.key not in used:
            return edits.rename_class(scene, category.key, name), category.key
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


def write_cells(scene: Scene, ids: Ints, column: int, cells: list[list[str]], brush: int) -> Scene:
    """Write a block from that column (x, y or class) on: over those points, then as new ones."""
    if column > 2:
        raise InputError(
            "α, f and slack come from the model. Only x, y and the class can be changed."
        )
    rows = scene.points.rows_of(ids)
    if column == 2 and len(cells) > len(rows):
        raise InputError("A new point needs its x or y first.")
    if column == 0 and len(cells) > max(1, len(rows)) and all(map(_pair_or_number, cells)):
        raise InputError(
            f"“{cells[0][0].strip()}” could be one number or two. "
            "Put a space after the comma for x and y, or use a decimal point."
        )
    # A regression's rows are copied without a class, so their third cell is α.
    end = 2 if scene.settings.regresses and column < 2 else 3
    xy, keys = np.zeros((len(cells), 2)), np.full(len(cells), brush)
    xy[: len(rows)], keys[: len(rows)] = scene.xy[rows], scene.points.labels[rows]
    names: dict[int, str] = {}  # the class named in each line that names one
    for k, line in enumerate(cells):
        for place, cell in enumerate(line[: end - column], column):
            try:
                if place < 2 and (cell.strip() or k >= len(rows)):
                    xy[k, place] = parse(cell)
                elif cell.strip():
                    names[k] = from_cell(cell.strip())
            except InputError as error:
                raise InputError(
                    f"Row {k + 1} of the pasted cells: {error}" if len(cells) > 1 else str(error)
                ) from error
    labels_kept = np.concatenate(
        [np.delete(scene.points.labels, rows), np.delete(keys, list(names))]
    )
    scene, key_of = _with_classes(scene, list(names.values()), labels_kept)
    for k, name in names.items():
        keys[k] = key_of[name]
    scene = edits.relabel_points(
        edits.move_points(scene, ids, xy[: len(rows)]), ids, keys[: len(rows)]
    )
    return (
        edits.add_points(scene, xy[len(rows) :], keys[len(rows) :])
        if len(cells) > len(rows)
        else scene
    )
