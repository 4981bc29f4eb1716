"""Going on from the tolerance to a certificate, and putting each bound α exactly on its bound."""

import math
from collections.abc import Generator

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.dual.certificate import CERTIFIED_GAP, Certificate, certify
from svmviz.svm.dual.state import State
from svmviz.svm.dual.table import BETA, LOWER, UPPER
from svmviz.svm.numerics.jit import compiled
from svmviz.svm.numerics.simd import NOTHING, from_ordinal, ordinal
from svmviz.svm.settings import LIBSVM_TOL
from svmviz.svm.solvers.auto import working_set
from svmviz.svm.solvers.auto.decomposition import Decomposition
from svmviz.svm.solvers.auto.inner import MOST_FREE_FOR_PIVOTS
from svmviz.svm.solvers.method import PATCHED_ROUNDING, tolerance_unit

# The violation, as a share of f's size, at which it is settled which points are support vectors.
EXACT = 1e-10
# With so few free variables pivots end the work at once. With more, SMO may well be cheaper.
_FEW_FREE = 400

# More tries might certify a borderline problem, but keep the user waiting on a hopeless one.
_MOST_TRIES = 40
_MOST_RECOMPUTATIONS = 3

# Each try aims for a share of the violation in this range. A small one wastes steps beyond the
# certificate, and a large one wastes tries.
_SMALLEST_SHARE = 1e-3
_LARGEST_SHARE = 0.1

# A variable's distance from a bound is rounding if it is so small a share of the largest α, and
# if closing it moves w by so small a share of w's terms.
_NEGLIGIBLE_ALPHA = 1e-12
_NEGLIGIBLE_CHANGE_OF_W = 1e-14
_NEGLIGIBLE_SHARE_OF_C = 1e-30  # If even the largest α is below this, all of them are rounding.


def polish(state: State, rounds: Decomposition) -> Generator[float, None, Certificate | None]:
    """Returns the last certificate, or None if rounding or the step limit ended the work."""
    state.note("polish")
    free = working_set.count_free(state.table)
    goal = math.inf  # Without pivots, go only as far as the certificate turns out to need.
    if rounds.may_pivot and free <= MOST_FREE_FOR_PIVOTS:
        goal = EXACT * tolerance_unit(state)
        if free <= _FEW_FREE:
            rounds.switch_to_pivots()

    tries = 0
    recomputations = 0
    while rounds.steps_left > 0 and rounds.rounding < LIBSVM_TOL * tolerance_unit(state):
        for _ in rounds.run(goal):
            yield 1.0
        snap_to_bounds(state)
        rounds.finish()
        tries += 1

        certificate = certify(state, PATCHED_ROUNDING)
        if _blocked_by_rounding(certificate, goal):
            maybe_infeasible = certificate.worst_gap == 1
            state.restart_at(state.repair(state.beta) if maybe_infeasible else state.beta)
            recomputations += 1
            certificate = certify(state)
        if certificate.optimal or recomputations == _MOST_RECOMPUTATIONS or tries == _MOST_TRIES:
            return certificate
        goal = _next_goal(certificate)
    return None


def _blocked_by_rounding(certificate: Certificate, goal: float) -> bool:
    """Whether the certificate needs residuals that are computed afresh, rather than more steps."""
    if certificate.optimal:
        return False
    gap_is_closed = certificate.gap <= CERTIFIED_GAP
    steps_have_stalled = certificate.violation > goal
    nothing_violates = certificate.violation <= 0
    return gap_is_closed or steps_have_stalled or nothing_violates


def _next_goal(certificate: Certificate) -> float:
    """The gap falls about as the violation does, so aim for half the gap that is allowed."""
    share = CERTIFIED_GAP / certificate.worst_gap / 2
    return certificate.violation * min(_LARGEST_SHARE, max(_SMALLEST_SHARE, share))


@compiled
def any_near_bound(table: Floats) -> bool:
    """A quick test that rules out nearly every fit, so that a drag pays next to nothing."""
    largest = NOTHING
    least_distance = ordinal(np.inf)
    for k in range(table.shape[1]):
        beta = table[BETA, k]
        distance = min(beta - table[LOWER, k], table[UPPER, k] - beta)
        largest = max(largest, ordinal(abs(beta)))
        least_distance = min(least_distance, ordinal(distance if distance > 0.0 else np.inf))
    return from_ordinal(least_distance) <= _NEGLIGIBLE_ALPHA * from_ordinal(largest)


def snap_to_bounds(state: State) -> None:
    """Put on its bound each multiplier that only rounding keeps off it.

    Otherwise it would count as free, and pin b to one end of the interval that b may lie in.
    """
    problem = state.problem
    tube_holds_all = (
        problem.settings.regresses
        and np.abs(state.beta).max() < _NEGLIGIBLE_SHARE_OF_C * problem.bound.min()
    )
    if not tube_holds_all and not any_near_bound(state.table):
        return

    free = state.free
    values, lower, upper = state.beta[free], state.lower[free], state.upper[free]
    nearest = np.where(values - lower < upper - values, lower, upper)
    distance = np.abs(values - nearest)
    lengths = np.sqrt(np.abs(problem.diagonal[free]))  # ‖φ(x)‖
    negligible = distance <= _NEGLIGIBLE_ALPHA * np.abs(state.beta).max()
    negligible &= distance * lengths <= _NEGLIGIBLE_CHANGE_OF_W * state.magnitude()
    negligible |= tube_holds_all
    if negligible.any():
        state.assign(free[negligible], nearest[negligible])
