"""The preview that asks how to read a table, when it has more than one plausible reading."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QWidget

from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.formats.source import configured
from svmviz.formats.tables.choosing.guessing import guess_roles
from svmviz.formats.tables.choosing.roles import Role, Roles
from svmviz.formats.tables.columns.typed import DoubtError, TypedTable
from svmviz.formats.tables.loading import Loaded, load_table, takes_encoding
from svmviz.formats.tables.questions import ChoiceNeededError
from svmviz.formats.tables.records import Kind
from svmviz.formats.tables.rows import check_roles, to_scene
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import STRETCH, Choice, button, check_box, column, holder, label, row
from svmviz.gui.files.import_preview import ImportPreview
from svmviz.numerals import counted, listed
from svmviz.scene.scene import Saved
from svmviz.svm.types.catalog import TYPES

_TASKS = {"classify": "Classify", "regress": "Predict a number", "outliers": "Find outliers"}
_USUAL_TYPES = {"classify": "c-svc", "regress": "svr", "outliers": "one-class"}
_ENCODINGS = {
    None: "Automatic",
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_DECIMAL_MARKS = {None: "Automatic", ".": "Point: 1.5", ",": "Comma: 1,5"}
_DATE_ORDERS = {None: "Automatic", "day-first": "Day first", "month-first": "Month first"}
_MOST_LISTED = 500  # columns. A longer list would take long to build, and be of no use.


def _guessed(loaded: Loaded, options: Options) -> tuple[Loaded, Roles]:
    """Columns that the command line named may not be in another sheet, or in the turned table."""
    try:
        return loaded, guess_roles(loaded.table, options)[0]
    except InputError:
        return loaded, guess_roles(loaded.table, Options(type=options.type))[0]


def _read(content: bytes | str, options: Options) -> tuple[Loaded, Roles]:
    return _guessed(load_table(content, options), options)


def _open(table: TypedTable, roles: Roles, title: str, options: Options) -> Saved:
    scene = to_scene(table, roles, title, options)
    return Saved(configured(scene, replace(options, type=roles.type)))


class ImportDialog(QDialog):
    opened = Signal(object)  # the `Saved`

    def __init__(
        self, parent: QWidget, question: ChoiceNeededError, look: Look, runner: JobRunner
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Open {question.title}")
        self._question, self.options = question, question.options
        self.job = LatestJob(runner)
        self.finished.connect(self.job.drop)
        self.preview = ImportPreview(question.loaded.table, look)
        self.preview.kind_chosen.connect(self._set_kind)
        self.preview.role_chosen.connect(self._set_role)
        self.note = label(wrap=True)
        self.open_button = button("Open", "Open these columns", self._open, "primary")
        self.open_button.setDefault(True)
        cancel = button("Cancel", "Leave the open work as it is", self.reject)
        hint = (
            "Click a type or a role to change it. Select several headings to change them together."
        )
        self._task_controls = self._task_row()
        self.setLayout(
            column(
                self._task_controls,
                label(hint, "muted"),
                self.preview,
                self._reading_row(),
                row(self.note, cancel, self.open_button, grow=0),
                gap=10,
                margins=(16, 14, 16, 14),
            )
        )
        self.resize(900, 540)
        self._show(_guessed(question.loaded, self.options))
        if question.loaded.seems_turned:
            self.turn.setChecked(True)
            self._read_again("transpose", True)

    def _task_row(self) -> QWidget:
        self.task = Choice("Task", "What the model is to do", _TASKS)
        self.task.chosen.connect(self._set_task)
        self._predicted_title = label(role="muted")
        self.predicted = Choice("Label or target", "The column that the model predicts")
        self.predicted.setMaximumWidth(240)
        self.predicted.chosen.connect(self._set_predicted)
        self.pca = check_box(
            "Two principal components",
            "Train on the features' first two principal components",
            lambda on: self._review(replace(self.roles, pca=on, drawn=None)),
        )
        return holder(row(self.task, 8, self._predicted_title, self.predicted, STRETCH, self.pca))

    def _reading_row(self) -> QWidget:
        sheets, encoding = self._question.loaded.sheets, self.options.encoding
        encodings = {**_ENCODINGS, encoding: _ENCODINGS.get(encoding, str(encoding))}
        self.reading = {
            "sheet": Choice("Sheet", "The sheet to read", {name: name for name in sheets}),
            "encoding": Choice("Encoding", "Choose one if letters look wrong", encodings),
            "decimal": Choice("Decimals", "The decimal mark, where in doubt", _DECIMAL_MARKS),
            "date_order": Choice("Dates", "How to read a date such as 3/4/2024", _DATE_ORDERS),
        }
        parts = {}
        for name, choice in self.reading.items():
            choice.display(getattr(self.options, name))
            choice.chosen.connect(partial(self._read_again, name))
            parts[name] = holder(row(label(choice.accessibleName(), "muted"), choice, 8))
        self.reading["sheet"].display(self._question.loaded.sheet)
        self.turn = check_box(
            "Each column is a point", "Turn the table", partial(self._read_again, "transpose")
        )
        self.turn.setChecked(self.options.transpose)
        made = holder(row(*parts.values(), STRETCH, self.turn))
        parts["sheet"].setVisible(len(sheets) > 1)
        parts["encoding"].setVisible(takes_encoding(self._question.content))
        return made

    def _read_again(self, option: str, value: Any) -> None:
        self.options = replace(self.options, **{option: value})
        self._wait("Reading…")
        self._task_controls.setEnabled(False)
        self.preview.setEnabled(False)
        # The columns stay the same ones if only the way to read their cells has changed.
        keep_roles = option in ("decimal", "date_order")
        read = partial(_read, self._question.content, self.options)
        self.job.start(read, partial(self._show, keep_roles=keep_roles), self._complain)

    def _show(self, reading: tuple[Loaded, Roles], keep_roles: bool = False) -> None:
        loaded, roles = reading
        if keep_roles and len(loaded.table.columns) == len(self.table.columns):
            roles = self.roles
        self.table: TypedTable = loaded.table
        self._task_controls.setEnabled(True)
        self.preview.setEnabled(True)
        self._review(roles)

    def _set_task(self, task: str) -> None:
        roles = self.roles
        if task == roles.task:
            return
        predicted = roles.target if roles.task == "regress" else roles.label
        roles = replace(roles, type=self._type_for(task), label=None, target=None, drawn=None)
        if predicted is not None:
            roles = roles.with_role([predicted], "target" if task == "regress" else "label")
        self._review(roles)

    def _type_for(self, task: str) -> str:
        asked = self.options.type
        return asked if asked and TYPES[asked].task == task else _USUAL_TYPES[task]

    def _set_predicted(self, place: int) -> None:
        self._set_role([place], "target" if self.roles.task == "regress" else "label")

    def _set_role(self, places: list[int], role: Role) -> None:
        """A target makes the task regression. The column that it replaces becomes a feature."""
        roles = self.roles
        if role in ("label", "target"):
            replaced = roles.target if roles.task == "regress" else roles.label
            if replaced is not None:
                roles = roles.with_role([replaced], "feature")
            if role == "target" or roles.task == "regress":
                task = "regress" if role == "target" else "classify"
                roles = replace(roles, type=self._type_for(task))
        self._review(roles.with_role(places, role))

    def _set_kind(self, places: list[int], kind: Kind) -> None:
        columns = list(self.table.columns)
        try:
            for place in places:
                columns[place] = columns[place].as_kind(kind)
        except InputError as error:
            self.note.setText(str(error))
            return
        self.table = replace(self.table, columns=tuple(columns))
        features = [k for k in places if self.roles.role_of(k) == "feature"]
        if kind == "text" and features:
            self._review(self.roles.with_role(features, "unused"))
        else:
            self._review(self.roles)

    def _review(self, roles: Roles) -> None:
        self.job.drop()
        self.roles: Roles = roles
        table, regresses = self.table, roles.task == "regress"
        predicted = roles.target if regresses else roles.label
        offered = {*range(min(len(table.columns), _MOST_LISTED)), len(table.columns) - 1}
        if predicted is not None:
            offered.add(predicted)
        self.predicted.offer({k: table.name(k) for k in sorted(offered)})
        self.predicted.display(predicted)
        self._predicted_title.setText("Target" if regresses else "Label")
        self.task.display(roles.task)
        self.pca.setChecked(roles.pca)
        self.pca.setEnabled(roles.pca or len(roles.features) > 2)
        self.preview.display(table, roles)
        try:
            check_roles(table, roles)
        except InputError as error:
            self._complain(error)
            return
        names = [table.name(k) for k in roles.features]
        size = f"{counted(len(table.lines), 'row')}, {counted(len(names), 'feature')}"
        self.note.setText(" ".join([f"{size}: {listed(names)}.", *table.notes, *roles.notes]))
        self.open_button.setEnabled(True)

    def _wait(self, text: str) -> None:
        self.note.setText(text)
        self.open_button.setEnabled(False)

    def _complain(self, error: InputError) -> None:
        self._wait(f"{error.doubt} Choose above." if isinstance(error, DoubtError) else str(error))

    def _open(self) -> None:
        """The preview stays until the scene is made, so that an error loses no choice."""

        def done(saved: Saved) -> None:
            self.opened.emit(saved)
            self.accept()

        self._wait("Opening…")
        make = partial(_open, self.table, self.roles, self._question.title, self.options)
        self.job.start(make, done, self._complain)
