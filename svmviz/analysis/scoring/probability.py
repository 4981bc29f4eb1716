"""Probabilities from a classifier's f, by Platt scaling on held-out folds of the training rows.

f is no probability, and it is too confident at the rows that the model was trained on. So a
sigmoid is fitted to the f that each row gets from a model which has not seen it.
"""

from dataclasses import replace

import numpy as np

from svmviz.analysis.fit import Fit, fit_scene
from svmviz.analysis.scoring.folds import folds
from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.numerals import class_label
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts
from svmviz.svm.calibration import FOLDS, Calibration, HeldOut
from svmviz.svm.model import Model
from svmviz.svm.settings import LIBSVM_TOL

__all__ = ["Calibration", "calibrate", "calibrated"]


def _check_class_sizes(scene: Scene, classes: Ints) -> None:
    """Every fold needs a point of each class."""
    counts = np.bincount(scene.places[scene.training_rows])
    smallest = classes[counts[classes].argmin()]
    if counts[smallest] < FOLDS:
        raise InputError(
            f"Probabilities need at least {FOLDS} training points of each class, and class "
            f"{class_label(scene.classes[smallest].name)} has {counts[smallest]}."
        )


def _held_out_values(scene: Scene, model: Model) -> HeldOut:
    held_out = HeldOut([predictor.pair for predictor in model.predictors], model.classes)
    for fold in folds(scene, FOLDS):
        interrupts.check()
        fit = fit_scene(fold, tol=LIBSVM_TOL)
        if fit.model is None or not fit.model.usable:
            reason = fit.notice.text if fit.notice else ""
            raise InputError(f"There are no probabilities, as a fold cannot be trained. {reason}")
        test = fold.points.test
        held_out.add(fit.model.values(fold.x[test]), fold.places[test])
        if held_out.enough:
            break
    return held_out


def calibrate(fit: Fit) -> Calibration:
    """It trains up to five more models. Test rows play no part."""
    if not fit.scene.settings.classifies:
        raise InputError("Only a classifier gives probabilities.")
    if fit.model is None or not fit.model.usable:
        raise InputError("There are no probabilities without a trained model.")
    settings = fit.scene.settings
    if settings.is_svm and settings.max_iter is None and fit.model.verdict.status == "stopped":
        # The folds would be trained to the end, so their f would not be like this one.
        raise InputError("There are no probabilities until training has finished.")
    _check_class_sizes(fit.scene, fit.model.classes)
    return Calibration(fit.model, _held_out_values(fit.scene, fit.model).sigmoids())


def calibrated(fit: Fit) -> Fit:
    """The fit with its calibration, or with the reason why it can have none."""
    if fit.calibration or fit.calibration_refusal:
        return fit
    try:
        return replace(fit, calibration=calibrate(fit))
    except InputError as error:
        return replace(fit, calibration_refusal=str(error))
