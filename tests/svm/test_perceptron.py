"""The perceptron, and the Compare preset that sets it beside the SVM."""

import json
import math
import runpy
from dataclasses import replace

import pytest
from pytest import approx
from sklearn.linear_model import Perceptron

from svmviz.analysis.fit import fit_scene
from svmviz.cli import main
from svmviz.errors import InputError
from svmviz.formats.exports.script import sklearn_script
from svmviz.scene.settings import panes
from svmviz.scene.view_state import ViewState
from tests.support import built


@pytest.mark.parametrize("name", ["two-lines", "moons", "three-classes", "wine", "imbalanced"])
def test_the_perceptron_and_its_script_are_scikit_learns(name, tmp_path):
    scene = replace(built(name, type="perceptron"), balanced=name == "imbalanced")
    fit = fit_scene(scene)
    peer = Perceptron(class_weight="balanced" if scene.balanced else None)
    peer.fit(scene.x, scene.places)
    assert fit.predicted.tolist() == peer.predict(scene.x).tolist()
    if fit.predictor:
        assert fit.values == approx(peer.decision_function(scene.x))
    (tmp_path / "model.py").write_bytes(sklearn_script(fit))
    assert runpy.run_path(str(tmp_path / "model.py"))["model"].coef_ == approx(peer.coef_)


def test_a_perceptron_with_errors_is_not_optimal_and_offers_no_finishing(capsys):
    fit = fit_scene(built("circles", type="perceptron"))
    assert fit.drawable and "stopped with errors" in fit.notice.text and not fit.notice.remedy
    assert main(["fit", "circles", "--type", "perceptron", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["status"] == "stopped"


def test_the_preset_keeps_the_three_in_order_beside_a_hard_margin():
    scene, preset = built("blobs", C=math.inf), panes.PRESETS[panes.LINEAR_CLASSIFIERS]
    scene = panes.with_panes(scene, preset(scene.settings, None))
    order = panes.on_show(scene, ViewState(view="compare"))
    fits = [fit_scene(panes.scene_of(scene, pane)) for pane in order]
    assert [fit.scene.settings.type for fit in fits] == ["c-svc", "logistic", "perceptron"]
    assert all(fit.predictor.line for fit in fits)
    with pytest.raises(InputError, match="classifiers"):
        preset(built("blobs", type="svr").settings, None)
