"""CSV, TSV and space-aligned text, as people really save them."""

import csv
import io
import re
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from svmviz.arrays import Bools
from svmviz.errors import InputError
from svmviz.formats.tables.by_line import cells
from svmviz.formats.tables.by_line.cells import Mark
from svmviz.formats.tables.by_line.layout import Layout, find_start, header_names, sniff
from svmviz.formats.tables.by_line.parsing import parse
from svmviz.formats.tables.table import Column, Table, check_size
from svmviz.scene.points import MAX_POINTS

_SAMPLE = 120  # lines


def read_delimited(
    text: str,
    decimal: Mark | None = None,
    layout: Layout | None = None,
    names: list[str] | None = None,
    first_line: int = 1,
) -> Table:
    """`text` has \\n line ends. `layout` and `names` are for formats that state them."""
    pieces = list(
        islice(re.finditer(r"[^\n]*\n|[^\n]+", text), _SAMPLE + text[:100_000].count("\n\n"))
    )
    lines = [piece[0].rstrip("\n") for piece in pieces]
    layout = layout or sniff(lines)
    try:
        rows = [layout.split(line) for line in lines]
    except csv.Error as error:
        raise InputError("The file cannot be read as a table.") from error
    width, first, header = (len(names), 0, None) if names else find_start(rows)
    if first >= len(pieces):
        raise InputError("The file has no rows of data.")
    rows, first_line = rows[first:], first_line + first
    if header is not None:
        names = header_names(lines[header], layout, width, rows)
    names = names or []
    body = _without_comments(text[pieces[first].start() :], layout, width)
    room = max(
        width, len(names), *(len(row) for row in rows if row and row[0][:2] not in ("#", "# "))
    )
    check_size(min(body.count("\n"), MAX_POINTS) if room > 200 else 1, room)
    mark = decimal or _mark(body, layout, [cell for row in rows for cell in row[:50]][:1500])
    samples = [[row[k] for row in rows if k < len(row)] for k in range(room)]
    frame = parse(body, layout, samples, mark, first_line)
    check_size(len(frame) // 2)
    columns = [
        _column(frame[k], names[k] if k < len(names) else "", sample, mark, decimal is not None)
        for k, sample in enumerate(samples)
    ]
    _refuse_broken_rows(columns[:width], body, layout, first_line)
    return _tidied(columns, first_line, max(width, len(names)))


def _without_comments(body: str, layout: Layout, width: int) -> str:
    """A line that starts with # is a comment, unless it has the cells of a row: `#2 seed,1,5`."""

    def kept(line: re.Match[str]) -> str:
        row = layout.split(line[0][:10_000])
        return (
            line[0]
            if len(row) == width and not line[0].startswith("# ") and any(map(cells.is_number, row))
            else ""
        )

    return re.sub(r"(?m)^#.*", kept, body) if "#" in body else body


def _mark(body: str, layout: Layout, sample: list[str]) -> Mark | None:
    """The decimal mark, or None if each number must be read on its own."""
    if evident := cells.evident_mark(sample):
        return evident
    if layout.delimiter != ";" and not any(
        "," in cell and cells.is_number(cell) for cell in sample
    ):
        return "."
    marked = (
        islice(re.finditer(r"(?<![\d.,])\d+[.,][\d.,]+", body), 5000)
        if "." in body or "," in body
        else ()
    )
    found = [match[0] for match in marked if layout.delimiter != ","]
    return cells.evident_mark(found) if found or layout.delimiter == "," else "."


def _column(
    series: "pd.Series[Any]", name: str, sample: list[str], mark: Mark | None, forced: bool
) -> Column:
    if series.dtype.kind not in "fiu":
        return cells.text_column(name, series, mark, forced)
    signed = {float(cell): cell for cell in sample if re.fullmatch(r"\+[0-9]+", cell)}
    return Column(name, series.to_numpy(float), spellings=signed)


def _refuse_broken_rows(columns: list[Column], body: str, layout: Layout, first_line: int) -> None:
    """Two mistakes that the parser lets through, and that would put values in the wrong place."""
    row_count = len(columns[0].numbers) - (not body.endswith("\n"))
    if layout.quote in body and body.count("\n") > row_count:
        reader = csv.reader(
            io.StringIO(body),
            delimiter=layout.delimiter,
            quotechar=layout.quote,
            skipinitialspace=True,
        )
        line = 0
        for row in reader:
            spilled = (part for cell in row for part in cell.split("\n")[1:])
            if any(sum(map(cells.is_number, layout.split(part))) > 1 for part in spilled):
                raise InputError(
                    f"Line {first_line + line} opens a quotation that runs over the next rows."
                )
            line = reader.line_num
    if layout.delimiter == " ":
        short = (~columns[-1].present & ~np.isnan(columns[0].numbers)).nonzero()[0]
        lines = body.split("\n") if len(short) else []
        for k in short:
            if 1 < len(layout.split(lines[k])) < len(columns):
                raise InputError(
                    f"Line {first_line + k} lacks a cell, "
                    "and spaces cannot tell which. Write NA in its place."
                )


def _data_rows(columns: list[Column]) -> Bools:
    """All but blank rows, lone notes, repeats of the header, and words below the last number."""
    numeric = [column for column in columns if column.numeric]
    if len(numeric) > 1 and not any(np.isnan(column.numbers).any() for column in numeric):
        return np.ones(len(columns[0].numbers), bool)
    filled = np.sum([column.present for column in columns], axis=0)
    words = np.sum([c.stray for c in numeric if c.stray is not None] or [0 * filled], axis=0)
    numbers = np.sum([~np.isnan(column.numbers) for column in columns], axis=0)
    repeated = np.all([c.holds(c.name) for c in columns], axis=0)
    below = (np.cumsum(numbers[::-1])[::-1] == 0) & (filled < filled.max())
    note = (words > 0) & ((filled == 1) | below)
    return (filled > 0) & ~repeated & ~note  # type: ignore[no-any-return]


def _tidied(columns: list[Column], first_line: int, width: int) -> Table:
    kept = _data_rows(columns)
    for column in columns[width:]:
        if (column.present & kept).any():
            raise InputError(
                f"Line {first_line + int((column.present & kept).argmax())} has "
                "more cells than the other lines."
            )
    rows = kept.nonzero()[0]
    check_size(len(rows))
    if not len(rows):
        raise InputError("The file has no rows of data.")
    if len(rows) < len(kept):
        columns = [column.take(rows) for column in columns]
    while len(columns) > 1 and not columns[-1].present.any():
        columns.pop()
    return Table(tuple(columns), rows + first_line)
