"""A label whose text may hold mathematics."""

import math
import re
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from svmviz.formats.exports.formulas import Outline
from svmviz.formats.exports.typed_formulas import typed_outline
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.theme import LIGHT
from svmviz.gui.typesetting.boxes import (
    Box,
    Placed,
    Text,
    beside,
    outline_box,
    paint,
    stacked,
    wrapped,
)
from svmviz.scene.lessons.captions import Latex, parts_of

_Part: TypeAlias = str | Outline
_MOST_FORMULAS = 24  # in one caption. Any more stay text, so that typesetting soon ends.
_LONGEST = 4000  # characters. A longer caption fits no screen, and would be slow to lay out.
_MATH_SCALE = 1.2  # The formulas' letters are small for their size, beside the window's own font.


@dataclass(frozen=True)
class _Word(Text):
    """Text in the window's own font, so that captions with and without formulas look alike."""

    def font(self) -> QFont:
        font = QFont()
        font.setPixelSize(self.size)
        return font


def _typeset(parts: list[str | Latex]) -> list[_Part]:
    done: list[_Part] = []
    formulas = 0
    for part in parts:
        if isinstance(part, Latex):
            formulas += 1
            drawn = typed_outline(part.latex) if formulas <= _MOST_FORMULAS else None
            done.append(drawn or part.source)
        else:
            done.append(part)
    return done


def _formula_box(drawn: Outline, size: float, width: float) -> Box:
    """A formula is never broken, so one that is wider than a line is made smaller."""
    return outline_box(drawn, min(size, width / drawn.width))


def _laid_out(parts: list[_Part], size: int, width: float) -> Box:
    metrics = QFontMetricsF(_Word("", size, False).font())
    paragraphs: list[list[list[Box]]] = [[[]]]  # of words, each of which is a list of boxes
    for part in parts:
        if isinstance(part, Outline):
            paragraphs[-1][-1].append(_formula_box(part, _MATH_SCALE * size, width))
            continue
        for run in re.findall(r"\s|\S+", part):
            if run == "\n":
                paragraphs.append([[]])
            elif run.isspace():
                paragraphs[-1].append([])
            else:
                advance, word = metrics.horizontalAdvance(run), _Word(run, size, False)
                paragraphs[-1][-1].append(Box(advance, metrics.ascent(), metrics.descent(), word))
    gap = metrics.horizontalAdvance(" ")
    lines: list[Box] = []
    for words in paragraphs:
        lines += wrapped([beside(word) for word in words if word], width, gap)
    return stacked(lines, 0)


class Caption(QLabel):
    """Without formulas it is a plain label. With them, its text is what a screen reader gets."""

    def __init__(self, role: str, runner: JobRunner) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", role)
        self.job = LatestJob(runner)
        self._parts: list[_Part] | None = None  # None while there is only text
        self._boxes: dict[int, Box] = {}  # by width

    @property
    def formulas(self) -> int:
        """How many are typeset."""
        return sum(isinstance(part, Outline) for part in self._parts or ())

    def display(self, caption: str, typing: bool = False) -> None:
        """While it is being typed, the last version stays until this one is typeset."""
        parts = parts_of(caption if len(caption) <= _LONGEST else caption[:_LONGEST] + "…")
        self.setText("".join(part.source if isinstance(part, Latex) else part for part in parts))
        if not typing:
            self.job.drop()
        if any(isinstance(part, Latex) for part in parts):
            if not typing:
                self._show([])
            self.job.start_next(partial(_typeset, parts), self._show, lambda _: self._show(None))
        else:
            self.job.drop()
            self._show(None)

    def _show(self, parts: list[_Part] | None) -> None:
        self._parts, self._boxes = parts, {}
        self.updateGeometry()
        self.update()

    def _box(self, width: int) -> Box:
        if width not in self._boxes:
            self._boxes[width] = _laid_out(self._parts or [], self.fontInfo().pixelSize(), width)
        return self._boxes[width]

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._boxes = {}
        super().changeEvent(event)

    def heightForWidth(self, width: int) -> int:
        if not self._parts:
            return super().heightForWidth(width)
        return math.ceil(self._box(width).height)

    def minimumSizeHint(self) -> QSize:
        """A long word must not widen the window."""
        return QSize(1, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._parts is None:
            super().paintEvent(event)
            return
        box = self._box(self.width())
        look = replace(LIGHT, ink=self.palette().color(self.foregroundRole()).name())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint(painter, Placed(box, 0, max(0.0, self.height() - box.height) // 2), look)
