"""The loss functions, with each point on its model's own. Points keep their marks from the plot."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from svmviz.analysis.scoring.losses import LossCurves
from svmviz.arrays import Floats, Ints, at_most
from svmviz.gui.common.chart_export import offer_export
from svmviz.gui.common.theme import Look, Theme, faded
from svmviz.gui.common.widgets import described
from svmviz.gui.plot.layers import markers
from svmviz.gui.plot.layers.surface_layer import stroke
from svmviz.gui.plot.ticks import ticks
from svmviz.gui.plot.viewport import polygon

_FONT = 11
_LEAST_HEIGHT = 190  # pixels at a scale of 1
_SAMPLES = 240  # along each curve
_MOST_MARKS = 1500  # They lie along one curve, so more would add nothing to see.
_MOST_RINGS = 200
_MARK_SIZE = 0.9
_PADDING = 0.06  # of the chart's range, beyond the outermost points
_CLICK_REACH = 12  # pixels
_ANCHORED = Qt.TextFlag.TextDontClip


def _pens(look: Look) -> list[QPen]:
    """For the model's own loss and two others, which differ in greyscale too."""
    return [
        stroke(look.ink, 2 * look.scale),
        stroke(look.good, 1.6 * look.scale, (4, 2)),
        stroke(look.muted, 1.6 * look.scale, (1, 1.5)),
    ]


