"""A first feasible β, where there is no earlier solution to start from."""

import math

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.dual.problem import Problem
from svmviz.svm.dual.state import State
from svmviz.svm.numerics.jit import compiled

_ROUNDING = 1e-12  # the share of a bound within which a multiplier counts as having reached it

# The start at the bounds. A sample of f is worth its cost only from this many points on.
_LEAST_SIZE_TO_SAMPLE = 500
_SAMPLE_SIZE = 16
_MARGIN_TO_MARGIN = 2  # f runs from −1 to +1 between the margins
# With classes more uneven than this, too many α of the larger one would have to come down again.
_MOST_IMBALANCE = 0.2


def cold_start(problem: Problem) -> State:
    """β = 0 where that is feasible. The ν types fill their first variables up to the bound."""
    state = State.zero(problem)
    if not any(problem.totals):
        state.note("zero start")
        return state
    beta = np.zeros(problem.size)
    for group, total in zip(problem.groups, problem.totals, strict=True):
        fill(beta[group], problem.bound[group], total)
    state.restart_at(beta)
    state.note("filled start")
    return state


def best_cold_start(problem: Problem) -> State:
    """The same, unless C is so small that it is quicker to start with every α at its bound."""
    if not _nearly_all_end_at_bound(problem):
        return cold_start(problem)
    state = State.zero(problem)
    at_bounds = problem.sign * problem.bound
    state.assign_all(at_bounds)  # This gives the residuals by which `repair` chooses.
    state.assign_all(state.repair(at_bounds))
    state.note("start at the bounds")
    return state


@compiled
def fill(beta: Floats, bound: Floats, total: float) -> None:
    """Put one variable after another at its bound, until they sum to `total`."""
    left = abs(total)
    for k in range(len(beta)):
        alpha = bound[k] if left > bound[k] * (1 - _ROUNDING) else left
        beta[k] = math.copysign(alpha, total)
        left -= alpha
        if left <= _ROUNDING * alpha:
            return


def _nearly_all_end_at_bound(problem: Problem) -> bool:
    """They do if f stays between the margins even when every α is at its bound."""
    settings = problem.settings
    if problem.size < _LEAST_SIZE_TO_SAMPLE or settings.solver != "auto":
        return False
    if not settings.has_fixed_margin or settings.hard or not settings.kernel_function.convex:
        return False
    at_bounds = problem.sign * problem.bound
    if abs(at_bounds.sum()) >= _MOST_IMBALANCE * problem.bound.sum():
        return False
    evenly_spaced = np.arange(_SAMPLE_SIZE) * (problem.size // _SAMPLE_SIZE)
    f = np.zeros(_SAMPLE_SIZE)
    problem.space.add_sum(problem.points.take(evenly_spaced, 1), problem.points, at_bounds, f)
    return bool(np.ptp(f) < _MARGIN_TO_MARGIN)
