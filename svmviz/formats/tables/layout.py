"""Where a table's header and data start, below any title, and whether it lies on its side."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from svmviz.errors import InputError
from svmviz.formats.tables import cells
from svmviz.formats.tables.records import Records, check_size

HEAD_ROWS = 120  # how many rows are searched for the header
HEAD_COLUMNS = 50  # and how many cells of each are looked at
_TYPICAL_ROWS = 30
_LABEL_NAME = re.compile(r"(?i)(class|label|target|species|category|group|outcome)(es|s)?")
_AXIS_NAME = re.compile(r"(?i)[xy]_?\d?")


@dataclass(frozen=True)
class Start:
    width: int  # the cells in a typical row
    data: int  # the place of the first row of data
    header: int | None


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _could_be_data(row: list[str]) -> bool:
    return _filled(row) > 1 and not cells.starts_comment(row[0])


def _start_of_words(rows: list[list[str]]) -> Start:
    """In a table without numbers, nothing tells a header from data, so it is the first full row."""
    widths = Counter(_filled(row) for row in rows if _could_be_data(row))
    if not widths:
        raise InputError("The file needs at least two columns, with numbers in them.")
    width = widths.most_common(1)[0][0]
    header = next(k for k, row in enumerate(rows) if _filled(row) >= width)
    return Start(len(rows[header]), header + 1, header)


def _counts_columns(row: list[str], below: list[list[str]]) -> bool:
    """Whether this is the header 0,1,2 that pandas writes for unnamed columns."""
    if row[:3] == ["", "0", "1"]:
        return True
    if len(row) < 3 or row != [str(k) for k in range(len(row))]:
        return False
    # It could also be a point, so some column must hold a different sort of cell below it.
    for k, name in enumerate(row[:HEAD_COLUMNS]):
        column = [each[k] for each in below if k < len(each) and each[k]]
        no_whole_numbers = not any(re.fullmatch(r"[+-]?\d+", cell) for cell in column)
        two_other_classes = len(set(column)) == 2 and name not in column and len(column) > 3
        if column and (no_whole_numbers or two_other_classes):
            return True
    return False


def _is_header_of_numbers(row: list[str], below: list[list[str]]) -> bool:
    """A header's names may be numbers, such as years beside the word "class"."""
    names_its_label = any(
        _LABEL_NAME.fullmatch(cell) and all(cell not in each for each in below) for cell in row
    )
    return names_its_label or _counts_columns(row, below)


def find_start(rows: list[list[str]]) -> Start:
    """`rows` are the first rows of a file."""
    with_values = [
        row for row in rows if _could_be_data(row) and any(map(cells.is_value, row[:HEAD_COLUMNS]))
    ]
    if not with_values:
        return _start_of_words(rows)
    typical = with_values[len(with_values) // 3 :][-_TYPICAL_ROWS:]
    width = Counter(map(len, typical)).most_common(1)[0][0]
    value_columns = [
        k
        for k in range(min(width, HEAD_COLUMNS))
        if 2 * sum(cells.is_value(row[k]) for row in typical if k < len(row)) >= len(typical)
    ]

    def count(row: list[str], test: Callable[[str], bool]) -> int:
        return sum(test(row[k]) for k in value_columns if k < len(row))

    def is_data(row: list[str]) -> bool:
        return len(row) >= width - 1 and _could_be_data(row) and count(row, cells.is_value) > 0

    def is_header(row: list[str]) -> bool:
        return _filled(row) > 1 and count(row, cells.is_word) > count(row, cells.is_value)

    def merit_as_header(k: int) -> tuple[bool, int, int]:
        fits = abs(len(rows[k]) - width) <= 1
        different_names = len(set(rows[k]) - {""})
        return fits, min(width, different_names), k

    data = [k for k, row in enumerate(rows) if is_data(row)] or [rows.index(with_values[0])]
    clean = next((k for k in data if not count(rows[k], cells.is_word)), data[0])
    headers = [k for k in range(clean) if is_header(rows[k])]
    if not headers and _is_header_of_numbers(rows[clean], rows[clean + 1 :]):
        return Start(width, clean + 1, clean)

    # A row with a gap or a typing mistake is data to report, and no part of the title.
    if not headers:
        return Start(
            width,
            next((k for k in data[: data.index(clean)] if len(rows[k]) == width), clean),
            None,
        )
    header = max(headers, key=merit_as_header)
    for k in range(header + 1, clean):
        if _filled(rows[k]) and (is_data(rows[k]) or not count(rows[k], cells.is_word)):
            return Start(width, k, header)
    return Start(width, clean, header)


def with_names(records: Records) -> Records:
    """The records from the first row of data on, named by their header if they have one."""
    if records.names is not None:
        return records
    heads = [map(cells.written, column[:HEAD_ROWS]) for column in records.columns[:HEAD_COLUMNS]]
    start = find_start([list(row) for row in zip(*heads, strict=True)])
    return replace(
        records,
        columns=[column[start.data :] for column in records.columns],
        names=[
            "" if start.header is None else cells.written(column[start.header])
            for column in records.columns
        ],
        lines=records.lines[start.data :],
        untidy=True,
    )


def looks_transposed(records: Records) -> bool:
    """Whether each row seems to be a feature, with its name first, and each column a point."""
    if records.label is not None or len(records.columns) <= len(records.lines[:HEAD_ROWS]) // 2:
        return False
    records = with_names(records)
    header = records.names or [""]
    firsts = [name for name in map(cells.written, records.columns[0]) if name]
    if not firsts or len(records.columns) - 1 <= len(firsts):
        return False
    if len(set(firsts)) < len(firsts) or not all(map(cells.is_word, firsts)):
        return False
    if not any(header):
        return True
    # A wide table with a header and row names is ordinary, unless those names are columns' names.
    header_repeats = len(set(header)) <= len(header) // 2 + 1
    return header_repeats or any(
        _LABEL_NAME.fullmatch(name) or _AXIS_NAME.fullmatch(name) for name in firsts
    )


def transposed(records: Records) -> Records:
    """Rows as columns. A row's number is then that of its column in the file."""
    records = with_names(records)
    check_size(len(records.columns), len(records.lines))
    grid = np.array([column.astype(object) for column in records.columns], object)
    columns = [column for column in grid.T if any(map(cells.written, column))]
    if records.names and any(records.names):
        columns.insert(0, np.array(records.names, object))
    lines = np.arange(1, len(grid) + 1)
    return Records(columns, None, lines, notes=records.notes, decimal=records.decimal)
