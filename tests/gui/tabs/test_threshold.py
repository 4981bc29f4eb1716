"""The threshold's slider and the Probability overlay, in the window."""

import threading
import time
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from svmviz.analysis import live
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring import cross_validation, probability
from svmviz.analysis.scoring.metrics import default_metric
from svmviz.analysis.scoring.quality import quality
from svmviz.gui.plot import legend
from svmviz.gui.tabs.scoring.threshold import marks_on_precision_recall, marks_on_roc
from svmviz.scene import edits
from svmviz.scene.datasets.catalog import build
from svmviz.scene.settings import configure
from svmviz.scene.settings.threshold import with_threshold
from svmviz.svm import interrupts
from tests.gui.user import LEFT


def legend_texts(user):
    return [entry.text for entry in legend.entries(user.canvas.picture)]


def forbid(monkeypatch, module, name):
    monkeypatch.setattr(module, name, lambda *_, **__: pytest.fail(f"{name} was called"))


def with_probabilities(user, scene):
    user.load(scene)
    user.document.toggle_overlay("probability")
    return user.settle()


def test_dragging_the_threshold_moves_the_boundary_without_training_and_is_one_undo_step(
    user, monkeypatch
):
    model = user.load(build("moons", noise=0.3)).fit.model
    slider = user.tab("scores").threshold.slider
    forbid(monkeypatch, live, "fit_scene")
    middle = slider.rect().center()
    QTest.mousePress(slider, LEFT, pos=middle)
    for share in (0.05, 0.1):
        QTest.mouseMove(slider, middle + QPoint(round(share * slider.width()), 0))
        result = user.settle()
    QTest.mouseRelease(slider, LEFT)

    threshold = user.scene.threshold
    assert threshold == pytest.approx(0.4, abs=0.05)
    assert result.fit.model is model
    on_boundary = result.fit.decide(np.concatenate(result.surface.boundary))
    assert on_boundary == pytest.approx(threshold, abs=0.01)
    margins = [each for each in result.surface.contours if each.kind == "margin"]
    for margin in margins:
        assert np.abs(result.fit.decide(np.concatenate(margin.lines))) == pytest.approx(1, abs=0.01)
    assert len(margins) == 2
    assert f"f = {threshold:g}" in legend_texts(user)
    user.document.undo()
    assert user.fit.threshold == slider.value() == 0


def test_a_threshold_can_be_typed_and_put_back_and_a_bad_one_is_refused(user):
    control = user.tab("scores").threshold
    user.enter(control.field, "-0.25")
    assert user.scene.threshold == -0.25
    user.enter(control.field, "inf")
    assert user.scene.threshold == -0.25
    assert control.field.property("invalid")
    user.press(control.reset)
    assert user.scene.threshold == 0


def test_only_two_classes_have_the_slider(user):
    control = user.tab("scores").threshold
    assert control.slider.isVisible()
    user.load(build("three-classes"))
    assert not control.slider.isVisible()


def test_the_tint_changes_sides_at_the_threshold(user):
    start, end = user.scene.xy[user.scene.places == 0][0], user.scene.xy[user.scene.places == 1][0]
    between = np.linspace(start, end, 200)
    place = between[np.abs(user.fit.decide(between) - 0.3).argmin()]
    before = user.colour(place)
    user.document.edit("", lambda scene: with_threshold(scene, 0.6))
    user.settle()
    after = user.colour(place)
    assert before.red() > before.blue()
    assert after.red() < after.blue()


@pytest.mark.parametrize("name", ["moons", "three-classes"])
def test_the_overlay_changes_the_tint_and_the_card_gives_the_probability(user, name):
    plain = user.load(build(name)).surface.tint
    result = with_probabilities(user, build(name))
    assert not np.array_equal(result.surface.tint, plain)
    user.hover(user.scene.xy[0])
    chances = result.fit.calibration.probabilities(user.scene.x[:1])[0]
    chance = chances[1] if len(chances) == 2 else chances.max()
    assert f"{chance:.1%}" in user.canvas.card.text()
    user.document.toggle_overlay("probability")
    assert np.array_equal(user.settle().surface.tint, plain)


