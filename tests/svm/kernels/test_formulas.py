"""Typed kernels: reading them, refusing mistakes, and what is claimed of their models."""

import runpy
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pytest import approx

from svmviz import SVC
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.grid import on_grid
from svmviz.analysis.picture.surface import surface
from svmviz.analysis.records import Frame
from svmviz.cli.dispatch import run
from svmviz.errors import FormulaError, InputError
from svmviz.formats.exports.script import sklearn_script
from svmviz.formats.scenes import scene_file
from svmviz.scene import edits
from svmviz.scene.scene import Split
from svmviz.scene.settings import configure
from svmviz.svm.kernels.typed import kernel as typed_kernel
from svmviz.svm.kernels.typed.kernel import Typed
from svmviz.svm.kernels.typed.parser import parse_kernel
from svmviz.svm.kernels.typed.tree import FUNCTIONS, Name, Operation, names_in
from svmviz.svm.kernels.typed.writing import as_latex, as_text
from svmviz.svm.settings import Settings
from svmviz.svm.train import train
from tests.support import built

XOR = np.array([[1.0, 1], [-1, -1], [1, -1], [-1, 1]]), np.array([0, 0, 1, 1])
POINTS = np.random.default_rng(0).normal(size=(12, 2))


def typed(formula, **others):
    return Settings(kernel="formula", formula=formula, **others)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("(x·z + 1)²", "(dot+1)^2"),
        ("(<x, z> + 1) ** 2", "(dot+1)^2"),
        ("[xᵀz + 1]^{2}", "(dot+1)^2"),
        ("exp(−γ ‖x − z‖²)", "exp((-gamma)*(dist^2))"),
        ("EXP(-2||x-z||)", "exp((-2)*dist)"),
        ("x₁z₁ + 2 x_2 × z_2", "x1*z1 + 2*x2*z2"),
        ("x1^2 z1^2", "(x1^2)*(z1^2)"),
        ("(1 + x1)(1 + z1)", "(1+x1)*(1+z1)"),
        ("-dist^2", "-(dist^2)"),
        ("(1 + dist)⁻¹", "(1+dist)^(-1)"),
        ("√2 dot - 1 - 1e-1", "((sqrt(2)*dot) - 1) - 0.1"),
    ],
)
def test_what_people_type_is_read_as_they_mean_it(written, meant):
    assert parse_kernel(written) == parse_kernel(meant)


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("(dott + 1)^2", "dott", "Did you mean dot"),
        ("(dot + 1^2", "(", "never closed"),
        ("dot + 1)", ")", "never opened"),
        ("dot + * 2", "*", "missing"),
        ("dot +", "", "missing"),
        ("1/2 dot", "dot", "above or below"),
        ("e^-gamma dist", "dist", "part of the exponent"),
        ("dot 2", "2", "Put a sign"),
        ("dot + 0,5", ",", "decimal"),
        ("dot^(9^9)", "(9^9)", "exponent"),
        ("dot + 1/0", "1/0", "finite"),
        ("min(x1)", "min(x1)", "two values"),
        ("open(dot)", "open", "There is no"),
        ("dot.real", ".", "no meaning"),
        ("(" * 30 + "dot" + ")" * 30, "(", "nest"),
        ("dot+" * 50 + "1", "1", "200 characters"),
        ("2", "2", "must use the point"),
    ],
)
def test_a_mistake_is_marked_where_it_stands(text, marked, words):
    with pytest.raises(FormulaError, match=words) as caught:
        typed(text)
    assert text[caught.value.start : caught.value.stop] == marked


def _operations(operands):
    def of(operators, count):
        return st.builds(Operation, st.sampled_from(operators), st.tuples(*[operands] * count))

    singles = ["negate", *(name for name, each in FUNCTIONS.items() if each.nin == 1)]
    return of([*"+-*/^", "min", "max"], 2) | of(singles, 1)


NAMES = st.sampled_from(["x1", "x2", "z1", "z2", "dot", "dist", "gamma", "e"]).map(Name)
TREES = st.recursive(NAMES | st.sampled_from([0.5, 1.0, 2.0, 3.0]), _operations, max_leaves=6)


