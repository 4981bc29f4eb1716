"""The one-class SVM: a boundary that leaves at most a share ν of the points outside."""

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.types.base import SvmType, Variables
from svmviz.svm.types.primal import F_AT_POINT, HALF_NORM, POINT, Primal

_PRIMAL = Primal(
    aim=(
        r"The boundary $f = 0$ is pushed as far from the origin as it can be. A point may lie "
        r"outside it by a slack $\xi_i$. Many books write $-\rho$ for $b$."
    ),
    objective=rf"{HALF_NORM} + «nu» «n» b + \sum_i \xi_i",
    constraints=rf"{F_AT_POINT} \ge -\xi_i, \quad \xi_i \ge 0",
    multipliers=r"\alpha_i, \mu_i",
    penalties=rf"- \sum_i \alpha_i [{F_AT_POINT} + \xi_i] - \sum_i \mu_i \xi_i",
    stationary=(
        ("w", rf"w = \sum_i \alpha_i {POINT}"),
        ("b", r"\sum_i \alpha_i = \nu n"),
        (r"\xi_i", r"\alpha_i = 1 - \mu_i \le 1"),
    ),
)


def _set_up(y: Floats, weights: Floats, nu: float) -> Variables:
    n, total = len(y), nu * float(weights.sum())
    return Variables(
        np.arange(n), sign=np.ones(n), target=np.zeros(n), bound=weights, split=n, totals=(total,)
    )


ONE_CLASS = SvmType(
    name="one-class",
    title="Outliers (one-class)",
    short_title="One-class",
    task="outliers",
    parameters=("nu",),
    set_up=_set_up,
    objective=r"- \frac{1}{2} \sum_{i,j} \alpha_i \alpha_j K(x_i, x_j)",
    constraints=r"0 \le \alpha_i \le 1, \quad \sum_i \alpha_i = \nu n",
    primal=_PRIMAL,
    estimator="sklearn.svm.OneClassSVM",
)
