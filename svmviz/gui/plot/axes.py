"""The axes around a plot, for the screen and for figures alike.

Sizes are in pixels at a `Look.scale` of 1.
"""

import math
from typing import NamedTuple

from PySide6.QtCore import QMargins, QPoint, QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmviz.analysis.records import Frame
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import elided
from svmviz.gui.plot.ticks import Ticks, ticks_for
from svmviz.gui.plot.viewport import Viewport, frame_around
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import Region

_TICK_FONT, _TITLE_FONT = 11, 12
_TICK_ROW = 19  # the height of the row of labels under the plot
_TITLE_ROW = 16  # the room that an axis's title takes
_GAP = 5  # on each side of the y axis's labels
_LEAST_LABEL = "−0.0"  # Room for this is always kept, so that most pans do not move the axis.
_LEAST_SIDE = 8

_CENTRED = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Layout(NamedTuple):
    corner: QPoint  # the top left of what lies inside the axes
    port: Viewport
    left: int  # the width of the y axis


def _y_ticks(frame: Frame, scene: Scene, look: Look) -> Ticks:
    return ticks_for(scene.axis_columns[1], frame.bottom, frame.top, frame.height / look.scale)


def lay_out(
    area: QRect,
    region: Region,
    scene: Scene,
    look: Look,
    equal_axes: bool = True,
    titles: tuple[str, str] | None = None,
) -> Layout:
    """Divide an area between the axes and the picture inside them."""
    x_title, y_title = titles or scene.axes
    bottom = round((_TICK_ROW + (_TITLE_ROW if x_title else 0)) * look.scale)
    beside_labels = (2 * _GAP + (_TITLE_ROW if y_title else 0)) * look.scale
    width_of = QFontMetricsF(look.font(_TICK_FONT)).horizontalAdvance

    def layout_for(label_width: float) -> Layout:
        left = math.ceil(label_width + beside_labels)
        inside = area.marginsRemoved(QMargins(left, 0, 0, bottom))
        width, height = max(inside.width(), _LEAST_SIDE), max(inside.height(), _LEAST_SIDE)
        frame = frame_around(region, scene, width, height, equal_axes)
        return Layout(inside.topLeft(), Viewport(frame), left)

    # The labels depend on the frame, and the frame a little on their width. One more try is enough.
    least = width_of(_LEAST_LABEL)
    layout = layout_for(least)
    widest = max(
        (width_of(text) for _, text in _y_ticks(layout.port.frame, scene, look)), default=0.0
    )
    return layout_for(widest) if widest > least else layout


def _write(painter: QPainter, at: QPointF, text: str, align: Qt.AlignmentFlag = _CENTRED) -> None:
    painter.drawText(QRectF(at, at), align | Qt.TextFlag.TextDontClip, text)


def _paint_symbols(painter: QPainter, port: Viewport, scene: Scene, look: Look) -> QSizeF:
    """x₁ and x₂ at the ends of the rows of labels, where they cost the plot no room.

    The result is how much of those rows they take.
    """
    across, up = scene.coordinates
    painter.setFont(look.font(_TITLE_FONT, bold=True))
    metrics, frame, gap = QFontMetricsF(painter.font()), port.frame, _GAP * look.scale
    _write(painter, QPointF(frame.width, frame.height + _TICK_ROW / 2 * look.scale), across, _RIGHT)
    _write(painter, QPointF(-gap, metrics.height() / 2), up, _RIGHT)
    return QSizeF(metrics.horizontalAdvance(across) + gap, metrics.height())


def _paint_labels(
    painter: QPainter, port: Viewport, scene: Scene, look: Look, taken: QSizeF
) -> None:
    """Leave out those that would reach past the top or right edge, or into what is taken there."""
    frame = port.frame
    painter.setFont(look.font(_TICK_FONT))
    metrics = QFontMetricsF(painter.font())
    for value, text in ticks_for(
        scene.axis_columns[0], frame.left, frame.right, frame.width / look.scale
    ):
        x = (value - frame.left) * port.zoom[0]
        if x + metrics.horizontalAdvance(text) / 2 <= frame.width - taken.width():
            _write(painter, QPointF(x, frame.height + _TICK_ROW / 2 * look.scale), text)
    for value, text in _y_ticks(frame, scene, look):
        y = (value - frame.top) * port.zoom[1]
        if y >= metrics.height() / 2 + taken.height():
            _write(painter, QPointF(-_GAP * look.scale, y), text, _RIGHT)


def _paint_titles(painter: QPainter, layout: Layout, titles: tuple[str, str], look: Look) -> None:
    frame, font = layout.port.frame, look.font(_TITLE_FONT)
    half_row = _TITLE_ROW / 2 * look.scale
    painter.setFont(font)
    below = QPointF(frame.width / 2, frame.height + _TICK_ROW * look.scale + half_row - 1)
    _write(painter, below, elided(titles[0], font, frame.width))
    painter.rotate(-90)
    beside = QPointF(-frame.height / 2, half_row + 2 - layout.left)
    _write(painter, beside, elided(titles[1], font, frame.height))


def paint_axes(
    painter: QPainter,
    layout: Layout,
    scene: Scene,
    look: Look,
    titles: tuple[str, str] | None = None,
) -> None:
    """All of it lies outside the picture, which can therefore be repainted alone."""
    painter.save()
    painter.translate(layout.corner)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QColor(look.line))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(layout.port.rect.adjusted(-1, -1, 0, 0))
    painter.setPen(QColor(look.muted))
    titles = titles or scene.axes
    taken = QSizeF(0, 0) if any(titles) else _paint_symbols(painter, layout.port, scene, look)
    _paint_labels(painter, layout.port, scene, look, taken)
    _paint_titles(painter, layout, titles, look)
    painter.restore()
