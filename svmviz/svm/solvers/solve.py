"""Running the chosen solver on one problem, to its tolerance or to a certificate."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmviz.arrays import Ints
from svmviz.svm.certificate import CERTIFIED_GAP, Certificate, certify, unit_of
from svmviz.svm.settings import LIBSVM_TOL
from svmviz.svm.solvers import separability, simplified, substitute, working_set
from svmviz.svm.solvers.decomposition import MOST_PIVOTED, Decomposition
from svmviz.svm.solvers.state import State
from svmviz.svm.solvers.warm_start import cold_start
from svmviz.svm.verdict import Verdict, inseparable, judge, substituted

_EXACT = 1e-10  # a violation, relative to f's natural size, at which the stars are settled
_PATCHED = 1000.0  # how much more rounding patched residuals may hold than fresh ones
_QUICK_POLISH = 400  # free variables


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
        self._verdict: Verdict | None = None  # once it is final

    def slices(self) -> Iterator[float]:
        """Yield a rough share of the work done, every few milliseconds."""
        yield from self._solve()
        verdict = self._verdict = self.verdict()
        state = self.state
        while verdict.status == "beyond-precision" and not verdict.usable:
            settings = substitute.easier(state.problem, verdict.certificate.unit)
            if settings is None:
                return
            attempt = Solver(cold_start(state.problem.with_settings(settings)))
            yield from attempt._solve()
            state, verdict = attempt.state, attempt.verdict()
        if state is not self.state and verdict.usable:
            self.state = state
            self._verdict = substituted(verdict.certificate, self.settings, state.problem.settings)

    def _solve(self) -> Iterator[float]:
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
        self.rounds.release()

    def _interior_point(self) -> Iterator[float]:
        from svmviz.svm.solvers import (
            interior_point,  # It loads LAPACK, which a first picture can spare.
        )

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
        self.rounds.pivoting, state.own_offsets = True, ()
        for _ in self._descend():
            yield 1.0
        state.steps = iterations

    def _descend(self) -> Iterator[float]:
        """Reach the tolerance; then, if a certificate is wanted or nearly free, go on to it."""
        tol, rounds = self.settings.tol, self.rounds
        yield from self._reach(tol or LIBSVM_TOL)
        if tol is None or (self._tiny and rounds.may_pivot):
            yield from self._polish()
            if self.settings.type == "nu-svr" and not (
                self._certificate and self._certificate.optimal
            ):
                yield from self._close_tube()
        self._out_of_steps = self.state.steps >= rounds.limit

    def _unit(self) -> float:
        """Tolerances shrink with f, where it is smaller than the 1 that LIBSVM assumes."""
        if self.settings.type == "c-svc":
            return 1.0
        unit = unit_of(self.state)
        if not self.settings.kernel_function.convex:  # ν-SVC's ρ can then be negative.
            unit = abs(unit)
        return unit if self.settings.tol is None else min(unit, 1.0)

    def _reach(self, tol: float) -> Iterator[float]:
        state = self.state
        first = max(state.violation(), 1e-300)
        goal = tol * self._unit()
        # Rounding grows with α. Past this much, no further work can lead to a certificate.
        hopeless = unit_of(state) if self.settings.regresses else math.inf
        if self.settings.type == "c-svc":
            hopeless = 1e-4 if self.settings.hard else 1.0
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
            if self.settings.type == "one-class" and state.w_vanishes():
                return  # f is 0 everywhere, so the tolerance would shrink without end.
            goal = max(goal, 1e-3 * violation)

    def _polish(self) -> Iterator[float]:
        state, rounds = self.state, self.rounds
        free = working_set.count_free(state.table)
        exact = rounds.may_pivot and free <= MOST_PIVOTED
        rounds.pivoting |= exact and free <= _QUICK_POLISH
        goal = _EXACT * self._unit() if exact else math.inf
        fresh, tries = 0, 0
        while state.steps < rounds.limit and rounds.floor < LIBSVM_TOL * self._unit():
            for _ in rounds.run(goal):
                yield 1.0
            _tidy(state)
            rounds.finish()
            now = certify(state, _PATCHED)
            if not now.optimal and (
                now.gap <= CERTIFIED_GAP or now.violation > goal or now.violation <= 0
            ):
                state.restart_at(state.repair(state.beta) if now.worst_gap == 1 else state.beta)
                now, fresh = certify(state), fresh + 1
            if now.optimal or fresh == 3 or (tries := tries + 1) == 40:
                self._certificate = now
                return
            goal = now.violation * min(0.1, max(1e-3, CERTIFIED_GAP / now.worst_gap / 2))

    def _close_tube(self) -> Iterator[float]:
        """ν-SVR can end with ε = 0, and its spare Σα parked on both α and α* of some points.

        Those cancel, and take the digits with them. Without them it is ε-SVR with ε = 0.
        """
        problem, state = self.state.problem, self.state
        net = state.beta.reshape(2, -1).sum(axis=0)
        if not np.abs(net).sum() < 1.9 * problem.totals[0] or state.steps >= self.rounds.limit:
            return
        closed = State.zero(replace(problem, split=problem.size, totals=(0.0,)))
        closed.restart_at(closed.repair(np.tile(net, 2)))
        closed.steps, closed.log = state.steps, state.log
        trial = Solver(closed)
        yield from trial._polish()
        if (
            trial._certificate
            and trial._certificate.optimal
            and np.abs(closed.beta).sum() <= 2 * problem.totals[0]
        ):
            self.state, self._certificate = closed, trial._certificate

    def merge_progress(self) -> None:
        """Bring `state` up to date with the part of the problem that is being worked on."""
        self.rounds.flush()

    def stop(self) -> None:
        """End the work, and drop the progress that has not been merged."""
        self.rounds.release()

    def verdict(self) -> Verdict:
        """Where things stand. It may be asked between any two slices."""
        if self._verdict:
            return self._verdict
        self.rounds.flush()
        now, tol = self._certificate or certify(self.state, _PATCHED), self.settings.tol
        if len(self._conflict):
            return inseparable(now, self._conflict)
        return judge(
            self.state, now, self._ended and not self._out_of_steps, tol and tol * self._unit()
        )


def _tidy(state: State) -> None:
    """Put on its bound each multiplier that only rounding keeps off it."""
    beta, free = state.beta, state.free
    values, lower, upper = beta[free], state.lower[free], state.upper[free]
    nearest = np.where(values - lower < upper - values, lower, upper)
    sizes = np.sqrt(np.abs(state.problem.diagonal))
    distance = np.abs(values - nearest)
    dust = (distance <= 1e-12 * np.abs(beta).max()) & (
        distance * sizes[free] <= 1e-14 * (np.abs(beta) * sizes).sum()
    )
    if state.problem.settings.regresses and np.abs(beta).max() < 1e-30 * state.problem.bound.min():
        dust[:] = True  # The tube holds every point, so there is nothing but dust to compare with.
    if dust.any():
        state.assign(free[dust], nearest[dust])


def _share(reached: float, goal: float) -> float:
    """How far from 1 down to `goal` a value has come, on a logarithmic scale."""
    if not 0 < goal < 1 or reached <= 0:
        return 1.0
    return min(1.0, max(0.0, math.log(reached) / math.log(goal)))
