"""Orange's .tab files: tab-separated, with a line of types and one of roles under the names."""

import csv
import io
import re
from itertools import islice, zip_longest

import numpy as np

from svmviz.errors import InputError
from svmviz.formats.tables.readers.content import Content
from svmviz.formats.tables.records import Kind, Records, check_size

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical"), "category"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ROLE = re.compile(r"class|c|meta|m|ignore|i|weight|w|\S+=.*")
_NOT_FEATURES = {"meta", "m", "ignore", "i", "weight", "w"}
_MISSING = ("", "?", "~")
_HEADER_LINES = 3


def _words(cell: str) -> list[str]:
    """Spaces part the words, unless a backslash stands before them."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell.strip()) if word]


def matches(content: Content) -> bool:
    lines = content.head.split("\n", _HEADER_LINES)
    if len(lines) <= _HEADER_LINES or "\t" not in lines[0]:
        return False
    types = [cell.strip() for cell in lines[1].split("\t")]
    roles = [word for cell in lines[2].split("\t") for word in _words(cell)]
    # A column of categories may list its values in place of a type.
    are_types = all(cell in _KINDS or not cell or " " in cell for cell in types)
    names_a_type = any(cell in _KINDS for cell in types)
    return are_types and names_a_type and all(map(_ROLE.fullmatch, roles))


def read(content: Content) -> dict[str, Records]:
    reader = csv.reader(io.StringIO(content.text), delimiter="\t")
    rows = {}
    try:
        header = list(zip_longest(*islice(reader, _HEADER_LINES), fillvalue=""))
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                raise InputError(f"Line {reader.line_num} has more cells than the header.")
            if any(cells):
                rows[reader.line_num] = cells[: len(header)]
                check_size(len(rows), len(header))
    except csv.Error as error:
        raise InputError(f"Line {reader.line_num} cannot be read as a row.") from error
    if not rows:
        raise InputError("The file has no rows of data.")
    grid = np.full((len(rows), len(header)), None, object)
    for k, cells in enumerate(rows.values()):
        grid[k, : len(cells)] = [None if cell in _MISSING else cell for cell in cells]

    kinds: dict[int, Kind] = {}
    orders = {}
    label = None
    for k, (_, declared, roles) in enumerate(header):
        if declared.strip() in _KINDS:
            kinds[k] = _KINDS[declared.strip()]
        elif declared.strip():
            kinds[k] = "category"
            orders[k] = _words(declared)
        if _NOT_FEATURES.intersection(_words(roles)):
            kinds[k] = "text"  # Text is no feature unless the user asks for it.
        elif label is None and {"class", "c"}.intersection(_words(roles)):
            label = k
    names = [name.strip() for name, _, _ in header]
    lines = np.array(list(rows))
    return {"": Records(list(grid.T), names, lines, label, kinds, orders, decimal=".")}
