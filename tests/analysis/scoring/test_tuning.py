import gc
import json
import tracemalloc
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, SVR, NuSVC, NuSVR

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring.folds import fold_rows
from svmviz.analysis.tuning import report
from svmviz.analysis.tuning import search as search_module
from svmviz.analysis.tuning.grid import Axis, SettingsGrid
from svmviz.analysis.tuning.search import Search
from svmviz.analysis.tuning.trials import Trial
from svmviz.cli import main
from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.formats.source import configured, open_source, open_table
from svmviz.scene.settings import configure
from tests.support import built

RARE_CLASS = str(Path(__file__).parents[2] / "inputs" / "rare-class.csv")
SCORING = {
    "accuracy": "accuracy",
    "balanced-accuracy": "balanced_accuracy",
    "f1": "f1",
    "auc": "roc_auc",
    "r2": "r2",
    "rmse": "neg_root_mean_squared_error",
}


class SampleScaler(StandardScaler):
    """It divides by the standard deviation with n − 1, as we do."""

    def fit(self, x, y=None):
        super().fit(x)
        self.scale_ *= np.sqrt(len(x) / (len(x) - 1))
        return self


def table(x, y, **options):
    text = pd.DataFrame(x).add_prefix("x").assign(answer=y).to_csv(index=False)
    column = "y" if "svr" in options.get("type", "") else "label"
    chosen = Options(**{column: "answer"}, **options)
    return configured(open_table(text, "Table", chosen).scene, chosen)


def searched(scene, *arguments):
    search = Search(scene, *arguments)
    search.run()
    return search


def tuned(scene):
    scores = searched(scene).score_map()
    return configure.with_settings(scene, **scores.setting_in(scores.best))


def assert_scores_as_grid_search(search, estimator, x, y, prefix="model__"):
    """On a part of the grid: scikit-learn is slow at the largest C."""
    fixed = [axis.values[1::2][:3] for axis in search.grid.axes]
    names = [axis.name for axis in search.grid.axes]
    grid = {prefix + name: values for name, values in zip(names, fixed, strict=True)}
    folds = fold_rows(search.scene, search.fold_count)
    scoring = SCORING[search.metric.name]
    peer = GridSearchCV(estimator, grid, scoring=scoring, cv=folds, refit=False).fit(x, y)
    ours = {
        tuple(value for value in place if value is not None): search.score_map().merit(place)
        for place in search.score_map().trials
    }
    results = peer.cv_results_
    for setting, theirs in zip(results["params"], results["mean_test_score"], strict=True):
        place = tuple(setting[prefix + name] for name in names)
        assert ours[place] == approx(theirs, abs=0.005, rel=0.001), setting


def scaled(model):
    return Pipeline([("scale", SampleScaler()), ("model", model)])


@pytest.mark.parametrize("metric", ["accuracy", "balanced-accuracy", "f1", "auc"])
def test_each_metric_scores_as_a_pipeline_does(metric):
    x, y = load_breast_cancer(return_X_y=True)
    search = searched(table(x, y, class_weight=("balanced",)), 3, metric)
    assert_scores_as_grid_search(search, scaled(SVC(class_weight="balanced")), x, y)


@pytest.mark.parametrize(
    ("options", "model"),
    [
        ({}, SVC(break_ties=True)),
        ({"settings": {"kernel": "linear"}}, SVC(kernel="linear", break_ties=True)),
        ({"settings": {"kernel": "poly"}}, SVC(kernel="poly", break_ties=True)),
        ({"type": "nu-svc"}, NuSVC(break_ties=True)),
        ({"type": "logistic"}, LogisticRegression()),
    ],
)
def test_each_classifier_scores_as_a_pipeline_does(options, model):
    x, y = load_wine(return_X_y=True)
    assert_scores_as_grid_search(searched(table(x, y, **options), 3), scaled(model), x, y)


