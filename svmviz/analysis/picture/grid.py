"""A decision function on a grid, far faster than point by point.

A kernel may offer either of two shortcuts. If it factors into an x table and a y table, a grid is
one matrix product. If it is smooth, f at a few Chebyshev nodes a side fixes f everywhere in view.
With neither, f is summed at each place.

Interpolation spreads the rounding of the largest values over the whole grid, which drowns the small
ones when a polynomial is seen from afar. So its error is estimated, and wherever f is not clearly
larger than that, it is worked out again on a smaller grid.
"""

import math
from functools import lru_cache

import numpy as np

from svmviz.arrays import EPS, Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.dual.machine import KernelSum
from svmviz.svm.numerics.threads import share_range

_TABLE_ROWS = 2048  # support vectors in one matrix product
_MOST_SHARED_PLACES = 40_000  # Sharing a sum between cores keeps a grid for each of its pieces.
_SPARE_NODES = 2  # The terms of the series that these add would be 0 but for the error.
_VISIBLE_ERROR = 0.005  # in f. A smaller error matters only where it could change the sign.
_SIGN_SAFETY, _TINT_SAFETY = 4, 200  # how many times the error a value must be, in each case
_FEW_PLACES = 1000  # So few doubtful places are summed one by one.
_NODE_STEP = 8  # Node counts are multiples of this, so that a zoom reuses the cached matrices.
_TOO_MANY_NODES = 1_000_000  # more than any grid has places, which rules interpolation out
_MOST_NODES_PER_PLACE = 0.7  # With more, interpolating costs more than the sums that it saves.
_LEAST_TERMS_PER_NODE = 1.5  # With fewer, a factored grid is cheaper than interpolating it.


@lru_cache(maxsize=64)
def _chebyshev(nodes: int, count: int) -> tuple[Floats, Floats, Floats]:
    """Nodes in [0, 1], and the matrices from them to `count` even places and to the spare terms."""
    angles, orders = np.pi * (np.arange(nodes) + 0.5) / nodes, np.arange(nodes)
    to_series = np.cos(np.outer(orders, angles)) * np.where(orders, 2.0, 1.0)[:, None] / nodes
    to_places = np.cos(np.outer(np.arccos(np.linspace(-1, 1, count)), orders))
    return (1 + np.cos(angles)) / 2, to_places @ to_series, to_series[-_SPARE_NODES:]


def nodes_needed(function: KernelSum, axis: int, length: float) -> int:
    """How many nodes reproduce f over that length of one axis, to far below a pixel."""
    kernel = function.space.kernel
    polynomial = kernel.polynomial
    if polynomial:  # One node more than its degree fixes a polynomial exactly.
        return polynomial.degree + 1 + _SPARE_NODES
    if function.space.explicit:  # A place costs only one term, so there is nothing to save.
        return _TOO_MANY_NODES
    needed = kernel.nodes_needed(length, function.support[axis], function.weights)
    return _NODE_STEP * math.ceil(min(needed, _TOO_MANY_NODES) / _NODE_STEP)


def _factors(function: KernelSum) -> bool:
    return function.space.kernel.factors and not function.space.explicit


def sums_at_each_node(function: KernelSum) -> bool:
    """Whether a grid can cost a sum over all the support vectors at each of very many nodes."""
    space = function.space
    return not (space.explicit or space.kernel.factors or space.kernel.polynomial)


def _direct(function: KernelSum, xs: Floats, ys: Floats) -> Floats:
    if not _factors(function):
        return function.on_grid(xs, ys)
    sums: dict[int, Floats] = {}  # by the first support vector in each

    def add_up(start: int, stop: int) -> None:
        sums[start] = _factored_sum(function, xs, ys, start, stop)

    count = len(function.weights)
    if not count:
        return np.full((len(ys), len(xs)), function.offset)
    if count > _TABLE_ROWS and len(xs) * len(ys) <= _MOST_SHARED_PLACES:
        share_range(add_up, count, len(xs) * len(ys))
    else:
        add_up(0, count)
    values = sums.pop(0)
    for start in sorted(sums):  # A fixed order gives the same rounding each time.
        values += sums[start]
    values += function.offset
    return values


def _factored_sum(function: KernelSum, xs: Floats, ys: Floats, start: int, stop: int) -> Floats:
    """The terms of those support vectors, as products of an x table and a y table."""

    def product(first: int) -> Floats:
        interrupts.check()
        part = slice(first, min(stop, first + _TABLE_ROWS))
        x_table = function.space.matrix(xs[None].copy(), function.support[:1, part].copy())
        y_table = function.space.matrix(ys[None].copy(), function.support[1:, part].copy())
        y_table *= function.weights[part, None]
        return y_table.T @ x_table

    values = product(start)
    for first in range(start + _TABLE_ROWS, stop, _TABLE_ROWS):
        values += product(first)
    return values


def _interpolation_pays(function: KernelSum, nodes: int, places: int) -> bool:
    if _factors(function) and len(function.weights) < _LEAST_TERMS_PER_NODE * nodes:
        return False
    return nodes <= _MOST_NODES_PER_PLACE * places


def _interpolated(function: KernelSum, xs: Floats, ys: Floats) -> tuple[Floats, float]:
    """The grid, and an estimate of its largest error."""
    places = [xs, ys]
    matrices: dict[int, tuple[Floats, Floats]] = {}
    for axis, even in enumerate((xs, ys)):
        nodes = nodes_needed(function, axis, abs(even[-1] - even[0]))
        if _interpolation_pays(function, nodes, len(even)):
            shares, to_places, to_spare_terms = _chebyshev(nodes, len(even))
            places[axis] = even[0] + shares * (even[-1] - even[0])
            matrices[axis] = to_places, to_spare_terms
    at_nodes = _direct(function, *places)
    values, error = at_nodes, 0.0
    for axis, (to_places, to_spare_terms) in matrices.items():
        spare_terms = at_nodes @ to_spare_terms.T if axis == 0 else to_spare_terms @ at_nodes
        rounding = EPS * to_places.shape[1] * np.abs(at_nodes).max()
        error += float(np.abs(spare_terms).max() + rounding)
        values = values @ to_places.T if axis == 0 else to_places @ values
    return values, error


def _halves(places: Ints) -> list[slice]:
    """The range from the first to the last of these places, cut in two."""
    first, stop = int(places.min()), int(places.max()) + 1
    middle = (first + stop + 1) // 2
    return [slice(first, middle), slice(middle, stop)] if middle < stop else [slice(first, stop)]


def on_grid(function: KernelSum, xs: Floats, ys: Floats) -> Floats:
    """f at evenly spaced xs (columns) and ys (rows), with its true sign at each."""
    values, error = _interpolated(function, xs, ys)
    if error == 0:
        return values
    least = error * (_SIGN_SAFETY if error < _VISIBLE_ERROR else _TINT_SAFETY)
    doubtful = np.flatnonzero(~(np.abs(values) > least))  # This way round, NaN is doubtful too.
    rows, columns = np.divmod(doubtful, len(xs))
    if len(doubtful) > _FEW_PLACES:
        interrupts.check()
        for down in _halves(rows):
            for across in _halves(columns):
                values[down, across] = on_grid(function, xs[across], ys[down])
    elif len(doubtful):
        values[rows, columns] = function(np.column_stack([xs[columns], ys[rows]]))
    return values
