"""A solved dual problem: its α, and the decision function that they give."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.arrays import EPS, Bools, Floats, Ints
from svmviz.svm.dual.problem import Problem
from svmviz.svm.dual.state import Iteration, State, terms
from svmviz.svm.dual.table import DIAGONAL
from svmviz.svm.dual.verdict import Verdict
from svmviz.svm.function import DecisionFunction, LinearFunction
from svmviz.svm.kernels.space import Space
from svmviz.svm.predictor import Predictor
from svmviz.svm.settings import Settings

# As shares of f's natural size: the precision claimed at best, and at worst for a rough solution.
_FINEST, _ROUGHEST = 1e-9, 1e-3
_ON_THE_MARGIN = 1e-7  # A point with α = 0 must be this close to the margin to be marked as on it.
_CANCELLED = 1e-9  # A sum below this share of its terms' sizes may be the solver's error alone.


@dataclass(frozen=True, eq=False)
class KernelSum(DecisionFunction):
    """f(x) = Σ weights·K(support, x) + offset, in the coordinates of `space`."""

    space: Space
    support: Floats
    weights: Floats
    offset: float

    def __call__(self, x: Floats) -> Floats:
        out = np.full(len(x), self.offset)
        self.space.add_sum(self.space.embed(x), self.support, self.weights, out)
        return out

    @property
    def w(self) -> Floats:
        """The normal in feature space. Only explicit features have one."""
        return self.support @ self.weights

    @property
    def intercept(self) -> float:
        """b for the kernel as the textbook writes it, without our centring."""
        centre = self.space.centre
        return (
            self.offset - float(self.w @ centre)
            if self.space.explicit and centre is not None
            else self.offset
        )


@dataclass(frozen=True, eq=False)
class Machine(Predictor):
    """One solved dual problem. Arrays "by point" run over `rows` of the training data."""

    state: State
    verdict: Verdict
    rows: Ints
    pair: tuple[int, int] = (0, 1)  # the negative and the positive class

    @property
    def settings(self) -> Settings:
        return self.problem.settings

    @property
    def problem(self) -> Problem:
        return self.state.problem

    @property
    def x(self) -> Floats:
        """Its training points, one a row."""
        return self.problem.x

    @property
    def bounds(self) -> Floats:
        """By point, the largest α that the solver allowed."""
        return self._first_by_point(self.problem.bound)

    @property
    def steps(self) -> int:
        return self.state.steps

    @property
    def log(self) -> tuple[Iteration, ...]:
        """The QP solver's iterations. The other solvers keep no log."""
        return tuple(self.state.log)

    def on_rows(self, rows: Ints) -> "Machine":
        """The same machine, with all that it has worked out, where its points have other rows."""
        twin = copy(self)
        vars(twin)["rows"] = rows
        return twin

    @property
    def scale(self) -> float:
        """ν-SVC finds its margin at some height ρ; dividing by it puts the margin at ±1."""
        unit = self.verdict.certificate.unit
        if not self.settings.kind.finds_margin or not self.verdict.usable:
            return 1.0
        return 1 / unit

    @cached_property
    def coefficients(self) -> Floats:
        """By point, the weight of its kernel term in f: yα, or α − α* in regression."""
        beta = self._by_point(self.state.beta)
        return beta if self.scale == 1 else self.scale * beta

    def _by_point(self, values: Floats) -> Floats:
        if self.settings.variables_are_points:
            return values
        return np.asarray(np.bincount(self.problem.owner, values, len(self.rows)), float)

    def _first_by_point(self, values: Floats) -> Floats:
        """By point, the value at its first variable."""
        if not self.settings.kind.finds_margin:
            return values[..., : len(self.rows)]
        out = np.empty_like(values)
        out[..., self.problem.owner] = values
        return out

    @cached_property
    def function(self) -> KernelSum:
        points = np.ascontiguousarray(self._first_by_point(self.state.points))
        points, weights = terms(points, self.coefficients)
        if self.verdict.certificate.flat:
            weights = np.zeros_like(weights)
        offsets = self.verdict.certificate.offsets
        offset = self.scale * sum(offsets) / len(offsets) + self.problem.level
        return KernelSum(self.state.space, points, weights, offset)

    @cached_property
    def values(self) -> Floats:
        """f by point, read off the solver's gradient."""
        if self.verdict.certificate.flat:
            return np.full(len(self.rows), self.function.offset)
        sums = self._first_by_point(self.problem.target - self.state.residual)
        return self.scale * sums + self.function.offset

    @cached_property
    def targets(self) -> Floats:
        """y by point."""
        problem = self.state.problem
        if self.settings.regresses:
            return problem.target.reshape(2, -1).mean(axis=0) + problem.level  # type: ignore[no-any-return]
        return self._first_by_point(problem.sign)

    @property
    def epsilon(self) -> float:
        """The tube's half-width, which ν-SVR finds for itself."""
        offsets = self.verdict.certificate.offsets
        found = max(0.0, (offsets[0] - offsets[-1]) / 2)
        return found if self.settings.kind.finds_tube else self.settings.epsilon

    @property
    def overshoot(self) -> Floats:
        """By point, how far it lies beyond its margin, tube or boundary; negative if safe."""
        if self.settings.regresses:
            return np.abs(self.targets - self.values) - self.epsilon
        return -self.values if self.settings.finds_outliers else 1 - self.targets * self.values

    @property
    def precision(self) -> float:
        now = self.verdict.certificate
        unsolved = min(now.violation, _ROUGHEST * abs(now.unit))
        return abs(self.scale) * max(_FINEST * abs(now.unit), 4 * now.rounding, unsolved)

    @property
    def rounding(self) -> float:
        return abs(self.scale) * self.verdict.certificate.rounding

    @property
    def unit(self) -> float:
        return abs(self.scale * self.verdict.certificate.unit)

    @property
    def margins(self) -> tuple[float, ...]:
        if self.settings.regresses:
            return -self.epsilon, self.epsilon
        return (-1.0, 1.0) if self.settings.classifies else ()

    @cached_property
    def line(self) -> LinearFunction | None:
        """A part of w that is only rounding error is given as 0."""
        if not self.settings.kernel_function.linear:
            return None
        function = self.function
        size = np.abs(function.w)
        terms = np.abs(function.support * function.weights).sum(axis=1)
        # With a huge C a true w is also tiny beside its terms, but then it has an effect on f.
        effect = size * np.abs(function.support).max(axis=1, initial=0.0)
        without_effect = (size <= _CANCELLED * terms) & (effect <= self.precision)
        w = np.where(without_effect | (size <= 4 * EPS * terms), 0.0, function.w)
        return LinearFunction(w, self.intercept)

    @property
    def intercept(self) -> float:
        return self.function.intercept

    @cached_property
    def slack(self) -> Floats:
        overshoot = self.overshoot
        return np.where(overshoot > self.precision, overshoot, 0.0)

    @cached_property
    def at_bound(self) -> Bools:
        return np.abs(self._by_point(self.state.beta)) >= self.bounds

    @cached_property
    def touching(self) -> Bools:
        """By point, whether it lies on the margin although its α is 0."""
        if not self.verdict.solved or self.verdict.certificate.flat:
            return np.zeros(len(self.rows), bool)
        close = min(self.precision, _ON_THE_MARGIN * self.unit)
        return (self.coefficients == 0) & (np.abs(self.overshoot) <= close)  # type: ignore[no-any-return]

    @cached_property
    def involved(self) -> Ints:
        """The places of the support vectors, and of the points that touch the margin."""
        return np.flatnonzero((self.coefficients != 0) | self.touching)

    @property
    def dual_objective(self) -> float:
        return self.verdict.certificate.dual * self.scale**2

    @property
    def margin_width(self) -> float | None:
        """2/‖w‖, in feature space."""
        if not self.settings.classifies or not self.problem.convex:
            return None
        now = self.verdict.certificate
        if self.state.space.explicit:
            size = float(np.linalg.norm(self.function.w))
            terms = np.abs(self.function.support * self.function.weights).sum()
            without_effect = size * np.sqrt(self.state.table[DIAGONAL].max()) <= self.precision
            return np.inf if without_effect and size <= _CANCELLED * terms else 2 / size
        return 2 / (self.scale * now.norm_squared**0.5) if now.norm_squared > 0 else np.inf
