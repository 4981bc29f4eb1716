import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from sklearn import datasets, svm
from sklearn.compose import TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring import cross_validation
from svmviz.analysis.scoring.captions import caption
from svmviz.analysis.scoring.cross_validation import cross_validate, leave_one_out, validate
from svmviz.analysis.scoring.folds import fold_rows
from svmviz.analysis.scoring.metrics import METRICS
from svmviz.analysis.scoring.summary import summarize
from svmviz.cli import main
from svmviz.errors import InputError
from svmviz.scene import edits
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.rows import is_table
from svmviz.scene.scene import Category, Scene, Split
from svmviz.scene.settings import configure
from svmviz.scene.table import with_table
from svmviz.svm.settings import Settings
from tests.support import built

RARE = str(Path(__file__).parents[2] / "inputs" / "rare-class.csv")
SCORERS = {
    "accuracy": "accuracy",
    "balanced-accuracy": "balanced_accuracy",
    "f1": "f1",
    "auc": "roc_auc",
    "r2": "r2",
    "rmse": "neg_root_mean_squared_error",
}


def table(x, y, fill=False, **settings):
    settings = Settings(**settings)
    features = tuple(range(x.shape[1]))
    choice, labels = Choice(features, fill=fill), y
    if settings.regresses:
        choice, labels = Choice(features, len(features)), np.zeros(len(y), int)
        x = np.column_stack([x, y])
    classes = tuple(Category(key, str(key)) for key in range(max(2, labels.max() + 1)))
    columns = tuple(Column(f"c{k}") for k in range(x.shape[1]))
    scene = Scene(classes=classes, settings=settings, label_name="class")
    return configure.with_settings(with_table(scene, columns, x, labels, choice), gamma=0.05)


def scaled(*steps):
    """Our spread is the sample's standard deviation, where StandardScaler's is the population's."""

    class Scaler(StandardScaler):
        def fit(self, x, y=None):
            super().fit(x)
            self.scale_ = x.std(axis=0, ddof=1)
            return self

    return make_pipeline(*steps[:-1], Scaler(), steps[-1])


def check_against(peer, scene, x, y, names):
    validation = cross_validate(scene, 5)
    for name in names:
        scorer = "f1_macro" if name == "f1" and y.max() > 1 else SCORERS[name]
        theirs = np.abs(cross_val_score(peer, x, y, cv=fold_rows(scene, 5), scoring=scorer))
        assert validation.score(METRICS[name]) == approx(theirs.mean(), rel=1e-4), name
        assert validation.spread(METRICS[name]) == approx(theirs.std(), rel=1e-2), name


@pytest.mark.parametrize("loader", [datasets.load_breast_cancer, datasets.load_wine])
@pytest.mark.parametrize(
    ("kind", "peer"),
    [
        ("c-svc", svm.SVC(gamma=0.05, tol=1e-8)),
        ("nu-svc", svm.NuSVC(gamma=0.05, tol=1e-8)),
        ("logistic", LogisticRegression(tol=1e-10, max_iter=5000)),
    ],
)
def test_a_classifier_scores_as_a_pipeline_does_on_the_same_folds(loader, kind, peer):
    x, y = loader(return_X_y=True)
    names = ["accuracy", "balanced-accuracy", "f1"] + (["auc"] if y.max() == 1 else [])
    check_against(scaled(peer), table(x, y, type=kind), x, y, names)


@pytest.mark.parametrize(
    ("kind", "peer"),
    [("svr", svm.SVR(gamma=0.05, tol=1e-8)), ("nu-svr", svm.NuSVR(gamma=0.05, tol=1e-8))],
)
def test_a_regression_scores_as_a_pipeline_does_on_the_same_folds(kind, peer):
    x, y = datasets.load_diabetes(return_X_y=True)
    target_scaler = scaled(FunctionTransformer())[0]
    peer = TransformedTargetRegressor(scaled(peer), transformer=target_scaler)
    check_against(peer, table(x, y, type=kind), x, y, ["r2", "rmse"])


