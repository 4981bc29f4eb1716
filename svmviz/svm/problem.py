"""The one dual problem, and how each type of SVM sets it up.

In the textbook's letters it is: minimise ½αᵀQα + pᵀα for 0 ≤ α ≤ bound, with Qᵢⱼ = sᵢsⱼKᵢⱼ. The
solvers work on β = sα and the target t = −sp, which takes the signs out of every formula.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.svm.kernels.space import Space
from svmviz.svm.settings import ModelType, Settings


class Variables(NamedTuple):
    owner: Ints  # the point that each variable belongs to; regression has two a point
    sign: Floats
    target: Floats
    bound: Floats
    split: int  # the size of the first group
    totals: tuple[float, ...]  # Σβ in each group


def _c_svc(settings: Settings, y: Floats, weights: Floats) -> Variables:
    return Variables(np.arange(len(y)), y, y, settings.C * weights, len(y), (0.0,))


def largest_nu(y: Floats, weights: Floats) -> float:
    """In ν-SVC each class must carry half of Σα = νn, with no α above its weight."""
    return 1 - abs(float(weights @ y)) / float(weights.sum())


def _nu_svc(settings: Settings, y: Floats, weights: Floats) -> Variables:
    total = float(weights.sum())
    most = largest_nu(y, weights)
    if settings.nu > most + 1e-14:
        shown = math.floor(most * 1e4 + 1e-9) / 1e4 or most
        raise InputError(
            f"ν can be {shown:.4g} at most here: twice the smaller class's share.", "lower-nu"
        )
    owner = np.argsort(y < 0, kind="stable")
    half = min(settings.nu, most) * total / 2
    split = int(np.count_nonzero(y > 0))
    return Variables(owner, y[owner], np.zeros(len(y)), weights[owner], split, (half, -half))


def _one_class(settings: Settings, y: Floats, weights: Floats) -> Variables:
    n = len(y)
    total = settings.nu * float(weights.sum())
    return Variables(np.arange(n), np.ones(n), np.zeros(n), weights, n, (total,))


def _svr(settings: Settings, y: Floats, weights: Floats) -> Variables:
    owner, sign = np.tile(np.arange(len(y)), 2), np.repeat([1.0, -1.0], len(y))
    target = y[owner] - settings.epsilon * sign
    return Variables(owner, sign, target, settings.C * weights[owner], 2 * len(y), (0.0,))


def _nu_svr(settings: Settings, y: Floats, weights: Floats) -> Variables:
    tube = _svr(settings, y, weights)
    half = settings.C * settings.nu * float(weights.sum()) / 2
    return tube._replace(target=y[tube.owner], split=len(y), totals=(half, -half))


_SET_UP: dict[ModelType, Callable[[Settings, Floats, Floats], Variables]] = {
    "c-svc": _c_svc,
    "nu-svc": _nu_svc,
    "one-class": _one_class,
    "svr": _svr,
    "nu-svr": _nu_svr,
}


@dataclass(frozen=True, eq=False)
class Problem:
    settings: Settings
    x: Floats  # the training points, one a row
    y: Floats
    weights: Floats
    space: Space
    points: Floats  # each variable's point in `space`, one a column
    diagonal: Floats
    owner: Ints
    sign: Floats
    target: Floats
    bound: Floats
    split: int
    totals: tuple[float, ...]
    level: float  # taken off a regression's y, so that residuals keep their digits

    @staticmethod
    def of(settings: Settings, x: Floats, y: Floats, weights: Floats) -> "Problem":
        """y is ±1 for a classifier, the target for regression, and unused for one class."""
        level = float(y.mean()) if settings.regresses else 0.0
        variables = _SET_UP[settings.type](settings, y - level, weights)
        # Centring leaves the problem alone only where Σβ = 0.
        space, points = Space.around(settings.kernel_function, x, settings.type != "one-class")
        if not settings.variables_are_points:
            points = points.take(variables.owner, axis=1)
        diagonal = space.diagonal(points)
        return Problem(settings, x, y, weights, space, points, diagonal, *variables, level)

    def with_settings(self, settings: Settings) -> "Problem":
        return Problem.of(settings, self.x, self.y, self.weights)

    @property
    def size(self) -> int:
        return len(self.owner)

    @cached_property
    def groups(self) -> tuple[slice, ...]:
        return (slice(0, self.split), slice(self.split, self.size))[: len(self.totals)]
