"""The legend, which lists only what the plot shows."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPixmap

from svmviz.analysis.records import Role
from svmviz.arrays import Floats, Ints
from svmviz.gui.common.theme import Look, faded
from svmviz.gui.plot import markers
from svmviz.gui.plot.surface_layer import contour_pen
from svmviz.numerals import class_label
from svmviz.scene.scene import Scene
from svmviz.scene.styles import MAX_CLASSES

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

BOUNDARY, MARGIN = -1, -2


@dataclass(frozen=True)
class Entry:
    mark: int  # a mark's code, or one of the two lines
    text: str

    @property
    def is_class(self) -> bool:
        return 0 <= self.mark < MAX_CLASSES


def _line_entries(fit: "Fit") -> list[Entry]:
    if fit.predictor is None:
        return [Entry(BOUNDARY, "Border by vote")]
    if fit.scene.settings.regresses:
        line, margins = "Prediction f(x)", "Tube  f ± ε"
    else:
        line, margins = "Boundary  f = 0", "Margins  f = ±1"
    return [Entry(BOUNDARY, line), *([Entry(MARGIN, margins)] if fit.predictor.margins else [])]


def _star_entries(fit: "Fit") -> list[Entry]:
    """The two usual entries stay when a drag empties one, so that the legend keeps its size."""
    settings = fit.scene.settings
    top = "C" if "C" in settings.parameters else "bound"
    if settings.hard:
        texts = {Role.FREE: "Support vector, α > 0"}
    else:
        texts = {
            Role.FREE: f"Support vector, 0 < α < {top}",
            Role.BOUND: f"Support vector, α = {top}",
        }
    if (fit.roles == Role.TOUCHING).any():
        texts[Role.TOUCHING] = "On the margin, but α = 0"
    return [Entry(int(markers.code(0, role)), text) for role, text in texts.items()]


def entries(scene: Scene, fit: "Fit | None", rings: list[tuple[int, str]]) -> tuple[Entry, ...]:
    settings, found = scene.settings, []
    if settings.classifies and len(scene.points):
        found += [Entry(c.key, class_label(c.name)) for c in scene.classes]
    if fit and fit.drawable:
        found += _line_entries(fit)
    if fit and fit.drawable and fit.shown_machines:
        found += _star_entries(fit)
    if scene.split.share:
        found.append(Entry(int(markers.code(0, markers.TEST)), "Test point"))
    return (*found, *(Entry(int(markers.code(0, variety)), text) for variety, text in rings))


@lru_cache(maxsize=16)
def _layout(shown: tuple[Entry, ...], look: Look) -> tuple[QSizeF, list[tuple[QPointF, int, str]]]:
    """Classes flow side by side, and the rest take a line each."""
    metrics, k = QFontMetricsF(look.font(11.5)), look.scale
    texts = [
        metrics.elidedText(
            " ".join(entry.text.split()),
            Qt.TextElideMode.ElideRight,
            (170 if entry.is_class else 400) * k,
        )
        for entry in shown
    ]
    width = max(metrics.horizontalAdvance(text) for text in texts) + 44 * k
    width = max(width, 190 * k) if len(shown) > 8 else width
    placed, x, y = [], width, -6 * k
    for entry, text in zip(shown, texts, strict=True):
        room = metrics.horizontalAdvance(text) + 40 * k if entry.is_class else width
        if x + room > width:
            x, y = 0.0, y + 20 * k
        placed.append((QPointF(x + 18 * k, y), entry.mark, text))
        x += room
    return QSizeF(width, y + 14 * k), placed


def _paint(painter: QPainter, shown: tuple[Entry, ...], look: Look) -> None:
    (size, placed), k = _layout(shown, look), look.scale
    painter.setPen(QColor(look.line))
    painter.setBrush(faded(look.card, 0.92))
    painter.drawRoundedRect(QRectF(QPointF(), size).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
    painter.setFont(look.font(11.5))
    for at, mark, text in placed:
        if mark < 0:
            pen = contour_pen(None if mark == BOUNDARY else 0, look)
            pen.setColor(QColor(look.ink if mark == BOUNDARY else look.muted))
            painter.setPen(pen)
            painter.drawLine(QLineF(at - QPointF(10 * k, 0), at + QPointF(10 * k, 0)))
        else:
            is_class = mark < MAX_CLASSES
            markers.paint_mark(
                painter,
                at,
                mark,
                k * (1.1 if is_class or markers.variety_of(mark) == markers.TEST else 0.75),
                look,
                None if is_class else "#7a8496",
            )
        painter.setPen(QColor(look.ink))
        painter.drawText(at + QPointF(17 * k, 4 * k), text)


@lru_cache(maxsize=8)
def _rendered(shown: tuple[Entry, ...], look: Look, ratio: float) -> QPixmap:
    pixmap = QPixmap((_layout(shown, look)[0] * ratio).toSize())
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    painter = QPainter(pixmap)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    _paint(painter, shown, look)
    painter.end()
    return pixmap


def _corners(area: QRectF, size: QSizeF) -> list[QPointF]:
    right, bottom = round(area.width() - size.width() - 8), round(area.height() - size.height() - 8)
    return [QPointF(8, 8), QPointF(right, bottom), QPointF(right, 8), QPointF(8, bottom)]


def _modest(look: Look) -> Look:
    """When presenting, a legend that grew with the marks would cover much of the data."""
    return replace(look, scale=look.scale**0.5)


def points_hidden(area: QRectF, pixels: Floats, look: Look) -> Ints:
    """How many points a legend would cover, in each corner."""
    size = QSizeF(225, 140) * _modest(look).scale
    half = np.array([size.width(), size.height()]) / 2
    return np.array(
        [
            (np.abs(pixels - (c.x(), c.y()) - half) < half + 8).all(axis=1).sum()
            for c in _corners(area, size)
        ]
    )


def paint_legend(
    painter: QPainter, area: QRectF, corner: int, shown: tuple[Entry, ...], look: Look, exact: bool
) -> None:
    if not shown:
        return
    look = _modest(look)
    size = _layout(shown, look)[0]
    if size.width() * size.height() > 0.16 * area.width() * area.height():
        return  # It would hide more than it explains.
    painter.save()
    painter.translate(_corners(area, size)[corner])
    if exact:
        _paint(painter, shown, look)
    else:
        painter.drawPixmap(0, 0, _rendered(shown, look, painter.device().devicePixelRatioF()))
    painter.restore()
