"""A Cholesky factor LLᵀ that grows and shrinks by one variable, in the corner of a buffer.

The buffer holds Lᵀ. Removing a variable then rotates whole rows of it, which vectorises.
"""

import math

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.numerics.jit import compiled, compiled_sum
from svmviz.svm.numerics.simd import dot, span

_ONE = np.uint64(1)  # Adding a plain 1 would make an index of `span` signed again.


@compiled
def solve_lower(factor: Floats, size: int, vector: Floats) -> None:
    """vector ← L⁻¹ vector. Taking four rows in each pass shares the cost of the pass."""
    for start in range(0, size, 4):
        stop = min(start + 4, size)
        for row in range(start, stop):
            vector[row] /= factor[row, row]
            for k in span(row + 1, stop):
                vector[k] -= vector[row] * factor[row, k]
        if stop == size:
            return
        a, b, c, d = start, start + 1, start + 2, start + 3
        v_a, v_b, v_c, v_d = vector[a], vector[b], vector[c], vector[d]
        for k in span(stop, size):
            vector[k] -= (
                v_a * factor[a, k] + v_b * factor[b, k] + v_c * factor[c, k] + v_d * factor[d, k]
            )


@compiled_sum
def solve_upper(factor: Floats, size: int, vector: Floats) -> None:
    """vector ← L⁻ᵀ vector, also four rows at a time."""
    for start in range((size - 1) // 4 * 4, -1, -4):
        stop = min(start + 4, size)
        if stop < size:
            a, b, c, d = start, start + 1, start + 2, start + 3
            v_a, v_b, v_c, v_d = vector[a], vector[b], vector[c], vector[d]
            for k in span(stop, size):
                v_a -= factor[a, k] * vector[k]
                v_b -= factor[b, k] * vector[k]
                v_c -= factor[c, k] * vector[k]
                v_d -= factor[d, k] * vector[k]
            vector[a], vector[b], vector[c], vector[d] = v_a, v_b, v_c, v_d
        for row in range(stop - 1, start - 1, -1):
            for k in span(row + 1, stop):
                vector[row] -= factor[row, k] * vector[k]
            vector[row] /= factor[row, row]


@compiled
def append(factor: Floats, size: int, row: Floats, diagonal: float, threshold: float) -> bool:
    """Grow by a row of the matrix, unless it depends on the others. Either way, row ← L⁻¹ row."""
    solve_lower(factor, size, row)
    pivot = diagonal - dot(row, row, size)
    if not pivot > threshold:
        return False
    for a in range(size):
        factor[a, size] = row[a]
    factor[size, size] = math.sqrt(pivot)
    return True


@compiled
def remove(factor: Floats, size: int, place: int, solved: Floats, carry: Floats) -> None:
    """Drop one variable, and restore the triangle with Givens rotations.

    Each row of `solved` is L⁻¹v for some v, and stays so as v loses its entry at `place`.
    """
    for a in range(place):
        for c in span(place, size - 1):
            factor[a, c] = factor[a, c + _ONE]
    for c in span(place, size - 1):
        carry[c] = factor[place, c + _ONE]
    for a in range(place, size - 1):
        length = math.sqrt(carry[a] ** 2 + factor[a + 1, a + 1] ** 2)
        cosine, sine = carry[a] / length, factor[a + 1, a + 1] / length
        for c in span(a, size - 1):
            above, below = carry[c], factor[a + 1, c + _ONE]
            factor[a, c] = cosine * above + sine * below
            carry[c] = cosine * below - sine * above
        for v in range(len(solved)):
            above, below = solved[v, a], solved[v, a + 1]
            solved[v, a] = cosine * above + sine * below
            solved[v, a + 1] = cosine * below - sine * above
