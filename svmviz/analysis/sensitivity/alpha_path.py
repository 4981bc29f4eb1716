"""Every point's α as C rises, with all the other settings as they are."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.analysis.fit import NO_ALPHA, Fit
from svmviz.analysis.records import CHOOSE_A_MACHINE
from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.svm import interrupts
from svmviz.svm.parameters import PARAMETERS
from svmviz.svm.train import train, warm_starts_of

MOST_POINTS = 2000  # of the machine. A sample would not do, as each α depends on all the points.
_PER_DECADE = 10  # values of C. The paths bend between them, but by too little to see.


@dataclass(frozen=True, eq=False)
class AlphaPaths:
    costs: Floats  # the values of C that could be solved, rising
    ids: Ints  # of the machine's points
    alphas: Floats  # a row for each point and a column for each C; in regression |α − α*|
    weights: Floats  # by point, the factor on C in its bound

    @property
    def shares(self) -> Floats:
        """Each α as a share of its bound."""
        return self.alphas / np.outer(self.weights, self.costs)


def refusal(fit: Fit) -> str:
    """Why it has no paths, or nothing if it has."""
    settings = fit.scene.settings
    if not settings.is_svm:
        return NO_ALPHA
    if "C" not in settings.parameters:
        return "This model has no C. Choose C-SVC or a regression to see the paths."
    if fit.model is None:
        return fit.notice.text if fit.notice else "There is no model."
    if fit.machine is None:
        return f"Each machine has its own α. {CHOOSE_A_MACHINE}"
    if len(fit.machine.rows) > MOST_POINTS:
        return f"The paths are worked out for up to {MOST_POINTS:,} training points."
    return ""


def costs_around(cost: float) -> Floats:
    """The slider's range, widened by whole powers of ten to take in a C that was typed."""
    low, high = PARAMETERS["C"].slider
    if math.isfinite(cost):
        low, high = min(low, cost), max(high, cost)
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    return 10.0 ** (np.arange(first * _PER_DECADE, last * _PER_DECADE + 1) / _PER_DECADE)


def alpha_paths(fit: Fit) -> AlphaPaths:
    """For a fit without a `refusal`. Each C starts from the last, until one cannot be solved."""
    machine, scene = fit.machine, fit.scene
    assert machine
    y = (machine.targets > 0).astype(np.int64) if scene.settings.classifies else machine.targets
    weights, costs = machine.problem.weights, costs_around(scene.settings.C)
    columns, warm_starts = [], None
    for cost in costs.tolist():
        interrupts.check()
        settings = replace(scene.settings, C=cost, solver="auto", tol=None, max_iter=None)
        model = train(settings, machine.x, y, weights, warm_starts=warm_starts)
        if not model.verdict.solved:
            break
        columns.append(np.abs(model.machines[0].coefficients))
        warm_starts = warm_starts_of(model)
    if not columns:
        raise InputError(model.verdict.message)
    ids = scene.points.ids[fit.rows_of(machine)]
    return AlphaPaths(costs[: len(columns)], ids, np.column_stack(columns), weights)
