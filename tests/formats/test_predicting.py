"""Using a model on other rows: `svmviz predict`, a test file and the script's pipeline."""

import csv
import io
import json
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM

from svmviz.analysis import prediction
from svmviz.analysis.fit import fit_scene
from svmviz.cli import main
from svmviz.formats.exports.script import sklearn_script
from svmviz.formats.options import Options
from svmviz.formats.scenes import scene_file
from svmviz.formats.source import open_source
from svmviz.scene.scene import Saved
from svmviz.scene.settings.threshold import with_threshold
from svmviz.svm.settings import Settings
from svmviz.svm.train import train
from tests.support import built

NUMBERS, WORDS = ["age", "pay", "hours"], ["site", "shift"]
FEATURES = "--features site,age,shift,pay,hours"
TIGHT = {"gamma": 0.2, "tol": 1e-9}
PEERS = {
    "--label left": SVC(**TIGHT),
    "--label grade": SVC(break_ties=True, **TIGHT),
    "--label left --type nu-svc": NuSVC(**TIGHT),
    "--label left --type logistic": LogisticRegression(solver="newton-cholesky", tol=1e-10),
    "--label grade --type logistic": LogisticRegression(solver="newton-cholesky", tol=1e-10),
    "--type one-class": OneClassSVM(**TIGHT),
    "--y score --type svr": SVR(C=10, **TIGHT),
    "--y score --type nu-svr": NuSVR(C=10, **TIGHT),
}


def staff(count, seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "site": random.choice(["east", "north", "west"], count, p=[0.2, 0.5, 0.3]),
            "age": random.normal(40, 9, count),
            "shift": random.choice(["day", "night"], count, p=[0.7, 0.3]),
            "pay": random.normal(3000, 700, count),
            "hours": random.normal(35, 4, count),
        }
    )
    score = table.age / 9 - table.pay / 700 + (table.site == "east") + random.normal(0, 0.5, count)
    table["score"] = 100 + 20 * score
    table["left"] = np.where(score > 0.3, "yes", "no")
    table["grade"] = np.array(["a1", "b2", "c3"])[np.digitize(score, [-0.3, 1])]
    table.loc[::11, "pay"] = np.nan
    table.loc[::13, "site"] = np.nan
    return table


TRAINING, NEW = staff(150, 1), staff(60, 2)
NEW.loc[1, "site"] = "south"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    TRAINING.to_csv("train.csv", index=False)
    NEW[NEW.columns[::-1]].to_csv("new.csv", index=False)


@pytest.fixture
def predict(capsys, tmp_path):
    """Gives the rows that the command prints, and its notes. `text` becomes rows.csv."""

    def run(line, text=None, status=0):
        if text is not None:
            (tmp_path / "rows.csv").write_text(text, encoding="utf-8")
        capsys.readouterr()
        assert main(["predict", *line.split()]) == status
        out, notes = capsys.readouterr()
        return list(csv.reader(io.StringIO(out))), notes

    return run


def column(rows, name):
    return [row[rows[0].index(name)] for row in rows[1:]]


def numbers(rows, name="f"):
    return np.array(column(rows, name), float)


def script_of(line):
    assert main(["export", *line.split(), "-o", "model.py"]) == 0
    return runpy.run_path("model.py")


def standardizing(values):
    """As StandardScaler, but dividing by n − 1."""
    mean, spread = values.mean(axis=0), values.std(axis=0, ddof=1)
    return FunctionTransformer(lambda rows: (rows - mean) / spread)


def filling_and_scaling():
    filled = SimpleImputer(strategy="median").fit_transform(TRAINING[NUMBERS])
    return [SimpleImputer(strategy="median"), standardizing(filled)]


