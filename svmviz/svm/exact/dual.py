"""The dual problem of `svm/problem.py` in fractions, and its KKT conditions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from svmviz.arrays import Floats
from svmviz.svm.dual.problem import Problem
from svmviz.svm.exact.rational import NotExactError, dot, short_fraction, whole_numbers
from svmviz.svm.settings import Settings

Vector: TypeAlias = list[Fraction]
Limit: TypeAlias = Fraction | float  # The only floats are ±∞.


@dataclass(frozen=True)
class Dual:
    """The first three fields run over the points, and the next four over the variables."""

    x: list[Vector]
    y: Vector
    kernel: list[Vector]
    owner: list[int]
    sign: list[int]
    target: Vector
    bound: list[Limit]
    groups: list[range]
    totals: Vector  # Σβ in each group

    @staticmethod
    def of(problem: Problem, y: Floats, weights: Floats) -> "Dual":
        """`y` and `weights` run over the problem's points, and are as the user gave them."""
        settings = problem.settings
        x = [[short_fraction(value) for value in point] for point in problem.x.tolist()]
        exact_y = [short_fraction(value) for value in y.tolist()]
        caps = _caps(settings, [short_fraction(weight) for weight in weights.tolist()])
        owner, sign = problem.owner.tolist(), problem.sign.astype(int).tolist()
        return Dual(
            x=x,
            y=exact_y,
            kernel=kernel_matrix(settings, x),
            owner=owner,
            sign=sign,
            target=_targets(settings, [exact_y[point] for point in owner], sign),
            bound=[caps[point] for point in owner],
            groups=[range(group.start, group.stop) for group in problem.groups],
            totals=_totals(settings, caps),
        )

    def by_point(self, beta: Vector) -> Vector:
        coefficients = [Fraction(0)] * len(self.x)
        for point, value in zip(self.owner, beta, strict=True):
            coefficients[point] += value
        return coefficients

    def sums(self, beta: Vector) -> Vector:
        """Kβ by point, which is f without its intercept."""
        coefficients = self.by_point(beta)
        return [dot(row, coefficients) for row in self.kernel]

    def residuals(self, sums: Vector) -> Vector:
        return [t - sums[point] for t, point in zip(self.target, self.owner, strict=True)]

    def offset_interval(self, group: range, beta: Vector, residuals: Vector) -> tuple[Limit, Limit]:
        """The offsets with which the group meets the KKT conditions. Empty unless β is optimal.

        A β that could rise needs a residual of at most the offset, and one that could fall needs
        a residual of at least the offset.
        """
        low: Limit = -math.inf
        high: Limit = math.inf
        for k in group:
            can_grow, can_shrink = abs(beta[k]) < self.bound[k], beta[k] != 0
            can_rise = can_grow if self.sign[k] > 0 else can_shrink
            can_fall = can_shrink if self.sign[k] > 0 else can_grow
            if can_rise:
                low = max(low, residuals[k])
            if can_fall:
                high = min(high, residuals[k])
        return low, high

    def is_feasible(self, beta: Vector) -> bool:
        in_box = all(
            0 <= sign * value <= bound
            for sign, value, bound in zip(self.sign, beta, self.bound, strict=True)
        )
        sums = [sum(beta[k] for k in group) for group in self.groups]
        return in_box and sums == self.totals


def middle(interval: tuple[Limit, Limit]) -> Fraction:
    """The middle of an interval that is not empty, or its only finite end."""
    ends = [end for end in interval if isinstance(end, Fraction)]
    if not ends or interval[0] > interval[1]:
        raise NotExactError
    return sum(ends, Fraction(0)) / len(ends)


def _caps(settings: Settings, weights: Vector) -> Sequence[Limit]:
    """By point, the largest α."""
    if settings.hard:
        return [math.inf] * len(weights)
    if "C" not in settings.parameters:
        return weights
    c = short_fraction(settings.C)
    return [c * weight for weight in weights]


def _targets(settings: Settings, y: Vector, sign: list[int]) -> Vector:
    if settings.type == "svr":
        epsilon = short_fraction(settings.epsilon)
        return [value - epsilon * side for value, side in zip(y, sign, strict=True)]
    return y if settings.type in ("c-svc", "nu-svr") else [Fraction(0)] * len(y)


def _totals(settings: Settings, caps: Sequence[Limit]) -> Vector:
    if "nu" not in settings.parameters:
        return [Fraction(0)]
    total = short_fraction(settings.nu) * Fraction(sum(caps))
    return [total] if settings.type == "one-class" else [total / 2, -total / 2]


def kernel_matrix(settings: Settings, x: list[Vector]) -> list[Vector]:
    polynomial = settings.kernel_function.polynomial
    if polynomial is None:
        raise NotExactError
    gamma, coef0 = short_fraction(polynomial.gamma), short_fraction(polynomial.coef0)
    degree = polynomial.degree
    (whole_gamma, whole_coef0), common = whole_numbers([gamma, coef0])
    matrix = [[Fraction(0)] * len(x) for _ in x]
    for i, point in enumerate(x):
        for j in range(i + 1):
            product = dot(point, x[j])
            top = whole_gamma * product.numerator + whole_coef0 * product.denominator
            value = Fraction(top**degree, (common * product.denominator) ** degree)
            matrix[i][j] = matrix[j][i] = value
    return matrix
