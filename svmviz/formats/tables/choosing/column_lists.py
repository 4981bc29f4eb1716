"""The lists that --features and --exclude take: names, numbers and ranges, with commas."""

import re

from svmviz.errors import InputError
from svmviz.formats.tables.cells import split_at_commas
from svmviz.formats.tables.columns.typed import TypedTable

_RANGE = re.compile(r"(\d+) *- *(\d+)")


def find_columns(table: TypedTable, text: str | None) -> list[int]:
    """The columns' places, each once. A name that holds a comma is written in double quotes."""
    if text is None:
        return []
    names = {column.name for column in table.columns}
    entries = [text]
    if text not in names:
        entries = split_at_commas(text)
    entries = [entry.strip() for entry in entries if entry.strip()]
    if not entries:
        raise InputError(f"The list of columns is empty. The columns are: {table.listing()}.")
    places: list[int] = []
    for entry in entries:
        ends = _RANGE.fullmatch(entry)
        if ends is None or entry in names:
            places.append(table.find(entry))
            continue
        first, last = int(ends[1]), int(ends[2])
        if not 1 <= first <= last <= len(table.columns):
            raise InputError(f"The range {entry} must rise, within 1-{len(table.columns)}.")
        places.extend(range(first - 1, last))
    return list(dict.fromkeys(places))