def test_fills_and_balanced_weights_are_learned_inside_each_fold_without_the_test_rows():
    x, y = datasets.load_breast_cancer(return_X_y=True)
    x[np.random.default_rng(0).random(x.shape) < 0.2] = np.nan
    scene = configure.with_split(replace(table(x, y, fill=True), balanced=True), Split(0.3))
    peer = svm.SVC(gamma=0.05, class_weight="balanced", tol=1e-8)
    check_against(scaled(SimpleImputer(strategy="median"), peer), scene, x, y, ["f1", "auc"])


def test_leave_one_out_scores_all_its_predictions_together():
    scene = built("sine", 40)
    scene = configure.with_settings(configure.standardized(scene, False), gamma=0.7)
    x, y = scene.xy[:, :1], scene.xy[:, 1]
    peer = svm.SVR(C=10, epsilon=0.3, gamma=0.7, tol=1e-9)
    theirs = cross_val_predict(peer, x, y, cv=LeaveOneOut())
    validation = leave_one_out(scene)
    assert validation.score(METRICS["r2"]) == approx(r2_score(y, theirs), abs=1e-5)
    assert validation.spread(METRICS["r2"]) is None


def test_the_threshold_counts_in_every_fold():
    scene = replace(built("moons"), threshold=100.0)
    assert cross_validate(scene, 5).score(METRICS["f1"]) == 0


def test_a_held_out_share_stands_in_on_a_large_table_and_says_so(monkeypatch):
    monkeypatch.setattr(cross_validation, "_MOST_ROWS", 100)
    statistic = validate(built("iris")).statistic(METRICS["accuracy"])
    assert statistic.label == "held-out accuracy" and "±" not in statistic.value
    assert "too large" in statistic.meaning and "30 held-out rows" in statistic.meaning


def test_a_small_class_gets_fewer_folds_and_a_single_row_is_named():
    x, y = datasets.load_wine(return_X_y=True)
    assert len(validate(table(x[:133], y[:133])).folds) == 3
    with pytest.raises(InputError, match="Class 2 has only one"):
        validate(table(x[:131], y[:131]))


@pytest.mark.parametrize("kind", ["c-svc", "svr", "one-class"])
def test_a_caption_says_that_its_score_is_on_the_training_points(kind):
    scene = built("moons", type=kind)
    for brief in (False, True):
        scores = caption(scene, summarize(fit_scene(scene)), brief).split("\n")[1]
        assert scores.split()[1].startswith("training")


def test_generated_points_are_no_table_even_after_an_edit():
    assert not is_table(edits.add_points(built("moons"), np.zeros((1, 2)), 0))
    assert is_table(built("iris"))
    assert not is_table(edits.clear(built("iris")))


def test_fit_names_the_training_score_and_what_always_answering_gives(capsys):
    assert main(["fit", RARE]) == 0
    lines = {" ".join(line.split()) for line in capsys.readouterr().out.splitlines()}
    assert {"Training accuracy 98.3%", "Accuracy of always “0” 98%"} <= lines


def test_fit_cross_validates_in_the_metric_that_suits_a_rare_class(capsys):
    assert main(["fit", RARE, "--cv", "5", "--class-weight", "balanced", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["metric"], report["baseline"]) == ("balanced-accuracy", approx(0.98))
    assert report["baseline_score"] == 0.5 < report["cv_score"] < report["train_score"]
    assert report["cv_spread"] > 0


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("moons --cv 1", "from 2, or loo"),
        ("moons --cv many", "from 2, or loo"),
        ("five-points --cv 4", "4 folds need 4"),
        ("moons --cv 5 --type one-class", "no labels"),
        ("iris --metric auc", "exactly two classes"),
        ("iris --metric speed", "no metric"),
    ],
)
def test_fit_refuses_a_score_that_cannot_be_had(capsys, line, reason):
    assert main(["fit", *line.split()]) == 2
    out, err = capsys.readouterr()
    assert reason in err and not out
