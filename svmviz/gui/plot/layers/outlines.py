"""Painting the two overlays that lie under the points: hulls, and resampled boundaries."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPen

from svmviz.analysis.picture.hulls import Hulls
from svmviz.analysis.requests import Resampled
from svmviz.arrays import Floats
from svmviz.gui.common.theme import Look, faded
from svmviz.gui.plot.layers.surface_layer import contour_pen, paint_lines, stroke
from svmviz.gui.plot.viewport import Viewport, point, polygon

# Opacities. Where many resampled boundaries agree, they add up to a dark band.
_RESAMPLED, _HULL, _REDUCED_HULL = 0.2, 0.1, 0.28
_END_RADIUS = 3.5  # pixels at scale 1


def resampled_pen(look: Look, opacity: float = _RESAMPLED) -> QPen:
    return stroke(faded(look.ink, opacity), look.scale)


def segment_pen(look: Look) -> QPen:
    return stroke(look.good, 2.6 * look.scale)


def paint_resampled(painter: QPainter, viewport: Viewport, found: Resampled, look: Look) -> None:
    lines = [line for boundary in found.boundaries for line in boundary]
    paint_lines(painter, viewport, lines, resampled_pen(look))


def paint_hulls(painter: QPainter, viewport: Viewport, hulls: Hulls, look: Look) -> None:
    for outlines, opacity in ((hulls.outlines, _HULL), (hulls.reduced, _REDUCED_HULL)):
        for key, corners in outlines.items():
            colour = contour_pen(key, look).color().name()  # that of the side's margin
            painter.setPen(stroke(colour, 1.2 * look.scale))
            painter.setBrush(faded(colour, opacity))
            painter.drawPolygon(polygon(viewport.pixels(corners)))
    painter.setBrush(Qt.BrushStyle.NoBrush)


def paint_segment(painter: QPainter, viewport: Viewport, ends: Floats, look: Look) -> None:
    paint_lines(painter, viewport, [ends], segment_pen(look))
    painter.setPen(stroke(look.card, look.scale))
    painter.setBrush(QColor(look.good))
    for end in viewport.pixels(ends):
        painter.drawEllipse(point(end), _END_RADIUS * look.scale, _END_RADIUS * look.scale)
