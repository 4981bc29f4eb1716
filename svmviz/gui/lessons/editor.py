"""The panel in which a lesson is made. The rest of the window sets up each step."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QPlainTextEdit, QScrollArea

from svmviz.errors import InputError
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.widgets import (
    STRETCH,
    button,
    column,
    described,
    enable,
    holder,
    label,
    row,
    shrinkable,
)
from svmviz.gui.document import Document
from svmviz.gui.lessons.caption import Caption
from svmviz.gui.lessons.lesson_document import LessonDocument
from svmviz.scene.lessons.lesson import Lesson, LessonStep
from svmviz.scene.scene import Saved

_WIDTH = 280  # pixels
_CAPTION_HEIGHT, _TASK_HEIGHT, _PREVIEW_HEIGHT = 96, 48, 72
_LONGEST_ENTRY = 80  # characters of a caption in the list, which has no room for more


def _text_field(name: str, tip: str, hint: str, height: int) -> QPlainTextEdit:
    field = described(QPlainTextEdit(placeholderText=hint, tabChangesFocus=True), name, tip)
    field.setFixedHeight(height)
    return field


def _entry(number: int, step: LessonStep) -> str:
    return f"{number}. {' '.join(step.caption[:_LONGEST_ENTRY].split()) or step.scene.title}"


class LessonEditor(QFrame):
    def __init__(
        self,
        document: Document,
        lesson_document: LessonDocument,
        runner: JobRunner,
        present: Callable[[], None],
    ) -> None:
        super().__init__()
        self.setObjectName("editor")
        self.setFixedWidth(_WIDTH)
        self._document, self._made = document, lesson_document
        self._place = 0  # of the chosen step
        self.title = described(QLineEdit(), "Title", "The lesson's title")
        self.steps = described(QListWidget(), "Steps", "Click a step to show it")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.steps.setMinimumHeight(1)
        self._hint = label(
            "Set up the data, the model and the view as your class should see them. "
            "Then add that view as the first step.",
            "muted",
            wrap=True,
        )
        self.add = button(
            "Add this view as a step", "Keep what is on show as a new step", self._add, "primary"
        )
        self.update_step = button(
            "Replace",
            "Put what is on show in this step, and keep its words",
            self._replace,
            "small",
        )
        self.remove = button("Remove", "Remove this step", self._remove, "small")
        self.up = button("Move up", "Move this step up", partial(self._move, -1), "flat", "up")
        self.down = button(
            "Move down", "Move this step down", partial(self._move, 1), "flat", "down"
        )
        self.caption = _text_field(
            "Caption",
            r"Mathematics is LaTeX between dollar signs. \$ is a dollar sign itself",
            r"Caption. It may hold mathematics, such as $\alpha_i \le C$",
            _CAPTION_HEIGHT,
        )
        self.task = _text_field(
            "Try", "What the learner might try here", "Something to try (optional)", _TASK_HEIGHT
        )
        self.preview = Caption("", runner)
        self._preview_area = QScrollArea(widgetResizable=True)
        self._preview_area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._preview_area.setWidget(holder(column(self.preview, STRETCH)))
        self._preview_area.setFixedHeight(_PREVIEW_HEIGHT)
        self.saved_note = shrinkable(label(role="hint"))
        self.save = button("Save", "Save the lesson", self._made.save)
        self.save_as = button("Save as…", "Save under another name", partial(self._made.save, True))
        self.present = button("Present", "Present the lesson from its first step (F5)", present)
        self.end = button("Close the lesson", "Close the lesson", self._made.close, "flat", "close")
        step_buttons = row(self.update_step, self.remove, STRETCH, self.up, self.down)
        self._step_controls = holder(
            column(step_buttons, self.caption, self.task, self._preview_area)
        )
        self.setLayout(
            column(
                row(label("LESSON", "title"), self.saved_note, self.end, grow=1),
                self.title,
                self._hint,
                self.add,
                self.steps,
                self._step_controls,
                row(self.save, self.save_as, self.present),
                margins=(12, 4, 12, 8),
                grow=4,
            )
        )
        self.title.textEdited.connect(self._retitle)
        self.steps.currentRowChanged.connect(self._show_step)
        self.steps.clicked.connect(lambda index: self._show_step(index.row()))
        self.caption.textChanged.connect(self._reword)
        self.task.textChanged.connect(self._reword)
        self._made.changed.connect(self._refresh)
        self._made.opened.connect(self._start)
        self.hide()

    @property
    def _lesson(self) -> Lesson:
        return self._made.lesson

    @property
    def _step(self) -> LessonStep:
        return self._lesson.steps[self._place]

    # Showing the lesson

    def _start(self) -> None:
        self.title.setText(self._lesson.title)
        self._choose(0)

    def _refresh(self) -> None:
        steps, path = self._lesson.steps, self._made.filed.path
        with QSignalBlocker(self.steps):
            if self.steps.count() != len(steps):
                self.steps.clear()
                self.steps.addItems([""] * len(steps))
            for place, step in enumerate(steps):
                self.steps.item(place).setText(_entry(place + 1, step))
            self.steps.setCurrentRow(self._place)
        self._hint.setVisible(not steps)
        self._step_controls.setVisible(bool(steps))
        for control in (self.save, self.save_as, self.present):
            control.setEnabled(bool(steps))
        enable(self.up, self._place > 0)
        enable(self.down, self._place + 1 < len(steps))
        self.saved_note.setText("Not saved" if self._made.is_unsaved else path.name if path else "")

    def _choose(self, place: int) -> None:
        """Put that step's words in the fields."""
        self._place = max(0, min(place, len(self._lesson.steps) - 1))
        if self._lesson.steps:
            with QSignalBlocker(self.caption), QSignalBlocker(self.task):
                self.caption.setPlainText(self._step.caption)
                self.task.setPlainText(self._step.task)
            self._preview(typing=False)
        self._refresh()

    def _preview(self, typing: bool) -> None:
        words = f"{self._step.caption}\n{self._step.task}".strip()
        self._preview_area.setVisible("$" in words)
        self.preview.display(words, typing)

    def show_chosen_step(self) -> None:
        """It opens as any other data does, so Undo brings back what was on show."""
        if not self._lesson.steps:
            return
        document, step = self._document, self._step
        if document.scene is not step.scene or document.view != step.view:
            document.load(Saved(step.scene, step.view))
        document.select(step.scene.points.ids[step.rows])

    def _show_step(self, place: int) -> None:
        self._choose(place)
        self.show_chosen_step()

    # Changing it

    def _change(self, lesson: Lesson, place: int) -> None:
        self._made.change(lesson)
        self._choose(place)

    def _view_as_step(self, caption: str, task: str) -> LessonStep:
        from svmviz.formats.lesson_writer import check_size

        document = self._document
        document.end()
        scene = document.scene
        check_size(scene)
        rows = scene.points.rows_of(document.selection).tolist()
        return LessonStep(caption, task, scene, document.view, rows, fixes_view=True)

    def _add(self) -> None:
        place = min(self._place + 1, len(self._lesson.steps))
        try:
            self._change(self._lesson.inserted(place, self._view_as_step("", "")), place)
        except InputError as error:
            self._document.messages.refuse(error)
        else:
            self.caption.setFocus()

    def _replace(self) -> None:
        old = self._step
        try:
            step = self._view_as_step(old.caption, old.task)
        except InputError as error:
            self._document.messages.refuse(error)
        else:
            self._change(self._lesson.with_step(self._place, step), self._place)
            self._offer_back(f"Step {self._place + 1} now shows this view.", old, self._place)

    def _remove(self) -> None:
        old, place = self._step, self._place
        self._change(self._lesson.without(place), place)
        self._offer_back(f"Step {place + 1} is removed.", old, place)

    def _offer_back(self, news: str, old: LessonStep, place: int) -> None:
        """It returns as one more step, so that nothing done meanwhile is lost."""

        def bring_back() -> None:
            if not self._made.is_open:
                self._made.begin()
            try:
                self._change(self._lesson.inserted(place, old), place)
            except InputError as error:
                self._document.messages.refuse(error)

        self._document.messages.say(news, {"Bring the old step back": bring_back})

    def _move(self, by: int) -> None:
        self._change(self._lesson.moved(self._place, self._place + by), self._place + by)

    def _retitle(self, title: str) -> None:
        self._made.change(replace(self._lesson, title=title))

    def _reword(self) -> None:
        caption, task = self.caption.toPlainText(), self.task.toPlainText()
        step = replace(self._step, caption=caption, task=task)
        self._made.change(self._lesson.with_step(self._place, step))
        self._preview(typing=True)

    def event(self, event: QEvent) -> bool:
        """With the focus in this panel, the key for Save saves the lesson and not the scene."""
        if isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Save):
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self._made.save()
            return True
        return super().event(event)
