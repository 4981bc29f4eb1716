"""The Steps tab: SMO under the learner's control, and the QP solver's log."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from svmviz.analysis.explain.prose import Block, Grid, Paragraph, tex
from svmviz.analysis.explain.step_text import describe_step
from svmviz.analysis.records import Cursor
from svmviz.analysis.requests import Result
from svmviz.formats.exports.typeset import as_latex, as_markdown, as_text
from svmviz.gui.common.chart import Chart, Series
from svmviz.gui.common.theme import icon
from svmviz.gui.common.widgets import (
    STRETCH,
    Choice,
    Segments,
    Slider,
    button,
    column,
    holder,
    label,
    row,
)
from svmviz.gui.document import NO_IDS
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.box_picture import BoxPicture
from svmviz.gui.tabs.tab import Tab
from svmviz.gui.typesetting.math_view import MathView
from svmviz.scene.settings.configure import with_settings
from svmviz.scene.styles import STYLES

if TYPE_CHECKING:
    from svmviz.svm.dual.state import Iteration

_LEAST_TEXT_HEIGHT = 200  # pixels. With less room than this, the tab scrolls.
_END = 10**9  # a step beyond the end of any run
_MOST_FRAMES = 30  # a second, while playing. At a higher speed, a frame takes several steps.
_SPEEDS = {speed: f"{speed:,} / s" for speed in (1, 3, 10, 30, 300, 3000)}
_COPY_FORMATS = {"As Markdown": as_markdown, "As LaTeX": as_latex, "As text": as_text}
_COLOURS = {"smo": STYLES[4].colour, "simplified": STYLES[2].colour, "qp": STYLES[4].colour}


class StepsTab(Tab):
    pace = 30

    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self._scene = self.document.shown
        self._first: int | None = None  # the id of point i, while the learner chooses j
        self._curves: object = None
        self._blocks_to_copy: Callable[[], list[Block]] = list
        self._open = self._restarted = False
        self.variant = Segments({
            "smo": ("SMO", "Picks the pair that gains most"),
            "simplified": ("Simplified", "The classroom method, with a random partner"),
            "qp": ("QP", "Switch to the interior-point solver, and list its iterations"),
        })  # fmt: skip
        self.variant.chosen.connect(self.choose)
        self.restart = button(
            "Restart",
            "Restart from the beginning",
            lambda: self._move(Cursor(self.variant.value)),
            "flat",
            "restart",
        )
        self.back = button(
            "Back", "Back one step (Shift+Space)", lambda: self.step_by(-1), "flat", "left"
        )
        self.step = button("Step", "Make one step (Space)", lambda: self.step_by(1), "small")
        self.play = button("Play", "Play or pause", self._toggle_play, "flat", "play")
        self.finish = button("Finish", "Go to the end", lambda: self.go_to(_END), "flat", "finish")
        self.speed = Choice("Speed", "Steps a second", _SPEEDS, "small")
        self.speed.display(3)
        self.timeline = Slider("Timeline", "Drag to any step")
        self.timeline.valueChanged.connect(self.go_to)
        self.place = label(role="muted")
        self.pick = button(
            "Choose a pair",
            "Click two points, i and then j, to make them the next step",
            self._toggle_picking,
            "small",
        )
        self.pick.setCheckable(True)
        buttons = row(self.restart, self.back, self.step, self.play, self.finish, self.speed, gap=4)
        self.controls = holder(
            column(row(buttons, STRETCH, self.pick), row(self.timeline, self.place))
        )
        self.text, self.box = MathView("The update", 13), BoxPicture(area.theme)
        self.chart = Chart("Best primal (dashed) and dual", log_x=True)
        self.chart.draw([], area.theme.tab_look)
        pictures = row(self.box, self.chart, gap=10)
        pictures.setStretch(0, 2)
        pictures.setStretch(1, 3)
        self.copy = button("Copy", "Copy this step", role="menu")
        menu = QMenu(self.copy)
        for name, write in _COPY_FORMATS.items():
            menu.addAction(name, partial(self.copy_as, write))
        self.copy.setMenu(menu)
        top = row(self.variant, STRETCH, self.copy)
        body = column(top, self.controls, self.text, pictures, margins=(12, 8, 12, 6))
        body.setStretchFactor(self.text, 3)
        body.setStretchFactor(pictures, 2)
        self.text.setMinimumHeight(_LEAST_TEXT_HEIGHT)
        self.setLayout(body)
        self._player = QTimer(self)
        self._player.timeout.connect(self._play_on)
        self._keys = [
            QShortcut(QKeySequence(keys), self, act, context=Qt.ShortcutContext.WindowShortcut)
            for keys, act in (("Space", self.step.click), ("Shift+Space", self.back.click))
        ]
        area.picked.connect(self._picked)
        self.document.changed.connect(self._follow_edit)
        area.rearranged.connect(self._follow_edit)

    def enter(self) -> None:
        self._open, self._scene = True, self.document.shown
        solver = self._scene.settings.solver
        step = self.document.view.solver_step
        self.choose("smo" if solver == "auto" else solver)
        self.go_to(step)
        self.text.await_blocks()

    def leave(self) -> None:
        self._open = False
        self._move(None)
        self._set_picking(False)
        self._pause()

    def shut_down(self) -> None:
        self.text.shut_down()

    def copy_as(self, write: Callable[[Sequence[Block]], str]) -> None:
        QGuiApplication.clipboard().setText(write(self._blocks_to_copy()))

    def choose(self, variant: str) -> None:
        self.variant.display(variant)
        self.controls.setVisible(variant != "qp")
        self.box.setVisible(variant != "qp")
        self._pause()
        if variant == "qp":
            self.document.edit("Change solver", lambda scene: with_settings(scene, solver="qp"))
        self._move(None if variant == "qp" else Cursor(variant))  # type: ignore[arg-type]

    def _move(self, cursor: Cursor | None, restarted: bool = False) -> None:
        self.area.request.cursor, self._restarted = cursor, restarted
        if self._open:
            self.document.change_view(solver_step=cursor.step if cursor else 0)
        self.area.active.ask()

    def _reached(self) -> Cursor | None:
        """The cursor, held to the end of the run once that is known."""
        cursor, report = self.area.request.cursor, self.result.steps if self.result else None
        if (
            cursor
            and report
            and replace(report.cursor, step=cursor.step) == cursor
            and (report.ended or cursor.step == _END)
        ):
            return replace(cursor, step=min(cursor.step, report.length))
        return cursor

    def go_to(self, step: int) -> None:
        cursor = self.area.request.cursor
        if cursor:
            self._move(replace(cursor, step=max(0, step)))

    def step_by(self, count: int) -> None:
        cursor = self._reached()
        if cursor:
            self.go_to(cursor.step + count)

    def _toggle_play(self) -> None:
        if self._player.isActive():
            self._pause()
            return
        if self.timeline.value() == self.timeline.maximum():
            self.go_to(0)
        self.play.setIcon(icon("pause"))
        self._player.start(30)

    def _pause(self) -> None:
        self._player.stop()
        self.play.setIcon(icon("play"))

    def _play_on(self) -> None:
        report, cursor = self.result.steps if self.result else None, self._reached()
        if not report or not cursor or (report.ended and cursor.step >= report.length):
            self._pause()
            return
        self._player.setInterval(1000 // min(_MOST_FRAMES, self.speed.value))
        self.step_by(max(1, self.speed.value // _MOST_FRAMES))

    def _toggle_picking(self) -> None:
        self._set_picking(self.pick.isChecked())

    def _set_picking(self, on: bool) -> None:
        self._first = None
        self.pick.setChecked(on)
        self.pick.setText("Click point i…" if on else "Choose a pair")
        for pane in self.area.panes:
            pane.canvas.picking = on
        if on:
            self._pause()

    def _picked(self, point_id: int) -> None:
        cursor = self._reached()
        if self._first in (None, point_id):
            self._first = point_id
            self.pick.setText("Click point j…")
            self.document.select(np.array([point_id]))
        elif cursor:
            earlier = tuple(each for each in cursor.chosen if each[0] < cursor.step)
            self._move(
                replace(
                    cursor,
                    step=cursor.step + 1,
                    chosen=(*earlier, (cursor.step, self._first, point_id)),
                )
            )
            self.document.select(NO_IDS)
            self._set_picking(False)

    def _follow_edit(self) -> None:
        if not self._open:
            return
        scene = self.document.shown
        if self._scene != scene:
            self._scene, cursor = scene, self.area.request.cursor
            self._pause()
            self._set_picking(False)
            if cursor and (cursor.step or cursor.chosen):
                self._move(Cursor(cursor.variant), restarted=True)

    def apply_look(self) -> None:
        super().apply_look()
        self._curves = None

    def _plot(self, curves: dict[str, tuple["Iteration", ...]]) -> None:
        key = [(name, len(log), log[-1:]) for name, log in curves.items()]
        if key == self._curves:
            return
        self._curves = key
        series = []
        logs = {
            name: np.array(log[1:]).reshape(-1, 4)
            for name, log in sorted(curves.items(), reverse=True)
        }
        for name, log in logs.items():
            title = {"smo": "SMO", "qp": "QP"}.get(name, name)
            series += [
                Series(log[:, 0], log[:, 2], _COLOURS[name], title),
                # SMO's primal leaps about. Its best so far is the bound that matters.
                Series(log[:, 0], np.fmin.accumulate(log[:, 1]), _COLOURS[name], dashed=True),
            ]
        self.chart.draw(series, self.area.theme.tab_look)
        ends = [log[-1, 2] for log in logs.values() if len(log)]
        if ends:
            best = max(ends)  # The primal starts far above, and would flatten the rest.
            self.chart.plot.setYRange(
                best - 1.05 * (abs(best) or 1.0), best + 2 * (abs(best) or 1.0), padding=0
            )

    def _qp_blocks(self, result: Result) -> list[Block]:
        machine = result.fit.machine
        log = machine.log if machine else ()
        self._plot({"qp": log})
        if not log:
            other = "The table is for one machine, solved by the QP solver."
            return [Paragraph("@", (result.notice.text if result.notice else other,))]
        return [
            Grid(
                ("iteration", "primal cost", "dual cost", "relative gap"),
                [(str(each.step), *(f"${tex(value)}$" for value in each[1:])) for each in log],
            )
        ]

    def display(self, result: Result) -> None:
        report, blocks = result.steps, []
        self.box.step = report.update if report else None
        self.box.update()
        self.chart.setVisible(report is not None or self.variant.value == "qp")
        if report:
            self.timeline.blockSignals(True)
            self.timeline.setMaximum(report.length)
            self.timeline.blockSignals(False)
            self.timeline.display(report.cursor.step)
            self.place.setText(
                f"Step {report.cursor.step:,} of {report.length:,}{'+' * (not report.ended)}"
            )
            self._plot(dict(report.curves.items()))
            self.chart.mark(report.cursor.step or None)
            blocks = describe_step(report, abridged=True)
            if self._restarted:
                blocks.insert(0, Paragraph("The scene was edited, so the run has started again."))
        elif self.variant.value == "qp":
            blocks = self._qp_blocks(result)
        elif result.request.cursor and result.fit.refusal:
            blocks = [Paragraph("@", (result.fit.refusal.text,))]
        self._blocks_to_copy = partial(describe_step, report) if report else blocks.copy
        if self.area.request.cursor and not result.request.cursor:  # It is from before the steps.
            self.text.await_blocks()
        else:
            self.text.display(blocks, self.area.theme.tab_look)


make = StepsTab
