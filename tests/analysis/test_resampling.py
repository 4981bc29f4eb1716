"""Each resampled boundary is that of a model trained on a steady bootstrap resample."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.records import Frame
from svmviz.analysis.sensitivity import resampling
from svmviz.analysis.sensitivity.resampling import resampled_boundaries, resampled_rows
from svmviz.scene.scene import Split
from svmviz.scene.settings import configure
from svmviz.svm.types.catalog import TYPES
from tests.support import built


def boundaries_of(fit, nodes=200):
    (left, bottom), (right, top) = fit.scene.xy.min(axis=0), fit.scene.xy.max(axis=0)
    return resampled_boundaries(fit, Frame(left, right, bottom, top, nodes, nodes))


def test_each_boundary_is_where_scikit_learn_puts_that_resample_s():
    scene = built("moons", 60, 0.3, gamma=1.0)
    boundaries = boundaries_of(fit_scene(scene)).boundaries
    assert len(boundaries) == 50
    for number, lines in enumerate(boundaries):
        rows = resampled_rows(scene, number)
        peer = SVC(gamma=1.0, C=scene.settings.C, tol=1e-6).fit(scene.x[rows], scene.places[rows])
        assert np.abs(peer.decision_function(np.concatenate(lines))).max() < 0.01


def test_a_resample_keeps_the_class_sizes_and_has_no_test_point():
    scene = configure.with_split(built("three-classes", 50), Split(0.3))
    rows = resampled_rows(scene, 3)
    assert not scene.points.test[rows].any() and len(set(rows)) < len(rows)
    assert sorted(scene.places[rows]) == sorted(scene.places[scene.training_rows])


def test_moving_points_leaves_the_draws_alone():
    scene = built("moons", 40)
    moved = replace(scene, points=replace(scene.points, features=scene.points.features + 1))
    assert (resampled_rows(scene, 0) == resampled_rows(moved, 0)).all()
    assert (resampled_rows(scene, 0) != resampled_rows(scene, 1)).any()


@pytest.mark.parametrize("name", ["moons", "three-classes", "wine"])
@pytest.mark.parametrize("kind", TYPES)
def test_every_type_of_model_is_resampled(kind, name, monkeypatch):
    monkeypatch.setattr(resampling, "RESAMPLES", 2)
    first, second = boundaries_of(fit_scene(built(name, type=kind)), 40).boundaries
    assert not np.array_equal(first[0], second[0])


def test_another_frame_trains_nothing_anew(monkeypatch):
    fit = fit_scene(built("moons", 20))
    boundaries_of(fit, 20)
    monkeypatch.delattr(resampling, "train")
    assert len(boundaries_of(fit, 30).boundaries) == 50


def test_too_many_points_are_refused(monkeypatch):
    monkeypatch.setattr(resampling, "MOST_POINTS", 10)
    assert "up to 10 training points" in boundaries_of(fit_scene(built("moons", 20))).refusal
