"""Hulls, resampled boundaries, leave-one-out and the paths of α, in the window."""

import numpy as np
import pytest
from pytest import approx

from svmviz.analysis import live
from svmviz.analysis.fit import fit_scene
from svmviz.gui.tabs.scoring.leave_one_out import PENDING
from svmviz.scene.settings import configure
from tests.gui.plot.test_overlays import legend_of, switch_on
from tests.support import built


def set_cost(user, cost):
    user.document.edit("C", lambda scene: configure.with_settings(scene, C=cost))


def test_the_segment_between_the_hulls_is_hidden_with_the_answer(user):
    user.load(built("five-points"))
    colour = user.canvas.picture.look.good
    [segment] = switch_on(user, "hulls").lines(colour)
    ends = user.canvas.port.pixels(user.canvas.picture.hulls.segment)
    assert np.array(segment) == approx(ends, abs=0.01)
    assert legend_of(user)[-1] == "Shortest segment between the hulls: 1.41"
    assert not switch_on(user, "no-model").lines(colour)
    assert not any("hulls" in text for text in legend_of(user))


def test_resampled_boundaries_are_drawn_and_hidden_with_the_answer(user):
    user.load(built("blobs", 30, kernel="linear"))
    ink = user.canvas.picture.look.ink
    assert len(switch_on(user, "resampled").lines(ink)) == 1 + 50
    assert "50 bootstrap resamples" in legend_of(user)
    assert not switch_on(user, "no-model").lines(ink)


def test_the_margin_view_says_why_it_has_neither_overlay(user):
    user.load(built("wine"))
    switch_on(user, "hulls")
    switch_on(user, "resampled")
    assert "Choose Slice to see the resampled boundaries." in legend_of(user)
    assert "Hulls need a model of two features that are numbers." in legend_of(user)


def test_a_new_scene_ends_the_resampling_and_is_drawn_without_the_old_lines(user, monkeypatch):
    user.load(built("blobs", 30))
    switch_on(user, "resampled")
    begun = []

    def endless(fit, frame):
        begun.append(fit.scene.settings.C)
        while True:
            live.interrupts.check()

    monkeypatch.setattr(live, "resampled_boundaries", endless)
    for cost in (2.0, 3.0):
        set_cost(user, cost)
        user.wait(lambda cost=cost: cost in begun and user.area.active.current)
        assert user.area.result.resampled is None
    user.area.stop()
    user.settle()
    assert "Resampling was stopped." in legend_of(user)


def test_leave_one_out_stands_beside_its_bound_and_never_outlives_its_scene(user):
    user.load(built("moons", 40, 0.3, gamma=2.0))
    text = user.tab("scores").leave_one_out.text
    user.wait(lambda: "in 40 training points" in text.text())
    assert f"bounds them at {len(user.fit.model.support)} " in text.text()
    assert "approximate" not in text.text()
    user.document.edit("Auto", configure.with_auto_gamma)
    assert text.text() == PENDING
    user.wait(lambda: "each fold learns Auto γ anew" in text.text())


def test_the_paths_hold_each_alpha_and_follow_c_and_the_selection(user):
    user.load(built("blobs", 30, 1.9, kernel="linear"))
    tab = user.tab("paths")
    user.wait(lambda: tab.paths)
    paths = tab.paths
    for column in (0, 30, 50):
        fit = fit_scene(configure.with_settings(user.scene, C=paths.costs[column]))
        assert paths.alphas[:, column] == approx(fit.alphas, abs=1e-5 * paths.costs[column])

    set_cost(user, 100.0)
    user.settle()
    assert tab.paths is paths and tab.shares._mark.value() == approx(2)
    user.document.select(user.scene.points.ids[4:5])
    assert "Point 5" in tab.shares.key.text()
    assert tab.shares._lines[-1].yData[:-1] == approx(paths.shares[4])
    switch_on(user, "no-model")
    assert not tab.shares.isVisible()


@pytest.mark.parametrize(
    ("scene", "reason"),
    [
        (built("moons", type="nu-svc"), "no C"),
        (built("moons", type="logistic"), "no α"),
        (built("three-classes"), "Choose one"),
        (built("blobs", 2100), "up to 2,000"),
    ],
)
def test_a_model_without_paths_says_why(user, scene, reason):
    tab = user.tab("paths")
    user.load(scene)
    assert reason in tab.note.text() and not tab.alphas.isVisible()
