"""Which cells are numbers, however they were typed: 1,5 and 1.234,5 and −3 and 12%."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from svmviz.formats.tables.spreadsheet import from_cell
from svmviz.formats.tables.table import Column

Mark: TypeAlias = Literal[".", ","]

MISSING = ("", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "null", "NULL", "?", "#N/A", "<NA>")
_NO_NUMBER = {*MISSING, "-", "–", "—", "--", ".", "None", "none", "na"}  # in a column of numbers
_DRESSING = re.compile(r"^[$€£¥']\s*|(?<=^-)[$€£¥]|\s*[%$€£¥]$|(?<=\d)[\s'’](?=\d{3}\b)")
_ACCOUNTING = re.compile(r"^\(([$€£¥]?[\d.,]+)\)$|^(\d[\d.,]*[.,]\d+)-$")
_PLAIN = re.compile(r"-?[0-9.,]+")
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_FORMS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:,\d{{2,3}})*,\d{{3}}|\d+)(?:\.\d*)?|\.\d+){_EXPONENT}"
    ),
    ",": re.compile(rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:\.\d{{3}})+|\d+)(?:,\d*)?|,\d+){_EXPONENT}"),
}


def _bare(cell: str) -> str:
    """With plain digits and a plain minus, which accountants write as (4.5) or 4.5-."""
    if _PLAIN.fullmatch(cell):
        return cell
    plain = unicodedata.normalize("NFKC", cell).strip().replace("−", "-").replace("–", "-")
    plain = _ACCOUNTING.sub(r"-\1\2", plain)
    return _DRESSING.sub("", plain)


def is_number(cell: str) -> bool:
    bare = _bare(cell)
    return any(form.fullmatch(bare) for form in _FORMS.values())


def is_word(cell: str) -> bool:
    return cell.strip() not in _NO_NUMBER and not is_number(cell)


def evident_mark(cells: Iterable[str]) -> Mark | None:
    """The decimal mark that most of the cells with only one reading use."""
    votes = 0
    for cell in map(_bare, cells):
        votes += bool(_FORMS["."].fullmatch(cell)) - bool(_FORMS[","].fullmatch(cell))
    return None if not votes else "." if votes > 0 else ","


def _value(cell: str, mark: Mark | None) -> float | None:
    """NaN for a word, and None for a number that has two readings."""
    bare = _bare(cell)
    readings = {
        each: float(bare.replace("," if each == "." else ".", "").replace(",", "."))
        for each, form in _FORMS.items()
        if form.fullmatch(bare)
    }
    if mark in readings:
        return readings[mark]
    values = set(readings.values())
    return None if len(values) > 1 else values.pop() if values else np.nan


def clean_name(cell: str) -> str:
    return from_cell(" ".join(cell.split()))


def text_column(name: str, cells: "pd.Series[str]", mark: Mark | None, forced: bool) -> Column:
    """A column that is not plain numbers throughout. Each different cell is looked at once."""
    codes, found = pd.factorize(cells, use_na_sentinel=True)
    distinct = [clean_name(str(cell)) for cell in found.tolist()] + [""]
    distinct = ["" if cell in MISSING else cell for cell in distinct]
    if not any(map(is_number, distinct[:2000])):
        stray = np.array(list(map(bool, distinct)))[codes]
        return Column(name, np.full(len(codes), np.nan), tuple(distinct), codes, stray)
    mark = mark if forced else evident_mark(distinct[:2000]) or mark
    values = [_value(cell, mark) for cell in distinct]
    doubts = np.array([value is None for value in values])[codes]
    numbers = np.array([0.0 if value is None else value for value in values])
    percents = np.array([cell.endswith("%") for cell in distinct])
    if (~percents & (np.abs(numbers) > 0)).any():  # Beside 0.6, 50% can only mean 0.5.
        numbers = np.where(percents, numbers / 100, numbers)
    stray = np.isnan(numbers) & np.array([cell not in _NO_NUMBER for cell in distinct])
    return Column(name, numbers[codes], tuple(distinct), codes, stray[codes], doubts)
