"""Starting from an earlier solution, after any edit of the points or the settings."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from svmviz.arrays import EPS, Bools, Floats, Ints
from svmviz.svm.dual.machine import Machine
from svmviz.svm.dual.problem import Problem
from svmviz.svm.dual.state import State
from svmviz.svm.dual.table import BETA, LOWER, RESIDUAL, UPPER
from svmviz.svm.multiclass import REST
from svmviz.svm.numerics.jit import compiled
from svmviz.svm.numerics.simd import span
from svmviz.svm.settings import Settings
from svmviz.svm.solvers.cold_start import best_cold_start

# A bound that grows more than this leaves the old multipliers too far off to be of help.
_MOST_GROWTH = 10.0

# Patching the old residuals is far quicker than computing new ones, unless many points have moved.
_MOST_SHARE_MOVED = 0.25
# But patched residuals gather rounding: with each warm start, and when α falls by a large factor.
_MOST_PATCHES = 200
_MOST_INHERITED_ROUNDING = 16  # times that of fresh residuals

_NEGATIVE_SIGN_KEY = 1 << 60  # above every id


@dataclass(frozen=True, eq=False)
class WarmStart:
    """A solution, with what is needed to find its points again."""

    machine: Machine
    model_ids: Ints | None  # rising and stable, for all the model's points; or else their rows
    contents: Mapping[int, bytes]  # by class, what the whole model was trained on, if known

    @property
    def ids(self) -> Ints:
        """Of the machine's own points. They are not kept, as each point is in many machines."""
        rows = self.machine.rows
        return rows if self.model_ids is None else self.model_ids[rows]

    def has_same_points(self, contents: Mapping[int, bytes]) -> bool:
        """Whether its classes have the same points and weights in a fit with those contents."""
        pair = self.machine.pair
        classes = {*contents, *self.contents} if REST in pair else pair
        return all(self.contents.get(each) == contents.get(each) for each in classes)

    def is_finished_for(self, settings: Settings) -> bool:
        return self.machine.verdict.converged and self.machine.settings == settings


def warm_start(problem: Problem, ids: Ints, earlier: WarmStart | None) -> State:
    """Carry the multipliers over by id, repair them to feasibility, and update the residuals."""
    if earlier is None or not _can_start_from(earlier.machine.state, problem):
        return best_cold_start(problem)
    old = earlier.machine.state
    growth = _growth(old, problem.settings)
    if growth > _MOST_GROWTH:
        return best_cold_start(problem)

    state = State.zero(problem, age=old.age + 1)
    old_keys = _keys(old.problem, earlier.ids)
    source, unmoved = _match(_keys(problem, ids), problem.points, old_keys, old.points)
    wanted, left_behind, rows_saved = _carry(
        state.table, old.table, old.problem.target, source, unmoved, growth
    )

    moved = state.size - int(np.count_nonzero(unmoved))
    if rows_saved >= 0 and _can_patch(old, state, moved):
        state.add_terms(old.points, left_behind)
        if moved:
            state.refresh_at((~unmoved).nonzero()[0])
        state.assign_all(state.repair(wanted))
        if growth * old.rounding() <= _MOST_INHERITED_ROUNDING * state.rounding():
            state.note("patched warm start")
            return state
    state.restart_at(state.repair(wanted))
    state.note("recomputed warm start")
    return state


def _can_start_from(old: State, problem: Problem) -> bool:
    was, now = old.problem.settings, problem.settings
    if now.solver in ("simplified", "qp"):  # They are there to be watched from their own start.
        return False
    same_kind = (was.type, was.kernel, was.degree) == (now.type, now.kernel, now.degree)
    return same_kind and len(old.points) == len(problem.points)


def _can_patch(old: State, state: State, moved: int) -> bool:
    if old.space.kernel != state.space.kernel or state.space.centre is not None:
        return False  # Every kernel value has changed. A centre moves with any point.
    return state.age < _MOST_PATCHES and moved < _MOST_SHARE_MOVED * state.size


