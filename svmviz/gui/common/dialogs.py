"""The few modal questions: where a file is, and what to do with unsaved work or a changed file."""

import re
from collections.abc import Mapping
from enum import Enum
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from svmviz.gui.common import folders

Answer = QMessageBox.StandardButton
TABLES = (
    "*.csv *.tsv *.txt *.dat *.tab *.xlsx *.xls *.ods *.arff *.libsvm *.mat *.npy *.npz "
    "*.gz *.bz2 *.xz *.zip"
)
TABLE_FILTERS = f"All files (*);;Tables ({TABLES})"


class ChangedFileAnswer(Enum):
    """What to do when Save finds that the file has changed. The values are the buttons' texts."""

    SAVE_AS = "Save under another name…"
    RELOAD = "Reload"
    OVERWRITE = "Overwrite"
    CANCEL = "Cancel"


def last_folder() -> str:
    return str(folders.preferences().value("folder", str(Path.cwd())))


def ask_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, last_folder())
    if name:
        folders.preferences().setValue("folder", name)
    return Path(name) if name else None


def ask_open_path(parent: QWidget, title: str, filters: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, last_folder(), filters)
    if name:
        folders.preferences().setValue("folder", str(Path(name).parent))
    return Path(name) if name else None


def ask_save_path(parent: QWidget, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` maps a format's name to its suffix. The dialog adds it, and asks to overwrite."""
    filters = {f"{name} (*{suffix})": suffix for name, suffix in kinds.items()}
    dialog = QFileDialog(parent, title, last_folder(), ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds.values())))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|\n]', "-", stem))
    path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    suffix = "." + dialog.defaultSuffix()
    dialog.deleteLater()
    if path is None:
        return None
    folders.preferences().setValue("folder", str(path.parent))
    if path.suffix.lower() not in kinds.values():  # such as "C = 0.5", or the name of a data file
        path = path.with_name(path.name + suffix)
        if (
            path.exists()
            and _ask(parent, f"{path.name} exists. Replace it?", Answer.Yes | Answer.No)
            != Answer.Yes
        ):
            return None
    return path


def _message_box(parent: QWidget | None, text: str, answers: Answer) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "svmviz", text, answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def _ask(parent: QWidget | None, text: str, answers: Answer) -> Answer:
    box = _message_box(parent, text, answers)
    if answers & Answer.NoToAll:
        box.button(Answer.NoToAll).setText("Discard all")
    answer = Answer(box.exec())
    box.deleteLater()
    return answer


def tell(text: str) -> None:
    _ask(None, text, Answer.Ok)


def ask_about_changed_file(parent: QWidget, name: str, can_undo: bool = True) -> ChangedFileAnswer:
    your_version = "Undo brings your version back" if can_undo else "your version is lost"
    text = (
        f"{name} has changed on disk since your version was opened or saved.\n\n"
        f"Reload opens the file as it is now, and {your_version}. "
        "Overwrite replaces the file, and its changes are lost."
    )
    box = _message_box(parent, text, Answer.NoButton)
    roles = {
        ChangedFileAnswer.SAVE_AS: QMessageBox.ButtonRole.AcceptRole,
        ChangedFileAnswer.RELOAD: QMessageBox.ButtonRole.ActionRole,
        ChangedFileAnswer.OVERWRITE: QMessageBox.ButtonRole.DestructiveRole,
        ChangedFileAnswer.CANCEL: QMessageBox.ButtonRole.RejectRole,
    }
    buttons = {answer: box.addButton(answer.value, role) for answer, role in roles.items()}
    box.setDefaultButton(buttons[ChangedFileAnswer.SAVE_AS])
    box.exec()
    box.deleteLater()
    for answer, button in buttons.items():
        if button is box.clickedButton():
            return answer
    return ChangedFileAnswer.CANCEL


def ask_about_unsaved(parent: QWidget, text: str, others: int) -> Answer:
    answers = Answer.Save | Answer.Discard | Answer.Cancel
    if others:
        text += f"\n\n{others} earlier scene{'s are' if others > 1 else ' is'} unsaved too."
    return _ask(parent, text, answers | Answer.NoToAll if others else answers)
