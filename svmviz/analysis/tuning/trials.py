"""Training on one fold at a series of settings, and scoring each model on the held-out rows."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svmviz.analysis.fit import training_data
from svmviz.analysis.scoring.metrics import Metric
from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.scene.settings.threshold import threshold_of
from svmviz.svm import interrupts
from svmviz.svm.multiclass import ONE_VS_ONE, Scheme
from svmviz.svm.settings import LIBSVM_TOL, Settings
from svmviz.svm.solvers import cost_path
from svmviz.svm.train import problems, train, warm_starts_of


class Trial(NamedTuple):
    """What one setting gave."""

    score: float  # NaN if there was no model
    support: int  # support vectors, summed over the machines


NO_MODEL = Trial(math.nan, 0)


def for_search(settings: Settings) -> Settings:
    """A score needs no certificate, and does not depend on the solver."""
    return replace(settings, solver="auto", tol=LIBSVM_TOL, max_iter=None)


def mean_of(trials: Sequence[Trial]) -> Trial:
    """One setting's mean score over the folds, with the support vectors of them all."""
    score = sum(each.score for each in trials) / len(trials)
    return Trial(score, sum(each.support for each in trials))


@dataclass(frozen=True, eq=False)
class Fold:
    """What the model sees of a fold's training rows, and the rows that it is scored on."""

    x: Floats
    y: Floats | Ints
    weights: Floats | None
    scored_x: Floats
    truth: Floats | Ints  # classes, or targets in the data's own units
    classes: Ints | None  # None in regression
    target_scaling: tuple[float, float]  # the mean and spread that give f the data's own units
    threshold: float = 0.0
    scheme: Scheme = ONE_VS_ONE

    @staticmethod
    def of(scene: Scene) -> "Fold":
        """From a scene whose test points are the held-out rows."""
        scored_rows = scene.points.test
        x, y, weights = training_data(scene, scene.training_rows)
        scored_x = scene.x[scored_rows]
        if scene.settings.classifies:
            classes = np.unique(y).astype(np.int64)
            truth, threshold = scene.places[scored_rows], threshold_of(scene)
            scheme = scene.settings.scheme(len(classes))
            return Fold(x, y, weights, scored_x, truth, classes, (0.0, 1.0), threshold, scheme)
        scaling = (scene.scaling.mean[-1], scene.scaling.spread[-1]) if scene.scaling else (0, 1)
        return Fold(x, y, weights, scored_x, scene.variables[scored_rows, -1], None, scaling)

    def score(self, values: Floats, metric: Metric) -> float:
        """`values` holds f at the scored rows, with a row for each machine."""
        if self.classes is None:
            mean, spread = self.target_scaling
            return metric.score(self.truth, values[0] * spread + mean)
        winners, _ = self.scheme.elect(values - self.threshold, len(self.classes))
        return metric.score(self.truth, self.classes[winners], values[0], self.classes)

    def trials(self, series: list[Settings], metric: Metric) -> list[Trial]:
        """The settings differ only in C, which rises, or in ν."""
        if cost_path.suits(series[0]):
            return self._on_one_matrix(series, metric)
        return list(self._one_by_one(series, metric))

    def _one_by_one(self, series: list[Settings], metric: Metric) -> Iterator[Trial]:
        data, warm_starts = (self.x, self.y, self.weights), None
        for settings in series:
            interrupts.check()
            try:  # With a watcher it stays on this thread. The search uses every core already.
                model = train(settings, *data, warm_starts=warm_starts, watch=lambda _: False)
            except InputError:
                yield NO_MODEL
                continue
            warm_starts = warm_starts_of(model)
            if not model.usable or model.verdict.substitute:
                yield NO_MODEL
                continue
            values = np.array([each.function(self.scored_x) for each in model.predictors])
            support = sum(int(np.count_nonzero(each.coefficients)) for each in model.machines)
            yield Trial(self.score(values, metric), support)

    def _on_one_matrix(self, series: list[Settings], metric: Metric) -> list[Trial]:
        costs = [each.C for each in series]
        try:
            machines = problems(series[0], self.x, self.y, self.weights)
        except InputError:
            return [NO_MODEL] * len(series)
        values = np.empty((len(costs), len(machines), len(self.scored_x)))
        support = np.zeros(len(costs), np.int64)
        solved = np.ones(len(costs), bool)
        for machine, (_, rows, problem) in enumerate(machines):
            coefficients = np.zeros((len(costs), len(rows)))
            offsets = np.zeros((len(costs), 1))
            for place, solution in enumerate(cost_path.solutions(problem, costs)):
                if solution is None:
                    solved[place] = False
                else:
                    coefficients[place], offsets[place] = solution
            support += np.count_nonzero(coefficients, axis=1)

            used = np.flatnonzero(coefficients.any(axis=0))
            values[:, machine] = offsets
            if len(used):
                space = problem.space
                kernel = space.matrix(space.embed(self.scored_x), problem.points.take(used, 1))
                values[:, machine] += coefficients[:, used] @ kernel
        return [
            Trial(self.score(values[place], metric), int(support[place]))
            if solved[place]
            else NO_MODEL
            for place in range(len(costs))
        ]
