import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from pytest import approx
from sklearn.metrics import hinge_loss, log_loss

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring.losses import point_losses
from svmviz.svm.types.catalog import TYPES
from tests.gui.user import LEFT
from tests.support import built, scene_of

THREE = [(0, 0)], [(1, 0), (5, 0)]  # With C = 0.1, f = 0.1 x + 0.7.


def test_the_sums_are_scikit_learns_losses():
    fit = fit_scene(built("two-lines", kernel="linear"))
    y, f = fit.machine.targets, fit.machine.values
    hinge, logistic, errors = point_losses(fit).totals
    assert hinge == approx(100 * hinge_loss(y, f))
    assert logistic == approx(100 * log_loss(y, 1 / (1 + np.exp(-f))) / np.log(2))
    assert errors == 1
    assert point_losses(fit).objective.endswith("= 7.382")


@pytest.mark.parametrize("name", TYPES)
def test_the_points_heights_add_up_to_the_models_own_loss(name):
    found = point_losses(fit_scene(built("moons", 40, type=name)))
    assert found.curves.losses[0].of(found.across).sum() == approx(found.totals[0], abs=1e-5)


def test_logistic_regression_has_its_points_on_the_logistic_loss():
    found = point_losses(fit_scene(built("moons", 40, type="logistic")))
    assert found.curves.losses[0].name == "Logistic"


def test_many_classes_show_each_point_once_for_each_of_its_machines():
    scene = built("three-classes")
    assert len(point_losses(fit_scene(scene)).rows) == 2 * len(scene.points)


def test_the_chart_follows_a_drag_and_rings_the_selection(user):
    user.load(scene_of(*THREE, C=0.1))
    page = user.tab("loss")
    user.wait(lambda: len(page.chart.across) == 3)
    assert page.chart.across == approx([-0.7, 0.8, 1.2])
    x, y = page.chart.pixels_of(np.array([2]))[0]
    QTest.mouseClick(page.chart, LEFT, pos=QPoint(round(x), round(y)))
    assert list(user.document.selection) == [2] and list(page.chart.selected) == [2]
    assert "Point 3 has y f(x) = 1.2" in page.note.text()
    user.area.set_tool("Select")
    user.drag((5, 0), (4, 0), (3, 0), release=False)
    user.wait(lambda: page.chart.across[2] < 1.15)
    user.release()


def test_hiding_the_answer_leaves_only_the_curves(user):
    page = user.tab("loss")
    user.wait(lambda: len(page.chart.across))
    user.document.toggle_overlay("no-model")
    assert not len(page.chart.across) and not page.objective.text()
    assert {column for _, column in page.table.cells} == {"Formula"}
