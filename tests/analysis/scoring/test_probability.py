from dataclasses import replace

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring import probability
from svmviz.analysis.scoring.folds import fold_rows
from svmviz.analysis.scoring.probability import calibrate
from svmviz.errors import InputError
from svmviz.scene import edits
from svmviz.scene.datasets.catalog import build
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.scene import Category, Scene, Split
from svmviz.scene.settings import configure
from svmviz.scene.table import with_table
from svmviz.svm.calibration import coupled, fit_sigmoid


def table(data):
    count = data.data.shape[1]
    classes = tuple(Category(key, str(name)) for key, name in enumerate(data.target_names))
    columns = tuple(Column(f"c{k}") for k in range(count))
    choice = Choice(tuple(range(count)))
    scene = with_table(Scene(classes=classes), columns, data.data, data.target, choice)
    return configure.with_settings(scene, kernel="rbf", gamma=0.03, C=1.0)


@pytest.mark.parametrize("balanced", [False, True])
def test_two_classes_get_the_probabilities_of_scikit_learn_on_the_same_folds(balanced):
    data = load_breast_cancer()
    scene = replace(table(data), balanced=balanced)
    svm = SVC(gamma=0.03, class_weight="balanced" if balanced else None)
    theirs = CalibratedClassifierCV(
        make_pipeline(StandardScaler(), svm), cv=fold_rows(scene, 5), ensemble=False
    ).fit(data.data, data.target)
    ours = calibrate(fit_scene(scene)).probabilities(scene.x)
    assert ours == pytest.approx(theirs.predict_proba(data.data), abs=0.002)


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_three_classes_get_nearly_the_probabilities_of_libsvm_which_draws_other_folds():
    data = load_wine()
    scene = table(data)
    theirs = SVC(gamma=0.03, probability=True, random_state=0).fit(scene.x, data.target)
    ours = calibrate(fit_scene(scene)).probabilities(scene.x)
    assert ours.sum(axis=1) == pytest.approx(1)
    assert ours == pytest.approx(theirs.predict_proba(scene.x), abs=0.06)


def test_coupling_recovers_the_probabilities_that_gave_the_pairs():
    truth = np.random.default_rng(0).dirichlet(np.ones(4), 20)
    pairs = [truth[:, j] / (truth[:, i] + truth[:, j]) for i in range(4) for j in range(i + 1, 4)]
    assert coupled(np.array(pairs), 4) == pytest.approx(truth)


def test_test_rows_play_no_part_in_the_calibration():
    scene = configure.with_split(build("moons", noise=0.3), Split(0.3))
    ids = scene.points.ids[scene.points.test]
    changed = edits.relabel_points(edits.move_points(scene, ids, np.ones((len(ids), 2))), ids, 0)
    assert calibrate(fit_scene(changed)).sigmoids == calibrate(fit_scene(scene)).sigmoids


def test_a_class_with_too_few_points_is_named():
    scene = edits.add_class(build("moons"), "rare")
    scene = edits.add_points(scene, np.array([[3.0, 3.0], [3.1, 3.0]]), 2)
    with pytest.raises(InputError, match=r"at least 5 training points .* class rare has 2"):
        calibrate(fit_scene(scene))


def test_a_class_without_points_has_no_column():
    scene = edits.add_class(build("moons"), "empty")
    calibration = calibrate(fit_scene(scene))
    assert calibration.classes.tolist() == [0, 1]
    assert calibration.probabilities(scene.x).shape == (len(scene.points), 2)


def test_only_a_classifier_gives_probabilities():
    with pytest.raises(InputError, match="Only a classifier"):
        calibrate(fit_scene(configure.with_type(build("moons"), "one-class")))


@pytest.mark.parametrize("values", [np.zeros(40), np.repeat([-1.0, 1.0], [10, 30])])
def test_an_f_that_tells_nothing_gives_the_share_of_the_class(values):
    sigmoid = fit_sigmoid(values, np.arange(40) < 10)
    assert sigmoid(np.array([-9.0, 9.0])) == pytest.approx(0.25, abs=0.01)


def test_a_large_table_is_calibrated_on_one_fold(monkeypatch):
    fit, trained = fit_scene(build("moons", count=21_000, noise=0.1)), []

    def counting(scene, **options):
        trained.append(scene)
        return fit_scene(scene, **options)

    monkeypatch.setattr(probability, "fit_scene", counting)
    chances = calibrate(fit).probabilities(fit.scene.x)[:, 1]
    assert len(trained) == 1
    assert chances.mean() == pytest.approx(0.5, abs=0.01)
