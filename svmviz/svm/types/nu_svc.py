"""ν-SVC: at most a share ν of the points have slack, and at least ν are support vectors."""

import math

import numpy as np

from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.svm.types.base import SvmType, Variables
from svmviz.svm.types.c_svc import QUADRATIC_TERM, STATIONARY_IN_W_AND_B
from svmviz.svm.types.primal import F_AT_POINT, HALF_NORM, Primal

_ROUNDING = 1e-14  # by which ν may exceed the largest feasible one

_PRIMAL = Primal(
    aim=(
        r"The margin's height $\rho$ is a variable too, and $\nu$ rewards a high one. "
        r"A point may fall short of it by a slack $\xi_i$."
    ),
    objective=rf"{HALF_NORM} - «nu» «n» \rho + \sum_i \xi_i",
    constraints=rf"y_i ({F_AT_POINT}) \ge \rho - \xi_i, \quad \xi_i \ge 0",
    multipliers=r"\alpha_i, \mu_i",
    penalties=rf"- \sum_i \alpha_i [y_i ({F_AT_POINT}) - \rho + \xi_i] - \sum_i \mu_i \xi_i",
    stationary=(
        *STATIONARY_IN_W_AND_B,
        (r"\xi_i", r"\alpha_i = 1 - \mu_i \le 1"),
        (r"\rho", r"\sum_i \alpha_i = \nu n"),
    ),
)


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
    primal=_PRIMAL,
    estimator="sklearn.svm.NuSVC",
)
