"""Starting from an earlier solution, after any edit of the points or the settings."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.arrays import EPS, Floats, Ints
from svmviz.svm.jit import compiled
from svmviz.svm.problem import Problem
from svmviz.svm.state import State
from svmviz.svm.verdict import Verdict

_MAX_AGE = 200  # warm starts, after which the residuals are computed afresh


@dataclass(frozen=True, eq=False)
class Memory:
    """A solution, with the stable id of each of its points, in rising order."""

    state: State
    ids: Ints
    verdict: Verdict

    def solves(self, problem: Problem, ids: Ints) -> bool:
        """Whether it is a finished answer to that very problem."""
        old = self.state.problem
        pairs = (
            (old.x, problem.x),
            (self.ids, ids),
            (old.target, problem.target),
            (old.bound, problem.bound),
            (old.owner, problem.owner),
        )
        return (
            self.verdict.converged
            and old.settings == problem.settings
            and all(a.shape == b.shape and (a == b).all() for a, b in pairs)
        )


def cold_start(problem: Problem) -> State:
    """β = 0 where that is feasible. Otherwise each group fills up from its keenest variables."""
    state = State.zero(problem)
    if problem.settings.type == "nu-svr":
        state.beta[:] = state.repair(state.beta)
    elif any(problem.totals):  # All are equally keen, so the first will do.
        for group, total in zip(problem.groups, problem.totals, strict=True):
            _fill(state.beta[group], problem.bound[group], total)
    else:
        return state
    state.refresh()
    return state


@compiled
def _fill(beta: Floats, bound: Floats, total: float) -> None:
    left = abs(total)
    for k in range(len(beta)):
        alpha = bound[k] if left > bound[k] * (1 - 1e-12) else left
        beta[k], left = math.copysign(alpha, total), left - alpha
        if left <= 1e-12 * alpha:
            return


def _keys(problem: Problem, ids: Ints) -> Ints:
    """A rising name for each variable that survives edits."""
    if problem.settings.variables_are_points:
        return ids
    return ids[problem.owner] + np.where(problem.sign < 0, 1 << 60, 0)


def _rescaled(old: State, problem: Problem) -> State | None:
    """A multiplier at C usually stays at C when C changes a little. After a leap, nothing helps."""
    was, now = old.problem.settings, problem.settings
    if was.C == now.C or "C" not in now.parameters:
        return old
    capped = np.abs(old.beta) == old.problem.bound
    if not capped.any() and now.type != "nu-svr":
        return old
    if (growth := now.C / was.C) > 10:
        return None
    scaled = old.copy()
    scaled.beta[:] *= growth
    scaled.residual[:] = old.problem.target - growth * (old.problem.target - old.residual)
    return scaled


def warm_start(problem: Problem, ids: Ints, memory: Memory | None) -> State:
    """Carry the multipliers over by id, repair them to feasibility, and patch the residuals."""
    if memory is None or problem.settings.solver in ("simplified", "qp"):
        return cold_start(problem)
    was, now = memory.state.problem.settings, problem.settings
    alike = (was.type, was.kernel, was.degree) == (now.type, now.kernel, now.degree)
    old = _rescaled(memory.state, problem) if alike else None
    if old is None or len(old.points) != len(problem.points):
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
    # When class weights change, as they do with each added point if balanced, the bound ones
    # follow.
    capped = (
        known
        & (np.abs(memory.state.beta) == old.problem.bound)[source]
        & (carried * problem.sign > 0)
    )
    wanted = np.where(
        capped & (problem.bound < 10 * np.abs(carried)), problem.sign * problem.bound, carried
    )

    patchable = was.kernel_function == now.kernel_function and problem.space.centre is None
    if patchable and state.age < _MAX_AGE:
        same = known & (old.points.take(source, 1) == problem.points).all(axis=0)
        lost = old.beta != 0
        lost[source[same]] = False
        moved, lost_at = np.flatnonzero(~same), lost.nonzero()[0]
        rounded = np.abs(wanted - carried) <= 4 * EPS * np.abs(carried)
        changes = len(lost_at) + np.count_nonzero(~rounded)
        if 4 * len(moved) < len(keys) and 2 * changes <= np.count_nonzero(carried):
            _patch(
                state, old, np.where(same, np.where(rounded, wanted, carried), 0.0), lost_at, moved
            )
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
        state.add_terms(old.points.take(lost, 1), old.beta[lost])
    if len(moved):
        support = kept.nonzero()[0]
        fresh = state.problem.target[moved]
        state.space.add_sum(
            state.points.take(moved, 1), state.points.take(support, 1), -kept[support], fresh
        )
        state.residual[moved] = fresh
