"""A batch of pivots that patches the residuals only once, at its end.

With a large basis, most of a pivot's time goes into patching every variable's residual. But
Newton's step needs only those of the basis, which follow from the factor. And the next variable to
enter can come from a short list of candidates, whose residuals are worked out on demand.
Linear programming knows this as multiple pricing.
"""

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.dual.table import BETA, LOWER, RESIDUAL, UPPER
from svmviz.svm.kernels.cache import cached_row
from svmviz.svm.numerics import cholesky
from svmviz.svm.numerics.jit import compiled, compiled_sum
from svmviz.svm.numerics.simd import NOTHING, add_scaled, index_mask, index_of, ranked
from svmviz.svm.solvers.pivots.basis import (
    BARELY_INDEPENDENT,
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

_CANDIDATES = 32  # More would make longer batches, but each choice among them is dearer.
# A batch ends when its best candidate has only this share of the pull that the last on the list
# had at first. By then variables off the list are likely to be better.
_LEAST_SHARE_OF_PULL = 0.2


@compiled
def _strength(table: Floats, k: int, pull: float) -> float:
    """The size of a pull on variable k, or 0 if it has no room to follow."""
    bound = table[UPPER, k] if pull > 0.0 else table[LOWER, k]
    return abs(pull) if table[BETA, k] != bound else 0.0


@compiled
def _levels(table: Floats, split: int, basis: Ints, size: int) -> Floats:
    """The mean residual of the basis in each group. It is NaN for a group with no member."""
    totals, counts = np.zeros(2), np.zeros(2)
    for a in range(size):
        group = int(basis[a] >= split)
        totals[group] += table[RESIDUAL, basis[a]]
        counts[group] += 1.0
    for group in range(2):
        totals[group] /= counts[group]
    return totals


@compiled
def _pull(table: Floats, split: int, levels: Floats, k: int) -> float:
    return float(table[RESIDUAL, k] - levels[int(k >= split)])


@compiled
def _list_candidates(
    table: Floats, split: int, outside: Floats, levels: Floats, least: float, listed: Ints
) -> int:
    """Fill `listed` with the variables that are pulled hardest, and return how many there are."""
    n = table.shape[1]
    ranks, mask = np.empty(n, np.int64), index_mask(n)
    for k in range(n):
        strength = _strength(table, k, _pull(table, split, levels, k)) * outside[k]
        ranks[k] = ranked(strength, k, mask) if strength > least else NOTHING
    for count in range(len(listed)):
        best = NOTHING
        for k in range(n):
            best = max(best, ranks[k])
        if best == NOTHING:
            return count
        listed[count] = index_of(best, mask)
        ranks[listed[count]] = NOTHING
    return len(listed)


@compiled_sum
def _residual_now(table: Floats, k: int, row: Floats, moved: Ints, steps: Floats) -> float:
    """Variable k's residual after the `steps` of the variables `moved`. `row` is its kernel row."""
    change = 0.0
    for a in range(len(moved)):
        other = np.uint64(moved[a])
        change += row[other] * steps[other]
    return float(table[RESIDUAL, k] - change)


@compiled
def _best_candidate(
    table: Floats,
    split: int,
    rows: Floats,
    slots: Ints,
    basis: Ints,
    candidates: Ints,
    moved: Ints,
    steps: Floats,
    least: float,
) -> tuple[int, float]:
    """The place of the candidate that is now pulled hardest, or −1, and its pull.

    The basis must be levelled, so that any member's residual is its group's level.
    """
    levels = np.full(2, np.nan)
    for k in basis:
        group = int(k >= split)
        if np.isnan(levels[group]):
            levels[group] = _residual_now(table, k, rows[slots[k]], moved, steps)
    best, best_pull = -1, least
    for place in range(len(candidates)):
        k = candidates[place]
        pull = _residual_now(table, k, rows[slots[k]], moved, steps) - levels[int(k >= split)]
        if _strength(table, k, pull) > abs(best_pull):
            best, best_pull = place, pull
    return best, best_pull


@compiled
def run(
    formula: Floats,
    points: Floats,
    table: Floats,
    split: int,
    rows: Floats,
    slots: Ints,
    factor: Floats,
    basis: Ints,
    size: int,
    outside: Floats,
    solved: Floats,
    lift: float,
    tol: float,
    budget: int,
) -> tuple[int, int, bool]:
    """Returns the size of the basis, the pivots made, and whether the basis is levelled."""
    n = table.shape[1]
    levels = _levels(table, split, basis, size)
    candidates = np.empty(_CANDIDATES, np.int64)
    least_pull = ENTRY_SHARE * tol
    waiting = _list_candidates(table, split, outside, levels, least_pull, candidates)
    for place in range(waiting):
        cached_row(formula, points, rows, slots, candidates[place])
    if waiting:
        weakest = abs(_pull(table, split, levels, candidates[waiting - 1]))
        least_pull = max(least_pull, _LEAST_SHARE_OF_PULL * weakest)

    # The first `count` of `moved` have been in the basis, and `steps` has each variable's move.
    moved, count, steps = np.empty(size + waiting, np.int64), size, np.zeros(n)
    slopes = solved[SLOPES]
    for a in range(size):
        moved[a] = basis[a]
        slopes[a] = _pull(table, split, levels, basis[a])
    cholesky.solve_lower(factor, size, slopes)

    direction, work = np.empty(n), np.empty(n)
    pivots, levelled = 0, False
    while pivots < budget and 0 < size < len(factor):
        if levelled:
            best, pull = _best_candidate(
                table,
                split,
                rows,
                slots,
                basis[:size],
                candidates[:waiting],
                moved[:count],
                steps,
                least_pull,
            )
            if best < 0:
                break
            newcomer = candidates[best]
            waiting -= 1
            candidates[best] = candidates[waiting]
            basis[size] = newcomer
            row = rows[slots[newcomer]]
            if not try_to_join(
                factor, basis, size, split, row, lift, BARELY_INDEPENDENT, solved, work
            ):
                break  # A mixture of the basis is left to a single pivot.
            slopes[size] = pull / factor[size, size]  # All the other slopes are 0.
            outside[newcomer] = 0.0
            moved[count] = newcomer
            count += 1
            size += 1

        newton_direction(factor, basis, size, split, solved, direction, work)
        centre(direction, basis, size, split)
        place, reach = first_blocked(table, basis, size, direction)
        step = min(reach, 1.0)
        for a in range(size):
            move(table, basis[a], step * direction[a])
            steps[basis[a]] += step * direction[a]
            slopes[a] *= 1.0 - step
        levelled = reach > 1.0
        if not levelled:
            outside[basis[place]] = 1.0
            leave(factor, basis, size, place, solved, work)
            size -= 1
        pivots += 1

    for a in range(count):
        direction[a] = steps[moved[a]]
    change_of_f(rows, slots, moved, count, direction, work)
    add_scaled(table[RESIDUAL], -1.0, work, n)
    return size, pivots, levelled or size == 0