@pytest.mark.parametrize("options", PEERS)
def test_the_command_and_the_script_agree_with_a_scikit_learn_pipeline(predict, options):
    line = f"train.csv {FEATURES} --missing fill {options}"
    line += "" if "logistic" in options else " --gamma 0.2"
    rows, _ = predict(f"{line} new.csv")
    script = script_of(line)
    encoder = OneHotEncoder(
        categories=[["east", "north", "west"], ["night"]], handle_unknown="ignore"
    )
    words = make_pipeline(SimpleImputer(strategy="most_frequent"), encoder)
    steps = [("n", make_pipeline(*filling_and_scaling()), NUMBERS), ("w", words, WORDS)]
    peer = make_pipeline(ColumnTransformer(steps), clone(PEERS[options]))
    ours = column(rows, "predicted")
    if "svr" in options:
        mean, spread = TRAINING.score.mean(), TRAINING.score.std()
        peer.fit(TRAINING, (TRAINING.score - mean) / spread)
        ours = np.array(ours, float)
        assert ours == approx(peer.predict(NEW) * spread + mean, abs=0.01)
        assert script["predict"](NEW) == approx(ours, abs=1e-7)
        assert script["pipeline"].predict(NEW) == approx(ours, abs=0.01)
    elif "one-class" in options:
        signs = [{"inside": 1, "outlier": -1}[answer] for answer in ours]
        assert signs == peer.fit(TRAINING).predict(NEW).tolist()
        assert signs == script["predict"](NEW).tolist() == script["pipeline"].predict(NEW).tolist()
    else:
        peer.fit(TRAINING, TRAINING[options.split()[1]])
        assert ours == peer.predict(NEW).tolist() == script["predict"](NEW)
        assert ours == [script["CLASSES"][place] for place in script["pipeline"].predict(NEW)]
    assert ("f" in rows[0]) == ("grade" not in options)
    if "f" in rows[0] and "svr" not in options:
        assert numbers(rows) == approx(peer.decision_function(NEW), abs=1e-4)


def test_principal_components_are_part_of_the_pipeline(predict):
    line = "train.csv --features age,pay,hours --pca --missing fill --label left --gamma 0.2"
    line += " --no-standardize"
    rows, _ = predict(f"{line} new.csv")
    peer = make_pipeline(*filling_and_scaling(), PCA(2), SVC(**TIGHT))
    peer.fit(TRAINING[NUMBERS], TRAINING.left)
    assert numbers(rows) == approx(peer.decision_function(NEW[NUMBERS]), abs=1e-4)
    assert script_of(line)["decision_function"](NEW) == approx(numbers(rows), abs=1e-9)


@pytest.mark.parametrize(
    "options",
    [
        "--features age,pay,hours --pca --type svr --y score",
        "--features site,shift --label left",
        "--features age --label left",
        "--x pay --y age --label left",
        f"{FEATURES} --label left --kernel laplacian",
        f"{FEATURES} --label left --kernel linear --no-standardize",
        "--features shift,age --label left --kernel poly --degree 2 --gamma 0.5 --no-standardize",
    ],
)
def test_the_script_takes_lists_of_raw_values(predict, options):
    NEW.dropna().to_csv("whole.csv", index=False)
    rows, _ = predict(f"train.csv whole.csv {options}")
    script = script_of(f"train.csv {options}")
    raw = NEW.dropna()[script.get("FEATURES") or script["AXES"]].to_numpy().tolist()
    assert script.get("decision_function", script["predict"])(raw) == approx(
        numbers(rows), abs=1e-6
    )


def test_the_script_refuses_a_gap_that_the_model_does_not_fill():
    with pytest.raises(ValueError, match="no value for site"):
        script_of(f"train.csv {FEATURES} --label left")["predict"](NEW)


def test_the_script_reads_dates_and_keeps_odd_names_as_text(predict, tmp_path):
    name, word = "'''\"\"\" $rows \\", '"); raise SystemExit #猫'
    table = pd.DataFrame({name: [word, "plain"] * 6, "y": list("aabbab") * 2})
    table["day"] = pd.date_range("2024-01-01", periods=12, freq="5D").astype(str)
    table.to_csv("odd.csv", index=False)
    rows, _ = predict("odd.csv odd.csv --label y --features 1,3")
    script = script_of("odd.csv --label y --features 1,3")
    assert script["decision_function"](table) == approx(numbers(rows), abs=1e-9)


