"""The phases of a fit: reach the tolerance, and then go on to a certificate if one is wanted."""

import math
from collections.abc import Iterator

from svmviz.svm.dual.certificate import Certificate, unit_of
from svmviz.svm.dual.state import State
from svmviz.svm.settings import LIBSVM_TOL, Settings
from svmviz.svm.solvers.auto import closed_tube, rising_cost
from svmviz.svm.solvers.auto.decomposition import Decomposition
from svmviz.svm.solvers.auto.polish import polish, snap_to_bounds
from svmviz.svm.solvers.method import Method, share_done, tolerance_unit

# The step limit where the user sets none. It is there only to end a run that never converges.
_DEFAULT_STEP_LIMIT = 10_000_000
_DEFAULT_STEPS_PER_VARIABLE = 100

# The ν types measure their tolerance in a margin that is not known until the end. So they aim for
# a share of the present violation and measure again. Smaller shares risk needless steps.
_SHARE_WITHOUT_MARGIN = 0.01
_SMALLEST_SHARE = 1e-3

# A hard margin has no slack to absorb an error, so it is given up at this much rounding in f.
_HOPELESS_FOR_HARD_MARGIN = 1e-4


class AutoMethod(Method):
    """SMO on working sets. Unless the solver `smo` was asked for, pivots help where it is slow."""

    def __init__(self, state: State, tiny: bool = False) -> None:
        super().__init__(state)
        may_pivot = self.settings.solver != "smo"
        self._rounds = Decomposition(state, may_pivot, _step_limit(self.settings, state.size))
        self._wants_polish = self.settings.tol is None or (tiny and may_pivot)
        self._certificate: Certificate | None = None
        self._stages: rising_cost.RisingCost | None = None  # while they run

    def run(self, pivots_first: bool = False) -> Iterator[float]:
        """`pivots_first` suits a state that is nearly optimal already."""
        state, rounds = self.state, self._rounds
        if rising_cost.applies_to(state):
            yield from self._raise_cost()
        largest_violation = 0.0
        hopeless_rounding = _hopeless_rounding(state)
        goal: float | None = self._tolerance()
        if pivots_first:
            rounds.switch_to_pivots()

        while goal is not None:
            if not goal > 0:  # A ν type has no margin yet, and so no tolerance.
                goal = _SHARE_WITHOUT_MARGIN * state.violation()
            for violation in rounds.run(goal):
                largest_violation = max(largest_violation, violation)
                yield share_done(largest_violation, violation, goal)
                if rounds.rounding > hopeless_rounding:
                    break
            rounds.finish()
            goal = self._next_goal(goal)

        if self._wants_polish:
            self._certificate = yield from polish(state, rounds)
            certified = self._certificate is not None and self._certificate.optimal
            if not certified and rounds.steps_left > 0 and closed_tube.applies_to(state):
                yield from self._close_tube()
        else:
            snap_to_bounds(state)
        self._finished = rounds.steps_left > 0

    def _raise_cost(self) -> Iterator[float]:
        self._stages = rising_cost.RisingCost(self.state, self._rounds.steps_left)
        for _ in self._stages.run():
            yield 0.0
        if self._stages.pivoting:
            self._rounds.switch_to_pivots()
        self._stages = None

    def _tolerance(self) -> float:
        """The violation that is allowed, for f as it now stands."""
        return (self.settings.tol or LIBSVM_TOL) * tolerance_unit(self.state)

    def _next_goal(self, last_goal: float) -> float | None:
        """A stricter goal if f has shrunk, and the tolerance with it. None if the work is over."""
        if self.settings.has_fixed_margin:
            return None
        violation = self.state.violation()
        if violation > last_goal:
            return None  # Rounding or the step limit ended the run.
        tolerance = self._tolerance()
        if violation <= max(tolerance, 0.0):
            return None
        if self.settings.finds_outliers and self.state.w_vanishes():
            return None  # f is 0 everywhere, so the tolerance would shrink without end.
        return max(tolerance, _SMALLEST_SHARE * violation)

    def _close_tube(self) -> Iterator[float]:
        """Polish ν-SVR again as a problem without a tube, and keep that if it is certified."""
        closed = closed_tube.without_tube(self.state)
        rounds = Decomposition(closed, self._rounds.may_pivot, self._rounds.steps_left)
        certificate = yield from polish(closed, rounds)
        rounds.release()
        certified = certificate is not None and certificate.optimal
        if certified and closed_tube.keeps_to_nu(closed, self.state.problem):
            self.state = closed
            self._certificate = certificate

    def merge_progress(self) -> None:
        (self._stages or self._rounds).merge_progress()

    def release(self) -> None:
        (self._stages or self._rounds).release()

    def certificate(self) -> Certificate:
        return self._certificate or super().certificate()


def _step_limit(settings: Settings, variables: int) -> int:
    # For the QP solver, which ends with this method, `max_iter` counts its own iterations.
    if settings.max_iter is None or settings.solver == "qp":
        return max(_DEFAULT_STEP_LIMIT, _DEFAULT_STEPS_PER_VARIABLE * variables)
    return int(settings.max_iter)


def _hopeless_rounding(state: State) -> float:
    """Rounding grows with α. Once it is as large as f, no more work can lead to a certificate."""
    settings = state.problem.settings
    if settings.regresses:
        return unit_of(state)
    if settings.has_fixed_margin:
        return _HOPELESS_FOR_HARD_MARGIN if settings.hard else 1.0
    return math.inf  # α is at most 1.
