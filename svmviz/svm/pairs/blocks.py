"""The kernel matrix in blocks, between bands of points."""

import threading

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.kernels.space import Space


class Blocks:
    """Several threads may ask at once.

    A band's block with itself serves every pair of classes that has a class in the band, so it is
    kept, while there is room. A block between two bands serves only the pairs that it is made for.
    """

    def __init__(self, space: Space, bands: list[Floats], most_bytes: int) -> None:
        self._space = space
        self._bands = bands
        self._kept: dict[int, Floats] = {}
        self._locks = [threading.Lock() for _ in bands]
        sizes = [points.shape[1] ** 2 * points.itemsize for points in bands]
        self._has_room = np.cumsum(sizes) <= most_bytes

    def within(self, band: int) -> Floats:
        points = self._bands[band]
        if not self._has_room[band]:
            return self._space.matrix(points, points)
        with self._locks[band]:
            if band not in self._kept:
                self._kept[band] = self._space.matrix(points, points)
        return self._kept[band]

    def between(self, first: int, second: int, out: Floats) -> Floats:
        """A row for each point of the first band. `out` is flat, and may be longer than needed."""
        height, width = self._bands[first].shape[1], self._bands[second].shape[1]
        block = out[: height * width].reshape(height, width)
        return self._space.matrix(self._bands[second], self._bands[first], block)
