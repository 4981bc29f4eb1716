"""What a model says about each row, for the Data tab."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.picture.margin import class_leads
from svmviz.arrays import Bools, Floats, Ints
from svmviz.scene.scene import Scene

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit


@dataclass(frozen=True, eq=False)
class RowResults:
    """Arrays run over the points of `scene`, with NaN where a point has no such value."""

    scene: Scene
    alpha: Floats
    f: Floats
    slack: Floats
    predicted: Ints | None  # a place in the scene's classes, if the model classifies
    wrong: Bools
    over_pairs: bool  # The values are each point's worst among the machines of its class.

    @property
    def support(self) -> Bools:
        is_support: Bools = np.abs(self.alpha) > 0
        return is_support


def _worst_over_pairs(fit: "Fit") -> tuple[Floats, Floats, Floats]:
    """The largest α, the lowest y·f and the largest slack."""
    alpha, slack = np.full((2, len(fit.scene.points)), np.nan)
    for machine in fit.shown_machines:
        rows = fit.rows_of(machine)
        alpha[rows] = np.fmax(alpha[rows], np.abs(machine.coefficients))
        slack[rows] = np.fmax(slack[rows], machine.slack)
    leads = class_leads(fit)
    return alpha, np.where(np.isfinite(leads), leads, np.nan), slack


def row_results(fit: "Fit") -> RowResults | None:
    if fit.model is None or not fit.drawable:
        return None
    if fit.predictor is None:
        alpha, f, slack = _worst_over_pairs(fit)
    elif fit.machine is None:
        f = fit.values
        alpha = slack = np.full(len(f), np.nan)
    else:
        alpha, f, slack = fit.alphas, fit.values, fit.slacks
    predicted = fit.predicted if fit.scene.settings.classifies and fit.model.usable else None
    return RowResults(fit.scene, alpha, f, slack, predicted, fit.wrong, fit.predictor is None)
