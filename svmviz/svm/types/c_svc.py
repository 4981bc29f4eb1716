"""C-SVC: the widest margin, at a cost of C for each unit of slack."""

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.types.base import SvmType, Variables

QUADRATIC_TERM = r"\frac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j K(x_i, x_j)"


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
    estimator="sklearn.svm.SVC",
)
