"""The measures of how good a model's answers are, as scikit-learn defines them.

They are worked out with numpy, because a search scores thousands of small fits and scikit-learn
spends longer checking each one's arguments than we spend fitting it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.numerals import percent, show
from svmviz.scene.scene import Scene

# Once one class is this many times another, accuracy hardly notices the smaller one.
_UNEVEN_RATIO = 4
_EXACT_ERROR = 1e-18  # a mean squared error that is only rounding


class Answers(NamedTuple):
    """What a model said of some rows, beside the truth.

    A class is its place in the scene's classes. A target is in the data's own units.
    """

    truth: Ints | Floats
    predicted: Ints | Floats
    values: Floats | None = None  # f, for a model of two classes
    classes: Ints | None = None  # the model's, in rising order; by default, those that occur


def confusion(answers: Answers, count: int = 0) -> Ints:
    """A row for each true class and a column for each predicted one, at least `count` of each."""
    truth, predicted = np.asarray(answers.truth, int), np.asarray(answers.predicted, int)
    count = max(count, truth.max() + 1, predicted.max() + 1)
    return np.bincount(truth * count + predicted, minlength=count**2).reshape(count, count)


def _classes(answers: Answers) -> Ints:
    if answers.classes is not None:
        return answers.classes
    return np.union1d(answers.truth, answers.predicted).astype(np.int64)


def _shares(part: Ints, whole: Ints) -> Floats:
    """0 where the whole is 0."""
    shares: Floats = part / np.maximum(whole, 1)
    return shares


class ClassScores(NamedTuple):
    """Each has a value for every class."""

    precision: Floats
    recall: Floats
    f1: Floats


def class_scores(counts: Ints) -> ClassScores:
    """From a confusion matrix."""
    hits, actual, claimed = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    return ClassScores(
        _shares(hits, claimed), _shares(hits, actual), _shares(2 * hits, actual + claimed)
    )


def _over_classes(answers: Answers, name: str) -> float:
    """The positive class's score if there are two classes, or else the mean over the classes."""
    classes = _classes(answers)
    counts = confusion(answers, classes[-1] + 1)
    scores = getattr(class_scores(counts), name)
    if len(classes) == 2:
        return float(scores[classes[-1]])
    occurs = counts.sum(axis=0) + counts.sum(axis=1) > 0
    return float(scores[occurs].mean())


def _accuracy(answers: Answers) -> float:
    return np.count_nonzero(answers.truth == answers.predicted) / len(answers.truth)


def _balanced_accuracy(answers: Answers) -> float:
    counts = confusion(answers)
    return float(class_scores(counts).recall[counts.any(axis=1)].mean())


def _area_under_roc(answers: Answers) -> float:
    """The chance that a positive row has a higher f than a negative one. A tie counts half."""
    classes = _classes(answers)
    if answers.values is None or len(classes) > 2:
        raise InputError("The area under the ROC curve needs exactly two classes.")
    is_positive = answers.truth == classes[-1]
    positives, negatives = answers.values[is_positive], np.sort(answers.values[~is_positive])
    if not len(positives) or not len(negatives):
        return math.nan
    below = np.searchsorted(negatives, positives, side="left")
    not_above = np.searchsorted(negatives, positives, side="right")
    return float((below + not_above).mean()) / (2 * len(negatives))


def _mean_squared_error(answers: Answers) -> float:
    return float(np.mean((answers.predicted - answers.truth) ** 2))


def _r_squared(answers: Answers) -> float:
    error, variance = _mean_squared_error(answers), float(answers.truth.var())
    return 1 - error / variance if variance else float(error < _EXACT_ERROR)


def _three_places(value: float) -> str:
    return f"{value:.3f}"


def _three_digits(value: float) -> str:
    return show(value, 3)


def _two_digits(value: float) -> str:
    return show(value, 2)


def _percentage_points(value: float) -> str:
    return f"{100 * value:.1f}"


