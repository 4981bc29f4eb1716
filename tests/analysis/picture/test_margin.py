"""Where the margin view puts the points, checked against scikit-learn and plain linear algebra."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC, SVR, OneClassSVM

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.margin import margin_view
from svmviz.analysis.picture.margin_surface import margin_surface, slack_segments
from svmviz.analysis.records import Frame, Role
from svmviz.scene.datasets import catalog
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.scene import Scene, Split
from svmviz.scene.settings import configure
from svmviz.scene.settings.threshold import with_threshold
from svmviz.scene.table import with_table


def noise(rows, features, shift=0.5):
    labels = np.arange(rows) % 2
    values = np.random.default_rng(0).normal(size=(rows, features))
    values[:, :5] += shift * labels[:, None]
    columns = tuple(Column(f"x{k}") for k in range(features))
    return with_table(Scene(), columns, values, labels, Choice(tuple(range(features))))


def with_test_set(name):
    return configure.with_split(catalog.build(name), Split(0.3))


def reference(scene):
    rows, settings = scene.training_rows, scene.settings
    svc = SVC(C=settings.C, gamma=settings.gamma, tol=1e-8, decision_function_shape="ovo")
    return svc.fit(scene.x[rows], scene.places[rows])


def lines(view, kind):
    drawn = margin_surface(view, Frame(*view.region(), 200, 100), "#ffffff", True)
    return [line for each in drawn.contours if each.kind == kind for line in each.lines]


def test_each_point_lies_at_its_f_and_free_support_vectors_on_the_margins():
    scene = with_test_set("breast-cancer")
    fit = fit_scene(scene)
    view = margin_view(fit)
    assert view.xy[:, 0] == approx(reference(scene).decision_function(scene.x), abs=1e-4)
    assert np.abs(view.xy[fit.roles == Role.FREE, 0]) == approx(1, abs=1e-6)
    assert [line[:, 0].tolist() for line in lines(view, "margin")] == [[-1, -1], [1, 1]]


@pytest.mark.parametrize("name", ["breast-cancer", "genes"])
def test_up_is_the_largest_direction_once_the_trend_with_f_is_removed(name):
    scene = catalog.build(name) if name != "genes" else noise(80, 20_000)
    across, up = margin_view(fit_scene(scene)).xy.T
    trend = np.column_stack([across, np.ones(len(across))])
    left = scene.x - trend @ np.linalg.lstsq(trend, scene.x, rcond=None)[0]
    largest = np.linalg.svd(left, compute_uv=False)[0]
    assert np.corrcoef(across, up)[0, 1] == approx(0, abs=1e-9)
    assert np.linalg.norm(up) == approx(largest, rel=0.05 if name == "genes" else 1e-9)


@pytest.mark.parametrize("name", ["breast-cancer", "noise"])
def test_up_neither_flips_nor_jumps_while_a_slider_moves(name):
    scene = catalog.build(name) if name != "noise" else noise(300, 12, shift=0.1)
    views = [None]
    for gamma in np.geomspace(0.001, 1, 60):
        fit = fit_scene(configure.with_settings(scene, gamma=float(gamma)))
        views.append(margin_view(fit, views[-1]))
    for before, after in pairwise(views[1:]):
        assert np.corrcoef(before.xy[:, 1], after.xy[:, 1])[0, 1] > 0.97


def test_the_region_stays_while_the_points_fit_and_grows_when_they_do_not():
    scene = catalog.build("breast-cancer")
    first, near, far = (
        margin_view(fit_scene(configure.with_settings(scene, C=cost))) for cost in (1, 1.05, 1000)
    )
    assert near.region(first.region()) == first.region()
    left, right, _, _ = far.region(first.region())
    assert left < far.xy[:, 0].min() < first.region()[0]
    assert far.xy[:, 0].max() < right


def test_many_classes_show_each_points_lead_in_the_lane_of_its_class():
    scene = with_test_set("wine")
    values = reference(scene).decision_function(scene.x)
    leads = np.full((len(values), 3), np.inf)
    for column, (first, second) in zip(values.T, combinations(range(3), 2), strict=True):
        leads[:, first] = np.minimum(leads[:, first], column)
        leads[:, second] = np.minimum(leads[:, second], -column)
    view = margin_view(fit_scene(scene))
    assert view.xy[:, 0] == approx(leads[np.arange(len(leads)), scene.places], abs=1e-4)
    assert np.array_equal(np.rint(view.xy[:, 1]), scene.places)


def test_a_pair_shows_only_its_own_points_at_its_own_f():
    scene = with_test_set("wine")
    view = margin_view(fit_scene(scene).focused((1, 2)))
    own = scene.places > 0
    assert np.array_equal(view.ids, scene.points.ids[own])
    assert view.xy[:, 0] == approx(
        -reference(scene).decision_function(scene.x[own])[:, 2], abs=1e-4
    )


def test_regression_shows_the_target_against_the_prediction_in_the_targets_units():
    scene = catalog.build("diabetes")
    fit, settings = fit_scene(scene), scene.settings
    view = margin_view(fit)
    svr = SVR(C=settings.C, gamma=settings.gamma, epsilon=settings.epsilon, tol=1e-8)
    target = scene.points.features[:, scene.choice.used[-1]]
    unscale = np.polyfit(scene.targets, target, 1)
    predicted = np.polyval(unscale, svr.fit(scene.x, scene.targets).predict(scene.x))
    assert view.xy == approx(np.column_stack([predicted, target]), abs=0.01)
    misses = np.diff(view.xy[fit.roles == Role.FREE]).ravel()
    for edge in lines(view, "margin"):
        assert np.abs(misses) == approx(abs(np.diff(edge[0])[0]), rel=1e-5)


def test_one_class_has_its_outliers_left_of_the_boundary():
    scene = configure.with_type(catalog.build("wine"), "one-class")
    fit = fit_scene(scene)
    across = margin_view(fit).xy[:, 0]
    peer = OneClassSVM(nu=scene.settings.nu, gamma=scene.settings.gamma, tol=1e-8).fit(scene.x)
    assert across == approx(peer.decision_function(scene.x), abs=1e-4)
    assert np.array_equal(across < -1e-6, fit.wrong)


def test_the_boundary_lies_at_the_threshold():
    view = margin_view(fit_scene(with_threshold(catalog.build("breast-cancer"), -0.4)))
    assert lines(view, "boundary")[0][:, 0].tolist() == [-0.4, -0.4]


def test_a_slack_segment_is_as_long_as_the_slack():
    fit = fit_scene(catalog.build("breast-cancer"))
    segments = slack_segments(margin_view(fit))
    lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
    assert lengths == approx(fit.slacks[fit.slacks > 0], abs=1e-6)
