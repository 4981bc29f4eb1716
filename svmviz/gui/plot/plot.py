"""A picture between two axes, with pan and zoom."""

import html
from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsWidget, QWidget

from svmviz.analysis.records import Frame
from svmviz.arrays import Floats, at_most
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import elided
from svmviz.gui.plot import legend
from svmviz.gui.plot.picture import Picture
from svmviz.gui.plot.viewport import Viewport, frame_around, ticks, view_around
from svmviz.scene.points import MAX_COORDINATE
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import Region


class Axis(pg.AxisItem):  # type: ignore[misc]
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=0)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, maxTextLevel=0, tickTextOffset=4)
        self._texts: dict[float, str] = {}
        self._applied: tuple[str, Look] | None = None

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        scale = self._applied[1].scale if self._applied else 1.0
        self._texts = dict(ticks(low, high, size / scale))
        for value, text in list(self._texts.items()):  # The widget's edge would cut these in half.
            room = 4 * len(text) if self.orientation == "bottom" else 8
            if (high - value) * size < room * scale * (high - low):
                del self._texts[value]
        return [(1.0, list(self._texts))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self._texts[value] for value in values]

    def may_narrow(self) -> None:
        """Once. Its width changes the range and so its labels, which could go round for ever."""
        self.style["autoReduceTextSpace"] = True

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        specs = super().generateDrawSpecs(painter)
        self.style["autoReduceTextSpace"] = False
        return specs

    def apply_look(self, title: str, look: Look, length: float) -> None:
        title = title and elided(title, look.font(12), max(length, 40))
        if self._applied != (title, look):
            self._applied = title, look
            self.may_narrow()
            self.setPen(QColor(look.line))
            self.setTextPen(QColor(look.muted))
            self.setTickFont(look.font(11))
            self.label.setFont(look.font(12))
            self.setLabel(html.escape(title) or None, color=look.muted)


class _Sheet(QGraphicsItem):
    """Covers the view box, and paints in its pixels."""

    def __init__(self, box: QGraphicsWidget, paint: Callable[[QPainter], None]) -> None:
        super().__init__(box)
        self._paint, self._area = paint, QRectF()

    def cover(self, area: QRectF) -> None:
        self.prepareGeometryChange()
        self._area = area

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, *_: Any, **__: Any) -> None:
        painter.save()
        painter.setClipRect(self._area, Qt.ClipOperation.IntersectClip)
        try:
            self._paint(painter)
        finally:
            painter.restore()


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """The region asked for is always whole in view, whatever the size of the widget."""

    moved = Signal()
    region_wanted = Signal(object)
    painted = Signal()

    def __init__(self, picture: Picture, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.picture = picture
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        self._axes = Axis("bottom"), Axis("left")
        layout = pg.GraphicsLayout()
        layout.setContentsMargins(4, 0, 0, 2)
        layout.setSpacing(0)
        for item, place in ((self._axes[1], (0, 0)), (self.box, (0, 1)), (self._axes[0], (1, 1))):
            layout.addItem(item, *place)
        for axis in self._axes:
            axis.linkToView(self.box)
        self.setCentralItem(layout)
        self._sheet = _Sheet(self.box, self._paint)
        self.region: Region = view_around(picture.scene)
        self.port = Viewport(Frame(*self.region, 100, 100))
        self.fitted = True  # The user has not panned or zoomed since the last fit to the data.
        self.box.sigResized.connect(self._follow_size)
        self.set_look(picture.look)

    def _paint(self, painter: QPainter) -> None:
        self.picture.paint(painter, self.port)
        self.paint_over(painter)
        self.painted.emit()

    def paint_over(self, painter: QPainter) -> None:
        """For what belongs to the pointer and not to the figure."""

    def redraw(self, area: QRectF | None = None) -> None:
        self._sheet.update(area or QRectF())

    def set_look(self, look: Look) -> None:
        self.picture.look = look
        self.setBackground(QColor(look.card))
        self.set_scene(self.picture.scene)
        self.redraw()

    def set_scene(self, scene: Scene) -> None:
        self.picture.scene = scene
        for axis, title, length in zip(
            self._axes, scene.axes, self.box.size().toTuple(), strict=True
        ):
            axis.apply_look(title, self.picture.look, length)
        self._lay_out()

    def show_region(self, region: Region | None) -> None:
        """None fits the data."""
        left, right, bottom, top = region or view_around(self.picture.scene)
        sizes = np.array([right - left, top - bottom])
        places = np.abs([[left, right], [bottom, top]]).max(axis=1)
        if region and (
            (sizes < np.maximum(1e-11 * places, 1e-100)).any() or places.max() > 10 * MAX_COORDINATE
        ):
            return  # Further in, doubles run out of digits.
        if region != self.region:
            self._axes[1].may_narrow()
        self.region = (float(left), float(right), float(bottom), float(top))
        self.fitted = region is None
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph also calls this itself, while it is being built.
            self._axes[1].may_narrow()

    def _follow_size(self) -> None:
        """A fitted view keeps showing every point, also those added in the room around them."""
        if self.fitted and len(self.picture.scene.points):
            ours, needed = self.region, view_around(self.picture.scene)
            self.region = (
                min(ours[0], needed[0]),
                max(ours[1], needed[1]),
                min(ours[2], needed[2]),
                max(ours[3], needed[3]),
            )
        self.set_scene(self.picture.scene)
        self.place_legend()

    def place_legend(self, reluctant: bool = False) -> None:
        picture = self.picture
        pixels = self.port.pixels(at_most(picture.scene.xy, 2000))
        hidden = legend.points_hidden(self.port.rect, pixels, picture.look)
        if not reluctant or 2 * hidden.min() < hidden[picture.corner]:
            picture.corner = int(hidden.argmin())

    def _lay_out(self) -> None:
        width, height = max(8, round(self.box.width())), max(8, round(self.box.height()))
        frame = frame_around(self.region, self.picture.scene, width, height)
        if frame != self.port.frame:
            self.port = Viewport(frame)
            self._sheet.cover(self.port.rect)
            self.box.setRange(xRange=(frame.left, frame.right), yRange=(frame.bottom, frame.top))
            self.moved.emit()

    def pan(self, pixels: Floats) -> None:
        dx, dy = -pixels / self.port.zoom
        left, right, bottom, top = self.region
        self.region_wanted.emit((left + dx, right + dx, bottom + dy, top + dy))

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        x, y = self.port.units(
            np.array(self.port.rect.center().toTuple()) if about is None else about
        )
        left, right, bottom, top = self.region
        self.region_wanted.emit(
            (
                x + (left - x) / factor,
                x + (right - x) / factor,
                y + (bottom - y) / factor,
                y + (top - y) / factor,
            )
        )
