"""The shortest segment between the hulls is what a linear SVM finds."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture import hulls as module
from svmviz.analysis.picture.hulls import convex_hull, hulls, reduced_hull
from svmviz.scene.settings import configure
from svmviz.svm.multiclass import REST
from tests.support import built, fit_of


def gap_between(first, second):
    """Of two convex polygons that are apart: the least distance from a corner to an edge."""
    gaps = []
    for corners, other in ((first, second), (second, first)):
        for start, end in zip(other, np.roll(other, 1, axis=0), strict=True):
            edge = end - start
            share = np.clip((corners - start) @ edge / max(edge @ edge, 1e-300), 0, 1)
            gaps.append(np.hypot(*(corners - start - np.outer(share, edge)).T).min())
    return min(gaps)


def segment_of(fit):
    start, end = fit.scene.scaled(hulls(fit).segment)
    return end - start


@pytest.mark.parametrize("scaled", [False, True])
def test_the_segment_runs_along_w_and_is_as_long_as_the_hard_margin_is_wide(scaled):
    scene = configure.standardized(built("blobs", 60, 0.5, kernel="linear", C=np.inf), scaled)
    fit = fit_scene(scene)
    w = fit.machine.line.w
    assert segment_of(fit) == approx(fit.machine.margin_width * w / np.hypot(*w))
    outlines = [scene.scaled(each) for each in hulls(fit).outlines.values()]
    assert gap_between(*outlines) == approx(fit.machine.margin_width)


@pytest.mark.parametrize("nu", [0.55, 0.7, 1.0])
def test_the_segment_between_the_reduced_hulls_runs_along_w(nu):
    fit = fit_scene(built("blobs", 60, 1.9, type="nu-svc", kernel="linear", nu=nu))
    segment, w = segment_of(fit), fit.machine.line.w
    assert segment / np.hypot(*segment) == approx(w / np.hypot(*w), abs=1e-6)
    assert gap_between(*hulls(fit).reduced.values()) == approx(np.hypot(*segment), abs=3e-3)


def test_with_shares_of_a_third_the_reduced_hull_is_that_of_the_means_of_three():
    points = np.random.default_rng(1).normal(size=(7, 2))
    expected = convex_hull(np.array([np.mean(three, axis=0) for three in combinations(points, 3)]))
    found = np.unique(reduced_hull(points, 1 / 3).round(9), axis=0)
    assert found == approx(np.unique(expected.round(9), axis=0))


@pytest.mark.parametrize("settings", [{}, {"type": "nu-svc", "nu": 0.1}])
def test_a_single_point_and_points_in_a_row_have_hulls(settings):
    found = hulls(fit_of([(0, 0), (0, 1), (0, 4)], [(3, 2)], **settings))
    assert found.segment == approx(np.array([(0, 2), (3, 2)]))


def test_hulls_that_overlap_are_drawn_although_there_is_no_model():
    found = hulls(fit_of([(0, 0), (1, 1)], [(0, 1), (1, 0)], C=np.inf))
    assert (len(found.outlines), found.segment) == (2, None)
    assert found.description == "The hulls overlap."


def test_of_three_classes_only_a_pair_has_a_segment():
    fit = fit_of([(0, 0)], [(3, 0)], [(0, 4)])
    assert len(hulls(fit).outlines) == 3 and hulls(fit).segment is None
    assert hulls(fit.focused((1, 2))).description.endswith(": 5")


def test_one_against_the_rest_joins_the_other_classes_in_one_hull():
    fit = fit_of([(0, 0)], [(3, -1)], [(3, 1)], multiclass="ovr").focused((REST, 0))
    assert hulls(fit).segment == approx(np.array([(3, 0), (0, 0)]))


def test_too_many_points_get_no_reduced_hulls(monkeypatch):
    monkeypatch.setattr(module, "MOST_REDUCED", 10)
    found = hulls(fit_scene(built("blobs", 20, type="nu-svc")))
    assert not found.reduced and "up to 10 points" in found.description
