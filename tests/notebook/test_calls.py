"""plot, explain and load, called as from a script."""

import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy import sparse
from sklearn import preprocessing, svm
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline

import svmviz
from svmviz.analysis.fit import fit_scene
from svmviz.cli import main
from svmviz.errors import InputError
from svmviz.notebook.opening import opened
from svmviz.notebook.processes import PAINTER
from svmviz.notebook.record import Record
from svmviz.scene import edits

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(80, 3)) * [1, 4, 0.5] + [0, 9, -2]
TARGET = X[:, 0] + X[:, 1] / 4 + RANDOM.normal(size=80) / 2
Y = np.where(TARGET > 2.8, 7, 3)
NEW = X[:20] + RANDOM.normal(size=(20, 3))


def record_of(X, y=None, model=None, **keywords):
    """What `show` returns if the window is closed untouched."""
    given = opened(X, y, model, keywords)
    return Record(given.saved, given.origin)


def trees():
    frame = pd.DataFrame(
        {
            "height, m": X[:, 0].astype("float32"),
            7: np.rint(X[:, 1]).astype("int16"),
            "soil": pd.Categorical(["wet", "dry"] * 40, ["wet", "damp", "dry"], ordered=True),
            "region": ["NA", "EU", "eu", "EU"] * 20,
            "pruned": X[:, 2] > -2,
            "planted": pd.date_range("2020-01-01 06:00", periods=80, tz="Europe/Paris"),
        }
    )
    return frame.set_axis([f"tree {k}" for k in range(80)])


def test_importing_the_package_is_light_and_dir_lists_every_name():
    code = (
        "import sys, svmviz\n"
        "names = {'plot', 'explain', 'show', 'load', 'SVC', *svmviz.__all__}\n"
        "assert names <= set(dir(svmviz))\n"
        "assert not {'numpy', 'pandas', 'PySide6', 'numba', 'sklearn'} & set(sys.modules)\n"
        "svmviz.plot('moons'), svmviz.explain('five-points')\n"
        "assert 'PySide6' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_figure_is_the_one_that_the_command_line_draws(tmp_path):
    words = "--kernel poly -C 3 --xlim=-2,3 --no-legend --size 500x400 --overlay band --dark"
    assert main(["render", "moons", *words.split(), "-o", str(tmp_path / "a.png")]) == 0
    keywords = {"xlim": (-2, 3), "legend": False, "size": (500, 400), "overlay": ["band"]}
    svmviz.plot("moons", kernel="poly", C=3, dark=True, **keywords).save(tmp_path / "b.png")
    with Image.open(tmp_path / "a.png") as first, Image.open(tmp_path / "b.png") as second:
        assert np.array_equal(first, second)


def test_an_earlier_figure_is_saved_as_itself_even_after_the_painter_has_ended(tmp_path):
    figure = svmviz.plot(trees(), Y, view="slice", x="height, m")
    svmviz.plot("moons")
    figure.save(tmp_path / "a.svg")
    assert "height, m" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    PAINTER.stop()
    figure.save(tmp_path / "a.pdf")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_the_solution_is_the_one_that_the_command_line_prints(capsys, tmp_path):
    main(["explain", "five-points", "--point", "3,2", "--point=-1,0.5"])
    solution = svmviz.explain("five-points", point=[(3, 2), (-1, 0.5)])
    assert solution._repr_markdown_() + "\n" == capsys.readouterr().out
    solution.save(tmp_path / "a.pdf")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("call", "keyword", "hint"),
    [
        ("plot", "kernal", "Did you mean 'kernel'"),
        ("show", "c", "Did you mean 'C'"),
        ("explain", "title", "belongs to plot"),
    ],
)
def test_a_misspelt_keyword_is_named_with_a_hint(call, keyword, hint):
    with pytest.raises(TypeError, match=f"{keyword}.*{hint}"):
        getattr(svmviz, call)(X, Y, **{keyword: 1})