@pytest.mark.parametrize("kind", ["c-svc", "logistic"])
def test_a_saved_scene_is_the_model_with_its_threshold_and_its_edits(predict, tmp_path, kind):
    options = Options(label="left", features="site,age,pay", missing="fill", type=kind)
    scene = with_threshold(open_source("train.csv", options).scene, 0.6)
    scene = replace(scene, points=scene.points.first(90))  # The scaling stays that of all the rows.
    scene_file.save(tmp_path / "model.svmviz", Saved(scene))
    fit = fit_scene(scene)
    rows, _ = predict("model.svmviz train.csv")
    assert numbers(rows)[:90] == approx(fit.values)
    answers = column(rows, "predicted")
    assert answers == np.where(numbers(rows) > 0.6, "yes", "no").tolist()
    assert answers != np.where(numbers(rows) > 0, "yes", "no").tolist()
    (tmp_path / "model.py").write_bytes(sklearn_script(fit))
    script = runpy.run_path("model.py")
    assert script["predict"](TRAINING) == answers
    assert [script["CLASSES"][place] for place in script["pipeline"].predict(TRAINING)] == answers


def test_cells_come_out_as_they_went_in_and_formulas_stay_text(predict):
    text = 'id,x,y,note\n007,1.50,-2e0,NA\n12345678901234567890,+3,2,"two  ""lines""\nhere"\n'
    rows, _ = predict("two-lines rows.csv", text + "3,-.5,1,=1+1\n4,1,1,-2-1\n5,1,1,@a\n")
    assert rows[0] == ["id", "x", "y", "note", "predicted", "f"]
    assert [row[:4] for row in rows[:3]] == list(csv.reader(io.StringIO(text)))
    assert rows[3][1] == "-.5"
    assert column(rows, "note")[2:] == ["'=1+1", "'-2-1", "'@a"]


def test_a_row_that_cannot_be_predicted_stays_with_empty_cells(predict):
    rows, notes = predict("two-lines rows.csv", "x,y\n1,2\n,3\nNA,NA\n\n2,oops\n1e99,1\n4,5\n")
    assert [row[0] for row in rows[1:]] == ["1", "", "NA", "2", "1e99", "4"]
    assert [row[2:] == ["", ""] for row in rows[1:]] == [False, True, True, True, True, False]
    assert "4 rows cannot be predicted" in notes and "Line 6: “oops” in y" in notes


def test_a_mistyped_number_is_not_filled_as_if_it_were_a_gap(predict):
    line = "train.csv rows.csv --features age,pay --label left --missing fill"
    rows, _ = predict(line, "age,pay\n30,\n31,3O00\n32,3000\n33,2000\n")
    assert [bool(cell) for cell in column(rows, "f")] == [True, False, True, True]


def test_missing_columns_are_named_and_unseen_words_reported(predict):
    line = f"train.csv {FEATURES} --label left"
    _, error = predict(f"{line} rows.csv", "site,age,hours\neast,1,2\n", status=2)
    assert "rows.csv: The columns shift, pay are missing" in error
    for more in ("", "--test new.csv"):  # A word of the test set is no more known to the model.
        assert "never seen “south” in site (1 row)" in predict(f"{line} new.csv {more}")[1]


def test_columns_without_a_header_go_by_position(predict):
    expected = numbers(predict("iris --point 5,1.5 --type one-class")[0])
    for text in ("5,1.5\n", "6,3,5,1.5\n", "6,3,5,1.5,setosa\n"):
        assert numbers(predict("iris rows.csv --type one-class", text)[0]) == approx(expected)
    assert "no header" in predict("iris rows.csv", "6,5,1.5\n6,4,1.5\n", status=2)[1]


@pytest.mark.parametrize("text", ["x\n-1.5\n\n2\n", "-1.5\nNA\n2\n"])
def test_a_model_of_one_feature_takes_a_file_of_one_column(predict, text):
    expected = fit_scene(built("sine")).decide(np.array([[-1.5, 0], [2, 0]]))
    first, gap, last = column(predict("sine rows.csv", text)[0], "predicted")
    assert [float(first), float(last)] == approx(expected) and gap == ""


