"""The features of a table, at the head of the Data tab."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from svmviz.formats.options import Options
from svmviz.formats.source import open_source, open_table
from svmviz.gui.tabs.data.features import Features
from tests.gui.user import LEFT


def opened(user, saved):
    user.document.load(saved)
    user.document.change_view(tab="points")
    user.settle()
    return user.window.findChild(Features)


def click_box(panel, place):
    line = panel.list.visualRect(panel.model.index(panel.model.order.index(place)))
    QTest.mouseClick(panel.list.viewport(), LEFT, pos=QPoint(10, line.center().y()))


def test_two_features_have_no_list(user):
    assert opened(user, open_source("moons", Options())).isHidden()


def test_a_check_box_changes_the_model_and_can_be_undone(user):
    panel = opened(user, open_source("iris", Options()))
    user.wait(lambda: panel.model.shares.keys() == {2, 3})
    click_box(panel, 0)
    user.wait(lambda: panel.model.shares.keys() == {0, 2, 3})
    assert user.fit.model.machines[0].problem.x.shape[1] == 3
    user.document.undo()
    assert panel.model.checked == {2, 3}


def test_the_last_feature_stays(user):
    panel = opened(user, open_source("iris", Options(features="1")))
    click_box(panel, 0)
    user.wait(lambda: panel.model.checked == {0})
    assert user.scene.choice.features == (0,)


def test_one_click_fills_the_gaps(user):
    text = "a,b,class\n1,2,no\n2,,no\n2,1,no\n5,6,yes\n7,6,yes\n"
    panel = opened(user, open_table(text, "gaps", Options()))
    assert len(user.scene.points) == 4
    panel.fill.click()
    user.wait(lambda: len(user.scene.points) == 5)
    assert user.scene.xy[1].tolist() == [2, 4]


def test_a_best_pair_becomes_the_axes(user):
    panel = opened(user, open_source("wine", Options()))
    panel.pairs.click()
    user.wait(panel.pair_menu.actions)
    best = panel.pair_menu.actions()[1]
    best.trigger()
    panel.pair_menu.hide()
    assert best.text().startswith(" and ".join(user.scene.axes))
    assert (user.scene.x.shape[1], user.document.view.projection) == (13, "slice")


def test_either_class_can_be_made_positive(user):
    before = user.fit.values
    chips = user.window.toolbar.chips.chips
    chips[0].actions()[-1].trigger()
    assert abs(user.fit.values + before).max() < 1e-4
