"""The cross-validated search over C (or ν) and γ, and the curves against C."""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold

from svmviz.analysis.fit import Fit, missing, training_data
from svmviz.analysis.summary import margin_width, r_squared, score
from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.numerals import class_label, percent, show
from svmviz.scene import configure
from svmviz.scene.scene import Scene
from svmviz.svm.model import Model
from svmviz.svm.settings import LIBSVM_TOL, RANGES, Settings
from svmviz.svm.threads import CORES
from svmviz.svm.train import remember, train


def _folds(scene: Scene, count: int) -> list[tuple[Ints, Ints]]:
    """Each fold's training and held-out rows. The scene's test points are in neither."""
    rows = scene.training_rows
    if scene.settings.type == "one-class":
        raise InputError("A one-class model has no labels to score it by, so it cannot be tuned.")
    if missing(scene):
        raise InputError(
            "Tuning needs points of two classes."
            if scene.settings.classifies
            else "Tuning needs points."
        )
    if not 2 <= count <= 20:
        raise InputError(f"The number of folds must be from 2 to 20, not {count}.")
    places = scene.places[rows]
    if scene.settings.regresses and len(rows) < 2 * count:
        raise InputError(
            f"{count} folds need at least {2 * count} points, and there are {len(rows)}."
        )
    for category, size in zip(scene.classes, np.bincount(places), strict=False):
        if scene.settings.classifies and 0 < size < count:
            raise InputError(
                f"Class {class_label(category.name)} has {size} training "
                f"point{'s' * int(size > 1)}, and {count} folds need {count}. Add points, "
                "or use fewer folds."
            )
    splitter = (KFold if scene.settings.regresses else StratifiedKFold)(
        count, shuffle=True, random_state=scene.split.seed
    )
    return [(rows[kept], rows[held]) for kept, held in splitter.split(rows, places)]


def _gammas(scene: Scene) -> list[float]:
    """LIBSVM's 2⁻¹⁵ to 2³, which assumes scaled data. For other data it moves along with Auto γ."""
    if "gamma" not in scene.settings.parameters:
        return [scene.settings.gamma]
    shift = math.log2(configure.auto_gamma(scene)) / 2
    shift = 0 if -4 <= shift <= 1 else 2 * round(shift + 0.5)
    return [2.0 ** (power + shift) for power in range(-15, 4, 2)]


