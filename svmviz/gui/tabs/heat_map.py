"""A labelled grid of shaded cells, which can be chosen with the pointer or the keys."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmviz.arrays import Floats
from svmviz.gui.common.chart_export import offer_export
from svmviz.gui.common.theme import Look, Theme, faded
from svmviz.gui.common.widgets import ARROWS, described, elided
from svmviz.gui.plot.layers.surface_layer import stroke

_LEAST_FONT = 9
_LINE = 17  # the height of a line of text, in pixels at a scale of 1
_CLEARANCE = 8  # pixels between the figures of two cells
_FAINTEST, _OPACITY_RANGE = 0.06, 0.9  # A shade of 0 still differs from a blank cell.
_DARK_SHADE = 0.6  # On a darker cell, white figures are easier to read.
_STALE_OPACITY = 0.35
_BEST_COLOUR = "#e07b12"


def _write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: str,
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignCenter,
) -> None:
    painter.setPen(QColor(colour))
    painter.drawText(box, align, elided(text, painter.font(), box.width()))


def _fit_font(painter: QPainter, look: Look, size: int, texts: Iterable[str], width: float) -> int:
    """Shrink the type towards that width. Returns how many cells the longest text then spans."""
    longest = max(texts, key=len)
    while True:
        needed = QFontMetricsF(look.font(size)).horizontalAdvance(longest) + _CLEARANCE * look.scale
        if needed <= width or size <= _LEAST_FONT:
            painter.setFont(look.font(size))
            return math.ceil(needed / width)
        size -= 1


class HeatMap(QWidget):
    chosen = Signal(int, int)  # row and column

    def __init__(self, theme: Theme, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, tip).setMinimumWidth(200)
        offer_export(self)
        self._theme = theme
        self.best: tuple[int, int] | None = None
        self.current: tuple[int, int] | None = None
        self.stale = False
        self.short_texts: list[list[str]] = []  # for cells that are too narrow for the others
        self.ordered = False  # The columns are a scale, so some may go without a label.
        self.clear()

    def clear(self) -> None:
        self.display("", (), (), np.empty((0, 0)), [])

    def display(
        self,
        title: str,
        rows: Sequence[str],
        columns: Sequence[str],
        shades: Floats,
        texts: list[list[str]],
    ) -> None:
        """Shades run from 0 to 1, and NaN leaves a cell blank."""
        self._title = title
        self._rows = rows
        self._columns = columns
        self._shades = shades
        self.texts = texts
        lines = len(rows) + 2  # with the title, and the columns' labels
        self.setMinimumHeight(round(lines * _LINE * self._theme.tab_look.scale))
        self.update()

    def cell(self, row: int, column: int) -> QRectF:
        look = self._theme.tab_look
        metrics = QFontMetricsF(look.font(10))
        left, line = (
            min(90 * look.scale, max(map(metrics.horizontalAdvance, self._rows))) + 8,
            _LINE * look.scale,
        )
        width = (self.width() - left) / len(self._columns)
        height = min(70.0, (self.height() - 2 * line) / len(self._rows))
        return QRectF(left + column * width, line + row * height, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._shades.size:
            return
        look = self._theme.tab_look
        with QPainter(self) as painter:
            painter.setFont(look.font(11))
            top_line = QRectF(0, 0, self.width(), _LINE * look.scale)
            _write(painter, top_line, self._title, look.muted, Qt.AlignmentFlag.AlignLeft)
            painter.setOpacity(_STALE_OPACITY if self.stale else 1.0)
            self._paint_cells(painter, look)
            self._paint_row_labels(painter, look)
            self._paint_column_labels(painter, look)
            self._paint_frame(painter, self.best, _BEST_COLOUR, inset=0)
            self._paint_frame(painter, self.current, look.ink, inset=2)

    def _paint_cells(self, painter: QPainter, look: Look) -> None:
        first = self.cell(0, 0)
        span = _fit_font(painter, look, 12, chain(*self.texts), first.width())
        texts = self.texts if span == 1 else self.short_texts
        for (row, column), shade in np.ndenumerate(self._shades):
            box = first.translated(column * first.width(), row * first.height())
            opacity = _FAINTEST + _OPACITY_RANGE * shade
            fill = QColor(look.window) if np.isnan(shade) else faded(look.accent, opacity)
            painter.fillRect(box.adjusted(0, 0, -1, -1), fill)
            if texts:
                ink = "#ffffff" if shade > _DARK_SHADE else look.ink
                _write(painter, box, texts[row][column], ink)

    def _paint_row_labels(self, painter: QPainter, look: Look) -> None:
        first = self.cell(0, 0)
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.setFont(look.font(10))
        for row, text in enumerate(self._rows):
            box = QRectF(0, first.top() + row * first.height(), first.left() - 5, first.height())
            _write(painter, box, text, look.muted, right)

    def _paint_column_labels(self, painter: QPainter, look: Look) -> None:
        foot = self.cell(len(self._rows), 0)
        foot.setHeight(_LINE * look.scale)
        span = _fit_font(painter, look, 10, self._columns, foot.width())
        spill = (span - 1) * foot.width() / 2 if self.ordered else 0
        for column, text in enumerate(self._columns):
            if not self.ordered or column % span == span // 2:
                box = foot.translated(column * foot.width(), 0)
                _write(painter, box.adjusted(-spill, 0, spill, 0), text, look.muted)

    def _paint_frame(
        self, painter: QPainter, place: tuple[int, int] | None, colour: str, inset: int
    ) -> None:
        if place:
            painter.setPen(stroke(colour, 2.5 - inset / 2))
            painter.drawRect(self.cell(*place).adjusted(inset, inset, -1 - inset, -1 - inset))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:  # The other opens the context menu.
            return
        for row, column in np.ndindex(self._shades.shape):
            if self.cell(row, column).contains(event.position()):
                self.chosen.emit(row, column)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = ARROWS.get(Qt.Key(event.key()))
        if self._shades.size and move:
            row, column = np.clip(
                np.add(self.current or self.best or (0, 0), move[::-1]),
                0,
                np.subtract(self._shades.shape, 1),
            )
            self.chosen.emit(int(row), int(column))
        else:
            event.ignore()
