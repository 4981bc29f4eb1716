"""Where Enter goes in the Points table."""

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QStyleOptionViewItem

from svmviz.gui.plot.viewport import view_around
from svmviz.gui.tabs.data.points_model import CLASS, X, Y
from svmviz.numerals import parse
from tests.gui.user import CTRL
from tests.support import built


def type_from(user, row, column, text):
    table = user.tab("points")
    table.view.setFocus()
    table.view.setCurrentIndex(table.model.index(row, column))
    for letter in text:
        user.type(letter)
        user.settle()
    here = table.view.currentIndex()
    return here.row(), here.column()


def test_enter_after_the_class_starts_the_next_point(user):
    user.key(Qt.Key.Key_N, CTRL)
    assert type_from(user, 0, X, "3\t4\tRed\n2\t1\tBlue\n") == (2, X)
    assert user.scene.xy.tolist() == [[3, 4], [2, 1]]
    assert user.scene.points.labels.tolist() == [1, 0]  # Blue is drawn in blue.
    assert [category.name for category in user.scene.classes] == ["Blue", "Red"]


def test_typing_goes_on_after_the_point_that_brings_a_third_class(user):
    user.key(Qt.Key.Key_N, CTRL)
    assert type_from(user, 0, X, "1\t1\ta\n2\t2\tb\n3\t3\tc\n4\t4\tc\n") == (4, X)
    assert user.scene.points.labels.tolist() == [0, 1, 2, 2]


def test_a_result_too_wide_for_its_cell_is_rounded_and_not_cut(user):
    user.load(built("blobs"))
    table = user.tab("points")
    user.settle()
    index = table.model.index(0, table.model.headings.index("f"))
    option = QStyleOptionViewItem()
    option.rect = QRect(0, 0, option.fontMetrics.horizontalAdvance(index.data()), 20)
    table.view.itemDelegate().initStyleOption(option, index)
    assert len(option.text) < len(index.data())
    assert parse(option.text) == pytest.approx(parse(index.data()), rel=0.01)


def test_enter_after_y_starts_the_next_point(user):
    user.key(Qt.Key.Key_N, CTRL)
    type_from(user, 0, X, "3\t4\n2\t1\n")
    assert user.scene.xy.tolist() == [[3, 4], [2, 1]]


@pytest.mark.parametrize(("column", "text"), [(X, "3\t4\t1\n"), (Y, "4\n"), (CLASS, "1\n")])
def test_enter_among_existing_points_returns_to_the_first_column_typed(user, column, text):
    user.load(built("five-points"))
    assert type_from(user, 0, column, text) == (1, column)


def test_enter_stays_on_a_cell_that_was_refused(user):
    user.load(built("five-points"))
    assert type_from(user, 0, Y, "4o\n") == (0, Y)


def test_a_key_right_after_enter_belongs_to_the_next_cell(user):
    """A busy window gets several keys with no turn of the event loop between them."""
    user.key(Qt.Key.Key_N, CTRL)
    type_from(user, 0, X, "3\t4")
    for key, text in ((Qt.Key.Key_Return, "\r"), (Qt.Key.Key_2, "2")):
        press = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, text)
        QCoreApplication.sendEvent(QApplication.focusWidget(), press)
    user.type("\t1\n")
    user.settle()
    assert user.scene.xy.tolist() == [[3, 4], [2, 1]]


@pytest.mark.parametrize("text", ["3\t4\n2\t1\n", "30\t40\n20\t-10\n"])
def test_typed_points_fill_the_plot(user, text):
    user.key(Qt.Key.Key_N, CTRL)
    type_from(user, 0, X, text)
    assert user.canvas.region == view_around(user.scene)


def test_a_zoomed_plot_moves_only_for_a_point_typed_outside_it(user):
    user.load(built("five-points"))
    close = (-1.0, 1.0, -1.0, 1.0)
    user.document.show_region(close)
    user.tab("points").model.write(0, X, [["0.5", "0.5"]])
    assert user.canvas.region == close
    type_from(user, 0, X, "50\n")
    assert user.canvas.port.frame.right > 50
