"""The middle of the window: one pane, several to compare, or one beside its 3-D view.

It only shows the document's view state. To change what is shown, change that state.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSplitter, QWidget

from svmviz.analysis.requests import Result
from svmviz.gui.common.jobs import start_thread
from svmviz.gui.common.theme import Theme
from svmviz.gui.common.widgets import column, set_faded
from svmviz.gui.document import Document
from svmviz.gui.hidden_answer import refuse_if_hidden
from svmviz.gui.plot import arrangement
from svmviz.gui.plot.footer import Footer
from svmviz.gui.plot.idle.validator import Validator
from svmviz.gui.plot.pane import Pane, PaneRequest
from svmviz.gui.plot.picture import shared_raised_role
from svmviz.gui.plot.tools import TOOLS
from svmviz.gui.view3d.view import View3D, maker
from svmviz.scene.projection import shows_margin
from svmviz.scene.rows import is_table
from svmviz.scene.scene import Scene
from svmviz.scene.settings import panes
from svmviz.scene.view_state import PROJECTIONS, VIEWS, Region, ViewState, line_across

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

# The tip of each button that `VIEWS` names.
MODES = {
    "Plane": "The points and one model",
    "Compare": "Two to four models on the same points",
    "3-D": "f as a height, or the points lifted by a feature map",
}
# For a model of many features, these two buttons stand in place of Plane.
PROJECTION_MODES = {
    "Margin": "Each point at its own f, from all the features, so that it lies on its true side",
    "Slice": "f on one flat cut through the features",
}
_MIN_SIDE = 180
_MIN_RADIUS, _MAX_RADIUS = 6.0, 200.0  # of Spray and Erase, in pixels
_SHARES_BESIDE_3D = (4, 6)  # of the width, for the plane and the 3-D view


def _warm_up() -> None:
    """It runs on a thread of its own, so it must import nothing that touches Qt."""
    from svmviz.analysis.warm_up import warm_up

    warm_up()


def _only_the_slice_differs(scene: Scene, before: Scene) -> bool:
    if scene.plane is before.plane or not scene.is_slice:
        return False
    same_inputs = scene.encoding is before.encoding and scene.scaling is before.scaling
    same_task = scene.settings.regresses == before.settings.regresses
    return same_inputs and same_task and scene.plane.shown != before.plane.shown


class _PaneHolder(QFrame):
    """It has no layout, as Qt's grid would make the panes differ by a pixel."""

    resized = Signal()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()


def _is_exercise(view: ViewState) -> bool:
    return view.hides_answer and view.tab == "check"