def test_a_typed_point_may_be_negative_or_hold_words(predict):
    rows, _ = predict("moons --point -3,2")
    assert rows[0] == ["x", "y", "predicted", "f"]
    assert numbers(rows) == approx(fit_scene(built("moons")).decide(np.array([[-3.0, 2]])))
    line = "train.csv --features site,age --label left"
    assert (
        predict(f"{line} --point east,50")[0] == predict(f"{line} rows.csv", "site,age\neast,50")[0]
    )


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("moons", "either a file"),
        ("moons new.csv --point 1,2", "either a file"),
        ("moons --point 1,2,3", "needs 2 values"),
        ("moons --point 1,a", "usable value"),
        ("sine --point 1 --probability", "Only a classifier"),
        ("train.csv new.csv --label left -o new.csv", "would replace"),
        ("train.csv new.csv --label left -o train.csv", "would replace"),
    ],
)
def test_bad_requests_are_refused(predict, line, reason):
    rows, error = predict(line, status=2)
    assert reason in error and not rows


def test_probabilities_have_a_column_for_each_class(predict, tmp_path):
    predict(f"train.csv new.csv {FEATURES} --label grade --probability -o out.csv")
    table = pd.read_csv("out.csv")
    assert list(table.columns[-4:]) == ["predicted", "p_a1", "p_b2", "p_c3"]
    assert table.p_a1.isna().equals(NEW.isna().any(axis=1))
    table = table.dropna()
    assert table.filter(like="p_").sum(axis=1).to_numpy() == approx(1)
    assert np.mean(table.filter(like="p_").idxmax(axis=1) == "p_" + table.predicted) > 0.85


@pytest.mark.parametrize("first", [0, 1])
def test_a_libsvm_file_has_zeros_for_features_that_it_never_mentions(predict, tmp_path, first):
    a, b, c = first, first + 1, first + 2
    (tmp_path / "a.svm").write_text(
        f"1 {a}:1 {b}:2\n1 {b}:3 {c}:1\n2 {b}:-2 {c}:2\n2 {a}:2 {b}:-3\n"
    )
    (tmp_path / "b.svm").write_text(f"1 {b}:2.5\n2 {b}:-2.5\n")
    line = "a.svm --kernel linear"
    assert numbers(predict(f"{line} b.svm")[0])[:1] == approx(
        numbers(predict(f"{line} --point 0,2.5,0")[0])
    )
    scene = open_source("a.svm", Options(test=tmp_path / "b.svm")).scene
    assert scene.points.features[scene.points.test].tolist() == [[0, 2.5, 0], [0, -2.5, 0]]


def test_a_test_file_leaves_the_settings_of_a_saved_scene_alone(capsys):
    settings = "--label left --gamma 0.7 --no-standardize"
    main(f"fit train.csv {FEATURES} {settings} --save m.svmviz".split())
    capsys.readouterr()
    main(["fit", "m.svmviz", "--test", "new.csv", "--json"])
    report = json.loads(capsys.readouterr().out)
    assert (report["settings"]["gamma"], report["settings"]["standardize"]) == (0.7, False)
    assert "test_accuracy" in report


@pytest.mark.parametrize("features", [4, 25])
@pytest.mark.parametrize("kernel", ["rbf", "laplacian", "poly", "sigmoid"])
@pytest.mark.parametrize("kind", ["c-svc", "nu-svc"])
def test_sharing_kernel_values_gives_each_machines_own_f(kind, kernel, features):
    x, y = make_classification(
        1300, features, n_informative=4, n_redundant=0, n_classes=4, random_state=1
    )
    model = train(Settings(type=kind, kernel=kernel, gamma=0.02), x[:150], y[:150], None)
    own = np.array([machine.function(x) for machine in model.machines])
    assert model.values(x) == approx(own, abs=1e-9 * np.abs(own).max())


def test_predicting_in_batches_changes_nothing(monkeypatch):
    fit = fit_scene(built("moons"))
    monkeypatch.setattr(prediction, "_MOST_CELLS", 14)
    answers = prediction.predict(fit, fit.scene.points.features)
    assert answers.f == approx(fit.values) and (answers.places == fit.predicted).all()
