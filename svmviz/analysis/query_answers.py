"""What a model answers for the scene's query points."""

from dataclasses import dataclass

import numpy as np

from svmviz.analysis.fit import Fit
from svmviz.analysis.prediction import predict
from svmviz.arrays import Floats
from svmviz.numerals import class_label

_TIE = 1e-12  # of f's natural size. Nearer to the boundary than this is rounding error.


@dataclass(frozen=True)
class QueryAnswer:
    name: str = ""  # a class, "inside" or "outlier". Regression has none.
    key: int | None = None  # of that class
    f: float | None = None  # of the predictor that is shown, in the data's units
    on_boundary: bool = False  # A classifier's f is at its threshold, so neither class wins.


def query_answers(fit: Fit, features: Floats) -> list[QueryAnswer | None]:
    """For each row. There is None without a model, and for a row that lacks a value."""
    if not fit.model or not fit.model.usable:
        return [None] * len(features)
    scene, predictor = fit.scene, fit.predictor
    prediction = predict(fit, features)
    answers: list[QueryAnswer | None] = []
    for row, place in enumerate(prediction.places):
        if not prediction.answered[row]:
            answers.append(None)
            continue
        name = class_label(prediction.names[place]) if prediction.names else ""
        key = scene.classes[place].key if scene.settings.classifies else None
        if predictor is None:
            answers.append(QueryAnswer(name, key))
            continue
        f = float(fit.in_data_units(predictor.function(scene.inputs_of(features[[row]])))[0])
        is_level = bool(np.abs(f - fit.threshold) <= _TIE * predictor.unit)
        if is_level and not scene.settings.regresses:
            f = fit.threshold
        decides_alone = scene.settings.classifies and len(fit.model.predictors) == 1
        answers.append(QueryAnswer(name, key, f, is_level and decides_alone))
    return answers
