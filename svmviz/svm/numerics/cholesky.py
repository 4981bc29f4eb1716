"""A Cholesky factor LLᵀ that grows and shrinks by one variable, in the corner of a buffer."""

import math

from svmviz.arrays import Floats
from svmviz.svm.numerics.jit import compiled
from svmviz.svm.numerics.simd import add_scaled, dot


@compiled
def solve_lower(factor: Floats, size: int, vector: Floats) -> None:
    """vector ← L⁻¹ vector."""
    for a in range(size):
        vector[a] = (vector[a] - dot(factor[a], vector, a)) / factor[a, a]


@compiled
def solve_upper(factor: Floats, size: int, vector: Floats) -> None:
    """vector ← L⁻ᵀ vector."""
    for a in range(size - 1, -1, -1):
        vector[a] /= factor[a, a]
        add_scaled(vector, -vector[a], factor[a], a)


@compiled
def append(factor: Floats, size: int, diagonal: float, threshold: float) -> bool:
    """Grow by the matrix row that waits in factor[size], unless it depends on the others."""
    row = factor[size]
    solve_lower(factor, size, row)
    pivot = diagonal - dot(row, row, size)
    if not pivot > threshold:
        return False
    row[size] = math.sqrt(pivot)
    return True


@compiled
def remove(factor: Floats, size: int, place: int, cosines: Floats, sines: Floats) -> None:
    """Drop one variable, and restore the triangle with Givens rotations."""
    for a in range(place, size - 1):
        for c in range(place):
            factor[a, c] = factor[a + 1, c]
        carry = factor[a + 1, place]
        for c in range(place, a):
            entry = factor[a + 1, c + 1]
            factor[a, c] = cosines[c] * carry + sines[c] * entry
            carry = cosines[c] * entry - sines[c] * carry
        last = factor[a + 1, a + 1]
        factor[a, a] = math.sqrt(carry * carry + last * last)
        cosines[a], sines[a] = carry / factor[a, a], last / factor[a, a]
