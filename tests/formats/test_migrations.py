"""Scenes that release 0.1 saved. `models.json` holds what that release reported for each pane."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring import report
from svmviz.formats.options import Options
from svmviz.formats.scenes import scene_file
from svmviz.formats.source import open_source
from svmviz.scene.scene import Saved
from svmviz.scene.settings import panes
from svmviz.scene.table import with_axes
from svmviz.scene.view_state import Camera, ViewState
from svmviz.svm.settings import Settings
from tests.support import built

FOLDER = Path(__file__).with_name("format-1")
MODELS = json.loads((FOLDER / "models.json").read_text())
TREES = np.genfromtxt(FOLDER / "trees.csv", delimiter=",", skip_header=1, usecols=range(4))


def opened(name):
    return scene_file.load(FOLDER / f"{name}.svmviz").scene


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_format_1_scene_has_the_same_points_and_models(name, saved_again):
    old = json.loads((FOLDER / f"{name}.svmviz").read_bytes())["points"]
    scene = opened(name)
    if saved_again:
        scene = scene_file.decode(scene_file.encode(Saved(scene))).scene
    points = scene.points
    assert scene.xy == approx(np.column_stack([old["x"], old["y"]]), rel=0, abs=1e-13)
    assert (points.ids.tolist(), points.labels.tolist()) == (old["id"], old["label"])
    assert points.ids[points.test].tolist() == old["test"]
    for pane, expected in enumerate(MODELS[name]):
        found = report.as_json(fit_scene(panes.seen_from(scene, pane)))
        for key, value in expected.items():
            assert found[key] == (approx(value) if isinstance(value, float) else value), key


@pytest.mark.parametrize(
    "name",
    ["components-test-set", "components-then-class-removed", "class-removed-then-components"],
)
def test_rows_behind_principal_components_keep_their_values(name):
    rows = opened(name).all_rows
    assert np.array_equal(rows.features, TREES[rows.ids], equal_nan=True)


def test_edits_and_skipped_rows_of_a_wide_table_survive_other_axes():
    scene = with_axes(opened("wide-edited"), (1, 2))
    moved, skipped_before = scene.points.rows_of(np.array([2, 4]))
    assert scene.xy[moved] == approx([TREES[2, 1] - 0.5, TREES[2, 2]])
    assert scene.xy[skipped_before].tolist() == TREES[4, 1:3].tolist()
    assert scene.set_aside.ids.tolist() == [36, 37]  # The added points have no third feature.


def test_a_setting_that_a_file_lacks_takes_its_default():
    content = json.loads(scene_file.encode(Saved(built("moons", C=7.0))))
    content["settings"] = {"C": 7.0}
    for key in ("view", "balanced", "split", "compare_settings", "plane"):
        del content[key]
    assert scene_file.decode(json.dumps(content).encode()).scene.settings == Settings(C=7.0)


def test_a_scene_keeps_its_view_state():
    view = ViewState(
        "lift", overlays=frozenset({"no-model", "band"}), tab="worked", camera=Camera(1.0, 0.2)
    )
    assert scene_file.decode(scene_file.encode(Saved(built("moons"), view))).view == view


def test_a_pane_that_was_left_with_another_task_follows_the_first():
    content = json.loads((FOLDER / "compare-panes.svmviz").read_bytes())
    content["settings"]["type"] = "one-class"
    scene = scene_file.decode(json.dumps(content).encode()).scene
    assert [each.type for each in scene.compare_settings] == ["one-class"] * 3


def test_a_hidden_answer_stays_hidden_under_other_options(tmp_path):
    path, view = tmp_path / "quiz.svmviz", ViewState(overlays=frozenset({"no-model"}))
    scene_file.save(path, Saved(built("moons"), view))
    assert open_source(str(path), Options(seed=3)).view.overlays == {"no-model"}
