"""CSV, TSV and space-aligned text, as people really save them."""

import io
import re
from collections.abc import Iterator
from itertools import islice

import chardet
import numpy as np
import pandas as pd

from svmviz import numerals
from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.formats.tables import cells
from svmviz.formats.tables.layout import HEAD_COLUMNS, HEAD_ROWS, find_start
from svmviz.formats.tables.records import Cells, Records, check_size
from svmviz.formats.tables.text.dialect import Dialect, sniff
from svmviz.numerals import Mark

_ASCII_EVIDENCE = 10_000  # bytes that tell plain text from UTF-16 and from what is no text
# Three words of Chinese, Korean or Russian score 0.03 or more. Less is no language, only signs
# such as µ and °, which mostly come from a Western edition of Windows.
_LEAST_CONFIDENCE = 0.012
_MARK_EVIDENCE = 1500  # cells
# Before 3.1, pandas may misread a number's last digit unless it is asked for its slower parser.
_PANDAS_VERSION = tuple(int(part) for part in pd.__version__.split(".")[:2])
_EXACT_NUMBERS = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}


def decode(data: bytes, encoding: str | None = None) -> str:
    """In the encoding that the user names, or else in the one that is detected."""
    if encoding is not None:
        try:
            return data.decode(encoding)
        except LookupError as error:
            raise InputError(f"There is no text encoding called {encoding}.") from error
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise InputError(f"Line {line} is not text in the encoding {encoding}.") from error
    evidence = _ASCII_EVIDENCE if data.isascii() else len(data)  # An accent may come last.
    guess = chardet.detect(data, max_bytes=evidence, prefer_superset=True)
    detected = guess["encoding"]
    if detected is None:
        raise InputError("The file is not text, nor a table in a format that svmviz reads.")
    return data.decode(
        detected if guess["confidence"] >= _LEAST_CONFIDENCE else "cp1252", "replace"
    )


def _without_comments(body: str, dialect: Dialect, width: int) -> str:
    """A line that starts with # is a comment, unless it has the cells of a row: `#2 seed,1,5`."""

    def kept(match: re.Match[str]) -> str:
        line = match[0]
        row = dialect.split(line)
        is_row = len(row) == width and not line.startswith("# ") and any(map(cells.is_value, row))
        ends_quoted_cell = line.count(dialect.quote) % 2 == 1 and not line.startswith("# ")
        return line if is_row or ends_quoted_cell or row[0] in cells.MISSING else ""

    return re.sub(r"(?m)^#.*", kept, body) if "#" in body else body


def _header_names(line: str, dialect: Dialect, width: int, rows: list[list[str]]) -> list[str]:
    """`rows` are some of the data rows."""
    line = re.sub(r"^\s*(#|%|//) +|^#(?=[^\W\d])", "", line)  # numpy writes it as a comment.
    _, names = next(dialect.rows(io.StringIO(line)), (0, []))
    if dialect.delimiter == " " and len(names) > width:  # The names have spaces in them.
        names = re.split(r"\s{2,}|\t", line.strip())
        names = names if len(names) == width else []
    firsts = [row[0] for row in rows if len(row) == width and row[-1]]
    if len(names) == width - 1 and firsts and len(set(firsts)) == len(firsts):
        has_row_names = all(name.isdecimal() or cells.is_word(name) for name in firsts)
        names = ["", *names] if has_row_names else names  # R writes no name above them.
    return [cells.written(name) for name in names]


def _decimal_marks(rows: list[list[str]], dialect: Dialect) -> tuple[Mark | None, bool]:
    """The file's likely decimal mark, and whether it is sure enough for pandas to apply."""
    sample = [cell for row in rows for cell in row[:HEAD_COLUMNS]][:_MARK_EVIDENCE]
    readings = [numerals.readings(cell) for cell in sample]
    evident = cells.evident_way(readings)
    if evident is not None:
        return evident, True
    has_commas = any(found and "," in cell for cell, found in zip(sample, readings, strict=True))
    if dialect.delimiter == ";" or has_commas:
        return None, False
    return ".", dialect.delimiter == "," or not any("." in cell for cell in sample)


def _late_mark(body: str) -> Mark | None:
    """The decimal mark of a file whose first rows do not show it."""
    marked = re.finditer(r"(?<![\d.,])\d+[.,][\d.,]+", body)
    return cells.evident_way(numerals.readings(each[0]) for each in islice(marked, _MARK_EVIDENCE))


def _refuse_swallowed_rows(line: int, row: list[str], dialect: Dialect) -> None:
    """A quoted cell may have several lines, but if those are rows, its quote is a mistake."""
    if "\n" not in "".join(row):
        return
    for cell in row:
        for part in cell.split("\n")[1:]:
            inner = dialect.split(part)
            if len(inner) >= max(2, len(row)) and any(map(cells.is_number, inner)):
                raise InputError(f"Line {line} opens a quotation that runs over the next rows.")


