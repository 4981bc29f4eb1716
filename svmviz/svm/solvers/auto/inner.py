"""Improving one working set, with SMO steps or with pivots. This file chooses between the two.

An SMO step is cheap, but where K is nearly singular it takes millions of them. Pivots are dear, but
their number hardly depends on K. Nothing tells beforehand which case it is. So SMO goes first, and
pivots take over once SMO has spent what they would cost. That at most doubles the cheaper price.
"""

import math

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.dual.state import State, Subproblem
from svmviz.svm.dual.table import RESIDUAL
from svmviz.svm.kernels.cache import starting_slots
from svmviz.svm.numerics.jit import compiled
from svmviz.svm.numerics.scratch import Scratch
from svmviz.svm.solvers import active_set, smo
from svmviz.svm.solvers.auto import working_set
from svmviz.svm.solvers.auto.plans import LARGEST_WORKING_SET

MOST_FREE_FOR_PIVOTS = 2200  # The Cholesky factor over the free variables costs their cube.
_LARGEST_FACTOR = MOST_FREE_FOR_PIVOTS + 300  # with room for those that become free on the way

# Variable updates in one compiled call. More would save Python's overhead, but delay Stop.
_UPDATES_PER_CALL = 6_000_000
_PIVOT_UPDATES_PER_CALL = 8 * _UPDATES_PER_CALL  # These are plain sums, and so much faster.
_PIVOT_OVERHEAD = 10  # passes over the variables in a pivot, besides one for each free variable
_PIVOTS_PER_FACTORED_VARIABLE = 3  # Each call builds its factor anew, and must repay that.

# SMO is given a fair try before pivots: a step for every few variables, and more in a small set.
_VARIABLES_PER_TRIAL_STEP = 4
_LEAST_TRIAL_STEPS = 128

# Pivots that go on beyond this are cycling, as they can where the kernel is not convex.
_MOST_PIVOTS_PER_VARIABLE = 6
_SPARE_PIVOTS = 50

# After so many calls in a row that gain no more than rounding, further calls are a waste.
_MOST_CALLS_WITHOUT_GAIN = 8

# A measured estimate of what pivots cost, in SMO steps. Lower values bring the switch forward.
_PIVOTS_PER_UNSETTLED_VARIABLE = 0.25
_STEPS_PER_PIVOT = 2
_FREE_VARIABLES_PER_EXTRA_STEP = 6


@compiled
def _cost_of_pivots(table: Floats, split: int) -> float:
    """About how many SMO steps cost as much as solving a working set by pivots."""
    free = working_set.count_free(table)
    unsettled = len(working_set.unsettled(table, split))
    pivots = free + _PIVOTS_PER_UNSETTLED_VARIABLE * unsettled
    return pivots * (_STEPS_PER_PIVOT + free / _FREE_VARIABLES_PER_EXTRA_STEP)


class InnerSolver:
    """Keeps the kernel rows, the choice of method and the step count from one call to the next."""

    def __init__(self, state: State, may_pivot: bool, step_limit: int) -> None:
        self.steps_left = step_limit
        self.pivoting = False
        self.rounding = 0.0  # In this run, a violation this small is rounding.
        self._state = state
        self._may_pivot = may_pivot
        self._steps_without_finishing = 0  # by SMO, since it last solved a working set
        self._calls_without_gain = 0
        self._cached_part: Subproblem | None = None
        self._slots: Ints = np.empty(0, np.int64)
        self._rows = Scratch(min(state.size, LARGEST_WORKING_SET))
        self._factor = Scratch(_LARGEST_FACTOR)

    def begin_run(self) -> None:
        self._calls_without_gain = 0
        self.rounding = 0.0

    def switch_to_pivots(self) -> None:
        self.pivoting = True

    def accept_as_rounding(self, violation: float) -> None:
        """For the rest of this run, do not try to get below `violation`."""
        self.rounding = violation

    def can_improve(self, violation: float, tol: float) -> bool:
        return (
            violation > max(tol, self.rounding)
            and self._calls_without_gain < _MOST_CALLS_WITHOUT_GAIN
            and self.steps_left > 0
        )

    def improve(self, part: Subproblem, tol: float) -> bool:
        """Work on `part` for a few milliseconds. Says whether there is more to do on it."""
        tol = max(tol, self.rounding)
        free = working_set.count_free(part.table)
        can_pivot = self._may_pivot and free <= MOST_FREE_FOR_PIVOTS
        use_pivots = can_pivot and self.pivoting
        before = part.table[: RESIDUAL + 1].copy()  # the rows BETA and RESIDUAL
        arrays = (part.space.formula, part.points, part.table, part.split, *self._row_cache(part))

        if use_pivots:
            budget = self._pivot_budget(part.size, free)
            factor = self._factor.square(min(part.size, _LARGEST_FACTOR))
            steps, batches = active_set.run(*arrays, factor, tol, budget)
            if batches:
                self._state.note("batch of pivots")
        else:
            budget = self._smo_budget(part, can_pivot)
            steps = smo.run(*arrays, tol, budget)

        self.steps_left -= steps
        self._state.count_steps(steps)
        self._state.note("pivots" if use_pivots else "smo steps")
        self.rounding = max(self.rounding, part.rounding())
        gained = smo.gained(before, part.table, self.rounding)
        self._calls_without_gain = 0 if gained else self._calls_without_gain + 1
        unfinished = self.can_improve(part.violation(), tol)

        # Choose the method for the next call.
        ended_early = steps < budget
        if use_pivots:
            # Pivots that end early without finishing have met a basis too near to singular.
            cycling = steps == _most_pivots(part.size)
            if unfinished and (ended_early or cycling or not gained):
                self.pivoting = False
                self._steps_without_finishing = 0
        elif ended_early:
            self._steps_without_finishing = 0
        else:
            self._steps_without_finishing += steps
            if can_pivot:
                cost = _cost_of_pivots(part.table, part.split)
                self.pivoting = self._steps_without_finishing >= cost
        return unfinished

    def _smo_budget(self, part: Subproblem, can_pivot: bool) -> int:
        until_switch = math.inf
        if can_pivot:
            trial = max(part.size // _VARIABLES_PER_TRIAL_STEP, min(part.size, _LEAST_TRIAL_STEPS))
            cost = _cost_of_pivots(part.table, part.split)
            until_switch = max(trial, cost - self._steps_without_finishing)
        return int(min(self.steps_left, until_switch, _UPDATES_PER_CALL // part.size))

    def _pivot_budget(self, size: int, free: int) -> int:
        in_one_call = _PIVOT_UPDATES_PER_CALL // (size * (free + _PIVOT_OVERHEAD))
        worth_a_factor = _PIVOTS_PER_FACTORED_VARIABLE * free
        return min(self.steps_left, _most_pivots(size), max(worth_a_factor, in_one_call))

    def has_rows_of(self, part: Subproblem) -> bool:
        return part is self._cached_part

    def _row_cache(self, part: Subproblem) -> tuple[Floats, Ints]:
        """Room for all the kernel rows of `part`, and where each row is to be found in it."""
        rows = self._rows.square(part.size)
        if not self.has_rows_of(part):
            self._slots = starting_slots(part.space, part.points, part.distinct, rows)
            self._cached_part = part
        return rows, self._slots

    def release(self) -> None:
        self._cached_part = None
        self._factor.release()
        self._rows.release()


def _most_pivots(size: int) -> int:
    return _MOST_PIVOTS_PER_VARIABLE * size + _SPARE_PIVOTS
