"""Kernel values, a row at a time. The N×N matrix is never formed.

Points are stored one contiguous array per coordinate, with shape (d, n). A kernel travels as the
array `formula` = (kind, γ, coef0, degree).
"""

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.numerics.jit import compiled, compiled_long
from svmviz.svm.numerics.simd import LOG2_E, add_scaled, dot, exp2, tanh

LINEAR, POLY, RBF, SIGMOID = range(4)
_BLOCK = 256  # points handled together, so that they stay in the processor's first cache


@compiled
def _squared_distances(points: Floats, others: Floats, i: int, out: Floats) -> None:
    """From differences: expanding the square would lose every digit far from the origin."""
    d, n = points.shape
    if d % 2:
        z = others[d - 1, i]
        for k in range(n):
            out[k] = (points[d - 1, k] - z) ** 2
    for f in range(0, d - 1, 2):
        u, v, fresh = others[f, i], others[f + 1, i], f == 0 and d % 2 == 0
        for k in range(n):
            out[k] = (
                (0.0 if fresh else out[k]) + (points[f, k] - u) ** 2 + (points[f + 1, k] - v) ** 2
            )


@compiled
def _inner_products(points: Floats, others: Floats, i: int, out: Floats) -> None:
    d, n = points.shape
    if d % 2:
        z = others[d - 1, i]
        for k in range(n):
            out[k] = points[d - 1, k] * z
    for f in range(0, d - 1, 2):
        u, v, fresh = others[f, i], others[f + 1, i], f == 0 and d % 2 == 0
        for k in range(n):
            out[k] = (0.0 if fresh else out[k]) + points[f, k] * u + points[f + 1, k] * v


@compiled
def _gaussian(gamma: float, squared_distance: float) -> float:
    return exp2(-gamma * LOG2_E * squared_distance)


@compiled
def apply_formula(formula: Floats, values: Floats, n: int) -> None:
    """Turn squared distances (RBF) or inner products (the others) into kernel values."""
    kind, gamma, coef0, degree = formula[0], formula[1], formula[2], int(formula[3])
    if kind == RBF:
        for k in range(n):
            values[k] = _gaussian(gamma, values[k])
    elif kind == SIGMOID:
        for k in range(n):
            values[k] = tanh(gamma * values[k] + coef0)
    elif kind == POLY and degree < 8:
        for k in range(n):
            base = gamma * values[k] + coef0
            square = base * base
            low = (base if degree & 1 else 1.0) * (square if degree & 2 else 1.0)
            values[k] = low * (square * square if degree & 4 else 1.0)
    elif kind == POLY:
        for k in range(n):
            values[k] = (gamma * values[k] + coef0) ** degree


@compiled
def kernel_row(formula: Floats, points: Floats, others: Floats, i: int, out: Floats) -> None:
    """out[k] = K(points[k], others[i])."""
    if formula[0] == RBF:
        _squared_distances(points, others, i, out)
    else:
        _inner_products(points, others, i, out)
    apply_formula(formula, out, points.shape[1])


@compiled_long
def kernel_rows(formula: Floats, points: Floats, others: Floats, out: Floats) -> None:
    for i in range(others.shape[1]):
        kernel_row(formula, points, others, i, out[i])


@compiled_long
def add_kernel_sum(
    formula: Floats,
    points: Floats,
    start: int,
    stop: int,
    others: Floats,
    weights: Floats,
    out: Floats,
) -> None:
    """out[k] += Σᵢ weights[i]·K(points[k], others[i]), for start ≤ k < stop."""
    d = points.shape[0]
    if formula[0] == LINEAR:
        for f in range(d):
            w = dot(others[f], weights, len(weights))
            add_scaled(out[start:stop], w, points[f, start:stop], stop - start)
        return
    width = min(_BLOCK if d <= 16 else _BLOCK // 2, (stop - start + 8) // 8 * 8)
    block, row, total = np.zeros((d, width)), np.empty(width), np.empty(width)
    for first in range(start, stop, width):
        count = min(width, stop - first)
        for f in range(d):
            source = points[f, first:]
            for k in range(count):
                block[f, k] = source[k]
        for k in range(width):
            total[k] = 0.0
        for i in range(len(weights)):
            if formula[0] == RBF and d == 2:  # The window's usual case, in one pass.
                gamma, u, v, weight = formula[1], others[0, i], others[1, i], weights[i]
                for k in range(width):
                    square = (block[0, k] - u) ** 2 + (block[1, k] - v) ** 2
                    total[k] += weight * _gaussian(gamma, square)
            else:
                kernel_row(formula, block, others, i, row)
                add_scaled(total, weights[i], row, width)
        add_scaled(out[first:], 1.0, total, count)


@compiled_long
def finish_products(formula: Floats, products: Floats, row_norms: Floats, norms: Floats) -> None:
    """Turn a matrix of inner products into kernel values, given the points' squared lengths."""
    for i in range(len(products)):
        row = products[i]
        if formula[0] == RBF:
            for k in range(len(row)):
                square = row_norms[i] + norms[k] - 2.0 * row[k]
                row[k] = square if square > 0.0 else 0.0
        apply_formula(formula, row, len(row))


def empty_slots(size: int) -> Ints:
    slots = np.full(size + 1, -1, np.int64)
    slots[-1] = 0
    return slots


@compiled
def cached_row(formula: Floats, points: Floats, rows: Floats, slots: Ints, i: int) -> int:
    """The place in `rows` of point i's kernel row, computed on first use.

    slots[i] is that place or −1, and the last slot counts the places taken.
    """
    if slots[i] < 0:
        slots[i] = slots[-1]
        slots[-1] += 1
        kernel_row(formula, points, points, i, rows[slots[i]])
    return int(slots[i])


@compiled
def make_room(rows: Floats, slots: Ints, wanted: int) -> None:
    """Forget every cached row if `wanted` more might not fit."""
    if len(rows) < len(slots) - 1 and slots[-1] + wanted > len(rows):
        for k in range(len(slots) - 1):
            slots[k] = -1
        slots[-1] = 0
