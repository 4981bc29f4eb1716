"""Painting a surface: its tint, the band between its margins, and its contours."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from svmviz.analysis.records import Surface
from svmviz.arrays import Floats
from svmviz.gui.common.theme import Look, faded
from svmviz.gui.plot.viewport import Viewport, polygon
from svmviz.scene.styles import STYLES

_BOUNDARY_WIDTH, _MARGIN_WIDTH, _BACKING_WIDTH = 2.4, 1.6, 2.6  # pixels at scale 1
_MOST_ENLARGED = 50  # times the view's width. A tint that a zoom has left larger is not drawn.


def stroke(colour: QColor | str, width: float, dashes: tuple[float, float] | None = None) -> QPen:
    pen = QPen(QColor(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.BevelJoin)
    if dashes:
        pen.setDashPattern(list(dashes))
    return pen


def contour_pen(key: int | None, look: Look) -> QPen:
    """A margin in its class's colour, or with no key the boundary."""
    if key is None:
        return stroke(look.ink, _BOUNDARY_WIDTH * look.scale)
    return stroke(look.hue(key), _MARGIN_WIDTH * look.scale, (4.0, 2.5))


def _polylines(viewport: Viewport, lines: Sequence[Floats]) -> list[QPolygonF]:
    """The lines in pixels. They are converted together, as a margin can have dozens of pieces."""
    if not lines:
        return []
    pixels = viewport.pixels(np.concatenate(lines))
    starts = accumulate(map(len, lines), initial=0)
    return [polygon(pixels[start:stop]) for start, stop in pairwise(starts)]


def paint_lines(
    painter: QPainter, viewport: Viewport, lines: Sequence[Floats], *pens: QPen
) -> None:
    """With each of the pens in turn."""
    polylines = _polylines(viewport, lines)
    for pen in pens:
        painter.setPen(pen)
        for polyline in polylines:
            painter.drawPolyline(polyline)


def paint_tint(painter: QPainter, viewport: Viewport, surface: Surface) -> None:
    if surface.tint is None:
        return
    rows, columns = surface.tint.shape
    image = QImage(surface.tint.data, columns, rows, 4 * columns, QImage.Format.Format_RGB32)
    target = viewport.rect_of(surface.frame)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    if not target.adjusted(-1, -1, 1, 1).contains(viewport.rect):
        painter.drawImage(viewport.rect, image)  # A pan is a frame ahead. Leave no bare strip.
    if target.width() < _MOST_ENLARGED * viewport.frame.width:
        ratio = painter.device().devicePixelRatioF() if surface.sharp else 1.0
        enlarged = columns < ratio * target.width() - 1
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, enlarged)
        painter.drawImage(target, image, QRectF(image.rect()))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def paint_band(painter: QPainter, viewport: Viewport, surface: Surface, look: Look) -> None:
    path = QPainterPath()
    for outline in surface.band:
        path.addPolygon(polygon(viewport.pixels(outline)))
    tube = surface.tint is None
    painter.fillPath(path, faded(STYLES[0].colour, 0.14) if tube else faded(look.ink, 0.07))


def paint_margins(
    painter: QPainter, viewport: Viewport, surface: Surface, look: Look, backed: bool = False
) -> None:
    """A margin has its class's colour, so on a crowd of that class it must be `backed` by paper."""
    backing = [stroke(faded(look.paper, 0.85), _BACKING_WIDTH * look.scale)] if backed else []
    for contour in surface.contours:
        if contour.kind == "margin":
            paint_lines(painter, viewport, contour.lines, *backing, contour_pen(contour.key, look))


def paint_boundary(painter: QPainter, viewport: Viewport, surface: Surface, look: Look) -> None:
    for contour in surface.contours:
        if contour.kind == "graph":
            pen = stroke(faded(look.ink, 0.55), _BOUNDARY_WIDTH * look.scale)
            paint_lines(painter, viewport, contour.lines, pen)
    paint_lines(painter, viewport, surface.boundary, contour_pen(None, look))


def paint_ghost(painter: QPainter, viewport: Viewport, surface: Surface, look: Look) -> None:
    dotted = stroke(faded(look.ink, 0.3), _BOUNDARY_WIDTH * look.scale, (1, 1.2))
    paint_lines(painter, viewport, surface.boundary, dotted)
