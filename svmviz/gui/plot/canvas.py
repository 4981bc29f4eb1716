"""A plot that can be edited: the pointer, the hover card, and the keys."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QSinglePointEvent,
    QWheelEvent,
)

from svmviz.analysis.picture import inspection
from svmviz.arrays import Floats, Ints
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import ARROWS, label, pinch
from svmviz.gui.document import Document
from svmviz.gui.plot import markers, tools
from svmviz.gui.plot.picture import Picture
from svmviz.gui.plot.plot import Plot
from svmviz.gui.plot.surface_layer import stroke
from svmviz.scene import edits

_OPEN_HAND = Qt.CursorShape.OpenHandCursor


class Canvas(Plot):
    touched = Signal()  # a button went down here
    pointed = Signal(str)  # what there is to say about the place under the pointer
    picked = Signal(int)  # a point's id, while `picking`

    def __init__(self, document: Document, look: Look) -> None:
        self.drag: tools.Drag | None = None
        self.pointer: Floats | None = None
        super().__init__(Picture(document.scene, look))
        self.document = document
        self.tool = tools.TOOLS["Add"]
        self.radius = 28.0
        self.picking = False
        self._button = Qt.MouseButton.NoButton
        self.card = label()
        self.card.setObjectName("hover")
        self.card.setParent(self)
        self.card.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.card.hide()
        self.setAccessibleName("Plot")
        self.setAccessibleDescription(
            "Arrows pan, or nudge the selection. "
            "Enter adds a point at the centre. N selects the next point."
        )
        self.setAcceptDrops(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def place(self, at: Floats) -> Floats:
        """Where a point put at that pixel goes."""
        xy = self.port.units(at)
        return self.port.snapped(xy) if self.picture.grid else xy

    def rows_within(self, low: Floats, high: Floats) -> Ints:
        """The points in a rectangle of pixels."""
        (left, top) = self.port.units(low)
        (right, bottom) = self.port.units(high)
        xy = self.picture.scene.xy
        rows = ((xy[:, 0] >= left) & (xy[:, 0] <= right)).nonzero()[0]
        return rows[(xy[rows, 1] >= bottom) & (xy[rows, 1] <= top)]  # type: ignore[no-any-return]

    def row_at(self, at: Floats) -> int | None:
        """The point under the pointer. A star is drawn on top, so it wins."""
        marked = self.picture.marked()
        size = markers.size_for(len(marked), self.picture.look, self.port.rect)
        rows = self.rows_within(at - 10 * size - 2, at + 10 * size + 2)
        starred = markers.is_star(marked.labels[rows])
        distances = np.hypot(*(self.port.pixels(marked.features[rows]) - at).T)
        hit = distances <= np.where(starred, 9, 6) * size + 1.5
        return int(rows[hit][(distances - 3 * size * starred)[hit].argmin()]) if hit.any() else None

    def _at(self, event: QSinglePointEvent) -> Floats:
        at = event.position() - self.box.scenePos()
        return np.array([at.x(), at.y()])

    def _line_grip(self, at: Floats) -> tools.Drag | None:
        if self.picture.line is None or "line" not in self.picture.overlays:
            return None
        ends = self.port.pixels(self.picture.line)
        near, (dx, dy) = np.hypot(*(ends - at).T) < 11 * self.picture.look.scale, ends[1] - ends[0]
        if near.any():
            return tools.MoveLine(self, at, np.arange(2) == near.argmax())
        on_line = abs(dx * (at[1] - ends[0, 1]) - dy * (at[0] - ends[0, 0])) < 5 * np.hypot(dx, dy)
        return (
            tools.MoveLine(self, at, np.ones(2, bool))
            if on_line and self.row_at(at) is None
            else None
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.drag:
            return
        self.setFocus()
        self.touched.emit()
        self.card.hide()
        at, self._button, keys = self._at(event), event.button(), event.modifiers()
        editing = self._button in (
            Qt.MouseButton.LeftButton,
            Qt.MouseButton.RightButton,
        ) and self.port.rect.contains(*at)
        if not editing or keys & Qt.KeyboardModifier.AltModifier:
            self.drag = tools.Drag(self, at)
        elif self.picking:
            if (row := self.row_at(at)) is not None:
                self.picked.emit(int(self.picture.scene.points.ids[row]))
        else:
            self.drag = self._line_grip(at) or self.tool.press(
                self,
                at,
                self._button == Qt.MouseButton.RightButton,
                bool(keys & Qt.KeyboardModifier.ShiftModifier),
            )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._at(event))
        if self.drag and self.pointer is not None:
            self.drag.move(self.pointer)
        else:
            self.inspect()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.drag and event.button() == self._button:
            self.finish_drag()

    def finish_drag(self, keep: bool = True) -> None:
        drag, self.drag = self.drag, None
        if drag:
            (drag.release if keep else drag.abandon)()
            self.viewport().setCursor(self.tool.cursor)
            if isinstance(drag, tools.Enclose):
                self.redraw()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)
        self.inspect()

    def _point_at(self, at: Floats | None) -> None:
        for spot in (self.pointer, at):
            if self.tool.has_radius and spot is not None:
                self.redraw(self.tool.outline(self, spot).adjusted(-3, -3, 3, 3))
        self.pointer = at

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), self._at(event))
        self.card.hide()

    def viewportEvent(self, event: QEvent) -> Any:
        if isinstance(event, QNativeGestureEvent) and (factor := pinch(event)):
            self.zoom(factor, self._at(event))
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        document, key = self.document, Qt.Key(event.key())
        points, ids = document.scene.points, document.selection
        if key in ARROWS and len(ids):
            far = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            size = self.port.grid_step() if self.picture.grid else 2 / np.abs(self.port.zoom)
            xy = (
                document.scene.xy[points.rows_of(ids)]
                + far * size * np.sign(self.port.zoom) * ARROWS[key]
            )
            document.repeat("Nudge", lambda scene: edits.move_points(scene, ids, xy))
        elif key in ARROWS:
            self.pan(-40.0 * np.array(ARROWS[key]))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            middle = self.place(np.array(self.port.rect.center().toTuple()))
            if document.edit(
                "Add point", lambda scene: edits.add_points(scene, middle, document.brush)
            ):
                document.select(document.scene.points.ids[-1:])
        elif key == Qt.Key.Key_N and len(points):
            document.select(
                points.ids[[(points.rows_of(ids)[-1] + 1) % len(points) if len(ids) else 0]]
            )
        else:
            event.ignore()

    def hovered_row(self) -> int | None:
        inside = self.pointer is not None and self.port.rect.contains(*self.pointer)
        return (
            self.row_at(self.pointer)
            if inside and self.pointer is not None and not self.drag
            else None
        )

    def inspect(self) -> None:
        """Say what is under the pointer, from a result that belongs to the points on screen."""
        result, row = self.picture.result, None if self.tool.has_radius else self.hovered_row()
        if not self.drag:
            grip = Qt.CursorShape.PointingHandCursor if self.picking else _OPEN_HAND
            cursor = self.tool.cursor if row is None else grip
            if self.viewport().cursor().shape() != cursor:
                self.viewport().setCursor(cursor)
        fit = None
        if result and result.fit.scene.points is self.picture.scene.points:
            fit = result.fit if self.picture.answer else replace(result.fit, model=None)
        if self.pointer is None or self.drag or not result:
            self.pointed.emit("")
        elif fit:
            self.pointed.emit(inspection.about_place(fit, self.port.units(self.pointer)))
        if fit and row is not None:
            self._show_card(inspection.about_point(fit, row), fit.scene.xy[row])
        else:
            self.card.hide()

    def _show_card(self, lines: list[str], xy: Floats) -> None:
        card, window = self.card, self.window()
        card.setParent(window)  # A narrow pane could not hold it.
        card.setText("\n".join(lines))
        card.adjustSize()
        at = self.mapTo(window, (self.box.scenePos() + QPointF(*self.port.pixels(xy))).toPoint())
        x, y = at.x() + 18, at.y() + 16
        if x + card.width() + 4 >= window.width():
            x = max(0, at.x() - 18 - card.width())
        if y + card.height() + 4 >= window.height():
            y = at.y() - 16 - card.height()
        card.move(x, y)
        card.show()
        card.raise_()

    def paint_over(self, painter: QPainter) -> None:
        if self.drag:
            self.drag.paint(painter)
        if self.pointer is not None and self.tool.has_radius:
            painter.setPen(
                stroke(
                    self.picture.look.ink,
                    1.2,
                    (3, 3) if isinstance(self.tool, tools.SprayTool) else None,
                )
            )
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self.tool.outline(self, self.pointer))
