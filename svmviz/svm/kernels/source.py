"""One source of kernel rows for all the machines of a fit, where those rows are expensive.

The solvers work out a kernel value again whenever they need it, which is right if it is cheap. In
a `CachedSpace` each point is only a number, and its row of K is looked up in one `RowCache`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.kernels.cache import CACHE_BYTES, RowCache
from svmviz.svm.kernels.space import WIDE, Space

_FEWEST_CACHED_ROWS = 1000  # With fewer, one working set would push out its own rows.
_VERY_WIDE = 200  # features, from which even one machine gains by keeping its rows


def is_worth_caching(kernel: Kernel, x: Floats, machines: int) -> bool:
    """For so many machines that all train on the rows of x."""
    count, features = map(int, x.shape)
    rows_cached = CACHE_BYTES // (count * x.itemsize)
    if kernel.pieces is None:
        has_features = kernel.feature_count(features) < np.inf
        return rows_cached >= _FEWEST_CACHED_ROWS and not (has_features or kernel.tested_on_points)
    return rows_cached >= count and features >= (WIDE if machines > 1 else _VERY_WIDE)


class _ByNumber(Kernel):
    """What the solvers see of the kernel. A point's number says nothing of its neighbours."""

    formula = latex = "K"

    def row(self, x: Floats, z: Floats) -> Floats:
        raise NotImplementedError("The space looks up every value.")


def _numbers(points: Floats) -> Ints:
    numbers: Ints = points[0].astype(np.int64)
    return numbers


@dataclass(frozen=True, eq=False)
class CachedSpace(Space):
    cache: RowCache

    @staticmethod
    def over(space: Space, points: Floats, most_bytes: int) -> tuple["CachedSpace", Floats]:
        """The space that stands in for another, and the numbers that stand for its points."""
        cache = RowCache(space, points, most_bytes)
        # It counts as wide, because it too gives many rows at once for less than one at a time.
        cached = CachedSpace(_ByNumber(), explicit=False, wide=True, centre=None, cache=cache)
        return cached, np.arange(points.shape[1], dtype=float)[None].copy()

    def points_of(self, numbered: Floats) -> Floats:
        """The points of the cache's own space. All of them in their order need no copy."""
        numbers, points = _numbers(numbered), self.cache.points
        is_all = np.array_equal(numbers, np.arange(points.shape[1]))
        return points if is_all else points.take(numbers, 1)

    @cached_property
    def _diagonal(self) -> Floats:
        return self.cache.space.diagonal(self.cache.points)

    def diagonal(self, points: Floats) -> Floats:
        return self._diagonal[_numbers(points)]

    def matrix(self, points: Floats, others: Floats, out: Floats | None = None) -> Floats:
        return self.cache.block(_numbers(others), _numbers(points), out)

    def add_sum(self, points: Floats, others: Floats, weights: Floats, out: Floats) -> None:
        out += self.cache.weighted_sum(_numbers(others), weights)[_numbers(points)]
