"""What a model says about each row, for the Data tab."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svmviz.arrays import Bools, Floats, Ints
from svmviz.scene.scene import Scene
from svmviz.svm.dual.machine import Machine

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
    scene = fit.scene
    alpha, margin, slack = np.full((3, len(scene.points)), np.nan)
    test_rows = np.flatnonzero(scene.points.test)
    for predictor in fit.shown:
        rows, f = fit.rows_of(predictor), predictor.values
        if isinstance(predictor, Machine):
            alpha[rows] = np.fmax(alpha[rows], np.abs(predictor.coefficients))
            slack[rows] = np.fmax(slack[rows], predictor.slack)
        held_out = test_rows[np.isin(scene.places[test_rows], predictor.pair)]
        if len(held_out):
            rows = np.concatenate([rows, held_out])
            f = np.concatenate([f, predictor.function(scene.x[held_out])])
        y = np.where(scene.places[rows] == predictor.pair[1], 1, -1)
        margin[rows] = np.fmin(margin[rows], y * f)
    return alpha, margin, slack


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
