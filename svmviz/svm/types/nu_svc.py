"""ν-SVC: at most a share ν of the points have slack, and at least ν are support vectors."""

import math

import numpy as np

from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.svm.types.base import SvmType, Variables
from svmviz.svm.types.c_svc import QUADRATIC_TERM

_ROUNDING = 1e-14  # by which ν may exceed the largest feasible one


def largest_nu(y: Floats, weights: Floats) -> float:
    """Each class must carry half of Σα = νn, with no α above its weight."""
    return 1 - abs(float(weights @ y)) / float(weights.sum())


def _set_up(y: Floats, weights: Floats, nu: float) -> Variables:
    most = largest_nu(y, weights)
    if nu > most + _ROUNDING:
        rounded_down = math.floor(most * 1e4 + 1e-9) / 1e4 or most
        raise InputError(
            f"ν can be {rounded_down:.4g} at most here: twice the smaller class's share.",
            "lower-nu",
        )
    owner = np.argsort(y < 0, kind="stable")  # The positive class is the first group.
    half = min(nu, most) * float(weights.sum()) / 2
    return Variables(
        owner,
        sign=y[owner],
        target=np.zeros(len(y)),
        bound=weights[owner],
        split=int(np.count_nonzero(y > 0)),
        totals=(half, -half),
    )


NU_SVC = SvmType(
    name="nu-svc",
    title="Classifier (ν-SVC)",
    short_title="ν-SVC",
    task="classify",
    parameters=("nu",),
    finds_margin=True,
    set_up=_set_up,
    objective=f"- {QUADRATIC_TERM}",
    constraints=(
        r"0 \le \alpha_i \le 1 / \rho, \quad \sum_i \alpha_i y_i = 0, "
        r"\quad \sum_i \alpha_i = \nu n / \rho"
    ),
    estimator="sklearn.svm.NuSVC",
)