class PlotArea(QWidget):
    answered = Signal()  # the active pane has news
    rearranged = Signal()  # the view, the tool, the overlays, the tab or the active pane
    ready = Signal()  # the first picture is up
    progress = Signal(float)
    pointed = Signal(str)  # what there is to say about the place under the pointer
    picked = Signal(int)

    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__()
        self.document, self.theme = document, theme
        self._is_exercise = _is_exercise(document.view)
        self._points_are_given = is_table(document.scene) or self._is_exercise
        self._numbering = document.scene.numbering
        self.tool = "Select" if self._points_are_given else "Add"
        self.snap = False
        self.request = PaneRequest()
        self.panes: list[Pane] = []
        self.validator = Validator(self.panes, self)
        self.answered.connect(self._validate)
        self.view3d = View3D(document, theme.look)
        self.footer = Footer(document, theme)
        self._holder = _PaneHolder()
        self._holder.setObjectName("sheet")
        self._holder.setMinimumWidth(_MIN_SIDE)
        self._holder.resized.connect(self._place_panes)
        self._order: tuple[int, ...] = ()
        self._split = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=1)
        self._split.addWidget(self._holder)
        self._split.addWidget(self.view3d)
        self.setLayout(column(self._split, self.footer, gap=0, grow=0))
        self.setMinimumHeight(_MIN_SIDE)
        self._started = False
        self._shown: ViewState | None = None
        self._last_scene, self._axes = document.scene, self._axes_shown()
        document.changed.connect(self._follow_scene)
        document.reframed.connect(self._accept_axes)
        document.settled.connect(self._refit_for_other_axes)
        document.view_changed.connect(self._follow_view)
        document.settled.connect(self._suit_tool_to_data)
        document.reframed.connect(self._place_panes)
        theme.changed.connect(self._apply_look)
        self._follow_view()

    @property
    def active(self) -> Pane:
        return self.panes[min(self.document.view.pane, len(self.panes) - 1)]

    @property
    def result(self) -> Result | None:
        return self.active.result

    @property
    def region(self) -> Region | None:
        """The part in view. None where each pane follows the places of its own points."""
        canvas = self.panes[0].canvas
        return None if canvas.fitted and canvas.picture.wants_margin else canvas.region

    @property
    def settled(self) -> bool:
        return all(pane.settled for pane in self.panes)

    @property
    def mode(self) -> str:
        """The title of the button for the present view."""
        view = self.document.view
        if view.view == "plane" and self.document.scene.is_slice:
            return PROJECTIONS["margin" if shows_margin(self.document.scene, view) else "slice"]
        return VIEWS[view.view]

    @property
    def modes(self) -> list[str]:
        """The titles of the buttons that suit the scene."""
        if not self.document.scene.is_slice:
            return list(MODES)
        return [*PROJECTION_MODES, *(mode for mode in MODES if mode != "Plane")]

    def set_mode(self, mode: str) -> None:
        """Two views share the 3-D button, which returns to the one that was last on show."""
        candidates = [self.view3d.kind.value, *VIEWS]
        self.document.end()
        if mode in PROJECTION_MODES:
            projection = next(name for name, title in PROJECTIONS.items() if title == mode)
            self.document.change_view(view="plane", projection=projection)
            if projection == "margin" and refuse_if_hidden(self.document, "The margin view"):
                self.rearranged.emit()  # Slice stays the chosen button.
        else:
            view = next(name for name in candidates if VIEWS[name] == mode)
            self.document.change_view(view=view)

    def focus_pair(self, pair: tuple[int, int] | None) -> None:
        self.document.change_view(pair=pair)

    def activate(self, index: int) -> None:
        if index != self.document.view.pane:
            self.document.end()
            self.document.change_view(pane=index)

    def want(self, name: str, compute: Callable[["Fit"], object] | None) -> None:
        """Have the worker compute something with each result, or no longer."""
        self.request.extras.pop(name, None)
        if compute:
            self.request.extras[name] = compute
            self.active.ask_soon()

    def set_tool(self, name: str) -> None:
        self.tool = name
        self._equip_panes()

    def _suit_tool_to_data(self) -> None:
        """A table or an exercise opens with Select, so that a stray click cannot add a point."""
        scene, were_given = self.document.scene, self._points_are_given
        is_other_data = scene.numbering is not self._numbering
        if is_other_data:
            self._is_exercise = _is_exercise(self.document.view)
        self._numbering = scene.numbering
        self._points_are_given = is_table(scene) or self._is_exercise
        if self._points_are_given and (is_other_data or not were_given):
            self.set_tool("Select")
        elif were_given and not self._points_are_given and self.tool == "Select":
            self.set_tool("Add")

    def set_snap(self, on: bool) -> None:
        self.snap = on
        self._equip_panes()

    def resize_brush(self, factor: float) -> None:
        radius = min(_MAX_RADIUS, max(_MIN_RADIUS, self.active.canvas.radius * factor))
        for pane in self.panes:
            pane.canvas.radius = radius
            pane.canvas.redraw()

    def keep_in_view(self, before: Scene) -> None:
        """Show the points that differ from `before`. Typed or pasted ones may lie anywhere."""
        canvas, points = self.active.canvas, self.document.scene.points
        far_corner = np.array([canvas.port.frame.width, canvas.port.frame.height], float)
        in_view = canvas.picture.placed.points.ids[canvas.rows_within(np.zeros(2), far_corner)]
        if not np.isin(points.ids[points.unlike(before.points)], in_view).all():
            self.document.show_region(None)

    def _axes_shown(self) -> tuple[bool, tuple[int, int] | None]:
        """Whether the plot is a margin view, and of which pair of classes."""
        view = self.document.view
        is_margin = shows_margin(self.document.scene, view)
        return is_margin, view.pair if is_margin else None

    def _accept_axes(self) -> None:
        self._axes = self._axes_shown()

    def _refit_for_other_axes(self) -> None:
        if self._axes_shown() != self._axes:
            self._accept_axes()
            self.document.show_region(None)

    def _follow_scene(self) -> None:
        before, scene = self._last_scene, self.document.scene
        self._last_scene = scene
        if scene.is_slice != before.is_slice:
            self.rearranged.emit()
        elif _only_the_slice_differs(scene, before):  # Whoever chose it wants to see it.
            self.document.change_view(projection="slice")

    def _follow_view(self) -> None:
        """Redo only what has changed, as a pan comes here with each movement of the pointer."""
        before, view = self._shown, self.document.view
        self._shown = view

        def changed(*fields: str) -> bool:
            return before is None or any(getattr(before, f) != getattr(view, f) for f in fields)

        if changed("pane_order"):
            self._arrange_panes(panes.on_show(self.document.scene, view))
        if changed("view", "feature_map"):
            self._show_3d(view)
        if changed("region") and view.region is not None:
            for pane in self.panes:
                pane.canvas.show_region(view.region)
        if changed("equal_axes"):
            for pane in self.panes:
                pane.canvas.set_equal_axes(view.equal_axes)
            self._place_panes()
        if changed("line", "pane_order"):
            for pane in self.panes:
                pane.picture.line = None if view.line is None else np.array(view.line)
                pane.canvas.redraw()
        if changed("view", "pane", "pane_order", "overlays", "tab", "pair", "projection"):
            self._equip_panes()
            self.answered.emit()
        self._refit_for_other_axes()
        if changed("line", "overlays", "pane", "pane_order", "region"):
            self._refresh_footer()
        if "line" in view.overlays and view.line is None:
            self.document.change_view(line=line_across(self.active.canvas.region))

    def _show_3d(self, view: ViewState) -> None:
        if view.is_3d and not self.view3d.isVisible():
            self.view3d.show()
            self._split.setSizes([share * self.width() for share in _SHARES_BESIDE_3D])
        self.view3d.setVisible(view.is_3d)
        self.want("view3d", maker(view.view, view.feature_map) if view.is_3d else None)

    def _equip_panes(self) -> None:
        view, tool = self.document.view, TOOLS[self.tool]
        for pane in self.panes:
            is_active = pane.index == view.pane
            pane.title.setChecked(is_active)
            pane.request = self.request if is_active else PaneRequest()
            if pane.canvas.tool is not tool:
                pane.canvas.finish_drag()
            pane.canvas.tool = tool
            pane.picture.grid = self.snap
            pane.follow_view(pane.picture.scene)
            pane.retitle()
            pane.canvas.inspect()
            pane.canvas.redraw()
            if self.isVisible():
                pane.ask_soon()
        self.rearranged.emit()

    def _add_pane(self) -> None:
        pane = Pane(self.document, len(self.panes), self.theme.look)
        pane.setParent(self._holder)
        if self.panes:
            first = self.panes[0].canvas
            pane.canvas.show_region(first.region)
            pane.canvas.fitted = first.fitted
            pane.canvas.radius = first.radius
        else:
            pane.canvas.show_region(self.document.view.region)
        pane.canvas.touched.connect(lambda: self.activate(pane.index))
        pane.title.clicked.connect(lambda: pane.title.setChecked(True))  # One is always chosen.
        pane.canvas.pointed.connect(self.pointed)
        pane.canvas.picked.connect(self.picked)
        pane.answered.connect(lambda: self._relay(pane))
        pane.trainer.progress.connect(self.progress)
        self.panes.append(pane)

    def _arrange_panes(self, order: tuple[int, ...]) -> None:
        count = len(order)
        while len(self.panes) > count:
            self.panes.pop().retire()
        while len(self.panes) < count:
            self._add_pane()
        self._order = order
        self._match_stars()
        for pane in self.panes:
            pane.title.setVisible(count > 1)
        self._place_panes()
        for pane in self.panes:
            pane.show()

    def _place_panes(self) -> None:
        count, view = len(self._order), self.document.view
        equal_axes = view.equal_axes and not shows_margin(self.document.scene, view)
        shape = arrangement.data_shape(self.document.scene, equal_axes) if count > 1 else 1.0
        boxes = arrangement.pane_boxes(self._holder.rect(), count, shape, self.theme.look.scale)
        for index, box in zip(self._order, boxes, strict=True):
            self.panes[index].setGeometry(box)

    def _validate(self) -> None:
        self.validator.follow(self.active, always=self.document.view.tab == "scores")

    def _refresh_footer(self) -> None:
        self.footer.follow(self.panes, self.active, self._order)

    def _match_stars(self) -> None:
        limit = shared_raised_role([pane.picture for pane in self.panes])
        for pane in self.panes:
            if pane.picture.raised_limit != limit:
                pane.picture.raised_limit = limit
                pane.canvas.redraw()

    def _relay(self, pane: Pane) -> None:
        self._match_stars()
        self._refresh_footer()
        if pane is not self.active:
            return
        result = pane.result
        if result and self.document.view.is_3d:
            self.view3d.display(result)
            set_faded(self.view3d.canvas, pane.picture.stale or "view3d" not in result.extras)
        self.answered.emit()
        is_sharp = result is not None and (result.surface is None or result.surface.sharp)
        if is_sharp and not self._started:
            self._started = True
            self.ready.emit()
            start_thread(_warm_up)

    def _apply_look(self) -> None:
        self.view3d.canvas.look = self.theme.look
        for pane in self.panes:
            pane.canvas.set_look(self.theme.look)
            pane.ask()

    def stop(self) -> None:
        for pane in self.panes:
            pane.trainer.stop()

    def shut_down(self) -> None:
        self.validator.shut_down()
        for pane in self.panes:
            pane.trainer.close()
