"""Rows to predict, from a file or from the command line, with their cells as they were written."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np

from svmviz.arrays import Bools, Floats
from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.formats.tables import cells
from svmviz.formats.tables.cells import split_at_commas
from svmviz.formats.tables.columns.typed import TypedColumn, TypedTable, typed_table
from svmviz.formats.tables.layout import with_names
from svmviz.formats.tables.loading import load_second_file, naming
from svmviz.formats.tables.matching import Wanted, find_columns, match_words
from svmviz.formats.tables.records import Records, check_size
from svmviz.formats.tables.text import delimited
from svmviz.numerals import counted, listed
from svmviz.scene.inputs.columns import Column
from svmviz.scene.points import MAX_COORDINATE
from svmviz.scene.scene import Scene

WrittenRows: TypeAlias = Iterator[tuple[int, list[str]]]  # each row's line, and its cells

_SEPARATOR = re.compile(r"[,;|\t]|\S +\S")


@dataclass(frozen=True, eq=False)
class NewRows:
    header: list[str]
    written: Callable[[], WrittenRows]  # every row, even one that holds no data
    lines: list[int]  # of each row of `features`
    features: Floats  # with a column for each of the scene's
    readable: Bools  # false where a cell that the model reads holds no value of its kind
    notes: tuple[str, ...]  # sentences for the user


def _names(scene: Scene) -> list[str]:
    """Of the columns that the model reads."""
    return [scene.columns[place].name or "xy"[place] for place in scene.input_columns]


def _titles(scene: Scene) -> list[str]:
    """The same as the user sees them on the axes."""
    return [scene.columns[place].name or scene.coordinates[place] for place in scene.input_columns]


def _read_text(names: list[str], data: bytes, encoding: str | None) -> Records:
    """A table has two columns or more, but the rows for a model of one feature may have one."""
    text = delimited.decode(data, encoding).removeprefix("\ufeff")
    if len(names) > 1 or not text.strip():
        return delimited.read_text(text)
    texts = [line.strip().strip('"') for line in text.rstrip().splitlines()]
    is_named = texts[0].casefold() == names[0].casefold()
    if not is_named and _SEPARATOR.search(text):
        return delimited.read_text(text)
    check_size(len(texts) - 1)
    has_header = is_named or (cells.is_word(texts[0]) and any(map(cells.is_value, texts)))
    start = 1 if has_header else 0
    lines = np.arange(start, len(texts)) + 1
    return Records([np.array(texts[start:], object)], texts[:start] or [""], lines)


def _written_rows(records: Records, width: int) -> WrittenRows:
    """Blank lines and comments are no rows, but a row of empty cells is one."""
    if records.text_rows:
        for line, row in records.text_rows():
            if len(row) > 1 or "".join(row).strip():
                yield line, row[:width] + [""] * (width - len(row))
        return
    records = with_names(records)
    for line, *contents in zip(records.lines.tolist(), *records.columns[:width], strict=True):
        yield line, [each if isinstance(each, str) else cells.written(each) for each in contents]


def _trained_words(scene: Scene, place: int) -> set[int]:
    """Of two words, only the second has a variable, so the first is found among the rows."""
    encoded = dict(scene.encoding.categories).get(place, ())
    if len(encoded) > 1:
        return set(encoded)
    values = scene.points.features[scene.training_rows, place]
    return {*encoded, *values[~np.isnan(values)].astype(int).tolist()}


def _words(scene: Scene, place: int, given: TypedColumn) -> tuple[Floats, str]:
    """Each row's word as its place among the column's, and a note on any that training lacked."""
    column = scene.columns[place]
    codes, new = match_words(column.words, given)
    values = np.where(codes < 0, np.nan, codes)
    is_unseen = (codes >= 0) & ~np.isin(codes, list(_trained_words(scene, place)))
    if not is_unseen.any():
        return values, ""
    words = (*column.words, *new)
    unseen = [f"“{words[code]}”" for code in np.unique(codes[is_unseen])]
    rows = counted(int(is_unseen.sum()), "row")
    return values, f"The model has never seen {listed(unseen)} in {column.name} ({rows})."


def _numbers(column: Column, given: TypedColumn) -> tuple[Floats, Bools, str]:
    """Each row's number or date, which cells hold something else, and a note on those."""
    given = given.as_kind(column.kind)
    given.check_doubts()
    bad = np.abs(given.values) > MAX_COORDINATE
    if given.stray is not None:
        bad |= given.stray
    if not bad.any():
        return given.values, bad, ""
    line, text = given.first_of(bad)
    note = f"{line}: “{text}” in {given.raw.title} is not a usable {column.kind}."
    return given.values, bad, note


def _new_rows(scene: Scene, records: Records, table: TypedTable) -> NewRows:
    wanted = Wanted.by(scene)
    found = find_columns(table, wanted)
    found.require(wanted, wanted.features)
    features = np.full((len(table), len(scene.columns)), np.nan, order="F")
    readable = np.ones(len(table), bool)
    notes = []
    for place in wanted.features:
        column, given = scene.columns[place], found.table.columns[found.places[place]]
        if column.has_words:
            features[:, place], note = _words(scene, place, given)
        else:
            features[:, place], bad, note = _numbers(column, given)
            readable &= ~bad
        if note:
            notes.append(note)

    header = [column.name for column in table.columns]
    if not any(header):
        names = {
            found.places[k]: name for k, name in zip(wanted.features, _names(scene), strict=True)
        }
        header = [names.get(place, table.name(place)) for place in range(len(header))]
    written = partial(_written_rows, records, len(header))
    return NewRows(header, written, table.lines.tolist(), features, readable, tuple(notes))


def rows_in_file(scene: Scene, path: Path, options: Options) -> NewRows:
    with naming(path):
        loaded = load_second_file(path, options, partial(_read_text, _names(scene)))
        return _new_rows(scene, loaded.records, loaded.table)


def rows_in_records(scene: Scene, records: Records) -> NewRows:
    return _new_rows(scene, records, typed_table(records))


def typed_row(scene: Scene, text: str, options: Options) -> NewRows:
    """One row such as 3,2, with a cell for each feature."""
    names = _names(scene)
    row = split_at_commas(text)
    if len(row) != len(names):
        raise InputError(
            f"The model needs {counted(len(names), 'value')} ({listed(_titles(scene))}), "
            f"and the point has {len(row)}."
        )
    columns = [np.array([cell], object) for cell in row]
    records = Records(columns, names, np.array([1]), decimal=".")
    return _new_rows(scene, records, typed_table(records, options.decimal, options.date_order))


def typed_query(scene: Scene, text: str, options: Options) -> Floats:
    """The features of a query point such as 3, 2 or (3, 2). Every value must be usable."""
    text = text.strip()
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    rows = typed_row(scene, text, options)
    values = rows.features[:, list(scene.input_columns)]
    if not len(values) or np.isnan(values).any() or not rows.readable.all():
        raise InputError(f"“{text}” lacks a usable value for one of {listed(_titles(scene))}.")
    if rows.notes:  # It has a word that the model has never seen.
        raise InputError(rows.notes[0])
    row: Floats = rows.features[0]
    return row
