"""The worked solution's primal, feature space and query points."""

import re
from dataclasses import replace
from fractions import Fraction
from math import inf

import numpy as np
import pytest
from pytest import approx

from svmviz.analysis.explain.prose import Formula, Heading
from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.explain.worked.numbers import Numbers, root_tex
from svmviz.analysis.explain.worked.polynomial import monomials
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.query_answers import query_answers
from svmviz.analysis.scoring.summary import summarize
from svmviz.cli.dispatch import run
from svmviz.errors import InputError
from svmviz.formats.exports.typeset import as_text
from svmviz.formats.options import Options
from svmviz.formats.tables.new_rows import typed_query
from svmviz.scene import edits
from svmviz.scene.queries import add_query, query_features
from svmviz.scene.settings import configure
from tests.support import SVM_TYPES, built, scene_of

ISLR = [(2, 1), (4, 3), (4, 1)], [(3, 4), (2, 2), (4, 4), (1, 4)]
XOR = [(1, 1), (-1, -1)], [(1, -1), (-1, 1)]
SQUARE = {"kernel": "poly", "degree": 2, "coef0": 1, "gamma": 1}


def sections(scene, **options):
    """Each section's source, by its title."""
    found, title = {"": ""}, ""
    for block in worked_solution(fit_scene(scene), **options):
        if isinstance(block, Heading):
            title = block.section
            found[title] = ""
        else:
            found[title] += f"{block.latex if isinstance(block, Formula) else as_text([block])}\n"
    return found


def test_a_query_point_gets_its_terms_sum_class_and_distance():
    text = sections(add_query(scene_of(*ISLR, kernel="linear", C=inf), (3, 2)))["Query point Q1"]
    assert "= -24 - 18 + 40 + 1 = -1" in text
    assert r"= -2 \cdot 3 + 2 \cdot 2 + 1 = -1" in text
    assert "its class is −1" in text
    assert r"= \frac{\sqrt{2}}{4} \approx 0.3536" in text


def test_a_query_point_on_the_boundary_has_no_class():
    scene = add_query(scene_of(*ISLR, kernel="linear", C=inf), (1.1, 0.6))
    assert "neither class wins" in sections(scene)["Query point Q1"]


def test_a_query_point_follows_the_threshold():
    scene = replace(add_query(scene_of(*ISLR, kernel="linear", C=inf), (3, 2)), threshold=-2.0)
    assert "its class is +1" in sections(scene)["Query point Q1"]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("kind", SVM_TYPES)
def test_the_printed_terms_add_up_to_the_models_f(kind, kernel, standardize):
    scene = built("blobs", 30, type=kind, kernel=kernel, degree=2, coef0=1.0)
    scene = add_query(configure.standardized(scene, standardize), (0.75, -0.5))
    found, fit = sections(scene), fit_scene(scene)
    line = next(line for line in found["Query point Q1"].splitlines() if r"\sum_i" in line)
    terms = line.split(r"\approx")[1].replace(r" \cdot 10^{", "e").replace("}", "")
    values = [float(term) for term in terms.replace("- ", "+ -").split(" + ")]
    f = fit.machine.function(scene.inputs_of(query_features(scene)))[0]
    assert sum(values) == approx(f, abs=1e-3 * np.abs(values).sum() + 1e-12)
    assert "«" not in "".join(found.values()) and "POINT" not in "".join(found.values())


def test_many_classes_answer_together_and_by_pair():
    scene = built("three-classes")
    scene = add_query(scene, scene.xy[scene.places == 2].mean(axis=0))
    assert "together answer class C" in sections(scene, every_pair=False)["Query point Q1"]
    assert "favours C" in sections(scene)["Query point Q1"]


def test_a_model_without_alpha_answers_by_its_line():
    text = sections(add_query(scene_of(*ISLR, type="logistic"), (4, 0)))["Query point Q1"]
    assert r"w \cdot x + b" in text and "its class is −1" in text and "distance" in text


def test_a_query_point_that_lacks_a_feature_has_no_answer():
    scene = add_query(built("iris"), (5, 3, None, 1))
    assert query_answers(fit_scene(scene), query_features(scene)) == [None]
    assert "lacks a value" in sections(scene)["Query point Q1"]


@pytest.mark.parametrize("text", ["3,2", " (3, 2) ", "6/2, 2.0"])
def test_a_query_point_is_typed_as_on_paper(text):
    assert typed_query(built("five-points"), text, Options()).tolist() == [3, 2]


