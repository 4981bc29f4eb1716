"""A trained model's answers for rows that are no part of its scene."""

from dataclasses import dataclass

import numpy as np

from svmviz.analysis.fit import Fit
from svmviz.arrays import Bools, Floats, Ints
from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts
from svmviz.svm.model import Model

# Cells that are encoded at once. More would hold more memory, and fewer would idle the cores.
_MOST_CELLS = 1_000_000
_OUTLIER_NAMES = ("outlier", "inside")


@dataclass(frozen=True, eq=False)
class Prediction:
    """Each array has a value for each row. It means nothing where the row is not `answered`."""

    answered: Bools
    names: tuple[str, ...]  # of the possible answers. Regression has none.
    places: Ints  # the answer, as a place in `names`
    f: Floats | None  # of a model with one predictor. In regression it is the answer.
    probabilities: dict[str, Floats]  # by class name, if they were asked for


def usable_model(fit: Fit) -> Model:
    if not fit.model or not fit.model.usable:
        reason = fit.notice.text if fit.notice else ""
        raise InputError(f"There is no model to use. {reason}".strip())
    return fit.model


def _answer_names(scene: Scene) -> tuple[str, ...]:
    if scene.settings.classifies:
        return tuple(category.name for category in scene.classes)
    return () if scene.settings.regresses else _OUTLIER_NAMES


def _complete(scene: Scene, features: Floats) -> Bools:
    """The rows that have each value which the model reads and does not fill in."""
    required = sorted(set(scene.input_columns) & set(scene.choice.required))
    return np.logical_not(np.isnan(features)[:, required].any(axis=1))


def _places(fit: Fit, model: Model, values: Floats) -> Ints:
    """The answers, from f with a row for each predictor."""
    if len(values) > 1:
        return model.winners(values)
    predictor, f = model.predictors[0], values[0]
    if fit.scene.settings.classifies:
        negative, positive = predictor.pair
        return np.where(f > fit.threshold, positive, negative)
    # A point within rounding of a one-class boundary is inside it.
    return np.where(f < -predictor.precision, 0, 1)


def predict(fit: Fit, features: Floats, probability: bool = False) -> Prediction:
    """`features` holds raw rows, with a column for each of the scene's."""
    scene, model = fit.scene, usable_model(fit)
    calibration, classes = None, []
    if probability:
        from svmviz.analysis.scoring.probability import calibrate  # It imports scikit-learn.

        calibration = calibrate(fit)
        classes = [scene.classes[place].name for place in calibration.classes]

    count = len(features)
    answered = _complete(scene, features)
    places = np.zeros(count, np.int64)
    f = np.full(count, np.nan) if len(model.predictors) == 1 else None
    chances = np.full((count, len(classes)), np.nan)
    width = max(features.shape[1], len(scene.encoding.sources), len(model.predictors))
    at_once = max(1, _MOST_CELLS // width)
    complete_rows = np.flatnonzero(answered)
    for start in range(0, len(complete_rows), at_once):
        interrupts.check()
        rows = complete_rows[start : start + at_once]
        # A polynomial can overflow far from the training rows. Such a row gets no answer.
        with np.errstate(over="ignore", invalid="ignore"):
            values = model.values(scene.inputs_of(features[rows]))
        is_finite = np.isfinite(values).all(axis=0)
        answered[rows] = is_finite
        values[:, ~is_finite] = 0.0
        places[rows] = _places(fit, model, values)
        if f is not None:
            f[rows] = fit.in_data_units(values[0])
        if calibration:
            chances[rows] = calibration.from_values(values)
    probabilities = dict(zip(classes, chances.T, strict=True))
    return Prediction(answered, _answer_names(scene), places, f, probabilities)
