"""Query points in the window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMenu

from svmviz.gui.query_controls import QueryField
from svmviz.scene.queries import add_query
from tests.gui.user import RIGHT
from tests.support import built


def tags(user):
    user.settle()
    return [mark.tag for mark in user.canvas.picture.query_marks()]


def test_q_places_a_query_point_that_is_dragged_deleted_and_restored(user):
    model = user.load(built("five-points")).fit.model
    user.area.set_snap(True)
    user.hover((0.5, 0))
    user.key(Qt.Key.Key_Q)
    assert tags(user) == ["Q1: class +1, f = 1.5"]
    user.drag((0.5, 0), (0.5, 1), (0.5, 2))
    assert tags(user) == ["Q1: class −1, f = −0.5"]
    assert user.fit.model is model and len(user.scene.points) == 5
    user.hover((0.5, 2))
    user.key(Qt.Key.Key_Delete)
    assert user.scene.queries == ()
    user.document.undo()
    user.document.undo()
    assert user.scene.queries == ((0.5, 0),)


def test_a_right_click_on_a_query_point_offers_to_remove_it(user):
    user.load(add_query(built("five-points"), (0.5, 0)))
    user.click((0.5, 0), RIGHT)
    menu = user.canvas.findChild(QMenu)
    menu.actions()[-1].trigger()
    menu.close()
    assert user.scene.queries == () and len(user.scene.points) == 5


def test_a_typed_point_is_worked_out_and_brought_into_view(user):
    user.load(built("five-points"))
    tab = user.tab("worked")
    user.enter(tab.query.field, "30")
    assert "needs 2 values (x₁, x₂)" in tab.query.complaint.text() and not user.scene.queries
    user.enter(tab.query.field, "30, 2")
    user.wait(lambda: "Query point Q1" in tab.view.toPlainText())
    assert user.canvas.rect().contains(user.pixel((30, 2)))


def test_a_point_can_be_typed_without_the_tab(user):
    user.window.menus.actions["Type a query point…"].trigger()
    dialog = user.window.findChild(QDialog)
    field = dialog.findChild(QueryField).field
    field.setText("1, 2")
    field.returnPressed.emit()
    assert user.scene.queries == ((1, 2),) and not dialog.isVisible()


def test_a_hidden_answer_leaves_a_question_mark(user):
    user.load(add_query(built("five-points"), (0.5, 0)))
    answered = user.colour((0.5, 0))
    user.document.toggle_overlay("no-model")
    assert tags(user) == ["Q1: ?"]
    assert user.colour((0.5, 0)).name() == user.canvas.picture.look.paper != answered.name()


def test_in_regression_a_query_point_lies_on_the_curve(user):
    result = user.load(add_query(built("sine"), (1, None)))
    (mark,) = user.canvas.picture.query_marks()
    assert mark.xy[1] == result.fit.decide(mark.xy[None])[0]
