from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from svmviz.gui.files.import_dialog import ImportDialog
from svmviz.gui.files.import_preview import ROLE_ROW, TYPE_ROW
from svmviz.scene.naming import feature_names

INPUTS = Path(__file__).parents[2] / "inputs"


def asked(user, path):
    user.window.files.open(path)
    user.wait(lambda: user.window.findChild(ImportDialog))
    dialog = user.window.findChild(ImportDialog)
    user.wait(lambda: not dialog.job.running)
    return dialog


def opened(user, dialog):
    before = user.document.scene
    user.wait(lambda: not dialog.job.running)
    user.press(dialog.open_button)
    user.wait(lambda: user.document.scene is not before)
    return user.document.scene


def choose(dialog, row, place, text):
    view = dialog.preview
    spot = view.visualRect(view.model().index(row, place)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    menu = next(each for each in view.findChildren(QMenu) if each.isVisible())
    next(action for action in menu.actions() if action.text() == text).trigger()
    menu.close()


def test_the_preview_shows_the_guess_and_a_click_changes_it(user):
    dialog = asked(user, INPUTS / "guest-list.csv")
    model = dialog.preview.model()
    roles = [model.index(ROLE_ROW, k).data().removesuffix(" ▾") for k in range(6)]
    assert roles == ["Row name", "Label", "Feature", "Unused", "Feature", "Feature"]
    choose(dialog, ROLE_ROW, 5, "Label")
    choose(dialog, ROLE_ROW, 2, "Unused")
    choose(dialog, TYPE_ROW, 1, "Category")
    scene = opened(user, dialog)
    assert (scene.label_name, feature_names(scene)) == ("Gate", ["Stayed", "Price"])
    assert scene.columns[1].words == ("0", "1")


def test_a_label_that_cannot_be_one_is_explained_and_cannot_be_opened(user):
    dialog = asked(user, INPUTS / "one-row-per-class.csv")
    assert (dialog.task.value, dialog.predicted.currentText()) == ("regress", "Pay")
    dialog.task.chosen.emit("classify")
    assert "every row" in dialog.note.text() and not dialog.open_button.isEnabled()


def test_a_table_with_a_column_for_each_point_is_offered_turned(user):
    dialog = asked(user, INPUTS / "transposed.csv")
    assert dialog.turn.isChecked() and len(opened(user, dialog).points) == 5


def test_a_doubtful_number_must_be_settled_before_opening(user, tmp_path):
    (tmp_path / "t.csv").write_text("x;y;c\n1,234;2;a\n5,678;3;b\n")
    dialog = asked(user, tmp_path / "t.csv")
    assert "could mean 1234" in dialog.note.text() and not dialog.open_button.isEnabled()
    dialog.reading["decimal"].chosen.emit(",")
    assert opened(user, dialog).xy[:, 0].tolist() == [1.234, 5.678]


def test_a_label_at_the_end_of_a_very_wide_table_is_offered(user, tmp_path):
    table = np.random.default_rng(1).random((8, 2000))
    table[:, 0], table[:, -1] = np.arange(8) % 3, np.arange(8) % 2
    np.savetxt(tmp_path / "t.csv", table, "%.4g", ",")
    dialog = asked(user, tmp_path / "t.csv")
    assert dialog.predicted.currentText() == "column 2000"
    assert "1,999 features" in dialog.note.text()
