"""A decision function on a grid, far faster than point by point.

Two facts do it. The RBF kernel factors into an x table and a y table, so a grid is one matrix
product. And f is smooth, so its values at a few Chebyshev nodes a side fix it everywhere in view.
"""

import math
from functools import lru_cache

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.model import Function

_TABLE_ROWS = 2048  # support vectors in one matrix product


@lru_cache(maxsize=64)
def _chebyshev(nodes: int, count: int) -> tuple[Floats, Floats]:
    """Nodes in [0, 1], and the matrix that interpolates from them to `count` even places."""
    angles, orders = np.pi * (np.arange(nodes) + 0.5) / nodes, np.arange(nodes)
    to_series = np.cos(np.outer(orders, angles)) * np.where(orders, 2.0, 1.0)[:, None] / nodes
    to_places = np.cos(np.outer(np.arccos(np.linspace(-1, 1, count)), orders))
    return (1 + np.cos(angles)) / 2, to_places @ to_series


def nodes_needed(function: Function, axis: int, length: float) -> int:
    """How many nodes reproduce f over that length of one axis, to far below a pixel."""
    kernel = function.space.kernel
    if kernel.name in ("linear", "poly"):
        return (kernel.degree if kernel.name == "poly" else 1) + 1
    if kernel.name == "rbf":  # The series of a Gaussian falls off like a Gaussian.
        needed = 5.6 * length * math.sqrt(kernel.gamma) + 10
    else:  # That of tanh falls off geometrically, as its poles at ±iπ/2 allow.
        steepness = (
            kernel.gamma * float(np.abs(function.support[axis]).max(initial=0.0)) * length / 2
        )
        digits = math.log(1e3 * (1 + float(np.abs(function.weights).sum())))
        needed = digits / math.asinh(math.pi / 2 / max(steepness, 1e-3)) + 2
    return 8 * math.ceil(min(needed, 1e6) / 8)


def _direct(function: Function, xs: Floats, ys: Floats) -> Floats:
    if function.space.kernel.name != "rbf":
        places = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
        return function(places).reshape(len(ys), len(xs))
    values = np.full((len(ys), len(xs)), function.offset)
    for start in range(0, len(function.weights), _TABLE_ROWS):
        part = slice(start, start + _TABLE_ROWS)
        x_table = function.space.matrix(xs[None].copy(), function.support[:1, part].copy())
        y_table = function.space.matrix(ys[None].copy(), function.support[1:, part].copy())
        y_table *= function.weights[part, None]
        values += y_table.T @ x_table
    return values


def on_grid(function: Function, xs: Floats, ys: Floats) -> Floats:
    """f at evenly spaced xs (columns) and ys (rows)."""
    places: list[Floats] = []
    spreaders: list[Floats | None] = []
    for axis, even in enumerate((xs, ys)):
        nodes = nodes_needed(function, axis, abs(even[-1] - even[0]))
        few_terms = function.space.kernel.name == "rbf" and len(function.weights) < 1.5 * nodes
        if nodes > 0.7 * len(even) or few_terms:
            places.append(even)
            spreaders.append(None)
        else:
            shares, spreader = _chebyshev(nodes, len(even))
            places.append(even[0] + shares * (even[-1] - even[0]))
            spreaders.append(spreader)
    values = _direct(function, *places)
    across, down = spreaders
    values = values if across is None else values @ across.T
    return values if down is None else down @ values
