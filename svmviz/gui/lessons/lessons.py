"""The Lessons menu, and the turns that making a lesson and playing one take in the window."""

import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from svmviz.gui.common import dialogs
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.widgets import literal
from svmviz.gui.document import Document
from svmviz.gui.lessons.bar import LessonBar
from svmviz.gui.lessons.editor import LessonEditor
from svmviz.gui.lessons.lesson_document import LessonDocument
from svmviz.scene.lessons.lesson import BUILT_IN


class Lessons(QObject):
    rearranged = Signal()

    def __init__(
        self,
        window: QWidget,
        document: Document,
        runner: JobRunner,
        toggle_presenting: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self._window, self._toggle_presenting = window, toggle_presenting
        self._presenting = False
        self._presents_own_lesson = False
        self.bar = LessonBar(document, runner)
        self.made = LessonDocument(window, document, runner)
        self.editor = LessonEditor(document, self.made, runner, toggle_presenting)
        self.menu = self.bar.menu
        self.menu.aboutToShow.connect(self._fill_menu)
        self.made.opened.connect(self._start_editing)
        self.bar.playing.connect(self._arrange)
        self.bar.ended_by_user.connect(self._return_to_editor)

    def _fill_menu(self) -> None:
        menu = self.menu
        if menu.isEmpty():
            for number, path in enumerate(BUILT_IN, 1):
                title = tomllib.loads(path.read_text(encoding="utf-8"))["title"]
                menu.addAction(f"{number}. {literal(title)}", partial(self.bar.open, path))
            menu.addSeparator()
            menu.addAction("Open a lesson…", partial(self._ask, "Open a lesson", self.bar.open))
            menu.addSeparator()
            menu.addAction("Make a lesson", lambda: self.made.begin())
            menu.addAction("Edit a lesson…", partial(self._ask, "Edit a lesson", self.made.open))
            self._edit_this = menu.addAction("Edit this lesson", self._edit_playing_lesson)
        self._edit_this.setVisible(self.bar.lesson is not None)

    def _ask(self, title: str, act: Callable[[Path], None]) -> None:
        path = dialogs.ask_open_path(self._window, title, "Lessons (*.toml)")
        if path:
            act(path)

    def _edit_playing_lesson(self) -> None:
        if self._presents_own_lesson:
            self._return_to_editor()
        elif self.bar.path:
            self.made.open(self.bar.path)

    def _start_editing(self) -> None:
        if self.made.is_open:
            self.bar.finish()
            if self._presenting:
                self._toggle_presenting()
            self.editor.show_chosen_step()
        self._arrange()

    def _return_to_editor(self) -> None:
        if self._presents_own_lesson:
            self._toggle_presenting()

    def set_presenting(self, on: bool) -> None:
        """While a lesson is being made, Present plays it, and leaving Present ends it."""
        self._presenting = on
        if on and self.bar.lesson is None and self.made.lesson.steps:
            self._presents_own_lesson = True
            self.bar.start(self.made.lesson)
        elif not on and self._presents_own_lesson:
            self._presents_own_lesson = False
            if self.bar.path is None:
                self.bar.finish()
        self._arrange()

    def _arrange(self) -> None:
        is_playing = self.bar.lesson is not None
        is_editing = self.made.is_open and not (self._presenting or is_playing)
        focused = self.editor.focusWidget()
        if focused and not is_editing:  # Qt would move the focus on as Tab does, and draw its ring.
            focused.clearFocus()
        self.editor.setVisible(is_editing)
        self.rearranged.emit()
