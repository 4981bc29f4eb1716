"""A scene's model, with the methods that a user of scikit-learn expects."""

import pickle
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.analysis.fit import Fit, fit_scene
from svmviz.analysis.prediction import Prediction, predict, usable_model
from svmviz.analysis.scoring.captions import describe_settings
from svmviz.arrays import Floats, Ints
from svmviz.cli.common import note
from svmviz.errors import InputError
from svmviz.formats.tables.new_rows import rows_in_records
from svmviz.notebook import frames, pickling, restoring
from svmviz.notebook.frames import Origin
from svmviz.numerals import counted
from svmviz.svm.numerics.blas import one_blas_thread
from svmviz.svm.settings import Settings
from svmviz.svm.voting import class_scores


def _trained_again(scene: bytes, origin: Origin) -> "SceneModel":
    with one_blas_thread():
        return SceneModel(fit_scene(pickle.loads(scene)), origin)


class SceneModel:
    """It takes raw rows, and applies the window's encoding, scaling and threshold itself."""

    def __init__(self, fit: Fit, origin: Origin) -> None:
        self._model = usable_model(fit)
        self._fit, self._origin = fit, origin
        self.scene = fit.scene

    def __reduce__(self) -> tuple[Any, ...]:
        return _trained_again, (pickling.dumps(self.scene), self._origin)

    def __repr__(self) -> str:
        parts = [self.settings.kind.short_title, describe_settings(self.scene)]
        return f"<svmviz model: {', '.join(filter(None, parts))}>"

    @property
    def settings(self) -> Settings:
        return self.scene.settings

    @property
    def classes_(self) -> Any:
        """The labels of the classes that have points. Of two, f is positive for the last."""
        if not self.settings.classifies:
            raise AttributeError("Only a classifier has classes_.")
        return restoring.class_values(self.scene, self._origin)[self._model.classes]

    @property
    def support_(self) -> Ints:
        """The support vectors, as positions among the rows of the record's X."""
        return self.scene.training_rows[self._model.support]

    def _features(self, X: Any) -> Floats:
        frame, is_named = frames.as_frame(X)
        records = frames.as_records(frames.columns_of(frame))
        if not is_named or self._origin.is_array:
            widths = len(self.scene.input_columns), len(self.scene.columns)
            if not widths[0] <= frame.shape[1] <= widths[1]:
                raise InputError(
                    f"The model reads {counted(widths[0], 'feature')}, and X has "
                    f"{counted(frame.shape[1], 'column')}. One point is written as [[3, 2]]."
                )
            records = replace(records, names=[""] * frame.shape[1])
        rows = rows_in_records(self.scene, records)
        if not rows.readable.all():
            raise InputError(" ".join(rows.notes))
        for sentence in rows.notes:
            note(sentence)
        return rows.features

    def _answers(self, X: Any, probability: bool = False) -> Prediction:
        with one_blas_thread():
            answers = predict(self._fit, self._features(X), probability)
        _require_all(answers.answered)
        return answers

    def predict(self, X: Any) -> Any:
        """Labels, or numbers in regression. A one-class model gives 1 inside and −1 outside."""
        answers = self._answers(X)
        if self.settings.regresses:
            return answers.f
        if self.settings.finds_outliers:
            return 2 * answers.places - 1
        return restoring.class_values(self.scene, self._origin)[answers.places]

    def decision_function(self, X: Any) -> Floats:
        """f as the window gives it. With more than two classes, a score for each class."""
        if len(self._model.predictors) == 1:
            f = self._answers(X).f
            assert f is not None
            return f
        with one_blas_thread():
            values = self._model.values(self.scene.inputs_of(self._features(X)))
        _require_all(np.isfinite(values).all(axis=0))
        if self._model.scheme.one_f_for_each_class:
            return values.T
        return class_scores(values, len(self._model.classes)).T

    def predict_proba(self, X: Any) -> Floats:
        """The calibrated probabilities, with a column for each of `classes_`."""
        return np.column_stack(list(self._answers(X, probability=True).probabilities.values()))

    def score(self, X: Any, y: Any) -> float:
        """The accuracy on those rows, or R² in regression."""
        predicted = self.predict(X)
        truth = frames.as_series(y, predicted).to_numpy()
        if not self.settings.regresses:
            return float(np.mean(predicted == truth))
        from sklearn.metrics import r2_score  # It takes a second to import.

        return float(r2_score(truth, predicted))


def _require_all(answered: Any) -> None:
    if not answered.all():
        raise InputError(
            f"The row at position {answered.argmin()} of X cannot be predicted. "
            "It lacks a value that the model needs, or lies too far from the training rows."
        )
