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
    Choice,
    Segments,
    button,
    column,
    label,
    pinch,
    row,
)
from svmviz.gui.view3d.painter import Camera, Painter3D

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit


def maker(kind: str, feature_map: str = "bowl") -> Callable[["Fit"], view3d.Geometry3D]:
    return view3d.height if kind == "height" else partial(view3d.lift, name=feature_map)


class Canvas3D(QWidget):
    painted = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.look, self.camera = look, Camera()
        self.result: Result | None = None
        self._held = QPointF()
        self._moving = QTimer(self, singleShot=True, interval=150)
        self._moving.timeout.connect(self.update)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAccessibleName("3-D view")
        self.setAccessibleDescription("Drag, or press the arrow keys, to turn it.")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def animate(self, **changes: float) -> None:
        self.camera = replace(self.camera, **changes)
        self._moving.start()
        self.update()

    def turn(self, dx: float, dy: float) -> None:
        self.animate(
            yaw=self.camera.yaw + dx / 150, pitch=min(1.57, max(0.03, self.camera.pitch + dy / 150))
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        step, self._held = event.position() - self._held, event.position()
        self.turn(step.x(), step.y())

    def zoom(self, factor: float) -> None:
        self.animate(zoom=min(4.0, max(0.5, self.camera.zoom * factor)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.001 ** event.angleDelta().y())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and (factor := pinch(event)):
            self.zoom(factor)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if turn := ARROWS.get(Qt.Key(event.key())):
            self.turn(12 * turn[0], 12 * turn[1])
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.result:
                drawing = Painter3D(
                    painter, QRectF(self.rect()), self.camera, self.look, exact=False
                )
                drawing.paint(
                    self.result.extras["view3d"], self.result.fit.scene, self._moving.isActive()
                )
            else:
                painter.fillRect(self.rect(), self.look.paper)
        self.painted.emit()


class View3D(QWidget):
    rechosen = Signal()

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.canvas, self.caption = Canvas3D(look), label(role="muted", wrap=True)
        self.kind = Segments(
            {
                "height": ("Height = f(x)", "The graph of the decision value"),
                "lift": (
                    "Feature map",
                    "The points under an explicit map, and the plane that separates them",
                ),
            }
        )
        self.map = Choice("Feature map", "The map that lifts the points", view3d.MAPS, "small")
        self.replay = button("Lift again", "Lift the points again", self._rise, "flat", "play")
        self._rising = QVariantAnimation(
            self,
            startValue=0.0,
            endValue=1.0,
            duration=1800,
            easingCurve=QEasingCurve(QEasingCurve.Type.InOutCubic),
        )
        self._rising.valueChanged.connect(lambda risen: self.canvas.animate(risen=risen))
        self.kind.chosen.connect(self.choose)
        self.map.chosen.connect(lambda: self.choose("lift"))
        self.setLayout(
            column(
                row(self.kind, self.map, self.replay, STRETCH, margins=(8, 4, 8, 0)),
                self.canvas,
                row(self.caption, margins=(10, 2, 10, 6)),
                gap=4,
                grow=1,
            )
        )
        self.choose("height")

    def choose(self, kind: str) -> None:
        self.kind.display(kind)
        self.map.setVisible(kind == "lift")
        self.replay.setVisible(kind == "lift")
        self.make = maker(kind, self.map.value)
        if kind == "lift":
            self._rise()
        self.rechosen.emit()

    def _rise(self) -> None:
        self._rising.stop()
        self._rising.start()

    def display(self, result: Result) -> None:
        if "view3d" in result.extras and result is not self.canvas.result:
            self.canvas.result = result
            self.caption.setText(result.extras["view3d"].caption)
            if result.surface and not result.surface.sharp:
                self.canvas.animate()
            self.canvas.update()
