"""An active-set method: move all the free multipliers at once, to their exact optimum.

SMO zigzags where the kernel matrix is nearly singular, which large C and polynomial kernels bring
about. This method does not, and it leaves every other multiplier exactly on its bound.

The *basis* is a set of variables whose points are affinely independent in feature space. Each pivot
either takes Newton's step on the basis, dropping the first variable to meet a bound, or brings in
the worst violator. The factor is of K plus a constant within each group: that changes nothing along
feasible directions, and is positive definite exactly when the points are independent.

With a large basis, each such pivot is followed by a batch of cheaper ones from `pivots/batch.py`.
"""

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.dual.table import BETA, DIAGONAL, LOWER, RESIDUAL, UPPER, extremes, worst_violator
from svmviz.svm.kernels.cache import cached_row
from svmviz.svm.numerics import cholesky
from svmviz.svm.numerics.jit import compiled, compiled_long
from svmviz.svm.numerics.simd import NOTHING, add_scaled, dot, index_mask, index_of, ranked, span
from svmviz.svm.solvers.pivots import batch
from svmviz.svm.solvers.pivots.basis import (
    BARELY_INDEPENDENT,
    CLEARLY_INDEPENDENT,
    ENTRY_SHARE,
    SLOPES,
    centre,
    change_of_f,
    first_blocked,
    leave,
    newton_direction,
    try_to_join,
)
from svmviz.svm.solvers.smo import move

_TINY = 1e-200  # keeps the constant above 0 where every point lies at the origin
_WORK_PER_CALL = 30_000_000  # multiplications in one compiled call, after which Stop is heard
_LEAST_SIZE_FOR_BATCHES = 48  # A smaller basis patches the residuals too cheaply to repay one.
_SHORTEST_BATCH = 32  # pivots that a batch is always allowed. More would delay Stop.

# The places in `cursor`, which holds all that a run needs to go on in the next call.
_SCANNED, _SIZE, _LEVELLED, _NEWCOMER, _PIVOTS, _BATCHES = range(6)


@compiled
def _entering(
    table: Floats, split: int, basis: Ints, size: int, outside: Floats, tol: float
) -> int:
    """The variable outside the basis whose residual is furthest from its group's, or −1."""
    best, mask = NOTHING, index_mask(table.shape[1])
    for start, stop in ((0, split), (split, table.shape[1])):
        i, high, low = extremes(table, start, stop)
        if not high - low > tol:
            continue
        level = np.nan
        for a in range(size):
            if start <= basis[a] < stop:
                level = table[RESIDUAL, basis[a]]
        if np.isnan(level):
            return i
        for k in span(start, stop):
            pull = (table[RESIDUAL, k] - level) * outside[k]
            room = table[BETA, k] != (table[UPPER, k] if pull > 0.0 else table[LOWER, k])
            helps = room & (abs(pull) > ENTRY_SHARE * tol)
            best = max(best, ranked(abs(pull) if helps else -np.inf, k, mask))
    return index_of(best, mask)


@compiled
def _direction(
    table: Floats,
    split: int,
    factor: Floats,
    basis: Ints,
    size: int,
    count: int,
    solved: Floats,
    direction: Floats,
    work: Floats,
) -> float:
    """Fill in an uphill move of the first `count` variables of `basis`, and return its slope.

    If `count` exceeds `size`, the last variable is a mixture of the others, and `direction` comes
    with what `try_to_join` left in it.
    """
    slopes = work[1]
    for a in range(count):
        slopes[a] = table[RESIDUAL, basis[a]]
    centre(slopes, basis, count, split)
    if count == size:
        for a in range(size):
            solved[SLOPES, a] = slopes[a]
        cholesky.solve_lower(factor, size, solved[SLOPES])
        newton_direction(factor, basis, size, split, solved, direction, work[0])
    else:  # Trading the mixture for its ingredients leaves w alone.
        cholesky.solve_upper(factor, size, direction)
        direction[size] = -1.0
    centre(direction, basis, count, split)
    slope = dot(slopes, direction, count)
    if slope < 0.0:
        add_scaled(direction, -2.0, direction, count)
    return abs(slope)


@compiled
def _advance(
    table: Floats,
    rows: Floats,
    slots: Ints,
    basis: Ints,
    count: int,
    direction: Floats,
    slope: float,
    change: Floats,
) -> int:
    """Move to the peak along `direction`. Returns the place that met a bound first, or −1."""
    n = table.shape[1]
    change_of_f(rows, slots, basis, count, direction, change)
    bend = 0.0
    for a in range(count):
        bend += direction[a] * change[basis[a]]
    place, reach = first_blocked(table, basis, count, direction)
    step = min(reach, slope / bend if bend > 0.0 else np.inf)
    if not step < np.inf:
        return -1
    for a in range(count):
        move(table, basis[a], step * direction[a])
    add_scaled(table[RESIDUAL], -step, change, n)
    return -1 if step < reach else place


