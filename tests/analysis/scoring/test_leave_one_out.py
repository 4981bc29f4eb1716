"""Leave-one-out takes shortcuts, and still answers as training afresh without each row does."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVC

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring import cross_validation, left_out
from svmviz.analysis.scoring.cross_validation import leave_one_out
from svmviz.analysis.scoring.folds import folds
from svmviz.formats.options import Options
from svmviz.formats.source import open_table
from svmviz.scene.scene import Split
from svmviz.scene.settings import configure
from svmviz.svm.solvers import refit
from tests.support import PLANTS, built, scene_of


def auto(scene):
    return configure.with_auto_gamma(scene)


def uneven(**settings):
    scene = built("moons", 50, 0.3, **settings)
    dropped = scene.points.ids[scene.places == 0][:14]
    return replace(scene, points=scene.points.without(dropped))


SCENES = {
    "fixed γ": lambda: built("moons", 40, 0.3, gamma=2.0, C=3.0),
    "Auto γ": lambda: auto(built("moons", 40, 0.3)),
    "scaled": lambda: configure.standardized(built("moons", 40, 0.3), True),
    "balanced": lambda: replace(uneven(gamma=2.0), balanced=True),
    "linear": lambda: built("blobs", 40, 1.9, kernel="linear", C=100.0),
    "no free α": lambda: built("blobs", 20, kernel="linear", C=0.001),
    "hard": lambda: built("moons", 30, 0.2, gamma=2.0, C=np.inf),
    "polynomial": lambda: built("moons", 30, 0.3, kernel="poly", gamma=1.0, coef0=1.0),
    "ties": lambda: scene_of([(0, 0), (1, 0), (0, 1)], [(2, 0), (3, 0), (2, 2)], C=np.inf),
    "b in an interval": lambda: scene_of(
        [(0, 1), (0, 0), (0, 4), (0, 3), (3, 4), (3, 2)],
        [(2, 1), (2, 5), (5, 1), (5, 5), (1, 2), (2, 5)],
        C=0.1,
    ),
    "three classes": lambda: built("three-classes", 30, gamma=0.5),
    "three classes, scaled": lambda: configure.standardized(built("three-classes", 30), True),
    "one against the rest": lambda: built("three-classes", 30, multiclass="ovr"),
    "the rest, balanced": lambda: replace(
        built("three-classes", 31, multiclass="ovr"), balanced=True
    ),
    "threshold": lambda: replace(built("moons", 30, 0.3, gamma=2.0), threshold=0.4),
    "test points": lambda: configure.with_split(auto(built("moons", 40, 0.3)), Split(0.3)),
    "regression": lambda: built("moons", 30, 0.3, type="svr"),
    "unscaled regression": lambda: replace(built("moons", 30, type="svr", gamma=2.0), scaling=None),
    "ν": lambda: built("moons", 20, 0.3, type="nu-svc"),
    "words and gaps": lambda: (
        open_table(PLANTS, "", Options(label="species", missing="fill")).scene
    ),
}


@pytest.mark.parametrize("name", SCENES)
def test_it_answers_as_a_cold_fit_without_each_row(name):
    scene = SCENES[name]()
    ours = leave_one_out(scene).pooled
    for row, fold in enumerate(folds(scene, len(scene.training_rows))):
        fit = fit_scene(fold)
        if scene.settings.regresses:
            assert ours.predicted[row] == pytest.approx(fit.values[row], abs=1e-4)
            continue
        assert ours.predicted[row] == fit.predicted[row]
        if fit.predictor:
            assert ours.values[row] == pytest.approx(fit.values[row], abs=1e-4)


def test_it_agrees_with_scikit_learn():
    scene = built("moons", 80, 0.3, gamma=2.0, C=3.0)
    peer = SVC(gamma=2.0, C=3.0, tol=1e-8)
    theirs = cross_val_predict(peer, scene.x, scene.places, cv=LeaveOneOut())
    assert (leave_one_out(scene).pooled.predicted == theirs).all()


def test_only_the_support_vectors_are_refitted(monkeypatch):
    scene, refitted, value_without = SCENES["fixed γ"](), [], refit.Refits.value_without

    def recorded(self, point):
        refitted.append(point)
        return value_without(self, point)

    monkeypatch.setattr(refit.Refits, "value_without", recorded)
    monkeypatch.delattr(cross_validation, "_score_fold")
    leave_one_out(scene)
    assert refitted == fit_scene(scene).model.support.tolist()


def test_a_refit_that_fails_is_left_to_the_full_solver(monkeypatch):
    scene = SCENES["fixed γ"]()
    expected = leave_one_out(scene).pooled
    monkeypatch.setattr(refit.Refits, "value_without", lambda self, point: np.nan)
    assert not left_out.quick_answers(fit_scene(scene))[1].all()
    assert leave_one_out(scene).pooled.values == pytest.approx(expected.values, abs=1e-4)
