"""Level lines of a grid, with no more vertices than the eye can use."""

from functools import lru_cache
from typing import Any

import contourpy
import numpy as np

from svmviz.arrays import Bools, Floats


@lru_cache(maxsize=2)
def _cells(shape: tuple[int, int]) -> tuple[Floats, ...]:
    """Each node's column and row. contourpy would make them anew for every frame."""
    return np.meshgrid(np.arange(shape[1], dtype=float), np.arange(shape[0], dtype=float))


class Tracer:
    """Level lines of a grid of values, in the data's units."""

    def __init__(self, xs: Floats, ys: Floats, values: Floats, blank: Bools | None = None) -> None:
        self._corner = np.array([xs[0], ys[0]])
        self._cell = np.array([xs[1] - xs[0], ys[1] - ys[0]])
        z = values if blank is None else np.ma.array(values, mask=blank)
        columns, rows = _cells(z.shape)
        self._generator: Any = contourpy.contour_generator(columns, rows, z, corner_mask=False)

    def lines(self, level: float) -> list[Floats]:
        return [self._corner + self._cell * thinned(line) for line in self._generator.lines(level)]

    def between(self, low: float, high: float) -> tuple[Floats, ...]:
        areas = zip(*self._generator.filled(low, high), strict=True)
        rings = (ring for area, starts in areas for ring in np.split(area, starts[1:-1]))
        return tuple(self._corner + self._cell * thinned(ring) for ring in rings)


def thinned(line: Floats) -> Floats:
    """Drop vertices that a straight stroke would pass within a twentieth of a cell."""
    while len(line) > 16:
        before, middle, after = line[:-2:2], line[1:-1:2], line[2::2]
        chord, offset = after - before, middle - before
        area = chord[:, 0] * offset[:, 1] - chord[:, 1] * offset[:, 0]
        needless = area * area <= 0.0012 * (chord[:, 0] ** 2 + chord[:, 1] ** 2)
        if 3 * np.count_nonzero(needless) < len(needless):
            break
        kept = np.ones(len(line), bool)
        kept[1:-1:2] = ~needless
        line = line[kept]
    return line