@compiled_long
def _run_briefly(
    formula: Floats,
    points: Floats,
    table: Floats,
    split: int,
    rows: Floats,
    slots: Ints,
    factor: Floats,
    basis: Ints,
    outside: Floats,
    solved: Floats,
    cursor: Ints,
    tol: float,
    budget: int,
) -> bool:
    """Go on from `cursor` for a few milliseconds. Says whether the run has ended."""
    n = table.shape[1]
    direction, work = np.empty(n), np.empty((2, n))
    lift = _TINY  # the constant that is added to K, of the size of K's own values
    for k in range(n):
        lift += abs(table[DIAGONAL, k]) / n
    size, spent = cursor[_SIZE], 0

    # The first basis is made of the free variables.
    while cursor[_SCANNED] < n:
        if spent > _WORK_PER_CALL:
            return False
        k = cursor[_SCANNED]
        if table[LOWER, k] < table[BETA, k] < table[UPPER, k] and size < len(factor) - 1:
            basis[size] = k
            row = rows[cached_row(formula, points, rows, slots, k)]
            spent += size * size + n * len(points)
            if try_to_join(
                factor, basis, size, split, row, lift, CLEARLY_INDEPENDENT, solved, direction
            ):
                outside[k] = 0.0
                size += 1
        cursor[_SCANNED] = k + 1
        cursor[_SIZE] = size
        cursor[_LEVELLED] = size == 0

    levelled = cursor[_LEVELLED] != 0  # whether each group's basis has one residual
    newcomer = cursor[_NEWCOMER]  # the variable that is entering the basis, or −1
    while cursor[_PIVOTS] < budget and spent <= _WORK_PER_CALL:
        if levelled and newcomer < 0:
            newcomer = _entering(table, split, basis, size, outside, tol)
            if newcomer < 0 or size == len(factor):
                return True
            outside[newcomer] = 0.0
        if newcomer >= 0:
            basis[size] = newcomer
            row = rows[cached_row(formula, points, rows, slots, newcomer)]
            if try_to_join(
                factor, basis, size, split, row, lift, BARELY_INDEPENDENT, solved, direction
            ):
                size += 1
                newcomer = -1

        count = size + 1 if newcomer >= 0 else size
        slope = _direction(table, split, factor, basis, size, count, solved, direction, work)
        blocked = _advance(table, rows, slots, basis, count, direction, slope, work[0])

        levelled = blocked < 0 or blocked == size
        if blocked < 0:  # A newcomer that could not join stays marked, so it is not tried again.
            newcomer = -1
        elif blocked == size:
            outside[newcomer] = 1.0
            newcomer = -1
        else:
            outside[basis[blocked]] = 1.0
            leave(factor, basis, size, blocked, solved, work[0])
            size -= 1
        cursor[_PIVOTS] += 1
        spent += (count + len(points)) * n + 2 * size * size

        suits_a_batch = size >= _LEAST_SIZE_FOR_BATCHES and newcomer < 0
        if suits_a_batch and worst_violator(table, split)[1] > tol:
            length = max(_SHORTEST_BATCH, _WORK_PER_CALL // (size * size))
            length = min(length, budget - cursor[_PIVOTS])
            problem = (formula, points, table, split, rows, slots)
            size, pivots, levelled = batch.run(
                *problem, factor, basis, size, outside, solved, lift, tol, length
            )
            cursor[_BATCHES] += 1
            cursor[_PIVOTS] += pivots
            spent += size * n + pivots * size * size
    cursor[_SIZE], cursor[_LEVELLED], cursor[_NEWCOMER] = size, levelled, newcomer
    return bool(cursor[_PIVOTS] == budget)


def run(
    formula: Floats,
    points: Floats,
    table: Floats,
    split: int,
    rows: Floats,
    slots: Ints,
    factor: Floats,
    tol: float,
    budget: int,
) -> tuple[int, int]:
    """Pivot until the violation is at most `tol` or the budget is spent.

    Returns how many pivots were made, and how many batches.
    `rows` must have room for every variable's kernel row, with `slots` from `starting_slots`.
    """
    basis = np.empty(table.shape[1] + 1, np.int64)
    outside = np.ones(table.shape[1])  # 1 for each variable that may still enter the basis
    solved = np.zeros((SLOPES + 1, table.shape[1]))
    cursor = np.zeros(_BATCHES + 1, np.int64)
    cursor[_NEWCOMER] = -1
    problem = (formula, points, table, split, rows, slots)
    while not _run_briefly(*problem, factor, basis, outside, solved, cursor, tol, budget):
        interrupts.check()
    return int(cursor[_PIVOTS]), int(cursor[_BATCHES])
