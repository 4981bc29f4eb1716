"""One model's canvas, kept in step with the document by a trainer of its own."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from svmviz.analysis.records import Cursor, Notice
from svmviz.analysis.requests import Request, Result
from svmviz.analysis.scoring.captions import caption
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import button, column, elided, shrinkable
from svmviz.gui.document import Document
from svmviz.gui.plot.canvas import Canvas
from svmviz.gui.plot.layers import markers, overlays
from svmviz.gui.plot.trainer import Trainer
from svmviz.gui.plot.viewport import point
from svmviz.scene.projection import overlays_shown, shows_margin
from svmviz.scene.scene import Scene
from svmviz.scene.settings.panes import shown_in
from svmviz.scene.settings.remedies import REMEDIES

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_STALE_MS = 250  # A result that lags for this long is faded, so that it cannot pass for current.
_REST_MS = 120  # A pan or a zoom has ended once the frame has stood still for this long.
_MOST_PATCHED = 200  # With more points added or removed, finding their area saves no time.
_MARK_ROOM = 1.3  # times a mark's reach, which covers its ring
# One screen refresh. Most results come sooner, and painting an edit first would only delay them.
_HEAD_START_MS = 16


@dataclass
class PaneRequest:
    """What the rest of the window asks of the active pane."""

    cursor: Cursor | None = None
    extras: dict[str, Callable[["Fit"], object]] = field(default_factory=dict)


class Pane(QWidget):
    answered = Signal()  # a result has arrived, or the one on screen has gone stale

    def __init__(self, document: Document, index: int, look: Look) -> None:
        super().__init__()
        self.document, self.index = document, index
        self.canvas = Canvas(document, look)
        self.picture = self.canvas.picture
        self.request = PaneRequest()
        self.trainer = Trainer(self)
        self.title = shrinkable(
            button("", "Edit this model in the panel", self.canvas.touched.emit, "tab")
        )
        self.title.setAccessibleName(f"Model {index + 1}")
        self.title.setObjectName("pane")
        self.title.setCheckable(True)
        self.title.hide()
        self.setLayout(column(self.title, self.canvas, gap=0, grow=1))
        self.waiting = False  # for its first result, and for long enough to say so
        self._fresh_gesture = True
        self._lag = QTimer(self, singleShot=True, interval=_STALE_MS)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._edited = QTimer(self, singleShot=True, interval=_HEAD_START_MS)
        self._edited.setTimerType(Qt.TimerType.PreciseTimer)
        self._edited.timeout.connect(self._redraw_edit)
        self._lag.timeout.connect(self._go_stale)
        self._rest.timeout.connect(self._come_to_rest)
        self._soon.timeout.connect(self.ask)
        self.trainer.result.connect(self._show)
        self.canvas.moved.connect(self._follow_frame)
        self.canvas.region_wanted.connect(lambda region: document.change_view(region=region))
        document.loading.connect(self.canvas.finish_drag)
        document.changed.connect(self.refresh)
        document.reframed.connect(self._reframe)
        document.settled.connect(self._end_gesture)
        document.selected.connect(self._follow_selection)
        self._drawn = shown_in(
            document.scene, document.view, index
        )  # whose points are on the screen
        self.follow_view(self._drawn)
        self.canvas.set_equal_axes(document.view.equal_axes)

    @property
    def result(self) -> Result | None:
        return self.picture.result

    @property
    def problem(self) -> Notice | None:
        notice = self.picture.notice
        return None if notice and notice.hint else notice

    @property
    def current(self) -> bool:
        return self.result is not None and self.result.fit.scene is self.picture.scene

    @property
    def settled(self) -> bool:
        return self.current and self.trainer.idle and not self._soon.isActive()

    def follow_view(self, scene: Scene) -> None:
        """Show the scene in the way that the view state asks for, as far as it can be."""
        picture, view = self.picture, self.document.view
        wanted_margin, picture.wants_margin = picture.wants_margin, shows_margin(scene, view)
        picture.overlays = overlays_shown(scene, view, self.index)
        self.canvas.set_scene(scene)
        if picture.wants_margin != wanted_margin:
            self.canvas.show_region(view.region)

    def refresh(self) -> None:
        before, scene = (
            self.picture.scene,
            shown_in(self.document.scene, self.document.view, self.index),
        )
        if self._fresh_gesture:
            related = self.result is not None and scene.numbering is before.numbering
            self.picture.ghost = self.result.surface if related and self.result else None
            self._fresh_gesture = False
        if scene.numbering is not before.numbering and scene.title != before.title:
            self.picture.stale = True
        self.follow_view(scene)
        self.ask()
        if not self._edited.isActive():
            self._edited.start()
        self.answered.emit()

    def _redraw_edit(self) -> None:
        """The result is late, so show the points' change without it, and cheaply."""
        before, scene = self._drawn, self.picture.scene
        self._drawn = scene
        if scene.queries != before.queries:
            self.canvas.redraw()
        if scene.points is before.points:
            return
        if (
            abs(len(scene.points) - len(before.points)) > _MOST_PATCHED
            or scene.numbering is not before.numbering
            or self.picture.wants_margin
        ):
            self.canvas.redraw()
            return
        new, old = scene.points, before.points
        spots = np.concatenate([scene.xy[new.unlike(old)], before.xy[old.unlike(new)]])
        if len(spots):
            pixels = self.canvas.port.pixels(spots)
            reach = markers.REACH * _MARK_ROOM * self.picture.look.scale
            self.canvas.redraw(
                QRectF(point(pixels.min(axis=0) - reach), point(pixels.max(axis=0) + reach))
            )

    def _end_gesture(self) -> None:
        self._fresh_gesture = True
        if self.canvas.held:
            self.canvas.held = False
            self.ask()

    def ask(self) -> None:
        """Post the scene to the worker, as it is to be shown now."""
        self._soon.stop()
        if self.canvas.held:
            return
        picture, frame, request = self.picture, self.canvas.port.frame, self.request
        extras = overlays.needs(picture.overlays, frame, picture.selection) | request.extras
        self.trainer.submit(
            Request(
                picture.scene,
                frame,
                picture.look.paper,
                self.document.view.pair,
                "band" in picture.overlays,
                request.cursor,
                extras,
                probability="probability" in picture.overlays,
                margin=picture.wants_margin,
                resample="resampled" in picture.overlays,
            )
        )
        if not self.current and not self._lag.isActive():
            self._lag.start()

    def ask_soon(self) -> None:
        self._soon.start()

    def _follow_frame(self) -> None:
        self.picture.moving = True
        self._rest.start()
        if self.picture.margin is None:  # A margin view suits any frame.
            self.ask_soon()

    def _come_to_rest(self) -> None:
        self.picture.moving = False
        if self.picture.layer.blurred:
            self.canvas.redraw()

    def _follow_selection(self) -> None:
        if self.picture.selection is not self.document.selection:
            self.picture.selection = self.document.selection
            self.canvas.redraw()
            if "term" in self.picture.overlays:
                self.ask_soon()

    def _reframe(self) -> None:
        self.canvas.show_region(self.document.view.region)
        self._come_to_rest()
        self.canvas.redraw()

    def _show(self, result: Result) -> None:
        sharp = result.surface is None or result.surface.sharp
        self._edited.stop()
        self.waiting = False
        self.picture.result, self._drawn = result, self.picture.scene
        self.picture.stale = (
            self.picture.stale and result.fit.scene.numbering is not self.picture.scene.numbering
        )
        self._lag.stop()
        if not self.current:
            self._lag.start()
        self.retitle()
        self.canvas.follow_result()
        self.picture.moving = self.picture.moving and result.margin is None
        self.canvas.redraw()
        if self.canvas.pointer is not None and not self.canvas.drag and sharp:
            self.canvas.inspect()
        self.answered.emit()

    def retitle(self) -> None:
        if self.result and self.title.isVisible():
            font, room = self.title.font(), self.width() - 6
            lines = caption(self.result.fit.scene, self.picture.summary).split("\n")
            if any(elided(line, font, room) != line for line in lines):
                lines = caption(self.result.fit.scene, self.picture.summary, brief=True).split("\n")
            self.title.setText("\n".join(elided(line, font, room) for line in lines))

    def _go_stale(self) -> None:
        self.picture.stale = self.result is not None
        self.waiting = self.result is None
        self.canvas.redraw()
        self.answered.emit()

    def apply_remedy(self) -> None:
        self.canvas.touched.emit()
        remedy = self.problem.remedy if self.problem else None
        if remedy:
            self.document.edit(REMEDIES[remedy].title, REMEDIES[remedy].apply)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.retitle()

    def retire(self) -> None:
        self.canvas.finish_drag()
        self.canvas.card.deleteLater()
        self.trainer.close()
        self.document.changed.disconnect(self.refresh)
        self.document.reframed.disconnect(self._reframe)
        self.blockSignals(True)
        self.hide()
        self.deleteLater()
