"""Playing a lesson: its caption, and the user's own work set safely aside."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu

from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.widgets import (
    button,
    column,
    enable,
    label,
    row,
    shrinkable,
)
from svmviz.gui.document import Document
from svmviz.gui.lessons.caption import Caption
from svmviz.gui.lessons.lesson_document import read
from svmviz.scene.drafts import Draft
from svmviz.scene.lessons.lesson import Lesson, LessonStep
from svmviz.scene.view_state import ViewState
from svmviz.scene.work import Work


class LessonBar(QFrame):
    playing = Signal(bool)
    ended_by_user = Signal()

    def __init__(self, document: Document, runner: JobRunner) -> None:
        super().__init__()
        self.setObjectName("message")
        self._document = document
        self._reading = LatestJob(runner)
        self.lesson: Lesson | None = None
        self.path: Path | None = None  # of the lesson, unless it is the one being made
        self.place = 0
        self._own_work: Work | None = None  # the user's, which waits until the lesson ends
        self.title = shrinkable(label(role="title"))
        self.count = label(role="muted")
        self.caption = Caption("caption", runner)
        self.task = Caption("muted", runner)
        self.back = button(
            "Previous step", "Previous step (Page Up)", partial(self.turn, -1), "flat", "left"
        )
        self.next = button("Next", "Next step (Page Down)", self._advance, "primary")
        self.end = button(
            "End the lesson",
            "End the lesson, and go back to your own work",
            self._end,
            "flat",
            "close",
        )
        self._words = column(self.caption, self.task, gap=2)
        self._buttons = row(self.back, self.count, self.next, self.end)
        self._controls = column(self.title, self._buttons, gap=2)
        self._body = row(self._words, self._controls, gap=12, margins=(14, 5, 8, 6), grow=0)
        self.setLayout(self._body)
        self.hide()
        self._document.opening.connect(self.finish)
        self.menu = QMenu("&Lessons", self)

    def set_narrow(self, narrow: bool) -> None:
        """The buttons stand above a narrow caption, and beside a wide one."""
        way = QBoxLayout.Direction
        self._body.setDirection(way.BottomToTop if narrow else way.LeftToRight)
        self._body.setSpacing(2 if narrow else 12)
        self._controls.setDirection(way.LeftToRight if narrow else way.TopToBottom)
        self._controls.setStretchFactor(self.title, 1 if narrow else 0)
        self.title.setVisible(narrow)

    def open(self, path: Path) -> None:
        self._reading.start(
            partial(read, path),
            lambda filed: self.start(filed.lesson, path),
            lambda error: self._document.messages.refuse(f"{path.name}: {error}"),
        )

    def start(self, lesson: Lesson, path: Path | None = None) -> None:
        self._own_work = self._own_work or self._document.work
        self.lesson, self.path = lesson, path
        self.show()
        self.playing.emit(True)
        self._go(0, last=None)

    def _advance(self) -> None:
        if self.lesson and self.place + 1 == len(self.lesson.steps):
            self._end()
        self.turn(1)

    def _end(self) -> None:
        self.finish()
        self.ended_by_user.emit()

    def turn(self, count: int) -> None:
        if self.lesson and 0 <= self.place + count < len(self.lesson.steps):
            self._go(self.place + count, last=self.lesson.steps[self.place])

    def _view_for(self, step: LessonStep, last: LessonStep | None) -> ViewState:
        """The step's view, from where the user was looking, as far as that still makes sense."""
        if step.fixes_view:
            return step.view
        now = self._document.view
        same_data = (
            last is not None
            and last.scene.numbering is step.scene.numbering
            and last.scene.scaling == step.scene.scaling
        )
        return replace(step.view, camera=now.camera, region=now.region if same_data else None)

    def _go(self, place: int, last: LessonStep | None) -> None:
        assert self.lesson
        steps, step = self.lesson.steps, self.lesson.steps[place]
        self.place = place
        self.title.setText(self.lesson.title)
        self.count.setText(f"{place + 1} of {len(steps)}")
        self.caption.display(step.caption)
        self.task.display(f"Try: {step.task}")
        self.task.setVisible(bool(step.task))
        enable(self.back, place > 0)
        self.next.setText("Next" if place + 1 < len(steps) else "Done")
        draft = Draft(step.scene, self._view_for(step, last), clean=step.scene, throwaway=True)
        self._document.switch_to(Work(draft))
        self._document.select(step.scene.points.ids[step.rows])

    def finish(self) -> None:
        own_work = self._own_work
        if own_work is not None:
            self.lesson = self._own_work = None
            self.hide()
            self.playing.emit(False)
            self._document.switch_to(own_work)
