"""The exported scikit-learn script, run and compared with the window's model."""

import runpy
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from svmviz.analysis.fit import fit_scene
from svmviz.formats.exports.script import sklearn_script
from svmviz.scene import edits
from svmviz.scene.inputs.columns import Column
from svmviz.scene.scene import Split
from svmviz.scene.settings import configure
from tests.support import built, scene_of, wine_pair

SAME, OTHER = "LIBSVM reached the same f", "LIBSVM did not reach"


@pytest.fixture
def run(tmp_path, capsys):
    """Runs the scene's script, checks its answers, and gives the fit, its names and its output."""

    def run_script(scene):
        fit = fit_scene(scene)
        (tmp_path / "model.py").write_bytes(sklearn_script(fit))
        script = runpy.run_path(str(tmp_path / "model.py"))
        xy, settings = scene.points.features[:, scene.input_columns], scene.settings
        if settings.classifies:
            assert script["predict"](xy) == [scene.classes[place].name for place in fit.predicted]
        elif not settings.regresses:
            assert ((script["predict"](xy) == -1) == fit.wrong).all()
        if settings.regresses:
            assert script["predict"](xy[:, 0]) == approx(fit.values, abs=1e-6)
        elif fit.machine:
            assert script["decision_function"](xy) == approx(fit.values, abs=1e-6)
        output = capsys.readouterr().out
        assert f"support vectors: {len(fit.model.support)}\n" in output
        return fit, script, output

    return run_script


def moved(scene, distance):
    return replace(scene, points=replace(scene.points, features=scene.xy + distance))


@pytest.mark.parametrize(
    "scene",
    [
        built("five-points"),
        built("five-points", type="svr"),  # f is constant
        built("xor"),
        built("circles", kernel="poly", degree=2, coef0=1.0),
        configure.with_split(replace(built("imbalanced"), balanced=True), Split(0.3)),
        configure.standardized(built("three-classes"), True),
        *(built("moons", type=kind) for kind in ("nu-svc", "one-class", "svr", "nu-svr")),
    ],
)
def test_libsvm_agrees_on_an_ordinary_model(run, scene):
    assert SAME in run(scene)[2]


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_intercept_is_the_windows_b(run, kernel):
    fit, script, _ = run(built("two-lines", kernel=kernel))
    assert script["MEAN"].tolist() == [0, 0]
    assert script["model"].intercept_[0] == approx(fit.machine.function.intercept, abs=1e-4)


def test_libsvm_has_a_tolerance_it_can_meet_and_a_step_limit(run):
    model = run(built("circles", type="one-class", kernel="linear"))[1]["model"]
    assert model.tol >= 1e-10 and 0 < model.max_iter <= 10_000_000


@pytest.mark.parametrize(
    "scene",
    [
        wine_pair(kernel="poly", C=1e4),
        built("moons", kernel="sigmoid", C=100.0),
        built("moons", type="one-class", nu=1.0),
        moved(built("two-lines", kernel="linear"), 1e7),
        moved(built("moons", kernel="poly", degree=2, coef0=1.0), 300),
    ],
)
def test_where_libsvm_falls_short_the_script_says_so_and_answers_as_the_window(run, scene):
    output = run(scene)[2]
    assert OTHER in output and SAME not in output


def test_scores_have_a_column_for_each_class_with_points_as_in_scikit_learn(run):
    scene = scene_of([(0, 0), (0, 1)], np.empty((0, 2)), [(3, 0), (4, 1)], [(1, 5), (2, 7)])
    script, xy = run(scene)[1], scene.xy
    assert script["decision_function"](xy) == approx(
        script["model"].decision_function(xy), abs=1e-3
    )


def test_names_stay_text_in_the_script(run):
    name = '"""\nraise SystemExit # \\ $rows 猫'
    scene = replace(
        edits.rename_class(built("two-lines"), 0, name), columns=(Column(name), Column("y"))
    )
    script = run(scene)[1]
    assert script["AXES"][0] == name and script["CLASSES"][0] == scene.classes[0].name
