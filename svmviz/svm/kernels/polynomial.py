"""The polynomial kernel, whose features are the products of up to d coordinates."""

import math
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.kernels import scaling
from svmviz.svm.kernels.base import Kernel, PolynomialForm
from svmviz.svm.kernels.pieces import Curve, Measure

_FEATURE_BLOCK = 2048  # points whose features are multiplied out within the processor's cache
_LARGEST_EXPONENT = 300  # of ten, a little short of where floats end


@cache
def _monomials(factors: int, degree: int) -> tuple[Ints, Floats]:
    """The terms of the multinomial theorem: each one's factors, and the root of its coefficient."""
    terms = list(combinations_with_replacement(range(factors), degree))
    repeats = [math.prod(map(math.factorial, Counter(term).values())) for term in terms]
    return np.array(terms, np.int64), np.sqrt([math.factorial(degree) / r for r in repeats])


def _capped_power(base: float, degree: int) -> float:
    exponent = degree * math.log10(base)
    return 10 ** max(-_LARGEST_EXPONENT, min(exponent, _LARGEST_EXPONENT))


class Polynomial(Kernel):
    name = "poly"
    title = "Poly"
    formula = "(γ x · z + r)ᵈ"
    latex = r"(\gamma \, x \cdot z + r)^d"
    parameters = ("gamma", "degree", "coef0")

    in_libsvm = True
    pieces = Measure.INNER_PRODUCT, Curve.POWER
    lowest_coef0 = 0.0

    def row(self, x: Floats, z: Floats) -> Floats:
        return (self.gamma * (x @ z) + self.coef0) ** self.degree

    @property
    def convex(self) -> bool:
        return self.coef0 >= 0

    @property
    def polynomial(self) -> PolynomialForm:
        return PolynomialForm(self.gamma, self.coef0, self.degree)

    @property
    def description(self) -> str:
        return "A polynomial" if self.convex else "A polynomial with r below 0"

    def check_points(self, x: Floats) -> None:
        largest = scaling.largest_product(x)
        base = self.gamma * largest + abs(self.coef0)
        if base > 1:
            largest = max(largest, _capped_power(base, self.degree))
        elif base > 0:
            largest = _capped_power(base, self.degree)
        if self.gamma > 0:
            scaling.refuse_underflow(x, largest, "Raise γ, or lower the degree.")
        scaling.refuse_overflow(largest, "Lower the degree or γ.")

    def _factor_count(self, dimensions: int) -> int:
        """A positive r acts as one more coordinate, which is the same for every point."""
        return dimensions + 1 if self.coef0 > 0 else dimensions

    def feature_count(self, dimensions: int) -> float:
        if not self.convex:
            return math.inf
        return math.comb(self._factor_count(dimensions) + self.degree - 1, self.degree)

    def features(self, columns: Floats) -> Floats:
        count = columns.shape[1]
        factors = math.sqrt(self.gamma) * columns
        if self.coef0 > 0:
            factors = np.vstack([factors, np.full(count, math.sqrt(self.coef0))])
        terms, scales = _monomials(len(factors), self.degree)
        features = np.empty((len(terms), count))
        for start in range(0, count, _FEATURE_BLOCK):
            if start:
                interrupts.check()
            block = features[:, start : start + _FEATURE_BLOCK]
            block[:] = scales[:, None]
            for factor in terms.T:
                block *= factors[factor, start : start + _FEATURE_BLOCK]
        return features

    def separating_features(self, x: Floats, origin: Floats) -> Floats:
        """Separability depends neither on scales nor, given the lower terms, on the origin."""
        if self.coef0 > 0:
            x = x - origin
        columns = scaling.unit_columns(x)
        interrupts.check()
        plain = replace(self, gamma=float(self.gamma > 0), coef0=float(self.coef0 > 0))
        return plain.features(columns)

    def feature_powers(self, dimensions: int) -> list[list[int]]:
        terms, _ = _monomials(self._factor_count(dimensions), self.degree)
        return [[term.count(k) for k in range(dimensions)] for term in terms.tolist()]

    def starting_coef0(self) -> float:
        """Without r a polynomial has only its top terms, which is seldom what a learner means."""
        return self.coef0 if self.coef0 > 0 else 1.0

    def for_comparison(self) -> Kernel:
        return replace(self, coef0=1.0)
