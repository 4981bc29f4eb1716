"""Reading floats as the fractions that were typed, and linear algebra without rounding."""

import math
from collections.abc import Sequence
from fractions import Fraction

# Longer numbers were measured or computed rather than typed, and give answers too long to read.
_MOST_DIGITS = 6
_LARGEST_DENOMINATOR = 1000
_SMALLEST, _LARGEST = 1e-9, 1e9


class NotExactError(Exception):
    """The problem has no exact solution that is cheap to find."""


def short_fraction(value: float) -> Fraction:
    """The short decimal, or the fraction such as 1/3, whose nearest float is `value`."""
    if value == 0:
        return Fraction(0)
    if not _SMALLEST <= abs(value) <= _LARGEST:
        raise NotExactError
    decimal = f"{value:.{_MOST_DIGITS}g}"
    if float(decimal) == value:
        return Fraction(decimal)
    fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    if float(fraction) != value:
        raise NotExactError
    return fraction


def whole_numbers(values: Sequence[Fraction]) -> tuple[list[int], int]:
    """The values' numerators over their common denominator, and that denominator."""
    common = math.lcm(*(value.denominator for value in values))
    return [value.numerator * (common // value.denominator) for value in values], common


def dot(left: Sequence[Fraction], right: Sequence[Fraction]) -> Fraction:
    """Σ left·right. It cancels once at the end, as cancelling is what makes fractions slow."""
    numerator, denominator = 0, 1
    for a, b in zip(left, right, strict=True):
        top, bottom = a.numerator * b.numerator, a.denominator * b.denominator
        if top:
            numerator = numerator * bottom + top * denominator
            denominator *= bottom
    return Fraction(numerator, denominator)


def row_reduce(equations: Sequence[Sequence[Fraction]]) -> dict[int, list[Fraction]]:
    """Gauss-Jordan elimination. Each independent equation, by the unknown that it leads with.

    An equation is its coefficients followed by its right-hand side.
    """
    rows = [whole_numbers(equation)[0] for equation in equations]
    leading: dict[int, int] = {}
    unused = list(range(len(rows)))
    for column in range(len(rows[0]) - 1):
        pivot = next((place for place in unused if rows[place][column]), None)
        if pivot is None:
            continue
        unused.remove(pivot)
        leading[column] = pivot
        for place, row in enumerate(rows):
            if place != pivot and row[column]:
                rows[place] = _eliminated(row, rows[pivot], column)
    if any(rows[place][-1] for place in unused):  # One equation now reads 0 = 1.
        raise NotExactError
    return {
        column: [Fraction(entry, rows[place][column]) for entry in rows[place]]
        for column, place in leading.items()
    }


def _eliminated(row: list[int], pivot: list[int], column: int) -> list[int]:
    combined = [a * pivot[column] - b * row[column] for a, b in zip(row, pivot, strict=True)]
    divisor = math.gcd(*combined) or 1
    return [entry // divisor for entry in combined]


def solve(equations: Sequence[Sequence[Fraction]]) -> list[Fraction]:
    """One solution of the equations. An unknown that they leave open is 0."""
    solution = [Fraction(0)] * (len(equations[0]) - 1)
    for column, equation in row_reduce(equations).items():
        solution[column] = equation[-1]
    return solution