def kernel_of(tree):
    """Trees with a constant part that is no number, such as 1 / (1 − 1), are left out."""
    assume(names_in(tree) & {"x1", "x2", "dot", "dist"})
    kernel = Typed(gamma=0.7, text=as_text(tree))
    try:
        parse_kernel(kernel.text)
    except FormulaError as error:
        assert "finite" in error.problem or "exponent must" in error.problem
        assume(False)
    return kernel


@settings(max_examples=200, deadline=None)
@given(TREES)
def test_a_formula_that_is_written_out_reads_back_the_same(tree):
    assert kernel_of(tree).tree == tree
    assert as_latex(tree).count("{") == as_latex(tree).count("}")


@settings(max_examples=200, deadline=None)
@given(TREES)
def test_what_the_rules_claim_of_a_formula_is_true(tree):
    kernel = kernel_of(tree)
    x = POINTS / 2
    matrix = kernel.matrix(x, x)
    assume(np.abs(matrix).max() < 1e50)
    rounding = 1e-9 * max(1, np.abs(matrix).max())
    if kernel.convex:
        assert np.linalg.eigvalsh(matrix)[0] > -rounding
    if np.isfinite(kernel.feature_count(2)):
        features = kernel.features(x.T)
        assert features.T @ features == approx(matrix, abs=rounding)


@pytest.mark.parametrize(
    ("formula", "kernel"), [("exp(-gamma dist^2)", "rbf"), ("(gamma dot + 1)^3", "poly")]
)
@pytest.mark.parametrize("dimensions", [1, 2, 12])
def test_a_typed_copy_of_a_kernel_gives_its_model(formula, kernel, dimensions):
    x = np.random.default_rng(1).normal(size=(50, dimensions))
    y = (x[:, 0] ** 2 > 0.5).astype(np.int64)
    ours = train(typed(formula, gamma=0.3), x, y).machines[0]
    theirs = train(Settings(kernel=kernel, gamma=0.3, coef0=1.0), x, y).machines[0]
    assert ours.verdict.status == "optimal"
    assert ours.function(x + 0.1) == approx(theirs.function(x + 0.1), abs=1e-6)


@pytest.mark.parametrize("formula", ["(dot + 1)^2", "1 + 2 dot + dot^2", "abs(dot + 1)^2"])
def test_xor_has_its_hard_margin_however_the_kernel_is_written(formula):
    machine = train(typed(formula, C=np.inf), *XOR).machines[0]
    assert machine.verdict.status == "optimal"
    assert np.abs(machine.coefficients) == approx([1 / 8] * 4)
    assert machine.margin_width == approx(2 * 2**0.5)


def test_a_power_of_dot_is_solved_in_fractions():
    from svmviz.svm.exact.machine import with_exact_solutions

    model = with_exact_solutions(train(typed("(dot + 1)^2", C=np.inf), *XOR), XOR[1], None)
    assert {abs(each) for each in model.machines[0].solution.coefficients} == {Fraction(1, 8)}


def test_a_polynomial_that_cannot_separate_is_proved_so():
    model = train(typed("x1 z1 + 2 x2 z2", C=np.inf), *XOR)
    assert model.verdict.status == "not-separable"


@pytest.mark.parametrize("kind", ["c-svc", "nu-svc", "one-class", "svr"])
@pytest.mark.parametrize("formula", ["tanh(dot - 1)", "(dot - 1)^2", "-dist^2", "dot - 5"])
def test_a_matrix_that_is_not_semidefinite_is_never_optimal(formula, kind):
    y = POINTS[:, 0] if kind == "svr" else np.arange(12) % 2
    verdict = train(typed(formula, type=kind), POINTS, y).verdict
    assert verdict.status != "optimal"
    assert verdict.status != "local" or "not positive semidefinite" in verdict.message


@pytest.mark.parametrize("change", [{"C": np.inf}, {"solver": "qp"}])
def test_what_needs_convexity_is_refused_by_the_matrix(change):
    with pytest.raises(InputError, match="not positive semidefinite"):
        train(typed("tanh(dot - 1)", **change), *XOR)


