import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as reference

from svmviz.analysis.scoring import metrics
from svmviz.analysis.scoring.metrics import METRICS, choose_metric, default_metric, metrics_for
from svmviz.errors import InputError
from svmviz.scene.datasets.catalog import build
from svmviz.scene.settings.configure import with_type


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
@pytest.mark.parametrize("count", [2, 3, 7])
@pytest.mark.parametrize("seed", range(5))
def test_class_metrics_agree_with_scikit_learn(count, seed):
    random = np.random.default_rng(seed)
    truth, predicted = random.integers(count, size=(2, 14))
    options = {"average": "binary" if count == 2 else "macro", "zero_division": 0}
    expected = {
        metrics.ACCURACY: reference.accuracy_score(truth, predicted),
        metrics.BALANCED_ACCURACY: reference.balanced_accuracy_score(truth, predicted),
        metrics.F1: reference.f1_score(truth, predicted, **options),
        metrics.PRECISION: reference.precision_score(truth, predicted, **options),
        metrics.RECALL: reference.recall_score(truth, predicted, **options),
    }
    for metric, value in expected.items():
        assert metric.score(truth, predicted) == pytest.approx(value), metric.name


def test_area_under_roc_counts_ties_as_scikit_learn_does():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=200)
    values = np.rint(truth + random.normal(size=200))
    area = METRICS["auc"].score(truth, truth, values)
    assert area == pytest.approx(reference.roc_auc_score(truth, values))


def test_area_under_roc_has_no_value_on_rows_of_one_class():
    ones = np.ones(3, int)
    assert math.isnan(METRICS["auc"].score(ones, ones, np.arange(3.0), np.array([0, 1])))


def test_f1_stays_a_mean_over_classes_when_the_rows_lack_one_of_three():
    truth, predicted = np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1])
    score = METRICS["f1"].score(truth, predicted, classes=np.arange(3))
    assert score == pytest.approx(reference.f1_score(truth, predicted, average="macro"))


def test_regression_metrics_agree_with_scikit_learn():
    truth, predicted = np.random.default_rng(0).normal(size=(2, 50))
    error = reference.mean_squared_error(truth, predicted)
    assert METRICS["r2"].score(truth, predicted) == pytest.approx(
        reference.r2_score(truth, predicted)
    )
    assert METRICS["rmse"].score(truth, predicted) == pytest.approx(math.sqrt(error))


def test_the_default_is_balanced_accuracy_only_for_weighted_or_uneven_classes():
    moons = build("moons")
    weighted = replace(moons, classes=(moons.classes[0], replace(moons.classes[1], weight=3.0)))
    assert default_metric(moons).name == "accuracy"
    assert default_metric(build("sine")).name == "r2"
    for scene in (weighted, replace(moons, balanced=True), build("imbalanced")):
        assert default_metric(scene).name == "balanced-accuracy"


@pytest.mark.parametrize(
    ("dataset", "name", "reason"),
    [
        ("three-classes", "auc", "exactly two classes"),
        ("moons", "r2", "scores regression"),
        ("sine", "f1", "scores classes"),
    ],
)
def test_a_metric_that_does_not_suit_the_scene_is_refused_with_the_reason(dataset, name, reason):
    with pytest.raises(InputError, match=reason):
        choose_metric(build(dataset), name)


def test_a_one_class_model_has_no_metrics():
    assert metrics_for(with_type(build("moons"), "one-class")) == ()
