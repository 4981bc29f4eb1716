"""The floor and the three axes of a 3-D picture, with their ticks and names.

Sizes are in pixels at a `Look.scale` of 1.
"""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmviz.analysis.picture.view3d import Axis
from svmviz.arrays import Floats
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import elided
from svmviz.gui.plot.layers.surface_layer import stroke
from svmviz.gui.plot.ticks import ticks
from svmviz.gui.plot.viewport import point, polygon
from svmviz.gui.view3d.projection import Projection

_FLOOR = np.array([[-1.0, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1]])
_FONT = 12
_TICK, _GAP = 4, 3
_TICKED_LENGTH = 300  # No axis gets more ticks than one of this length, which keeps it calm.
_LEFT = np.array([-1.0, 0.0])


def room_inside(area: QRectF, axes: tuple[Axis, ...], look: Look, on_right: str) -> QRectF:
    """What is left of the area for the cube, within the labels and the text on its right."""
    metrics = QFontMetricsF(look.font(_FONT))
    labels = [text for axis in axes for _, text in ticks(axis.low, axis.high, _TICKED_LENGTH)]
    widest = max(map(metrics.horizontalAdvance, labels), default=0.0)
    line, gap = metrics.height(), (_TICK + 2 * _GAP) * look.scale
    right = max(widest, metrics.horizontalAdvance(on_right)) + gap
    return area.adjusted(widest + 2 * gap + line, line, -right, -2 * line - gap)


class CubePainter:
    def __init__(self, painter: QPainter, screen: Projection, look: Look) -> None:
        self._painter, self._screen, self._look = painter, screen, look
        self._metrics = QFontMetricsF(look.font(_FONT))
        self._taken: list[QRectF] = []

    def label(self, at: Floats, outward: Floats, text: str) -> QRectF | None:
        """Write beside a pixel, unless that would touch an earlier label."""
        size = np.array([self._metrics.horizontalAdvance(text), self._metrics.height()])
        gap = _GAP * self._look.scale
        middle = at + outward * (gap + np.abs(outward) @ size / 2)
        box = QRectF(point(middle - size / 2), point(middle + size / 2))
        if any(box.adjusted(-gap, 0, gap, 0).intersects(other) for other in self._taken):
            return None
        self._taken.append(box)
        self._painter.setPen(QColor(self._look.muted))
        self._painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
        return box

    def _name(self, middle: Floats, along: Floats, text: str) -> None:
        """Parallel to its axis, and never upside down."""
        painter = self._painter
        degrees = (math.degrees(math.atan2(along[1], along[0])) + 90) % 180 - 90
        painter.save()
        painter.translate(point(middle))
        painter.rotate(degrees)
        painter.setPen(QColor(self._look.muted))
        painter.drawText(
            QRectF(QPointF(), QPointF()),
            Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip,
            elided(text, painter.font(), float(np.hypot(*along))),
        )
        painter.restore()

    def _axis(self, axis: Axis, start: Floats, end: Floats, outward: Floats) -> None:
        """Between two pixels, with its labels on the side to which `outward` points."""
        painter, scale = self._painter, self._look.scale
        along, pen = end - start, stroke(self._look.muted, 0.8 * scale)
        painter.setPen(pen)
        painter.drawLine(QLineF(point(start), point(end)))
        length = min(_TICKED_LENGTH, float(np.hypot(*along)) / scale)
        reach = 0.0  # of the labels, from the axis
        for value, text in ticks(axis.low, axis.high, length):
            at = start + along * (value - axis.low) / (axis.high - axis.low)
            tip = at + outward * _TICK * scale
            painter.setPen(pen)
            painter.drawLine(QLineF(point(at), point(tip)))
            box = self.label(tip, outward, text)
            if box:
                reach = max(reach, float(np.abs(outward) @ (box.width(), box.height())))
        distance = reach + (_TICK + 2 * _GAP) * scale + self._metrics.height() / 2
        self._name((start + end) / 2 + outward * distance, along, axis.name)

    def paint(self, axes: tuple[Axis, ...]) -> None:
        painter, screen = self._painter, self._screen
        painter.setFont(self._look.font(_FONT))
        painter.setPen(QColor(self._look.line))
        painter.setBrush(QColor(self._look.window))
        painter.drawPolygon(polygon(screen(_FLOOR)))
        for k in (0, 1):
            ends = np.full((2, 3), -1.0)
            ends[1, k] = 1.0
            ends[:, 1 - k] = 1.0 if screen.towards_viewer[1 - k] > 0 else -1.0  # the nearer edge
            start, end = screen(ends)
            angle = math.atan2(end[1] - start[1], end[0] - start[0])
            outward = np.array([-math.sin(angle), math.cos(angle)])
            self._axis(axes[k], start, end, outward if outward[1] > 0 else -outward)
        if len(axes) > 2:
            left = _FLOOR[screen(_FLOOR)[:, 0].argmin()]
            self._axis(axes[2], screen(left), screen(left * (1, 1, -1)), _LEFT)