def test_a_new_model_is_never_shown_with_the_calibration_of_an_older_one(user):
    with_probabilities(user, build("moons"))
    results = []
    user.area.active.trainer.result.connect(results.append)
    user.document.edit("", lambda scene: configure.with_settings(scene, C=30.0))
    user.settle()
    assert results[0].fit.calibration is None
    assert results[-1].fit.calibration.model is results[-1].fit.model
    assert "Probability of +1, from 0 to 1" in legend_texts(user)
    picture = user.canvas.picture
    ready = legend.entries(picture)
    picture.result = results[0]
    assert "Tint by f; probabilities to follow" in legend_texts(user)
    for width in range(300, 1000, 10):  # The plot must not change its size between the two.
        height = legend.height(legend.entries(picture), width, picture.look)
        assert height == legend.height(ready, width, picture.look)


def test_the_threshold_and_a_pan_keep_the_calibration(user, monkeypatch):
    calibration = with_probabilities(user, build("moons")).fit.calibration
    forbid(monkeypatch, probability, "calibrate")
    user.document.edit("", lambda scene: with_threshold(scene, 0.6))
    user.canvas.pan(np.array([20.0, 0.0]))
    assert user.fit.calibration is calibration


def test_the_legend_says_why_there_are_no_probabilities(user):
    scene = edits.add_points(edits.add_class(build("moons"), "rare"), np.array([3.0, 3.0]), 2)
    with_probabilities(user, replace(scene, recipe=None))
    assert any("class rare has 1" in text for text in legend_texts(user))


def test_the_cross_validated_score_follows_the_threshold_without_training_folds(user, monkeypatch):
    scene = build("breast-cancer")
    expected = cross_validation.validate(with_threshold(scene, -0.8))
    user.load(scene)
    validator, pane = user.area.validator, user.area.active
    user.wait(lambda: validator.validated(pane))
    before = validator.validated(pane).statistic
    forbid(monkeypatch, cross_validation, "fit_scene")
    user.document.edit("", lambda scene: with_threshold(scene, -0.8))
    user.wait(lambda: validator.validated(pane))
    assert validator.validated(pane).statistic == expected.statistic(default_metric(scene))
    assert validator.validated(pane).statistic != before


def test_the_margin_view_draws_the_threshold_and_the_probability(user):
    result = with_probabilities(user, with_threshold(build("breast-cancer"), 0.5))
    assert result.margin.boundary == 0.5
    sigmoid = result.fit.calibration.sigmoids[0]
    top = user.canvas.port.frame.top * 0.98
    at_a_tie = user.colour((-sigmoid.offset / sigmoid.slope, top))
    assert at_a_tie.saturationF() < 0.03


def test_the_dots_lie_on_the_curves():
    part = quality(fit_scene(with_threshold(build("moons", noise=0.4), 0.6))).parts["Training"]
    for marks, curve in (
        (marks_on_roc, part.roc),
        (marks_on_precision_recall, part.precision_recall),
    ):
        (dot,) = marks(part.confusion, "")
        corners = np.column_stack(curve)
        low, high = np.minimum(corners[:-1], corners[1:]), np.maximum(corners[:-1], corners[1:])
        place = np.array([dot.x[0], dot.y[0]])
        assert ((low <= place + 1e-9) & (place - 1e-9 <= high)).all(axis=1).any()


def test_a_slow_calibration_gives_way_to_an_edit(user, monkeypatch):
    started = threading.Event()

    def endless(fit):
        started.set()
        while True:
            interrupts.check()
            time.sleep(0.005)

    user.load(build("moons"))
    monkeypatch.setattr(probability, "calibrate", endless)
    user.document.toggle_overlay("probability")
    user.wait(started.is_set)
    user.document.edit("", lambda scene: configure.with_settings(scene, C=30.0))
    user.wait(lambda: user.area.result.fit.scene is user.scene)
    assert user.area.result.fit.calibration is None
