"""The outer loop: rounds on a small working set, inside a shrinking problem.

A round copies a few hundred promising variables, improves them while their kernel rows sit in the
cache, and then patches the other residuals once. Memory is thus linear in the points, plus that
cache. Shrinking sets aside the variables that are firmly on a bound, so that the rounds have fewer
residuals to patch. The loop yields every few milliseconds, for progress and Stop.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmviz.arrays import EPS, Ints
from svmviz.svm.dual.state import State, Subproblem
from svmviz.svm.solvers.auto import working_set
from svmviz.svm.solvers.auto.inner import InnerSolver
from svmviz.svm.solvers.auto.plans import Planner

# Shrinking costs a copy, and a kernel sum to undo. It pays on a large block that it cuts by much.
_LEAST_SIZE_TO_SHRINK = 1024
_MOST_SHARE_KEPT = 0.4
_ROUNDS_BETWEEN_SHRINKS = 2

# Variables that were set aside may come to violate unseen. So a shrunk block is merged back once
# its violation has fallen to this share, or after this many rounds.
_SHRUNK_SHARE_TO_LEAVE = 1e-3
_MOST_SHRUNK_ROUNDS = 200

# Residuals are computed afresh if they hold this many times the rounding that fresh ones would.
_STALE_ROUNDING = 30


class _Copy(NamedTuple):
    """Variables that were copied out of a block, and have yet to be written back."""

    source: Subproblem
    places: Ints
    part: Subproblem


@dataclass
class _Level:
    """The whole problem or a shrunk block inside it, and how far the work on it has come."""

    block: Subproblem
    tol: float
    most_rounds: float
    rounds: int = 0
    last_violation: float = math.inf

    def count_round(self, violation: float) -> None:
        self.rounds += 1
        self.last_violation = violation

    def is_lost_in_rounding(self, violation: float) -> bool:
        """Whether the violation has stopped falling, within the block's rounding error.

        A working set can push it lower, but it returns when the results are merged.
        """
        if violation < self.last_violation:
            return False
        residual_rounding = 4 * EPS * np.abs(self.block.residual).max()
        return bool(violation <= self.block.rounding() + residual_rounding)


class Decomposition:
    def __init__(self, state: State, may_pivot: bool, step_limit: int) -> None:
        self.may_pivot = may_pivot
        self._state = state
        self._inner = InnerSolver(state, may_pivot, step_limit)
        self._planner = Planner(state, may_pivot)
        self._copies: list[_Copy] = []  # each taken from the one before it
        self._peak_rounding = 0.0  # the most that has entered the residuals

    @property
    def rounding(self) -> float:
        """In the latest run, a violation this small is rounding."""
        return self._inner.rounding

    @property
    def steps_left(self) -> int:
        return self._inner.steps_left

    @property
    def pivoting(self) -> bool:
        return self._inner.pivoting

    def switch_to_pivots(self) -> None:
        self._inner.switch_to_pivots()

    def run(self, tol: float) -> Iterator[float]:
        """Yield the violation until it is at most `tol`, or rounding or the step limit ends it."""
        inner = self._inner
        inner.begin_run()
        self._peak_rounding = max(self._peak_rounding, self._state.rounding())
        levels = [_Level(self._state, tol, most_rounds=math.inf)]
        while levels:
            level = levels[-1]
            block = level.block
            violation = block.violation()
            if self._is_done(level, violation):
                levels.pop()
                if levels:
                    self._write_back()
                continue
            level.count_round(violation)

            shrunk = self._shrink(level, violation)
            if shrunk is not None:
                levels.append(shrunk)
                continue

            plan = self._planner.next_plan(block, inner.pivoting)
            self._state.note(plan.name)
            if plan.variables is None:
                inner.improve(block, level.tol)
            else:
                part = self._copy_out(block, plan.variables)
                part_tol = max(level.tol, plan.share_to_leave * violation)
                while inner.improve(part, part_tol):
                    yield violation
                self._write_back()
            yield violation

    def _is_done(self, level: _Level, violation: float) -> bool:
        if level.rounds >= level.most_rounds or not self._inner.can_improve(violation, level.tol):
            return True
        if level.is_lost_in_rounding(violation):
            self._inner.accept_as_rounding(violation)
            return True
        return False

    def _shrink(self, level: _Level, violation: float) -> _Level | None:
        """A level for the variables that may still move, if shrinking is due and would pay."""
        block = level.block
        if block.size <= _LEAST_SIZE_TO_SHRINK or level.rounds % _ROUNDS_BETWEEN_SHRINKS:
            return None
        if self._inner.has_rows_of(block):
            return None  # A smaller block would have to compute its kernel rows again.
        kept = working_set.unsettled(block.table, block.split)
        if len(kept) >= _MOST_SHARE_KEPT * block.size:
            return None
        self._state.note("shrinking")
        tol = max(level.tol, _SHRUNK_SHARE_TO_LEAVE * violation)
        return _Level(self._copy_out(block, kept), tol, _MOST_SHRUNK_ROUNDS)

    def _copy_out(self, block: Subproblem, places: Ints) -> Subproblem:
        part = block.part(places)
        self._copies.append(_Copy(block, places, part))
        return part

    def _write_back(self) -> None:
        # The copy is dropped last, so that it is still there if Stop interrupts the kernel sum.
        source, places, part = self._copies[-1]
        source.assign(places, part.beta)
        self._copies.pop()

    def merge_progress(self) -> None:
        """Bring the whole state up to date with the copies. The run can go on afterwards."""
        for source, places, part in reversed(self._copies):
            source.assign(places, part.beta)

    def finish(self) -> None:
        """Close a run. If α has fallen on the way, the residuals still hold its old rounding."""
        self.merge_progress()
        self._copies.clear()
        self._peak_rounding = max(self._peak_rounding, self.rounding)
        if self._peak_rounding > _STALE_ROUNDING * self._state.rounding():
            self._state.restart_at(self._state.beta)
            self._peak_rounding = 0.0

    def release(self) -> None:
        """Give back the caches, so that many machines need no more memory than one."""
        self._copies.clear()
        self._inner.release()
