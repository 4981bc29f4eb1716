"""The small line charts in the tabs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmviz.gui.common.chart_export import offer_export
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import column, label, shrinkable
from svmviz.numerals import show

_LEAST_HEIGHT = 150  # pixels at a scale of 1, with the title and the key
_ROOM_ABOVE = 6  # pixels for the upper half of a tick's label at the very top


class Series(NamedTuple):
    x: ArrayLike
    y: ArrayLike
    colour: str
    name: str = ""
    dashed: bool = False
    dots: bool = False
    dot_size: int = 4  # pixels
    width: float = 1.6  # pixels
    has_gaps: bool = False  # A y that is NaN breaks the line, which otherwise passes over it.


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def _label_room(self) -> float:
        """The pixels along the axis that one label needs."""
        font = self.style["tickFont"]
        size = font.pixelSize() if font else 10
        return float(size * (4.4 if self.orientation == "bottom" else 2.4))

    def logTickValues(
        self, low: float, high: float, size: float, _ticks: object
    ) -> list[tuple[float, list[float]]]:
        stride = max(1, math.ceil((high - low) * self._label_room() / max(size, 1)))
        return [
            (
                1.0,
                [float(k) for k in range(math.ceil(low), math.floor(high) + 1) if k % stride == 0],
            )
        ]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [
            show(10**value if self.logMode else round(value / spacing) * spacing, 4)
            for value in values
        ]


class Chart(QWidget):
    def __init__(self, title: str, log_x: bool = False, log_y: bool = False) -> None:
        super().__init__()
        self.title = shrinkable(label(title, "hint", wrap=True))
        self.key = shrinkable(label(role="hint", wrap=True))
        self.key.setTextFormat(Qt.TextFormat.RichText)
        self.plot = pg.PlotWidget(
            enableMenu=False,
            axisItems={side: _Axis(side, maxTickLength=3) for side in ("left", "bottom")},
        )
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.setBackground(None)
        self.plot.setLogMode(log_x, log_y)
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.plot.setMinimumSize(120, 60)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plot.setAccessibleName(title)
        self._lines: list[pg.PlotDataItem] = []
        self._mark = pg.InfiniteLine()
        self.plot.addItem(self._mark, ignoreBounds=True)
        self._look: Look | None = None
        self.setLayout(column(self.title, self.plot, self.key, gap=1, grow=1))
        offer_export(self)

    def draw(self, series: Sequence[Series], look: Look) -> None:
        if look != self._look:
            self._look = look
            self.setMinimumHeight(round(_LEAST_HEIGHT * look.scale))
            self.plot.setBackground(look.card)
            self._mark.setPen(pg.mkPen(look.muted, width=1.2 * self.devicePixelRatioF()))
            for side in ("left", "bottom"):
                axis = self.plot.getAxis(side)
                axis.setPen(look.line)
                axis.setTextPen(look.muted)
                axis.setTickFont(look.font(10))
                axis.setStyle(maxTickLevel=0)
            above = round(_ROOM_ABOVE * look.scale)
            self.plot.getPlotItem().layout.setContentsMargins(1, above, 1, 1)
        while len(self._lines) < len(series):
            self._lines.append(self.plot.plot(antialias=True, connect="finite"))
        for line in self._lines[len(series) :]:
            line.setData([], [])
        for line, each in zip(self._lines, series, strict=False):
            pen = (
                None
                if each.dots
                else pg.mkPen(
                    each.colour,
                    width=each.width * self.devicePixelRatioF(),
                    style=Qt.PenStyle.DashLine if each.dashed else Qt.PenStyle.SolidLine,
                )
            )
            y = np.asarray(each.y, float)
            known = np.isfinite(y) | each.has_gaps
            line.setData(
                np.asarray(each.x, float)[known],
                y[known],
                pen=pen,
                symbol="o" if each.dots else None,
                symbolSize=each.dot_size,
                symbolPen=None,
                symbolBrush=each.colour,
            )
        self.key.setText(
            "&nbsp; ".join(
                (
                    f'<span style="color:{s.colour}">'
                    f"{'●' if s.dots else '╍' if s.dashed else '━'}</span>"
                    f"&nbsp;{s.name}"
                )
                for s in series
                if s.name
            )
        )
        self.mark(None)

    def mark(self, x: float | None) -> None:
        self._mark.setVisible(x is not None)
        if x is not None:
            self._mark.setValue(math.log10(x) if self.plot.getAxis("bottom").logMode else x)
