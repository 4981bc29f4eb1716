"""Running the chosen solver on one problem, and judging honestly what it reached."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from svmviz.arrays import EPS, Ints
from svmviz.svm import separability, simplified, working_set
from svmviz.svm.certificate import CERTIFIED_GAP, Certificate, certify, unit_of
from svmviz.svm.decomposition import MOST_PIVOTED, Decomposition
from svmviz.svm.settings import LIBSVM_TOL, Status
from svmviz.svm.state import State

_EXACT = 1e-10  # a violation, relative to f's natural size, at which the stars are settled
_PATCHED = 1000.0  # how much more rounding patched residuals may hold than fresh ones
_QUICK_POLISH = 400  # free variables


@dataclass(frozen=True, eq=False)
class Verdict:
    status: Status
    certificate: Certificate
    message: str = ""  # why the status is not `optimal`
    converged: bool = True  # the tolerance asked for was met
    usable: bool = True  # β describes a decision function worth drawing
    conflict: Ints = field(default_factory=lambda: np.empty(0, np.int64))


class Solver:
    """Iterate over `slices()` for as long as you like, then ask for the `verdict()`."""

    def __init__(self, state: State, tiny: bool = False) -> None:
        """A `tiny` fit is solved exactly whatever its tolerance, as that costs next to nothing."""
        self.state, self._tiny = state, tiny
        self.settings = settings = state.problem.settings
        limit = max(10_000_000, 100 * state.size)
        if settings.max_iter is not None and settings.solver in ("auto", "smo"):
            limit = int(settings.max_iter)
        self.rounds = Decomposition(state, settings.solver != "smo", limit)
        self._conflict: Ints = np.empty(0, np.int64)
        self._certificate: Certificate | None = None
        self._ended = False
        self._out_of_steps = False

    def slices(self) -> Iterator[float]:
        """Yield a rough share of the work done, every few milliseconds."""
        settings, state = self.settings, self.state
        if settings.hard:
            problem = state.problem
            self._conflict = separability.conflict(
                settings.kernel_function, problem.x, problem.sign
            )
        if len(self._conflict):
            pass
        elif settings.solver == "simplified":
            passes = simplified.DEFAULT_PASSES if settings.max_iter is None else settings.max_iter
            yield from simplified.sweep(state, settings.tol or LIBSVM_TOL, int(passes))
            self._out_of_steps = True
        elif settings.solver == "qp":
            yield from self._interior_point()
        else:
            yield from self._descend()
        self._ended = True

    def _interior_point(self) -> Iterator[float]:
        from svmviz.svm import interior_point  # It loads LAPACK, which a first picture can spare.

        settings, state = self.settings, self.state
        limit = (
            interior_point.DEFAULT_ITERATIONS if settings.max_iter is None else settings.max_iter
        )
        for gap in interior_point.follow(state, settings.tol, int(limit)):
            yield _share(gap, 1e-9) if gap else 0.0
        iterations = state.steps
        if iterations == settings.max_iter:
            self._out_of_steps = True
            return
        self.rounds.pivoting = True
        for _ in self._descend():
            yield 1.0
        state.steps = iterations

    def _descend(self) -> Iterator[float]:
        """Reach the tolerance; then, if a certificate is wanted or nearly free, go on to it."""
        tol, rounds = self.settings.tol, self.rounds
        yield from self._reach(tol or LIBSVM_TOL)
        if tol is None or (self._tiny and rounds.may_pivot):
            yield from self._polish()
        self._out_of_steps = self.state.steps >= rounds.limit

    def _unit(self) -> float:
        """Tolerances shrink with f, where it is smaller than the 1 that LIBSVM assumes."""
        if self.settings.type == "c-svc":
            return 1.0
        unit = unit_of(self.state)
        return unit if self.settings.tol is None else min(unit, 1.0)

    def _reach(self, tol: float) -> Iterator[float]:
        state = self.state
        first = max(state.violation(), 1e-300)
        goal = tol * self._unit()
        # Rounding grows with α. Past this much, no further work can lead to a certificate.
        hopeless = 1e-4 if self.settings.hard else math.inf
        if "C" in self.settings.parameters and not self.settings.hard:
            hopeless = unit_of(state)
        while True:
            goal = goal if goal > 0 else 0.01 * state.violation()
            for violation in self.rounds.run(goal):
                yield _share(violation / first, goal / first)
                if self.rounds.floor > hopeless:
                    break
            self.rounds.finish()
            violation = state.violation()
            if violation > goal or violation <= max(goal := tol * self._unit(), 0.0):
                return
            # f has turned out small, so the tolerance tightens, perhaps without end. Pivots get there.
            self.rounds.pivoting |= self.rounds.may_pivot and state.space.explicit
            goal = max(goal, 1e-3 * violation)

    def _polish(self) -> Iterator[float]:
        state, rounds = self.state, self.rounds
        free = working_set.count_free(state.table)
        exact = rounds.may_pivot and free <= MOST_PIVOTED
        rounds.pivoting |= exact and free <= _QUICK_POLISH
        goal = _EXACT * self._unit() if exact else math.inf
        fresh = 0
        while state.steps < rounds.limit and rounds.floor < LIBSVM_TOL * self._unit():
            for _ in rounds.run(goal):
                yield 1.0
            _tidy(state)
            now = certify(state, _PATCHED)
            if not now.optimal and (
                now.gap <= CERTIFIED_GAP or now.violation > goal or now.violation <= 0
            ):
                state.refresh()
                now, fresh = certify(state), fresh + 1
            if now.optimal or fresh == 3:
                self._certificate = now
                return
            goal = now.violation * min(0.1, max(1e-3, CERTIFIED_GAP / now.worst_gap / 2))

    def verdict(self) -> Verdict:
        """Where things stand. It may be asked between any two slices."""
        self.rounds.flush()
        state, settings = self.state, self.settings
        now = self._certificate or certify(state, _PATCHED)
        if len(self._conflict):
            message = (
                "No boundary of this kernel separates the classes, so there is no hard margin."
            )
            return Verdict("not-separable", now, message, False, False, self._conflict)
        finished = self._ended and not self._out_of_steps
        if settings.type == "nu-svc" and now.unit <= 1e3 * now.rounding:
            return (
                _without_margin(state, now)
                if finished
                else Verdict("stopped", now, _STOPPED, False, False)
            )
        if now.optimal and (self._ended or settings.solver != "qp"):
            if settings.kernel_function.convex:
                return Verdict("optimal", now)
            return Verdict(
                "local", now, "This kernel is not convex, so a better solution may exist."
            )
        if not finished:
            met = now.violation <= (settings.tol or 0.0)
            return Verdict("stopped", now, _STOPPED, met)
        if (
            settings.tol is not None
            and max(now.violation, now.rounding) <= settings.tol * self._unit()
        ):
            return Verdict(
                "stopped", now, "Stopped at the tolerance asked for, short of a certified optimum."
            )
        remedy = "Use a soft margin or raise γ." if settings.hard else _REMEDIES[settings.type]
        message = f"Double precision cannot certify a solution for these settings. {remedy}"
        roughly_right = max(now.rounding, now.violation) < 0.1 * abs(now.unit)
        return Verdict("beyond-precision", now, message, False, roughly_right)


_STOPPED = "The solver stopped before it reached the optimum."
_REMEDIES = dict.fromkeys(("c-svc", "svr", "nu-svr"), "Lower C, or standardize the data.") | {
    "nu-svc": "Raise ν, or standardize the data.",
    "one-class": "Standardize the data, or use the RBF kernel.",
}


def _without_margin(state: State, now: Certificate) -> Verdict:
    """ν-SVC has found w = 0, as far as it can tell. With explicit features that can be checked."""
    proven = not state.space.kernel.convex
    if state.space.explicit:
        w, sizes = state.points @ state.beta, np.abs(state.points) @ np.abs(state.beta)
        proven = bool((np.abs(w) <= 1e-9 * sizes + EPS * sizes.max()).all())
    elif state.space.kernel.name == "rbf":
        spots = np.unique(state.points.T, axis=0, return_inverse=True)[1].ravel()
        proven = bool(
            np.abs(np.bincount(spots, state.beta)).max() <= 1e-12 * np.abs(state.beta).max()
        )
    if proven:
        message = "No margin exists for this ν and kernel. Raise ν, or choose another kernel."
        return Verdict("not-separable", now, message, False, False)
    message = "No margin that double precision can resolve exists for this ν and kernel. Raise ν."
    return Verdict("beyond-precision", now, message, False, False)


def _tidy(state: State) -> None:
    """Put on its bound each multiplier that only rounding keeps off it."""
    beta = state.beta
    free = np.flatnonzero((state.lower < beta) & (beta < state.upper))
    values, lower, upper = beta[free], state.lower[free], state.upper[free]
    nearest = np.where(values - lower < upper - values, lower, upper)
    sizes = np.sqrt(np.abs(state.problem.diagonal))
    distance = np.abs(values - nearest)
    dust = (distance <= 1e-12 * np.abs(beta).max()) & (
        distance * sizes[free] <= 1e-14 * (np.abs(beta) * sizes).sum()
    )
    if dust.any():
        state.assign(free[dust], nearest[dust])


def _share(reached: float, goal: float) -> float:
    """How far from 1 down to `goal` a value has come, on a logarithmic scale."""
    if not 0 < goal < 1 or reached <= 0:
        return 1.0
    return min(1.0, max(0.0, math.log(reached) / math.log(goal)))
