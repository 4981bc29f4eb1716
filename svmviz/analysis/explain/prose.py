"""A small document with mathematics, which the window, Markdown, LaTeX and PDF all set from.

Mathematics is written once, in a little of LaTeX. In a paragraph it stands between dollar signs.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from svmviz.arrays import Floats
from svmviz.numerals import show

LONGEST_VECTOR = 5  # entries that are all written out. More would not fit a line beside a sum.
_LEADING_ENTRIES = 3
# Beyond these, a float would too often be near some fraction by chance.
_LARGEST_FRACTION, _LARGEST_DENOMINATOR = 1e6, 100
_ROUNDING = 1e-10  # the share by which a float may differ from the fraction that it stands for
_POWERS_IN_FULL = range(-6, 10)  # of ten. Further out, the zeros would be hard to count.


@dataclass(frozen=True)
class Heading:
    text: str
    folded: bool = False  # in the window, until the reader opens it

    @property
    def section(self) -> str:
        """The title without any remark after a comma, which may change with the scene."""
        return self.text.partition(",")[0]


@dataclass(frozen=True)
class Paragraph:
    text: str
    names: tuple[str, ...] = ()  # users' text, which fills each @ in turn and is never markup


@dataclass(frozen=True)
class Formula:
    latex: str
    highlighted: bool = False


@dataclass(frozen=True)
class Matrices:
    named: tuple[tuple[str, list[list[str]]], ...]


@dataclass(frozen=True, eq=False)
class MatrixImage:
    name: str
    values: Floats

    @property
    def caption(self) -> str:
        low, high = (
            rounded_tex(self.values.min(), digits=3),
            rounded_tex(self.values.max(), digits=3),
        )
        return f"${self.name}$ runs from ${low}$ to ${high}$. Orange is positive and blue negative."


@dataclass(frozen=True)
class Grid:
    """A table. Its cells are written as a paragraph is."""

    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


Block: TypeAlias = Heading | Paragraph | Formula | Matrices | MatrixImage | Grid


def simple_fraction(value: float) -> Fraction | None:
    if not abs(value) < _LARGEST_FRACTION:
        return None
    fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    return fraction if abs(value - fraction) <= _ROUNDING * abs(value) else None


def _with_power_of_ten(text: str) -> str:
    digits, _, exponent = text.partition("e")
    return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits


def rounded_tex(value: float, noise: float = 0.0, digits: int = 4) -> str:
    """A number as a rounded decimal. Anything within `noise` of 0 is 0."""
    if math.isinf(value):
        return r"\infty" if value > 0 else r"-\infty"
    if abs(value) <= noise:
        return "0"
    return _with_power_of_ten(show(value, digits).replace("−", "-"))


def decimal_tex(value: Decimal) -> str:
    """Every digit of a decimal, with a power of ten in place of a long run of zeros."""
    value = value.normalize()
    is_short = value.adjusted() in _POWERS_IN_FULL
    return _with_power_of_ten(f"{value:f}" if is_short else f"{value:e}")


def _reads_better_as_decimal(top: int, bottom: int) -> bool:
    """46.7 reads better than 467/10, and 0.003 better than 3/1000."""
    has_long_top = top >= 100 and 100 % bottom == 0
    has_long_bottom = bottom > 100 and 10_000 % bottom == 0
    return has_long_top or has_long_bottom


def fraction_tex(value: Fraction) -> str:
    """A fraction with nothing rounded."""
    top, bottom = abs(value.numerator), value.denominator
    if bottom == 1:
        return str(value)
    if _reads_better_as_decimal(top, bottom):
        whole, rest = divmod(top * (10_000 // bottom), 10_000)
        size = f"{whole}.{rest:04}".rstrip("0")
    else:
        size = rf"\frac{{{top}}}{{{bottom}}}"
    return "-" + size if value < 0 else size


def tex(value: float, noise: float = 0.0) -> str:
    """A number as a simple fraction if it is one. Anything within `noise` of 0 is 0."""
    fraction = simple_fraction(0.0 if abs(value) <= noise else float(value))
    return rounded_tex(value) if fraction is None else fraction_tex(fraction)


def bracketed(text: str) -> str:
    """A written number, in brackets if it is negative."""
    return f"({text})" if text.startswith("-") else text


def common_writer(values: Iterable[float], noise: float) -> tuple[Callable[[float], str], bool]:
    """One way to write all these numbers, and whether it is exact.

    They are fractions if each is a simple one, and otherwise they are all rounded decimals.
    """

    def as_fraction(value: float) -> str:
        fraction = simple_fraction(0.0 if abs(value) <= noise else float(value))
        if fraction is None or fraction.denominator == 1:
            return tex(value, noise)
        sign = "-" if fraction < 0 else ""
        return rf"{sign}\frac{{{abs(fraction.numerator)}}}{{{fraction.denominator}}}"

    if all(abs(value) <= noise or math.isinf(value) or simple_fraction(value) for value in values):
        return as_fraction, True
    return partial(rounded_tex, noise=noise), False


def vector(values: Sequence[Any] | Floats, write: Callable[[Any], str] = tex) -> str:
    """A long one is abridged to its first entries and its last."""
    if len(values) <= LONGEST_VECTOR:
        entries = [write(value) for value in values]
    else:
        entries = [*map(write, values[:_LEADING_ENTRIES]), r"\dots", write(values[-1])]
    return "(" + ", ".join(entries) + ")"


def signed_sum(terms: list[str]) -> str:
    return " + ".join(terms).replace("+ -", "- ") or "0"
