import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from svmviz.analysis.checking.alpha import check_alpha
from svmviz.analysis.checking.line import check_line
from svmviz.analysis.checking.question import Question
from svmviz.analysis.checking.typed import read_numbers
from svmviz.analysis.exercises.generate import generate
from svmviz.analysis.scoring.summary import linear_form
from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from tests.support import built, scene_of


@pytest.fixture(scope="module")
def five():
    return Question.of(scene_of([(1, 3), (0, 2)], [(0, 0), (2, 0), (2, 2)], C=math.inf))


@pytest.fixture(scope="module")
def none_free():
    return Question.of(scene_of([(0, 0)], [(1, 0), (5, 0)], C=0.1))


@pytest.mark.parametrize(
    "text",
    ["0.5, -1", "(1/2,−1)", "w = [0.5 -1]", "0,5; -1", "0,5 -1", "1 / 2, - 1,", ".5 , -1"],
)
def test_a_list_is_read_as_people_type_it(text):
    assert list(read_numbers("w", text, 2).values) == [0.5, -1]


@pytest.mark.parametrize("text", ["", "1", "1 2 3", "1, x", "1, 1/0", "1, inf", "1 1e999", "1;;"])
def test_a_bad_list_gets_a_message(text):
    with pytest.raises(InputError, match="w"):
        read_numbers("w", text, 2)


@pytest.mark.parametrize("t", [Fraction(0), Fraction(1, 3), Fraction(5, 7), Fraction(1)])
def test_every_member_of_a_family_of_alphas_passes(five, t):
    alpha = [t, 1 - t, (1 - t) / 2, 0, (1 + t) / 2]
    assert check_alpha(five, ", ".join(map(str, alpha))).headline == "Optimal."
    assert check_alpha(five, " ".join(f"{float(a):.2f}" for a in alpha), "1").correct


@pytest.mark.parametrize(
    ("alpha", "b", "words"),
    [
        ("-1 0 0 0 1", "", "α ≥ 0 fails at point 1"),
        ("1 0 0 0 2", "", "Σαy = 0 fails: yours sum to 1"),
        ("0 1 1 0 0", "", "No b meets"),
        ("0 0 0 0 0", "", "No b meets"),
        ("1 0 0 0 1", "2", "α is optimal, but b is not. At point 1, α > 0 needs y f = 1"),
        ("2 0 0 0 2", "", "wrong scale"),
        ("0.33 0.67 0.30 0 0.70", "", "Not optimal."),
    ],
)
def test_a_wrong_alpha_is_told_which_condition_fails(five, alpha, b, words):
    found = check_alpha(five, alpha, b)
    assert not found.correct and words in f"{found.headline} {found.detail}"


@pytest.mark.parametrize(
    ("w", "b", "words", "ids"),
    [
        ("1, -1", "1", "Optimal.", []),
        ("2, -2", "2", "wrong scale", [0]),
        ("0.707, -0.707", "0.707", "wrong scale", None),
        ("-1, 1", "-1", "faces the wrong way", []),
        ("1, -1", "1/2", "w is right, but b is not. y f ≥ 1 fails at point 3", [2]),
        ("0, -1", "1", "fails at point 5, where yours gives −1", [4]),
        ("2, -3", "3", "a wider margin exists", [4]),
        ("0, 0", "0", "y f ≥ 1 fails", [0]),
    ],
)
def test_a_line_is_told_what_is_wrong_with_it(five, w, b, words, ids):
    found = check_line(five, w, b)
    assert words in f"{found.headline} {found.detail}"
    assert found.correct == (words == "Optimal.")
    assert ids is None or list(found.ids) == ids


@pytest.mark.parametrize(("b", "right"), [(0.4, 0), (0.5, 1), (0.6, 1), (0.9, 1), (0.91, 0)])
def test_any_b_in_its_interval_passes(none_free, b, right):
    assert check_line(none_free, "0.1, 0", str(b)).correct == right
    assert check_alpha(none_free, "0.1, 0.1, 0", str(b)).correct == right


def test_a_soft_margin_names_its_own_conditions(none_free):
    assert "α ≤ C fails at point 1" in check_alpha(none_free, "1 1 0").detail
    assert "is 0.6, and a lower one exists" in check_line(none_free, "1, 0", "0").detail
    assert "wrong scale" in check_line(none_free, "1, 0", "7").headline


def test_xor_is_checked_with_its_kernel():
    classes = [(1, -1), (-1, 1)], [(1, 1), (-1, -1)]
    xor = Question.of(scene_of(*classes, kernel="poly", degree=2, coef0=1, C=math.inf))
    assert check_alpha(xor, "1/8 1/8 0.125 0.13", "0").correct
    assert not check_alpha(xor, "1/8 1/8 1/4 0").correct
    with pytest.raises(InputError, match="linear kernel"):
        check_line(xor, "1 1", "0")


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("places", [2, 4, 12])
def test_the_optimum_passes_however_it_is_rounded_and_a_nudged_one_fails(kernel, places):
    question = Question.of(built("moons", 20, kernel=kernel, C=3))

    def typed(values):
        return ", ".join(f"{value:.{places}f}" for value in np.atleast_1d(values))

    assert check_alpha(question, typed(question.alpha), typed(question.machine.intercept)).correct
    assert not check_alpha(question, typed(0.9 * question.alpha)).correct
    if kernel == "linear":
        w, b = linear_form(question.fit)
        assert check_line(question, typed(w), typed(b)).correct
        assert not check_line(question, typed(w + 0.02), typed(b)).correct


def test_the_answer_is_the_optimum_even_if_the_scenes_solver_stops_early(five):
    scene = five.fit.scene
    stopped = replace(scene, settings=replace(scene.settings, solver="smo", max_iter=1))
    assert check_line(Question.of(stopped), "1 -1", "1").correct


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        (Scene, "add a point"),
        (lambda: built("three-classes"), "several machines"),
        (lambda: built("moons", 20, type="svr"), "checks C-SVC"),
        (lambda: built("moons", 20, kernel="sigmoid"), "convex"),
        (lambda: scene_of([(0, 0), (2, 2)], [(0, 2), (2, 0)], C=math.inf), "no optimum"),
    ],
)
def test_what_cannot_be_checked_says_why(scene, words):
    with pytest.raises(InputError, match=words):
        Question.of(scene())


@pytest.mark.parametrize("kind", ["hard", "soft", "kernel", "smo"])
def test_a_generated_exercises_key_passes(kind):
    for exercise in generate(kind, 1, 2):
        question = Question.of(exercise.scene("Problem"))
        assert check_alpha(question, ", ".join(map(str, exercise.alphas))).headline == "Optimal."
