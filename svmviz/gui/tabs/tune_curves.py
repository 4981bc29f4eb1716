"""The three charts under the tuning map, against whichever tuned setting the user picks."""

import math
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from svmviz.analysis.scoring.metrics import ACCURACY, Metric
from svmviz.arrays import Floats
from svmviz.gui.common.chart import Chart, Series
from svmviz.gui.common.theme import Theme
from svmviz.gui.common.widgets import STRETCH, Choice, column, label, row
from svmviz.numerals import show
from svmviz.scene.styles import STYLES
from svmviz.svm.settings import Settings

if TYPE_CHECKING:
    from svmviz.analysis.tuning.curves import Curves
    from svmviz.analysis.tuning.grid import SettingsGrid
    from svmviz.analysis.tuning.search import Search

_NAMES = ("Support vectors", "Margin width", "Error rate")
_SUPPORT, _WIDTH, _ERRORS = range(len(_NAMES))
_LEAST_ERROR_RANGE = 0.02  # Errors of 0 throughout would get an axis with negative ones.


def _errors(scores: Floats, metric: Metric) -> Floats:
    return 1 - scores if metric.higher_is_better else scores


def _error_name(metric: Metric) -> str:
    if metric is ACCURACY:
        return _NAMES[_ERRORS]
    return f"1 − {metric.title}" if metric.higher_is_better else metric.title


def _series(place: int, curves: "Curves", metric: Metric) -> list[Series]:
    main, other = STYLES[4].colour, STYLES[2].colour
    if place != _ERRORS:
        return [Series(curves.values, curves.support if place == _SUPPORT else curves.width, main)]
    return [
        Series(curves.values, _errors(curves.train, metric), other, "training", dashed=True),
        Series(curves.values, _errors(curves.held_out, metric), main, "held&nbsp;out"),
    ]


def _fixed_settings(grid: "SettingsGrid", curves: "Curves") -> str:
    others = [axis for axis in grid.axes if axis.name != curves.axis.name]
    parts = [f"{axis.symbol} = {show(getattr(curves.settings, axis.name), 3)}" for axis in others]
    return f"at {', '.join(parts)}" if parts else ""


class TuneCurves(QWidget):
    """The charts are built and drawn one at a time. All at once, they would stall the window."""

    built = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._search: Search | None = None
        self._marked: float | None = None
        self._due: list[int] = []
        self.ready = False
        self.charts: list[Chart] = []
        self.along = Choice(
            "Curves against", "The setting that changes along the curves", {"C": "By C"}, "small"
        )
        self._fixed = label(role="hint")
        self._row = row(gap=10)
        self.setLayout(column(row(self.along, self._fixed, STRETCH), self._row, gap=2, grow=1))
        self._turns = QTimer(self, interval=30)
        self._turns.timeout.connect(self._take_turn)
        self._turns.start()

    def offer(self, grid: "SettingsGrid") -> None:
        """The user's choice of a setting stays, if this grid has it too."""
        chosen = self.along.value
        entries = {axis.name: f"By {axis.symbol}" for axis in grid.axes}
        self.along.offer(entries)
        self.along.display(chosen if chosen in entries else grid.across.name)

    def display(self, search: "Search | None") -> None:
        self._search = search
        self._fixed.setText(
            _fixed_settings(search.grid, search.curves) if search and search.curves else ""
        )
        self._due += [place for place in range(len(_NAMES)) if place not in self._due]
        if not self._turns.isActive():
            self._turns.start()

    def mark(self, settings: Settings) -> None:
        value = getattr(settings, self.along.value)
        marked = value if 0 < value < math.inf else None
        if marked != self._marked:
            self._marked = marked
            for chart in self.charts:
                chart.mark(marked)

    def _take_turn(self) -> None:
        if len(self.charts) < len(_NAMES):
            chart = Chart(_NAMES[len(self.charts)], log_x=True)
            self.charts.append(chart)
            chart.draw([], self._theme.tab_look)
            self._row.addWidget(chart, 1)
        elif not self.ready:
            self.ready = True
            self.built.emit()
        elif self._due:
            self._draw(self._due.pop(0))
        else:
            self._turns.stop()

    def _draw(self, place: int) -> None:
        chart, search = self.charts[place], self._search
        if search is None or search.curves is None:
            chart.title.setText(_NAMES[place])
            chart.draw([], self._theme.tab_look)
            return
        curves = search.curves
        series = _series(place, curves, search.metric)
        chart.draw(series, self._theme.tab_look)
        chart.mark(self._marked)
        name = _error_name(search.metric) if place == _ERRORS else _NAMES[place]
        chart.title.setText(f"{name} by {curves.axis.symbol}")

        heights = np.concatenate([each.y for each in series])
        heights = heights[np.isfinite(heights)]
        if place == _ERRORS:
            chart.plot.setYRange(0, heights.max(initial=0) or _LEAST_ERROR_RANGE)
        if curves.complete:  # Not every model has support vectors, or a margin.
            chart.setVisible(place == _ERRORS or len(heights) > 0)
