"""Actions on tables: their features, their rows, and other files of the same columns."""

import random

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit

from tests.gui.monkey import controls
from tests.support import PLANTS


def _measurements(rows, predicted):
    """A table with gaps, a column of words, a constant column, and three classes or a target."""
    draw = random.Random(rows)
    lines = [f"length,mass,colour,constant,age,{predicted}"]
    for row in range(rows):
        group = row % 3
        numbers = [f"{draw.gauss(group, 0.8):.3f}" for _ in range(4)]
        length, mass, age = ("" if draw.random() < 0.05 else each for each in numbers[:3])
        answer = "abc"[group] if predicted == "class" else numbers[3]
        lines.append(f"{length},{mass},{draw.choice(['red', 'blue'])},7,{age},{answer}")
    return "\n".join(lines)


TABLES = {
    "plants.csv": PLANTS,
    "classes.csv": _measurements(60, "class"),
    "targets.csv": _measurements(45, "target"),
    "gaps.csv": "x,y,class\n1,2,+1\n2,,+1\n2,1,+1\n5,6,-1\n7,6,-1\n",
    "one column.csv": "x,class\n1,no\n2,no\n4,yes\n5,yes\n",
    "unclear.csv": "1,0,3,1\n2,1,5,0\n3,0,4,1\n4,1,9,0\n5,1,1,1\n",
    "empty.csv": "",
}


def _offer_a_file(monkey, name):
    monkey.file_to_open = monkey.folder / name
    monkey.file_to_open.write_text(TABLES[name], encoding="utf-8")


def _offer_a_likely_file(monkey):
    """Mostly one whose columns the scene has."""
    names = set(monkey.scene.column_names)
    suitable = [name for name, text in TABLES.items() if text.split(",")[0] in names]
    _offer_a_file(monkey, monkey.pick(suitable if suitable and monkey.chance(0.8) else TABLES))


def _data_tab(monkey):
    monkey.window.tab_pane.open("points")
    return monkey.window.tab_pane.tabs["points"]


def _go_to_a_cell(monkey):
    tab = _data_tab(monkey)
    line = monkey.pick(range(tab.model.rowCount()))
    column = monkey.pick(range(tab.model.columnCount()))
    tab.view.setFocus()
    tab.view.setCurrentIndex(tab.model.index(line, column))
    return tab


def open_a_table(monkey):
    _offer_a_file(monkey, monkey.pick(TABLES))
    monkey.menu("Open…")
    monkey.wait(lambda: not monkey.window.files.reading)
    for dialog in controls.open_dialogs(monkey):
        for _ in range(monkey.random.randrange(3)):
            controls.use_a_control_of(monkey, dialog)
        controls.press(dialog.open_button)
        monkey.wait(lambda job=dialog.job: not job.running)
    controls.close_dialogs(monkey)


def features(monkey):
    panel = _data_tab(monkey).features
    if panel.isVisible() and panel.model.order:
        place = monkey.pick(panel.model.order)
        panel.model.toggled.emit(place, place not in panel.model.checked)


def fill_gaps(monkey):
    controls.press(_data_tab(monkey).features.fill)


def slice_axes(monkey):
    picker = monkey.window.data_bar.picker
    if "Slice" in monkey.area.modes:
        monkey.menu("Slice")
    if not picker.isHidden():
        boxes = [box for box in (*picker.columns, picker.through) if not box.isHidden()]
        controls.choose_from(monkey, monkey.random.choice(boxes))


def type_in_a_cell(monkey):
    view = _go_to_a_cell(monkey).view
    QTest.keyClick(view, Qt.Key.Key_F2)
    editor = view.indexWidget(view.currentIndex())
    if isinstance(editor, QComboBox):
        controls.choose_from(monkey, editor)
    elif isinstance(editor, QLineEdit):
        editor.setText(monkey.pick(controls.TEXTS))
    if editor and monkey.chance(0.9):  # Otherwise the next action finds the cell still open.
        QTest.keyClick(editor, Qt.Key.Key_Return)


def edit_rows(monkey):
    _go_to_a_cell(monkey)
    if monkey.chance(0.3):
        cells = ["\t".join(monkey.random.choices(controls.TEXTS, k=2)) for _ in range(2)]
        QGuiApplication.clipboard().setText(monkey.pick(["\n".join(cells), *cells]))
        monkey.menu("Paste")
    else:
        monkey.menu("Copy", "Cut", "Paste", "Delete")


def filter_rows(monkey):
    tab = _data_tab(monkey)
    if monkey.chance(0.5):
        controls.use_a_control_of(monkey, tab.row_filter)
    else:
        column = monkey.pick(range(tab.model.columnCount()))
        tab.view.sortByColumn(column, monkey.pick(Qt.SortOrder))


def predict(monkey):
    _offer_a_likely_file(monkey)
    monkey.menu("Apply the model to a file…")


def use_a_test_file(monkey):
    _offer_a_likely_file(monkey)
    monkey.menu("Use a file as the test set…")


WEIGHTS = {
    open_a_table: 3,
    features: 2,
    fill_gaps: 1,
    slice_axes: 2,
    type_in_a_cell: 3,
    edit_rows: 2,
    filter_rows: 1,
    predict: 1,
    use_a_test_file: 1,
}
