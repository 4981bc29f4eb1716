"""C-SVC: the widest margin, at a cost of C for each unit of slack."""

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.types.base import SvmType, Variables
from svmviz.svm.types.primal import F_AT_POINT, HALF_NORM, POINT, Primal

QUADRATIC_TERM = r"\frac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j K(x_i, x_j)"
STATIONARY_IN_W_AND_B = (
    ("w", rf"w = \sum_i \alpha_i y_i {POINT}"),
    ("b", r"\sum_i \alpha_i y_i = 0"),
)

_HARD_PRIMAL = Primal(
    aim=(
        r"The margin is $2 / \| w \|$ wide, so the widest one has the shortest $w$. "
        "No point may lie inside it."
    ),
    objective=HALF_NORM,
    constraints=rf"y_i ({F_AT_POINT}) \ge 1",
    multipliers=r"\alpha_i",
    penalties=rf"- \sum_i \alpha_i [y_i ({F_AT_POINT}) - 1]",
    stationary=STATIONARY_IN_W_AND_B,
)
_PRIMAL = Primal(
    aim=(
        r"The margin is $2 / \| w \|$ wide, so a wide one has a short $w$. A point may fall "
        r"short of its margin by a slack $\xi_i$, which costs $C$ for each unit."
    ),
    objective=rf"{HALF_NORM} + «C» \sum_i \xi_i",
    constraints=rf"y_i ({F_AT_POINT}) \ge 1 - \xi_i, \quad \xi_i \ge 0",
    multipliers=r"\alpha_i, \mu_i",
    penalties=rf"- \sum_i \alpha_i [y_i ({F_AT_POINT}) - 1 + \xi_i] - \sum_i \mu_i \xi_i",
    stationary=(*STATIONARY_IN_W_AND_B, (r"\xi_i", r"\alpha_i = «C» - \mu_i \le «C»")),
)


def _set_up(y: Floats, weights: Floats, C: float) -> Variables:
    n = len(y)
    return Variables(np.arange(n), sign=y, target=y, bound=C * weights, split=n, totals=(0.0,))


C_SVC = SvmType(
    name="c-svc",
    title="Classifier (C-SVC)",
    short_title="C-SVC",
    task="classify",
    parameters=("C",),
    takes_weights=True,
    has_hard_margin=True,
    set_up=_set_up,
    objective=rf"\sum_i \alpha_i - {QUADRATIC_TERM}",
    constraints=r"0 \le \alpha_i \le C, \quad \sum_i \alpha_i y_i = 0",
    primal=_PRIMAL,
    hard_primal=_HARD_PRIMAL,
    estimator="sklearn.svm.SVC",
)
