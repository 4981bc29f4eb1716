import threading

import numpy as np
from PySide6.QtCore import Qt

from tests.gui.user import SHIFT
from tests.support import built


def finished(user, tab):
    user.wait(lambda: tab.search and tab.search.curves and tab.search.curves.complete)
    user.wait(lambda: not tab._tracing.running and not tab.curves._due)
    return tab


def search_threads():
    return [each for each in threading.enumerate() if each.name.startswith("svmviz-tune")]


def test_tuning_applies_a_cell_and_goes_stale(user):
    user.load(built("moons", gamma=300.0))
    tab = finished(user, user.tab("tune"))
    assert tab.map.current and "optimistic" in tab.cautions.text()
    user.qtbot.mouseClick(
        tab.map, Qt.MouseButton.LeftButton, pos=tab.map.cell(*tab.map.best).center().toPoint()
    )
    best_gamma = tab.scores.best_place.up
    assert user.scene.settings.gamma == best_gamma == tab.search.curves.settings.gamma
    assert tab.map.current == tab.map.best and not tab.map.stale
    user.click((1, 0), keys=SHIFT)
    assert tab.map.stale and "Stale" in tab.message.text()
    user.load(built("five-points"))
    user.press(tab.go)
    user.wait(lambda: "5 folds need 5" in tab.message.text())


def test_the_metric_and_the_curves_can_be_chosen(user):
    user.load(built("moons"))
    tab = finished(user, user.tab("tune"))
    user.choose(tab.metrics, "f1")
    assert "F1" in finished(user, tab).message.text()
    user.choose(tab.curves.along, "gamma")
    assert finished(user, tab).curves.charts[2].title.text() == "1 − F1 by γ"


def test_the_best_regression_sets_its_tube_too(user):
    user.load(built("moons", type="svr", epsilon=5.0))
    tab = finished(user, user.tab("tune"))
    user.press(tab.use_best)
    assert user.scene.settings.epsilon == tab.scores.best_place.tube < 5
    assert not tab.stale


def test_leaving_the_tab_ends_the_search_and_coming_back_starts_it(user):
    user.load(built("moons", 5000, 0.3))
    tab = user.tab("tune")
    user.wait(search_threads)
    search = tab.search
    user.window.tab_pane.open(None)
    user.wait(lambda: not search_threads())
    assert search.fraction < 1 and tab.search is None
    user.tab("tune")
    assert tab.running


def test_the_error_curve_leaves_out_settings_with_no_model(user):
    user.load(built("imbalanced", type="nu-svc", nu=0.9))
    tab = finished(user, user.tab("tune"))
    assert np.isnan(tab.search.curves.held_out).any()
    assert tab.curves.charts[2].plot.viewRange()[1][1] < 1.2


def test_uneven_classes_can_be_balanced_with_one_click(user):
    user.load(built("imbalanced"))
    tab = finished(user, user.tab("tune"))
    user.press(tab.balance)
    assert finished(user, tab).search.scene.balanced and not tab.balance.isVisible()
