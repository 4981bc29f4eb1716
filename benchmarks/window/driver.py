"""The real window, driven by mouse events, timed up to the paint that shows each edit."""

import os
import statistics
import time
from collections.abc import Callable

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the svmviz command does

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from svmviz.analysis.records import Role
from svmviz.analysis.warm_up import warm_up
from svmviz.gui import session
from svmviz.gui.common import jobs
from svmviz.gui.launch import start_qt
from svmviz.scene.datasets import catalog
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.settings import configure

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def two_lines(count: int, **settings: object) -> Scene:
    scene = catalog.build("two-lines", count)
    if "type" in settings:
        scene = configure.with_type(scene, settings.pop("type"))
    return configure.with_settings(scene, **settings)


class Driver:
    def __init__(self) -> None:
        warm_up()  # The window would compile in the background, and disturb the first timings.
        self.app = start_qt()
        self.window = session.start(Saved(two_lines(100)))
        self.area, self.document = self.window.area, self.window.document
        self.random = np.random.default_rng(7)
        self._tick = QTimer(interval=20)
        self._tick.start()
        self._painted = {}
        self.settle()
        self.pause(0.3)
        self.load(two_lines(2000))

    @property
    def canvas(self):
        return self.area.panes[0].canvas

    def until(self, done: Callable[[], object]) -> None:
        while not done():
            self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def pause(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def settle(self) -> None:
        self.until(lambda: self.area.settled)
        self.pause(0.02)

    def load(self, scene: Scene) -> None:
        self.document.load(Saved(scene))
        self.document.work.draft.throwaway = True  # No recovery copy is to disturb the timings.
        self.settle()

    def _shown(self, pane) -> bool:
        """The paint counts only if it has this very scene and view, solved to 1e-3 or better."""
        result = self._painted.get(pane)
        if not result or result.fit.scene is not pane.picture.scene or result.phase == "training":
            return False
        suits_frame = result.margin or result.request.frame == pane.canvas.port.frame
        if not suits_frame or result.request.cursor != pane.request.cursor:
            return False
        if result.fit.machine and not result.steps:
            assert result.fit.machine.verdict.certificate.violation <= 1e-3
            is_tinted = not result.margin and result.surface.tint is not None
            if is_tinted and result.fit.scene.settings.kernel != "sigmoid":
                assert min(result.surface.tint.shape) >= 300
        return True

    def frame(self, act: Callable[[], object]) -> float:
        for pane in self.area.panes:
            if pane not in self._painted:
                self._painted[pane] = None
                pane.canvas.painted.connect(
                    lambda pane=pane: self._painted.update({pane: pane.result})
                )
        start = time.perf_counter()
        act()
        self.until(lambda: all(map(self._shown, self.area.panes)))
        QGuiApplication.sync()  # until the X server has it
        return time.perf_counter() - start

    def pixel(self, xy) -> QPoint:
        return self.canvas.corner + QPoint(
            *np.rint(self.canvas.port.pixels(np.array(xy))).astype(int)
        )

    def clicks(self, count: int = 30) -> float:
        """In and beside the margin, of either class, so that most clicks change the model."""
        times = []
        for k in range(count):
            x = self.random.uniform(-2, 3)
            at = self.pixel((x, x + self.random.uniform(0.5, 2.5)))
            before = len(self.document.scene.points)
            times.append(
                self.frame(
                    lambda at=at, k=k: QTest.mouseClick(
                        self.canvas,
                        (LEFT, RIGHT)[k % 2],
                        Qt.KeyboardModifier.ShiftModifier,
                        at,
                    )
                )
            )
            assert len(self.document.scene.points) == before + 1
            self.settle()
        return statistics.median(times)

    def stroke(self, start: QPoint, count: int = 40, button=LEFT, radius: int = 40) -> float:
        """The median frame of a drag around a circle."""
        target = self.canvas
        QTest.mousePress(target, button, pos=start)
        turns = np.linspace(0.3, 2 * np.pi, count)
        path = [
            start + QPoint(round(radius * np.sin(t)), round(radius * (1 - np.cos(t))))
            for t in turns
        ]
        times = []
        for at in path:
            before = self.document.scene, self.canvas.port
            taken = self.frame(lambda at=at: QTest.mouseMove(target, at))
            times += [taken] * (before != (self.document.scene, self.canvas.port))
        QTest.mouseRelease(target, button, pos=path[-1])
        self.settle()
        return statistics.median(times)

    def drag_support(self, count: int = 40) -> float:
        fit = self.area.panes[0].result.fit
        rows = (fit.roles >= Role.FREE).nonzero()[0]
        row = rows[np.hypot(*(fit.scene.xy[rows] - fit.scene.xy.mean(axis=0)).T).argmin()]
        return self.stroke(self.pixel(fit.scene.xy[row]), count)

    def slide(self, name: str, count: int = 29) -> float:
        """The median frame of a slider's drag, a pixel at a time."""
        control = self.window.model.parameters[name].slider
        start = QPoint(8 + (control.width() - 16) * control.value() // control.maximum(), 10)
        QTest.mousePress(control, LEFT, pos=start)
        times = []
        for k in range(1, count + 1):
            before = self.document.scene
            taken = self.frame(lambda k=k: QTest.mouseMove(control, start + QPoint(k, 0)))
            if self.document.scene is not before:
                times.append(taken)
        QTest.mouseRelease(control, LEFT, pos=start)
        return statistics.median(times)

    def close(self) -> None:
        self.window.shut_down()
        jobs.all_ended()
