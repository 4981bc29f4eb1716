"""Judging honestly what a solver has reached."""

from dataclasses import dataclass, field, replace

import numpy as np

from svmviz.arrays import EPS, Ints
from svmviz.numerals import show
from svmviz.svm.certificate import Certificate
from svmviz.svm.settings import Settings, Status
from svmviz.svm.solvers.state import State

_STOPPED = "The solver stopped before it reached the optimum."
_NOT_CONVEX = "This kernel is not convex, so a better solution may exist."
_REVERSED = (
    "This kernel is not convex, and the margin's height ρ is negative. As in LIBSVM, f is divided "
    "by ρ, so the support vectors lie beyond the margins and the other points between them."
)


@dataclass(frozen=True, eq=False)
class Verdict:
    status: Status
    certificate: Certificate
    message: str = ""  # why the status is not `optimal`
    converged: bool = True  # the tolerance asked for was met
    usable: bool = True  # β describes a decision function worth drawing
    conflict: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    substitute: bool = False  # β solves an easier problem than the one that was asked

    @property
    def solved(self) -> bool:
        return self.status in ("optimal", "local")

    @property
    def surprising(self) -> bool:
        """Whether a solved model needs its message to be understood."""
        return self.certificate.flat or self.message == _REVERSED


def inseparable(now: Certificate, conflict: Ints) -> Verdict:
    message = "No boundary of this kernel separates the classes, so there is no hard margin."
    return Verdict("not-separable", now, message, False, False, conflict)


def unstarted(now: Certificate) -> Verdict:
    return Verdict("stopped", now, "The solver stopped before it had a first model.", False, False)


def advice(settings: Settings) -> str:
    """The change of settings that brings a problem back within double precision."""
    polynomial = "degree" in settings.parameters
    if settings.hard:
        return "Use a soft margin" + (", or raise γ." if settings.kernel_function.local else ".")
    if settings.type == "nu-svc":
        return "Raise ν."
    if settings.type == "one-class":
        return "Lower the degree, or use the RBF kernel." if polynomial else "Raise ν."
    return "Lower γ, the degree or C." if polynomial else "Lower C."


def substituted(now: Certificate, asked: Settings, solved: Settings) -> Verdict:
    """For a model of the `solved` settings that stands in for those that were `asked`."""
    change = f"ν = {show(solved.nu)}" if solved.nu != asked.nu else f"C = {show(solved.C)}"
    message = (
        f"Double precision cannot solve these settings, so this is the model for {change}. "
        + advice(asked)
    )
    uncertified = replace(now, gap=1.0, worst_gap=1.0)
    return Verdict("beyond-precision", uncertified, message, converged=False, substitute=True)


def _without_margin(state: State, now: Certificate) -> Verdict:
    """ν-SVC has found ρ = 0, as far as it can tell. Only w = 0 proves that."""
    proven = state.w_vanishes()
    if not state.space.explicit:  # The multipliers of coincident points may cancel.
        spots = np.unique(state.problem.x, axis=0, return_inverse=True)[1].ravel()
        left = np.abs(np.bincount(spots[state.problem.owner], state.beta)).max()
        proven = bool(left <= 4096 * EPS * np.abs(state.beta).max())
    if proven:
        message = "No margin exists for this ν and kernel. Raise ν, or choose another kernel."
        return Verdict("not-separable", now, message, False, False)
    message = "No margin that double precision can resolve exists for this ν and kernel. Raise ν."
    return Verdict("beyond-precision", now, message, False, False)


def judge(state: State, now: Certificate, finished: bool, tol: float | None) -> Verdict:
    """`finished` says that the solver ended by itself. `tol` is the violation allowed."""
    settings = state.problem.settings
    convex = settings.kernel_function.convex
    height = now.unit if convex else abs(now.unit)
    if settings.type == "nu-svc" and height <= 1e3 * now.rounding:
        return (
            _without_margin(state, now)
            if finished
            else Verdict("stopped", now, _STOPPED, False, False)
        )
    if now.optimal and now.flat:
        return Verdict(
            "optimal",
            now,
            "The points surround the origin, so with this kernel f is 0 everywhere. Try RBF.",
        )
    if now.optimal and convex:
        return Verdict("optimal", now)
    if now.optimal:
        return Verdict("local", now, _REVERSED if now.unit < 0 else _NOT_CONVEX)
    if not finished:
        return Verdict("stopped", now, _STOPPED, now.violation <= (tol or 0.0))
    if tol is not None and max(now.violation, now.rounding) <= tol:
        return Verdict(
            "stopped", now, "Stopped at the tolerance asked for, short of a certified optimum."
        )
    message = f"Double precision cannot certify a solution for these settings. {advice(settings)}"
    roughly_right = max(now.rounding, now.violation) < 0.1 * abs(now.unit)
    return Verdict("beyond-precision", now, message, False, roughly_right)
