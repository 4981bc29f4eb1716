"""How a text separates its cells. This is the one sniffer, for files and for pasted text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import clevercsv

from svmviz.errors import InputError
from svmviz.formats.tables.cells import is_number, is_value
from svmviz.formats.tables.layout import HEAD_ROWS

_SAMPLE_LINES = 30
_SAMPLE_WIDTH = 500  # characters of each line, as the sniffer is slow
_NEVER_IN_NUMBERS = "\t;|"


@dataclass(frozen=True)
class Dialect:
    delimiter: str  # a space stands for any run of white space
    quote: str = '"'

    def rows(
        self, lines: Iterable[str], first_line: int = 1, strip: bool = True
    ) -> Iterator[tuple[int, list[str]]]:
        """Each row with the line on which it starts. A quoted cell may hold line breaks."""
        if self.delimiter == " ":
            lines = (" ".join(line.split()) + "\n" for line in lines)
        reader = csv.reader(
            lines, delimiter=self.delimiter, quotechar=self.quote, skipinitialspace=True
        )
        line = first_line
        try:
            for row in reader:
                yield line, list(map(str.strip, row)) if strip else row
                line = first_line + reader.line_num
        except csv.Error as error:
            raise InputError(
                f"Line {line} opens a quotation that is never closed, or has a very long cell."
            ) from error

    def split(self, line: str) -> list[str]:
        _, row = next(self.rows([line]))
        return row


def _sample(text: str) -> list[str]:
    """Some later rows, which a title does not reach, each on one line."""
    filled = (line for line in io.StringIO(text) if not line.isspace())
    head = "".join(islice(filled, HEAD_ROWS))
    head = re.sub(r'"[^"]*"', lambda quoted: quoted[0].replace("\n", " "), head)
    lines = [line[:_SAMPLE_WIDTH] for line in head.split("\n") if line and line[:2] != "# "]
    lines = [line for line in lines if re.search(r"\d", line)] or lines
    return lines[len(lines) // 3 :][-_SAMPLE_LINES:]


def _candidates(lines: list[str], first_line: str) -> list[str]:
    """Decimal commas and padding can outnumber the delimiter, so what parts numbers comes first."""

    def parts_a_value(delimiter: str, line: str) -> bool:
        row = Dialect(delimiter).split(line)
        return len(row) > 1 and any(map(is_value, row))

    def spaces_part_numbers(line: str) -> bool:
        row = Dialect(" ").split(line)
        has_commas_between = any(cell.endswith(",") or cell.startswith(",") for cell in row)
        # "oak 1,5" could be split either way, unless a header has as many names and no comma.
        fits_header = "," not in first_line and len(Dialect(" ").split(first_line)) == len(row) > 1
        least_numbers = 1 if fits_header else 2
        return not has_commas_between and sum(map(is_number, row)) >= least_numbers

    for delimiter in _NEVER_IN_NUMBERS:
        if 2 * sum(parts_a_value(delimiter, line) for line in lines) > len(lines):
            return [delimiter]
    if all(map(spaces_part_numbers, lines)):
        return [" "]
    if 2 * sum(parts_a_value(",", line) for line in lines) > len(lines):
        return [","]
    return [*_NEVER_IN_NUMBERS, ",", " "]


def sniff(text: str) -> Dialect:
    lines = _sample(text)
    candidates = _candidates(lines, first_line=text[:_SAMPLE_WIDTH].partition("\n")[0])
    found = clevercsv.Detector().detect("\n".join(lines), delimiters=candidates)
    if found is None or not found.delimiter:
        return Dialect(candidates[-1])
    return Dialect(found.delimiter, "'" if found.quotechar == "'" else '"')
