"""A plot that can be edited: the pointer, the hover card, and the keys."""

from dataclasses import replace
from typing import TYPE_CHECKING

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
from PySide6.QtWidgets import QMenu

from svmviz.analysis.picture import inspection, margin_surface
from svmviz.arrays import Floats
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import ARROWS, label, pinch
from svmviz.gui.document import Document
from svmviz.gui.plot import tools
from svmviz.gui.plot.layers.surface_layer import stroke
from svmviz.gui.plot.point_plot import PointPlot
from svmviz.scene import edits, queries

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_OPEN_HAND = Qt.CursorShape.OpenHandCursor
_ADDING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_ZOOM_PER_WHEEL_UNIT = 1.0015  # A notch of the wheel is 120 units.
_PAN_PIXELS, _NUDGE_PIXELS = 40.0, 2  # for one press of an arrow key
_FAR_NUDGES = 10  # with Shift
_HANDLE_REACH, _LINE_REACH = 11, 5  # pixels within which the learner's line can be grabbed
_CARD_OFFSET = 17  # pixels from a point to its hover card, which must not hide it
_CARD_MARGIN = 4  # pixels kept from the window's edge


class Canvas(PointPlot):
    touched = Signal()  # a button went down here
    pointed = Signal(str)  # what there is to say about the place under the pointer
    picked = Signal(int)  # a point's id, while `picking`

    def __init__(self, document: Document, look: Look) -> None:
        super().__init__(document, look)
        self.drag: tools.Drag | None = None
        self.pointer: Floats | None = None
        self.tool = tools.TOOLS["Add"]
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
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def _at(self, event: QSinglePointEvent) -> Floats:
        at = event.position() - QPointF(self.corner)
        return np.array([at.x(), at.y()])

    def _line_grip(self, at: Floats) -> tools.Drag | None:
        if self.picture.line is None or "line" not in self.picture.overlays:
            return None
        ends = self.port.pixels(self.picture.line)
        to_handles = np.hypot(*(ends - at).T)
        if to_handles.min() < _HANDLE_REACH * self.picture.look.scale:
            return tools.MoveLine(self, at, np.arange(2) == to_handles.argmin())
        (dx, dy), (x, y) = ends[1] - ends[0], at - ends[0]
        on_line = abs(dx * y - dy * x) < _LINE_REACH * np.hypot(dx, dy)
        if on_line and self.row_at(at) is None:
            return tools.MoveLine(self, at, np.ones(2, bool))
        return None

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
        adds_on_top = keys & Qt.KeyboardModifier.ShiftModifier
        query = None if self.tool.has_radius or adds_on_top else self.query_at(at)
        if not editing or keys & Qt.KeyboardModifier.AltModifier:
            self.drag = tools.Drag(self, at)
        elif self.picking:
            row = self.row_at(at)
            if row is not None:
                self.picked.emit(int(self.picture.placed.points.ids[row]))
        elif query is not None and self._button == Qt.MouseButton.RightButton:
            self._offer_query_menu(query, event)
        elif query is not None:
            self.drag = tools.MoveQuery(self, at, query)
        else:
            self.drag = self._line_grip(at) or self.tool.press(
                self,
                at,
                self._button == Qt.MouseButton.RightButton,
                bool(keys & Qt.KeyboardModifier.ShiftModifier),
            )

    def _offer_query_menu(self, place: int, event: QMouseEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Show the working", lambda: self.document.change_view(tab="worked"))
        menu.addAction(
            f"Remove query point {queries.query_name(place)}", lambda: self.remove_query(place)
        )
        menu.popup(event.globalPosition().toPoint())

    def remove_query(self, place: int) -> None:
        self.document.edit("Delete query point", lambda s: queries.remove_queries(s, [place]))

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
            if keep:
                drag.release()
            else:
                drag.abandon()
            self.setCursor(self.tool.cursor)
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
        self.zoom(_ZOOM_PER_WHEEL_UNIT ** event.angleDelta().y(), self._at(event))
        self.card.hide()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            factor = pinch(event)
            if factor:
                self.zoom(factor, self._at(event))
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        document, key = self.document, Qt.Key(event.key())
        points, ids = document.scene.points, document.selection
        places_points = (key in ARROWS and len(ids)) or key in _ADDING_KEYS
        if places_points and self.refuses_placing():
            return
        if key in ARROWS and len(ids):
            far = _FAR_NUDGES if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            size = (
                self.port.grid_step()
                if self.picture.grid
                else _NUDGE_PIXELS / np.abs(self.port.zoom)
            )
            xy = (
                document.scene.xy[points.rows_of(ids)]
                + far * size * np.sign(self.port.zoom) * ARROWS[key]
            )
            document.repeat("Nudge", lambda scene: edits.move_points(scene, ids, xy))
        elif key in ARROWS:
            self.pan(-_PAN_PIXELS * np.array(ARROWS[key]))
        elif key in _ADDING_KEYS:
            middle = self.place(self.port.centre)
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
        if self.pointer is None or self.drag or not self.port.rect.contains(*self.pointer):
            return None
        return self.row_at(self.pointer)

    def inspect(self) -> None:
        """Say what is under the pointer, from a result that belongs to the points on screen."""
        result, row = self.picture.result, None if self.tool.has_radius else self.hovered_row()
        if not self.drag:
            can_move = self.picture.on_plane and not self.picking
            grip = _OPEN_HAND if can_move else Qt.CursorShape.PointingHandCursor
            is_on_query = not self.tool.has_radius and self.query_at(self.pointer) is not None
            cursor = grip if row is not None or is_on_query else self.tool.cursor
            if self.cursor().shape() != cursor:
                self.setCursor(cursor)
        fit = None
        if result and result.fit.scene.points is self.picture.scene.points:
            fit = result.fit if self.picture.answer else replace(result.fit, model=None)
        if self.pointer is None or self.drag or not result:
            self.pointed.emit("")
        elif fit:
            self.pointed.emit(self._about_place(fit, self.port.units(self.pointer)))
        if fit and row is not None:
            placed = self.picture.placed
            own_row = int(fit.scene.points.rows_of(placed.points.ids[[row]])[0])
            self._show_card(inspection.about_point(fit, own_row), placed.xy[row])
        else:
            self.card.hide()

    def _about_place(self, fit: "Fit", xy: Floats) -> str:
        if self.picture.on_plane:
            return inspection.about_place(fit, xy)
        margin = self.picture.margin
        return margin_surface.about_place(margin, xy) if margin and fit.model else ""

    def _show_card(self, lines: list[str], xy: Floats) -> None:
        card, window = self.card, self.window()
        card.setParent(window)  # A narrow pane could not hold it.
        card.setText("\n".join(lines))
        card.adjustSize()
        at = self.mapTo(window, self.corner + QPointF(*self.port.pixels(xy)).toPoint())
        x, y = at.x() + _CARD_OFFSET, at.y() + _CARD_OFFSET
        if x + card.width() + _CARD_MARGIN >= window.width():
            x = max(0, at.x() - _CARD_OFFSET - card.width())
        if y + card.height() + _CARD_MARGIN >= window.height():
            y = at.y() - _CARD_OFFSET - card.height()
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
