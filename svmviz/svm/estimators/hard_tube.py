"""ε-SVR with C = ∞, in which every point must lie within the tube.

A solution in which no α reaches C stays the solution for any larger C. So C is raised until that
is so. If no tube holds all the points, some α reaches every C.
"""

from dataclasses import replace

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.errors import NotSeparableError
from svmviz.svm.model import Model
from svmviz.svm.parameters import SMALLEST_C
from svmviz.svm.settings import Settings
from svmviz.svm.train import Watch, train

# Multiples of the α with which one point alone could span the range of y. Beyond the last, the
# rounding in f would be as large as the usual tolerance.
_COSTS = (1e2, 1e5, 1e8, 1e11)
_LARGEST_C = 1 / SMALLEST_C / 2


def train_without_slack(
    settings: Settings, x: Floats, y: Floats | Ints, watch: Watch | None
) -> Model:
    """Weights only multiply C, so they play no part."""
    largest_value = float(np.abs(settings.kernel_function.diagonal(x)).max()) or 1.0
    natural_alpha = (float(np.ptp(y)) or 1.0) / largest_value
    for multiple in _COSTS:
        cost = min(max(multiple * natural_alpha, SMALLEST_C), _LARGEST_C)
        model = train(replace(settings, C=cost), x, y, watch=watch)
        verdict = model.verdict
        if verdict.status == "beyond-precision":
            break
        if not verdict.converged or not model.machines[0].at_bound.any():
            return model
    raise NotSeparableError(
        "No function of this kernel that double precision can resolve keeps every point within ε. "
        "Raise ε, or choose a finite C."
    )
