"""Which columns become the features and the label, and the options that choose them."""

import io
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from svmviz.cli import main
from svmviz.formats.options import Options
from svmviz.formats.source import open_source, open_table
from svmviz.formats.tables.choosing.guessing import guess_roles
from svmviz.formats.tables.loading import load_table
from svmviz.formats.tables.matching import Wanted, match_columns
from svmviz.formats.tables.questions import ChoiceNeededError
from svmviz.scene.inputs.columns import Column

HARD = "--kernel linear -C inf"


@pytest.fixture(autouse=True)
def among_the_inputs(monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1] / "inputs")


@pytest.fixture
def fit(capsys):
    def run(line):
        status = main(["fit", *shlex.split(line), "--json"])
        out, error = capsys.readouterr()
        assert status == 0, error
        return json.loads(out)

    return run


@pytest.fixture
def refusal(capsys):
    def run(line):
        assert main(["fit", *shlex.split(line)]) == 2
        return capsys.readouterr().err

    return run


def guessed(text, **options):
    """The label or target, the features, and whether the guess is sure."""
    table = load_table(text, Options()).table
    roles, sure = guess_roles(table, Options(**options))
    predicted = roles.target if roles.task == "regress" else roles.label
    return table.name(predicted), [table.name(k) for k in roles.features], sure


def csv(rows=30, **columns):
    lines = (",".join(str(cell(k)) for cell in columns.values()) for k in range(rows))
    return "\n".join([",".join(columns), *lines])


def measured(k):
    return (k * 37 % 101) / 8 + 0.01


def test_an_id_is_no_part_of_the_components(fit):
    report = fit("id-in-pca.csv --pca --label class")
    assert report["features"] == ["a", "b", "c"]
    assert [name[:9] for name in report["axes"]] == ["PC 1 (97%", "PC 2 (2% "]


def test_a_row_counter_is_no_axis(fit):
    report = fit("observation-as-axis.csv")
    assert (report["features"], report["label"]) == (["temp"], "failed")


def test_a_table_of_unique_values_asks_and_suggests_regression(refusal):
    assert "--type svr --y Pay" in refusal("one-row-per-class.csv")
    assert guessed(Path("one-row-per-class.csv").read_text()) == ("Pay", ["Grade"], False)
    assert "every row" in refusal("one-row-per-class.csv --label Role")


def test_two_plausible_labels_are_named_with_the_likelier_first(refusal):
    assert "--label Stayed. It could be Stayed, Gate." in refusal("guest-list.csv")
    guess = guessed(Path("guest-list.csv").read_text())
    assert guess == ("Stayed", ["Age", "Price", "Gate"], False)
    scene = open_source("guest-list.csv", Options(label="Stayed")).scene
    assert scene.columns[scene.name_column].name == "GuestId"


def test_words_in_front_do_not_settle_the_label_beside_a_last_column_of_two_values(refusal):
    assert "It could be shift, left." in refusal("category-axis.csv")


def test_regression_predicts_the_target_from_all_the_rest(fit):
    report = fit("target-last.csv --type svr")
    assert (report["features"], report["label"]) == (["ads", "mail", "calls"], "target")


def test_a_class_is_a_feature_of_regression_unless_the_table_is_x_y_and_class():
    columns = {"a": measured, "mass": measured, "species": lambda k: "uv"[k % 2]}
    assert guessed(csv(**columns), type="svr") == ("mass", ["a"], True)
    wider = csv(b=measured, **columns)
    assert guessed(wider, type="svr", y="mass") == ("mass", ["b", "a", "species"], True)


def test_the_target_is_no_part_of_the_components(fit):
    report = fit("pca-regression.csv --type svr --pca --y revenue")
    assert (report["features"], report["label"]) == (["ads", "mail", "calls"], "revenue")


def test_a_libsvm_label_is_the_target_of_regression():
    scene = open_source("squares.libsvm", Options(type="svr")).scene
    assert scene.xy.tolist() == [[k, k * k] for k in range(1, 11)]


def test_one_feature_is_enough(fit):
    report = fit(f"one-feature.csv {HARD}")
    assert (*report["w"], report["intercept"], report["margin_width"]) == approx((1, -2, 2))


def test_a_date_or_a_category_can_be_an_axis():
    scene = open_source("dates.csv", Options(type="svr")).scene
    assert len(scene.points) == 8 and scene.axis_columns[0].show(scene.xy[1, 0]) == "2021-02-01"
    scene = open_source("category-axis.csv", Options(x="shift", y="age", label="left")).scene
    assert len(scene.points) == 6 and scene.axis_columns[0].words == ("day", "night")


def test_a_separate_test_set_is_scored(fit):
    assert fit(f"split-train.csv --test split-test.csv {HARD}")["test_accuracy"] == 0.75


def test_a_test_set_is_matched_by_name_and_word_or_else_by_position(fit, refusal, tmp_path):
    test = tmp_path / "test.csv"
    line = f"split-train.csv --test '{test}' {HARD}"
    for text in ("c,b,a\nv,0,3.5\nv,1,5\nv,0,0\n", "3.5,0,v\n5,1,v\n0,0,v\n"):
        test.write_text(text)
        assert fit(line)["test_accuracy"] == approx(2 / 3)
    test.write_text("a,c\n3.5,v\n5,v\n")
    assert "test.csv: The column b is missing" in refusal(line)
    test.write_text("a,b,c\n3.5,0,w\n5,1,v\n")
    assert "no class w" in refusal(line)