class LossChart(QWidget):
    clicked = Signal(int)  # the place of a point in the arrays that were displayed

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        described(self, "Loss chart", "Each training point at its loss. Click one to select it")
        offer_export(self)
        self._theme = theme
        self.curves: LossCurves | None = None
        self.across: Floats = np.empty(0)
        self.selected: Ints = np.empty(0, np.int64)
        self._marks: Ints = np.empty(0, np.int64)
        self._low, self._high, self._top = -1.0, 1.0, 1.0

    def display(self, curves: LossCurves, across: Floats, marks: Ints, steady: bool) -> None:
        """While `steady`, as in a drag, the axes only grow, so that the curves hold still."""
        low = min(-curves.reach, float(across.min(initial=0.0)))
        high = max(curves.reach, float(across.max(initial=0.0)))
        padding = _PADDING * (high - low)
        low, high = low - padding, high + padding
        if steady and self.curves and self.curves.across == curves.across:
            low, high = min(low, self._low), max(high, self._high)
        self._low, self._high = low, high
        highest = float(curves.losses[0].of(np.array([low, high])).max())
        self._top = max(highest, curves.reach)
        self.curves, self.across, self._marks = curves, across, marks
        self.setMinimumHeight(round(_LEAST_HEIGHT * self._theme.tab_look.scale))
        self.update()

    def highlight(self, places: Ints) -> None:
        self.selected = places
        self.update()

    def _box(self) -> QRectF:
        """The part inside the axes."""
        line = QFontMetricsF(self._theme.tab_look.font(_FONT)).height()
        return QRectF(self.rect()).adjusted(2.8 * line, 1.6 * line, -line, -2.9 * line)

    def _pixels(self, across: Floats, up: Floats) -> Floats:
        box = self._box()
        x = box.left() + (across - self._low) / (self._high - self._low) * box.width()
        return np.column_stack([x, box.bottom() - up / self._top * box.height()])

    def pixels_of(self, places: Ints) -> Floats:
        assert self.curves
        across = self.across[places]
        return self._pixels(across, self.curves.losses[0].of(across))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not len(self.across):
            return
        pointer = np.array([event.position().x(), event.position().y()])
        distances = np.hypot(*(self.pixels_of(np.arange(len(self.across))) - pointer).T)
        if distances.min() <= _CLICK_REACH * self._theme.tab_look.scale:
            self.clicked.emit(int(distances.argmin()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.curves is None:
            return
        look = self._theme.tab_look
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(look.font(_FONT))
            self._paint_axes(painter, self.curves, look)
            self._paint_curves(painter, self.curves, look)
            self._paint_key(painter, self.curves, look)
            self._paint_points(painter, look)

    def _paint_axes(self, painter: QPainter, curves: LossCurves, look: Look) -> None:
        box, line = self._box(), QFontMetricsF(painter.font()).height()
        align = Qt.AlignmentFlag

        def write(x: float, y: float, text: str, alignment: Qt.AlignmentFlag) -> None:
            painter.drawText(QRectF(x, y, 0, 0), alignment | _ANCHORED, text)

        painter.setPen(stroke(faded(look.muted, 0.35), 1))
        for x, _ in self._pixels(np.array(curves.corners), np.zeros(len(curves.corners))):
            painter.drawLine(QLineF(x, box.top(), x, box.bottom()))
        painter.drawPolyline([box.topLeft(), box.bottomLeft(), box.bottomRight()])
        painter.setPen(QColor(look.muted))
        for value, text in ticks(self._low, self._high, box.width() / look.scale):
            x, _ = self._pixels(np.array([value]), np.zeros(1))[0]
            write(x, box.bottom() + 1.2 * line, text, align.AlignCenter)
        for value, text in ticks(0.0, self._top, box.height() / look.scale):
            _, y = self._pixels(np.zeros(1), np.array([value]))[0]
            write(box.left() - 5, y, text, align.AlignRight | align.AlignVCenter)
        write(box.center().x(), box.bottom() + 2.3 * line, curves.across, align.AlignCenter)

    def _paint_curves(self, painter: QPainter, curves: LossCurves, look: Look) -> None:
        corners = np.array(curves.corners)
        # A sample on each side of a corner makes the 0-1 loss's jump upright.
        samples = [np.linspace(self._low, self._high, _SAMPLES), corners]
        across = np.sort(np.concatenate([*samples, np.nextafter(corners, np.inf)]))
        painter.save()
        painter.setClipRect(self._box().adjusted(0, 0, 0, 2 * look.scale))
        for loss, pen in reversed(list(zip(curves.losses, _pens(look), strict=False))):
            painter.setPen(pen)
            # Dashes far outside the chart would still take time to draw.
            heights = np.minimum(loss.of(across), 2 * self._top)
            painter.drawPolyline(polygon(self._pixels(across, heights)))
        painter.restore()

    def _paint_key(self, painter: QPainter, curves: LossCurves, look: Look) -> None:
        metrics = QFontMetricsF(painter.font())
        sample, gap = 20 * look.scale, 5 * look.scale
        names = sum(metrics.horizontalAdvance(loss.name) for loss in curves.losses)
        width = names + len(curves.losses) * (sample + 4 * gap) - 3 * gap
        at = QPointF(max(0.0, (self.width() - width) / 2), metrics.height() / 2)
        for loss, pen in zip(curves.losses, _pens(look), strict=False):
            painter.setPen(pen)
            painter.drawLine(QLineF(at, at + QPointF(sample, 0)))
            at += QPointF(sample + gap, 0)
            painter.setPen(QColor(look.ink))
            painter.drawText(QRectF(at, at), Qt.AlignmentFlag.AlignVCenter | _ANCHORED, loss.name)
            at += QPointF(metrics.horizontalAdvance(loss.name) + 3 * gap, 0)

    def _paint_points(self, painter: QPainter, look: Look) -> None:
        if not len(self.across):
            return
        size = _MARK_SIZE * look.scale
        assert self.curves
        # Equal losses go by their place across, so that neither class covers the other.
        by_loss = np.lexsort((-self.across, self.curves.losses[0].of(self.across)))
        # Half of the marks go to the largest losses, which a sample of a crowd would miss.
        half = _MOST_MARKS // 2
        drawn = np.concatenate([at_most(by_loss[:-half], half), by_loss[-half:]])
        chosen = at_most(self.selected, _MOST_RINGS)
        drawn = np.concatenate([drawn, chosen])
        star = markers.Crowding.of(len(drawn), look, self._box()).star
        markers.paint_marks(
            painter, self.pixels_of(drawn), self._marks[drawn], size, look, False, star
        )
        if len(chosen):
            rings = np.full(len(chosen), markers.code(0, markers.SELECTED))
            markers.paint_marks(painter, self.pixels_of(chosen), rings, size, look, False)
