"""The coordinates in which a kernel is computed most exactly and cheaply.

Linear and small polynomial kernels are inner products of a few explicit features. Centring those
features changes only b, keeps the digits of data that lies far from the origin, and makes a sum
over all support vectors cost as much as one.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations_with_replacement

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.svm import interrupts
from svmviz.svm.kernels import gram
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.numerics.threads import share_range

_MAX_FEATURES = 66
_MAX_KERNEL_VALUE = 1e100
WIDE = 20
_SAFE_EXPONENT = 16  # Below this γ‖x‖², expanding ‖x − z‖² costs K no more than a digit.
_FEATURE_BLOCK = 2048  # points whose features are multiplied out within the processor's cache
_TILE = 1 << 16  # kernel values held at once
_KINDS = {"linear": gram.LINEAR, "poly": gram.POLY, "rbf": gram.RBF, "sigmoid": gram.SIGMOID}


def feature_count(kernel: Kernel, dimensions: int) -> float:
    """The dimension of the kernel's feature space; infinite if it has none to write down."""
    if kernel.name == "linear":
        return dimensions
    if kernel.name == "poly" and kernel.coef0 >= 0:
        return math.comb(dimensions + (kernel.coef0 > 0) + kernel.degree - 1, kernel.degree)
    return math.inf


@cache
def _monomials(factors: int, degree: int) -> tuple[Ints, Floats]:
    """The terms of the multinomial theorem: each one's factors, and the root of its coefficient."""
    terms = list(combinations_with_replacement(range(factors), degree))
    repeats = [math.prod(map(math.factorial, Counter(term).values())) for term in terms]
    return np.array(terms, np.int64), np.sqrt([math.factorial(degree) / r for r in repeats])


def features(kernel: Kernel, columns: Floats) -> Floats:
    """φ(x) with φ(x)·φ(z) = K(x, z), one row a feature."""
    if kernel.name == "linear":
        return columns
    factors = math.sqrt(kernel.gamma) * columns
    if kernel.coef0 > 0:
        factors = np.vstack([factors, np.full(columns.shape[1], math.sqrt(kernel.coef0))])
    terms, scales = _monomials(len(factors), kernel.degree)
    out = np.empty((len(terms), columns.shape[1]))
    for start in range(0, out.shape[1], _FEATURE_BLOCK):
        if start:
            interrupts.check()
        block = out[:, start : start + _FEATURE_BLOCK]
        block[:] = scales[:, None]
        for factor in terms.T:
            block *= factors[factor, start : start + _FEATURE_BLOCK]
    return out


def _squares(points: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->j", points, points)
    return squares


def _refuse_extremes(kernel: Kernel, columns: Floats) -> None:
    reach = float(np.abs(columns).max())
    largest = len(columns) * reach * reach
    base = kernel.gamma * largest + abs(kernel.coef0)
    if kernel.name == "poly" and base > 1:
        largest = max(largest, 10 ** min(kernel.degree * math.log10(base), 300))
    elif kernel.name == "poly" and base > 0:
        largest = 10 ** max(kernel.degree * math.log10(base), -300)
    polynomial = kernel.name == "poly"
    if reach and kernel.gamma + (kernel.name == "linear") and largest < 1 / _MAX_KERNEL_VALUE:
        advice = "Raise γ, or lower the degree." if polynomial else "They are too near to 0."
        raise InputError(f"The kernel underflows on these points. {advice}", "standardize")
    if not largest < _MAX_KERNEL_VALUE:
        advice = "Lower the degree or γ." if polynomial else "They are too far from 0."
        raise InputError(f"The kernel overflows on these points. {advice}", "standardize")


@dataclass(frozen=True, eq=False)
class Space:
    kernel: Kernel
    explicit: bool
    wide: bool  # enough features that a matrix product beats our own loop
    centre: Floats | None

    @staticmethod
    def around(kernel: Kernel, x: Floats, centred: bool) -> tuple["Space", Floats]:
        """The space for training on the rows of x, and those points in it."""
        explicit = kernel.name == "linear" or feature_count(kernel, x.shape[1]) <= _MAX_FEATURES
        columns = np.array(x.T, order="C")
        if kernel.name != "rbf":
            _refuse_extremes(kernel, columns)
        points = features(kernel, columns) if explicit else columns
        wide = len(points) >= WIDE and not explicit
        centre = None
        if (explicit and centred) or (wide and kernel.name == "rbf"):
            centre = points.sum(axis=1) / points.shape[1]
            points -= centre[:, None]
            wide = wide and kernel.gamma * _squares(points).max() < _SAFE_EXPONENT
        return Space(kernel, explicit, wide, centre), points

    @cached_property
    def formula(self) -> Floats:
        kind = gram.LINEAR if self.explicit else _KINDS[self.kernel.name]
        return np.array([kind, self.kernel.gamma, self.kernel.coef0, self.kernel.degree], float)

    def embed(self, x: Floats) -> Floats:
        columns = np.array(x.T, order="C")
        points = features(self.kernel, columns) if self.explicit else columns
        return points if self.centre is None else points - self.centre[:, None]

    def diagonal(self, points: Floats) -> Floats:
        """K(x, x) for each point."""
        if self.kernel.name == "rbf":
            return np.ones(points.shape[1])
        values = _squares(points)
        gram.apply_formula(self.formula, values, len(values))
        return values

    def _tiles(
        self, points: Floats, others: Floats, use: Callable[[slice, Floats], object]
    ) -> None:
        """Wide data's K by matrix products, a few of `others` (rows) at a time, on all cores."""
        row_norms = _squares(others)
        norms = _squares(points)
        height = max(32, _TILE // points.shape[1])

        def work(start: int, stop: int) -> None:
            for first in range(start, stop, height):
                tile = slice(first, min(stop, first + height))
                values = others[:, tile].T @ points
                gram.finish_products(self.formula, values, row_norms[tile], norms)
                use(tile, values)

        share_range(work, len(row_norms), points.size)

    def matrix(self, points: Floats, others: Floats, out: Floats | None = None) -> Floats:
        """K between `others` (rows) and `points` (columns)."""
        out = np.empty((others.shape[1], points.shape[1])) if out is None else out
        if self.wide:
            self._tiles(points, others, out.__setitem__)
        else:
            gram.kernel_rows(self.formula, points, others, out)
        return out

    def add_sum(self, points: Floats, others: Floats, weights: Floats, out: Floats) -> None:
        """out[k] += Σᵢ weights[i]·K(points[k], others[i])."""
        if self.wide and len(weights) > 4:
            self._tiles(
                others,
                points,
                lambda tile, values: np.add(out[tile], values @ weights, out=out[tile]),
            )
            return
        work = 0 if self.explicit else len(weights) * (len(points) + 10)
        share_range(
            lambda start, stop: gram.add_kernel_sum(
                self.formula, points, start, stop, others, weights, out
            ),
            len(out),
            work,
        )
