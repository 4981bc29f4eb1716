"""Support vector regression, where errors within a tube are free. Each point has an α and an α*."""

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.types.base import SvmType, Variables
from svmviz.svm.types.primal import F_AT_POINT, HALF_NORM, POINT, Primal

_OBJECTIVE = (
    r"\sum_i y_i (\alpha_i - \alpha_i^{*}) - \frac{1}{2} \sum_{i,j} (\alpha_i - "
    r"\alpha_i^{*}) (\alpha_j - \alpha_j^{*}) K(x_i, x_j)"
)
_CONSTRAINTS = r"0 \le \alpha_i, \alpha_i^{*} \le C, \quad \sum_i (\alpha_i - \alpha_i^{*}) = 0"

_PRIMAL = Primal(
    aim=(
        r"A short $w$ makes $f$ flat. Errors up to $\varepsilon$ are free. A point above the tube "
        r"has a slack $\xi_i$ and one below it a slack $\xi_i^{*}$, which cost $C$ for each unit."
    ),
    objective=rf"{HALF_NORM} + «C» \sum_i (\xi_i + \xi_i^{{*}})",
    constraints=(
        rf"y_i - ({F_AT_POINT}) \le \varepsilon + \xi_i, \quad "
        rf"{F_AT_POINT} - y_i \le \varepsilon + \xi_i^{{*}}, \quad \xi_i, \xi_i^{{*}} \ge 0"
    ),
    multipliers=r"\alpha_i, \alpha_i^{*}, \mu_i, \mu_i^{*}",
    penalties=(
        rf"- \sum_i \alpha_i [\varepsilon + \xi_i - y_i + {F_AT_POINT}] "
        rf"- \sum_i \alpha_i^{{*}} [\varepsilon + \xi_i^{{*}} + y_i - ({F_AT_POINT})] "
        r"- \sum_i (\mu_i \xi_i + \mu_i^{*} \xi_i^{*})"
    ),
    stationary=(
        ("w", rf"w = \sum_i (\alpha_i - \alpha_i^{{*}}) {POINT}"),
        ("b", r"\sum_i (\alpha_i - \alpha_i^{*}) = 0"),
        (r"\xi_i", r"\alpha_i = C - \mu_i \le C"),
        (r"\xi_i^{*}", r"\alpha_i^{*} = C - \mu_i^{*} \le C"),
    ),
)
_NU_PRIMAL = _PRIMAL._replace(
    aim=rf"{_PRIMAL.aim} Here $\varepsilon$ is a variable too, and $\nu$ sets its price.",
    objective=rf"{_PRIMAL.objective} + «C» «nu» «n» \varepsilon",
    stationary=(
        *_PRIMAL.stationary,
        (r"\varepsilon", r"\sum_i (\alpha_i + \alpha_i^{*}) = C \nu n"),
    ),
)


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
    primal=_PRIMAL,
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
    primal=_NU_PRIMAL,
    estimator="sklearn.svm.NuSVR",
)
