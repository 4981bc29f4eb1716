"""A kernel's values on some points, by the most exact and cheapest way that the kernel offers.

There are four ways:

- Explicit features, if there are few. Centring them changes only b, keeps the digits of data that
  lies far from the origin, and makes a sum over all support vectors cost as much as one.
- Matrix products, for a compiled kernel on wide data.
- The compiled loops of `gram`, for a kernel that names its pieces.
- The kernel's own NumPy code, which every kernel has.

Points are columns here, so that each coordinate is contiguous.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.svm import interrupts
from svmviz.svm.kernels import gram
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.kernels.pieces import Curve, Measure
from svmviz.svm.numerics.threads import share_range

WIDE = 20  # coordinates, from which a matrix product beats our own loop
_MAX_FEATURES = 66  # Degree 10 in the plane has so many. More cost more than the kernel's formula.
_SAFE_EXPONENT = 16  # Below this γ‖x‖², expanding ‖x − z‖² costs K no more than a digit.
_TILE = 1 << 16  # kernel values held at once, few enough for the processor's cache
_LOWEST_TILE = 32  # rows; a lower matrix product spends its time on reading the points
_FEW_TERMS = 4  # A sum of so few does not repay setting up a matrix product.
_PRODUCT_SPEED = 2  # A matrix product does this many operations in the time of one in our loops.
_NUMPY_COST = 100  # A value from a kernel's own code costs about as much as this many coordinates.
CURVE_COST = 10  # An exp or a tanh costs about as much as this many coordinates.


def _squares(points: Floats) -> Floats:
    squares: Floats = np.einsum("ij,ij->j", points, points)
    return squares


@dataclass(frozen=True, eq=False)
class Space:
    kernel: Kernel
    explicit: bool  # points are the kernel's features, and K is their inner product
    wide: bool  # K comes from matrix products
    centre: Floats | None  # taken off every point

    @staticmethod
    def around(
        kernel: Kernel, x: Floats, centred: bool, safe_exponent: float = _SAFE_EXPONENT
    ) -> tuple["Space", Floats]:
        """The space for training on the rows of x, and those points in it."""
        points = np.array(x.T, order="C")
        kernel.check_points(points.T)
        if kernel.linear or kernel.feature_count(len(points)) <= _MAX_FEATURES:
            points = kernel.features(points)
            centre = _take_off_centre(points) if centred else None
            return Space(kernel, explicit=True, wide=False, centre=centre), points

        wide, centre = False, None
        if len(points) >= WIDE and kernel.pieces:
            measure, _ = kernel.pieces
            if measure == Measure.INNER_PRODUCT:
                wide = True
            elif measure == Measure.SQUARED_DISTANCE:
                centre = _take_off_centre(points)
                wide = kernel.gamma * _squares(points).max() < safe_exponent
        return Space(kernel, explicit=False, wide=wide, centre=centre), points

    @property
    def compiled(self) -> bool:
        """Whether a compiled solver can work out a kernel row by itself."""
        return self.explicit or self.kernel.pieces is not None

    @cached_property
    def formula(self) -> Floats:
        """The kernel as the compiled loops take it."""
        kernel = self.kernel
        pieces = (Measure.INNER_PRODUCT, Curve.IDENTITY) if self.explicit else kernel.pieces
        measure, curve = pieces or (gram.NOT_COMPILED, gram.NOT_COMPILED)
        return np.array([measure, curve, kernel.gamma, kernel.coef0, kernel.degree], float)

    def embed(self, x: Floats) -> Floats:
        columns = np.array(x.T, order="C")
        points = self.kernel.features(columns) if self.explicit else columns
        return points if self.centre is None else points - self.centre[:, None]

    def diagonal(self, points: Floats) -> Floats:
        """K(x, x) for each point."""
        if not self.compiled:
            return self._finite(self.kernel.diagonal(points.T))
        if self.kernel.local:
            return np.ones(points.shape[1])
        is_distance = self.formula[gram.MEASURE] != gram.INNER_PRODUCT
        values = np.zeros(points.shape[1]) if is_distance else _squares(points)
        gram.apply_curve(self.formula, values, len(values))
        return values

    def matrix(self, points: Floats, others: Floats, out: Floats | None = None) -> Floats:
        """K between `others` (rows) and `points` (columns)."""
        out = np.empty((others.shape[1], points.shape[1])) if out is None else out
        if not self.compiled:
            for tile, values in self._own_tiles(points, others):
                out[tile] = self._finite(values)
        elif self._has_products(len(points)):
            self._products(points, others, out)
        else:
            gram.kernel_rows(self.formula, points, others, out)
        return out

    def row_cost(self, points: Floats) -> int:
        """About how many operations `matrix` takes for each of its rows."""
        count: int = points.shape[1]
        if not self.compiled:
            return count * _NUMPY_COST
        speed = _PRODUCT_SPEED if self._has_products(len(points)) else 1
        return points.size // speed + count * CURVE_COST

    def _has_products(self, coordinates: int) -> bool:
        """Whether a block of K is a matrix product."""
        return self.wide or (self.explicit and coordinates >= WIDE)

    def _norms(self, points: Floats) -> Floats:
        """The squared lengths for `finish_products`, which reads them only for distances."""
        if self.formula[gram.MEASURE] == gram.INNER_PRODUCT:
            return np.zeros(points.shape[1])
        return _squares(points)

    def _products(self, points: Floats, others: Floats, out: Floats) -> None:
        row_norms, norms = self._norms(others), self._norms(points)

        def work(start: int, stop: int) -> None:
            np.matmul(others[:, start:stop].T, points, out=out[start:stop])
            gram.finish_products(self.formula, out[start:stop], row_norms[start:stop], norms)

        share_range(work, len(row_norms), self.row_cost(points))

    def add_sum(self, points: Floats, others: Floats, weights: Floats, out: Floats) -> None:
        """out[k] += Σᵢ weights[i]·K(points[k], others[i])."""

        def add_tile(tile: slice, values: Floats) -> None:
            out[tile] += values @ weights

        def add_range(start: int, stop: int) -> None:
            gram.add_kernel_sum(self.formula, points, start, stop, others, weights, out)

        if not self.compiled:
            for tile, values in self._own_tiles(points, others):
                out += weights[tile] @ values
        elif self.wide and len(weights) > _FEW_TERMS:
            self._product_tiles(others, points, add_tile)
        else:
            work_each = 0 if self.explicit else len(weights) * (len(points) + CURVE_COST)
            share_range(add_range, len(out), work_each)

    def _finite(self, values: Floats) -> Floats:
        if not np.isfinite(values).all():
            message = f"{self.kernel.description} is not a finite number on these points."
            raise InputError(message, "standardize")
        return values

    def _own_tiles(self, points: Floats, others: Floats) -> Iterator[tuple[slice, Floats]]:
        """K by the kernel's NumPy code, a few of `others` (rows) at a time."""
        height = max(1, _TILE // max(1, points.shape[1]))
        for first in range(0, others.shape[1], height):
            if first:
                interrupts.check()
            tile = slice(first, first + height)
            yield tile, self.kernel.matrix(points.T, others.T[tile])

    def _product_tiles(
        self, points: Floats, others: Floats, use: Callable[[slice, Floats], object]
    ) -> None:
        """K by matrix products, a few of `others` (rows) at a time, on all cores."""
        row_norms, norms = self._norms(others), self._norms(points)
        height = max(_LOWEST_TILE, _TILE // points.shape[1])

        def work(start: int, stop: int) -> None:
            for first in range(start, stop, height):
                tile = slice(first, min(stop, first + height))
                values = others[:, tile].T @ points
                gram.finish_products(self.formula, values, row_norms[tile], norms)
                use(tile, values)

        share_range(work, len(row_norms), points.size)


def _take_off_centre(points: Floats) -> Floats:
    """Centre the points in place, and return the mean that they had."""
    centre: Floats = points.sum(axis=1) / points.shape[1]
    points -= centre[:, None]
    return centre
