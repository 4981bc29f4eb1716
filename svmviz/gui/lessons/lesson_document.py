"""The lesson in the making, and its file. Writing happens off the GUI thread."""

import threading
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from svmviz.errors import InputError
from svmviz.formats.disk import FileChangedError
from svmviz.gui.common import dialogs
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.document import Document
from svmviz.scene.lessons.lesson import LESSON_SUFFIX, FiledLesson, Lesson

_NEW = FiledLesson(Lesson("My lesson"))


def read(path: Path) -> FiledLesson:
    from svmviz.formats import lesson_file

    return lesson_file.load_with_file(path)


def _write(filed: FiledLesson, path: Path, check: bool) -> str:
    from svmviz.formats import lesson_writer

    if check:
        return lesson_writer.save_if_unchanged(path, filed.lesson, filed.digest)
    return lesson_writer.save(path, filed.lesson)


class LessonDocument(QObject):
    changed = Signal()  # the lesson, or whether it is open or saved
    opened = Signal()  # another lesson has taken its place

    def __init__(self, window: QWidget, document: Document, runner: JobRunner) -> None:
        super().__init__(window)
        self._window, self._document, self._runner = window, document, runner
        self._messages = document.messages
        self.reading = LatestJob(runner)
        self.is_open = False
        self.filed = _NEW
        self._clean: Lesson | None = _NEW.lesson  # as last read or saved; None if no file holds it
        self._saver: threading.Thread | None = None

    @property
    def lesson(self) -> Lesson:
        return self.filed.lesson

    @property
    def is_unsaved(self) -> bool:
        return bool(self.lesson.steps) and self.lesson != self._clean

    def change(self, lesson: Lesson) -> None:
        self.filed = replace(self.filed, lesson=lesson)
        self.changed.emit()

    # Beginning and ending

    def _take(self, filed: FiledLesson, clean: Lesson | None, is_open: bool = True) -> None:
        self.reading.drop()
        self.filed, self._clean, self.is_open = filed, clean, is_open
        self.opened.emit()
        self.changed.emit()

    def _take_as_saved(self, filed: FiledLesson) -> None:
        self._take(filed, filed.lesson)

    def begin(self, filed: FiledLesson = _NEW) -> None:
        if self.may_leave():
            self._take_as_saved(filed)

    def open(self, path: Path) -> None:
        self.reading.start(partial(read, path), self.begin, partial(self._refuse, path))

    def _refuse(self, path: Path, error: InputError) -> None:
        self._messages.refuse(f"{path.name}: {error}")

    def restore(self, filed: FiledLesson) -> bool:
        """Take up what a crash left, unless the user would rather keep the present lesson."""
        may_leave = self.may_leave()
        if may_leave:
            self._take(filed, clean=None)
        return may_leave

    def close(self) -> None:
        if self.may_leave():
            self._take(_NEW, _NEW.lesson, is_open=False)

    def may_leave(self) -> bool:
        self.finish_saving()
        if not self.is_unsaved:
            return True
        question = f"Save your changes to the lesson “{self.lesson.title}”?"
        answer = dialogs.ask_about_unsaved(self._window, question, 0)
        if answer == dialogs.Answer.Save:
            self.save()
            self.finish_saving()
        return answer == dialogs.Answer.Discard or not self.is_unsaved

    # Saving

    def save(self, ask: bool = False) -> None:
        self.finish_saving()
        if not self.lesson.steps:
            self._messages.refuse("Add a step before you save the lesson.")
            return
        path = self.filed.path
        if ask or path is None:
            kinds = {"Lesson": LESSON_SUFFIX}
            path = dialogs.ask_save_path(self._window, "Save the lesson", self.lesson.title, kinds)
        if path:
            # About any other file that exists, the dialog that named it has asked already.
            self._start_writing(path.resolve(), check=path.resolve() == self.filed.path)

    def _start_writing(self, path: Path, check: bool) -> None:
        self._saver = self._runner.run(
            partial(_write, self.filed, path, check),
            partial(self._mark_saved, self.lesson, path),
            partial(self._failed, path),
        )

    def finish_saving(self) -> None:
        """Two saves must not overtake each other, and leaving must know how the last one ended."""
        while self._saver and not self._runner.closed:
            self._saver.join()
            self._runner.flush()

    def _mark_saved(self, lesson: Lesson, path: Path, digest: str) -> None:
        self._saver = None
        self.filed, self._clean = FiledLesson(self.lesson, path, digest), lesson
        # Points that were drawn for a step are on the disk now, so closing need not ask about them.
        for draft in self._document.drafts.unsaved():
            if draft.path is None and any(step.scene is draft.latest for step in lesson.steps):
                draft.clean = draft.latest
        self._document.settled.emit()
        self._messages.news(f"The lesson is saved as {path.name}.")
        self.changed.emit()

    def _failed(self, path: Path, error: InputError) -> None:
        self._saver = None
        if not isinstance(error, FileChangedError):
            choices = {"Save elsewhere…": partial(self.save, True)}
            self._messages.warn(f"{error} Your lesson is still here.", choices)
            return
        self._clean = None
        self.changed.emit()
        answer = dialogs.ask_about_changed_file(self._window, path.name, can_undo=False)
        if answer is dialogs.ChangedFileAnswer.OVERWRITE:
            self._start_writing(path, check=False)
        elif answer is dialogs.ChangedFileAnswer.SAVE_AS:
            self.save(ask=True)
        elif answer is dialogs.ChangedFileAnswer.RELOAD:
            self.reading.start(
                partial(read, path), self._take_as_saved, partial(self._refuse, path)
            )
