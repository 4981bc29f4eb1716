"""What one cell holds: a number, a date, a word or nothing."""

import csv
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import datetime, time
from typing import TypeVar

from svmviz import numerals
from svmviz.formats.tables import dates
from svmviz.formats.tables.spreadsheet import from_cell

Way = TypeVar("Way")  # of reading a cell: a decimal mark, or an order of day and month

_SPREADSHEET_ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
    *("#ERROR!", "#NV", "#WERT!", "#ZAHL!", "#BEZUG!", "#VALEUR!", "#¡DIV/0!", "#¡VALOR!"),
    *("Err:502", "Err:503", "Err:504"),
)
MISSING = frozenset(
    ("", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "null", "NULL", "?", "<NA>", *_SPREADSHEET_ERRORS)
)
# These are missing among numbers or dates, but may be the name of a class.
NO_VALUE = MISSING | {"-", "–", "—", "--", ".", "None", "none", "na", "NaT"}


def written(cell: object) -> str:
    """Any cell as text on one line."""
    if isinstance(cell, str):
        return from_cell(" ".join(cell.split()))
    if cell is None or cell != cell:  # Only NaN differs from itself.
        return ""
    if isinstance(cell, float):
        return numerals.exact(cell)
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell)


def is_number(cell: str) -> bool:
    return bool(numerals.readings(cell))


def is_value(cell: str) -> bool:
    return is_number(cell) or bool(dates.readings(cell))


def is_word(cell: str) -> bool:
    return cell not in NO_VALUE and not is_value(cell)


def starts_comment(cell: str) -> bool:
    return cell.startswith("#") and cell not in MISSING


def evident_way(readings: Iterable[Mapping[Way, float]]) -> Way | None:
    """The way of reading that most of the cells with only one reading need."""
    votes = Counter(way for found in readings if len(found) == 1 for way in found).most_common()
    tied = len(votes) > 1 and votes[0][1] == votes[1][1]
    return None if tied or not votes else votes[0][0]


def split_at_commas(text: str) -> list[str]:
    """The cells of one typed row. A cell that holds a comma is written in double quotes."""
    return next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
