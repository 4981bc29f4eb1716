"""The preview that asks which columns to draw, when a table has more than one reading."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QDialog, QTableWidget, QTableWidgetItem, QWidget

from svmviz.formats.source import ChoiceNeededError
from svmviz.formats.tables.columns import Reading, complete, measured_columns
from svmviz.formats.tables.table import Table
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import STRETCH, Choice, button, check_box, column, holder, label, row
from svmviz.scene.styles import MAX_CLASSES
from svmviz.svm.types.catalog import TYPES

_ROWS, _COLUMNS = 30, 200
_UNLABELLED = {"svr": "None: predict y from x", "one-class": "None: find outliers"}


class ImportDialog(QDialog):
    def __init__(self, parent: QWidget, question: ChoiceNeededError, look: Look) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Open {question.title}")
        self._question, self._look = question, look
        self.sheet = Choice(
            "Sheet", "The workbook's sheet", {name: name for name in question.tables}
        )
        self.columns = {
            name: Choice(name, f"The column that gives each point's {name}")
            for name in ("x", "y", "label")
        }
        self.pca = check_box(
            "Use the first two principal components of all the numeric columns",
            "In place of x and y",
            lambda _: self._review(),
        )
        self.preview = QTableWidget()
        self.preview.setAccessibleName("The table's first rows")
        self.preview.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.preview.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.preview.verticalHeader().setDefaultSectionSize(22)
        self.note = label(role="muted", wrap=True)
        self.open_button = button("Open", "Open these columns", self.accept, "primary")
        self.open_button.setDefault(True)
        sheet = holder(row(label("Sheet", "muted"), self.sheet, 8))
        picks = row(
            sheet,
            *(
                part
                for name, choice in self.columns.items()
                for part in (label(name, "symbol"), choice, 8)
            ),
            STRETCH,
        )
        bottom = row(
            self.note,
            button("Cancel", "Leave the open work as it is", self.reject),
            self.open_button,
        )
        bottom.setStretch(0, 1)
        self.setLayout(
            column(
                label("Which columns should be drawn?", "caption"),
                picks,
                self.pca,
                self.preview,
                bottom,
                gap=10,
                margins=(16, 14, 16, 14),
            )
        )
        sheet.setVisible(len(question.tables) > 1)
        self.sheet.chosen.connect(self._fill)
        for choice in self.columns.values():
            choice.setMaximumWidth(220)
            choice.chosen.connect(self._review)
        self.resize(860, 500)
        self._fill()

    @property
    def table(self) -> Table:
        return self._question.tables[self.sheet.value]

    @property
    def reading(self) -> Reading:
        x, y, chosen = (choice.value for choice in self.columns.values())
        unlabelled = chosen in _UNLABELLED
        return Reading(
            x,
            y,
            None if unlabelled else chosen,
            self.pca.isChecked(),
            chosen if unlabelled else self._question.asked.type,
        )

    def _fill(self) -> None:
        table, preview = self.table, self.preview
        guess, _ = complete(table, self._question.asked)
        numeric = {k: table.name(k) for k, each in enumerate(table.columns) if each.numeric}
        labels = {
            k: table.name(k)
            for k, each in enumerate(table.columns)
            if k in (guess.label, table.label) or (k < _COLUMNS and each.has_at_most(MAX_CLASSES))
        }
        no_label = "one-class" if TYPES[guess.type].task == "outliers" else "svr"
        for name, start in (("x", guess.x), ("y", guess.y)):
            self.columns[name].offer(numeric)
            self.columns[name].display(start)
        self.columns["label"].offer(labels | _UNLABELLED)
        self.columns["label"].display(no_label if guess.label is None else guess.label)
        self.pca.setVisible(len(numeric) > 2)
        self.pca.setChecked(guess.pca)
        preview.setRowCount(min(len(table), _ROWS))
        preview.setColumnCount(min(len(table.columns), _COLUMNS))
        preview.setHorizontalHeaderLabels([table.name(k) for k in range(preview.columnCount())])
        preview.setVerticalHeaderLabels([str(line) for line in table.lines[:_ROWS]])
        for k, each in enumerate(table.columns[:_COLUMNS]):
            for line in range(preview.rowCount()):
                preview.setItem(line, k, QTableWidgetItem(each.cell(line)[:60]))
        preview.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        preview.resizeColumnsToContents()
        self._review()

    def _review(self) -> None:
        reading = self.reading
        for name in "xy":
            self.columns[name].setEnabled(not reading.pca)
        used = [reading.label] if reading.pca else [reading.x, reading.y, reading.label]
        valid = len(set(used)) == len(used) and None not in used[:-1]
        self.open_button.setEnabled(valid)
        self.note.setText(
            f"{len(self.table):,} rows. The model is trained on what is drawn."
            if valid
            else "x, y and the label must be different columns."
        )
        if reading.pca:
            used += measured_columns(self.table, reading.label)
        for k in range(self.preview.columnCount()):
            for line in range(self.preview.rowCount()):
                item = self.preview.item(line, k)
                if item:
                    item.setBackground(QColor(self._look.wash if k in used else self._look.card))
