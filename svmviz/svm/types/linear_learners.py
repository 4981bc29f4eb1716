"""What the types that wrap one of scikit-learn's linear classifiers share."""

import threading
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.function import LinearFunction

_ONE_AT_A_TIME = threading.Lock()  # Python's warning filters are shared by all threads.


def fit_quietly(model: Any, x: Floats, y: Ints, weights: Floats) -> list[type[Warning]]:
    """Returns the kind of each warning that it gave, and shows none of them."""
    with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.fit(x, y, sample_weight=weights)
    return [each.category for each in caught]


def score_differences(classes: Ints, w: Floats, b: Floats) -> Callable[[int, int], LinearFunction]:
    """f for a pair of classes, from each class's score w·x + b. The highest score wins the vote."""
    if len(classes) == 2:  # scikit-learn then keeps only the second class's score.
        w, b = np.vstack([0 * w, w]), np.append(0.0, b)

    def function_for(negative: int, positive: int) -> LinearFunction:
        first, second = classes.searchsorted([negative, positive])
        return LinearFunction(w[second] - w[first], float(b[second] - b[first]))

    return function_for
