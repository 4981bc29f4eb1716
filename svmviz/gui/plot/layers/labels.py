"""The points' numbers, and the letters of a solver step's pair, each placed where there is room."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmviz.arrays import Floats, Ints
from svmviz.gui.common.theme import Look, faded
from svmviz.gui.plot.layers.surface_layer import stroke
from svmviz.gui.plot.viewport import point

_PAIR_RING = 15  # its radius at scale 1, in pixels, which clears a star
_PAIR_PEN = 2.4
_NUMBER_FONT, _LETTER_FONT = 11, 12
_BADGE_RADIUS = 0.72  # times the size of its letter's font
_DIGIT_HEIGHT = 0.75  # times the size of its font
_PLATE_OPACITY = 0.7  # of the disc that keeps a number readable where a line passes
_GAPS = (1, 7, 14)  # pixels from a mark to its label. A wider one is used only if need be.
# The directions in which a label may lie, as angles on the screen, starting at the upper right.
_ANGLES = np.radians(np.arange(-45, 315, 22.5))
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


@dataclass(frozen=True, eq=False)
class Label:
    text: str
    middle: Floats
    radius: float


class Labels:
    """Marks and labels are taken to be circles. Each new label avoids all that are there."""

    def __init__(self, pixels: Floats, radii: Floats, area: QRectF, look: Look) -> None:
        self._middles, self._radii = pixels, radii.copy()
        self._corner = np.array([area.width(), area.height()])
        self._look = look
        self._ringed: list[int] = []
        self.letters: list[Label] = []
        self.numbers: list[Label] = []

    @property
    def circles(self) -> tuple[Floats, Floats]:
        """The middle and the radius of each mark and label."""
        return self._middles, self._radii

    def add_pair(self, rows: list[int]) -> None:
        self._ringed = rows
        self._radii[rows] = (_PAIR_RING + _PAIR_PEN / 2) * self._look.scale
        radius = _BADGE_RADIUS * self._look.font(_LETTER_FONT).pixelSize()
        for row, letter in zip(rows, "ij", strict=True):
            self.letters.append(self._place(letter, row, radius))

    def add_numbers(self, numbers: Ints) -> None:
        font = self._look.font(_NUMBER_FONT, bold=True)
        metrics = QFontMetricsF(font)
        for row, text in enumerate(map(str, numbers.tolist())):
            diagonal = math.hypot(metrics.horizontalAdvance(text), _DIGIT_HEIGHT * font.pixelSize())
            self.numbers.append(self._place(text, row, diagonal / 2))

    def _place(self, text: str, row: int, radius: float) -> Label:
        """At the first spot around that row's mark that is free, or else the least taken."""
        distances = self._radii[row] + radius + np.array(_GAPS) * self._look.scale
        spots = self._middles[row] + (distances[:, None, None] * _DIRECTIONS).reshape(-1, 2)
        apart = np.linalg.norm(spots[:, None] - self._middles, axis=2)
        to_others = (apart - self._radii).min(axis=1)
        to_edge = np.minimum(spots, self._corner - spots).min(axis=1)
        point_in_view = (self._middles[row] >= 0).all() and (
            self._middles[row] <= self._corner
        ).all()
        room = np.minimum(to_others, to_edge) if point_in_view else to_others
        spot = spots[np.minimum(room, radius).argmax()]
        self._middles = np.vstack([self._middles, spot])
        self._radii = np.append(self._radii, radius)
        return Label(text, spot, radius)

    def paint(self, painter: QPainter) -> None:
        look = self._look
        painter.setPen(stroke(look.good, _PAIR_PEN * look.scale))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for middle in self._middles[self._ringed]:
            painter.drawEllipse(point(middle), _PAIR_RING * look.scale, _PAIR_RING * look.scale)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(look.paper, _PLATE_OPACITY))
        for label in self.numbers:
            painter.drawEllipse(point(label.middle), label.radius, label.radius)
        painter.setBrush(QColor(look.good))
        for label in self.letters:
            painter.drawEllipse(point(label.middle), label.radius, label.radius)
        for labels, size, colour in (
            (self.letters, _LETTER_FONT, look.card),
            (self.numbers, _NUMBER_FONT, look.ink),
        ):
            painter.setFont(look.font(size, bold=True))
            painter.setPen(QColor(colour))
            for label in labels:
                middle = point(label.middle)
                painter.drawText(QRectF(middle, middle), _CENTRED, label.text)
