"""The kernel values of one set of points, worked out once for all the problems that share them."""

import threading

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.kernels.space import Space

CACHE_BYTES = 200 * 2**20  # as scikit-learn's `cache_size`


class KernelSource:
    """K in blocks, between bands of points. Several threads may ask at once.

    A band's block with itself serves every pair of classes that has a class in the band, so it is
    kept, while the cache has room. A block between two bands serves only the pairs that it is
    fetched for.
    """

    def __init__(self, space: Space, points: Floats, bands: list[Ints]) -> None:
        """Each band lists its places among the `points`."""
        self.space = space
        self.points = [points.take(places, 1) for places in bands]
        self._kept: dict[int, Floats] = {}
        self._locks = [threading.Lock() for _ in bands]
        sizes = np.array([len(places) for places in bands])
        self._fits = np.cumsum(sizes**2 * points.itemsize) <= CACHE_BYTES

    def within(self, band: int) -> Floats:
        if not self._fits[band]:
            return self.space.square_matrix(self.points[band])
        with self._locks[band]:
            if band not in self._kept:
                self._kept[band] = self.space.square_matrix(self.points[band])
        return self._kept[band]

    def between(self, first: int, second: int, out: Floats) -> Floats:
        """A row for each point of the first band. `out` is flat, and may be longer than needed."""
        shape = self.points[first].shape[1], self.points[second].shape[1]
        block = out[: shape[0] * shape[1]].reshape(shape)
        return self.space.matrix(self.points[second], self.points[first], block)
