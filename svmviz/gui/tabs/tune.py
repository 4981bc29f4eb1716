"""The Tune tab: a cross-validated map of C and γ, searched in the background."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, QTimer

from svmviz.analysis.scoring.metrics import Metric, default_metric, metrics_for
from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.widgets import STRETCH, Choice, button, column, label, row
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.heat_map import HeatMap
from svmviz.gui.tabs.tab import Tab
from svmviz.gui.tabs.tune_curves import TuneCurves
from svmviz.numerals import show
from svmviz.scene.history import same_content
from svmviz.scene.scene import Scene
from svmviz.scene.settings.configure import with_settings

if TYPE_CHECKING:
    from svmviz.analysis.tuning.score_map import Cell, ScoreMap
    from svmviz.analysis.tuning.search import Search

_PALEST_ERROR = 3  # times the least. Larger errors would leave the good cells all one shade.
_STALE = "Stale: the points or the model have changed since this search."


def _shades(scores: Floats, metric: Metric) -> Floats:
    """From 0 to 1, and cubed, so that the differences among the good cells show."""
    known = scores[np.isfinite(scores)]
    if not len(known):
        return scores
    if metric.higher_is_better:
        best, worst = known.max(), known.min()
        worst = max(worst, 0) if best > 0 else worst  # R² falls without limit.
    else:
        best, worst = known.min(), min(known.max(), _PALEST_ERROR * known.min())
    shades: Floats = np.clip((scores - worst) / (best - worst or 1.0), 0, 1) ** 3
    return shades


def _cell_text(score: float, metric: Metric, short: bool) -> str:
    if not np.isfinite(score):
        return "–"
    if not metric.higher_is_better:
        return show(score, 2 if short else 3)
    if metric.for_regression:
        return f"{max(score, -9):.{1 if short else 2}f}"
    return f"{100 * score:.{0 if short else 1}f}".replace("100.0", "100")


def _cell_texts(scores: "ScoreMap", short: bool) -> list[list[str]]:
    """From the top row down."""
    texts = [[""] * scores.shape[1] for _ in range(scores.shape[0])]
    for up, across in np.argwhere(scores.done):
        texts[-1 - up][across] = _cell_text(scores.scores[up, across], scores.metric, short)
    return texts


def _map_title(scores: "ScoreMap") -> str:
    grid, unit = scores.grid, "" if scores.metric.for_regression else " (%)"
    title = f"Cross-validated {scores.metric.title}{unit}: {grid.across.symbol} across"
    if grid.up:
        title += f", {grid.up.symbol} up"
    if grid.tube:
        title += f", at the best {grid.tube.symbol}"
    return title


def _flipped(scores: "ScoreMap", cell: "Cell") -> "Cell":
    """The scores' rows count from the bottom, and the widget's from the top."""
    return scores.shape[0] - 1 - cell[0], cell[1]


def _prepare(scene: Scene, folds: int, metric: str | None) -> "Search":
    from svmviz.analysis.tuning import report  # noqa: F401 (so that the GUI thread need not load it)
    from svmviz.analysis.tuning.search import Search

    return Search(scene, folds, metric)


class TuneTab(Tab):
    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self.search: Search | None = None
        self.scores: ScoreMap | None = None  # as they are drawn
        self.running = False
        self._chosen_metric: str | None = None  # None follows the data
        self._runner = JobRunner(self)
        self._searching = LatestJob(self._runner)
        self._tracing = LatestJob(self._runner)

        self.go = button("Search", "Start the search, or cancel it", self.toggle, "small")
        self.metrics = Choice("Metric", "The score by which settings are compared", role="small")
        self.metrics.chosen.connect(self._choose_metric)
        self.folds = Choice(
            "Folds",
            "The training points are split into this many parts, each held out in turn",
            {k: f"{k} folds" for k in (2, 3, 5, 10)},
            "small",
        )
        self.folds.display(5)
        self.folds.chosen.connect(self.start)
        self.use_best = button(
            "Use the best", "Apply the best setting found", self._apply_best, "small"
        )
        self.message = label(role="muted", wrap=True)
        self.cautions = label(role="hint", wrap=True)
        self.balance = button(
            "Balance the classes",
            "Weigh each class by the inverse of its size, and search again",
            self._balance,
            "small",
        )
        self.balance.hide()
        self.map = HeatMap(
            area.theme,
            "Cross-validation map",
            "Click a cell, or use the arrow keys, to apply it. The best has an orange frame",
        )
        self.map.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.map.ordered = True
        self.map.chosen.connect(self.apply)
        self.curves = TuneCurves(area.theme)
        self.curves.built.connect(lambda: self.start() if self.running else None)
        self.curves.along.chosen.connect(self._retrace)

        top = row(self.go, self.metrics, self.folds, self.use_best, STRETCH)
        notes = row(self.cautions, self.balance)
        notes.setStretchFactor(self.cautions, 1)
        parts = top, self.message, notes, self.map, self.curves, STRETCH
        body = column(*parts, margins=(12, 8, 12, 6))
        body.setStretchFactor(self.map, 300)
        body.setStretchFactor(self.curves, 200)
        self.setLayout(body)

        self._ticker = QTimer(self, interval=140)
        self._ticker.timeout.connect(self._draw)
        self._resume = QTimer(self, singleShot=True, interval=300)
        self._resume.timeout.connect(lambda: self.search and self.search.may_run.set())
        self.document.changed.connect(self._give_way)
        self.document.settled.connect(self._retrace)
        area.rearranged.connect(self._mark)

    @property
    def stale(self) -> bool:
        """Whether anything but the tuned settings has changed since the search began."""
        if self.search is None:
            return False
        then, now = self.search.scene, self.document.shown
        names = [axis.name for axis in self.search.grid.axes] + ["gamma", "solver"]
        tuned = {name: getattr(then.settings, name) for name in names}
        return not same_content(
            then,
            replace(
                with_settings(now, **tuned),
                auto_gamma=then.auto_gamma,
                compare_settings=then.compare_settings,
            ),
        )

    # Starting and stopping

    def enter(self) -> None:
        if self.stale or not (self.search or self.running):
            self.start()
        self._retrace()

    def leave(self) -> None:
        """All work ends, and with it the memory that it took. Only a finished map is kept."""
        if self.running or self.stale:
            self.cancel()
            self.search = None
        elif self.search and self._tracing.running:
            self.search.curves = None
            self._tracing.drop()
        self._draw()

    def toggle(self) -> None:
        if self.running:
            self.cancel()
        else:
            self.start()

    def _choose_metric(self, name: str) -> None:
        self._chosen_metric = name
        self.start()

    def _offer_metrics(self, scene: Scene) -> str | None:
        """It returns the one to search by: the user's, if it suits this scene."""
        titles = {each.name: each.title[0].upper() + each.title[1:] for each in metrics_for(scene)}
        self.metrics.offer(titles)
        self.metrics.setVisible(bool(titles))
        if not titles:
            return None
        name = self._chosen_metric if self._chosen_metric in titles else default_metric(scene).name
        self.metrics.display(name)
        return name

    def start(self) -> None:
        self.cancel()
        self.search, self.running = None, True
        self.message.setText("Searching…")
        scene = self.document.shown
        metric = self._offer_metrics(scene)
        if self.curves.ready:  # If not, it starts once they are.
            prepare = partial(_prepare, scene, self.folds.value, metric)
            self._searching.start(prepare, self._run, self._refuse)
        self._draw()

    def cancel(self) -> None:
        if self.search:
            self.search.cancel()
        self._searching.drop()
        self._tracing.drop()
        self._end()

    def _run(self, search: "Search") -> None:
        self.search = search
        self.curves.offer(search.grid)
        self._searching.start(search.run, lambda _: self._end(), self._refuse)
        self._draw()

    def _end(self) -> None:
        self.running = False
        self._retrace()
        self._draw()

    def _refuse(self, error: InputError) -> None:
        self.cancel()
        self.search = None
        self._draw()
        self.message.setText(str(error))

    def _retrace(self) -> None:
        """The curves pass through the settings in use, so they follow when those change."""
        search = self.search
        is_open = self.document.view.tab == "tune"
        if search and is_open and not (self.running or search.cancelled or self.stale):
            wanted, old = (self.document.shown.settings, self.curves.along.value), search.curves
            if old is None or (old.settings, old.axis.name) != wanted:
                trace = partial(search.trace, search.new_curves(*wanted))
                self._tracing.start(trace, lambda _: self._draw(), self._refuse)
                self._ticker.start()
        self._mark()

    def _give_way(self) -> None:
        if self.search and (self.running or self._tracing.running):
            self.search.may_run.clear()
            self._resume.start()

    def shut_down(self) -> None:
        self.cancel()
        self._runner.close()

    # Using the result

    def apply(self, row: int, column: int) -> None:
        if self.scores:
            setting = self.scores.setting_in(_flipped(self.scores, (row, column)))
            self.document.edit(
                "Apply a tuned setting", lambda scene: with_settings(scene, **setting)
            )

    def _apply_best(self) -> None:
        if self.map.best:
            self.apply(*self.map.best)

    def _balance(self) -> None:
        self.document.edit("Balance the classes", lambda scene: replace(scene, balanced=True))
        self.start()

    # Drawing

    def apply_look(self) -> None:
        self._draw()

    def _draw(self) -> None:
        search = self.search
        if search and (self.running or self._tracing.running):
            self._ticker.start()
        else:
            self._ticker.stop()
        self.scores = search.score_map() if search else None
        self.go.setText("Cancel" if self.running else "Search")
        self.use_best.setEnabled(self.scores is not None and self.scores.best is not None)
        for part in (self.cautions, self.map, self.curves):
            part.setVisible(search is not None or self.running)
        self.curves.display(search)
        if self.scores is None:
            self.cautions.clear()
            self.balance.hide()
            self.map.clear()
        else:
            self._draw_map(self.scores)
            self._mark()

    def _draw_map(self, scores: "ScoreMap") -> None:
        across, up = scores.grid.across, scores.grid.up
        self.map.display(
            _map_title(scores),
            [show(gamma, 2) for gamma in reversed(up.values)] if up else [""],
            [show(value, 2) for value in across.values],
            _shades(np.flipud(scores.scores), scores.metric),
            _cell_texts(scores, short=False),
        )
        self.map.short_texts = _cell_texts(scores, short=True)
        self.map.best = scores.best and _flipped(scores, scores.best)

    def _mark(self) -> None:
        """Show where the scene's own setting lies, and whether the map still belongs to it."""
        search, scores = self.search, self.scores
        if not search or not scores or not self.isVisible():
            return
        from svmviz.analysis.tuning import report

        settings = self.document.shown.settings
        current = scores.cell_of(settings)
        self.map.current = current and _flipped(scores, current)
        self.map.stale = self.stale
        self.map.update()
        self.curves.mark(settings)
        self.message.setText(_STALE if self.map.stale else report.progress(search, scores))
        self.cautions.setText(" ".join(report.cautions(search, scores)))
        self.balance.setVisible(report.needs_class_weights(search))


make = TuneTab
