"""Running the chosen solver on one problem."""

from collections.abc import Iterator

import numpy as np

from svmviz.arrays import Ints
from svmviz.svm.dual.state import State
from svmviz.svm.dual.verdict import Verdict, inseparable, substituted
from svmviz.svm.solvers import separability, substitute
from svmviz.svm.solvers.auto.solver import AutoMethod
from svmviz.svm.solvers.cold_start import cold_start
from svmviz.svm.solvers.method import Method
from svmviz.svm.solvers.simplified import SimplifiedMethod


def _method_for(state: State, tiny: bool = False) -> Method:
    name = state.problem.settings.solver
    if name == "simplified":
        return SimplifiedMethod(state)
    if name == "qp":
        # It loads LAPACK, which the first picture should not wait for.
        from svmviz.svm.solvers.interior_point import InteriorPointMethod

        return InteriorPointMethod(state, tiny)
    return AutoMethod(state, tiny)


class Solver:
    """Iterate over `slices()` for as long as you like, then ask for the `verdict()`."""

    def __init__(self, state: State, tiny: bool = False) -> None:
        """A `tiny` fit is solved exactly whatever its tolerance, as that costs next to nothing."""
        self._method = _method_for(state, tiny)
        self._final_verdict: Verdict | None = None

    @property
    def state(self) -> State:
        return self._method.state

    def slices(self) -> Iterator[float]:
        """Yield a rough share of the work done, every few milliseconds."""
        conflict = self._inseparable_points()
        if len(conflict):
            self._final_verdict = inseparable(self._method.certificate(), conflict)
            return
        yield from self._method.run()
        self._method.release()
        self._final_verdict = self._method.verdict()
        if _lost_in_rounding(self._final_verdict):
            yield from self._solve_easier_problem(self._final_verdict)

    def _inseparable_points(self) -> Ints:
        """The points that rule out a hard margin, whose α would grow without end."""
        problem = self.state.problem
        if not problem.settings.hard:
            return np.empty(0, np.int64)
        return separability.conflict(problem.settings.kernel_function, problem.x, problem.sign)

    def _solve_easier_problem(self, verdict: Verdict) -> Iterator[float]:
        """Try ever easier settings, and let the first usable model stand in."""
        attempt = self._method
        while _lost_in_rounding(verdict):
            problem = attempt.state.problem
            easier = substitute.easier(problem, verdict.certificate.unit)
            if easier is None:
                return
            attempt = _method_for(cold_start(problem.with_settings(easier)))
            yield from attempt.run()
            attempt.release()
            verdict = attempt.verdict()
        if verdict.usable:
            asked = self._method.settings
            self._final_verdict = substituted(verdict.certificate, asked, attempt.settings)
            self._method = attempt

    def merge_progress(self) -> None:
        """Bring `state` up to date with the part of the problem that is being worked on."""
        self._method.merge_progress()

    def stop(self) -> None:
        """End the work, and drop the progress that has not been merged."""
        self._method.release()

    def verdict(self) -> Verdict:
        """Where things stand. It may be asked between any two slices."""
        return self._final_verdict or self._method.verdict()


def _lost_in_rounding(verdict: Verdict) -> bool:
    return verdict.status == "beyond-precision" and not verdict.usable
