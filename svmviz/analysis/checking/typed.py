"""Lists of numbers as a learner types them, each with the rounding that its digits imply."""

import re
from dataclasses import dataclass

import numpy as np

from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.numerals import counted, parse

_LONGEST_TEXT = 20_000  # characters
_LARGEST = 1e100  # Products of larger numbers could overflow.
_NAME = re.compile(r"^[^=]{1,8}[=≈]")  # such as "w ="
_BRACKETS = re.compile(r"[()\[\]{}]")
_DECIMAL = re.compile(r"(?<!\d)(\d*)[.,](\d+)(?:[eE]([+-]?\d{1,3}))?$")
# What may part the entries, in the order tried. A comma within an entry is a decimal mark.
_SEPARATORS = (r"\s*;\s*", r"\s*,\s+|\s+,|\s+", r"[\s,]+")


@dataclass(frozen=True, eq=False)
class TypedNumbers:
    """Each number stands for any within its `radii` entry of it."""

    values: Floats
    radii: Floats

    @property
    def low(self) -> Floats:
        return self.values - self.radii

    @property
    def high(self) -> Floats:
        return self.values + self.radii

    def widened(self, by: float | Floats) -> "TypedNumbers":
        return TypedNumbers(self.values, self.radii + by)

    def scaled(self, factor: float) -> "TypedNumbers":
        return TypedNumbers(factor * self.values, abs(factor) * self.radii)

    def exactly(self) -> "TypedNumbers":
        return TypedNumbers(self.values, np.zeros_like(self.radii))

    def meets(self, low: float | Floats, high: float | Floats) -> bool:
        """Whether every number may lie within those limits."""
        return bool(((self.low <= high) & (low <= self.high)).all())


def _radius(entry: str) -> float:
    """Half of a decimal's last place. One as short as 0.5 would stand for too much, so is exact."""
    decimal = _DECIMAL.search(entry)
    if decimal is None or "/" in entry:
        return 0.0
    whole, places, exponent = decimal.groups()
    if len(whole.lstrip("0") + places) < 2:
        return 0.0
    return min(_LARGEST, float(f"5e{int(exponent or 0) - len(places) - 1}"))


def _entries(text: str, count: int) -> list[str]:
    """The first way of cutting the text that gives `count` entries, or else the likeliest."""
    text = _BRACKETS.sub(" ", _NAME.sub("", text.strip()))
    text = " ".join(text.split())
    text = re.sub(r" ?/ ?", "/", text)
    text = re.sub(r"([+−–-]) ", r"\1", text).strip(" ,;")
    if not text:
        return []
    separators = _SEPARATORS[:1] if ";" in text else _SEPARATORS[1:]
    cuts = [re.split(separator, text) for separator in separators]
    return next((cut for cut in cuts if len(cut) == count), cuts[-1])


def read_numbers(name: str, text: str, count: int, one_for_each: str = "") -> TypedNumbers:
    """`name` and `one_for_each` are for the message if the text is not `count` numbers."""
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"{name} is longer than {_LONGEST_TEXT:,} characters.")
    entries = _entries(text, count)
    if len(entries) != count:
        each = f", one for each {one_for_each}" if one_for_each else ""
        typed = f" You typed {len(entries):,}." if entries else ""
        raise InputError(f"{name} needs {counted(count, 'number')}{each}.{typed}")
    try:
        values = np.array([parse(entry) for entry in entries])
    except InputError as error:
        raise InputError(f"In {name}: {error}") from None
    if not (np.abs(values) <= _LARGEST).all():
        raise InputError(f"{name} holds a number that is too large.")
    return TypedNumbers(values, np.array([_radius(entry) for entry in entries]))
