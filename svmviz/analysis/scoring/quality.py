"""How well a fit generalises: scores side by side, the confusion matrix and the ROC curve."""

from dataclasses import dataclass, field

import numpy as np
from sklearn import metrics

from svmviz.analysis.fit import Fit
from svmviz.analysis.scoring.summary import rms_error, score
from svmviz.arrays import Bools, Floats, Ints, at_most
from svmviz.numerals import class_label, percent, show


@dataclass(frozen=True, eq=False)
class Part:
    """The figures for the training points, or for the test points."""

    scores: dict[str, str]
    confusion: Ints | None = None  # a row for each true class
    curve: tuple[Floats, Floats] | None = None  # the ROC curve; in regression, f against y


@dataclass(frozen=True)
class Quality:
    names: tuple[str, ...] = ()
    parts: dict[str, Part] = field(default_factory=dict)


def _part(fit: Fit, among: Bools) -> Part:
    scene, settings = fit.scene, fit.scene.settings
    scores = {"Points": f"{np.count_nonzero(among):,}"}
    if settings.regresses:
        scores |= {"R²": show(score(fit, among), 3), "RMS error": show(rms_error(fit, among), 3)}
        few = at_most(among.nonzero()[0], 400)
        return Part(scores, curve=(scene.xy[few, 1], fit.values[few]))
    scores["Accuracy" if settings.classifies else "Inside"] = percent(score(fit, among))
    if not settings.classifies:
        return Part(scores)
    count = len(scene.classes)
    confusion = np.bincount(
        scene.places[among] * count + fit.predicted[among], minlength=count**2
    ).reshape(count, count)
    scores["Errors"] = f"{confusion.sum() - confusion.trace():,}"
    if fit.predictor:
        among = among & np.isin(scene.places, fit.predictor.pair)
        positive = scene.places[among] == fit.predictor.pair[1]
        if 0 < positive.sum() < len(positive):
            false, true, _ = metrics.roc_curve(positive, fit.values[among])
            scores["Area under ROC"] = f"{metrics.auc(false, true):.3f}"
            return Part(scores, confusion, (false, true))
    return Part(scores, confusion)


def quality(fit: Fit) -> Quality:
    if not fit.model or not fit.model.usable:
        return Quality()
    test = fit.scene.points.test
    parts = {
        name: _part(fit, among) for name, among in (("Train", ~test), ("Test", test)) if among.any()
    }
    return Quality(tuple(class_label(c.name) for c in fit.scene.classes), parts)
