"""The page of the Tune tab that follows each α as C rises."""

import math
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from svmviz.arrays import Floats, Ints, at_most
from svmviz.errors import InputError
from svmviz.gui.common.chart import Chart, Series
from svmviz.gui.common.widgets import column, label, set_faded
from svmviz.gui.plot.idle.job import IdleJob
from svmviz.gui.plot.idle.validator import scores_alike
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab import Tab
from svmviz.numerals import show
from svmviz.scene.scene import Scene
from svmviz.svm.parameters import PARAMETERS

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit
    from svmviz.analysis.sensitivity.alpha_path import AlphaPaths

_MOST_DRAWN = 120  # paths. More would merge into one blot, and be slow to paint.
_MOST_SELECTED = 8
_THIN, _THICK = 1.0, 2.8  # pixels
_AXIS_WIDTH = 64  # pixels at scale 1. Both charts have the same, so that their C lines up.
_LABEL_ROOM = 0.08  # of a chart's height, beyond its end ticks, whose labels would be cut
_PENDING = "Working out the paths…"


class _Subject(NamedTuple):
    """All that the paths depend on."""

    scene: Scene
    pair: tuple[int, int] | None

    @staticmethod
    def of(scene: Scene, pair: tuple[int, int] | None) -> "_Subject":
        """Every C within the slider's range has the same paths, and so has a hard margin."""
        low, high = PARAMETERS["C"].slider
        if low <= scene.settings.C <= high or scene.settings.hard:
            scene = replace(scene, settings=replace(scene.settings, C=low))
        return _Subject(replace(scene, threshold=0.0), pair)

    def matches(self, other: "_Subject | None") -> bool:
        if other is None or other.pair != self.pair:
            return False
        return scores_alike(self.scene, other.scene)


def _work_out(fit: "Fit") -> "AlphaPaths":
    from svmviz.analysis.sensitivity.alpha_path import alpha_paths

    return alpha_paths(fit)


def _joined(costs: Floats, paths: Floats) -> tuple[Floats, Floats]:
    """The rows as one line with a gap after each, which paints far faster than a line each."""
    gaps = np.full((len(paths), 1), np.nan)
    return np.tile(np.append(costs, costs[-1]), len(paths)), np.hstack([paths, gaps]).ravel()


class AlphaPathsTab(Tab):
    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self.note = label(_PENDING, "hint", wrap=True)
        self.alphas = Chart("α against C. A path is cut where α = 0", log_x=True, log_y=True)
        self.shares = Chart("α as a share of its bound, against C", log_x=True)
        self._charts = self.alphas, self.shares
        body = column(self.note, gap=10, margins=(14, 10, 14, 8))
        for chart in self._charts:
            body.addWidget(chart, 100)
            chart.hide()
        body.addStretch(1)
        self.setLayout(body)
        self.paths: AlphaPaths | None = None
        self._subject: _Subject | None = None  # of the paths on show, or on their way
        self._job = IdleJob(area.panes, self)
        area.answered.connect(self._follow)
        self.document.selected.connect(self._draw)

    def enter(self) -> None:
        self._follow()

    def leave(self) -> None:
        self._job.cancel()
        self._subject = None

    def shut_down(self) -> None:
        self._job.shut_down()

    def apply_look(self) -> None:
        self._draw()

    def _follow(self) -> None:
        if not self.isVisible():
            return
        pane = self.area.active
        result, subject = (
            pane.picture.answer,
            _Subject.of(pane.picture.scene, self.document.view.pair),
        )
        if result and subject.matches(self._subject):
            self._mark()
            return
        self.leave()
        self.paths = None
        if result is None:
            self._say(_PENDING)
        elif pane.current and result.phase == "done" and result.request.pair == subject.pair:
            self._start(result.fit, subject)
        else:
            self._fade(True)

    def _start(self, fit: "Fit", subject: _Subject) -> None:
        from svmviz.analysis.sensitivity.alpha_path import refusal  # A fit has loaded the solver.

        reason = refusal(fit)
        if reason:
            self._say(reason)
            return
        self._subject = subject
        self._fade(True)
        if self.alphas.isHidden():
            self.note.setText(_PENDING)
        self._job.start(partial(_work_out, fit), self._receive, self._refuse)

    def _refuse(self, error: InputError) -> None:
        self._say(str(error))

    def _say(self, text: str) -> None:
        self.note.setText(text)
        for chart in self._charts:
            chart.hide()

    def _fade(self, stale: bool) -> None:
        for chart in self._charts:
            set_faded(chart, stale)

    def _receive(self, paths: "AlphaPaths") -> None:
        self.paths = paths
        self._fade(False)
        self._draw()

    def _draw(self) -> None:
        paths = self.paths
        if paths is None or self._subject is None:
            return
        scene = self._subject.scene
        drawn = at_most(np.arange(len(paths.ids)), _MOST_DRAWN)
        selected = np.flatnonzero(np.isin(paths.ids, self.document.selection))[:_MOST_SELECTED]
        positive = np.where(paths.alphas > 0, paths.alphas, np.nan)  # A logarithmic axis has no 0.
        for chart, heights in zip(self._charts, (positive, paths.shares), strict=True):
            series = self._series(scene, paths, heights, drawn, selected)
            chart.draw(series, self.area.theme.tab_look)
            chart.plot.getAxis("left").setWidth(_AXIS_WIDTH * self.area.theme.tab_look.scale)
            chart.show()
        low, high = np.log10([np.nanmin(positive, initial=1.0), np.nanmax(positive, initial=1.0)])
        self.alphas.plot.setYRange(math.floor(low), math.ceil(high), padding=_LABEL_ROOM)
        self.note.setText(self._description(scene, paths, len(drawn)))
        self._mark()

    def _series(
        self, scene: Scene, paths: "AlphaPaths", heights: Floats, drawn: Ints, selected: Ints
    ) -> list[Series]:
        look, rows = self.area.theme.tab_look, scene.points.rows_of(paths.ids)
        keys = scene.points.labels[rows] if scene.settings.classifies else np.zeros_like(rows)
        series = []
        for key in np.unique(keys[drawn]).tolist():
            line = _joined(paths.costs, heights[drawn[keys[drawn] == key]])
            colour = look.hue(key)
            series.append(Series(*line, colour, width=_THIN, has_gaps=True))
        if len(selected):
            numbers = ", ".join(map(str, scene.points.numbers[rows[selected]]))
            name = f"Point {numbers}" if len(selected) == 1 else f"Points {numbers}"
            line = _joined(paths.costs, heights[selected])
            series.append(Series(*line, look.ink, name, width=_THICK, has_gaps=True))
        return series

    def _description(self, scene: Scene, paths: "AlphaPaths", drawn: int) -> str:
        symbol = "|α − α*|" if scene.settings.regresses else "α"
        text = (
            f"Each line is one point's {symbol}, and the upright line marks your C if it is finite."
        )
        text += " Select a point on the plot to follow it."
        if drawn < len(paths.ids):
            text += f" Of {len(paths.ids):,} paths, {drawn} are drawn."
        if paths.costs[-1] < PARAMETERS["C"].slider[1]:
            text += f" Past C = {show(paths.costs[-1], 3)} the solver could not certify α."
        return text

    def _mark(self) -> None:
        cost = self.area.active.picture.scene.settings.C
        for chart in self._charts:
            chart.mark(cost if math.isfinite(cost) else None)


make = AlphaPathsTab