@pytest.mark.parametrize(
    ("data", "keywords", "message"),
    [
        ((X, Y), {"kernel": "gauss"}, "^kernel: invalid choice"),
        ((X, Y), {"C": [1, 2]}, "C= takes one value"),
        ((X, Y), {"pca": "yes"}, "pca= takes True or False"),
        ((X, Y), {"sheet": "A"}, "^sheet= applies only to a data file"),
        ((X, Y), {"size": (5, 5)}, "Each side"),
        ((X, Y[1:]), {}, "X has 80 rows, but y has 79"),
        ((X, TARGET), {}, 'type="svr"'),
        ((X,), {}, "Give y"),
        ((X[:0], Y[:0]), {}, "no data"),
        (([[1, 2], [3]], [0, 1]), {}, "same length"),
        ((X * [1, np.inf, 1], Y), {}, "too large"),
        ((X[:4], [1, "1", 1, "1"]), {}, "read alike"),
        ((sparse.eye(100_000), Y), {}, "limit"),
    ],
)
def test_bad_input_is_refused_in_the_words_of_python(data, keywords, message):
    with pytest.raises(InputError, match=message):
        svmviz.plot(*data, **keywords)


@pytest.mark.parametrize(
    "steps",
    [
        [svm.SVC()],
        [svm.SVC(gamma="auto", C=4, class_weight={7: 3})],
        [svm.SVC(kernel="poly", degree=2, coef0=1, class_weight="balanced")],
        [svmviz.SVC(kernel="laplacian")],
        [preprocessing.StandardScaler(), svm.SVC()],
        # If ν · n / 2 were whole, a class might have no free vector, and b would not be unique.
        [preprocessing.StandardScaler(with_mean=False), svm.NuSVC(nu=0.54)],
        [preprocessing.MinMaxScaler((-1, 2)), svm.SVC(kernel="poly")],
        [preprocessing.RobustScaler(), svm.SVC()],
        [preprocessing.MaxAbsScaler(), svm.OneClassSVM(nu=0.2)],
        [preprocessing.StandardScaler(), svm.SVR(epsilon=0.3)],
        [svm.NuSVR(C=2)],
    ],
    ids=str,
)
@pytest.mark.parametrize("width", [1, 2, 3])
def test_a_model_that_is_taken_over_has_the_same_f(steps, width):
    steps[-1].set_params(tol=1e-8)
    pipeline = make_pipeline(*steps)
    regresses = "SVR" in type(steps[-1]).__name__
    y = TARGET if regresses else None if isinstance(steps[-1], svm.OneClassSVM) else Y
    ours = record_of(X[:, :width], y, pipeline if len(steps) > 1 else steps[0]).model
    theirs, new = pipeline.fit(X[:, :width], y), NEW[:, :width]
    f = theirs.predict(new) if regresses else theirs.decision_function(new)
    assert ours.decision_function(new) == pytest.approx(f, abs=2e-3, rel=2e-3)
    assert ours.predict(new) == pytest.approx(theirs.predict(new), abs=2e-3)


def test_many_classes_get_the_scores_of_scikit_learn():
    y = np.array(["c", "a", "b"])[np.digitize(TARGET, [1.8, 2.8])]
    ours, theirs = record_of(X, y, svm.SVC()).model, svm.SVC(tol=1e-8).fit(X, y)
    assert ours.decision_function(NEW) == pytest.approx(theirs.decision_function(NEW), abs=1e-4)
    assert list(ours.classes_) == ["a", "b", "c"]
    assert ours.predict_proba(NEW).sum(axis=1) == pytest.approx(1)


def test_a_scaler_learns_nothing_from_test_rows():
    pipeline = make_pipeline(preprocessing.StandardScaler(), svm.SVC(tol=1e-8))
    record = record_of(X[:60], Y[:60], pipeline, test=(X[60:], Y[60:]))
    assert record.test.tolist() == [False] * 60 + [True] * 20
    expected = pipeline.fit(X[:60], Y[:60]).decision_function(NEW)
    assert record.model.decision_function(NEW) == pytest.approx(expected, abs=1e-4)


def test_a_keyword_overrides_the_model():
    settings = record_of(X, Y, svm.SVC(C=5, degree=4), kernel="poly", gamma=2).model.settings
    assert (settings.C, settings.degree, settings.kernel, settings.gamma) == (5, 4, "poly", 2)


