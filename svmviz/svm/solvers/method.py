"""What every solver has in common. Each one is a subclass, listed in `solve.py`."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator

from svmviz.svm.dual.certificate import Certificate, certify, unit_of
from svmviz.svm.dual.state import State
from svmviz.svm.dual.verdict import Verdict, judge

# Residuals that were patched many times may hold this many times the rounding of fresh ones.
PATCHED_ROUNDING = 1000.0


class Method(ABC):
    """Improves `state` a few milliseconds at a time."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.settings = state.problem.settings
        self._finished = False  # It ended by itself, rather than by Stop or at a step limit.

    @abstractmethod
    def run(self) -> Iterator[float]:
        """Yield a rough share of the work done, every few milliseconds."""

    def merge_progress(self) -> None:  # noqa: B027
        """Bring `state` up to date. Only a method that works on copies has anything to do."""

    def release(self) -> None:  # noqa: B027
        """Give back any working memory, and drop the progress that has not been merged."""

    def certificate(self) -> Certificate:
        return certify(self.state, PATCHED_ROUNDING)

    def verdict(self) -> Verdict:
        """Where things stand. It may be asked at any yield."""
        self.merge_progress()
        tol = self.settings.tol
        if tol is not None:
            tol *= tolerance_unit(self.state)
        return judge(self.state, self.certificate(), self._finished, tol)


def tolerance_unit(state: State) -> float:
    """What a tolerance is multiplied by: the size of f, which LIBSVM takes to be 1."""
    settings = state.problem.settings
    if settings.has_fixed_margin:
        return 1.0
    unit = unit_of(state)
    if not state.problem.convex:  # ν-SVC's ρ can then be negative.
        unit = abs(unit)
    if settings.tol is None:
        return unit
    return min(unit, 1.0)  # A tolerance that the user gave is never loosened.


def share_done(first: float, now: float, goal: float) -> float:
    """How far a value has fallen from `first` towards `goal`, from 0 to 1 on a log scale."""
    if not 0 < goal < first or now <= 0:
        return 1.0
    share = (math.log(first) - math.log(now)) / (math.log(first) - math.log(goal))
    return min(1.0, max(0.0, share))
