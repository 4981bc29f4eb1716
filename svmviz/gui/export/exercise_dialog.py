"""File ▸ Make exercises: the window's way to `svmviz exercise`."""

import re
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QSpinBox, QWidget

from svmviz.analysis.exercises.kinds import DEFAULT_COUNT, KINDS, MOST_PROBLEMS, read_seed
from svmviz.errors import InputError
from svmviz.gui.common import dialogs
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.messages import Choices, Messages
from svmviz.gui.common.widgets import STRETCH, Choice, button, column, described, label, row
from svmviz.svm import interrupts

_WIDTH = 520
_ABOUT = (
    "Writes a question sheet, its key, and a scene for each problem that opens with the answer "
    "hidden. Each seed gives other problems, so every student can have their own."
)


def _write(kind: str, seed: int, count: int, folder: Path, is_stopped: Callable[[], bool]) -> None:
    from svmviz.gui.export.exercise_files import write_exercises

    with interrupts.stop_when(is_stopped):
        write_exercises(kind, seed, count, folder)


def _show_in_viewer(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


class ExerciseDialog(QDialog):
    """It stays open while it writes, so that a refusal appears beside its cause."""

    def __init__(
        self, parent: QWidget, messages: Messages, open_scene: Callable[[Path], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Make exercises")
        self._messages, self._open_scene = messages, open_scene
        self._runner = JobRunner(self)
        self.job = LatestJob(self._runner)
        self._stopped = threading.Event()
        self.kind = Choice("Kind", "What the problems are about", KINDS)
        self.seed = described(QLineEdit("1"), "Seed", "Any whole number, such as a student's")
        self.count = described(QSpinBox(), "Problems", "How many are on the sheet")
        self.count.setRange(1, MOST_PROBLEMS)
        self.count.setValue(DEFAULT_COUNT)
        self.parent_folder = described(
            QLineEdit(dialogs.last_folder()), "Save in", "The new folder is made inside this one"
        )
        browse = button("Choose…", "Choose where the new folder goes", self._browse)
        form = QFormLayout()
        form.addRow("Kind", self.kind)
        form.addRow("Seed", self.seed)
        form.addRow("Problems", self.count)
        form.addRow("Save in", row(self.parent_folder, browse, grow=0))
        self.note = label(role="muted", wrap=True)
        self.complaint = label(role="error", wrap=True)
        self.write = button(
            "Write", "Write the sheet, the key and the scenes", self._start, "primary"
        )
        self.write.setDefault(True)
        buttons = row(STRETCH, button("Cancel", "Stop, and close", self.reject), self.write)
        parts = label(_ABOUT, wrap=True), form, self.note, self.complaint, STRETCH, buttons
        self.setLayout(column(*parts, gap=10, margins=(16, 14, 16, 14)))
        self.setMinimumWidth(_WIDTH)
        self.kind.chosen.connect(self._describe)
        self.seed.textChanged.connect(self._describe)
        self.finished.connect(self._end)
        self._describe()

    def _folder_name(self) -> str:
        digits = re.sub("[^0-9]", "", self.seed.text())
        return f"exercises-{self.kind.value}-{digits}"

    def _describe(self) -> None:
        self.note.setText(f"The files go into a folder of their own, {self._folder_name()}.")

    def _browse(self) -> None:
        folder = dialogs.ask_folder(self, "Save the exercises in")
        if folder:
            self.parent_folder.setText(str(folder))

    def _chosen_folder(self) -> Path:
        text = self.parent_folder.text().strip()
        if not Path(text).is_absolute():
            raise InputError("Choose a folder to save in, or type its whole path.")
        return Path(text) / self._folder_name()

    def _start(self) -> None:
        from svmviz.gui.typesetting.boxes import serif_family

        try:
            seed, folder = read_seed(self.seed.text()), self._chosen_folder()
        except InputError as error:
            self._refuse(error)
            return
        serif_family()  # Only this thread may load a font.
        self.complaint.clear()
        self.note.setText("Writing…")
        self.write.setEnabled(False)
        request = self.kind.value, seed, self.count.value(), folder
        job = partial(_write, *request, self._stopped.is_set)
        self.job.start(job, lambda _: self._announce(folder), self._refuse)

    def _refuse(self, error: InputError) -> None:
        self.complaint.setText(str(error))
        self.write.setEnabled(True)
        self._describe()

    def _announce(self, folder: Path) -> None:
        from svmviz.gui.export.exercise_files import FIRST_SCENE, KEY, SHEET

        choices: Choices = {
            "Open the sheet": partial(_show_in_viewer, folder / SHEET),
            "Open the key": partial(_show_in_viewer, folder / KEY),
            "Try problem 1": partial(self._open_scene, folder / FIRST_SCENE),
        }
        self._messages.say(f"The exercises are in {folder}. Keep {KEY} to yourself.", choices)
        self.accept()

    def _end(self) -> None:
        self._stopped.set()
        self._runner.close()
        self.deleteLater()
