"""What users wrote or saved with earlier versions keeps working. Never write these files anew.

`format-1/lessons/models.json` holds what release 0.1 reported for each pane of each step.
`format-2/models.json` holds the models that its files had when they were saved.
`tests/formats/test_migrations.py` checks the scenes of format 1.
"""

import json
from pathlib import Path

import pytest
from pytest import approx

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring import report
from svmviz.formats import lesson_file
from svmviz.formats.scenes import scene_file
from svmviz.scene.settings import panes
from tests.test_manual import run_examples

FORMAT_1, FORMAT_2 = (Path(__file__).parent / "formats" / f"format-{n}" for n in (1, 2))
LESSONS = [*sorted(FORMAT_1.glob("lessons/*.toml")), FORMAT_2 / "lesson.toml"]
each_scene = pytest.mark.parametrize(
    "path", sorted(FORMAT_2.glob("*.svmviz")), ids=lambda path: path.stem
)


def check_models(scene, folder, name):
    recorded = json.loads((folder / "models.json").read_bytes())[name]
    assert len(panes.all_settings(scene)) == len(recorded)
    for pane, expected in enumerate(recorded):
        found = report.as_json(fit_scene(panes.seen_from(scene, pane)))
        for key, value in expected.items():
            wanted = approx(value, rel=1e-4) if isinstance(value, float) else value
            assert found[key] == wanted, f"{name}: {key}"


def only_keys_of(old, new):
    """A later version may add keys to any record."""
    if isinstance(old, dict):
        return {key: only_keys_of(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [only_keys_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_the_examples_in_the_first_manual_run(run):
    run_examples(run, FORMAT_1 / "manual.md")
    for name in ("lift.svg", "lines.svmviz", "pair.pdf", "sweep.gif"):
        assert Path(name).stat().st_size


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_each_step_of_an_earlier_lesson_has_the_same_models(path):
    for number, step in enumerate(lesson_file.load(path).steps, 1):
        check_models(step.scene, path.parent, f"{path.name} {number}")


@each_scene
def test_a_format_2_scene_has_the_same_models(path):
    check_models(scene_file.load(path).scene, FORMAT_2, path.name)


@each_scene
def test_a_format_2_scene_loses_nothing_on_opening(path):
    old = json.loads(path.read_bytes())
    new = json.loads(scene_file.encode(scene_file.load(path)))
    assert only_keys_of(old, new) == old


def test_a_step_of_a_format_2_lesson_keeps_its_queries_pins_and_view():
    step = lesson_file.load(FORMAT_2 / "lesson.toml").steps[2]
    saved = scene_file.load(FORMAT_2 / "plants.svmviz")
    assert len(step.scene.queries) == len(step.scene.pins) == 2
    assert (step.scene.queries, step.scene.pins) == (saved.scene.queries, saved.scene.pins)
    assert step.view == saved.view
