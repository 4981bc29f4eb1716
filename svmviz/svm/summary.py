"""What all the machines of a model found, in a few arrays.

Three hundred classes make 45,000 machines. Code that may meet so many reads `Model.summary`, as
even one line of Python for each of `Model.machines` would take longer than their training.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.dual.machine import Machine


@dataclass(frozen=True, eq=False)
class Summary:
    # A column for each training point, with its weight in f for each machine that it takes part
    # in, in the machines' order. For one-vs-one this is the layout of LIBSVM's `dual_coef_`.
    coefficients: Floats
    # The rest have an entry for each machine.
    intercepts: Floats
    steps: Ints
    dual_objectives: Floats
    gaps: Floats

    @staticmethod
    def of(machines: Sequence[Machine], size: int) -> "Summary":
        """`size` is the number of training points."""
        machines_each = sum(len(machine.rows) for machine in machines) // size
        coefficients = np.zeros((machines_each, size))
        if machines_each == len(machines):
            coefficients[:] = [machine.coefficients for machine in machines]
        else:
            filled = np.zeros(size, np.int64)
            for machine in machines:
                coefficients[filled[machine.rows], machine.rows] = machine.coefficients
                filled[machine.rows] += 1
        return Summary(
            coefficients,
            intercepts=np.array([machine.intercept for machine in machines]),
            steps=np.array([machine.steps for machine in machines]),
            dual_objectives=np.array([machine.dual_objective for machine in machines]),
            gaps=np.array([machine.verdict.gap for machine in machines]),
        )
