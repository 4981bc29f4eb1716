"""A sweep and the Compare presets show models that differ."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.sweep_range import contrasting_values, sweep_scale
from svmviz.scene.scene import Scene
from svmviz.scene.settings import panes
from svmviz.scene.settings.scales import scale_for
from tests.support import built

DATA = ["two-lines", "five-points", "blobs", "moons", "circles", "xor", "iris", "wine", "sine"]


def differences(scene, all_settings):
    """Between neighbours, the mean change of f at random places, up to the margins."""
    xy = np.random.default_rng(5).uniform(scene.xy.min(axis=0), scene.xy.max(axis=0), (2000, 2))
    models = [fit_scene(replace(scene, settings=each)).model for each in all_settings]
    values = [[each.function(scene.inputs(xy)) for each in model.predictors] for model in models]
    return [np.abs(a - b).mean() for a, b in pairwise(np.clip(values, -1, 1))]


@pytest.mark.parametrize(("preset", "name"), [("C", "C"), ("γ", "gamma")])
@pytest.mark.parametrize("data", DATA)
def test_neighbouring_panes_differ_and_one_is_the_users(data, preset, name):
    scene = built(data)
    choose = partial(contrasting_values, scene)
    settings = panes.PRESETS[f"Three values of {preset}"](scene.settings, choose)
    assert settings[0] == scene.settings
    ordered = sorted(settings, key=lambda each: (each.kernel, getattr(each, name)))
    assert min(differences(scene, ordered)) > 0.05


@pytest.mark.parametrize("name", ["C", "gamma"])
@pytest.mark.parametrize("data", DATA)
def test_each_third_of_a_sweep_changes_the_model(data, name):
    scene = built(data, kernel="rbf")
    scale = sweep_scale(scene, name)
    settings = [scene.settings.with_value(name, scale.value_at(k / 3)) for k in range(4)]
    assert min(differences(scene, settings)) > 0.03


def test_the_range_of_c_follows_the_datas_units():
    scene = built("blobs", kernel="linear")
    larger = replace(scene, points=replace(scene.points, features=100 * scene.points.features))
    assert sweep_scale(larger, "C").low == pytest.approx(sweep_scale(scene, "C").low / 100**2)


def test_without_a_model_a_sweep_takes_the_sliders_range():
    assert sweep_scale(Scene(), "C") == scale_for("C", Scene())
