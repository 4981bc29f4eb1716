"""One-vs-rest, against scikit-learn's OneVsRestClassifier."""

import json
import runpy
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC, NuSVC

from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture import inspection, view3d
from svmviz.analysis.picture.margin import margin_view
from svmviz.analysis.picture.surface import surface
from svmviz.analysis.prediction import predict
from svmviz.analysis.records import Cursor, Frame
from svmviz.analysis.row_results import row_results
from svmviz.analysis.scoring.cross_validation import cross_validate
from svmviz.analysis.scoring.folds import folds
from svmviz.analysis.scoring.metrics import ACCURACY
from svmviz.analysis.scoring.quality import TRAINING, quality
from svmviz.analysis.tuning.trials import Fold, for_search
from svmviz.cli import main
from svmviz.formats.exports.point_files import points_csv
from svmviz.formats.exports.script import sklearn_script
from svmviz.formats.scenes import scene_file
from svmviz.scene import edits
from svmviz.scene.scene import Saved
from svmviz.scene.settings import switches
from svmviz.scene.view_state import ViewState
from svmviz.svm.multiclass import REST
from tests.support import built


def scene_of(name="three-classes", **settings):
    return built(name, multiclass="ovr", **settings)


def peer_of(scene):
    settings, rows = scene.settings, scene.training_rows
    kind = NuSVC if settings.type == "nu-svc" else SVC
    one = kind(kernel=settings.kernel, gamma=settings.gamma, tol=1e-8, **settings.type_parameters)
    return OneVsRestClassifier(one).fit(scene.x[rows], scene.places[rows])


@pytest.mark.parametrize("name", ["three-classes", "wine"])
@pytest.mark.parametrize("settings", [{}, {"kernel": "linear"}, {"type": "nu-svc", "nu": 0.2}])
def test_values_answers_and_stars_are_scikit_learns(name, settings):
    scene = scene_of(name, **settings)
    fit, peer = fit_scene(scene), peer_of(scene)
    assert approx(peer.decision_function(scene.x), abs=2e-3) == fit.model.values(scene.x).T
    assert fit.predicted.tolist() == peer.predict(scene.x).tolist()
    assert predict(fit, scene.points.features).places.tolist() == fit.predicted.tolist()
    assert set(np.flatnonzero(row_results(fit).support)) == {
        row for each in peer.estimators_ for row in each.support_
    }


def test_two_classes_keep_their_one_machine():
    assert [each.pair for each in fit_scene(scene_of("moons")).model.predictors] == [(0, 1)]


def test_an_edit_to_one_class_retrains_every_machine():
    fit = fit_scene(scene_of())
    edited = edits.add_points(fit.scene, fit.scene.xy[:1] + 0.1, fit.scene.classes[2].key)
    warm, cold = fit_scene(edited, fit.warm_starts()), fit_scene(edited)
    assert warm.model.values(edited.x) == approx(cold.model.values(edited.x), abs=1e-5)


def test_the_borders_lie_where_the_two_largest_values_are_equal():
    fit = fit_scene(scene_of())
    (border,) = surface(fit, Frame(-4, 4, -4, 4, 400, 400), "#ffffff").contours
    ranked = np.sort(fit.model.values(np.concatenate(border.lines)), axis=0)
    assert np.median(ranked[-1] - ranked[-2]) < 1e-3


def test_the_margin_view_puts_exactly_the_misclassified_points_behind():
    fit = fit_scene(scene_of("iris", kernel="linear"))
    view = margin_view(fit)
    assert fit.wrong.any() and ((view.xy[:, 0] < 0) == fit.wrong).all() and not view.margins
    one = fit.focused((REST, 1))
    assert margin_view(one).xy[:, 0] == approx(one.values)


def test_one_class_against_the_rest_is_named_and_scored_as_such():
    fit = fit_scene(scene_of(C=0.01, kernel="linear")).focused((REST, 1))
    name = fit.scene.classes[1].name
    assert fit.title_of(fit.predictor) == f"{name} vs the rest"
    assert "on the side of the rest" in inspection.about_place(fit, fit.scene.xy[0])
    assert f"alpha ({name} vs rest)".encode() in points_csv(fit)
    assert view3d.height(fit).keys == (REST, 1)
    area = roc_auc_score(fit.scene.places == 1, fit.values)
    (shown,) = (
        text for title, text in quality(fit).parts[TRAINING].scores.items() if "ROC" in title
    )
    assert float(shown) == approx(area, abs=1e-3)


def test_probabilities_add_up_and_favour_the_true_class():
    fit = fit_scene(scene_of("iris"))
    chances = np.array([*predict(fit, fit.scene.points.features, True).probabilities.values()])
    assert chances.sum(axis=0) == approx(1)
    assert np.mean(chances.argmax(axis=0) == fit.scene.places) > 0.95


def test_cross_validation_and_tuning_score_the_same_models():
    scene = scene_of("iris", kernel="linear", C=0.1)
    scores = []
    for fold in folds(scene, 5):
        held = fold.points.test
        scores.append(peer_of(fold).score(fold.x[held], fold.places[held]))
        (trial,) = Fold.of(fold).trials([for_search(scene.settings)], ACCURACY)
        assert trial.score == approx(scores[-1])
    assert cross_validate(scene, 5).score(ACCURACY) == approx(np.mean(scores))


@pytest.mark.parametrize(("scheme", "pair"), [("ovr", (REST, 2)), ("ovo", (1, 2))])
def test_the_steps_follow_the_machine_that_is_shown(scheme, pair):
    scene = built("three-classes", multiclass=scheme)
    end, _ = SceneSteps(scene, pair).at(Cursor(step=10**9), seconds=20)
    assert end.values == approx(fit_scene(scene).focused(pair).values, abs=0.01)
    assert "Choose one" in SceneSteps(scene).at(Cursor())[0].refusal.text


@pytest.mark.parametrize("name", ["three-classes", "wine"])
@pytest.mark.parametrize("balanced", [False, True])
def test_the_script_reaches_the_same_model(name, balanced, tmp_path, capsys):
    fit = fit_scene(replace(scene_of(name), balanced=balanced))
    (tmp_path / "model.py").write_bytes(sklearn_script(fit))
    script = runpy.run_path(str(tmp_path / "model.py"))
    assert "LIBSVM reached the same f" in capsys.readouterr().out
    assert script["predict"](script["ROWS"]) == [fit.scene.classes[k].name for k in fit.predicted]


def test_switching_keeps_nu_feasible():
    scene = switches.to_scheme(built("three-classes", type="nu-svc", nu=0.9), "ovr")
    assert fit_scene(scene).drawable


def test_a_scene_keeps_the_scheme_and_the_machine_shown():
    saved = scene_file.decode(scene_file.encode(Saved(scene_of(), ViewState(pair=(REST, 1)))))
    assert (saved.scene.settings.multiclass, saved.view.pair) == ("ovr", (REST, 1))


def test_the_command_line_takes_it_only_for_an_svm_that_classifies(capsys):
    assert main(["fit", "iris", "--multiclass", "ovr", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["settings"]["multiclass"] == "ovr"
    assert main(["explain", "three-classes", "--multiclass", "ovr"]) == 0
    assert capsys.readouterr().out.count("Each of the rest has") == 3
    for kind in ("svr", "logistic"):
        assert main(["fit", "iris", "--multiclass", "ovr", "--type", kind]) == 2
