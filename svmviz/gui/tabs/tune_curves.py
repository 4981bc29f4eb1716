"""The three charts against C under the tuning map."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from svmviz.gui.common.chart import Chart, Series
from svmviz.gui.common.theme import Theme
from svmviz.gui.common.widgets import row
from svmviz.numerals import show
from svmviz.scene.styles import STYLES
from svmviz.svm.parameters import PARAMETERS

if TYPE_CHECKING:
    from svmviz.analysis.scoring.tuning import Search

_NAMES = ("Support vectors", "Margin width", "Error rate")


def _series(search: "Search") -> tuple[list[Series], ...]:
    curves = search.curves
    support, width, train, held = curves.support, curves.width, curves.train, curves.held_out
    along, at = partial(Series, curves.values), f"at γ = {show(curves.settings.gamma, 3)}"
    main, other = STYLES[4].colour, STYLES[2].colour
    return (
        [along(support, main, at * (len(search.gammas) > 1))],
        [along(width, main)],
        [along(1 - train, other, "train", dashed=True), along(1 - held, main, "held&nbsp;out")],
    )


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
        self._row = row(gap=10)
        self.setLayout(self._row)
        self._turns = QTimer(self, interval=30)
        self._turns.timeout.connect(self._take_turn)
        self._turns.start()

    def display(self, search: "Search | None") -> None:
        self._search = search
        self._due += [place for place in range(len(_NAMES)) if place not in self._due]
        if not self._turns.isActive():
            self._turns.start()

    def mark(self, value: float | None) -> None:
        if value != self._marked:
            self._marked = value
            for chart in self.charts:
                chart.mark(value)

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
        chart.draw(_series(search)[place] if search else [], self._theme.tab_look)
        if search:
            names = (*_NAMES[:2], "1 − R²") if search.scene.settings.regresses else _NAMES
            chart.title.setText(f"{names[place]} by {PARAMETERS[search.parameter].symbol}")
            chart.mark(self._marked)
            if place == 2:  # Errors of 0 throughout would get an axis with negative ones.
                errors = 1 - np.array([search.curves.train, search.curves.held_out])
                chart.plot.setYRange(0, errors[np.isfinite(errors)].max(initial=0.02))
            support = np.isfinite(search.curves.support).any()
            width = np.isfinite(search.curves.width).any()
            searching = not np.isfinite(search.curves.train).any()
            # Not every model has support vectors, or a margin.
            chart.setVisible(bool((support, width, True)[place] or searching))