@pytest.mark.parametrize(
    ("kind", "model", "metric"),
    [("svr", SVR(), "r2"), ("svr", SVR(), "rmse"), ("nu-svr", NuSVR(), "r2")],
)
def test_regression_searches_its_tube_and_scores_as_a_pipeline_does(kind, model, metric):
    x, y = (each[:150] for each in load_diabetes(return_X_y=True))
    search = searched(table(x, y, type=kind), 3, metric)
    peer = TransformedTargetRegressor(scaled(model), transformer=SampleScaler())
    assert_scores_as_grid_search(search, peer, x, y, "regressor__model__")
    scores = search.score_map()
    assert len(search.grid.tube.values) >= 3
    assert search.grid.tube.name in scores.setting_in(scores.best)
    assert scores.scores[scores.best] == (np.min if metric == "rmse" else np.max)(scores.scores)


def test_gaps_words_and_scales_are_learned_inside_each_fold():
    random = np.random.default_rng(0)
    y = np.arange(90) % 2
    x = pd.DataFrame(random.normal(y[:, None], 1, (90, 2)))
    x.iloc[::7, 0] = np.nan
    x.iloc[4, 1] = 500  # A scale learned with this row held out differs greatly.
    x[2] = random.choice(["oak", "elm", "ash"], 90)
    numbers = make_pipeline(SimpleImputer(strategy="median"), SampleScaler())
    encode = ColumnTransformer([("numbers", numbers, [0, 1]), ("words", OneHotEncoder(), [2])])
    peer = Pipeline([("encode", encode), ("model", SVC())])
    assert_scores_as_grid_search(searched(table(x, y, missing="fill"), 3), peer, x, y)


def test_a_problem_large_enough_to_be_solved_in_parts_scores_as_grid_search_does():
    scene = built("moons", 1200, 0.3)
    peer = Pipeline([("model", SVC())])
    assert_scores_as_grid_search(searched(scene, 2), peer, scene.xy, scene.places)


def test_by_default_a_weighted_search_finds_most_of_a_rare_class():
    scene = open_source(RARE_CLASS, Options(class_weight=("balanced",))).scene
    found = ~fit_scene(tuned(scene)).wrong
    assert found[scene.places == 1].mean() >= 0.75
    assert found[scene.places == 0].mean() >= 0.7


def test_uneven_classes_without_weights_are_pointed_out():
    search = Search(open_source(RARE_CLASS, Options()).scene)
    assert search.metric.name == "balanced-accuracy"
    assert "Balanced class weights" in report.cautions(search, search.score_map())[-1]


def test_the_map_of_the_moons_is_not_flat_and_reaches_overfitting():
    scene = built("moons")
    search = searched(scene)
    scores = search.score_map().scores
    _, counts = np.unique(scores.round(3), return_counts=True)
    assert counts.max() < 0.2 * scores.size
    assert scores[-1].max() < scores.max() - 0.15
    wiggliest = configure.with_settings(scene, gamma=search.grid.up.values[-1], C=16.0)
    assert fit_scene(wiggliest).wrong.mean() < 0.01


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_the_best_score_does_not_depend_on_the_units_of_the_data(kernel):
    scene = built("moons", kernel=kernel)
    tiny = replace(scene, points=replace(scene.points, features=scene.points.features / 4096))
    usual, small = (np.nanmax(searched(each).score_map().scores) for each in (scene, tiny))
    assert small == approx(usual, abs=0.011)


@pytest.mark.parametrize(("cost", "gamma"), [(3.7, 0.123), (1e-6, 1e5), (1.0, 0.0)])
def test_the_grid_takes_in_the_current_setting(cost, gamma):
    scene = built("moons", C=cost, gamma=gamma)
    scores = searched(scene).score_map()
    assert scores.setting_in(scores.cell_of(scene.settings)) == {"C": cost, "gamma": gamma}


