"""Each overlay draws what its name says."""

import numpy as np
import pytest
from pytest import approx

from svmviz.scene.view_state import OVERLAYS
from tests.gui.drawing import Drawing
from tests.support import built


def switch_on(user, name):
    user.window.menus.actions[OVERLAYS[name]].trigger()
    user.settle()
    return Drawing.of(user.canvas)


def legend_of(user):
    return [entry.text for entry in user.area.footer.entries]


@pytest.fixture
def five(user):
    """The boundary is y = x + 1, and the margins are y = x and y = x + 2."""
    user.load(built("five-points"))
    return user


@pytest.fixture
def overlapping(user):
    user.load(built("blobs", 30, 1.9, kernel="linear"))
    assert user.fit.wrong.any()
    return user


def test_the_band_darkens_only_what_lies_between_the_margins(five):
    inside, outside = (1, 1.5), (1.5, 0.5)
    before = five.colour(inside), five.colour(outside)
    switch_on(five, "band")
    assert five.colour(inside).lightness() < before[0].lightness()
    assert five.colour(outside) == before[1]


def test_a_slack_segment_starts_at_each_point_that_has_slack(overlapping):
    fit, canvas = overlapping.fit, overlapping.canvas
    has_slack = (2 * fit.scene.places - 1) * fit.values < 1 - 1e-4
    segments = switch_on(overlapping, "slack").lines(canvas.picture.look.bad)
    starts = np.array([segment[0] for segment in segments])
    assert starts == approx(canvas.port.pixels(fit.scene.xy[has_slack]), abs=0.01)


def test_the_ruler_gives_the_margins_width(five):
    assert {"w", "2/‖w‖ = 1.41"} <= set(switch_on(five, "ruler").texts)


def test_an_rbf_term_is_drawn_as_circles_around_its_support_vector(user):
    user.load(built("moons", 30))
    row, port = user.fit.model.support[0], user.canvas.port
    user.document.select(user.scene.points.ids[[row]])
    circles = switch_on(user, "term").lines(user.canvas.picture.look.good)
    assert circles
    for circle in circles:
        radii = np.hypot(*(circle - port.pixels(user.scene.xy[row])).T)
        assert radii == approx(radii.mean(), rel=0.03)


def test_the_legend_names_the_rings_on_misclassified_points(overlapping):
    assert "Misclassified" not in legend_of(overlapping)
    switch_on(overlapping, "wrong")
    assert "Misclassified" in legend_of(overlapping)


def test_your_line_is_scored_beside_the_widest_margin(five):
    switch_on(five, "line")
    verdict = legend_of(five)[-1]
    assert verdict.startswith("Your line: ")
    assert verdict.endswith("The widest margin there is: 1.41")


def test_the_points_are_numbered_from_one(five):
    assert switch_on(five, "numbers").texts[:5] == ["1", "2", "3", "4", "5"]


def test_a_hidden_answer_has_no_boundary_and_no_tint(five):
    look = five.canvas.picture.look
    assert Drawing.of(five.canvas).lines(look.ink)
    assert not switch_on(five, "no-model").lines(look.ink)
    assert five.colour((1.5, 0.5)).name() == look.paper


def test_a_hidden_legend_leaves_no_text(five):
    assert legend_of(five)
    switch_on(five, "no-legend")
    assert not legend_of(five)
