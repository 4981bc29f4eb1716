"""Playing a lesson: its caption above the plot, and the user's own work set safely aside."""

import tomllib
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu

from svmviz.gui.common import dialogs
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.widgets import (
    STRETCH,
    button,
    column,
    enable,
    label,
    literal,
    row,
    shrinkable,
)
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab_pane import TabPane
from svmviz.scene.history import History
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.view_state import ViewState

if TYPE_CHECKING:
    from svmviz.formats.scenes.lesson_file import Lesson

BUILT_IN = sorted((Path(__file__).parents[1] / "scene" / "lessons").glob("*.toml"))
_ANY_WIDTH = 2**24 - 1


@dataclass(frozen=True)
class _Aside:
    saved: Saved
    history: History
    mode: str
    overlays: frozenset[str]
    tab: str | None


def _load(path: Path) -> "Lesson":
    from svmviz.formats.scenes import lesson_file

    return lesson_file.load(path)


class LessonBar(QFrame):
    playing = Signal(bool)

    def __init__(self, area: PlotArea, tab_pane: TabPane, runner: JobRunner) -> None:
        super().__init__()
        self.setObjectName("message")
        self._area = area
        self._document = area.document
        self._tab_pane = tab_pane
        self._runner = runner
        self.lesson: Lesson | None = None
        self.place = 0
        self._scene: Scene | None = None
        self._aside: _Aside | None = None
        self.title = shrinkable(label(role="title"))
        self.caption = label(role="caption", wrap=True)
        self.task = label(role="muted", wrap=True)
        self.back = button(
            "Previous step", "Previous step (Page Up)", partial(self.turn, -1), "flat", "left"
        )
        self.next = button("Next", "Next step (Page Down)", self._advance, "primary")
        self.end = button(
            "End the lesson",
            "End the lesson, and go back to your own work",
            self.finish,
            "flat",
            "close",
        )
        self._words = column(self.title, self.caption, self.task, STRETCH, gap=2)
        self._body = row(
            self._words,
            column(row(self.back, self.next, self.end), STRETCH),
            gap=14,
            margins=(14, 7, 8, 8),
            grow=0,
        )
        self.setLayout(self._body)
        self.hide()
        self._document.opening.connect(self.finish)
        self.menu = QMenu("&Lessons", self)
        self.menu.aboutToShow.connect(self._fill_menu)

    def stand(self, width: int | None) -> None:
        """As a column of that width, or with None as a strip."""
        way = QBoxLayout.Direction
        self._body.setDirection(way.TopToBottom if width else way.LeftToRight)
        self._words.setSpacing(6 if width else 2)
        self.setMinimumWidth(width or 0)
        self.setMaximumWidth(width or _ANY_WIDTH)

    def _fill_menu(self) -> None:
        if self.menu.isEmpty():
            for number, path in enumerate(BUILT_IN, 1):
                title = tomllib.loads(path.read_text(encoding="utf-8"))["title"]
                self.menu.addAction(f"{number}. {literal(title)}", partial(self.open, path))
            self.menu.addSeparator()
            self.menu.addAction("Open a lesson…", self._ask)

    def _ask(self) -> None:
        if path := dialogs.ask_open_path(self, "Open a lesson", "Lessons (*.toml)"):
            self.open(path)

    def open(self, path: Path) -> None:
        self._runner.run(
            partial(_load, path),
            self.start,
            lambda error: self._document.refused.emit(f"{path.name}: {error}"),
        )

    def start(self, lesson: "Lesson") -> None:
        document, area = self._document, self._area
        document.end()
        self._aside = self._aside or _Aside(
            Saved(document.scene, ViewState(region=area.view)),
            document.history,
            area.mode,
            area.overlays,
            self._tab_pane.name,
        )
        self.lesson = lesson
        self.show()
        self.playing.emit(True)
        self._go(0)

    def _advance(self) -> None:
        if self.lesson and self.place + 1 == len(self.lesson.steps):
            self.finish()
        self.turn(1)

    def turn(self, count: int) -> None:
        if self.lesson and 0 <= self.place + count < len(self.lesson.steps):
            self._go(self.place + count)

    def _go(self, place: int) -> None:
        assert self.lesson
        area, steps, step = self._area, self.lesson.steps, self.lesson.steps[place]
        last, self._scene = self._scene, step.scene
        same_data = last is not None and (last.origin, last.scaling) == (
            step.scene.origin,
            step.scene.scaling,
        )
        self.place = place
        self.title.setText(f"{self.lesson.title}   ·   {place + 1} of {len(steps)}")
        self.caption.setText(step.caption)
        self.task.setText(f"Try: {step.task}")
        self.task.setVisible(bool(step.task))
        enable(self.back, place > 0)
        self.next.setText("Next" if place + 1 < len(steps) else "Done")
        self._tab_pane.open(None)
        self._document.swap(
            Saved(
                replace(step.scene, origin=object()),
                ViewState(region=area.view if same_data else None),
            ),
            History(),
        )
        area.set_picture(step.view)
        area.set_overlays(step.overlays)
        area.focus_pair(step.pair)
        self._document.select(step.scene.points.ids[step.rows])
        self._tab_pane.open(step.tab)
        if step.tab == "steps":
            self._tab_pane.tabs["steps"].go_to(step.solver_step)  # type: ignore[attr-defined]

    def finish(self) -> None:
        if aside := self._aside:
            self.lesson = self._aside = None
            self.hide()
            self.playing.emit(False)
            self._tab_pane.open(None)
            self._document.swap(aside.saved, aside.history)
            self._area.set_mode(aside.mode)
            self._area.set_overlays(aside.overlays)
            self._tab_pane.open(aside.tab)
