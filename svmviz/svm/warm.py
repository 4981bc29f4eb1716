"""Starting from an earlier solution, after any edit of the points or the settings."""

from dataclasses import dataclass

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.problem import Problem
from svmviz.svm.state import State

_MAX_AGE = 200  # warm starts, after which the residuals are computed afresh


@dataclass(frozen=True, eq=False)
class Memory:
    """A solution, with the stable id of each of its points, in rising order."""

    state: State
    ids: Ints


def cold_start(problem: Problem) -> State:
    state = State.zero(problem)
    if any(problem.totals):
        state.beta[:] = state.repair(state.beta)
        state.refresh()
    return state


def _keys(problem: Problem, ids: Ints) -> Ints:
    """A rising name for each variable that survives edits."""
    if problem.settings.type in ("c-svc", "one-class"):
        return ids
    return ids[problem.owner] + np.where(problem.sign < 0, 1 << 60, 0)


def _follow_bounds(beta: Floats, old_bound: Floats, bound: Floats) -> Floats | None:
    """A multiplier at C usually stays at C when C changes a little. After a leap, nothing helps."""
    capped = np.abs(beta) == old_bound
    if not capped.any() or (bound == old_bound).all():
        return beta
    growth = bound / old_bound
    if growth.max() > 10:
        return None
    return np.where(capped, np.sign(beta) * bound, beta * growth)


def warm_start(problem: Problem, ids: Ints, memory: Memory | None) -> State:
    """Carry the multipliers over by id, repair them to feasibility, and patch the residuals."""
    if memory is None or problem.settings.solver in ("simplified", "qp"):
        return cold_start(problem)
    old, was, now = memory.state, memory.state.problem.settings, problem.settings
    alike = (was.type, was.kernel, was.degree) == (now.type, now.kernel, now.degree)
    if not alike or len(old.points) != len(problem.points):
        return cold_start(problem)

    keys, old_keys = _keys(problem, ids), _keys(old.problem, memory.ids)
    shared = min(len(keys), len(old_keys))
    if np.array_equal(keys[:shared], old_keys[:shared]):
        source = np.minimum(np.arange(len(keys)), len(old_keys) - 1)
    else:
        source = np.minimum(old_keys.searchsorted(keys), len(old_keys) - 1)
    known = old_keys[source] == keys
    carried = np.where(known, old.beta[source], 0.0)
    state = State.zero(problem)
    state.age = old.age + 1
    state.residual[:] -= (old.problem.target - old.residual)[source]
    wanted = _follow_bounds(carried, old.problem.bound[source], problem.bound)
    if wanted is None:
        return cold_start(problem)

    patchable = was.kernel_function == now.kernel_function and problem.space.centre is None
    if patchable and state.age < _MAX_AGE:
        same = known & (old.points.take(source, 1) == problem.points).all(axis=0)
        lost = old.beta != 0
        lost[source[same]] = False
        moved, lost_at = np.flatnonzero(~same), lost.nonzero()[0]
        changes = len(lost_at) + np.count_nonzero(wanted != carried)
        if 4 * len(moved) < len(keys) and 2 * changes <= np.count_nonzero(carried):
            _patch(state, old, np.where(same, carried, 0.0), lost_at, moved)
            state.assign(np.arange(state.size), state.repair(wanted))
            if state.rounding() * 16 >= old.rounding():
                return state
    state.beta[:] = state.repair(wanted)
    state.refresh()
    return state


def _patch(state: State, old: State, kept: Floats, lost: Ints, moved: Ints) -> None:
    """Make the residuals those of the multipliers `kept`, with one kernel row for each change."""
    state.beta[:] = kept
    if len(lost):
        state.space.add_sum(state.points, old.points.take(lost, 1), old.beta[lost], state.residual)
    if len(moved):
        support = kept.nonzero()[0]
        fresh = state.problem.target[moved]
        state.space.add_sum(
            state.points.take(moved, 1), state.points.take(support, 1), -kept[support], fresh
        )
        state.residual[moved] = fresh