@dataclass(frozen=True)
class Metric:
    name: str  # as `--metric` takes it
    title: str  # as it stands inside a sentence
    meaning: str
    measure: Callable[[Answers], float]
    write: Callable[[float], str] = percent
    write_spread: Callable[[float], str] = _percentage_points  # what follows ±
    higher_is_better: bool = True
    for_regression: bool = False
    needs_values: bool = False  # It ranks the rows by f, so it suits two classes only.

    def score(
        self,
        truth: Ints | Floats,
        predicted: Ints | Floats,
        values: Floats | None = None,
        classes: Ints | None = None,
    ) -> float:
        """The arguments are those of `Answers`. NaN if these rows cannot give the score."""
        return self.measure(Answers(truth, predicted, values, classes))

    def show(self, value: float) -> str:
        return self.write(value) if math.isfinite(value) else "–"


ACCURACY = Metric("accuracy", "accuracy", "The share of points given their own class", _accuracy)
BALANCED_ACCURACY = Metric(
    "balanced-accuracy",
    "balanced accuracy",
    "The mean of the classes' recalls, so that a rare class counts as much as a common one",
    _balanced_accuracy,
)
PRECISION = Metric(
    "precision",
    "precision",
    "Of the points given a class, the share that truly have it",
    lambda answers: _over_classes(answers, "precision"),
)
RECALL = Metric(
    "recall",
    "recall",
    "Of the points that truly have a class, the share that are given it",
    lambda answers: _over_classes(answers, "recall"),
)
F1 = Metric(
    "f1",
    "F1",
    "The harmonic mean of precision and recall",
    lambda answers: _over_classes(answers, "f1"),
    _three_places,
    _three_places,
)
AUC = Metric(
    "auc",
    "area under ROC",
    "The chance that a positive point has a higher f than a negative one",
    _area_under_roc,
    _three_places,
    _three_places,
    needs_values=True,
)
R2 = Metric(
    "r2",
    "R²",
    "The share of the target's variance that the model explains",
    _r_squared,
    _three_digits,
    _two_digits,
    for_regression=True,
)
RMSE = Metric(
    "rmse",
    "RMS error",
    "The root mean square error, in the target's units",
    lambda answers: math.sqrt(_mean_squared_error(answers)),
    _three_digits,
    _two_digits,
    higher_is_better=False,
    for_regression=True,
)

# Precision and recall are not among these: a useless model can make either of them perfect.
METRICS = {each.name: each for each in (ACCURACY, BALANCED_ACCURACY, F1, AUC, R2, RMSE)}


def _class_sizes(scene: Scene) -> Ints:
    """The number of training points in each of the scene's classes."""
    return np.bincount(scene.places[scene.training_rows], minlength=len(scene.classes))


def metrics_for(scene: Scene) -> tuple[Metric, ...]:
    """Those that can score this scene. A one-class model has none."""
    if scene.settings.finds_outliers:
        return ()
    many_classes = np.count_nonzero(_class_sizes(scene)) > 2
    return tuple(
        each
        for each in METRICS.values()
        if each.for_regression == scene.settings.regresses
        and not (each.needs_values and many_classes)
    )


def default_metric(scene: Scene) -> Metric:
    """R² for regression. Balanced accuracy if the classes are weighted or uneven, else accuracy."""
    if scene.settings.regresses:
        return R2
    sizes = _class_sizes(scene)
    present = sizes.nonzero()[0]
    weights = {scene.classes[place].weight for place in present}
    weighted = scene.settings.kind.takes_weights and (scene.balanced or len(weights) > 1)
    uneven = len(present) > 0 and sizes.max() > _UNEVEN_RATIO * sizes[present].min()
    return BALANCED_ACCURACY if weighted or uneven else ACCURACY


def choose_metric(scene: Scene, name: str | None = None) -> Metric:
    """The metric of that name, or the default. One that does not suit the scene is an error."""
    suitable = [each.name for each in metrics_for(scene)]
    if not suitable:
        raise InputError("A one-class model has no labels to score it by.")
    if name is None:
        return default_metric(scene)
    if name in suitable:
        return METRICS[name]
    if name not in METRICS:
        reason = f"There is no metric “{name}”."
    elif METRICS[name].for_regression:
        reason = f"The metric {name} scores regression, and this model classifies."
    elif scene.settings.regresses:
        reason = f"The metric {name} scores classes, and this model is a regression."
    else:
        reason = f"The metric {name} needs exactly two classes."
    raise InputError(f"{reason} Choose one of {', '.join(suitable)}.")