def test_the_grid_grows_until_its_best_is_no_longer_held_back_by_an_edge():
    search = Search(built("circles"))
    search.grid = SettingsGrid(Axis("C", (1.0, 4.0), 4.0), Axis("gamma", (0.005, 0.02), 4.0))
    search.run()
    scores = search.score_map()
    assert scores.done.all() and scores.shape > (2, 2)
    assert scores.scores[scores.best] == 1


def test_a_large_table_is_tuned_on_a_stratified_sample_and_says_so(monkeypatch):
    monkeypatch.setattr(search_module, "MOST_ROWS", 300)
    scene = built("imbalanced", 3000)
    search = searched(scene)
    assert search.searched.places.mean() == approx(scene.places.mean(), abs=0.005)
    assert "stratified sample of 300 of the 3,000 training points" in report.as_text(search)
    assert report.as_json(search)["sampled"] is True


def test_the_search_fills_in_and_can_be_cancelled():
    search = Search(built("moons"))
    search.run(lambda: search.fraction and search.cancel())
    assert 0 < np.count_nonzero(search.score_map().done) < 20


def test_a_linear_search_is_one_row_and_a_small_class_is_named():
    assert Search(built("blobs")).score_map().shape[0] == 1
    with pytest.raises(InputError, match="Class −1 has 2 training points, and 5 folds need 5"):
        Search(built("five-points"))


def test_of_equal_scores_the_fewest_support_vectors_win():
    scene = built("blobs")
    scores = searched(scene).score_map()
    assert scores.scores[0, 0] == scores.scores.max()
    softest = configure.with_settings(scene, C=scores.grid.across.values[0])
    assert len(fit_scene(tuned(scene)).model.support) < len(fit_scene(softest).model.support) / 2


@pytest.mark.parametrize(("kind", "softest"), [("c-svc", min), ("nu-svc", max)])
def test_of_equal_scores_and_support_the_softest_margin_is_best(kind, softest):
    scores = searched(built("moons", type=kind)).score_map()
    level = replace(scores, trials=dict.fromkeys(scores.trials, Trial(1.0, 10)))
    assert level.best_place[:2] == (softest(level.grid.across.values), min(level.grid.up.values))


@pytest.mark.parametrize("name", ["C", "gamma"])
def test_the_curves_pass_through_the_model_on_screen_and_its_cell(name):
    scene = replace(built("imbalanced", kernel="rbf", C=0.06), balanced=True)
    search = searched(scene)
    curves = search.new_curves(scene.settings, name)
    search.trace(curves)
    own, scores = curves.values.index(getattr(scene.settings, name)), search.score_map()
    assert curves.support[own] == len(fit_scene(scene).model.support)
    assert curves.held_out[own] == approx(scores.scores[scores.cell_of(scene.settings)])
    assert np.isfinite(curves.train).all()


def test_the_curves_of_logistic_regression_have_no_support_vectors():
    search = Search(built("two-lines", type="logistic"))
    search.trace(search.new_curves(search.scene.settings, "C"))
    assert np.isnan(search.curves.support).all() and search.curves.held_out.max() > 0.95


def test_the_command_takes_a_metric_and_warns_of_optimism(capsys):
    assert main(["tune", "moons", "--metric", "auc", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["metric"] == "auc"
    assert np.shape(printed["scores"]) == (len(printed["gamma"]), len(printed["C"]))
    assert main(["tune", "moons"]) == 0
    assert "optimistic" in capsys.readouterr().out
    assert main(["tune", "moons", "--metric", "r2"]) == 2
    assert "scores regression" in capsys.readouterr().err


def test_a_cancelled_search_frees_its_matrices_without_the_garbage_collector():
    scene = built("moons", 2000, 0.3)
    searched(built("moons"))  # This loads the compiled loops.
    search, checks = Search(scene), count()
    gc.disable()
    tracemalloc.start()
    try:
        search.run(lambda: next(checks) > 12 and search.cancel())
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        gc.enable()
    assert held < peak / 10
