"""Homework without a mouse."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from tests.gui.user import CTRL
from tests.support import built

Key = Qt.Key


def test_the_points_shortcut_is_ready_for_typing(user):
    user.key(Key.Key_N, CTRL)
    user.key(Key.Key_4, CTRL)
    user.type("1\t2\t-1\t3\t4\t+1\t")
    assert user.scene.xy.tolist() == [[1, 2], [3, 4]]
    user.key(Key.Key_4, CTRL)
    assert user.canvas.hasFocus()


def test_the_cursor_outlives_a_deleted_row_and_the_selection_follows_it(user):
    user.load(built("five-points"))
    user.key(Key.Key_4, CTRL)
    user.key(Key.Key_Up)
    user.key(Key.Key_Delete)
    before = user.scene.xy.tolist()
    user.type("9\n")
    assert user.scene.xy.tolist() == [*before, [9, 0]]
    user.key(Key.Key_Home, CTRL)
    user.key(Key.Key_End, CTRL)
    assert not len(user.document.selection)


def test_a_stray_letter_makes_no_point_and_its_message_passes(user):
    user.load(built("five-points"))
    user.key(Key.Key_4, CTRL)
    user.key(Key.Key_Right)
    user.key(Key.Key_Right)
    user.type("h\n")
    user.wait(user.window.message_bar.isVisible)
    assert len(user.scene.points) == 5 and len(user.scene.classes) == 2
    user.click((1, 0))
    assert not user.window.message_bar.isVisible()


def test_page_down_scrolls_when_no_lesson_plays(user):
    user.load(built("five-points"))
    user.key(Key.Key_6, CTRL)
    bar = user.window.tab_pane.tabs["worked"].view.verticalScrollBar()
    user.wait(bar.maximum)
    user.key(Key.Key_PageDown)
    assert bar.value() > 0


def test_tab_rings_the_chips_in_their_order(user):
    user.load(built("three-classes"))
    chips = user.window.toolbar.chips
    chips.chips[0].setFocus()
    for control in (chips.chips[1], chips.chips[2], chips.add):
        user.key(Key.Key_Tab)
        assert control.hasFocus() and control.findChild(QFrame, "ring")


def test_a_hidden_answer_leaves_the_table_blank(user):
    tab = user.tab("points")
    user.wait(lambda: tab.model.results is not None)
    user.key(Key.Key_H)
    user.wait(lambda: tab.model.results is None)
