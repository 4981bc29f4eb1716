"""Judging honestly what a solver has reached."""

from dataclasses import dataclass, field

import numpy as np

from svmviz.arrays import EPS, Ints
from svmviz.svm.certificate import Certificate
from svmviz.svm.settings import Status
from svmviz.svm.state import State

_STOPPED = "The solver stopped before it reached the optimum."
_REMEDIES = dict.fromkeys(("c-svc", "svr", "nu-svr"), "Lower C, or standardize the data.") | {
    "nu-svc": "Raise ν, or standardize the data.",
    "one-class": "Standardize the data, or use the RBF kernel.",
}


@dataclass(frozen=True, eq=False)
class Verdict:
    status: Status
    certificate: Certificate
    message: str = ""  # why the status is not `optimal`
    converged: bool = True  # the tolerance asked for was met
    usable: bool = True  # β describes a decision function worth drawing
    conflict: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    @property
    def solved(self) -> bool:
        return self.status in ("optimal", "local")


def inseparable(now: Certificate, conflict: Ints) -> Verdict:
    message = "No boundary of this kernel separates the classes, so there is no hard margin."
    return Verdict("not-separable", now, message, False, False, conflict)


def _without_margin(state: State, now: Certificate) -> Verdict:
    """ν-SVC has found w = 0, as far as it can tell. For most kernels that can be checked."""
    proven = not state.space.kernel.convex or state.w_vanishes()
    if state.space.kernel.name == "rbf":
        spots = np.unique(state.points.T, axis=0, return_inverse=True)[1].ravel()
        left = np.abs(np.bincount(spots, state.beta)).max()
        proven = bool(left <= 4096 * EPS * np.abs(state.beta).max())
    if proven:
        message = "No margin exists for this ν and kernel. Raise ν, or choose another kernel."
        return Verdict("not-separable", now, message, False, False)
    message = "No margin that double precision can resolve exists for this ν and kernel. Raise ν."
    return Verdict("beyond-precision", now, message, False, False)


def judge(state: State, now: Certificate, finished: bool, tol: float | None) -> Verdict:
    """`finished` says that the solver ended by itself. `tol` is the violation allowed."""
    settings = state.problem.settings
    if settings.type == "nu-svc" and now.unit <= 1e3 * now.rounding:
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
    if now.optimal and settings.kernel_function.convex:
        return Verdict("optimal", now)
    if now.optimal:
        return Verdict("local", now, "This kernel is not convex, so a better solution may exist.")
    if not finished:
        return Verdict("stopped", now, _STOPPED, now.violation <= (tol or 0.0))
    if tol is not None and max(now.violation, now.rounding) <= tol:
        return Verdict(
            "stopped", now, "Stopped at the tolerance asked for, short of a certified optimum."
        )
    remedy = "Use a soft margin or raise γ." if settings.hard else _REMEDIES[settings.type]
    message = f"Double precision cannot certify a solution for these settings. {remedy}"
    roughly_right = max(now.rounding, now.violation) < 0.1 * abs(now.unit)
    return Verdict("beyond-precision", now, message, False, roughly_right)
