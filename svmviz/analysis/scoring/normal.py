"""The linear kernel's w, free of rounding error where it should be 0."""

import numpy as np

from svmviz.arrays import EPS, Floats
from svmviz.svm.exact.machine import ExactMachine
from svmviz.svm.model import Machine

_CANCELLED = 1e-9  # A sum below this share of its terms' sizes may be the solver's error alone.


def normal(machine: Machine) -> Floats:
    """w in the units that the solver sees."""
    if isinstance(machine, ExactMachine):
        return np.array(machine.solution.w, float)
    function = machine.function
    size = np.abs(function.w)
    terms = np.abs(function.support * function.weights).sum(axis=1)
    # With a huge C a true w is also tiny beside its terms, but then it has an effect on f.
    effect = size * np.abs(function.support).max(axis=1, initial=0.0)
    without_effect = (size <= _CANCELLED * terms) & (effect <= machine.precision)
    return np.where(without_effect | (size <= 4 * EPS * terms), 0.0, function.w)
