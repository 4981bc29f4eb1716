"""The middle of the window: one pane, several to compare, or one beside its 3-D view."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSplitter, QWidget

from svmviz.analysis.requests import Result
from svmviz.gui.common.jobs import start_thread
from svmviz.gui.common.theme import Theme
from svmviz.gui.common.widgets import column, holder, set_faded
from svmviz.gui.document import Document
from svmviz.gui.plot.pane import Pane, PaneRequest
from svmviz.gui.plot.tools import TOOLS
from svmviz.gui.view3d.view import View3D
from svmviz.scene.settings import panes
from svmviz.scene.view_state import Region

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

MODES = {
    "Plane": "The points and one model",
    "Compare": "Two to four models on the same points",
    "3-D": "f as a height, or the points lifted by a feature map",
}


def _warm_up() -> None:
    from svmviz.analysis.warm_up import warm_up

    warm_up()


class PlotArea(QWidget):
    answered = Signal()  # the active pane has news
    rearranged = Signal()  # the mode, the tool, the overlays or the active pane
    ready = Signal()  # the first picture is up
    progress = Signal(float)
    pointed = Signal(str)
    picked = Signal(int)

    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__()
        self.document, self.theme = document, theme
        self.mode, self.tool = "Plane", "Add"
        self.overlays: frozenset[str] = frozenset()
        self._implied: set[str] = set()
        self.snap = False
        self.request = PaneRequest()
        self.panes: list[Pane] = []
        self.view3d = View3D(theme.look)
        self.view3d.hide()
        self._grid = QGridLayout()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)
        self._split = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=1)
        self._split.addWidget(holder(self._grid))
        self._split.addWidget(self.view3d)
        self.setLayout(column(self._split))
        self.setMinimumHeight(180)
        self._started = self._linking = False
        self._shape = self._shape_of_scene()
        self.arrange()
        self.view3d.rechosen.connect(self._want_view3d)
        document.changed.connect(self._follow_scene)
        document.replaced.connect(self._follow_data)
        theme.changed.connect(self._apply_look)

    @property
    def active(self) -> Pane:
        return self.panes[min(self.document.pane, len(self.panes) - 1)]

    @property
    def result(self) -> Result | None:
        return self.active.result

    @property
    def settled(self) -> bool:
        return all(pane.settled for pane in self.panes)

    @property
    def view(self) -> Region | None:
        """The region on show, or None while it is simply fitted to the data."""
        canvas = self.active.canvas
        return None if canvas.fitted else canvas.region

    @property
    def picture(self) -> str:
        """The name that figures and lessons have for the mode."""
        return self.view3d.kind.value if self.mode == "3-D" else self.mode.lower()

    def set_picture(self, name: str) -> None:
        self.set_mode(name.title() if name.title() in MODES else "3-D")
        if self.mode == "3-D":
            self.view3d.choose(name)

    def want(self, name: str, compute: Callable[["Fit"], object] | None) -> None:
        """Have the worker compute something with each result, or no longer."""
        self.request.extras.pop(name, None)
        if compute:
            self.request.extras[name] = compute
            self.active.ask_soon()

    def _want_view3d(self) -> None:
        self.want("view3d", self.view3d.make if self.mode == "3-D" else None)

    def focus_pair(self, pair: tuple[int, int] | None) -> None:
        for pane in self.panes:
            pane.request.pair = pair
            pane.ask()

    def set_mode(self, mode: str) -> None:
        if mode == "Compare":
            self.document.edit("Compare", panes.compared)
        else:
            self.document.pane = 0
        self.mode = mode
        self.view3d.setVisible(mode == "3-D")
        self._split.setSizes([4 * self.width(), 6 * self.width()])
        self._want_view3d()
        self.arrange()

    def set_tool(self, name: str) -> None:
        self.tool = name
        self._equip()

    def set_overlays(self, overlays: frozenset[str]) -> None:
        if "line" in overlays - self.overlays:
            self._lay_line()
        self.overlays = overlays
        self._equip()

    def number_points(self, on: bool) -> None:
        """While a tab speaks of points by number."""
        self._implied = {"numbers"} if on else set()
        self._equip()

    def _lay_line(self) -> None:
        for pane in self.panes:
            left, right, bottom, top = pane.canvas.region
            pane.picture.line = np.array(
                [
                    [0.75 * left + 0.25 * right, (bottom + top) / 2],
                    [0.25 * left + 0.75 * right, (bottom + top) / 2],
                ]
            )

    def set_snap(self, on: bool) -> None:
        self.snap = on
        self._equip()

    def resize_brush(self, factor: float) -> None:
        radius = min(200.0, max(6.0, self.active.canvas.radius * factor))
        for pane in self.panes:
            pane.canvas.radius = radius
            pane.canvas.redraw()

    def show_region(self, view: Region | None) -> None:
        for pane in self.panes:
            pane.show_region(view)

    def keep_in_view(self) -> None:
        """After points arrive from the keyboard or the clipboard, which may lie anywhere."""
        port = self.active.canvas.port
        if len(
            self.active.canvas.rows_within(
                np.zeros(2), np.array([port.frame.width, port.frame.height], float)
            )
        ) < len(self.document.scene.points):
            self.show_region(None)

    def _equip(self) -> None:
        for pane in self.panes:
            if pane.canvas.tool is not TOOLS[self.tool]:
                pane.canvas.finish_drag()
            pane.canvas.tool = TOOLS[self.tool]
            pane.canvas.inspect()
            pane.picture.grid = self.snap
            pane.picture.overlays = (
                self.overlays | ({"no-legend"} if pane.index else set()) | self._implied
            )
            pane.canvas.redraw()
            if pane.isVisible():
                pane.ask_soon()
        self.rearranged.emit()

    def _add_pane(self) -> None:
        pane = Pane(self.document, len(self.panes), self.theme.look)
        if self.panes:
            pane.canvas.show_region(self.panes[0].canvas.region)
            pane.canvas.fitted = self.panes[0].canvas.fitted
            pane.canvas.radius = self.panes[0].canvas.radius
            pane.picture.line = self.panes[0].picture.line
        pane.canvas.touched.connect(lambda: self.activate(pane.index))
        pane.canvas.moved.connect(lambda: self._link(pane))
        pane.canvas.pointed.connect(self.pointed)
        pane.canvas.picked.connect(self.picked)
        pane.answered.connect(lambda: self._relay(pane))
        pane.trainer.progress.connect(self.progress)
        self.panes.append(pane)

    def arrange(self) -> None:
        count = 1 + len(self.document.scene.compare_settings) * (self.mode == "Compare")
        while len(self.panes) > count:
            self.panes.pop().retire()
        while len(self.panes) < count:
            self._add_pane()
        columns = panes.columns_for(count)
        for k, pane in enumerate(
            self.panes[index] for index in panes.display_order(self.document.scene, count)
        ):
            self._grid.removeWidget(pane)
            self._grid.addWidget(pane, k // columns, k % columns)
            pane.title.setVisible(count > 1)
        for k in range(3):
            self._grid.setColumnStretch(k, int(k < columns))
            self._grid.setRowStretch(k, int(k * columns < count))
        self.activate(min(self.document.pane, count - 1), force=True)

    def activate(self, index: int, force: bool = False) -> None:
        for pane in self.panes:
            pane.title.setChecked(pane.index == index)
        if index != self.document.pane or force:
            self.document.end()
            self.document.pane = index
            for pane in self.panes:
                pane.request = (
                    self.request if pane.index == index else PaneRequest(self.request.pair)
                )
            self._equip()
            self.answered.emit()

    def _link(self, source: Pane) -> None:
        if not self._linking:
            self._linking, fitted = True, source.canvas.fitted
            for pane in self.panes:
                pane.canvas.show_region(source.canvas.region)
                pane.canvas.fitted = fitted
            self._linking = False

    def _relay(self, pane: Pane) -> None:
        if pane is not self.active:
            return
        if pane.result and self.mode == "3-D":
            self.view3d.display(pane.result)
            set_faded(self.view3d.canvas, pane.picture.stale or "view3d" not in pane.result.extras)
        self.answered.emit()
        if (
            not self._started
            and pane.result
            and (pane.result.surface is None or pane.result.surface.sharp)
        ):
            self._started = True
            self.ready.emit()
            start_thread(_warm_up)

    def _shape_of_scene(self) -> object:
        return self.document.scene.settings.regresses, self.document.scene.scaling is None

    def _follow_scene(self) -> None:
        scene = self.document.scene
        if self.mode == "Compare" and len(self.panes) != 1 + len(scene.compare_settings):
            self.mode = "Compare" if scene.compare_settings else "Plane"
            self.arrange()
        if self.request.pair and not set(self.request.pair) <= {c.key for c in scene.classes}:
            self.focus_pair(None)
        if self._shape != (shape := self._shape_of_scene()):
            self._shape = shape
            self.show_region(None)

    def _follow_data(self, view: Region | None) -> None:
        self.focus_pair(None)
        self.show_region(view)
        self._lay_line()

    def _apply_look(self) -> None:
        self.view3d.canvas.look = self.theme.look
        for pane in self.panes:
            pane.canvas.set_look(self.theme.look)
            pane.ask()

    def stop(self) -> None:
        for pane in self.panes:
            pane.trainer.stop()

    def shut_down(self) -> None:
        for pane in self.panes:
            pane.trainer.close()
