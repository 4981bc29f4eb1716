"""A damaged scene or lesson gives a message, or else opens as something that can be used."""

import json
import tomllib
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given
from hypothesis import strategies as st

from svmviz.errors import InputError
from svmviz.formats import lesson_file
from svmviz.formats.scenes import scene_file
from tests.fuzzing.damage import with_damaged_bytes, with_damaged_records
from tests.fuzzing.effort import tries
from tests.fuzzing.using import use

FORMAT_1, FORMAT_2 = (Path(__file__).parents[1] / "formats" / f"format-{n}" for n in (1, 2))
pytestmark = pytest.mark.usefixtures("qapp")


def files_in(folder, pattern):
    return [path.read_bytes() for path in sorted(folder.glob(pattern))]


SCENES_1, SCENES_2 = files_in(FORMAT_1, "*.svmviz"), files_in(FORMAT_2, "*.svmviz")
LESSONS = files_in(FORMAT_1, "lessons/*.toml") + files_in(FORMAT_2, "*.toml")


def open_scene(data):
    try:
        saved = scene_file.decode(data)
    except InputError as error:
        assert str(error)
    else:
        use(saved.scene, saved.view)


def open_lesson(data):
    try:
        steps = lesson_file.decode(data, FORMAT_1 / "lessons").steps
    except InputError as error:
        assert str(error)
    else:
        for step in steps[-1:]:
            use(step.scene, step.view)


def without_nulls(node):
    """TOML has none, and a lesson writes nan in their place."""
    if isinstance(node, dict):
        return {key: without_nulls(each) for key, each in node.items()}
    if isinstance(node, list):
        return [without_nulls(each) for each in node]
    return float("nan") if node is None else node


def as_lesson(version, *steps):
    content = {"version": version, "title": "Damaged", "step": list(steps)}
    return tomlkit.dumps(without_nulls(content)).encode()


@tries(60)
@given(with_damaged_records([json.loads(each) for each in SCENES_1]))
def test_a_format_1_scene_with_damaged_records_gives_no_traceback(content):
    open_scene(json.dumps(content).encode())


@tries(100)
@given(with_damaged_records([json.loads(each) for each in SCENES_2]))
def test_a_format_2_scene_with_damaged_records_gives_no_traceback(content):
    open_scene(json.dumps(content).encode())


@tries(50)
@given(with_damaged_bytes(SCENES_1 + SCENES_2))
def test_a_scene_with_damaged_bytes_gives_no_traceback(data):
    open_scene(data)


STEPS = [step for each in LESSONS for step in tomllib.loads(each.decode())["step"]]
FIRST_STEPS = [step for step in STEPS if "data" in step or "points" in step]
VERSIONS = st.sampled_from([1, 2])


@tries(40)
@given(VERSIONS, with_damaged_records(FIRST_STEPS))
def test_a_lesson_with_a_damaged_first_step_gives_no_traceback(version, step):
    open_lesson(as_lesson(version, step))


@tries(40)
@given(VERSIONS, st.sampled_from(FIRST_STEPS), with_damaged_records(STEPS))
def test_a_damaged_step_after_any_other_gives_no_traceback(version, first, second):
    open_lesson(as_lesson(version, first, second))


@tries(40)
@given(with_damaged_bytes(LESSONS))
def test_a_lesson_with_damaged_bytes_gives_no_traceback(data):
    open_lesson(data)


# Rare cases, which a short random run would miss


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("plants", {"scaling": {"spread": [5e-324] * 6}}),
        ("regression-on-components", {"scaling": {"spread": [1, 1, 1e308]}}),
        ("regression-on-components", {"plane": {"units": [5e-324] * 4}}),
        ("regression-on-components", {"settings": {"epsilon": 1e308}}),
        ("number-line", {"settings": {"kernel": "bowl"}}),
        ("number-line", {"settings": {"kernel": "typed-map", "formula": "x1, x2, 1"}}),
        ("three-classes", {"view": {"region": [-1e308, 1e308, 0, 1]}}),
        ("three-classes", {"view": {"region": [0, 5e-324, 0, 1], "equal_axes": False}}),
        ("three-classes", {"view": {"line": [[-1e308, 0], [1e308, 0]], "pair": [0, -1]}}),
        ("three-classes", {"settings": {"kernel": "sigmoid", "gamma": 1e308}}),
        ("three-classes", {"settings": {"type": "nu-svc", "nu": 5e-324}}),
    ],
)
def test_a_scene_with_an_extreme_value_gives_no_traceback(name, changes):
    content = json.loads((FORMAT_2 / f"{name}.svmviz").read_bytes())
    content["view"]["view"] = "plane"
    for key, values in changes.items():
        content[key] |= values
    open_scene(json.dumps(content).encode())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('data = "trees.csv"\ntype = "svm"', "Step 1, type: The type must be one of"),
        ('data = "-"', "There is no file"),
        ("degree = " + "9" * 5000, "not TOML"),
    ],
    ids=["type", "standard input", "long number"],
)
def test_a_mistake_in_a_lesson_is_named(keys, message, monkeypatch):
    monkeypatch.chdir(FORMAT_1)
    with pytest.raises(InputError, match=message):
        lesson_file.decode(f'title = ""\n[[step]]\ncaption = ""\n{keys}'.encode(), Path())
