"""Support vector regression, where errors within a tube are free. Each point has an α and an α*."""

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.types.base import SvmType, Variables

_OBJECTIVE = (
    r"\sum_i y_i (\alpha_i - \alpha_i^{*}) - \frac{1}{2} \sum_{i,j} (\alpha_i - "
    r"\alpha_i^{*}) (\alpha_j - \alpha_j^{*}) K(x_i, x_j)"
)
_CONSTRAINTS = r"0 \le \alpha_i, \alpha_i^{*} \le C, \quad \sum_i (\alpha_i - \alpha_i^{*}) = 0"


def _with_given_tube(y: Floats, weights: Floats, C: float, epsilon: float) -> Variables:
    n = len(y)
    owner = np.tile(np.arange(n), 2)
    sign = np.repeat([1.0, -1.0], n)
    target = y[owner] - epsilon * sign
    return Variables(owner, sign, target, bound=C * weights[owner], split=2 * n, totals=(0.0,))


def _with_found_tube(y: Floats, weights: Floats, C: float, nu: float) -> Variables:
    """Σα and Σα* are each fixed, and ε is half the gap between the two groups' offsets."""
    half = C * nu * float(weights.sum()) / 2
    return _with_given_tube(y, weights, C, 0.0)._replace(split=len(y), totals=(half, -half))


EPSILON_SVR = SvmType(
    name="svr",
    title="Regression (ε-SVR)",
    short_title="ε-SVR",
    task="regress",
    parameters=("C", "epsilon"),
    slider_ends={"C": ("flat", "few errors")},
    set_up=_with_given_tube,
    objective=_OBJECTIVE + r" - \varepsilon \sum_i (\alpha_i + \alpha_i^{*})",
    constraints=_CONSTRAINTS,
    estimator="sklearn.svm.SVR",
)
NU_SVR = SvmType(
    name="nu-svr",
    title="Regression (ν-SVR)",
    short_title="ν-SVR",
    task="regress",
    parameters=("C", "nu"),
    finds_tube=True,
    slider_ends={"C": ("flat", "few errors")},
    set_up=_with_found_tube,
    objective=_OBJECTIVE,
    constraints=_CONSTRAINTS + r", \quad \sum_i (\alpha_i + \alpha_i^{*}) = C \nu n",
    estimator="sklearn.svm.NuSVR",
)
