"""Logistic regression, as scikit-learn fits it: a linear model to set beside the SVM."""

import threading
import warnings
from typing import TYPE_CHECKING

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.function import LinearFunction
from svmviz.svm.types.base import Learned, LearnerType

if TYPE_CHECKING:
    from sklearn.linear_model import LogisticRegression

_TOLERANCE = 1e-10  # on the gradient. At scikit-learn's 1e-4 the line would tremble in a drag.
_MOST_STEPS = 300
_LARGE = 100_000  # cells times classes, past which each step is a call of its own, to hear Stop
_MOST_NEWTON_WEIGHTS = 1000  # Newton's method holds a matrix of this size squared.
_ONE_AT_A_TIME = threading.Lock()  # Python's warning filters are shared by all threads.


def _run(model: "LogisticRegression", x: Floats, y: Ints, weights: Floats) -> tuple[bool, int]:
    """Go on from the model's present weights. Returns whether it converged, and the steps made."""
    from sklearn.exceptions import ConvergenceWarning

    steps, converged = 0, False
    while steps < _MOST_STEPS and not converged:
        interrupts.check()
        with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model.fit(x, y, sample_weight=weights)
        steps += model.max_iter if caught else int(model.n_iter_.max())
        converged = not any(each.category is ConvergenceWarning for each in caught)
    return converged, steps


def _learn(x: Floats, y: Ints, weights: Floats, C: float) -> Learned:
    from sklearn.linear_model import LogisticRegression  # It takes a second to import.

    classes = np.count_nonzero(np.bincount(y))
    newton = x.shape[1] * classes <= _MOST_NEWTON_WEIGHTS
    model = LogisticRegression(
        C=C,
        solver="newton-cholesky" if newton else "newton-cg",
        tol=_TOLERANCE,
        max_iter=1 if x.size * classes > _LARGE else _MOST_STEPS,
        warm_start=True,
    )
    centre = x.mean(axis=0)  # This changes only b, and keeps the digits of data far from 0.
    centred = x - centre
    converged, steps = _run(model, centred, y, weights)
    if newton and not converged:  # It gives up on separable data with a large C.
        converged, more_steps = _run(model.set_params(solver="newton-cg"), centred, y, weights)
        steps += more_steps

    w, b = model.coef_, model.intercept_ - model.coef_ @ centre
    if classes == 2:  # scikit-learn then keeps only the second class's score.
        w, b = np.vstack([0 * w, w]), np.append(0.0, b)

    def function_for(negative: int, positive: int) -> LinearFunction:
        """The log of the odds of one class against the other."""
        first, second = model.classes_.searchsorted([negative, positive])
        return LinearFunction(w[second] - w[first], float(b[second] - b[first]))

    return Learned(function_for, converged, steps)


LOGISTIC = LearnerType(
    name="logistic",
    title="Logistic regression",
    short_title="Logistic",
    task="classify",
    parameters=("C",),
    slider_ends={"C": ("gentle", "steep")},
    takes_weights=True,
    learn=_learn,
    estimator="sklearn.linear_model.LogisticRegression",
    estimator_keywords={"solver": "newton-cholesky", "tol": _TOLERANCE},
)