def test_matching_keeps_known_categories_in_place_and_reports_the_unseen():
    columns = (Column("age"), Column("shift", "category", ("day", "night")), Column("unused"))
    table = load_table("shift,age\nNight,30\ndawn,40\n,50\n", Options()).table
    matched = match_columns(table, Wanted(columns, features=(0, 1)))
    np.testing.assert_array_equal(matched.values[:, :2], [[30, 1], [40, 2], [50, np.nan]])
    assert matched.unseen == {"shift": ("dawn",)}


def test_a_table_with_a_column_for_each_point_is_turned_on_request(fit, refusal):
    assert "--transpose" in refusal("transposed.csv")
    report = fit(f"transposed.csv --transpose {HARD}")
    assert report["n_points"] == 5
    assert (*report["w"], report["intercept"]) == approx((0.2051, 0.3077, -1.872), abs=5e-4)


def test_labels_may_be_in_a_file_of_their_own(fit):
    report = fit(f"apart-x.txt --labels apart-y.txt {HARD}")
    assert (*report["w"], report["intercept"]) == approx((1, 0, -2))


def test_a_table_comes_from_standard_input(fit, monkeypatch):
    data = io.BytesIO(Path("one-feature.csv").read_bytes())
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(data))
    assert fit("-")["n_points"] == 5


def test_the_positive_class_sets_the_sign_of_f(fit):
    assert fit(f"one-feature.csv --positive=-1 {HARD}")["w"] == approx([-1])


@pytest.mark.parametrize(
    ("options", "features"),
    [
        ("--features 3,Price", ["Age", "Price"]),
        ("--features 3-6 --exclude Booking", ["Age", "Price", "Gate"]),
        ("--exclude gate", ["Age", "Price"]),
        ("--features GuestId,Age", ["GuestId", "Age"]),
        ("--x Price --y Age", ["Price", "Age"]),
        ("--features Age,Price,Gate --x Price --y Age", ["Age", "Price", "Gate"]),
    ],
)
def test_options_choose_the_features(fit, options, features):
    report = fit(f"guest-list.csv --label Stayed {options}")
    assert report["features"] == features
    if "--x" in options:
        assert report["axes"] == ["Price", "Age"]


@pytest.mark.parametrize(
    ("options", "count"),
    [("", 2), ("--x 1", 2), ("--features 1-4", 4), ("--exclude 1", 3), ("--pca", 4)],
)
def test_options_choose_among_a_built_in_datasets_columns(fit, options, count):
    assert len(fit(f"iris {options}")["features"]) == count


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("iris --label 1", "--label"),
        ("iris --encoding utf-8", "--encoding"),
        ("iris --positive setosa", "two classes"),
        ("moons --features 1", "--features"),
        ("moons --type one-class --class-weight balanced", "--class-weight"),
        ("split-train.csv --sheet A", "--sheet"),
        ("points.npy --encoding cp1252", "--encoding"),
        ("split-train.csv --seed 0", "--seed"),
        ("split-train.csv --pca --x a", "--pca"),
        ("split-train.csv --features a --x b", "not among"),
        ("split-train.csv --features a,c --label c", "different columns"),
        ("split-train.csv --features 2-9", "range"),
        ("split-train.csv --positive w", "no class w"),
        ("split-train.csv --test split-test.csv --test-share 0.5", "--test-share"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_an_error(refusal, line, words):
    assert words in refusal(line)


def test_a_numeric_target_is_preferred_to_a_feature_of_two_values():
    for name in ("target", "charges"):
        text = csv(age=measured, sex=lambda k: k % 2, bmi=measured, **{name: measured})
        assert guessed(text) == (name, ["age", "sex", "bmi"], False)
        with pytest.raises(ChoiceNeededError, match=f"--type svr --y {name}"):
            open_table(text, "", Options())


@pytest.mark.parametrize(
    ("name", "is_feature"),
    [("Person", False), ("user_id", False), ("", False), ("day", True), ("x1", True)],
)
def test_a_first_column_that_counts_is_a_feature_only_if_it_measures(name, is_feature):
    text = csv(**{name: lambda k: k + 1}, acid=measured, b=measured, c=lambda k: "uv"[k % 2])
    assert guessed(text) == ("c", [name, "acid", "b"] if is_feature else ["acid", "b"], True)


def test_an_exported_table_does_not_train_on_its_own_results(fit, tmp_path):
    assert main(["export", "moons", "-o", str(tmp_path / "moons.csv")]) == 0
    assert fit(f"'{tmp_path / 'moons.csv'}'")["features"] == ["x", "y"]


def test_fit_names_what_it_uses_leaves_out_and_skips(fit, capsys, tmp_path):
    path = tmp_path / "gaps.csv"
    path.write_text(
        csv(
            a=lambda k: "" if k < 3 else measured(k),
            b=measured,
            rare=lambda k: measured(k) if k < 5 else "",
            kind=lambda k: "uv"[k % 2],
        )
    )
    assert main(["fit", str(path)]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert "3 rows skipped for a missing value (3 in a) Label kind Features a, b" in text
    assert "Left out as mostly empty: rare." in text
    assert fit(f"'{path}' --missing fill")["n_points"] == 30