@pytest.mark.parametrize("text", ["", "3", "3,2,1", "3,", ",", "a,2", "inf,1", "1e300,1", "nan,1"])
def test_a_mistyped_query_point_is_refused(text):
    with pytest.raises(InputError):
        typed_query(built("five-points"), text, Options())


def test_explain_takes_points(capsys):
    assert run(["explain", "five-points", "--point", "3,2", "--point", "-1,4"]) == 0
    text = capsys.readouterr().out
    assert "## Query point Q1" in text and "x = (-1, 4)" in text


@pytest.mark.parametrize("kind", SVM_TYPES)
def test_the_primal_and_its_lagrangian_come_before_the_dual(kind):
    titles = list(sections(built("blobs", 20, type=kind)))
    assert titles[2:5] == ["The primal problem", "The Lagrangian", "The dual problem"]


def test_the_primal_has_the_scenes_numbers_and_meets_the_dual():
    found = sections(scene_of(*ISLR, kernel="linear", C=0.5))
    primal = found["The primal problem"]
    assert r"\frac{1}{2} (w_1^2 + w_2^2) + \frac{1}{2} \cdot" in primal
    assert r"-(2 \, w_1 + w_2 + b) \ge 1 - \xi_{1}" in primal
    value = found["The primal objective"].splitlines()[0].split(" = ")[-1]
    top, bottom = re.findall(r"\d+", value)
    assert int(top) / int(bottom) == approx(
        fit_scene(scene_of(*ISLR, kernel="linear", C=0.5)).machine.dual_objective
    )


def test_class_weights_reach_the_primal():
    scene = edits.weigh_class(scene_of(*ISLR, kernel="linear", C=1), 0, 3)
    text = sections(scene)["The primal problem"]
    assert r"\sum_i C_{y_i} \xi_i" in text and "(C_{-1}, C_{+1}) = (3, 1)" in text


def test_xor_ends_in_its_polynomial():
    found = sections(scene_of(*XOR, **SQUARE, C=inf))
    text = found["In feature space"]
    assert r"(x_{1}^{2}, \sqrt{2} \, x_{1} x_{2}, x_{2}^{2}, \sqrt{2} \, x_{1}, " in text
    assert r"(0, -\frac{\sqrt{2}}{2}, 0, 0, 0, 0)" in text
    assert text.endswith("f(x) = -x_{1} x_{2}\n") and "f(x) = -x_{1} x_{2}" in found["The answer"]


@pytest.mark.parametrize("coef0", [0.0, 1.5, -0.5])
@pytest.mark.parametrize("kind", ["c-svc", "nu-svc", "one-class", "svr"])
def test_the_polynomial_is_the_models_f(kind, coef0):
    scene = built("moons", 40, type=kind, kernel="poly", degree=3, gamma=0.5, coef0=coef0)
    numbers = Numbers.of(fit_scene(scene).machine)
    x = np.array([0.7, -1.3])[: scene.x.shape[1]]
    terms = [term.share * term.total * x[list(term.axes)].prod() for term in monomials(numbers)]
    assert sum(terms) + numbers.intercept == approx(numbers.machine.function(x[None])[0], abs=1e-6)


def test_a_polynomial_of_many_features_is_only_counted():
    scene = built("wine", kernel="poly", degree=2, coef0=1.0)
    assert "105 terms" in sections(scene)["In feature space"]


@pytest.mark.parametrize(
    ("square", "factor", "written"),
    [("8", 1, r"2 \sqrt{2}"), ("1/2", -1, r"-\frac{\sqrt{2}}{2}"), ("9/4", 2, "3"), ("2", 0, "0")],
)
def test_roots_are_simplified(square, factor, written):
    assert root_tex(Fraction(square), factor) == written


def test_y_is_a_coordinate_only_in_regression():
    def line(scene):
        return next(s.value for s in summarize(fit_scene(scene)).details if s.label == "Line")

    assert line(built("five-points")) == "x₂ = x₁ + 1"
    assert re.fullmatch(r"y = \S+ x . \S+", line(built("sine", kernel="linear")))


def test_a_machine_against_the_rest_names_the_rest():
    scene = built("three-classes", multiclass="ovr")
    scene = add_query(scene, scene.xy[scene.places == 0].mean(axis=0))
    text = sections(scene)["Query point Q1"]  # of the last machine, C against the rest
    assert "favours the rest" in text and "together answer class A" in text
