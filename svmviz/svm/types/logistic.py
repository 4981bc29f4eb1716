"""Logistic regression, as scikit-learn fits it: a linear model to set beside the SVM."""

import threading
import warnings

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.function import LinearFunction
from svmviz.svm.types.base import Learned, LearnerType

_TOLERANCE = 1e-10  # on the gradient. At scikit-learn's 1e-4 the line would tremble in a drag.
_MOST_STEPS = 300
_LARGE = 100_000  # cells times classes, past which each step is a call of its own, to hear Stop
_MOST_NEWTON_WEIGHTS = 1000  # Newton's method holds a matrix of this size squared.
_ONE_AT_A_TIME = threading.Lock()  # Python's warning filters are shared by all threads.


def _learn(x: Floats, y: Ints, weights: Floats, C: float) -> Learned:
    from sklearn.exceptions import ConvergenceWarning  # It takes a second to import.
    from sklearn.linear_model import LogisticRegression

    classes = np.count_nonzero(np.bincount(y))
    newton = x.shape[1] * classes <= _MOST_NEWTON_WEIGHTS
    steps_per_call = 1 if x.size * classes > _LARGE else _MOST_STEPS
    model = LogisticRegression(
        C=C,
        solver="newton-cholesky" if newton else "newton-cg",
        tol=_TOLERANCE,
        max_iter=steps_per_call,
        warm_start=True,
    )
    centre = x.mean(axis=0)  # This changes only b, and keeps the digits of data far from 0.
    centred, steps, converged = x - centre, 0, False
    while steps < _MOST_STEPS and not converged:
        interrupts.check()
        with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            model.fit(centred, y, sample_weight=weights)
        steps += steps_per_call if caught else int(model.n_iter_.max())
        converged = not any(each.category is ConvergenceWarning for each in caught)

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
