"""The answers that get scored: a model's, and those of the guess that it has to beat."""

from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.scoring.metrics import Answers
from svmviz.arrays import Bools, Floats, Ints
from svmviz.numerals import class_label
from svmviz.scene.scene import Scene

if TYPE_CHECKING:  # The window imports this file before numba is loaded.
    from svmviz.analysis.fit import Fit

_LONGEST_NAME = 16  # characters of a class's name that fit beside a score


def _truth(scene: Scene) -> Ints | Floats:
    return scene.variables[:, -1] if scene.settings.regresses else scene.places


def answers_of(fit: "Fit", among: Bools) -> Answers:
    """What the whole model says of those points, whichever pair of classes is in focus."""
    assert fit.model
    truth = _truth(fit.scene)[among]
    if fit.scene.settings.regresses:
        return Answers(truth, fit.values[among])
    values = fit.values[among] if len(fit.model.predictors) == 1 else None
    return Answers(truth, fit.predicted[among], values, fit.model.classes)


def baseline_answers(scene: Scene) -> Answers:
    """For the training points: always their commonest class, or in regression their mean."""
    truth = _truth(scene)[scene.training_rows]
    if scene.settings.regresses:
        return Answers(truth, np.full(len(truth), truth.mean()))
    sizes = np.bincount(truth)
    commonest = np.full(len(truth), sizes.argmax())
    return Answers(truth, commonest, np.zeros(len(truth)), sizes.nonzero()[0])


def baseline_name(scene: Scene, baseline: Answers) -> str:
    if scene.settings.regresses:
        return "always the mean"
    name = class_label(scene.classes[int(baseline.predicted[0])].name)
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME - 1] + "…"
    return f"always “{name}”"
