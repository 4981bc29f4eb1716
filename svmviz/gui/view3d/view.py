"""The 3-D view beside the plane: turned by dragging, and live."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import (
    QEasingCurve,
    QEvent,
    QPointF,
    QRectF,
    Qt,
    QTimer,
    QVariantAnimation,
    Signal,
)
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from svmviz.analysis.picture import view3d
from svmviz.analysis.requests import Result
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import (
    ARROWS,
    STRETCH,
    Segments,
    button,
    column,
    label,
    pinch,
    row,
)
from svmviz.gui.document import Document
from svmviz.gui.hidden_answer import show_button
from svmviz.gui.view3d.map_controls import MapControls
from svmviz.gui.view3d.painter import Painter3D
from svmviz.gui.view3d.projection import opening_camera
from svmviz.scene.view_state import MAX_PITCH, MAX_ZOOM, MIN_PITCH, MIN_ZOOM, Camera, ViewState

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_PIXELS_PER_RADIAN = 150
_PIXELS_PER_KEY = 12  # An arrow key turns the view as far as a drag of this length.
_ZOOM_PER_WHEEL_UNIT = 1.001  # A notch of the wheel is 120 units.
_REST_MS = 150  # While the view moves it is drawn roughly, and finely after this long at rest.
_RISE_MS = 1800


def maker(kind: str, feature_map: str = "bowl") -> Callable[["Fit"], view3d.Geometry3D]:
    return view3d.height if kind == "height" else partial(view3d.lift, name=feature_map)


class Canvas3D(QWidget):
    painted = Signal()

    def __init__(self, document: Document, look: Look) -> None:
        super().__init__()
        self._document, self.look = document, look
        self.risen = 1.0
        self.result: Result | None = None
        self._opening = Camera()
        self._opened_for: object = None
        self._held = QPointF()
        self._moving = QTimer(self, singleShot=True, interval=_REST_MS)
        self._moving.timeout.connect(self.update)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAccessibleName("3-D view")
        self.setAccessibleDescription("Drag, or press the arrow keys, to turn it.")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def camera(self) -> Camera:
        return self._document.view.camera or self._opening

    def geometry_of(self, result: Result) -> view3d.Geometry3D:
        geometry: view3d.Geometry3D = result.extras["view3d"]
        return geometry.without_answer() if self._document.view.hides_answer else geometry

    def display(self, result: Result) -> None:
        """The opening angle is chosen once for each picture, so that edits do not swing it."""
        self.result = result
        fit, geometry = result.fit, self.geometry_of(result)
        names = [axis.name for axis in geometry.axes]
        picture = fit.scene.numbering, fit.pair, names, bool(geometry.planes)
        if picture != self._opened_for:
            self._opened_for, self._opening = picture, opening_camera(geometry)

    def animate(self) -> None:
        self._moving.start()
        self.update()

    def lift_to(self, risen: float) -> None:
        self.risen = risen
        self.animate()

    def turn(self, dx: float, dy: float) -> None:
        camera = self.camera
        yaw = camera.yaw + dx / _PIXELS_PER_RADIAN
        pitch = min(MAX_PITCH, max(MIN_PITCH, camera.pitch + dy / _PIXELS_PER_RADIAN))
        self._document.change_view(camera=replace(camera, yaw=yaw, pitch=pitch))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        step, self._held = event.position() - self._held, event.position()
        self.turn(step.x(), step.y())

    def zoom(self, factor: float) -> None:
        camera = self.camera
        zoom = min(MAX_ZOOM, max(MIN_ZOOM, camera.zoom * factor))
        self._document.change_view(camera=replace(camera, zoom=zoom))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(_ZOOM_PER_WHEEL_UNIT ** event.angleDelta().y())

    def event(self, event: QEvent) -> bool:
        factor = pinch(event) if isinstance(event, QNativeGestureEvent) else None
        if factor:
            self.zoom(factor)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        arrow = ARROWS.get(Qt.Key(event.key()))
        if arrow:
            self.turn(_PIXELS_PER_KEY * arrow[0], _PIXELS_PER_KEY * arrow[1])
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.result:
                drawing = Painter3D(
                    painter,
                    QRectF(self.rect()),
                    self.camera,
                    self.look,
                    False,
                    self.risen,
                )
                drawing.paint(
                    self.geometry_of(self.result), self.result.fit.scene, self._moving.isActive()
                )
            else:
                painter.fillRect(self.rect(), self.look.paper)
        self.painted.emit()


class View3D(QWidget):
    def __init__(self, document: Document, look: Look) -> None:
        super().__init__()
        self._document = document
        self._shown = ViewState()
        self.canvas = Canvas3D(document, look)
        self.caption = label(role="muted", wrap=True)
        self._show_answer = show_button(document)
        self.kind = Segments(
            {
                "height": ("Height = f(x)", "The graph of the decision value"),
                "lift": (
                    "Feature map",
                    "The points under an explicit map, and the plane that separates them",
                ),
            }
        )
        self.map_controls = MapControls(document)
        self.map = self.map_controls.choice
        self.replay = button("Lift again", "Lift the points again", self._rise, "flat", "play")
        self._rising = QVariantAnimation(
            self,
            startValue=0.0,
            endValue=1.0,
            duration=_RISE_MS,
            easingCurve=QEasingCurve(QEasingCurve.Type.InOutCubic),
        )
        self._rising.valueChanged.connect(self.canvas.lift_to)
        self.kind.chosen.connect(lambda name: document.change_view(view=name))
        self.setLayout(
            column(
                row(self.kind, self.map, self.replay, STRETCH, margins=(8, 4, 8, 0)),
                self.map_controls,
                self.canvas,
                row(self.caption, self._show_answer, margins=(10, 2, 10, 6), grow=0),
                gap=4,
                grow=2,
            )
        )
        self.kind.display("height")
        document.view_changed.connect(self._follow_view)
        self._follow_view()

    def _follow_view(self) -> None:
        before, view = self._shown, self._document.view
        self._shown = view
        self._show_answer.setVisible(view.hides_answer)
        if view.hides_answer != before.hides_answer and self.canvas.result:
            self._draw(self.canvas.result)
        if not view.is_3d:
            return
        if view.camera != before.camera:
            self.canvas.animate()
        if (view.view, view.feature_map) != (before.view, before.feature_map):
            lifts = view.view == "lift"
            self.kind.display(view.view)
            self.map_controls.display(view)
            self.replay.setVisible(lifts)
            if lifts:
                self._rise()

    def _rise(self) -> None:
        self._rising.stop()
        self._rising.start()

    def display(self, result: Result) -> None:
        if "view3d" in result.extras and result is not self.canvas.result:
            self._draw(result)

    def _draw(self, result: Result) -> None:
        self.canvas.display(result)
        self.caption.setText(self.canvas.geometry_of(result).caption)
        if result.surface and not result.surface.sharp:
            self.canvas.animate()
        self.canvas.update()
