"""A small document with mathematics, which the window, Markdown and LaTeX all set from.

Mathematics is written once, in a little of LaTeX. In a paragraph it stands between dollar signs.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from svmviz.arrays import Floats
from svmviz.numerals import show


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    names: tuple[str, ...] = ()  # users' text, which fills each @ in turn and is never markup


@dataclass(frozen=True)
class Formula:
    latex: str


@dataclass(frozen=True)
class Matrices:
    named: tuple[tuple[str, list[list[str]]], ...]


@dataclass(frozen=True, eq=False)
class HeatMap:
    name: str
    values: Floats


@dataclass(frozen=True)
class Grid:
    """A table. Its cells are written as a paragraph is."""

    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


Block: TypeAlias = Heading | Paragraph | Formula | Matrices | HeatMap | Grid


def simple_fraction(value: float) -> Fraction | None:
    if not abs(value) < 1e6:
        return None
    fraction = Fraction(value).limit_denominator(100)
    return fraction if abs(value - fraction) <= 1e-10 * abs(value) else None


def tex(value: float, noise: float = 0.0) -> str:
    """A number as a simple fraction if it is one. Anything within `noise` of 0 is 0."""
    if math.isinf(value):
        return r"\infty" if value > 0 else r"-\infty"
    fraction = simple_fraction(0.0 if abs(value) <= noise else float(value))
    if fraction is None:
        digits, _, exponent = show(value).replace("−", "-").partition("e")
        return rf"{digits} \cdot 10^{{{exponent}}}" if exponent else digits
    if fraction.denominator == 1:
        return str(fraction)
    if abs(fraction.numerator) >= 100 and 100 % fraction.denominator == 0:
        return f"{value:.2f}".rstrip("0")  # 46.7 reads better than 467/10.
    return "-" * (fraction < 0) + rf"\frac{{{abs(fraction.numerator)}}}{{{fraction.denominator}}}"


def factor(value: float, noise: float = 0.0) -> str:
    """The same, in brackets if it is negative."""
    text = tex(value, noise)
    return f"({text})" if text.startswith("-") else text


def vector(values: Floats, noise: float = 0.0) -> str:
    return "(" + ", ".join(tex(value, noise) for value in values) + ")"


def signed_sum(terms: list[str]) -> str:
    return " + ".join(terms).replace("+ -", "- ") or "0"
