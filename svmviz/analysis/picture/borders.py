"""The borders between three or more classes.

A vote jumps at a border, so no level line of it is smooth. But each pair's f is smooth. So the
borders are first traced halfway between nodes that have different winners, and then each vertex
slides between its two nodes to where the vote of the interpolated values really changes.
"""

import contourpy
import numpy as np

from svmviz.analysis.picture.contours import thinned
from svmviz.arrays import Bools, Floats, Ints
from svmviz.svm.multiclass import Scheme

_HALVINGS = 6  # They place a vertex to within a hundredth of a cell.


def borders(
    xs: Floats, ys: Floats, values: Floats, winners: Ints, classes: int, scheme: Scheme
) -> list[Floats]:
    """`values` has a flattened grid of f for each pair. The lines are in the data's units."""
    # Each border is on the outline of the earlier of its two classes.
    outlines = [line for place in range(classes - 1) for line in _outlines(winners == place)]
    if not outlines:
        return []
    vertices = _slid(np.concatenate(outlines), values, winners, classes, scheme)
    starts = np.cumsum([len(line) for line in outlines[:-1]], dtype=int)
    corner = np.array([xs[0], ys[0]])
    cell = np.array([xs[1] - xs[0], ys[1] - ys[0]])
    return [corner + cell * thinned(line) for line in np.split(vertices, starts)]


def _outlines(won: Bools) -> list[Floats]:
    """Lines of columns and rows, whose vertices lie halfway between two nodes."""
    rows = np.flatnonzero(won.any(axis=1))
    columns = np.flatnonzero(won.any(axis=0))
    if not len(rows):
        return []
    top, left = max(rows[0] - 1, 0), max(columns[0] - 1, 0)
    around = won[top : rows[-1] + 2, left : columns[-1] + 2]
    lines = contourpy.contour_generator(z=around, corner_mask=False).lines(0.5)
    return [np.asarray(line) + np.array([left, top]) for line in lines]


def _slid(vertices: Floats, values: Floats, winners: Ints, classes: int, scheme: Scheme) -> Floats:
    """Each vertex moved to where the winner changes between its two nodes, by bisection."""
    halves = np.rint(2 * vertices).astype(np.int64)
    first, second = halves // 2, (halves + 1) // 2
    strides = (1, winners.shape[1])
    start = values.take(first @ strides, axis=1)
    change = values.take(second @ strides, axis=1) - start
    first_winner = winners.take(first @ strides)
    share = np.full(len(vertices), 0.5)
    for halving in range(_HALVINGS):
        winner, _ = scheme.elect(start + share * change, classes)
        step = 0.25 / 2**halving
        share += np.where(winner == first_winner, step, -step)
    return np.asarray(first + share[:, None] * (second - first))
