"""Labels that come in a file of their own, one for each row of a table."""

import csv
import re
from dataclasses import replace

import numpy as np

from svmviz.errors import InputError
from svmviz.formats.tables import cells
from svmviz.formats.tables.columns.typed import TypedTable, typed_table
from svmviz.formats.tables.readers.catalog import read_records
from svmviz.formats.tables.readers.content import Content
from svmviz.formats.tables.records import Records, check_size

_USUAL_HEADER = re.compile(r"(?i)(class|label|target|outcome)(es|s)?")


def _one_on_each_line(data: bytes, encoding: str | None) -> Records:
    """Unlike a table, a list of labels needs no numbers, and a space does not part its cells."""
    lines = Content(data, encoding).text.rstrip().split("\n")
    check_size(len(lines) - 1)
    labels = []
    for number, line in enumerate(lines, 1):
        try:
            row = next(csv.reader([re.sub(r"[\t;]", ",", line.strip())]), None) or [""]
        except csv.Error as error:
            raise InputError(f"Line {number} cannot be read as a label.") from error
        words = row[0].split()
        has_several_numbers = len(words) > 1 and any(map(cells.is_number, words[1:]))
        if len(row) > 1 or (has_several_numbers and cells.is_number(words[0])):
            raise InputError(f"Line {number} has several cells. Write one label on each line.")
        labels.append(row[0])
    return Records([np.array(labels, object)], None, np.arange(1, len(labels) + 1))


def _starts_with_header(labels: list[str], wanted: int) -> bool:
    first, *rest = labels
    if not cells.is_word(first) or first in rest or not rest:
        return False
    above_numbers = not any(map(cells.is_word, rest))
    return len(rest) == wanted or above_numbers or bool(_USUAL_HEADER.fullmatch(first))


def _named(records: Records, wanted: int) -> Records:
    """Every row counts, even a blank one, so that no label moves to another point."""
    if records.names is not None:
        return replace(records, names=[records.names[0] or "label"])
    [column] = records.columns
    texts = [cells.written(cell) for cell in column]
    if _starts_with_header(texts, wanted):
        return replace(records, columns=[column[1:]], names=texts[:1], lines=records.lines[1:])
    return replace(records, names=["label"])


def with_labels(table: TypedTable, data: bytes, encoding: str | None = None) -> TypedTable:
    """The table with one more column, its label, from the content of a file in any format."""
    found = read_records(data, encoding, _one_on_each_line)
    column_count = sum(len(records.columns) for records in found.values())
    if column_count != 1:
        raise InputError(f"A file of labels has one column, but this has {column_count}.")
    labels = typed_table(_named(found[""], len(table)))
    if len(labels) != len(table):
        raise InputError(f"There are {len(labels):,} labels for the table's {len(table):,} rows.")
    return replace(
        table,
        columns=(*table.columns, *labels.columns),
        label=len(table.columns),
        notes=(*table.notes, *labels.notes),
    )
