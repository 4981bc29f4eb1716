"""From a solver's answer in floats to the simplest optimum in fractions, proved by KKT."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.exact.dual import Dual, Limit, Vector, middle
from svmviz.svm.exact.rational import NotExactError, dot, solve
from svmviz.svm.exact.simplest import simplest
from svmviz.svm.settings import Settings

_ON_A_BOUND = 1e-12  # relative to the largest α, a float α this near a bound is taken to be on it


@dataclass(frozen=True)
class Solution:
    """An optimum whose KKT conditions hold exactly. The names are those of `Machine`."""

    dual: Dual
    beta: Vector  # by variable, before scaling
    scale: Fraction
    coefficients: Vector
    values: Vector
    w: Vector  # Σ coefficients·x, which is the normal if the kernel is linear
    intercept: Fraction
    interval: tuple[Limit, Limit]
    epsilon: Fraction
    norm_squared: Fraction
    dual_objective: Fraction


def exact_solution(dual: Dual, settings: Settings, rough_beta: Floats) -> Solution:
    """Raises NotExactError unless `rough_beta` leads to a proven optimum."""
    beta, free = _start(dual, rough_beta)
    on_margin = _put_on_margin(dual, beta, free)
    tight = _tight_variables(dual, beta, on_margin, free)
    return _proved(dual, settings, _simplest_optimum(dual, on_margin, tight))


def _start(dual: Dual, rough_beta: Floats) -> tuple[Vector, list[int]]:
    """β with each variable that is nearly at a bound put on it, and the places of the rest."""
    close = _ON_A_BOUND * float(np.abs(rough_beta).max())
    beta, free = [], []
    for k, alpha in enumerate(np.abs(rough_beta).tolist()):
        if alpha <= close:
            beta.append(Fraction(0))
        elif alpha >= float(dual.bound[k]) - close:
            beta.append(dual.sign[k] * Fraction(dual.bound[k]))
        else:
            beta.append(dual.sign[k] * Fraction(alpha))
            free.append(k)
    return beta, free


def _put_on_margin(dual: Dual, beta: Vector, free: list[int]) -> Vector:
    """Solve for the free variables, so that each one's residual is its group's offset.

    If there are many solutions, this one may leave the bounds. They all have the same w.
    """
    result = [Fraction(0) if k in free else value for k, value in enumerate(beta)]
    residuals = dual.residuals(dual.sums(result))
    equations = []
    for k in free:
        kernel_row = [dual.kernel[dual.owner[k]][dual.owner[j]] for j in free]
        offsets = [Fraction(k in group) for group in dual.groups]
        equations.append([*kernel_row, *offsets, residuals[k]])
    for group, total in zip(dual.groups, dual.totals, strict=True):
        members = [Fraction(k in group) for k in free]
        offsets = [Fraction(0)] * len(dual.groups)
        equations.append([*members, *offsets, total - sum(result[k] for k in group)])
    for k, value in zip(free, solve(equations), strict=False):  # The offsets come last.
        result[k] = value
    return result


def _tight_variables(dual: Dual, beta: Vector, on_margin: Vector, free: list[int]) -> list[int]:
    """The variables on the margin, which are the only ones that differ between optima.

    They are sorted by position, so that the choice among optima ignores the order of the rows.
    """
    residuals = dual.residuals(dual.sums(on_margin))
    tight = set(free)
    for group in dual.groups:
        offset = middle(dual.offset_interval(group, beta, residuals))
        tight.update(k for k in group if residuals[k] == offset)
    return sorted(tight, key=lambda k: (dual.x[dual.owner[k]], dual.sign[k], dual.target[k], k))


def _simplest_optimum(dual: Dual, beta: Vector, tight: list[int]) -> Vector:
    """Share the weight among the tight variables anew, keeping w and each group's total."""
    if not tight:
        return beta
    rows = [[dual.kernel[dual.owner[k]][dual.owner[j]] for j in tight] for k in tight]
    rows += [[Fraction(j in group) for j in tight] for group in dual.groups]
    equations = []
    for row in rows:
        for_alpha = [e if dual.sign[j] > 0 else -e for e, j in zip(row, tight, strict=True)]
        equations.append([*for_alpha, dot(row, [beta[j] for j in tight])])
    alphas = simplest(equations, [dual.bound[k] for k in tight])
    result = list(beta)
    for k, alpha in zip(tight, alphas, strict=True):
        result[k] = dual.sign[k] * alpha
    return result


def _proved(dual: Dual, settings: Settings, beta: Vector) -> Solution:
    """Check every KKT condition from β alone, whatever way it was found."""
    if not dual.is_feasible(beta):
        raise NotExactError
    sums = dual.sums(beta)
    residuals = dual.residuals(sums)
    intervals = [dual.offset_interval(group, beta, residuals) for group in dual.groups]
    offsets = [middle(interval) for interval in intervals]

    scale, epsilon = Fraction(1), Fraction(0)
    if settings.type == "svr":
        epsilon = dual.y[0] - dual.target[0]
    elif "nu" in settings.parameters and settings.type != "one-class":
        # The distance between the two offsets is the margin's height or the tube's width.
        half = (offsets[-1] - offsets[0]) / 2
        if settings.classifies and half > 0:
            scale = 1 / half
        elif settings.regresses and half < 0:
            epsilon = -half
        else:
            raise NotExactError

    intercept = scale * sum(offsets) / len(offsets)
    unscaled = dual.by_point(beta)
    coefficients = [scale * value for value in unscaled]
    norm_squared = dot(unscaled, sums)
    return Solution(
        dual=dual,
        beta=beta,
        scale=scale,
        coefficients=coefficients,
        values=[scale * value + intercept for value in sums],
        w=[dot(coefficients, column) for column in zip(*dual.x, strict=True)],
        intercept=intercept,
        interval=intervals[0],
        epsilon=epsilon,
        norm_squared=scale**2 * norm_squared,
        dual_objective=scale**2 * (dot(dual.target, beta) - norm_squared / 2),
    )
