"""The plot has the room, Present can be read from afar, and nothing covers anything."""

from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QAbstractButton, QComboBox, QHeaderView, QLabel, QLineEdit, QWidget
from pytest import approx

from svmviz.formats import lesson_file
from svmviz.gui.menus import EQUAL_AXES
from svmviz.gui.plot.arrangement import pane_boxes
from svmviz.scene.datasets import catalog
from svmviz.scene.lessons.lesson import BUILT_IN
from svmviz.scene.view_state import OVERLAYS, TABS
from tests.support import built, scene_of

WITH_TEXT = (QAbstractButton, QComboBox, QHeaderView, QLabel, QLineEdit)


def show_at(user, width, height, presenting=False):
    if presenting:
        user.window.setWindowState = lambda state: None  # The offscreen screen is too small.
        user.window.toggle_presenting()
    user.window.resize(width, height)
    laid_out(user)


def laid_out(user):
    # Twice, because a result adds a line to its pane's title, and Qt lays that out afterwards.
    for _ in range(2):
        user.qtbot.wait(20)
        user.settle()


def box_of(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def assert_nothing_overlaps(user):
    window = user.window
    parts = (window.lessons, window.line, window.data_bar, window.tab_pane, user.area.footer)
    boxes = [box_of(part) for part in (*parts, *user.area.panes) if part.isVisible()]
    assert all(window.rect().contains(box) for box in boxes)
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


def entry(control, text):
    control.menu().aboutToShow.emit()
    return next(action for action in control.menu().actions() if action.text() == text)


@pytest.mark.parametrize("presenting", [False, True], ids=["window", "present"])
def test_a_laptop_leaves_the_plot_500_by_500_in_every_lesson_step(user, presenting):
    show_at(user, 1366, 768, presenting)
    for path in BUILT_IN:
        lesson = lesson_file.load(path)
        user.window.lessons.start(lesson)
        for step in lesson.steps:
            laid_out(user)
            frame = user.canvas.port.frame
            if step.view.view == "plane":
                assert min(frame.width, frame.height) >= 500, step.caption
            assert_nothing_overlaps(user)
            user.window.lessons.turn(1)
    assert user.window.size().toTuple() == (1366, 768)


@pytest.mark.parametrize("presenting", [False, True], ids=["window", "present"])
def test_a_laptop_leaves_the_plot_500_by_500_with_any_tab(user, presenting):
    show_at(user, 1366, 768, presenting)
    user.window.lessons.start(lesson_file.load(BUILT_IN[8]))  # Its axes have titles.
    for name in (None, *TABS):
        user.window.tab_pane.open(name)
        laid_out(user)
        frame = user.canvas.port.frame
        assert min(frame.width, frame.height) >= 500, name
        assert_nothing_overlaps(user)


def test_all_text_in_present_is_18_pixels_or_more(user, monkeypatch):
    painted, draw_text = set(), QPainter.drawText

    def record(painter, *arguments):
        painted.add(painter.font().pixelSize())
        return draw_text(painter, *arguments)

    show_at(user, 1366, 768, presenting=True)
    user.window.lessons.start(lesson_file.load(BUILT_IN[2]))
    user.document.change_view(overlays=frozenset({"ruler", "line"}))
    monkeypatch.setattr(QPainter, "drawText", record)
    for name in (None, *TABS):
        user.window.tab_pane.open(name)
        laid_out(user)
        user.window.grab()
        for widget in user.window.findChildren(QWidget):
            if widget.isVisible() and isinstance(widget, WITH_TEXT):
                assert widget.font().pixelSize() >= 18, (name, widget.accessibleName())
    assert min(painted) >= 18


def test_present_keeps_the_tools_overlays_and_views_and_gives_the_line(user):
    user.load(built("five-points"))
    show_at(user, 1366, 768, presenting=True)
    menus = user.window.line_menus
    for figure in ("w = (1, −1)", "b = 1", "x₂ = x₁ + 1"):
        assert figure in user.window.status.help.text()
    entry(menus.tool, "Spray").trigger()
    entry(menus.overlays, OVERLAYS["band"]).trigger()
    entry(menus.more, "Compare").trigger()
    assert user.area.tool == "Spray" and "band" in user.document.view.overlays
    assert len(user.area.panes) == 2 and entry(menus.more, "Panes").menu().actions()
    assert menus.dataset.isVisible()


def test_a_tall_window_puts_the_tabs_below_the_plot(user):
    show_at(user, 1080, 1600)
    user.tab("points")
    assert box_of(user.window.tab_pane).top() > box_of(user.area).bottom()


def test_a_problem_does_not_move_the_plot_during_a_drag(user):
    user.load(built("five-points"))
    frame = user.canvas.port.frame
    user.drag((1, 3), (1, 2), (1.5, 0.5), release=False)
    laid_out(user)
    assert user.area.footer.banner.isVisible() and user.canvas.port.frame == frame
    assert not box_of(user.area.footer.banner).intersects(box_of(user.canvas))
    user.release()


@pytest.mark.parametrize(
    ("size", "shape", "columns"),
    [((1500, 500), 1, 3), ((1000, 600), 2, 2), ((600, 1500), 1, 1)],
)
def test_compare_takes_the_grid_that_makes_the_data_largest(size, shape, columns):
    boxes = pane_boxes(QRect(0, 0, *size), 3, shape)
    assert sum(box.top() == 0 for box in boxes) == columns
    assert len({box.size().toTuple() for box in boxes}) == 1


def test_the_panes_of_compare_have_one_frame(user):
    user.area.set_mode("Compare")
    show_at(user, 1365, 767)
    assert len({pane.canvas.port.frame for pane in user.area.panes}) == 1


def test_a_table_opens_with_free_axes_and_a_dataset_with_equal_ones(user):
    def stretch():
        return abs(user.canvas.port.zoom[0] / user.canvas.port.zoom[1])

    user.load(scene_of([(20, 20000)], [(60, 140000)]))
    assert stretch() > 100
    user.window.menus.actions[EQUAL_AXES].trigger()
    assert stretch() == approx(1)
    user.load(scene_of([(20, 20000)], [(60, 140000)]))
    user.load(catalog.build("moons"))
    assert stretch() == approx(1)


@pytest.mark.parametrize("tab", [None, "points"])
def test_a_field_grows_to_hold_its_value(user, tab):
    user.load(built("moons", gamma=6.224e-10))
    user.window.tab_pane.open(tab)
    laid_out(user)
    field = (user.window.line if tab else user.window.model).parameters["gamma"].field
    field.setCursorPosition(len(field.text()))
    field.grab()
    assert field.text() == "6.224e−10"
    assert field.cursorPositionAt(QPoint(1, 5)) == 0  # It did not scroll to show its end.


def test_the_status_bar_has_the_figures_while_the_model_tab_is_closed(user):
    assert "support vectors" not in user.window.status.help.text()
    user.key(Qt.Key.Key_4, Qt.KeyboardModifier.ControlModifier)
    assert "support vectors 39" in user.window.status.help.text()


def test_class_names_give_way_in_a_narrow_window(user):
    user.load(built("iris"))
    chips = user.window.toolbar.chips
    show_at(user, 1600, 720)
    assert all(chip.text() for chip in chips.chips.values())
    show_at(user, 1150, 720)
    assert user.window.width() == 1150
    assert not any(chip.text() for chip in chips.chips.values())
    for width in range(1150, 1400, 25):
        show_at(user, width, 720)
        assert all(chip.width() >= chip.sizeHint().width() for chip in chips.chips.values())
