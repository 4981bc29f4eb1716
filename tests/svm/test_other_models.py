"""Models that are no SVM: logistic regression, and one that exists only in these tests."""

import json
import runpy
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture import geometry, inspection, view3d
from svmviz.analysis.picture.surface import surface
from svmviz.analysis.records import Cursor, Frame
from svmviz.analysis.scoring import report
from svmviz.analysis.scoring.quality import quality
from svmviz.cli import main
from svmviz.formats.exports.point_files import points_csv
from svmviz.formats.exports.script import sklearn_script
from svmviz.formats.exports.typeset import as_markdown
from svmviz.formats.scenes import scene_file
from svmviz.scene.scene import Saved
from svmviz.svm.function import DecisionFunction
from svmviz.svm.types.base import Learned, LearnerType
from svmviz.svm.types.catalog import TYPES
from tests.support import built

FRAME = Frame(-5, 5, -5, 5, 200, 200)


class Cone(DecisionFunction):
    """Neither linear nor a kernel sum, so the views can rely on nothing but its values."""

    def __init__(self, centre, radius):
        self.centre, self.radius = centre, radius

    def __call__(self, x):
        return self.radius - np.linalg.norm(x - self.centre, axis=1)


@pytest.fixture(params=["classify", "regress", "outliers"])
def cone(request, monkeypatch):
    def learn(x, y, weights):
        return Learned(lambda negative, positive: Cone(x.mean(axis=0), 1.4))

    kind = LearnerType(
        name="cone",
        title="Cone",
        short_title="Cone",
        task=request.param,
        parameters=(),
        learn=learn,
    )
    monkeypatch.setitem(TYPES, "cone", kind)


def everything_about(fit):
    """Call each view that a window can open."""
    geometry.slack_segments(fit), geometry.ruler(fit, FRAME), geometry.own_term(fit, 0, FRAME)
    view3d.height(fit), view3d.lift(fit, "bowl"), quality(fit), points_csv(fit)
    inspection.about_place(fit, np.zeros(2)), inspection.about_point(fit, 0)
    json.dumps(report.as_json(fit), allow_nan=False), report.as_text(fit)
    return surface(fit, FRAME, "#ffffff", band=True)


@pytest.mark.parametrize("name", ["circles", "three-classes"])
def test_a_model_needs_only_a_decision_function(cone, name):
    scene = scene_file.decode(scene_file.encode(Saved(built(name, type="cone")))).scene
    fit = fit_scene(scene)
    (boundary,) = everything_about(fit).contours
    if name == "circles" and not scene.settings.regresses:
        assert fit.decide(np.concatenate(boundary.lines)) == approx(0, abs=5e-3)
        outside = np.linalg.norm(scene.xy - scene.xy.mean(axis=0), axis=1) > 1.4
        assert (
            fit.wrong == (outside == scene.places if scene.settings.classifies else outside)
        ).all()


@pytest.mark.parametrize("name", ["two-lines", "three-classes", "wine", "imbalanced"])
@pytest.mark.parametrize("cost", [0.01, 1.0, 100.0])
def test_logistic_regression_is_scikit_learns(name, cost):
    scene = replace(built(name, type="logistic", C=cost), balanced=name == "imbalanced")
    fit, x = fit_scene(scene), scene.x
    weights = "balanced" if scene.balanced else None
    peer = LogisticRegression(C=cost, tol=1e-10, max_iter=10_000, class_weight=weights)
    peer.fit(x, scene.places)
    assert fit.model.verdict.status == "optimal"
    assert fit.predicted.tolist() == peer.predict(x).tolist()
    if fit.predictor:
        assert fit.values == approx(peer.decision_function(x), abs=1e-4)
    assert [contour.kind for contour in everything_about(fit).contours] == ["boundary"]


@pytest.mark.parametrize("name", ["blobs", "breast-cancer", "three-classes"])
@pytest.mark.parametrize("cost", [1e-3, 1e6])
def test_logistic_regression_converges_at_the_sliders_ends(name, cost):
    assert fit_scene(built(name, type="logistic", C=cost)).model.verdict.status == "optimal"


def test_a_large_logistic_regression_converges_in_steps_that_can_be_stopped():
    scene = built("two-lines", 30_000, type="logistic")
    checks = []
    fit = fit_scene(scene, watch=checks.append)
    assert fit.model.verdict.status == "optimal" and 3 < len(checks) < 30
    stopped = fit_scene(scene, watch=lambda _: True)
    assert stopped.model.verdict.status == "stopped" and not stopped.drawable


def test_views_that_need_alpha_say_that_there_is_none():
    fit = fit_scene(built("blobs", type="logistic"))
    assert "has no $\\alpha$" in as_markdown(worked_solution(fit))
    assert "has no α" in SceneSteps(fit.scene).at(Cursor())[0].refusal.text
    assert "has no α" in inspection.about_point(fit, 0)[1]
    assert not fit.roles.any()


def test_the_command_line_fits_logistic_regression(capsys):
    assert main(["fit", "blobs", "--type", "logistic", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["alpha"], printed["n_support"], len(printed["w"])) == (None, None, 2)
    assert main(["fit", "blobs", "--type", "logistic", "--kernel", "poly"]) == 2
    assert "has no kernel" in capsys.readouterr().err


def test_the_script_trains_the_same_logistic_regression(tmp_path):
    fit = fit_scene(replace(built("imbalanced", type="logistic", C=3.0), balanced=True))
    (tmp_path / "model.py").write_bytes(sklearn_script(fit))
    model = runpy.run_path(str(tmp_path / "model.py"))["model"]
    assert model.decision_function(fit.scene.xy) == approx(fit.values, abs=1e-6)
