import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring.folds import fold_rows, folds
from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.formats.source import open_source


def wine(tmp_path, **options):
    x, y = load_wine(return_X_y=True)
    header = ",".join([*(f"f{k}" for k in range(13)), "class"])
    path = tmp_path / "wine.csv"
    np.savetxt(path, np.column_stack([x, y]), "%g", ",", header=header, comments="")
    return open_source(str(path), Options(label="class", **options)).scene


def test_folds_are_stratified_and_leave_out_the_test_points(tmp_path):
    scene = wine(tmp_path, test_share=0.3)
    rows = scene.training_rows
    theirs = StratifiedKFold(5, shuffle=True, random_state=1).split(rows, scene.places[rows])
    for fold, (kept, held), (their_kept, their_held) in zip(
        folds(scene, 5), fold_rows(scene, 5), theirs, strict=True
    ):
        assert kept.tolist() == rows[their_kept].tolist()
        assert held.tolist() == rows[their_held].tolist()
        assert fold.points.ids[fold.points.test].tolist() == scene.points.ids[held].tolist()
        assert len(fold.points) == len(rows)


def test_scaling_and_components_are_learned_inside_each_fold(tmp_path):
    scene = wine(tmp_path, pca=True)
    for fold, (kept, _) in zip(folds(scene, 3), fold_rows(scene, 3), strict=True):
        scaled = StandardScaler().fit_transform(scene.points.features[kept])
        theirs = PCA(2).fit_transform(scaled) * np.sqrt(1 - 1 / len(kept))
        assert np.abs(fold.variables[kept]) == pytest.approx(np.abs(theirs))
        assert fold.settings.gamma == fold.auto_gamma != scene.auto_gamma
    scene = wine(tmp_path)
    for fold in folds(scene, 3):
        assert fold.x[fold.training_rows].mean(axis=0) == pytest.approx(0, abs=1e-12)
        assert fit_scene(fold).wrong[fold.points.test].mean() < 0.1


def test_as_many_folds_as_rows_leave_one_out(tmp_path):
    scene = wine(tmp_path)
    held = [fold.points.test.nonzero()[0].tolist() for fold in folds(scene, 178)]
    assert held == [[row] for row in range(178)]


@pytest.mark.parametrize(("count", "message"), [(1, "at least 2"), (49, "48 training points")])
def test_a_count_that_the_data_does_not_allow_is_refused_at_once(tmp_path, count, message):
    with pytest.raises(InputError, match=message):
        folds(wine(tmp_path), count)
