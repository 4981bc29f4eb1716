"""Starting from an earlier solution, after any edit of the points or the settings."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from svmviz.arrays import EPS, Bools, Floats, Ints
from svmviz.svm.machine import Machine
from svmviz.svm.numerics.jit import compiled
from svmviz.svm.problem import Problem
from svmviz.svm.settings import Settings
from svmviz.svm.solvers.smo import BETA, LOWER, RESIDUAL, UPPER
from svmviz.svm.solvers.state import State

_MAX_AGE = 200  # warm starts, after which the residuals are computed afresh
_WORTH_A_GUESS, _SAMPLE = 500, 16  # points
_LEAP = 10  # a growth of C beyond which the old solution is no help


@dataclass(frozen=True, eq=False)
class WarmStart:
    """A solution, with the stable id of each of its points, in rising order."""

    machine: Machine
    ids: Ints
    contents: Mapping[int, bytes]  # by class, what the whole model was trained on, if known

    def solves(self, settings: Settings, contents: Mapping[int, bytes]) -> bool:
        """Whether it is a finished answer to that very problem."""
        machine = self.machine
        unchanged = all(self.contents.get(each) == contents[each] for each in machine.pair)
        return unchanged and machine.verdict.converged and machine.settings == settings


def cold_start(problem: Problem) -> State:
    """β = 0 where that is feasible. Otherwise each group fills up from its keenest variables."""
    state = State.zero(problem)
    if problem.settings.type == "nu-svr":
        state.restart_at(state.repair(state.beta))
    elif any(problem.totals):  # All are equally keen, so the first will do.
        beta = np.zeros(problem.size)
        for group, total in zip(problem.groups, problem.totals, strict=True):
            _fill(beta[group], problem.bound[group], total)
        state.restart_at(beta)
    return state


@compiled
def _fill(beta: Floats, bound: Floats, total: float) -> None:
    left = abs(total)
    for k in range(len(beta)):
        alpha = bound[k] if left > bound[k] * (1 - 1e-12) else left
        beta[k], left = math.copysign(alpha, total), left - alpha
        if left <= 1e-12 * alpha:
            return


def _fresh_start(problem: Problem) -> State:
    """A C so small that f stays between the margins puts nearly every α at its bound."""
    settings, size = problem.settings, problem.size
    plain = (settings.solver, settings.type) == ("auto", "c-svc") and not settings.hard
    if size < _WORTH_A_GUESS or not (plain and settings.kernel_function.convex):
        return cold_start(problem)
    state, full = State.zero(problem), problem.sign * problem.bound
    sample = np.zeros(_SAMPLE)
    few = problem.points.take(np.arange(_SAMPLE) * (size // _SAMPLE), 1)
    problem.space.add_sum(few, problem.points, full, sample)
    if np.ptp(sample) < 2 and abs(full.sum()) < 0.2 * problem.bound.sum():
        state.assign_all(full)
        state.assign_all(state.repair(full))
    return state


def _keys(problem: Problem, ids: Ints) -> Ints:
    """A rising name for each variable that survives edits."""
    if problem.settings.variables_are_points:
        return ids
    return ids[problem.owner] + np.where(problem.sign < 0, 1 << 60, 0)


@compiled
def _any_capped(table: Floats) -> bool:
    capped = False
    for k in range(table.shape[1]):
        capped |= table[BETA, k] == table[LOWER, k] + table[UPPER, k]
    return capped


def _growth(old: State, settings: Settings) -> float:
    """A multiplier at C usually stays at C when C changes, so all of them grow along with it."""
    was = old.problem.settings
    if was.C == settings.C or "C" not in settings.parameters:
        return 1.0
    return settings.C / was.C if settings.type == "nu-svr" or _any_capped(old.table) else 1.0


@compiled
def _match(keys: Ints, points: Floats, old_keys: Ints, old_points: Floats) -> tuple[Ints, Bools]:
    """Each variable's old place, or −1 if it is new, and whether its point is where it was."""
    source, same, old = np.empty(len(keys), np.int64), np.empty(len(keys), np.bool_), 0
    for k in range(len(keys)):
        while old < len(old_keys) - 1 and old_keys[old] < keys[k]:
            old += 1
        unmoved = known = old_keys[old] == keys[k]
        for f in range(len(points)):
            unmoved &= points[f, k] == old_points[f, old]
        source[k], same[k] = old if known else -1, unmoved
    return source, same


@compiled
def _carry(
    table: Floats, old: Floats, old_target: Floats, source: Ints, same: Bools, growth: float
) -> tuple[Floats, Floats, int]:
    """Copy over the residuals, and the multipliers of the points that are where they were.

    Returns the multipliers to aim for, the old ones that found no such point, and how many
    kernel rows it would save to patch the residuals rather than compute them afresh.
    """
    wanted, lost, saved = np.empty(len(source)), np.empty(old.shape[1]), 0
    for was in range(len(lost)):
        lost[was] = growth * old[BETA, was]
    for k in range(len(source)):
        was, wanted[k] = source[k], 0.0
        if was < 0:
            continue
        table[RESIDUAL, k] -= growth * (old_target[was] - old[RESIDUAL, was])
        carried = wanted[k] = lost[was]
        # When class weights change, as they do with each added point if balanced, the multipliers
        # at the bound follow.
        edge, old_edge = table[LOWER, k] + table[UPPER, k], old[LOWER, was] + old[UPPER, was]
        if old[BETA, was] == old_edge and carried != 0.0 and 0.0 < edge / carried < 10.0:
            wanted[k] = edge
        rounded = abs(wanted[k] - carried) <= 4 * EPS * abs(carried)
        if same[k]:
            table[BETA, k], lost[was] = wanted[k] if rounded else carried, 0.0
        saved += (carried != 0.0) - 2 * (not rounded)
    for beta in lost:
        saved -= 2 * (beta != 0.0)
    return wanted, lost, saved


def warm_start(problem: Problem, ids: Ints, earlier: WarmStart | None) -> State:
    """Carry the multipliers over by id, repair them to feasibility, and patch the residuals."""
    if earlier is None or problem.settings.solver in ("simplified", "qp"):
        return _fresh_start(problem)
    old = earlier.machine.state
    was, now = old.problem.settings, problem.settings
    alike = (was.type, was.kernel, was.degree) == (now.type, now.kernel, now.degree)
    if not alike or len(old.points) != len(problem.points) or (growth := _growth(old, now)) > _LEAP:
        return _fresh_start(problem)

    state = State.zero(problem)
    state.age = old.age + 1
    source, same = _match(
        _keys(problem, ids), problem.points, _keys(old.problem, earlier.ids), old.points
    )
    wanted, lost, saved = _carry(state.table, old.table, old.problem.target, source, same, growth)
    moved = state.size - np.count_nonzero(same)
    if (
        was.kernel_function == now.kernel_function
        and problem.space.centre is None
        and state.age < _MAX_AGE
        and 4 * moved < state.size
        and saved >= 0
    ):
        state.add_terms(old.points, lost)
        if moved:
            state.refresh_at((~same).nonzero()[0])
        state.assign_all(state.repair(wanted))
        if state.rounding() * 16 >= growth * old.rounding():
            return state
    state.restart_at(state.repair(wanted))
    return state
