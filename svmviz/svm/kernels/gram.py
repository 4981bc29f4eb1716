"""Compiled kernel values, a row at a time. The N×N matrix is never formed.

Points are stored one contiguous array per coordinate, with shape (d, n). A kernel travels as the
array `formula`, which names its `pieces` and holds its parameters.
"""

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.kernels.pieces import Curve, Measure
from svmviz.svm.numerics.jit import compiled, compiled_long
from svmviz.svm.numerics.simd import LOG2_E, add_scaled, dot, exp2, tanh

MEASURE, CURVE, GAMMA, COEF0, DEGREE = range(5)  # the places in `formula`
NOT_COMPILED = -1  # the measure and curve of a kernel that has no pieces

# Compiled code compares the entries of `formula` with plain numbers.
INNER_PRODUCT = Measure.INNER_PRODUCT.value
_SQUARED_DISTANCE = Measure.SQUARED_DISTANCE.value
_IDENTITY = Curve.IDENTITY.value
_POWER = Curve.POWER.value
_DECAY = Curve.DECAY.value
_TANH = Curve.TANH.value

_BLOCK = 256  # points handled together, so that they stay in the processor's first cache
_MANY_COORDINATES = 16  # With more, only half a block fits in that cache.
_LANES = 8  # A block's width is a multiple of this, so that its loops need no scalar tail.
_SMALL_DEGREE = 7  # Up to this a power is a product of b, b² and b⁴, which vectorises.


@compiled
def _squared_distances(points: Floats, others: Floats, i: int, out: Floats) -> None:
    """From differences: expanding the square would lose every digit far from the origin.

    Taking two coordinates in each pass halves the passes over `out`.
    """
    d, n = points.shape
    if d % 2:
        z = others[d - 1, i]
        for k in range(n):
            out[k] = (points[d - 1, k] - z) ** 2
    for f in range(0, d - 1, 2):
        u, v = others[f, i], others[f + 1, i]
        first_pass = f == 0 and d % 2 == 0
        for k in range(n):
            so_far = 0.0 if first_pass else out[k]
            out[k] = so_far + (points[f, k] - u) ** 2 + (points[f + 1, k] - v) ** 2


@compiled
def _inner_products(points: Floats, others: Floats, i: int, out: Floats) -> None:
    d, n = points.shape
    if d % 2:
        z = others[d - 1, i]
        for k in range(n):
            out[k] = points[d - 1, k] * z
    for f in range(0, d - 1, 2):
        u, v = others[f, i], others[f + 1, i]
        first_pass = f == 0 and d % 2 == 0
        for k in range(n):
            so_far = 0.0 if first_pass else out[k]
            out[k] = so_far + points[f, k] * u + points[f + 1, k] * v


@compiled
def _manhattan_distances(points: Floats, others: Floats, i: int, out: Floats) -> None:
    d, n = points.shape
    for f in range(d):
        z = others[f, i]
        for k in range(n):
            so_far = 0.0 if f == 0 else out[k]
            out[k] = so_far + abs(points[f, k] - z)


@compiled
def _decay(gamma: float, distance: float) -> float:
    return exp2(-gamma * LOG2_E * distance)


@compiled
def apply_curve(formula: Floats, values: Floats, n: int) -> None:
    """Turn distances or inner products into kernel values."""
    curve, gamma, coef0 = formula[CURVE], formula[GAMMA], formula[COEF0]
    degree = int(formula[DEGREE])
    if curve == _DECAY:
        for k in range(n):
            values[k] = _decay(gamma, values[k])
    elif curve == _TANH:
        for k in range(n):
            values[k] = tanh(gamma * values[k] + coef0)
    elif curve == _POWER and degree <= _SMALL_DEGREE:
        for k in range(n):
            base = gamma * values[k] + coef0
            square = base * base
            low = (base if degree & 1 else 1.0) * (square if degree & 2 else 1.0)
            values[k] = low * (square * square if degree & 4 else 1.0)
    elif curve == _POWER:
        for k in range(n):
            values[k] = (gamma * values[k] + coef0) ** degree


@compiled
def kernel_row(formula: Floats, points: Floats, others: Floats, i: int, out: Floats) -> None:
    """out[k] = K(points[k], others[i])."""
    if formula[MEASURE] == _SQUARED_DISTANCE:
        _squared_distances(points, others, i, out)
    elif formula[MEASURE] == INNER_PRODUCT:
        _inner_products(points, others, i, out)
    else:
        _manhattan_distances(points, others, i, out)
    apply_curve(formula, out, points.shape[1])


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
    if formula[MEASURE] == INNER_PRODUCT and formula[CURVE] == _IDENTITY:
        for f in range(d):
            w = dot(others[f], weights, len(weights))
            add_scaled(out[start:stop], w, points[f, start:stop], stop - start)
        return
    widest = _BLOCK if d <= _MANY_COORDINATES else _BLOCK // 2
    width = min(widest, (stop - start + _LANES) // _LANES * _LANES)
    plane_gaussian = d == 2 and formula[MEASURE] == _SQUARED_DISTANCE and formula[CURVE] == _DECAY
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
            if plane_gaussian:  # The window's usual case, in one pass.
                gamma, u, v, weight = formula[GAMMA], others[0, i], others[1, i], weights[i]
                for k in range(width):
                    square = (block[0, k] - u) ** 2 + (block[1, k] - v) ** 2
                    total[k] += weight * _decay(gamma, square)
            else:
                kernel_row(formula, block, others, i, row)
                add_scaled(total, weights[i], row, width)
        add_scaled(out[first:], 1.0, total, count)


@compiled_long
def finish_products(formula: Floats, products: Floats, row_norms: Floats, norms: Floats) -> None:
    """Turn a matrix of inner products into kernel values, given the points' squared lengths."""
    for i in range(len(products)):
        row = products[i]
        if formula[MEASURE] == _SQUARED_DISTANCE:
            for k in range(len(row)):
                square = row_norms[i] + norms[k] - 2.0 * row[k]
                row[k] = square if square > 0.0 else 0.0
        apply_curve(formula, row, len(row))
