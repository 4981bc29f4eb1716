"""What the Scores tab shows: scores side by side, the confusion matrix, and curves."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_curve

from svmviz.analysis.fit import Fit
from svmviz.analysis.scoring import metrics
from svmviz.analysis.scoring.answers import answers_of, baseline_answers, baseline_name
from svmviz.analysis.scoring.cross_validation import Validation
from svmviz.analysis.scoring.metrics import Answers, Metric
from svmviz.analysis.scoring.summary import capitalized, score
from svmviz.arrays import Bools, Floats, Ints, at_most
from svmviz.numerals import class_label, percent
from svmviz.scene.scene import Scene
from svmviz.svm.multiclass import sides

Curve = tuple[Floats, Floats]

TRAINING, TEST = "Training", "Test"
_MOST_DOTS = 400  # More would hide each other in a small chart.
_MOST_CORNERS = 1000  # of a curve, which is several for each pixel
_FOR_REGRESSION = (metrics.R2, metrics.RMSE)
_FOR_CLASSES = (
    metrics.ACCURACY,
    metrics.BALANCED_ACCURACY,
    metrics.PRECISION,
    metrics.RECALL,
    metrics.F1,
)
MEANINGS = {
    capitalized(each.title): each.meaning for each in (*_FOR_REGRESSION, *_FOR_CLASSES, metrics.AUC)
}


@dataclass(frozen=True, eq=False)
class Part:
    """The figures for one set of answers, such as those for the test points."""

    scores: dict[str, str]
    confusion: Ints | None = None  # a row for each true class
    roc: Curve | None = None  # the true positive rate against the false
    precision_recall: Curve | None = None  # precision against recall
    predictions: Curve | None = None  # in regression, the prediction against the target


@dataclass(frozen=True)
class Quality:
    names: tuple[str, ...] = ()  # of the classes
    parts: dict[str, Part] = field(default_factory=dict)
    baseline: dict[str, Part] = field(default_factory=dict)  # by its name, if there is one
    note: str = ""  # which class the scores are about


def _thinned(x: Floats, y: Floats) -> Curve:
    """It keeps both ends."""
    kept = np.append(at_most(np.arange(len(x) - 1), _MOST_CORNERS), len(x) - 1)
    return x[kept], y[kept]


def _with_curves(part: Part, answers: Answers, area: str) -> Part:
    assert answers.values is not None and answers.classes is not None
    is_positive = answers.truth == answers.classes[-1]
    if is_positive.all() or not is_positive.any():
        return part
    false_rate, true_rate, _ = roc_curve(is_positive, answers.values)
    precision, recall, _ = precision_recall_curve(is_positive, answers.values)
    return replace(
        part,
        scores=part.scores | {capitalized(metrics.AUC.title): area},
        roc=_thinned(false_rate, true_rate),
        precision_recall=_thinned(recall, precision),
    )


def _shown(answers: Answers, metric: Metric) -> str:
    return metric.show(metric.measure(answers))


def _part(scene: Scene, answers: Answers, shown: Callable[[Metric], str] | None = None) -> Part:
    """`shown` writes a score, if that is not simply the score of all the answers."""
    shown = shown or partial(_shown, answers)
    listed = _FOR_REGRESSION if scene.settings.regresses else _FOR_CLASSES
    scores = {"Points": f"{len(answers.truth):,}"}
    scores |= {capitalized(metric.title): shown(metric) for metric in listed}
    if scene.settings.regresses:
        few = at_most(np.arange(len(answers.truth)), _MOST_DOTS)
        truth, predicted = np.array([answers.truth[few], answers.predicted[few]], float)
        return Part(scores, predictions=(truth, predicted))

    confusion = metrics.confusion(answers, len(scene.classes))
    scores["Errors"] = f"{confusion.sum() - confusion.trace():,}"
    part = Part(scores, confusion)
    if answers.values is None or answers.classes is None or len(answers.classes) > 2:
        return part
    return _with_curves(part, answers, shown(metrics.AUC))


def _part_of_points(fit: Fit, among: Bools) -> Part:
    scene = fit.scene
    if scene.settings.finds_outliers:
        inside = percent(score(fit, among))
        return Part({"Points": f"{np.count_nonzero(among):,}", "Inside": inside})
    answers = answers_of(fit, among)
    part = _part(scene, answers)
    if scene.settings.regresses or answers.values is not None or fit.predictor is None:
        return part

    # Of many classes, the machine in focus has curves. Its sides are numbered 0 and 1.
    y = sides(fit.predictor.pair, scene.places)
    among = among & (y != 0)
    values = fit.values[among]
    truth, answered = (y[among] > 0).astype(np.int64), (values > 0).astype(np.int64)
    in_pair = Answers(truth, answered, values, np.arange(2))
    return _with_curves(part, in_pair, _shown(in_pair, metrics.AUC))


def validated_part(scene: Scene, validation: Validation) -> Part:
    """Its scores are means over the folds. Its counts and curves are of all the folds together."""
    return _part(scene, validation.pooled, validation.shown)


def _note(fit: Fit, names: tuple[str, ...]) -> str:
    assert fit.model
    if len(fit.model.classes) == 2:
        return f"Precision, recall and F1 are those of class “{names[fit.model.classes[-1]]}”."
    note = "Precision, recall and F1 are means over the classes."
    if fit.predictor:
        negative, positive = fit.names_of(fit.predictor)
        note += f" The curves are for “{positive}” against “{negative}”."
    return note


def quality(fit: Fit) -> Quality:
    if not fit.model or not fit.model.usable:
        return Quality()
    scene, test = fit.scene, fit.scene.points.test
    names = tuple(class_label(category.name) for category in scene.classes)
    parts = {TRAINING: _part_of_points(fit, ~test)}
    if test.any():
        parts[TEST] = _part_of_points(fit, test)
    if scene.settings.finds_outliers:
        return Quality(names, parts)

    guesses = baseline_answers(scene)
    baseline = {capitalized(baseline_name(scene, guesses)): _part(scene, guesses)}
    return Quality(names, parts, baseline, _note(fit, names) if scene.settings.classifies else "")
