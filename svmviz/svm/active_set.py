"""An active-set method: move all the free multipliers at once, to their exact optimum.

SMO zigzags where the kernel matrix is nearly singular, which large C and polynomial kernels bring
about. This method does not, and it leaves every other multiplier exactly on its bound.

The *basis* is a set of variables whose points are affinely independent in feature space. Each pivot
either takes Newton's step on the basis, dropping the first variable to meet a bound, or brings in
the worst violator. The factor is of K plus a constant within each group: that changes nothing along
feasible directions, and is positive definite exactly when the points are independent.
"""

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import cholesky
from svmviz.svm.gram import cached_row
from svmviz.svm.jit import compiled, compiled_long
from svmviz.svm.simd import NOTHING, add_scaled, dot, index_of, ranked, span
from svmviz.svm.smo import BETA, DIAGONAL, LOWER, RESIDUAL, UPPER, extremes, move

_CLEARLY_INDEPENDENT = 1e-9
_BARELY_INDEPENDENT = 2e-15


@compiled
def _try_to_join(
    factor: Floats, basis: Ints, size: int, split: int, row: Floats, lift: float, threshold: float
) -> bool:
    """Extend the factor by basis[size], whose kernel row is `row`."""
    k = basis[size]
    for a in range(size):
        factor[size, a] = row[basis[a]] + (lift if (basis[a] < split) == (k < split) else 0.0)
    return cholesky.append(factor, size, row[k] + lift, threshold * (abs(row[k]) + lift))


@compiled
def _centre(values: Floats, basis: Ints, size: int, split: int) -> None:
    """Subtract each group's mean."""
    for first in (True, False):
        total, count = 0.0, 0
        for a in range(size):
            if (basis[a] < split) == first:
                total, count = total + values[a], count + 1
        for a in range(size):
            if (basis[a] < split) == first:
                values[a] -= total / count


@compiled
def _newton_direction(
    factor: Floats, basis: Ints, size: int, split: int, direction: Floats, work: Floats
) -> None:
    """Turn the basis's residuals into the move that levels them and keeps each group's sum."""
    cholesky.solve_lower(factor, size, direction)
    done = 0
    for first in (True, False):
        normal, members = work[done], 0
        for a in range(size):
            normal[a] = (basis[a] < split) == first
            members += (basis[a] < split) == first
        if members:
            cholesky.solve_lower(factor, size, normal)
            if done:
                overlap = dot(normal, work[0], size) / dot(work[0], work[0], size)
                add_scaled(normal, -overlap, work[0], size)
            share = dot(direction, normal, size) / dot(normal, normal, size)
            add_scaled(direction, -share, normal, size)
            done += 1
    cholesky.solve_upper(factor, size, direction)


@compiled
def _entering(
    table: Floats, split: int, basis: Ints, size: int, outside: Floats, tol: float
) -> int:
    """The variable outside the basis whose residual is furthest from its group's, or −1."""
    best = NOTHING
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
            best = max(best, ranked(abs(pull) if room & (abs(pull) > tol / 4) else -np.inf, k))
    return index_of(best)


@compiled
def _first_blocked(table: Floats, basis: Ints, count: int, direction: Floats) -> tuple[int, float]:
    """The place of the first variable to meet a bound along `direction`, and how soon."""
    place, reach = -1, np.inf
    for a in range(count):
        if direction[a] != 0.0:
            k = basis[a]
            bound = table[UPPER, k] if direction[a] > 0.0 else table[LOWER, k]
            room = (bound - table[BETA, k]) / direction[a]
            if room < reach:
                place, reach = a, room
    return place, reach


@compiled_long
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
) -> int:
    """Pivot until the violation is at most `tol` or the budget is spent. Returns the pivots made.

    `rows` must have room for every variable's kernel row.
    """
    n = table.shape[1]
    basis, outside = np.empty(n + 1, np.int64), np.empty(n)
    direction, slopes, change, work = np.empty(n), np.empty(n), np.empty(n), np.empty((2, n))
    lift = 1e-200
    for k in range(n):
        lift += abs(table[DIAGONAL, k]) / n
        outside[k] = 1.0
    size = int(np.int64(0))  # A plain 0 would make numba compile each helper a second time.
    for k in range(n):
        if table[LOWER, k] < table[BETA, k] < table[UPPER, k] and size < len(factor) - 1:
            basis[size] = k
            row = rows[cached_row(formula, points, rows, slots, k)]
            if _try_to_join(factor, basis, size, split, row, lift, _CLEARLY_INDEPENDENT):
                outside[k], size = 0.0, size + 1

    levelled, newcomer = size == 0, -1
    for pivots in range(budget):
        if levelled and newcomer < 0:
            newcomer = _entering(table, split, basis, size, outside, tol)
            if newcomer < 0 or size == len(factor):
                return pivots
            outside[newcomer] = 0.0
        if newcomer >= 0:
            basis[size] = newcomer
            row = rows[cached_row(formula, points, rows, slots, newcomer)]
            if _try_to_join(factor, basis, size, split, row, lift, _BARELY_INDEPENDENT):
                size, newcomer = size + 1, -1

        count = size + (newcomer >= 0)
        for a in range(count):
            slopes[a] = table[RESIDUAL, basis[a]]
        _centre(slopes, basis, count, split)
        if newcomer < 0:
            for a in range(size):
                direction[a] = slopes[a]
            _newton_direction(factor, basis, size, split, direction, work)
        else:  # The newcomer is a mixture of the basis: trading one for the other leaves w alone.
            for a in range(size):
                direction[a] = -factor[size, a]
            cholesky.solve_upper(factor, size, direction)
            direction[size] = 1.0
        _centre(direction, basis, count, split)
        slope = dot(slopes, direction, count)
        if slope < 0.0:
            slope = -slope
            add_scaled(direction, -2.0, direction, count)

        for k in range(n):
            change[k] = 0.0
        for a in range(count):
            add_scaled(change, direction[a], rows[slots[basis[a]]], n)
        bend = 0.0
        for a in range(count):
            bend += direction[a] * change[basis[a]]
        place, reach = _first_blocked(table, basis, count, direction)
        step = min(reach, slope / bend if bend > 0.0 else np.inf)
        levelled = step < reach or not step < np.inf
        if step < np.inf:
            for a in range(count):
                move(table, basis[a], step * direction[a])
            add_scaled(table[RESIDUAL], -step, change, n)

        if levelled:  # A newcomer that could not join stays marked, so that it is not tried again.
            newcomer = -1
        elif place == size:
            outside[newcomer], newcomer = 1.0, -1
            levelled = True
        else:
            outside[basis[place]] = 1.0
            cholesky.remove(factor, size, place, work[0], work[1])
            size -= 1
            for a in range(place, size):
                basis[a] = basis[a + 1]
    return budget
