"""How a text table is laid out: its delimiter, its header, and where its data starts."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import clevercsv

from svmviz.errors import InputError
from svmviz.formats.tables.by_line import cells
from svmviz.formats.tables.columns import LABEL_NAME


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


def sniff(lines: list[str]) -> Layout:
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


def find_start(rows: list[list[str]]) -> tuple[int, int, int | None]:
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

    def count(row: list[str], test: Callable[[str], bool]) -> int:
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
    names_its_label = any(
        LABEL_NAME.fullmatch(cell) and all(cell not in row for row in rows[clean + 1 :])
        for cell in rows[clean]
    )
    if header is None and (names_its_label or _counts_columns(rows[clean], later)):
        return width, clean + 1, clean  # Its other names happen to be numbers, such as years.

    def belongs(row: list[str]) -> bool:
        """A row with a gap or a typing mistake is data to report, not part of the title."""
        if header is None:
            return is_data(row) and len(row) == width
        return _filled(row) > 0 and (is_data(row) or not count(row, cells.is_word))

    start = 0 if header is None else header + 1
    return width, next(k for k in range(start, clean + 1) if k == clean or belongs(rows[k])), header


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


def header_names(line: str, layout: Layout, width: int, rows: list[list[str]]) -> list[str]:
    """`rows` are some of the data rows."""
    line = re.sub(r"^\s*(#|%|//) +|^#(?=[^\W\d])", "", line)
    names = layout.split(line)
    if layout.delimiter == " " and len(names) > width:
        names = re.split(r"\s{2,}|\t", line.strip())
        names = names if len(names) == width else []
    firsts = [row[0] for row in rows if len(row) == width and row[-1]]
    row_names = len(set(firsts)) == len(firsts) > 0 and all(
        name.isdecimal() or cells.is_word(name) for name in firsts
    )
    if len(names) == width - 1 and row_names:
        names = ["", *names]  # R writes no name above its row names.
    return [cells.clean_name(name) for name in names]
