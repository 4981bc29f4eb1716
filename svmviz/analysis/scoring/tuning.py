"""The cross-validated search over C (or ν) and γ, and the curves against C."""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold

from svmviz.analysis.fit import fit_scene, missing, training_data
from svmviz.analysis.scoring.summary import margin_width, r_squared, score
from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.numerals import class_label, counted, percent, show
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.svm import interrupts
from svmviz.svm.model import Model
from svmviz.svm.numerics.threads import CORES
from svmviz.svm.parameters import PARAMETERS
from svmviz.svm.settings import LIBSVM_TOL, Settings
from svmviz.svm.train import train, warm_starts_of


def _folds(scene: Scene, count: int) -> list[tuple[Ints, Ints]]:
    """Each fold's training and held-out rows. The scene's test points are in neither."""
    rows = scene.training_rows
    if scene.settings.finds_outliers:
        raise InputError("A one-class model has no labels to score it by, so it cannot be tuned.")
    if not {"C", "nu"} & set(scene.settings.parameters):
        raise InputError("This model has no C or ν to tune.")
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
                f"Class {class_label(category.name)} has {counted(size, 'training point')}, "
                f"and {count} folds need {count}. Add points, "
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


class Curves:
    """Figures against C (or ν) at one γ. They pass through the very settings in use."""

    def __init__(self, settings: Settings, parameter: str, grid: list[float]) -> None:
        self.settings = settings
        own = getattr(settings, parameter)
        self.values = sorted({*grid, own}) if math.isfinite(own) else grid
        self.support, self.width, self.train, self.held_out = np.full((4, len(self.values)), np.nan)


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
        self.curves = Curves(scene.settings, self.parameter, self.values)
        self.cancelled = False
        self._told: Callable[[], object] = lambda: None
        self.may_run = threading.Event()  # Clear it to pause, so that a drag has the cores.
        self.may_run.set()

    def cancel(self) -> None:
        self.cancelled = True
        self.may_run.set()

    @property
    def fraction(self) -> float:
        """The share of the cells that are done."""
        return np.count_nonzero(~np.isnan(self.scores)) / self.scores.size

    def _should_stop(self) -> bool:
        self._told()
        if not self.may_run.is_set():
            self.may_run.wait(1.0)
        return self.cancelled

    def _along(self, gamma: float, values: list[float]) -> list[Settings]:
        base = replace(
            self.scene.settings, gamma=gamma, solver="auto", tol=LIBSVM_TOL, max_iter=None
        )
        return [base.with_value(self.parameter, value) for value in values]

    def _models(self, along: list[Settings], rows: Ints) -> Iterator[Model | None]:
        """A fit of those rows for each setting, starting from the last."""
        data, warm_starts = training_data(self.scene, rows), None
        for settings in along:
            try:  # With a watcher it stays on this thread. The search uses every core already.
                model = train(settings, *data, warm_starts=warm_starts, watch=lambda _: False)
            except InputError:
                yield None
            else:
                warm_starts = warm_starts_of(model)
                yield model if model.usable and not model.verdict.substitute else None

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
                yield r_squared(np.asarray(y, float), model.predictors[0].function(x)), support

    def _cross_validate(self, along: list[Settings]) -> Iterator[list[tuple[float, int]]]:
        """For each setting in turn, what each fold gives."""
        folds = [self._fold_scores(along, *fold) for fold in self.folds]
        for _ in along:
            interrupts.check()
            yield [next(fold) for fold in folds]

    def _fill_row(self, row: int) -> None:
        with interrupts.stop_when(self._should_stop):
            along = self._along(self.gammas[row], self.values)
            for column, found in enumerate(self._cross_validate(along)):
                total, self.supports[row, column] = map(sum, zip(*found, strict=True))
                self.scores[row, column] = total / len(found)

    def new_curves(self, settings: Settings) -> Curves:
        """Empty curves through those settings. Work on the old ones ends."""
        self.curves = Curves(settings, self.parameter, self.values)
        return self.curves

    def trace(self, curves: Curves) -> None:
        """Fill in the curves, with the fits that the window itself would show."""
        warm_starts = None

        def unwanted() -> bool:
            return self._should_stop() or self.curves is not curves

        with interrupts.stop_when(unwanted):
            for column, value in enumerate(curves.values):
                settings = curves.settings.with_value(self.parameter, value)
                fit = fit_scene(replace(self.scene, settings=settings), warm_starts)
                warm_starts = fit.warm_starts()
                if fit.model and fit.model.usable and not fit.model.verdict.substitute:
                    curves.support[column] = len(fit.model.support) if settings.is_svm else np.nan
                    curves.width[column] = margin_width(fit) or np.nan
                    curves.train[column] = score(fit, ~self.scene.points.test)
            along = self._along(curves.settings.gamma, curves.values)
            for column, found in enumerate(self._cross_validate(along)):
                curves.held_out[column] = np.mean([held_out for held_out, _ in found])

    def run(self, told: Callable[[], object] = lambda: None, curves: bool = False) -> None:
        """`told` is called every few milliseconds, from any thread."""
        self._told = told
        jobs = [partial(self.trace, self.curves)] if curves else []
        jobs += [partial(self._fill_row, row) for row in reversed(range(len(self.gammas)))]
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
            f"{PARAMETERS[name].symbol} = {show(value)}"
            for name, value in self.settings_at(row, column).items()
        )
        return (
            f"{parts}: {'R²' if self.scene.settings.regresses else 'accuracy'} "
            f"{self.shown(self.scores[row, column])}"
        )
