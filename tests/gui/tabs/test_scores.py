import threading

import pytest

from svmviz.analysis.scoring import cross_validation
from svmviz.analysis.scoring.metrics import ACCURACY
from svmviz.scene.scene import Split
from svmviz.scene.settings import configure
from svmviz.svm import interrupts
from tests.support import built


def headline(user):
    return {each.label: each.value for each in user.window.result.statistics.summary.headline}


def validated_score(user):
    user.wait(lambda: "±" in headline(user).get("cross-validated accuracy", ""))
    return headline(user)["cross-validated accuracy"]


@pytest.fixture
def endless(monkeypatch):
    """Cross-validation that runs until it is stopped, and tells of its start and its end."""
    started, ended = threading.Event(), threading.Event()

    def validate(scene):
        started.set()
        try:
            while not ended.wait(0.005):
                interrupts.check()
        finally:
            ended.set()

    monkeypatch.setattr(cross_validation, "validate", validate)
    return started, ended


def test_drawn_points_show_a_training_score_and_start_no_cross_validation(user, endless):
    user.qtbot.wait(400)
    assert list(headline(user)) == ["training accuracy", "support vectors", "margin width"]
    assert not endless[0].is_set()


def test_a_table_is_led_by_its_cross_validated_score_beside_the_baseline(user):
    user.load(built("iris"))
    score = validated_score(user)
    assert score == cross_validation.cross_validate(user.scene, 5).shown(ACCURACY)
    assert headline(user)["always “setosa”"] == "33.3%"
    user.tab("points")
    assert user.window.status.help.text().startswith(f"cross-validated accuracy {score}")


def test_an_outdated_score_vanishes_with_the_edit_and_is_worked_out_again(user):
    user.load(built("iris"))
    before = validated_score(user)
    tab = user.tab("scores")
    user.wait(lambda: ("Accuracy", "Cross-validated") in tab.table.cells)
    assert tab.table.cells["Accuracy", "Cross-validated"].text() == before

    user.document.edit("γ", lambda scene: configure.with_settings(scene, gamma=1000.0))
    assert headline(user)["cross-validated accuracy"] == "…"
    assert tab.table.cells["Accuracy", "Cross-validated"].text() == "…"
    assert "±" not in user.window.status.help.text()
    after = validated_score(user)
    assert after != before
    user.wait(lambda: tab.table.cells["Accuracy", "Cross-validated"].text() == after)


def test_cross_validation_gives_way_to_a_slider(user, endless):
    started, ended = endless
    user.load(built("iris"))
    user.wait(started.is_set)
    user.document.edit("C", lambda scene: configure.with_settings(scene, C=5.0))
    assert ended.wait(5)


def test_a_test_set_is_named_in_the_headline(user):
    user.load(configure.with_split(built("iris"), Split(0.3)))
    assert list(headline(user))[::2] == ["cross-validated accuracy", "test accuracy"]


def test_a_hidden_answer_hides_the_cross_validated_score(user):
    user.load(built("iris"))
    validated_score(user)
    user.document.toggle_overlay("no-model")
    assert headline(user) == {}


def test_the_tab_cross_validates_drawn_points_and_draws_both_curves(user):
    tab = user.tab("scores")
    user.wait(lambda: any("±" in cell.text() for cell in tab.table.cells.values()))
    rows = {row for row, _ in tab.table.cells}
    assert {"Precision", "Recall", "F1", "Balanced accuracy"} <= rows
    assert tab.chart.isVisible() and tab.precision_recall.isVisible()
    assert "Cross-validated" in tab.precision_recall.key.text()
