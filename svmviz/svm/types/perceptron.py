"""The perceptron, as scikit-learn fits it: any line without errors will do, however narrowly."""

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.types.base import Learned, LearnerType
from svmviz.svm.types.linear_learners import fit_quietly, score_differences


def _learn(x: Floats, y: Ints, weights: Floats) -> Learned:
    from sklearn.linear_model import Perceptron  # It takes a second to import.

    interrupts.check()
    model = Perceptron()  # Its default seed fixes the order in which it visits the points.
    fit_quietly(model, x, y, weights)
    errors = np.count_nonzero(model.predict(x) != y)
    shortfall = ""
    if errors:
        shortfall = (
            "The perceptron stopped with errors, as its last passes over the points gained "
            "nothing. Its line is the last that it tried, and may not be the best."
        )
    function_for = score_differences(model.classes_, model.coef_, model.intercept_)
    return Learned(function_for, steps=int(model.n_iter_), shortfall=shortfall)


PERCEPTRON = LearnerType(
    name="perceptron",
    title="Perceptron",
    short_title="Perceptron",
    task="classify",
    parameters=(),
    takes_weights=True,
    learn=_learn,
    estimator="sklearn.linear_model.Perceptron",
)