def _growth(old: State, settings: Settings) -> float:
    """A multiplier at C usually stays at C when C changes, so all of them grow along with it."""
    was = old.problem.settings
    if was.C == settings.C or "C" not in settings.parameters:
        return 1.0
    sum_follows_c = settings.kind.finds_tube
    if sum_follows_c or _any_at_cap(old.table):
        return settings.C / was.C
    return 1.0


@compiled
def _cap(table: Floats, k: int) -> float:
    """βₖ when αₖ is at its upper bound. Of β's two bounds, the other one is 0."""
    return float(table[LOWER, k] + table[UPPER, k])


@compiled
def _any_at_cap(table: Floats) -> bool:
    found = False
    for k in range(table.shape[1]):
        found |= table[BETA, k] == _cap(table, k)
    return found


def _keys(problem: Problem, ids: Ints) -> Ints:
    """A number for each variable that survives edits. They rise, as the ids do."""
    if problem.settings.variables_are_points:
        return ids
    return ids[problem.owner] + np.where(problem.sign < 0, _NEGATIVE_SIGN_KEY, 0)


@compiled
def _match(keys: Ints, points: Floats, old_keys: Ints, old_points: Floats) -> tuple[Ints, Bools]:
    """Each variable's old place, or −1 if it is new, and whether its point is where it was."""
    source = np.empty(len(keys), np.int64)
    unmoved = np.empty(len(keys), np.bool_)
    # Most edits leave the leading variables in their places, and loops over those vectorise.
    shared = min(len(keys), len(old_keys))
    shifted = 0
    for k in span(0, shared):
        shifted += keys[k] != old_keys[k]
    in_place = 0 if shifted else shared
    for k in span(0, in_place):
        source[k] = k
        unmoved[k] = True
    for feature in range(len(points)):
        for k in span(0, in_place):
            unmoved[k] &= points[feature, k] == old_points[feature, k]

    old = max(in_place - 1, 0)
    for k in range(in_place, len(keys)):
        while old < len(old_keys) - 1 and old_keys[old] < keys[k]:
            old += 1
        known = old_keys[old] == keys[k]
        same_place = known
        for feature in range(len(points)):
            same_place &= points[feature, k] == old_points[feature, old]
        source[k] = old if known else -1
        unmoved[k] = same_place
    return source, unmoved


@compiled
def _carry(
    table: Floats, old: Floats, old_target: Floats, source: Ints, unmoved: Bools, growth: float
) -> tuple[Floats, Floats, int]:
    """Copy over the residuals, and the multipliers of the points that are where they were.

    Returns the multipliers to aim for, the old ones whose point has moved or gone, and how many
    kernel rows it would save to patch the residuals rather than compute them afresh.
    """
    wanted = np.zeros(len(source))
    left_behind = np.empty(old.shape[1])
    for was in range(len(left_behind)):
        left_behind[was] = growth * old[BETA, was]
    support_vectors = 0
    changes = 0

    for k in span(0, len(source)):
        was = source[k]
        if was < 0:
            continue
        table[RESIDUAL, k] -= growth * (old_target[was] - old[RESIDUAL, was])
        carried = left_behind[was]
        if carried == 0.0:  # Most points are no support vectors, and stay as they are.
            continue
        wanted[k] = carried
        # When class weights change, as they do with each added point if balanced, the multipliers
        # at the bound follow.
        was_at_cap = old[BETA, was] == _cap(old, was)
        if was_at_cap and 0.0 < _cap(table, k) / carried < _MOST_GROWTH:
            wanted[k] = _cap(table, k)
        unchanged = abs(wanted[k] - carried) <= 4 * EPS * abs(carried)
        if unmoved[k]:
            table[BETA, k] = wanted[k] if unchanged else carried
            left_behind[was] = 0.0
        support_vectors += 1
        changes += not unchanged

    for beta in left_behind:
        changes += beta != 0.0
    # Fresh residuals take a row for each support vector. A patch takes about two for each change.
    return wanted, left_behind, support_vectors - 2 * changes
