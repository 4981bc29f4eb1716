"""SMO on only the variables that are still in play, for callers that hold their kernel rows."""

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.dual.table import BETA, LOWER, RESIDUAL, UPPER, extremes
from svmviz.svm.kernels.cache import MISSING, empty_slots, mark_all_present
from svmviz.svm.numerics.jit import compiled
from svmviz.svm.numerics.simd import add_scaled
from svmviz.svm.solvers import smo

MOST_SHARE_IN_PLAY = 0.4  # With more, copying their part of the matrix does not repay itself.


@compiled
def in_play(table: Floats) -> Ints:
    """The variables that are free, or are part of some pair that violates the KKT conditions."""
    size = table.shape[1]
    _, highest, lowest = extremes(table, 0, size)
    chosen, count = np.empty(size, np.int64), 0
    for k in range(size):
        may_rise = table[BETA, k] < table[UPPER, k] and table[RESIDUAL, k] >= lowest
        may_fall = table[BETA, k] > table[LOWER, k] and table[RESIDUAL, k] <= highest
        if may_rise or may_fall:
            chosen[count] = k
            count += 1
    return chosen[:count]


@compiled
def _with_rows(chosen: Ints, slots: Ints) -> Ints:
    count = 0
    for k in chosen:
        if slots[k] != MISSING:
            chosen[count] = k
            count += 1
    return chosen[:count]


@compiled
def run(
    formula: Floats,
    points: Floats,
    table: Floats,
    rows: Floats,
    slots: Ints,
    tol: float,
    budget: int,
) -> int:
    """Like `smo.run` for one group, on those in play whose rows are there, if they are few."""
    size = table.shape[1]
    chosen = _with_rows(in_play(table), slots)
    count = len(chosen)
    if not 2 <= count <= MOST_SHARE_IN_PLAY * size:
        return 0
    part, matrix = np.empty((len(table), count)), np.empty((count, count))
    for i in range(count):
        for entry in range(len(table)):
            part[entry, i] = table[entry, chosen[i]]
        for k in range(count):
            matrix[i, k] = rows[slots[chosen[i]], chosen[k]]
    part_slots = empty_slots(count)
    mark_all_present(part_slots, count)
    steps = smo.run(formula, points, part, count, matrix, part_slots, tol, budget)
    for i in range(count):
        change = part[BETA, i] - table[BETA, chosen[i]]
        if change != 0.0:
            table[BETA, chosen[i]] = part[BETA, i]
            add_scaled(table[RESIDUAL], -change, rows[slots[chosen[i]]], size)
    return steps
