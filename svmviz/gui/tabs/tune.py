"""The Tune tab: a cross-validated map of C and γ, searched in the background."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, QTimer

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
from svmviz.svm.parameters import PARAMETERS

if TYPE_CHECKING:
    from svmviz.analysis.scoring.tuning import Search


def _shades(scores: Floats) -> Floats:
    """From 0 to 1, and cubed, so that the differences among the good cells show."""
    known = np.isfinite(scores)
    if not known.any():
        return np.full_like(scores, np.nan)
    low, high = max(scores[known].min(), 0), scores[known].max()
    return np.where(known, np.clip((scores - low) / (high - low or 1.0), 0, 1) ** 3, np.nan)


def _cell_text(score: float, regression: bool, short: bool = False) -> str:
    if not np.isfinite(score):
        return "" if np.isnan(score) else "–"
    if short:
        return f"{max(score, -9):.1f}" if regression else f"{100 * score:.0f}"
    return f"{max(score, -9):.2f}" if regression else f"{100 * score:.1f}".replace("100.0", "100")


def _prepare(scene: Scene, folds: int) -> "Search":
    from svmviz.analysis.scoring.tuning import Search

    return Search(scene, folds)


class TuneTab(Tab):
    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self.search: Search | None = None
        self.running = False
        self._runner = JobRunner(self)
        self._searching = LatestJob(self._runner)
        self._tracing = LatestJob(self._runner)
        self.go = button("Search", "Start the search, or cancel it", self.toggle, "small")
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
        top = row(self.go, self.folds, self.use_best, STRETCH)
        body = column(top, self.message, self.map, self.curves, STRETCH, margins=(12, 8, 12, 6))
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
        tuned = {
            name: getattr(then.settings, name)
            for name in (self.search.parameter, "gamma", "solver")
        }
        return not same_content(
            then,
            replace(
                with_settings(now, **tuned),
                auto_gamma=then.auto_gamma,
                compare_settings=then.compare_settings,
            ),
        )

    def enter(self) -> None:
        if self.stale or not (self.search or self.running):
            self.start()
        self._retrace()

    def toggle(self) -> None:
        if self.running:
            self.cancel()
        else:
            self.start()

    def start(self) -> None:
        self.cancel()
        self.search, self.running = None, True
        self.message.setText("Searching…")
        if self.curves.ready:  # If not, it starts once they are.
            prepare = partial(_prepare, self.document.shown, self.folds.value)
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
        self._ticker.start()
        self._searching.start(partial(search.run, curves=True), lambda _: self._end(), self._refuse)

    def _end(self) -> None:
        self.running = False
        self._ticker.stop()
        self._draw()

    def _refuse(self, error: InputError) -> None:
        self._end()
        self.message.setText(str(error))

    def _retrace(self) -> None:
        """The curves pass through the settings in use, so they follow when those change."""
        search, settings = self.search, self.document.shown.settings
        wanted = search and self.isVisible() and not (self.stale or search.cancelled)
        if search and wanted and settings != search.curves.settings:
            self._tracing.start(
                partial(search.trace, search.new_curves(settings)),
                lambda _: self._draw(),
                self._refuse,
            )
        self._mark()

    def _give_way(self) -> None:
        if self.search and self.running:
            self.search.may_run.clear()
            self._resume.start()

    def apply(self, row: int, column: int) -> None:
        search = self.search
        if search:
            values = search.settings_at(len(search.gammas) - 1 - row, column)
            self.document.edit(
                "Apply a tuned setting", lambda scene: with_settings(scene, **values)
            )

    def _apply_best(self) -> None:
        if self.map.best:
            self.apply(*self.map.best)

    def apply_look(self) -> None:
        self._draw()

    def _draw(self) -> None:
        search = self.search
        self.go.setText("Cancel" if self.running else "Search")
        self.use_best.setEnabled(search is not None and search.best is not None)
        for part in (self.map, self.curves):
            part.setVisible(search is not None or self.running)
        self.curves.display(search)
        if search is None:
            self.map.clear()
        else:
            self._draw_map(search)
            self._mark()

    def _draw_map(self, search: "Search") -> None:
        scores, regression = search.scores[::-1].copy(), search.scene.settings.regresses
        several = len(search.gammas) > 1
        title = f"Cross-validated {'R²' if regression else 'accuracy (%)'}: "
        self.map.display(
            title + f"{PARAMETERS[search.parameter].symbol} across" + (", γ up" if several else ""),
            [show(gamma, 2) if several else "" for gamma in search.gammas[::-1]],
            [show(value, 2) for value in search.values],
            _shades(scores),
            [[_cell_text(score, regression) for score in line] for line in scores],
        )
        self.map.short_texts = [
            [_cell_text(score, regression, short=True) for score in line] for line in scores
        ]
        self.map.best = search.best and (len(search.gammas) - 1 - search.best[0], search.best[1])

    def _mark(self) -> None:
        """Show where the scene's own setting lies, and whether the map still belongs to it."""
        search = self.search
        if not search or not self.isVisible():
            return
        settings, done = self.document.shown.settings, np.count_nonzero(~np.isnan(search.scores))
        value, self.map.stale = getattr(settings, search.parameter), self.stale
        on_grid = value in search.values and (
            settings.gamma in search.gammas or len(search.gammas) == 1
        )
        self.map.current = (
            (
                search.gammas[::-1].index(settings.gamma) if len(search.gammas) > 1 else 0,
                search.values.index(value),
            )
            if on_grid
            else None
        )
        self.map.update()
        self.curves.mark(value if np.isfinite(value) else None)
        text = f"Best: {search.describe(*search.best)}." if search.best else ""
        if done < search.scores.size:
            text = (
                f"{'Searching' if self.running else 'Cancelled'}: "
                f"{done} of {search.scores.size}. {text}"
            )
        self.message.setText(
            "Stale: the points or the model have changed since this search."
            if self.map.stale
            else text
        )

    def shut_down(self) -> None:
        self.cancel()
        self._runner.close()


make = TuneTab
