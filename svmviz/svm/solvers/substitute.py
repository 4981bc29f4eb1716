"""Easier settings, whose model stands in where double precision cannot reach the one asked for.

The rounding error in f grows with C and with the kernel's values, while the boundary settles down.
So the model for the largest C that can be solved is usually a good picture of any larger one.
"""

import math
from dataclasses import replace

from svmviz.arrays import EPS
from svmviz.svm.dual.problem import Problem
from svmviz.svm.parameters import SMALLEST_C
from svmviz.svm.settings import Settings
from svmviz.svm.types.nu_svc import largest_nu

_TOLERABLE_ROUNDING = 1e-4  # in f, as a share of its natural size: far below a pixel
# Each attempt changes C or ν at least this many times. Smaller factors find a closer model, but
# take more attempts.
_C_FACTOR = 100
_NU_FACTOR = 1.5


def easier(problem: Problem, unit: float) -> Settings | None:
    """The settings to try next, if any. `unit` is the natural size of f."""
    settings = problem.settings
    if settings.kind.finds_margin:
        most = largest_nu(problem.sign, problem.bound)
        nu = min(most, float(f"{_NU_FACTOR * settings.nu:.2g}"))
        return replace(settings, nu=nu) if nu > settings.nu else None
    if "C" not in settings.parameters:
        return None
    rounding_per_c = EPS * float(abs(problem.diagonal).sum())
    safe = 10.0 ** math.floor(math.log10(_TOLERABLE_ROUNDING * unit / rounding_per_c))
    cost = min(safe, settings.C / _C_FACTOR)
    return replace(settings, C=cost) if cost >= SMALLEST_C else None
