"""Scoring a scene's settings on rows that the model has not seen."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from svmviz.analysis.fit import Fit, fit_scene
from svmviz.analysis.records import Statistic
from svmviz.analysis.scoring.folds import fold_holding_out, held_out_rows
from svmviz.analysis.scoring.left_out import has_shortcut, quick_answers
from svmviz.analysis.scoring.metrics import Answers, Metric
from svmviz.analysis.scoring.summary import validation_label
from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.numerals import class_label, counted
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts
from svmviz.svm.settings import LIBSVM_TOL
from svmviz.svm.train import WarmStarts

Method: TypeAlias = Literal["folds", "leave-one-out", "share"]

FOLDS = 5
# Past either size, four more fits would take long. One fold of 4,000 rows gives an accuracy to
# within about a per cent already.
_MOST_ROWS, _MOST_CELLS = 20_000, 5_000_000
_ALWAYS_EXACT = (
    2_000  # rows, up to which a fold is certified. A larger one stops where LIBSVM does.
)
# Up to so many rows a cold start is as quick. It also settles a tie, which points on a grid often
# give, exactly as a fit of its own would.
_ALWAYS_COLD = 50


@dataclass(frozen=True, eq=False)
class Validation:
    """What the model of each fold said of the rows that it was not trained on."""

    method: Method
    folds: tuple[Answers, ...]

    @cached_property
    def pooled(self) -> Answers:
        """All the folds' answers together."""
        values = [fold.values for fold in self.folds if fold.values is not None]
        truth, predicted = np.hstack([(fold.truth, fold.predicted) for fold in self.folds])
        classes = self.folds[0].classes
        return Answers(truth, predicted, np.concatenate(values) if values else None, classes)

    def at_threshold(self, threshold: float) -> "Validation":
        """What the same models of two classes answer at another threshold."""
        folds = []
        for fold in self.folds:
            assert fold.values is not None
            folds.append(fold._replace(predicted=(fold.values > threshold).astype(np.int64)))
        return Validation(self.method, tuple(folds))

    def score(self, metric: Metric) -> float:
        """The mean over the folds. A single row has no F1 or R², so those left out are pooled."""
        if self.method == "leave-one-out":
            return metric.measure(self.pooled)
        return float(np.mean([metric.measure(fold) for fold in self.folds]))

    def spread(self, metric: Metric) -> float | None:
        """The standard deviation of the folds' scores, where there are several."""
        if self.method != "folds":
            return None
        return float(np.std([metric.measure(fold) for fold in self.folds]))

    def shown(self, metric: Metric) -> str:
        score, spread = metric.show(self.score(metric)), self.spread(metric)
        return score if spread is None else f"{score} ± {metric.write_spread(spread)}"

    @property
    def name(self) -> str:
        return "held-out" if self.method == "share" else "cross-validated"

    @property
    def brief(self) -> str:
        return f"{len(self.folds)} folds" if self.method == "folds" else self.method

    @property
    def description(self) -> str:
        if self.method == "leave-one-out":
            return "Each row was left out in turn, and predicted from all the others."
        if self.method == "share":
            return (
                "The table is too large to cross-validate as you work, so one model was scored "
                f"on {counted(len(self.pooled.truth), 'held-out row')}."
            )
        return f"The mean ± standard deviation of {len(self.folds)} folds."

    def statistic(self, metric: Metric) -> Statistic:
        return Statistic(validation_label(metric, self.name), self.shown(metric), self.description)


def _answers_for_test_points(fit: Fit) -> Answers:
    """Only those rows are predicted, as on a large table the training rows would take longest."""
    assert fit.model
    scene, predictors = fit.scene, fit.model.predictors
    held = scene.points.test
    x = scene.x[held]
    if scene.settings.regresses:
        return Answers(scene.variables[held, -1], fit.in_data_units(predictors[0].function(x)))
    values = predictors[0].function(x) if len(predictors) == 1 else None
    return Answers(scene.places[held], fit.classify(x), values, fit.model.classes)


def _score_fold(scene: Scene, held: Ints, warm_starts: WarmStarts | None = None) -> Answers:
    """The fold and its model are dropped on return, so only one is in memory at a time."""
    interrupts.check()
    tol = LIBSVM_TOL if len(scene.training_rows) > _ALWAYS_EXACT else None
    # With a watcher, training keeps to this thread and leaves a core to the window.
    fit = fit_scene(fold_holding_out(scene, held), warm_starts, watch=lambda _: False, tol=tol)
    if fit.model is None or not fit.model.usable or fit.model.verdict.substitute:
        reason = fit.notice.text if fit.notice else ""
        raise InputError(f"One of the folds gives no model. {reason}".strip())
    return _answers_for_test_points(fit)


def cross_validate(scene: Scene, count: int) -> Validation:
    """With that many folds. The scene's own test points play no part."""
    if count == len(scene.training_rows):
        return leave_one_out(scene)
    folds = tuple(_score_fold(scene, held) for held in held_out_rows(scene, count))
    return Validation("folds", folds)


def leave_one_out(scene: Scene) -> Validation:
    """The answers are those of training afresh without each row, in the order of the rows."""
    rows = held_out_rows(scene, len(scene.training_rows))
    # A convex problem has the same answer from any start. Another could remember the row left out.
    if not (scene.settings.is_svm and scene.settings.kernel_function.convex):
        return Validation("leave-one-out", tuple(_score_fold(scene, row) for row in rows))
    fit = fit_scene(scene, watch=lambda _: False)
    warm_starts = fit.warm_starts() if len(rows) > _ALWAYS_COLD else None
    if not has_shortcut(fit):
        folds = tuple(_score_fold(scene, row, warm_starts) for row in rows)
        return Validation("leave-one-out", folds)

    answers, settled = quick_answers(fit)
    for place in np.flatnonzero(~settled):
        fold = _score_fold(scene, rows[place], warm_starts)
        answers.predicted[place] = fold.predicted[0]
        if answers.values is not None and fold.values is not None:
            answers.values[place] = fold.values[0]
    return Validation("leave-one-out", (answers,))


def _affordable_folds(scene: Scene) -> int:
    """Five, or fewer if the rows cannot give each fold every class, or two targets."""
    if scene.settings.regresses:
        return max(2, min(FOLDS, len(scene.training_rows) // 2))
    sizes = np.bincount(scene.places[scene.training_rows])
    if (sizes == 1).any():
        name = class_label(scene.classes[sizes.tolist().index(1)].name)
        raise InputError(f"Class {name} has only one training point, so none can be held out.")
    return int(sizes[sizes > 0].min(initial=FOLDS))


def validate(scene: Scene) -> Validation:
    """In the way that suits the scene's size, for a score that nobody has asked for."""
    count, rows = _affordable_folds(scene), len(scene.training_rows)
    if rows <= _MOST_ROWS and rows * scene.x.shape[1] <= _MOST_CELLS:
        return cross_validate(scene, count)
    return Validation("share", (_score_fold(scene, held_out_rows(scene, count)[0]),))
