"""A labelled grid of shaded cells, which can be chosen with the pointer or the keys."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from svmviz.arrays import Floats
from svmviz.gui.common.theme import Theme, faded
from svmviz.gui.common.widgets import ARROWS, described, elided
from svmviz.gui.plot.surface_layer import stroke


class HeatMap(QWidget):
    chosen = Signal(int, int)  # row and column

    def __init__(self, theme: Theme, name: str, tip: str) -> None:
        super().__init__()
        described(self, name, tip).setMinimumWidth(200)
        self._theme = theme
        self.best: tuple[int, int] | None = None
        self.current: tuple[int, int] | None = None
        self.stale = False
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
        self.update()

    def cell(self, row: int, column: int) -> QRectF:
        look = self._theme.tab_look
        metrics = QFontMetricsF(look.font(10))
        left, line = min(90.0, max(map(metrics.horizontalAdvance, self._rows))) + 8, 16 * look.scale
        width = (self.width() - left) / len(self._columns)
        height = min(70.0, (self.height() - 2 * line) / len(self._rows))
        return QRectF(left + column * width, line + row * height, width, height)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._shades.size:
            return
        look, centre = self._theme.tab_look, Qt.AlignmentFlag.AlignCenter
        with QPainter(self) as painter:

            def write(
                box: QRectF, text: str, colour: str, align: Qt.AlignmentFlag = centre
            ) -> None:
                painter.setPen(QColor(colour))
                painter.drawText(box, align, elided(text, painter.font(), box.width()))

            def fit_font(size: int, texts: Iterable[str], width: float) -> None:
                """Smaller type comes before a number that is cut short."""
                longest = max(texts, key=len)
                while size > 8 and elided(longest, look.font(size), width - 2) != longest:
                    size -= 1
                painter.setFont(look.font(size))

            painter.setFont(look.font(11))
            write(
                QRectF(0, 0, self.width(), 14 * look.scale),
                self._title,
                look.muted,
                Qt.AlignmentFlag.AlignLeft,
            )
            first = self.cell(0, 0)
            fit_font(10 if first.height() < 30 else 12, chain(*self.texts), first.width())
            painter.setOpacity(0.35 if self.stale else 1.0)
            for (row, column), shade in np.ndenumerate(self._shades):
                box = first.translated(column * first.width(), row * first.height())
                painter.fillRect(
                    box.adjusted(0, 0, -1, -1),
                    QColor(look.window)
                    if np.isnan(shade)
                    else faded(look.accent, 0.06 + 0.9 * shade),
                )
                if first.height() > 9:
                    write(box, self.texts[row][column], "#ffffff" if shade > 0.6 else look.ink)
            painter.setFont(look.font(10))
            for row, text in enumerate(self._rows):
                box = QRectF(
                    0, first.top() + row * first.height(), first.left() - 5, first.height()
                )
                right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                write(box, text, look.muted, right)
            foot = self.cell(len(self._rows), 0)
            foot.setHeight(15 * look.scale)
            fit_font(10, self._columns, foot.width())
            for column, text in enumerate(self._columns):
                write(foot.translated(column * foot.width(), 0), text, look.muted)
            for place, colour, inset in ((self.best, "#e07b12", 0), (self.current, look.ink, 2)):
                if place:
                    painter.setPen(stroke(colour, 2.5 - inset / 2))
                    painter.drawRect(
                        self.cell(*place).adjusted(inset, inset, -1 - inset, -1 - inset)
                    )

    def mousePressEvent(self, event: QMouseEvent) -> None:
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