def test_gamma_scale_on_the_command_line_is_that_of_scikit_learn(tmp_path):
    main(["fit", "iris", "--gamma", "scale", "--save", str(tmp_path / "a.svmviz")])
    record = svmviz.load(tmp_path / "a.svmviz")
    assert record.model.settings.gamma == pytest.approx(1 / (2 * record.X.to_numpy().var()))


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (svm.SVC(kernel="precomputed"), "precomputed"),
        (svm.SVC(kernel=np.dot), "callable kernel"),
        (svm.LinearSVC(), "LinearSVC"),
        (svm.NuSVC(class_weight="balanced"), "class_weight"),
        (make_pipeline(PCA(), svm.SVC()), "PCA"),
        (make_pipeline(preprocessing.MinMaxScaler(clip=True), svm.SVC()), "clip"),
    ],
)
def test_what_cannot_be_taken_over_is_named(model, name):
    with pytest.raises(InputError, match=f"{name}.* cannot be taken over"):
        svmviz.explain(X, Y, model)


def test_a_dataframe_comes_back_as_it_was_given():
    frame = trees()
    y = pd.Series(pd.Categorical(Y, [7, 3]), frame.index, name="grade")
    record = record_of(frame, y)
    pd.testing.assert_frame_equal(record.X, frame)
    pd.testing.assert_series_equal(record.y, y)
    shuffled = frame[frame.columns[::-1]]
    assert np.array_equal(record.model.predict(shuffled), record.model.predict(frame))


@pytest.mark.parametrize("labels", [[3, 7], [False, True], ["1", "2"], ["No", "no"], [0.5, 2.0]])
def test_labels_keep_their_own_type(labels):
    y = np.array(labels)[(Y == 7).astype(int)]
    record = record_of(X, y)
    assert np.array_equal(record.X, X)
    assert record.y.tolist() == y.tolist()
    assert {repr(each) for each in record.model.predict(X).tolist()} == set(map(repr, labels))


def test_a_name_as_y_is_the_label_or_the_target_or_the_axis():
    frame = pd.DataFrame(X, columns=["a", "b", "c"]).assign(grade=Y)
    assert list(record_of(frame, "grade").X) == ["a", "b", "c"]
    assert list(record_of(frame, "b", type="svr").X) == ["a", "c", "grade"]
    assert list(record_of(frame, "c", x="a", label="grade").X) == ["a", "c"]


def test_a_row_with_a_gap_is_reported_and_kept_in_the_table(capsys):
    frame = pd.DataFrame(X).astype("Float64")
    frame.iloc[4, 1] = pd.NA
    record = record_of(frame, Y)
    assert "1 row skipped" in capsys.readouterr().err
    assert 4 not in record.X.index
    pd.testing.assert_frame_equal(record.table, frame.assign(**{"class": Y}))
    with pytest.raises(InputError, match="position 4"):
        record.model.predict(frame)


def test_a_loaded_model_answers_as_the_window_does(tmp_path):
    given = record_of(trees(), Y, test_share=0.2, positive=3, class_weight={7: 2})
    scene = replace(edits.remove_points(given.saved.scene, np.arange(9)), threshold=0.4)
    Record(replace(given.saved, scene=scene), given.origin).save(tmp_path / "a.svmviz")
    record, fit = svmviz.load(tmp_path / "a.svmviz"), fit_scene(scene)
    again = record_of(record, model=record.model).model
    for model in (record.model, pickle.loads(pickle.dumps(record.model)), again):
        assert model.decision_function(record.X) == pytest.approx(fit.values, abs=1e-6)
        assert np.array_equal(model.predict(record.X), np.array([7, 3])[fit.predicted])


@pytest.mark.parametrize("name", ["two-lines", "sine", "iris", "wine", "diabetes"])
def test_the_model_of_a_built_in_dataset_takes_its_own_x(name):
    record = record_of(name)
    assert record.model.score(record.X, record.y) > 0.5
    assert np.array_equal(record.model.predict(np.array(record.X)), record.model.predict(record.X))
