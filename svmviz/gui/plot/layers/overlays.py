"""The geometry that can be laid over the plot. All of it is off at first."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from svmviz.analysis.checking.line_score import LineScore, best_score
from svmviz.analysis.picture import geometry
from svmviz.analysis.picture.hulls import hulls
from svmviz.analysis.records import Frame
from svmviz.analysis.requests import Result
from svmviz.analysis.scoring.summary import standardized_note
from svmviz.arrays import Floats, Ints
from svmviz.gui.common.theme import Look, faded
from svmviz.gui.plot.layers.surface_layer import paint_lines, stroke
from svmviz.gui.plot.viewport import Viewport, direction, point, polygon
from svmviz.numerals import show
from svmviz.scene.scene import Scene

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

LINE_COLOUR = "#9b3fd1"
HANDLE_RADIUS = 7  # pixels at a scale of 1
_SHORTEST_RULER, _LONGEST_RULER = 1e-3, 1e4  # pixels. No other could be seen on a screen.
_PAST_ANY_EDGE = 5000  # pixels to each side, at which a line looks endless


def needs(
    active: frozenset[str], frame: Frame, selection: Ints
) -> dict[str, Callable[["Fit"], object]]:
    """What the worker must compute for the active overlays."""
    wanted: dict[str, Callable[[Fit], object]] = {
        "slack": geometry.slack_segments,
        "hulls": hulls,
        "line": geometry.widest_margin,
    }
    if len(selection) == 1:
        wanted["term"] = partial(geometry.own_term, point_id=int(selection[0]), frame=frame)
    chosen = {name: compute for name, compute in wanted.items() if name in active}
    if "line" in active:
        chosen["line-score"] = best_score
    return chosen


def paint_tag(
    painter: QPainter,
    at: QPointF,
    text: str,
    look: Look,
    colour: str | None = None,
    within: QRectF | None = None,
) -> None:
    """A few words on a plate, centred at a place."""
    painter.setFont(look.font(12))
    box = (
        QFontMetricsF(painter.font())
        .boundingRect(QRectF(at, at), Qt.AlignmentFlag.AlignCenter, text)
        .adjusted(-6, -3, 6, 3)
    )
    if within:
        box.moveLeft(max(4, min(box.left(), within.right() - box.width() - 4)))
        box.moveTop(max(4, min(box.top(), within.bottom() - box.height() - 4)))
    painter.setPen(QColor(colour or look.line))
    painter.setBrush(faded(look.card, 0.92))
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(QColor(look.ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _arrow(painter: QPainter, tail: Floats, head: Floats, colour: str, look: Look) -> None:
    along = (head - tail) / max(float(np.hypot(*(head - tail))), 1e-9) * 9 * look.scale
    side = along[::-1] * (-0.45, 0.45)
    painter.setPen(stroke(colour, 1.7 * look.scale))
    painter.drawLine(QLineF(point(tail), point(head - along)))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(polygon(np.array([head, head - along + side, head - along - side])))


def _paint_ruler(painter: QPainter, viewport: Viewport, fit: "Fit", look: Look) -> None:
    ruler = geometry.ruler(fit, viewport.frame)
    if ruler is None:
        return
    foot = viewport.pixels(ruler.foot)
    across = ruler.across * viewport.zoom
    along = ruler.along * viewport.zoom
    if not _SHORTEST_RULER < np.hypot(*across) < _LONGEST_RULER:
        return
    aside, normal = along / np.hypot(*along) * 60 * look.scale, across / np.hypot(*across)
    for way in (1, -1):
        _arrow(painter, foot + aside, foot + aside + way * across, look.muted, look)
    paint_tag(
        painter,
        point(foot + aside * 2.1),
        f"2/‖w‖ = {show(ruler.width, 3)}{standardized_note(fit.scene)}",
        look,
        within=viewport.rect,
    )
    _arrow(painter, foot - aside, foot - aside + 70 * look.scale * normal, look.ink, look)
    paint_tag(painter, point(foot - aside + 86 * look.scale * normal), "w", look)


def paint_slack(painter: QPainter, viewport: Viewport, segments: Floats, look: Look) -> None:
    painter.setPen(stroke(look.bad, 1.5 * look.scale))
    painter.drawLines([QLineF(*ends) for ends in viewport.pixels(segments).reshape(-1, 4).tolist()])


def paint_geometry(
    painter: QPainter, viewport: Viewport, result: Result, active: frozenset[str], look: Look
) -> None:
    if "slack" in result.extras:
        paint_slack(painter, viewport, result.extras["slack"].segments, look)
    for text, lines in result.extras.get("term") or ():
        paint_lines(painter, viewport, lines, stroke(look.good, 1.4 * look.scale))
        if lines:
            paint_tag(
                painter,
                point(viewport.pixels(lines[0][len(lines[0]) // 3])),
                text,
                look,
                look.good,
                viewport.rect,
            )
    if "ruler" in active:
        _paint_ruler(painter, viewport, result.fit, look)


def your_margin_pen(look: Look) -> QPen:
    return stroke(LINE_COLOUR, 1.2 * look.scale, (5, 4))


def paint_your_line(
    painter: QPainter,
    viewport: Viewport,
    scene: Scene,
    ends: Floats,
    score: LineScore | None,
    look: Look,
) -> None:
    start, end = viewport.pixels(ends)
    far = direction(start, end) * _PAST_ANY_EDGE
    verdict = geometry.judge_line(scene, ends)
    painter.setPen(Qt.PenStyle.NoPen)
    if verdict and verdict.width:
        side = np.clip(verdict.across * viewport.zoom, -5000, 5000)
        painter.setBrush(faded(LINE_COLOUR, 0.13))
        painter.drawPolygon(
            polygon(
                np.array(
                    [start - far + side, start + far + side, start + far - side, start - far - side]
                )
            )
        )
    if score and score.across is not None:
        side = score.across * viewport.zoom
        painter.setPen(your_margin_pen(look))
        for shift in (side, -side) if np.hypot(*side) < np.hypot(*far) else ():
            painter.drawLine(QLineF(point(start - far + shift), point(start + far + shift)))
    painter.setPen(stroke(LINE_COLOUR, 2.2 * look.scale))
    painter.drawLine(QLineF(point(start - far), point(start + far)))
    painter.setBrush(QColor(look.card))
    for handle in (start, end):
        painter.drawEllipse(point(handle), HANDLE_RADIUS * look.scale, HANDLE_RADIUS * look.scale)


def paint_grid(painter: QPainter, viewport: Viewport, look: Look) -> None:
    step = viewport.grid_step()
    first = viewport.pixels(np.floor(viewport.corner / step) * step)
    gap = np.abs(step * viewport.zoom)
    width, height = viewport.frame.width, viewport.frame.height
    painter.setPen(stroke(faded(look.ink, 0.08), 1))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawLines(
        [QLineF(x, 0, x, height) for x in np.arange(first[0], width, gap[0]).tolist()]
    )
    painter.drawLines(
        [QLineF(0, y, width, y) for y in np.arange(first[1], height, gap[1]).tolist()]
    )
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
