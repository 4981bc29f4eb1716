"""f for many machines at once. A support vector serves several, so its kernel values are shared.

The window and the estimators both predict through `SharedSums`. It works on a few rows at a time,
so its memory does not grow with their number.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.coefficients import FEW_ROWS, Coefficients
from svmviz.svm.dual.machine import Machine
from svmviz.svm.kernels import gram
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.kernels.space import CURVE_COST, Space
from svmviz.svm.multiclass import REST
from svmviz.svm.numerics.threads import share_range
from svmviz.svm.summary import Summary

Rows: TypeAlias = Any  # an array; for an estimator also sparse rows, or what its kernel takes

_TILE = 1 << 17  # values held at once on each core, few enough for its cache
_LOWEST_TILE = 32  # rows; with fewer, the loops across them are too short to be fast
_LOWEST_PRODUCT = 192  # rows; a lower matrix product spends its time on reading the points
_LARGEST_TILE = 1 << 21  # values, 16 MB, which even those lowest tiles do not exceed
# Below this γ‖x‖², a matrix product costs K under three digits, which a prediction can spare.
_SAFE_EXPONENT = 256
MOST_NORMALS = 2_000_000  # numbers in all machines' w together, 16 MB


@dataclass(frozen=True, eq=False)
class SharedSums(ABC):
    intercepts: Floats

    def __getstate__(self) -> dict[str, object]:
        """A pickle leaves out whatever can be worked out again."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @abstractmethod
    def add_sums(self, x: Rows, out: Floats) -> None:
        """Add f without its intercept to `out`, for a tile of rows."""

    @property
    @abstractmethod
    def work_each(self) -> int:
        """The operations for one row, roughly. With 0, all work stays on the caller's thread."""

    @property
    def height(self) -> int:
        """The number of rows in a tile."""
        return self._height(len(self.intercepts), _LOWEST_PRODUCT)

    def _height(self, values_each: int, lowest: int) -> int:
        most = max(1, _LARGEST_TILE // max(values_each, len(self.intercepts)))
        height = min(most, max(lowest, _TILE // max(1, values_each)))
        return height - height % _LOWEST_TILE or height

    def each_tile(self, x: Rows, use: Callable[[slice, Floats], object]) -> None:
        """Call use(rows, f) for a few rows of x at a time, on all cores."""
        count, height = count_of(x), self.height

        def work(start: int, stop: int) -> None:
            for first in range(start, stop, height):
                tile = slice(first, min(stop, first + height))
                values = np.empty((len(self.intercepts), tile.stop - first))
                values[:] = self.intercepts[:, None]
                self.add_sums(x if values.shape[1] == count else x[tile], values)
                use(tile, values)

        share_range(work, count, self.work_each)

    def __call__(self, x: Rows) -> Floats:
        """f, with a row for each machine and a column for each row of x."""
        values = np.empty((len(self.intercepts), count_of(x)))
        self.each_tile(x, lambda tile, f: np.copyto(values[:, tile], f))
        return values


def count_of(x: Rows) -> int:
    """Sparse rows have no `len`, and a list has no `shape`."""
    return int(x.shape[0]) if hasattr(x, "shape") else len(x)


def table_of(x: Rows) -> Floats:
    """The rows as a dense array."""
    table: Floats = x.toarray() if hasattr(x, "toarray") else x
    return table


@dataclass(frozen=True, eq=False)
class FeatureSums(SharedSums):
    """f = w · φ(x) + b, for a kernel with explicit features."""

    kernel: Kernel
    normals: Floats  # a row for each machine

    @property
    def work_each(self) -> int:
        return self.normals.size

    @property
    def height(self) -> int:
        return self._height(max(self.normals.shape), _LOWEST_TILE)

    def add_sums(self, x: Rows, out: Floats) -> None:
        columns = table_of(x).T
        if not self.kernel.linear:
            columns = self.kernel.features(np.array(columns, order="C"))
        out += self.normals @ columns


@dataclass(frozen=True, eq=False)
class KernelSums(SharedSums):
    """f = Σ weight · K(support vector, x) + b."""

    coefficients: Coefficients
    support: Rows  # every machine's support vectors, each once

    @abstractmethod
    def kernel_values(self, x: Rows) -> Floats:
        """K with a row for each row of x, and a column for each support vector."""

    @property
    def height(self) -> int:
        return self._height(count_of(self.support), _LOWEST_TILE)

    def add_sums(self, x: Rows, out: Floats) -> None:
        if self.coefficients.count:
            self.coefficients.add_sums(self.kernel_values(x), out)


@dataclass(frozen=True, eq=False)
class DenseSums(KernelSums):
    kernel: Kernel

    @cached_property
    def _embedded(self) -> tuple[Space, Floats]:
        # A linear kernel comes here only with many classes, whose weights add up to 0. Centring
        # the support vectors then changes no sum, and keeps the digits of data far from the origin.
        centred = self.kernel.linear
        return Space.around(self.kernel, self.support, centred, safe_exponent=_SAFE_EXPONENT)

    @cached_property
    def _squared_lengths(self) -> Floats:
        _, points = self._embedded
        return np.asarray(np.einsum("ij,ij->j", points, points))

    @property
    def work_each(self) -> int:
        return int(self.support.size + CURVE_COST * len(self.support) + self.coefficients.count)

    @property
    def _uses_products(self) -> bool:
        return len(self.support) > 0 and (self.kernel.linear or self._embedded[0].wide)

    @property
    def height(self) -> int:
        if self._uses_products:
            return self._height(max(self.support.shape), _LOWEST_PRODUCT)
        if len(self.intercepts) == 1:  # No kernel values are held.
            return self._height(self.support.shape[1], _LOWEST_PRODUCT)
        return super().height

    def add_sums(self, x: Rows, out: Floats) -> None:
        x = table_of(x)
        if len(out) > 1 or len(x) < FEW_ROWS or self._uses_products or not len(self.support):
            super().add_sums(x, out)
            return
        space, points = self._embedded
        weights = self.coefficients.sign * self.coefficients.table[0]
        space.add_sum(space.embed(x), points, weights, out[0])

    def kernel_values(self, x: Floats) -> Floats:
        """Many rows come in the transposed order in memory, in which they will be added up."""
        space, points = self._embedded
        if self.kernel.linear:
            return np.asarray((points.T @ x.T).T)
        few = len(x) < FEW_ROWS
        if not space.wide:
            new = space.embed(x)
            return space.matrix(points, new) if few else space.matrix(new, points).T
        x = x if space.centre is None else x - space.centre
        squared_lengths = np.einsum("ij,ij->i", x, x)
        if few:
            products = x @ points
            gram.finish_products(space.formula, products, squared_lengths, self._squared_lengths)
            return products
        products = points.T @ x.T
        gram.finish_products(space.formula, products, self._squared_lengths, squared_lengths)
        return products.T


def normals_of(kernel: Kernel, coefficients: Coefficients, support: Floats) -> Floats:
    """A row for each classifier's w. Its weights add up to 0, so centring changes only rounding."""
    normals = np.zeros((coefficients.machines, int(kernel.feature_count(support.shape[1]))))
    if len(support):
        _, features = Space.around(kernel, support, centred=True)
        coefficients.add_sums(features, normals)
    return normals


def dense_sums(
    first: Machine, intercepts: Floats, coefficients: Coefficients, support: Floats
) -> SharedSums:
    """The sums of machines that were trained on coordinates, given the first of them."""
    kernel, function = first.settings.kernel_function, first.function
    if function.space.explicit and len(intercepts) == 1:
        return FeatureSums(intercepts, kernel, function.w[None])
    if function.space.explicit and len(function.w) * len(intercepts) <= MOST_NORMALS:
        return FeatureSums(intercepts, kernel, normals_of(kernel, coefficients, support))
    return DenseSums(intercepts, coefficients, support, kernel)


def shared_sums(machines: Sequence[Machine]) -> SharedSums | None:
    """None where there is nothing to share."""
    if len(machines) < 2:
        return None
    size = 1 + max(int(machine.rows.max()) for machine in machines)
    x, classes = np.empty((size, machines[0].x.shape[1])), np.empty(size, np.int64)
    for machine in machines:
        negative, positive = machine.pair
        x[machine.rows] = machine.x
        classes[machine.rows] = np.where(machine.targets > 0, positive, negative)
    summary = Summary.of(machines, size)
    support = np.flatnonzero(summary.coefficients.any(axis=0))
    labels = None
    if machines[0].pair[0] != REST:
        labels = np.unique(classes, return_inverse=True)[1][support]
    coefficients = Coefficients(summary.coefficients[:, support], labels)
    return dense_sums(machines[0], summary.intercepts, coefficients, x[support])
