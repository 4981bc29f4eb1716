"""The numbers of a worked solution: all exact fractions, or else all rounded decimals."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from svmviz.analysis.explain.prose import decimal_tex, fraction_tex, rounded_tex, vector
from svmviz.arrays import Floats
from svmviz.svm.dual.machine import Machine
from svmviz.svm.exact.machine import ExactMachine
from svmviz.svm.exact.solution import Solution

_LONGEST_DENOMINATOR = 10**15  # Longer fractions no longer fit a line or tell a reader anything.
_DIGITS = 4  # of the smallest rounded α
CANCELLED = 1e-9  # A sum below this share of its terms' sizes is the solver's error alone.
NEGLIGIBLE = 1e-12  # A rounded value of f below this is written as 0.
_LARGEST_SQUARE_FACTOR = 1000  # whose square is looked for under a root. A larger one stays there.
_MOST_DIGITS = 12  # of the largest, beyond which the solver's digits mean nothing


def printable_solution(machine: Machine) -> Solution | None:
    """The machine's exact solution, if it has one that is short enough to read."""
    if not isinstance(machine, ExactMachine):
        return None
    solution = machine.solution
    printed = [*solution.coefficients, *solution.values, solution.norm_squared]
    return solution if all(v.denominator <= _LONGEST_DENOMINATOR for v in printed) else None


@dataclass(frozen=True)
class Numbers:
    """Writes a machine's results. They are Fractions if there is a `solution`, or else floats."""

    machine: Machine
    solution: Solution | None

    @staticmethod
    def of(machine: Machine) -> "Numbers":
        return Numbers(machine, printable_solution(machine))

    @property
    def equals(self) -> str:
        return "=" if self.solution else r"\approx"

    @property
    def about(self) -> str:
        """What stands before a number in a sentence."""
        return "" if self.solution else r"\approx "

    @property
    def intercept(self) -> Any:
        return self.solution.intercept if self.solution else self.machine.function.intercept

    @property
    def weight_symbol(self) -> str:
        """The weight of point i's kernel term in f."""
        settings = self.machine.settings
        if settings.regresses:
            return r"(\alpha_i - \alpha_i^{*})"
        return r"\alpha_i y_i" if settings.classifies else r"\alpha_i"

    def write(self, value: Any, noise: float = 0.0) -> str:
        """A float within `noise` of 0 is written as 0."""
        if self.solution and math.isfinite(value):
            return fraction_tex(Fraction(value))
        return rounded_tex(float(value), noise)

    def vector(self, values: Sequence[Any] | Floats) -> str:
        return vector(values, self.write)

    def coefficients(self, places: Sequence[int]) -> list[str]:
        """yα, or α − α* in regression, at some places. If those are all, their sum is kept."""
        if self.solution:
            return [fraction_tex(self.solution.coefficients[k]) for k in places]
        coefficients = self.machine.coefficients
        if np.count_nonzero(coefficients[list(places)]) < np.count_nonzero(coefficients):
            return [rounded_tex(coefficients[k]) for k in places]
        support = coefficients.nonzero()[0].tolist()
        rounded = dict(zip(support, round_keeping_sum(coefficients[support].tolist()), strict=True))
        return [decimal_tex(rounded[k]) if k in rounded else "0" for k in places]

    def alphas(self, places: Sequence[int]) -> list[str]:
        signed = self.coefficients(places)
        if self.machine.settings.regresses:
            return signed
        return [text.removeprefix("-") for text in signed]


def root_tex(square: Fraction, factor: Fraction | int = 1) -> str:
    """factor·√square, with a whole number under the root and any square taken out of it."""
    outside = Fraction(factor, square.denominator)
    inside = square.numerator * square.denominator
    root = math.isqrt(inside)
    if root**2 == inside or not outside:
        return fraction_tex(outside * root)
    for k in range(2, min(root, _LARGEST_SQUARE_FACTOR) + 1):
        while inside % k**2 == 0:
            inside //= k**2
            outside *= k
    size = abs(outside.numerator)
    top = rf"{'' if size == 1 else size} \sqrt{{{inside}}}".strip()
    written = top if outside.denominator == 1 else rf"\frac{{{top}}}{{{outside.denominator}}}"
    return "-" + written if outside < 0 else written


def round_keeping_sum(values: list[float]) -> list[Decimal]:
    """Round values that are not 0 to one decimal place, so that they add up to their rounded sum.

    All are rounded down, and then those that lost most are rounded up instead.
    """
    if not values:
        return []
    exponents = [math.floor(math.log10(abs(value))) for value in values]
    place = max(min(exponents) + 1 - _DIGITS, max(exponents) + 1 - _MOST_DIGITS)
    in_units = [Fraction(value) / Fraction(10) ** place for value in values]
    whole = [math.floor(value) for value in in_units]
    shortfall = round(sum(in_units)) - sum(whole)
    by_loss = sorted(range(len(values)), key=lambda k: whole[k] - in_units[k])
    for k in by_loss[:shortfall]:
        whole[k] += 1
    return [Decimal(value).scaleb(place) for value in whole]
