"""The problem that an answer is checked against, and the verdict that the learner gets."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmviz.analysis.checking.forms import why_not_checked
from svmviz.analysis.fit import Fit, fit_scene
from svmviz.analysis.records import CHOOSE_A_MACHINE
from svmviz.arrays import Bools, Floats, Ints
from svmviz.errors import InputError
from svmviz.numerals import listed, show
from svmviz.scene.scene import Scene
from svmviz.svm.dual.machine import Machine

# The share by which an answer may differ from the solver's, beyond the rounding of its own digits.
TOLERANCE = 1e-6
NOT_OPTIMAL = "Not optimal."


@dataclass(frozen=True, eq=False)
class Feedback:
    """A wrong answer's text uses the learner's numbers and the problem's, never the optimum's."""

    correct: bool
    headline: str
    detail: str = ""
    ids: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # of the points at fault


def accepted(is_rounded: bool, detail: str) -> Feedback:
    return Feedback(True, "Optimal, to the digits you typed." if is_rounded else "Optimal.", detail)


@dataclass(frozen=True, eq=False)
class Question:
    """One machine's problem with its optimum. Arrays run over that machine's points."""

    fit: Fit
    machine: Machine

    @staticmethod
    def of(scene: Scene, pair: tuple[int, int] | None = None) -> "Question":
        """It is solved anew, as the scene's own solver may have been told to stop early."""
        reason = why_not_checked(scene)
        if reason:
            raise InputError(reason)
        settings = replace(scene.settings, solver="auto", tol=None, max_iter=None)
        fit = fit_scene(replace(scene, settings=settings)).focused(pair)
        if fit.refusal:
            raise InputError(fit.refusal.text)
        if fit.machine is None:
            raise InputError(f"There are several machines. {CHOOSE_A_MACHINE}")
        if fit.machine.verdict.status != "optimal":
            raise InputError(f"There is no optimum to check against. {fit.machine.verdict.message}")
        return Question(fit, fit.machine)

    @property
    def y(self) -> Floats:
        return self.machine.targets

    @property
    def bounds(self) -> Floats:
        return self.machine.bounds

    @cached_property
    def alpha(self) -> Floats:
        """One of the optimal ones."""
        return np.abs(self.machine.coefficients)

    @cached_property
    def margins(self) -> Floats:
        """y f at the optimum."""
        return self.y * self.machine.values

    @cached_property
    def tolerance(self) -> float:
        """For values of f."""
        return max(TOLERANCE, self.machine.precision)

    @cached_property
    def b_shifts(self) -> tuple[float, float]:
        """How far b may fall and rise from the solver's. It can move only if no α is free."""
        floors, ceilings = limits_on_b(self.y, self.machine.values, self.alpha > 0, self.below_c)
        return float(floors.max()) - self.tolerance, float(ceilings.min()) + self.tolerance

    @property
    def below_c(self) -> Bools:
        return ~self.machine.at_bound

    def numbers(self, places: Ints | list[int]) -> str:
        """What the learner knows those points by."""
        rows = self.fit.rows_of(self.machine)[places]
        return listed([str(number) for number in self.fit.scene.points.numbers[rows]])

    def fault(self, headline: str, detail: str, places: Ints | list[int]) -> Feedback:
        rows = self.fit.rows_of(self.machine)[places]
        return Feedback(False, headline, detail, self.fit.scene.points.ids[rows])


def limits_on_b(y: Floats, sums: Floats, above_0: Bools, below_c: Bools) -> tuple[Floats, Floats]:
    """By point, the least and the most b that its KKT condition allows, if f = sums + b.

    α < C needs y f ≥ 1, and α > 0 needs y f ≤ 1.
    """
    on_margin = y - sums
    has_floor = np.where(y > 0, below_c, above_0)
    has_ceiling = np.where(y > 0, above_0, below_c)
    return np.where(has_floor, on_margin, -np.inf), np.where(has_ceiling, on_margin, np.inf)


def show_beside(value: float, limit: float) -> str:
    """With enough digits to differ from the limit that it misses."""
    digits = next((k for k in range(4, 12) if show(value, k) != show(limit, k)), 12)
    return show(value, digits)
