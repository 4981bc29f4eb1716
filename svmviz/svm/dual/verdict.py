"""Judging honestly what a solver has reached."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from svmviz.arrays import EPS, Ints
from svmviz.numerals import show
from svmviz.svm.dual.certificate import Certificate
from svmviz.svm.dual.state import State
from svmviz.svm.predictor import Outcome, Status
from svmviz.svm.settings import Settings

_LEAST_HEIGHT = 1000  # times the rounding in f. A lower margin cannot be told from none.
_ROUGHLY_RIGHT = 0.1  # An error in f below this share of its natural size still leaves a picture.
_CANCELLED = 4096 * EPS  # of the largest α: what is left of multipliers that cancel

STOPPED = "The solver stopped before it reached the optimum."
STOPPED_AT_THE_START = "The solver stopped before it had a first model."
_AT_THE_TOLERANCE = "Stopped at the tolerance asked for, short of a certified optimum."
_UNCERTAIN = "Double precision cannot certify a solution for these settings."
_FLAT = "The points surround the origin, so with this kernel f is 0 everywhere. Try RBF."
_NOT_CONVEX = "A better solution may exist."
_REVERSED = (
    "The margin's height ρ is negative. As in LIBSVM, f is divided by ρ, so the support vectors "
    "lie beyond the margins and the other points between them."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Verdict(Outcome):
    """An SVM's outcome, with the evidence for it."""

    certificate: Certificate
    conflict: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # rules out a hard margin

    @property
    def gap(self) -> float:
        return self.certificate.gap


def _without_model(status: Status, now: Certificate, message: str) -> Verdict:
    return Verdict(status=status, certificate=now, message=message, converged=False, usable=False)


def inseparable(now: Certificate, conflict: Ints) -> Verdict:
    message = "No boundary of this kernel separates the classes, so there is no hard margin."
    return replace(_without_model("not-separable", now, message), conflict=conflict)


def unstarted(now: Certificate) -> Verdict:
    return _without_model("stopped", now, STOPPED_AT_THE_START)


def advice(settings: Settings) -> str:
    """The change of settings that brings a problem back within double precision."""
    polynomial = "degree" in settings.parameters
    if settings.hard:
        return "Use a soft margin" + (", or raise γ." if settings.kernel_function.local else ".")
    if settings.kind.finds_margin:
        return "Raise ν."
    if settings.finds_outliers:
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
    return Verdict(
        status="beyond-precision",
        certificate=uncertified,
        message=message,
        converged=False,
        substitute=True,
    )


def _without_margin(state: State, now: Certificate) -> Verdict:
    """ν-SVC has found ρ = 0, as far as it can tell. Only w = 0 proves that."""
    proven = state.w_vanishes()
    if not state.space.explicit:  # The multipliers of coincident points may cancel.
        spots = np.unique(state.problem.x, axis=0, return_inverse=True)[1].ravel()
        left = np.abs(np.bincount(spots[state.problem.owner], state.beta)).max()
        proven = bool(left <= _CANCELLED * np.abs(state.beta).max())
    if proven:
        message = "No margin exists for this ν and kernel. Raise ν, or choose another kernel."
        return _without_model("not-separable", now, message)
    message = "No margin that double precision can resolve exists for this ν and kernel. Raise ν."
    return _without_model("beyond-precision", now, message)


def _local_optimum(state: State, now: Certificate) -> Verdict:
    """The KKT conditions hold, but without convexity they prove no more than that."""
    oddity = _FLAT if now.flat else _REVERSED if now.unit < 0 else ""
    return Verdict(
        status="local",
        certificate=now,
        message=f"{state.problem.why_not_convex} {oddity or _NOT_CONVEX}",
        # Whoever types a formula means it to be a kernel, and should hear at once that it is none.
        surprising=bool(oddity) or state.space.kernel.tested_on_points,
    )


def judge(state: State, now: Certificate, finished: bool, tol: float | None) -> Verdict:
    """`finished` says that the solver ended by itself. `tol` is the violation allowed."""
    settings = state.problem.settings
    convex = state.problem.convex
    verdict = partial(Verdict, certificate=now)

    height = now.unit if convex else abs(now.unit)
    if settings.kind.finds_margin and height <= _LEAST_HEIGHT * now.rounding:
        return _without_margin(state, now) if finished else _without_model("stopped", now, STOPPED)

    if now.optimal and not convex:
        return _local_optimum(state, now)
    if now.optimal and now.flat:
        return verdict(status="optimal", message=_FLAT, surprising=True)
    if now.optimal:
        return verdict(status="optimal")

    if not finished:
        return verdict(status="stopped", message=STOPPED, converged=now.violation <= (tol or 0.0))
    error = max(now.violation, now.rounding)
    if tol is not None and error <= tol:
        return verdict(status="stopped", message=_AT_THE_TOLERANCE)
    return verdict(
        status="beyond-precision",
        message=f"{_UNCERTAIN} {advice(settings)}",
        converged=False,
        usable=error < _ROUGHLY_RIGHT * abs(now.unit),
    )
