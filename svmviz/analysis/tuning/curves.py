"""How a model changes along one setting, while the others stay as they are."""

import math
from dataclasses import replace

import numpy as np

from svmviz.analysis.fit import Fit, fit_scene
from svmviz.analysis.scoring.metrics import Metric
from svmviz.analysis.scoring.summary import margin_width
from svmviz.analysis.tuning.grid import Axis
from svmviz.analysis.tuning.trials import Fold, for_search, mean_of
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts
from svmviz.svm.settings import Settings


def _training_score(fit: Fit, metric: Metric) -> float:
    scene, rows = fit.scene, fit.scene.training_rows
    if scene.settings.regresses:
        return metric.score(scene.variables[rows, -1], fit.values[rows])
    values = fit.values[rows] if metric.needs_values else None
    return metric.score(scene.places[rows], fit.predicted[rows], values)


class Curves:
    """They pass through the very settings in use. A value is NaN until it is known."""

    def __init__(self, settings: Settings, axis: Axis) -> None:
        self.settings, self.axis = settings, axis
        own = getattr(settings, axis.name)
        # The charts' axis is logarithmic, and has no place for 0 or for a hard margin.
        self.values = sorted(value for value in {*axis.values, own} if 0 < value < math.inf)
        self.support, self.width, self.train, self.held_out = np.full((4, len(self.values)), np.nan)
        self.complete = False

    def trace(self, scene: Scene, folds: list[Fold], metric: Metric) -> None:
        series = [self.settings.with_value(self.axis.name, value) for value in self.values]
        self._train(scene, series, metric)
        self._cross_validate(folds, [for_search(each) for each in series], metric)
        self.complete = True

    def _train(self, scene: Scene, series: list[Settings], metric: Metric) -> None:
        """With the fits that the window itself would show."""
        warm_starts = None
        for place, settings in enumerate(series):
            interrupts.check()
            fit = fit_scene(replace(scene, settings=settings), warm_starts, watch=lambda _: False)
            warm_starts = fit.warm_starts()
            if fit.model and fit.model.usable and not fit.model.verdict.substitute:
                self.support[place] = len(fit.model.support) if settings.is_svm else np.nan
                self.width[place] = margin_width(fit) or np.nan
                self.train[place] = _training_score(fit, metric)

    def _cross_validate(self, folds: list[Fold], series: list[Settings], metric: Metric) -> None:
        if self.axis.name == "C":
            by_fold = [fold.trials(series, metric) for fold in folds]
            self.held_out[:] = [mean_of(trials).score for trials in zip(*by_fold, strict=True)]
            return
        for place, settings in enumerate(series):
            trials = [fold.trials([settings], metric)[0] for fold in folds]
            self.held_out[place] = mean_of(trials).score
