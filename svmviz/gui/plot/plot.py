"""A picture between two axes, with pan and zoom."""

import numpy as np
from PySide6.QtCore import QMargins, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QWidget

from svmviz.analysis.picture.margin import MarginView
from svmviz.arrays import Floats
from svmviz.gui.common.theme import Look
from svmviz.gui.plot import axes
from svmviz.gui.plot.picture import Picture
from svmviz.gui.plot.viewport import Viewport, view_around
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import Region, can_show

_MARGINS = QMargins(2, 4, 6, 0)
_LEAST_SIZE = 70  # pixels, which leave room for the axes


def _axes_of(scene: Scene) -> tuple[object, ...]:
    """All that the axes' layout and labels take from a scene."""
    return scene.axis_columns, scene.scaling, scene.settings.regresses


class Plot(QWidget):
    """The region asked for is always whole in view, whatever the size of the widget."""

    moved = Signal()  # the frame has changed
    region_wanted = Signal(object)  # by a pan or a zoom
    painted = Signal()

    def __init__(self, picture: Picture, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.picture = picture
        self.region: Region = view_around(picture.scene)
        self.equal_axes = True
        self.fitted = True  # The user has not panned or zoomed since the last fit to the data.
        self._fitted_margin: MarginView | None = None  # what it was last fitted to
        self._axes = _axes_of(picture.scene)  # as they were last laid out
        self._layout = axes.lay_out(self.rect(), self.region, picture.scene, picture.look)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(_LEAST_SIZE, _LEAST_SIZE)

    @property
    def port(self) -> Viewport:
        return self._layout.port

    @property
    def corner(self) -> QPoint:
        """Where in the widget the picture's pixel (0, 0) lies."""
        return self._layout.corner

    def _inside(self) -> QRect:
        return self.port.rect.toRect().translated(self.corner)

    def paintEvent(self, event: QPaintEvent) -> None:
        picture, inside = self.picture, self._inside()
        with QPainter(self) as painter:
            if not inside.contains(event.rect()):
                painter.setClipRegion(QRegion(self.rect()).subtracted(QRegion(inside)))
                painter.fillRect(self.rect(), QColor(picture.look.card))
                axes.paint_axes(painter, self._layout, picture.placed, picture.look)
            painter.setClipRect(inside)
            painter.translate(self.corner)
            picture.paint(painter, self.port)
            self.paint_over(painter)
        self.painted.emit()

    def paint_over(self, painter: QPainter) -> None:
        """For what belongs to the pointer and not to the figure."""

    def redraw(self, area: QRectF | None = None) -> None:
        """The picture, or an area of it. The axes are redrawn only when they change."""
        wanted = area.toAlignedRect().translated(self.corner) if area else self._inside()
        self.update(wanted.intersected(self._inside()))

    def set_look(self, look: Look) -> None:
        self.picture.look = look
        self._lay_out()
        self.update()

    def set_equal_axes(self, on: bool) -> None:
        self.equal_axes = on
        self._lay_out()

    def set_scene(self, scene: Scene) -> None:
        self.picture.scene = scene
        if _axes_of(self.picture.placed) != self._axes:
            self._lay_out()

    def follow_result(self) -> None:
        """In the margin view each result places the points anew, and a fitted view follows them."""
        if not self.picture.wants_margin:
            return
        margin, before = self.picture.margin, self._fitted_margin
        if self.fitted:
            goes_on = margin and before and margin.axes == before.axes
            self._fit(self.region if goes_on else None)
        self._lay_out()

    def _fit(self, before: Region | None = None) -> None:
        margin = self.picture.margin
        self.region = margin.region(before) if margin else view_around(self.picture.placed)
        self._fitted_margin = margin

    def show_region(self, region: Region | None) -> None:
        """None fits the data, as does a region that cannot be shown."""
        if region is not None and can_show(region):
            self.region, self.fitted = region, False
        else:
            self.fitted = True
            self._fit()
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A fitted view keeps showing every point, also those added in the room around them."""
        if self.fitted and self.picture.on_plane and len(self.picture.scene.points):
            ours, needed = self.region, view_around(self.picture.scene)
            self.region = (
                min(ours[0], needed[0]),
                max(ours[1], needed[1]),
                min(ours[2], needed[2]),
                max(ours[3], needed[3]),
            )
        self._lay_out()

    def _lay_out(self) -> None:
        scene, look = self.picture.placed, self.picture.look
        area = self.rect().marginsRemoved(_MARGINS)
        equal_axes = self.equal_axes and self.picture.on_plane
        layout = axes.lay_out(area, self.region, scene, look, equal_axes)
        if _axes_of(scene) != self._axes:
            self._axes = _axes_of(scene)
            self.update()
        if layout != self._layout:
            self._layout = layout
            self.update()
            self.moved.emit()

    def _ask_for(self, left: float, right: float, bottom: float, top: float) -> None:
        region = float(left), float(right), float(bottom), float(top)
        if can_show(region):
            self.region_wanted.emit(region)

    def pan(self, pixels: Floats) -> None:
        dx, dy = -pixels / self.port.zoom
        left, right, bottom, top = self.region
        self._ask_for(left + dx, right + dx, bottom + dy, top + dy)

    def zoom(self, factor: float, about: Floats | None = None) -> None:
        """About a pixel, which stays where it is, or about the centre."""
        if about is None:
            about = np.array(self.port.rect.center().toTuple())
        x, y = self.port.units(about)
        left, right, bottom, top = self.region
        self._ask_for(
            x + (left - x) / factor,
            x + (right - x) / factor,
            y + (bottom - y) / factor,
            y + (top - y) / factor,
        )
