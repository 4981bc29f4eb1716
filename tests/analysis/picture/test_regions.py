"""Each region's tint, and the borders between regions."""

import numpy as np
import pytest

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.surface import surface
from svmviz.analysis.records import Frame
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure

FRAME = Frame(-20, 20, -20, 20, 200, 200)


@pytest.mark.parametrize("background", ["#fcfcfa", "#14161b"])
def test_a_region_shows_its_class_even_where_f_has_underflowed(background):
    scene = edits.add_points(Scene(), np.array([[-1.0, 0.0], [1.0, 0.0]]), np.array([0, 1]))
    fit = fit_scene(configure.with_settings(scene, kernel="rbf", gamma=5.0))
    tint = surface(fit, FRAME, background).tint.astype(int)
    warmth = (tint >> 16 & 255) - (tint & 255)
    assert warmth[:, :95].max() < -20
    assert warmth[:, 105:].min() > 20


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_borders_follow_the_vote_to_a_small_part_of_a_cell(kernel):
    random = np.random.default_rng(5)
    scene = catalog.build("three-classes", 30)
    scene = edits.add_points(scene, random.uniform(-3, 3, (30, 2)), random.integers(0, 3, 30))
    fit = fit_scene(configure.with_settings(scene, kernel=kernel))
    frame = Frame(-4, 4, -4, 4, 200, 200)
    vertices = np.concatenate(surface(fit, frame, "#ffffff").boundary)
    reach = 0.05 * 8 / 200
    steps = reach * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
    winners = np.array([fit.model.predict(vertices + step) for step in steps])
    assert (np.ptp(winners, axis=0) > 0).all()