class Search:
    """`scores` has a row for each γ, and fills in as `run` goes. A cell with no model is −∞."""

    def __init__(self, scene: Scene, folds: int = 5) -> None:
        self.scene, self.folds = scene, _folds(scene, folds)
        self.parameter = "C" if "C" in scene.settings.parameters else "nu"
        self.values = (
            [2.0**power for power in range(-5, 16, 2)]
            if self.parameter == "C"
            else [k / 20 for k in (1, 2, 3, 4, 6, 8, 10, 12, 14, 16, 18)]
        )
        self.gammas = _gammas(scene)
        self.scores = np.full((len(self.gammas), len(self.values)), np.nan)
        self.supports = np.zeros_like(self.scores)  # support vectors, over all the folds' machines
        # At `curve_gamma`: support vectors, margin width, training score, cross-validated score.
        self.curves = np.full((4, len(self.values)), np.nan)
        self.curve_gamma = scene.settings.gamma
        self.cancelled = False
        self.may_run = threading.Event()  # Clear it to pause, so that a drag has the cores.
        self.may_run.set()

    def cancel(self) -> None:
        self.cancelled = True
        self.may_run.set()

    def _watch(self, _: object = None) -> bool:
        if not self.may_run.is_set():
            self.may_run.wait(1.0)
        return self.cancelled

    def _along(self, gamma: float) -> list[Settings]:
        base = replace(
            self.scene.settings, gamma=gamma, solver="auto", tol=LIBSVM_TOL, max_iter=None
        )
        return [base.with_value(self.parameter, value) for value in self.values]

    def _models(self, along: list[Settings], rows: Ints) -> Iterator[Model | None]:
        """A fit of those rows for each setting, starting from the last."""
        data, memories = training_data(self.scene, rows), None
        for settings in along:
            try:
                model = train(settings, *data, memories=memories, watch=self._watch)
            except InputError:
                yield None
            else:
                memories = remember(model)
                yield model if model.usable else None

    def _fold_scores(
        self, along: list[Settings], kept: Ints, held: Ints
    ) -> Iterator[tuple[float, int]]:
        """For each setting, the score on the held-out rows and the number of support vectors."""
        x, y, _ = training_data(self.scene, held)
        for model in self._models(along, kept):
            if model is None:
                yield -math.inf, 0
                continue
            support = sum(int(np.count_nonzero(each.coefficients)) for each in model.machines)
            if model.settings.classifies:
                yield np.count_nonzero(model.predict(x) == y) / len(y), support
            else:
                yield r_squared(np.asarray(y, float), model.machines[0].function(x)), support

    def _fill(
        self, gamma: float, scores: Floats, supports: Floats, told: Callable[[], object]
    ) -> None:
        along = self._along(gamma)
        folds = [self._fold_scores(along, *fold) for fold in self.folds]
        for column in range(len(along)):
            found = [next(fold) for fold in folds if not self._watch()]
            if self.cancelled:
                return
            total, supports[column] = map(sum, zip(*found, strict=True))
            scores[column] = total / len(folds)
            told()

    def trace(self, gamma: float, told: Callable[[], object] = lambda: None) -> None:
        """Work out the curves anew, at that γ."""
        scene, curves = self.scene, np.full_like(self.curves, np.nan)
        self.curves, self.curve_gamma = curves, gamma
        for column, model in enumerate(self._models(self._along(gamma), scene.training_rows)):
            if self.cancelled or self.curves is not curves:  # Another γ may be wanted by now.
                return
            if model:
                fit = Fit(scene, model)
                curves[:3, column] = (
                    len(model.support),
                    margin_width(fit) or np.nan,
                    score(fit, ~scene.points.test),
                )
        self._fill(gamma, curves[3], np.empty(len(self.values)), told)

    def run(self, told: Callable[[], object] = lambda: None, curves: bool = False) -> None:
        """`told` is called, from any thread, after each cell."""
        jobs = [partial(self.trace, self.curve_gamma, told)] if curves else []
        jobs += [
            partial(self._fill, self.gammas[row], self.scores[row], self.supports[row], told)
            for row in reversed(range(len(self.gammas)))
        ]
        with ThreadPoolExecutor(CORES, thread_name_prefix="svmviz-tune") as pool:
            try:
                for future in [pool.submit(job) for job in jobs]:
                    future.result()
            except BaseException:
                self.cancel()
                raise

    @property
    def best(self) -> tuple[int, int] | None:
        """Row and column. Among equals: fewest support vectors, softest margin, then least γ."""
        scores = np.nan_to_num(self.scores, nan=-np.inf, neginf=-np.inf).round(12)
        if not np.isfinite(scores.max()):
            return None
        way = 1 if self.parameter == "C" else -1  # A large ν acts as a small C does.
        # Folds of unequal size can set apart two scores with the same number of errors.
        blur = 0.25 / len(self.scene.training_rows) if self.scene.settings.classifies else 0.0
        ties = np.argwhere(scores >= scores.max() - blur).tolist()
        row, column = min(ties, key=lambda cell: (self.supports[*cell], way * cell[1], cell[0]))
        return row, column

    def settings_at(self, row: int, column: int) -> dict[str, float]:
        return {self.parameter: self.values[column]} | (
            {"gamma": self.gammas[row]} if len(self.gammas) > 1 else {}
        )

    def shown(self, value: float) -> str:
        if not np.isfinite(value):
            return "–"
        return show(value, 3) if self.scene.settings.regresses else percent(value)

    def describe(self, row: int, column: int) -> str:
        parts = ", ".join(
            f"{RANGES[name].symbol} = {show(value)}"
            for name, value in self.settings_at(row, column).items()
        )
        return (
            f"{parts}: {'R²' if self.scene.settings.regresses else 'accuracy'} "
            f"{self.shown(self.scores[row, column])}"
        )
