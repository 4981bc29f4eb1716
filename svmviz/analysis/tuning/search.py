"""The search itself: every setting of a grid on every fold, on all cores."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product

from svmviz.analysis.scoring.folds import fold_holding_out, held_out_rows
from svmviz.analysis.scoring.metrics import ACCURACY, choose_metric
from svmviz.analysis.tuning.curves import Curves
from svmviz.analysis.tuning.grid import starting_grid
from svmviz.analysis.tuning.score_map import Place, ScoreMap, setting_at, values_of
from svmviz.analysis.tuning.trials import Fold, Trial, for_search, mean_of
from svmviz.errors import InputError
from svmviz.scene.datasets.sample import stratified_sample
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts
from svmviz.svm.numerics.threads import CORES
from svmviz.svm.settings import Settings

MOST_FOLDS = 20
# A search on more would take minutes, and a fold's kernel matrix grows with the square of its rows.
MOST_ROWS = 5000
# Memory is tighter in regression, which has two variables a row, and beside a huge table's model.
_MOST_ROWS_IF_TIGHT = 3000
_HUGE_TABLE = 50_000  # rows
_MOST_VALUES = 4_000_000  # in a wide table's sample, of which each fold has a scaled copy
_FEWEST_ROWS = 500  # A sample keeps so many, however wide the table.
_MATRIX_BYTES = 400_000_000  # for the kernel matrices of all threads together
_BYTES_A_VALUE = 12  # 8 in the matrix, and half as much again for its parts and the held-out rows
_MOST_GROWTHS = 4  # Each adds one step at the edges on which the best cell lies.
_LEAST_GAIN = 0.002  # of the best score. Growing for less would only chase noise.
# Folds of unequal size can set apart two accuracies with the same number of errors.
_TIE_IN_POINTS = 0.25


def _searched_part(scene: Scene) -> Scene:
    """The scene itself, or a sample of its training rows if they are too many."""
    is_tight = scene.settings.regresses or len(scene.training_rows) > _HUGE_TABLE
    most = _MOST_ROWS_IF_TIGHT if is_tight else MOST_ROWS
    most = min(most, max(_FEWEST_ROWS, _MOST_VALUES // len(scene.encoding.sources)))
    if len(scene.training_rows) <= most:
        return scene
    return stratified_sample(scene, most, scene.split.seed, least_of_a_class=MOST_FOLDS)


class Search:
    """`run` does the work, and `score_map` shows how far it has got, to any thread."""

    def __init__(self, scene: Scene, folds: int = 5, metric: str | None = None) -> None:
        if not 2 <= folds <= MOST_FOLDS:
            raise InputError(f"The number of folds must be from 2 to {MOST_FOLDS}, not {folds}.")
        self.scene = scene
        self.metric = choose_metric(scene, metric)
        self.searched = _searched_part(scene)
        self._held_out = held_out_rows(self.searched, folds, may_leave_one_out=False)
        self.fold_count = folds
        self.grid = starting_grid(self.searched)
        self.curves: Curves | None = None
        self.cancelled = False
        self.may_run = threading.Event()  # Clear it to pause, so that a drag has the cores.
        self.may_run.set()
        self._told: Callable[[], object] = lambda: None
        self._lock = threading.Lock()
        self._by_fold: dict[Place, dict[int, Trial]] = {}
        self._trials: dict[Place, Trial] = {}

    def cancel(self) -> None:
        self.cancelled = True
        self.may_run.set()

    @property
    def fraction(self) -> float:
        """The share of the grid that is done. It falls a little when the grid grows."""
        grid = self.grid
        size = len(grid.across.values) * len(values_of(grid.up)) * len(values_of(grid.tube))
        return len(self._trials) / size

    def score_map(self) -> ScoreMap:
        tie = _TIE_IN_POINTS / len(self.searched.training_rows) if self.metric is ACCURACY else 0.0
        with self._lock:
            return ScoreMap(self.grid, self.metric, dict(self._trials), tie)

    def _should_stop(self) -> bool:
        self._told()
        if not self.may_run.is_set():
            self.may_run.wait(1.0)
        return self.cancelled

    def _folds(self) -> list[Fold]:
        """They are not kept, so that a search that has ended holds little but its scores."""
        return [Fold.of(fold_holding_out(self.searched, held)) for held in self._held_out]

    def _try(self, places: list[Place], number: int, fold: Fold) -> None:
        """Score one fold at those places, which lie in one row of the map."""
        if self.cancelled:
            return
        with interrupts.stop_when(self._should_stop):
            base = for_search(self.scene.settings)
            series = [replace(base, **setting_at(self.grid, place)) for place in places]  # type: ignore[arg-type]
            trials = fold.trials(series, self.metric)
            with self._lock:
                for place, trial in zip(places, trials, strict=True):
                    found = self._by_fold.setdefault(place, {})
                    found[number] = trial
                    if len(found) == self.fold_count:
                        self._trials[place] = mean_of([found[each] for each in sorted(found)])
            self._told()

    def _fill_grid(self, pool: ThreadPoolExecutor, folds: list[Fold]) -> None:
        jobs = []
        for up, tube in product(reversed(values_of(self.grid.up)), values_of(self.grid.tube)):
            row = [Place(across, up, tube) for across in self.grid.across.values]
            untried = [place for place in row if place not in self._trials]
            if untried:
                jobs += [partial(self._try, untried, *numbered) for numbered in enumerate(folds)]
        for future in [pool.submit(job) for job in jobs]:
            future.result()

    def _fill_and_grow(self, pool: ThreadPoolExecutor, folds: list[Fold]) -> None:
        """Grow past a best setting on the edge, for as long as that finds a better score."""
        self._fill_grid(pool, folds)
        to_beat = -math.inf
        for _ in range(_MOST_GROWTHS):
            scores = self.score_map()
            best = scores.best_place
            if self.cancelled or best is None or scores.merit(best) <= to_beat:
                return
            to_beat = scores.merit(best) + _LEAST_GAIN * abs(scores.merit(best))
            self.grid = self.grid.grown_past(setting_at(self.grid, best))
            self._fill_grid(pool, folds)

    def run(self, told: Callable[[], object] = lambda: None) -> None:
        """`told` is called every few milliseconds, from any thread."""
        self._told = told
        folds = self._folds()
        variables_each = 2 if self.scene.settings.regresses else 1
        matrix_bytes = _BYTES_A_VALUE * variables_each * len(folds[0].x) ** 2
        threads = max(1, min(CORES, _MATRIX_BYTES // matrix_bytes))
        with ThreadPoolExecutor(threads, thread_name_prefix="svmviz-tune") as pool:
            try:
                self._fill_and_grow(pool, folds)
            except BaseException:
                self.cancel()
                raise

    def new_curves(self, settings: Settings, name: str) -> Curves:
        """Empty curves through those settings, along the named one. Work on the old ones ends."""
        self.curves = Curves(settings, self.grid.axis(name))
        return self.curves

    def trace(self, curves: Curves) -> None:
        """Fill in the curves, unless they are replaced or the search is cancelled."""
        with interrupts.stop_when(lambda: self._should_stop() or self.curves is not curves):
            curves.trace(self.searched, self._folds(), self.metric)
