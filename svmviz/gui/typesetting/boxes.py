"""Boxes of words, formulas and rules, which are joined on their baselines as in TeX.

A box is plain data, so that one thread can lay it out and another can paint it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, TypeAlias

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from svmviz.formats.exports.formulas import Outline, font_file, outline
from svmviz.gui.common.theme import Look

# A line of words, in ems. The font's own figures leave room for its tallest brackets.
_ASCENT, _DESCENT = 0.8, 0.26


@cache
def serif_family() -> str:
    """Loads the formulas' typeface. Call it first on the GUI thread."""
    number = QFontDatabase.addApplicationFont(str(font_file()))
    return QFontDatabase.applicationFontFamilies(number)[0]


@dataclass(frozen=True)
class Text:
    text: str
    size: int
    heading: bool

    def font(self) -> QFont:
        font = QFont() if self.heading else QFont(serif_family())
        font.setPixelSize(self.size)
        font.setBold(self.heading)
        # Unhinted, it is as wide on paper and on any screen as where it was measured.
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font


@dataclass(frozen=True)
class Math:
    outline: Outline
    size: float


@dataclass(frozen=True)
class Fill:
    colour: Literal["ink", "muted", "wash"]


@dataclass(frozen=True)
class Drawing:
    paint: Callable[[QPainter], None]  # with the origin at the box's top left corner


@dataclass(frozen=True)
class Placed:
    """A box, with the left end of its baseline at x and y from that of the box around it."""

    box: "Box"
    x: float = 0.0
    y: float = 0.0


Content: TypeAlias = Text | Math | Fill | Drawing | QImage | tuple[Placed, ...]


@dataclass(frozen=True)
class Box:
    width: float
    ascent: float = 0.0
    descent: float = 0.0
    content: Content = ()

    @property
    def height(self) -> float:
        return self.ascent + self.descent


@lru_cache(maxsize=8192)
def text_box(text: str, size: int, heading: bool = False) -> Box:
    content = Text(text, size, heading)
    width = QFontMetricsF(content.font()).horizontalAdvance(text)
    return Box(width, _ASCENT * size, _DESCENT * size, content)


def outline_box(drawn: Outline, size: float) -> Box:
    return Box(drawn.width * size, drawn.ascent * size, drawn.descent * size, Math(drawn, size))


def math_box(latex: str, size: float, display: bool = False) -> Box:
    return outline_box(outline(latex, display), size)


def group(parts: Sequence[Placed]) -> Box:
    return Box(
        max((part.x + part.box.width for part in parts), default=0.0),
        max((part.box.ascent - part.y for part in parts), default=0.0),
        max((part.box.descent + part.y for part in parts), default=0.0),
        tuple(parts),
    )


def beside(boxes: Sequence[Box], gap: float = 0.0) -> Box:
    parts, x = [], 0.0
    for box in boxes:
        parts.append(Placed(box, x))
        x += box.width + gap
    return group(parts)


def stacked(boxes: Sequence[Box], gap: float) -> Box:
    """One below another. The result's baseline is its top edge."""
    parts, y = [], 0.0
    for box in boxes:
        parts.append(Placed(box, 0.0, y + box.ascent))
        y += box.height + gap
    return group(parts)


def centred(box: Box, width: float) -> Box:
    return group([Placed(box, max(0.0, width - box.width) / 2)])


def wrapped(boxes: Sequence[Box], width: float, gap: float) -> list[Box]:
    """As many to a line as fit."""
    lines: list[list[Box]] = []
    used = 0.0
    for box in boxes:
        if lines and used + gap + box.width <= width:
            lines[-1].append(box)
            used += gap + box.width
        else:
            lines.append([box])
            used = box.width
    return [beside(line, gap) for line in lines]


def paint(painter: QPainter, placed: Placed, look: Look, visible: QRectF | None = None) -> None:
    box, x, y = placed.box, placed.x, placed.y
    area = QRectF(x, y - box.ascent, box.width, box.height)
    overhang = 4  # pixels, by which an italic letter or an accent may leave its box
    if visible and not visible.intersects(area.adjusted(-overhang, -overhang, overhang, overhang)):
        return
    match box.content:
        case Text() as words:
            painter.setFont(words.font())
            painter.setPen(QColor(look.accent if words.heading else look.ink))
            painter.drawText(QPointF(x, y), words.text)
        case Math(drawn, size):
            svg = drawn.svg.replace(b'"black"', f'"{look.ink}"'.encode())
            left, top, width, height = (each * size for each in drawn.view)
            QSvgRenderer(svg).render(painter, QRectF(x + left, y + top, width, height))
        case Fill(colour):
            painter.fillRect(area, QColor(getattr(look, colour)))
        case Drawing() as drawing:
            painter.save()
            painter.translate(area.topLeft())
            drawing.paint(painter)
            painter.restore()
        case QImage() as image:
            painter.drawImage(area, image)
        case tuple(parts):
            for part in parts:
                paint(painter, Placed(part.box, x + part.x, y + part.y), look, visible)
