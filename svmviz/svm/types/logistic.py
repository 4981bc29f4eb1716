"""Logistic regression, as scikit-learn fits it: a linear model to set beside the SVM."""

from typing import TYPE_CHECKING

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.types.base import Learned, LearnerType
from svmviz.svm.types.linear_learners import fit_quietly, score_differences

if TYPE_CHECKING:
    from sklearn.linear_model import LogisticRegression

_TOLERANCE = 1e-10  # on the gradient. At scikit-learn's 1e-4 the line would tremble in a drag.
_MOST_STEPS = 300
_LARGE = 100_000  # cells times classes, past which each step is a call of its own, to hear Stop
_MOST_NEWTON_WEIGHTS = 1000  # Newton's method holds a matrix of this size squared.


def _run(model: "LogisticRegression", x: Floats, y: Ints, weights: Floats) -> tuple[bool, int]:
    """Go on from the model's present weights. Returns whether it converged, and the steps made."""
    from sklearn.exceptions import ConvergenceWarning

    steps, converged = 0, False
    while steps < _MOST_STEPS and not converged:
        interrupts.check()
        caught = fit_quietly(model, x, y, weights)
        steps += model.max_iter if caught else int(model.n_iter_.max())
        converged = ConvergenceWarning not in caught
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
    # The difference of two scores is the log of the odds of one class against the other.
    return Learned(score_differences(model.classes_, w, b), converged, steps)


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
