"""A window, used through real mouse and key events."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtTest import QTest

from svmviz.analysis.fit import fit_scene
from svmviz.gui.common import jobs
from svmviz.gui.panels.pane_menu import PaneMenu
from svmviz.gui.window import Window
from svmviz.scene.datasets import catalog
from svmviz.scene.scene import Saved
from svmviz.scene.view_state import TABS

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
CTRL, SHIFT, PLAIN = (
    Qt.KeyboardModifier.ControlModifier,
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.NoModifier,
)


class User:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = Window(Saved(catalog.build("two-lines")))
        self.document, self.area = self.window.document, self.window.area
        self.window.setWindowState(Qt.WindowState.WindowNoState)  # The offscreen screen is small.
        self.window.resize(1280, 720)
        self.window.show()
        self.window.activateWindow()
        qtbot.waitUntil(self.window.isActiveWindow)
        self.settle()

    def leave(self):
        self.window.shut_down()
        assert jobs.all_ended(120), "a thread has outlived its window"
        self.window.hide()
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    @property
    def canvas(self):
        return self.area.active.canvas

    @property
    def scene(self):
        return self.document.scene

    @property
    def fit(self):
        return self.settle().fit

    def wait(self, done):
        self.qtbot.waitUntil(lambda: bool(done()), timeout=30_000)

    def settle(self):
        menus = self.window.findChildren(PaneMenu)
        self.wait(lambda: not any(menu.job.running for menu in menus))
        files, picker = self.window.files, self.window.data_bar.picker
        self.wait(
            lambda: self.area.settled and not (files.reading or files.saving or picker.job.running)
        )
        return self.area.result

    def load(self, scene):
        self.document.load(Saved(scene))
        return self.settle()

    def pixel(self, xy):
        return self.canvas.corner + QPoint(
            *np.rint(self.canvas.port.pixels(np.array(xy, float))).astype(int)
        )

    def click(self, xy, button=LEFT, keys=PLAIN):
        QTest.mouseClick(self.canvas, button, keys, self.pixel(xy))

    def hover(self, xy):
        at = self.canvas.mapTo(self.window, self.pixel(xy))
        # Qt drops a move to where the pointer is already, perhaps since the last test.
        for step in (at + QPoint(1, 0), at):
            QTest.mouseMove(self.window.windowHandle(), step)

    def drag(self, *places, button=LEFT, release=True):
        target, pixels = self.canvas, [self.pixel(xy) for xy in places]
        QTest.mousePress(target, button, pos=pixels[0])
        for at in pixels[1:]:
            QTest.mouseMove(target, at)
        if release:
            QTest.mouseRelease(target, button, pos=pixels[-1])

    def release(self):
        QTest.mouseRelease(self.canvas, LEFT)

    def press(self, control):
        QTest.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))

    def choose(self, choice, key):
        """Pick an entry of a drop-down list."""
        choice.display(key)
        choice.activated.emit(choice.currentIndex())

    def key(self, key, keys=PLAIN):
        QTest.keyClick(self.window.windowHandle(), key, keys)

    def type(self, text):
        for letter in text:
            self.key({"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}.get(letter, letter))

    def enter(self, field, text):
        field.setFocus()
        field.selectAll()
        self.type(text + "\n")

    def colour(self, xy):
        return self.canvas.grab().toImage().pixelColor(self.pixel(xy))

    def tab(self, name):
        pane, main_tab = self.window.tab_pane, name and TABS[name].under
        if not main_tab:
            self.press(pane.buttons[name])
        else:
            if not pane.buttons[main_tab].isChecked():
                self.press(pane.buttons[main_tab])
            self.press(pane.page_choices[main_tab].buttons[name])
        self.settle()
        return self.window.tab_pane.tabs[name]

    def check_against_a_cold_fit(self):
        self.settle()
        for pane in self.area.panes:
            shown, cold = pane.result.fit, fit_scene(pane.picture.scene)
            if (
                pane.result.steps
                or pane.request.cursor
                or not shown.scene.settings.kernel_function.convex
            ):
                continue
            assert (shown.model is None) == (cold.model is None)
            if cold.model and "optimal" in (shown.model.verdict.status, cold.model.verdict.status):
                # At the very edge of precision, one start may be certified and the other not.
                assert {shown.model.verdict.status, cold.model.verdict.status} <= {
                    "optimal",
                    "beyond-precision",
                }
            if cold.model and shown.model.verdict.status == cold.model.verdict.status == "optimal":
                for ours, theirs in zip(shown.model.machines, cold.model.machines, strict=True):
                    assert np.isclose(
                        ours.dual_objective, theirs.dual_objective, rtol=1e-4, atol=1e-7
                    )
                    assert np.allclose(
                        ours.values, theirs.values, atol=0.02 * max(1, np.abs(theirs.values).max())
                    )