def test_a_sample_does_not_prove_a_matrix_semidefinite(monkeypatch):
    monkeypatch.setattr(typed_kernel, "MOST_POINTS_TESTED", 6)
    verdict = train(typed("cos(x1 - z1)"), POINTS, np.arange(12) % 2).verdict
    assert verdict.status == "local"
    assert "too large to test" in verdict.message


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("x1 * z2", "must be symmetric"),
        ("dot + max(x1 - 50, 0)", "must be symmetric"),
        ("log(dot)", r"log\(x · z\) is not a number at x = .*: x · z is"),
        ("1 / dist", "divides by 0"),
        ("exp(dot)", "overflows"),
    ],
)
def test_a_formula_without_a_usable_value_says_why(formula, words):
    with pytest.raises(InputError, match=words):
        train(typed(formula), 100 * XOR[0], XOR[1])


@pytest.mark.parametrize(
    "formula",
    [
        "1 / (1 + dist^2)",
        "exp(-900 dist^2)",
        "exp(-dist)",
        "tanh(dot - 9)",
        "cos(9 x1 - 9 z1) + dot",
    ],
)
def test_the_grid_misses_no_peak_or_corner_of_a_typed_kernel(formula):
    function = fit_scene(built("moons", kernel="formula", formula=formula)).machine.function
    xs, ys = np.linspace(-2, 6, 150), np.linspace(3, -2, 120)
    expected = function(np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))]))
    assert on_grid(function, xs, ys).ravel() == approx(expected, abs=5e-3, rel=5e-3)


def test_an_estimator_takes_a_formula():
    y = np.arange(12) % 2
    ours = SVC(kernel="formula", formula="exp(-gamma dist^2)").fit(POINTS, y)
    assert ours.decision_function(POINTS) == approx(SVC().fit(POINTS, y).decision_function(POINTS))


def test_a_test_point_without_a_value_is_not_scored_as_if_it_had_one():
    scene = built("moons", kernel="formula", formula="sqrt(x1 + 5) sqrt(z1 + 5)")
    scene = configure.with_test_points(scene, Split(0.3, 0))
    held_out = scene.points.ids[scene.points.test][:1]
    fit = fit_scene(edits.move_points(scene, held_out, np.array([[-6.0, 0.0]])))
    assert fit.model is None and "not a number at x = (−6, 0)" in fit.notice.text


def test_no_line_is_drawn_where_a_formula_stops_having_a_value():
    fit = fit_scene(built("moons", kernel="formula", formula="sqrt(x1 + 5) sqrt(z1 + 5)"))
    drawn = surface(fit, Frame(-8, 4, -3, 3, 300, 300), "#ffffff", False, False)
    lines = [line for contour in drawn.contours for line in contour.lines]
    assert lines and min(line[:, 0].min() for line in lines) > -4.9


def test_one_feature_has_no_x2():
    with pytest.raises(InputError, match="one feature"):
        train(typed("x2 z2"), XOR[0][:, :1], XOR[1])


@pytest.mark.parametrize(
    ("kernel", "formula"),
    [("formula", "2 x1 z1 + e^(-γ‖x−z‖²) + dot²/3"), ("typed-map", "x, 1, sin(y)")],
)
def test_the_exported_script_computes_the_same_kernel(kernel, formula, tmp_path, capsys):
    fit = fit_scene(built("moons", kernel=kernel, formula=formula))
    (tmp_path / "model.py").write_bytes(sklearn_script(fit))
    script = runpy.run_path(str(tmp_path / "model.py"), run_name="__main__")
    expected = fit.scene.settings.kernel_function.row(POINTS, POINTS[0])
    assert script["kernel"](POINTS, POINTS[0]) == approx(expected)
    assert "LIBSVM reached the same f" in capsys.readouterr().out


def test_the_command_line_takes_a_formula_and_a_scene_keeps_it(tmp_path):
    path = tmp_path / "typed.svmviz"
    assert run(["fit", "xor", "--formula", "-1 + (x·z + 1)²", "--save", str(path)]) == 0
    saved = scene_file.load(path).scene.settings
    assert (saved.kernel, saved.formula) == ("formula", "-1 + (x·z + 1)²")


def test_the_command_line_marks_a_mistake(capsys):
    assert run(["fit", "xor", "--formula", "(dott + 1)^2"]) == 2
    assert "(»dott« + 1)^2" in capsys.readouterr().err
    assert run(["fit", "xor", "--formula", "dot", "--kernel", "rbf"]) == 2