def _row_lines(body: str, dialect: Dialect, first_line: int, room: int) -> Ints:
    """The line of each row. This is slower than pandas, but can tell where a mistake is."""
    lines = []
    for line, row in dialect.rows(io.StringIO(body), first_line):
        _refuse_swallowed_rows(line, row, dialect)
        if len(row) > room:
            raise InputError(f"Line {line} has {len(row)} cells, more than the lines before it.")
        lines.append(line)
    return np.array(lines, np.int64)


def _parse(
    body: str, dialect: Dialect, room: int, head: list[list[str]], mark: Mark | None
) -> list[Cells]:
    """Plain numbers become floats, and all else stays text. With no `mark`, everything does."""
    as_written = {
        k: object  # Otherwise pandas would respell +1 and TRUE.
        for row in head
        for k, cell in enumerate(row[:HEAD_COLUMNS])
        if k < room and (cell.startswith("+") or (cell[:1].isalpha() and cells.is_word(cell)))
    }
    frame = pd.read_csv(
        io.BytesIO(body.encode(errors="replace")),
        sep=r"\s+" if dialect.delimiter == " " else dialect.delimiter,
        quotechar=dialect.quote,
        header=None,
        names=range(room),
        skip_blank_lines=False,
        skipinitialspace=True,
        keep_default_na=False,
        na_values=list(cells.MISSING),
        decimal="," if mark == "," and dialect.delimiter != "," else ".",
        dtype=as_written if mark else object,
        low_memory=False,  # so that a column is all numbers or all text
        **_EXACT_NUMBERS,
    )
    return [
        column.to_numpy(float)
        if column.dtype.kind in "fiu"
        else column.to_numpy(object, na_value=None)
        for _, column in frame.items()
    ]


def _refuse_shifted_cells(
    records: Records, width: int, body: str, dialect: Dialect, first_line: int
) -> None:
    """A row with a cell too many or too few would put values in the wrong columns."""
    columns = records.columns
    for extra in columns[width:]:
        for row in np.flatnonzero(pd.notna(extra)):
            if any(cells.is_number(cells.written(column[row])) for column in columns):
                raise InputError(f"Line {records.lines[row]} has more cells than the other lines.")
    if dialect.delimiter == " " and pd.isna(columns[width - 1]).any():
        for line, found in dialect.rows(io.StringIO(body), first_line):
            if 1 < len(found) < width and cells.is_number(found[0]):
                raise InputError(
                    f"Line {line} lacks a cell, and spaces cannot tell which. "
                    "Write NA in its place."
                )


def read_text(text: str) -> Records:
    text = io.IncrementalNewlineDecoder(None, True).decode(text, True)
    text = text.replace("\0", "").removeprefix("\ufeff")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    line_count = text.count("\n") + 1
    check_size(line_count // 2 - HEAD_ROWS)  # Every other line may be blank.
    dialect = sniff(text)
    filled_rows = (each for each in dialect.rows(io.StringIO(text)) if any(each[1]))
    head_lines, head = [], []
    for line, row in islice(filled_rows, HEAD_ROWS):
        check_size(line_count - 1 if len(row) > HEAD_COLUMNS else 1, len(row))
        _refuse_swallowed_rows(line, row, dialect)
        head_lines.append(line)
        head.append(row)
    if dialect.delimiter == " " and not any(cells.is_value(cell) for row in head for cell in row):
        raise InputError("The file holds no numbers.")

    start = find_start(head)
    if start.data >= len(head):
        raise InputError("The file has no rows of data.")
    first_line = head_lines[start.data]
    *above, body = text.split("\n", first_line - 1)
    head = head[start.data :]
    names = []
    if start.header is not None:
        header = "\n".join(above[head_lines[start.header] - 1 :])
        names = _header_names(header, dialect, start.width, head)
    width = max(start.width, len(names))
    room = max([width, *(len(row) for row in head if not row[0].startswith("# "))])
    body = _without_comments(body, dialect, start.width)

    mark, is_sure = _decimal_marks(head, dialect)
    try:
        columns = _parse(body, dialect, room, head, mark if is_sure else None)
    except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
        lines = _row_lines(body, dialect, first_line, room)
        raise InputError(
            f"Line {lines.max(initial=first_line)} opens a quotation that is never closed."
        ) from error
    lines = np.arange(len(columns[0])) + first_line
    if dialect.quote in body and len(lines) < body.count("\n") + (not body.endswith("\n")):
        lines = _row_lines(body, dialect, first_line, room)
    if len(lines) != len(columns[0]):
        raise InputError("The file's quotation marks do not pair up.")
    if mark is None and dialect.delimiter != ",":
        mark = _late_mark(body)
    _refuse_shifted_cells(Records(columns, None, lines), width, body, dialect, first_line)
    names += [""] * (width - len(names))

    def text_rows() -> Iterator[tuple[int, list[str]]]:
        return dialect.rows(io.StringIO(body), first_line, strip=False)

    return Records(columns[:width], names, lines, decimal=mark, untidy=True, text_rows=text_rows)


def read(data: bytes, encoding: str | None = None) -> Records:
    return read_text(decode(data, encoding))
