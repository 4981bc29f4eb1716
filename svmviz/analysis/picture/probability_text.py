"""What the legend, the hover card and the status bar say about probabilities."""

from typing import TYPE_CHECKING

import numpy as np

from svmviz.arrays import Floats
from svmviz.numerals import class_label

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

PENDING = "Tint by f; probabilities to follow"
_MOST_CLASSES = 3  # that a line names
_SUREST = 0.999  # A sigmoid from a few hundred rows cannot tell anything closer to certainty.


def _percent(chance: float) -> str:
    if chance > _SUREST:
        return f"over {_SUREST:.1%}"
    if chance < 1 - _SUREST:
        return f"under {1 - _SUREST:.1%}"
    return f"{chance:.1%}"


def _name(fit: "Fit", place: int) -> str:
    return class_label(fit.scene.classes[place].name)


def _subject(fit: "Fit") -> str:
    """Whose probability the one predictor on show gives."""
    assert fit.model and fit.predictor
    negative, positive = fit.names_of(fit.predictor)
    if len(fit.model.predictors) == 1:
        return positive
    return f"{positive} against {negative}"


def about_tint(fit: "Fit") -> str:
    if fit.predictor is None:
        return "Tint: lead in probability over the next class"
    return f"Probability of {_subject(fit)}, from 0 to 1"


def about_value(fit: "Fit", f: float) -> list[str]:
    """A line for that f of the one predictor on show, or none if the fit is not calibrated."""
    if fit.calibration is None or fit.predictor is None:
        return []
    chance = fit.calibration.sigmoid_of(fit.predictor)(np.array([f]))[0]
    return [f"Probability of {_subject(fit)}: {_percent(chance)}"]


def about_input(fit: "Fit", x: Floats) -> list[str]:
    """A line for the one scaled input x, or none if the fit is not calibrated."""
    if fit.calibration is None or not fit.drawable:
        return []
    if fit.predictor:
        return about_value(fit, fit.predictor.function(x[None])[0])
    chances = fit.calibration.probabilities(x[None])[0]
    likeliest = np.argsort(-chances)[:_MOST_CLASSES]
    parts = [f"{_name(fit, fit.calibration.classes[k])} {_percent(chances[k])}" for k in likeliest]
    return [f"Probability: {', '.join(parts)}"]
