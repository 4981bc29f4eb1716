"""A fitted model: one machine, or one for each pair of classes."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from svmviz.arrays import Bools, Floats, Ints
from svmviz.svm.kernels.space import Space
from svmviz.svm.settings import Settings, Status
from svmviz.svm.solvers.state import State, terms
from svmviz.svm.verdict import Verdict
from svmviz.svm.voting import elect

_WORST_FIRST: tuple[Status, ...] = (
    "not-separable",
    "beyond-precision",
    "stopped",
    "local",
    "optimal",
)


@dataclass(frozen=True, eq=False)
class Function:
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
class Machine:
    """One solved dual problem. Arrays "by point" run over `rows` of the training data."""

    state: State
    verdict: Verdict
    rows: Ints
    pair: tuple[int, int] = (0, 1)  # the negative and the positive class

    @property
    def settings(self) -> Settings:
        return self.state.problem.settings

    def on_rows(self, rows: Ints) -> "Machine":
        """The same machine, with all that it has worked out, where its points have other rows."""
        twin = copy(self)
        vars(twin)["rows"] = rows
        return twin

    @property
    def scale(self) -> float:
        """ν-SVC finds its margin at some height ρ; dividing by it puts the margin at ±1."""
        unit = self.verdict.certificate.unit
        if self.settings.type != "nu-svc" or not self.verdict.usable:
            return 1.0
        return 1 / unit

    @cached_property
    def coefficients(self) -> Floats:
        """By point, the weight of its kernel term in f: yα, or α − α* in regression."""
        return self.scale * self._by_point(self.state.beta)

    def _by_point(self, values: Floats) -> Floats:
        if self.settings.variables_are_points:
            return values
        return np.asarray(np.bincount(self.state.problem.owner, values, len(self.rows)), float)

    def _first_by_point(self, values: Floats) -> Floats:
        """By point, the value at its first variable."""
        if self.settings.type != "nu-svc":
            return values[..., : len(self.rows)]
        out = np.empty_like(values)
        out[..., self.state.problem.owner] = values
        return out

    @cached_property
    def function(self) -> Function:
        points = np.ascontiguousarray(self._first_by_point(self.state.points))
        points, weights = terms(points, self.coefficients)
        weights *= not self.verdict.certificate.flat
        offsets = self.verdict.certificate.offsets
        offset = self.scale * sum(offsets) / len(offsets) + self.state.problem.level
        return Function(self.state.space, points, weights, offset)

    @cached_property
    def values(self) -> Floats:
        """f by point, read off the solver's gradient."""
        sums = self._first_by_point(self.state.problem.target - self.state.residual)
        return self.scale * (not self.verdict.certificate.flat) * sums + self.function.offset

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
        return found if self.settings.type == "nu-svr" else self.settings.epsilon

    @cached_property
    def overshoot(self) -> Floats:
        """By point, how far it lies beyond its margin, tube or boundary; negative if safe."""
        if self.settings.regresses:
            return np.abs(self.targets - self.values) - self.epsilon
        return -self.values if self.settings.type == "one-class" else 1 - self.targets * self.values

    @property
    def precision(self) -> float:
        """Values of f that differ by less than this cannot be told apart."""
        now = self.verdict.certificate
        return abs(self.scale) * max(
            1e-9 * abs(now.unit), 4 * now.rounding, min(now.violation, 1e-3 * abs(now.unit))
        )

    @cached_property
    def slack(self) -> Floats:
        return np.where(self.overshoot > self.precision, self.overshoot, 0.0)

    @cached_property
    def at_bound(self) -> Bools:
        bound = self._first_by_point(self.state.problem.bound)
        return np.abs(self._by_point(self.state.beta)) >= bound

    @cached_property
    def touching(self) -> Bools:
        """By point, whether it lies on the margin although its α is 0."""
        if not self.verdict.solved or self.verdict.certificate.flat:
            return np.zeros(len(self.rows), bool)
        close = min(self.precision, 1e-7 * abs(self.scale * self.verdict.certificate.unit))
        return (self.coefficients == 0) & (np.abs(self.overshoot) <= close)  # type: ignore[no-any-return]

    @cached_property
    def involved(self) -> Ints:
        """The places of the support vectors, and of the points that touch the margin."""
        return np.flatnonzero((self.coefficients != 0) | self.touching)

    @cached_property
    def errors(self) -> Ints:
        """The places of a classifier's points that lie on the wrong side."""
        return np.flatnonzero((self.values > 0) != (self.targets > 0))

    @property
    def dual_objective(self) -> float:
        return self.verdict.certificate.dual * self.scale**2

    @property
    def margin_width(self) -> float | None:
        """2/‖w‖, in feature space."""
        if not self.settings.classifies or not self.settings.kernel_function.convex:
            return None
        now = self.verdict.certificate
        if self.state.space.explicit:
            size = float(np.linalg.norm(self.function.w))
            flat = size * np.sqrt(self.state.problem.diagonal.max()) <= self.precision
            return (
                np.inf
                if flat
                and size <= 1e-9 * np.abs(self.function.support * self.function.weights).sum()
                else 2 / size
            )
        return 2 / (self.scale * now.norm_squared**0.5) if now.norm_squared > 0 else np.inf


@dataclass(frozen=True, eq=False)
class Model:
    machines: tuple[Machine, ...]
    size: int  # the number of training points
    contents: Mapping[int, bytes] = field(default_factory=dict)  # lets a refit spare machines

    @property
    def settings(self) -> Settings:
        return self.machines[0].settings

    @property
    def verdict(self) -> Verdict:
        """That of the machine that did worst."""
        verdicts = (machine.verdict for machine in self.machines)
        return min(
            verdicts, key=lambda v: (_WORST_FIRST.index(v.status), v.converged, -v.certificate.gap)
        )

    @property
    def usable(self) -> bool:
        return all(machine.verdict.usable for machine in self.machines)

    @cached_property
    def support(self) -> Ints:
        used = np.zeros(self.size, bool)
        for machine in self.machines:
            used[machine.rows[machine.coefficients != 0]] = True
        return np.flatnonzero(used)

    @cached_property
    def classes(self) -> Ints:
        """The classes that have points."""
        return np.array(sorted({place for machine in self.machines for place in machine.pair}))

    def predict(self, x: Floats) -> Ints:
        values = np.array([machine.function(x) for machine in self.machines])
        return self.classes[elect(values, len(self.classes))[0]]
