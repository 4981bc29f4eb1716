"""The array in which the compiled loops keep the variables, and how far they are from optimal.

Each variable has its β = yα, its residual r = t − Kβ, its two bounds and K(x, x). β is optimal
when no variable that can rise has a larger residual than one of its group that can fall.
"""

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.numerics.jit import compiled, compiled_sum
from svmviz.svm.numerics.simd import (
    NOTHING,
    from_ordinal,
    index_mask,
    index_of,
    ordinal,
    ranked,
    span,
)

# The rows of `table`, which has a column for each variable.
BETA, RESIDUAL, LOWER, UPPER, DIAGONAL = range(5)


@compiled
def extremes(table: Floats, start: int, stop: int) -> tuple[int, float, float]:
    """Who can rise with the largest residual, that residual, and the smallest that can fall.

    `ranked` and `ordinal` turn floats into integers in the same order, whose maxima vectorise.
    """
    best, lowest, mask = NOTHING, NOTHING, index_mask(stop)
    for k in span(start, stop):
        beta, residual = table[BETA, k], table[RESIDUAL, k]
        best = max(best, ranked(residual if beta < table[UPPER, k] else -np.inf, k, mask))
        lowest = max(lowest, ordinal(-residual if beta > table[LOWER, k] else -np.inf))
    i = index_of(best, mask)
    highest = table[RESIDUAL, i] if i >= 0 else -np.inf
    return i, highest, -from_ordinal(lowest)


@compiled
def worst_violator(table: Floats, split: int) -> tuple[int, float]:
    """The first of the pair, and the KKT violation: the most that any rᵢ − rⱼ offers."""
    i, high, low = extremes(table, 0, split)
    if split < table.shape[1]:
        other, other_high, other_low = extremes(table, split, table.shape[1])
        if other_high - other_low > high - low:
            return other, other_high - other_low
    return i, high - low


@compiled_sum
def group_offset(table: Floats, start: int, stop: int) -> tuple[float, float, float]:
    """A group's b, and the interval that it may lie in.

    Free variables pin b to their residual. With none, it is the middle of what the rest allow.
    """
    total, count = 0.0, 0
    for k in span(start, stop):
        free = (table[LOWER, k] < table[BETA, k]) & (table[BETA, k] < table[UPPER, k])
        total += table[RESIDUAL, k] if free else 0.0
        count += 1 if free else 0
    if count:
        mean = total / count
        return mean, mean, mean
    _, least, most = extremes(table, start, stop)
    if least == -np.inf:
        return most, least, most
    if most == np.inf:
        return least, least, most
    return 0.5 * (least + most), least, most
