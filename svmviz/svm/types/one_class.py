"""The one-class SVM: a boundary that leaves at most a share ν of the points outside."""

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.types.base import SvmType, Variables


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
    estimator="sklearn.svm.OneClassSVM",
)
