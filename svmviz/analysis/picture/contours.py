"""Level lines of a grid, with no more vertices than the eye can use."""

from functools import lru_cache
from typing import Any

import contourpy
import numpy as np

from svmviz.arrays import Bools, Floats
from svmviz.svm.numerics.jit import compiled

_LEEWAY = 0.05  # of a cell: how far a thinned line may pass from a vertex that it leaves out
_LONGEST_RUN = 64  # vertices that one stroke may replace, which bounds the work of checking them


@lru_cache(maxsize=2)
def _cells(shape: tuple[int, int]) -> tuple[Floats, ...]:
    """Each node's column and row. contourpy would make them anew for every frame."""
    return np.meshgrid(np.arange(shape[1], dtype=float), np.arange(shape[0], dtype=float))


class Tracer:
    """Level lines of a grid of values, in the data's units."""

    def __init__(self, xs: Floats, ys: Floats, values: Floats, blank: Bools | None = None) -> None:
        self._corner = np.array([xs[0], ys[0]])
        self._cell = np.array([xs[1] - xs[0], ys[1] - ys[0]])
        columns, rows = _cells(values.shape)
        # `contour_generator` would first copy the grid into a masked array, at twice the cost.
        self._generator: Any = contourpy.SerialContourGenerator(
            columns,
            rows,
            values,
            _undefined(values, blank),
            corner_mask=False,
            line_type=contourpy.LineType.Separate,
            fill_type=contourpy.FillType.OuterOffset,
            quad_as_tri=False,
            z_interp=contourpy.ZInterp.Linear,
        )

    def lines(self, level: float) -> list[Floats]:
        return [self._corner + self._cell * thinned(line) for line in self._generator.lines(level)]

    def between(self, low: float, high: float) -> tuple[Floats, ...]:
        areas = zip(*self._generator.filled(low, high), strict=True)
        rings = (ring for area, starts in areas for ring in np.split(area, starts[1:-1]))
        return tuple(self._corner + self._cell * thinned(ring) for ring in rings)


def _undefined(values: Floats, blank: Bools | None) -> Any:
    """The nodes that no line may touch, or None if there are none."""
    finite = np.isfinite(values)
    if blank is not None:
        return blank | ~finite
    return None if finite.all() else ~finite


@compiled
def _passes_close(line: Floats, start: int, end: int) -> bool:
    """Whether one stroke between those two vertices stays near all that lie between."""
    across, down = line[end, 0] - line[start, 0], line[end, 1] - line[start, 1]
    squared_length = across * across + down * down
    for k in range(start + 1, end):
        x, y = line[k, 0] - line[start, 0], line[k, 1] - line[start, 1]
        along = x * across + y * down
        aside = x * down - y * across
        if along < 0 or along > squared_length or aside * aside >= _LEEWAY**2 * squared_length:
            return False
    return True


@compiled
def thinned(line: Floats) -> Floats:
    """Without the vertices that a straight stroke would pass close by. Units are cells."""
    kept = np.empty((len(line), 2))
    count = 0
    start = 0
    for k in range(len(line)):
        is_end = k == 0 or k == len(line) - 1
        if is_end or k - start >= _LONGEST_RUN or not _passes_close(line, start, k + 1):
            kept[count, 0], kept[count, 1] = line[k, 0], line[k, 1]
            count += 1
            start = k
    return kept[:count]
