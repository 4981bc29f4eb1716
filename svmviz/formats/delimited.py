"""CSV, TSV and space-aligned text, as people really save them."""

import csv
import io
import re
import warnings
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import clevercsv
import numpy as np
import pandas as pd

from svmviz.arrays import Bools
from svmviz.errors import InputError
from svmviz.formats import cells
from svmviz.formats.cells import Mark
from svmviz.formats.table import Column, Table, check_size
from svmviz.scene.points import MAX_POINTS

_SAMPLE = 120  # lines


@dataclass(frozen=True)
class Layout:
    delimiter: str  # a space stands for any run of white space
    quote: str = '"'

    def split(self, line: str) -> list[str]:
        line = " ".join(line.split()) if self.delimiter == " " else line
        reader = csv.reader(
            [line], delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True
        )
        return [cell.strip() for cell in next(reader, [])]


def _sniff(lines: list[str]) -> Layout:
    """From the sample's later lines, which a title does not reach."""
    with_digits = [
        line for line in lines if re.search(r"\d", line) and not line.lstrip().startswith("#")
    ]
    sample = "\n".join(line[:2000] for line in with_digits[len(with_digits) // 3 :][-30:])
    if not sample:
        raise InputError("The file holds no numbers.")
    dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|", " "])
    delimiter = (dialect.delimiter if dialect else "") or " "
    if delimiter in ", ":  # A decimal comma or padding can outnumber the real delimiter.
        later = sample.splitlines()
        delimiter = next((d for d in ";\t|" if all(d in line for line in later)), delimiter)
        if (
            delimiter == ","
            and all(re.search(r"^[^,]*(,\d+)? +[-+]?\d+,\d", line.strip()) for line in later[:3])
            and ", " not in sample
        ):
            delimiter = " "
    return Layout(delimiter, "'" if dialect and dialect.quotechar == "'" else '"')


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _find_start(rows: list[list[str]]) -> tuple[int, int, int | None]:
    """The table's width, its first data row and its header row, past any title."""
    candidates = [
        row
        for row in rows
        if _filled(row) > 1 and any(map(cells.is_number, row)) and row[0][:1] != "#"
    ]
    if not candidates:
        raise InputError("The file needs at least two columns, with numbers in them.")
    later = candidates[len(candidates) // 3 :][-30:]
    width = Counter(map(len, later)).most_common(1)[0][0]
    numeric = [
        k
        for k in range(min(width, 50))
        if 2 * sum(cells.is_number(row[k]) for row in later if k < len(row)) >= len(later)
    ]

    def count(row: list[str], test: object) -> int:
        assert callable(test)
        return sum(test(row[k]) for k in numeric if k < len(row))

    def is_data(row: list[str]) -> bool:
        return (
            len(row) >= width - 1
            and _filled(row) > 1
            and row[0][:1] != "#"
            and count(row, cells.is_number) > 0
        )

    clean = next(
        (k for k, row in enumerate(rows) if is_data(row) and not count(row, cells.is_word)), None
    )
    if clean is None:
        clean = next((k for k, row in enumerate(rows) if is_data(row)), rows.index(candidates[0]))
    headers = [
        k
        for k in range(clean)
        if _filled(rows[k]) > 1
        and count(rows[k], cells.is_word) >= max(1, count(rows[k], cells.is_number) + 1)
    ]
    header = max(
        headers,
        key=lambda k: (len(rows[k]) - width in (-1, 0, 1), min(width, len(set(rows[k]) - {""})), k),
        default=None,
    )
    if header is None and _counts_columns(rows[clean], later):
        return width, clean + 1, clean
    # A row with a typing mistake belongs to the data, where it is reported, and not to the title.
    first = next(
        k
        for k in range(0 if header is None else header + 1, clean + 1)
        if k == clean or (is_data(rows[k]) and len(rows[k]) == width)
    )
    return width, first, header


def _counts_columns(row: list[str], later: list[list[str]]) -> bool:
    """Whether this is the header 0,1,2 that pandas writes for unnamed columns."""
    names = row[1:] if row[0] == "" else row
    fractions = all(
        re.search(r"\d[.,]\d", each[len(row) - len(names)]) for each in later if each is not row
    )
    return names[:2] == ["0", "1"] and (
        row[0] == ""
        or (fractions and names == [str(k) for k in range(len(names))] and len(names) > 2)
    )


def _names(line: str, layout: Layout, width: int) -> list[str]:
    line = re.sub(r"^\s*(#|%|//) +|^#(?=[^\W\d])", "", line)
    names = layout.split(line)
    if layout.delimiter == " " and len(names) > width:
        names = re.split(r"\s{2,}|\t", line.strip())
        names = names if len(names) == width else []
    return [cells.clean_name(name) for name in names]


def _parse(
    body: str, layout: Layout, width: int, mark: Mark | None, first_line: int, as_text: bool
) -> pd.DataFrame:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter(
                "ignore", pd.errors.DtypeWarning
            )  # Mixed columns are read cell by cell.
            return pd.read_csv(
                io.BytesIO(body.encode()),
                sep=r"\s+" if layout.delimiter == " " else layout.delimiter,
                quotechar=layout.quote,
                header=None,
                names=range(width),
                nrows=2 * MAX_POINTS + 2,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=list(cells.MISSING),
                decimal="," if mark == "," and layout.delimiter != "," else ".",
                dtype=object if as_text else None,
            )
    except pd.errors.ParserError as error:
        if found := re.search(r"line (\d+), saw (\d+)", str(error)):
            raise InputError(
                f"Line {first_line + int(found[1]) - 1} has {found[2]} cells, more than the lines before it."
            ) from error
        if found := re.search(r"inside string starting at row (\d+)", str(error)):
            raise InputError(
                f"Line {first_line + int(found[1])} opens a quotation that is never closed."
            ) from error
        raise InputError("The file cannot be read as a table.") from error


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
    layout = layout or _sniff(lines)
    try:
        rows = [layout.split(line) for line in lines]
    except csv.Error as error:
        raise InputError("The file cannot be read as a table.") from error
    width, first, header = (len(names), 0, None) if names else _find_start(rows)
    if header is not None:
        names = _names(lines[header], layout, width)
        if len(names) == width - 1 and any(row[-1] for row in rows[first:] if len(row) == width):
            names = ["", *names]  # R writes no name above its row names.
    names = names or []
    if first >= len(pieces):
        raise InputError("The file has no rows of data.")
    sample = [cell for row in rows[first:] for cell in row[:50]]
    mark = decimal or cells.evident_mark(sample[:1500])
    if (
        mark is None
        and layout.delimiter != ";"
        and not any("," in cell and cells.is_number(cell) for cell in sample)
    ):
        mark = "."
    body = text[pieces[first].start() :]
    body = (
        re.sub(r"(?m)^#.*", "", body)
        if "\n#" in body
        and not any(
            row[0][:1] == "#" and len(row) == width and cells.is_number(row[-1])
            for row in rows[first:]
            if row
        )
        else body
    )
    room = max(width, len(names), *map(len, rows[first:]))
    check_size(min(body.count("\n"), MAX_POINTS) if room > 200 else 1, room)
    undecided = mark is None and any(re.search(r"\d[.,]\d", cell) for cell in sample)
    frame = _parse(body, layout, room, mark, first_line + first, undecided)

    check_size(len(frame) // 2)
    columns = []
    for k in range(room):
        series, name = frame[k], names[k] if k < len(names) else ""
        if series.dtype.kind in "fiu":
            signed = {
                float(row[k]): row[k]
                for row in rows[first:]
                if k < len(row) and re.fullmatch(r"\+\d+", row[k])
            }
            columns.append(Column(name, series.to_numpy(float), spellings=signed))
        else:
            columns.append(cells.text_column(name, series, mark, decimal is not None))
    return _tidied(columns, first_line + first, max(width, len(names)))


def _data_rows(columns: list[Column]) -> Bools:
    """All but blank rows, lone notes, repeats of the header, and words below the last number."""
    numeric = [column for column in columns if column.numeric]
    if len(numeric) > 1 and not any(np.isnan(column.numbers).any() for column in numeric):
        return np.ones(len(columns[0].numbers), bool)
    filled = np.sum([column.present for column in columns], axis=0)
    words = np.sum([c.stray for c in numeric if c.stray is not None] or [0 * filled], axis=0)
    numbers = np.sum([~np.isnan(column.numbers) for column in columns], axis=0)
    repeated = np.all([c.equals(c.name) for c in columns], axis=0)
    note = (words > 0) & ((filled == 1) | (np.cumsum(numbers[::-1])[::-1] == 0))
    return (filled > 0) & ~repeated & ~note  # type: ignore[no-any-return]


def _tidied(columns: list[Column], first_line: int, width: int) -> Table:
    kept = _data_rows(columns)
    for column in columns[width:]:
        if (column.present & kept).any():
            raise InputError(
                f"Line {first_line + int((column.present & kept).argmax())} has more cells than the other lines."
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
