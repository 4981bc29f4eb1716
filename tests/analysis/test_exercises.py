from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog

from svmviz.analysis.exercises.exercise import Example, Exercise, Setup
from svmviz.analysis.exercises.generate import generate
from svmviz.analysis.exercises.key import answer_key
from svmviz.analysis.exercises.kinds import KINDS
from svmviz.analysis.exercises.sheet import question_sheet
from svmviz.analysis.explain.paper import Figure
from svmviz.analysis.explain.prose import Heading
from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.records import Cursor
from svmviz.svm.exact.solution import exact_solution

SEEDS = range(8)


def check_kkt(exercise):
    alphas, c = exercise.alphas, exercise.setup.bound
    assert sum(alpha * each.y for alpha, each in zip(alphas, exercise.examples, strict=True)) == 0
    for alpha, (place, y) in zip(alphas, exercise.examples, strict=True):
        height = y * exercise.decide(place)
        assert 0 <= alpha <= c and alpha.denominator <= 36
        assert height > 1 if alpha == 0 else height < 1 if alpha == c else height == 1


def check_no_other_alpha(exercise):
    """Every optimum has the same f without b, so each α has one value among those that give it."""
    y = np.array(exercise.solution.dual.y, float)
    rows = np.vstack([np.array(exercise.solution.dual.kernel, float) * y, y, np.ones(len(y))])
    alphas = np.array(exercise.alphas, float)
    bounds = (0, float(exercise.setup.bound))
    for direction in (*np.eye(len(y)), *-np.eye(len(y))):
        found = linprog(direction, A_eq=rows, b_eq=rows @ alphas, bounds=bounds)
        assert np.allclose(found.x, alphas, atol=1e-7)


def check_against_the_solver(exercise):
    scene = exercise.scene("")
    fit = fit_scene(scene)
    assert fit.machine.solution.beta == exercise.solution.beta
    assert fit.machine.solution.interval == (exercise.solution.intercept,) * 2
    for number, step in enumerate(exercise.steps, start=1):
        fit, report = SceneSteps(scene).at(Cursor(step=number), 60)
        assert report.update.rows == (step.i, step.j) and report.length == 2
        assert np.allclose([*fit.alphas, report.update.b], np.array([*step.alphas, step.b], float))


@pytest.mark.parametrize("kind", KINDS)
def test_each_seed_gives_another_problem_whose_one_answer_is_the_solvers(kind):
    exercises = [generate(kind, seed, 1)[0] for seed in SEEDS]
    assert len({each.examples for each in exercises}) == len(SEEDS)
    for exercise in exercises:
        check_kkt(exercise)
        check_no_other_alpha(exercise)
        check_against_the_solver(exercise)


def test_a_seed_keeps_its_problems_on_every_machine():
    (exercise,) = generate("hard", 1, 1)
    places = [(-1, 4), (-1, -4), (3, 2), (-3, 2), (0, -2), (4, 0)]
    assert [each.place for each in exercise.examples] == places
    assert exercise.solution.w == [Fraction(1, 2)] * 2
    assert generate("hard", 1, 3)[0] == exercise


def test_four_corners_on_the_margins_have_more_than_one_answer():
    setup = Setup(1)
    corners = tuple(Example((across, up), up) for across in (-1, 1) for up in (-1, 1))
    solution = exact_solution(setup.dual(corners), setup.settings, np.full(4, 0.25))
    assert not Exercise(setup, corners, solution).has_one_answer()


@pytest.mark.parametrize("kind", KINDS)
def test_only_the_key_has_models_and_it_answers_every_question(kind):
    exercises = generate(kind, 3, 1)
    sheet, key = question_sheet(kind, 3, exercises), answer_key(kind, 3, exercises)
    (asked,), (answered,) = ([b for b in each if isinstance(b, Figure)] for each in (sheet, key))
    assert asked.fit is None and answered.fit.drawable
    assert [item.label for item in asked.beside] == [item.label for item in answered.beside]
    headings = {block.text for block in key if isinstance(block, Heading)}
    assert ("Step 2" if kind == "smo" else "The equations for the multipliers") in headings
    assert not any("solver" in heading or "quadratic" in heading for heading in headings)
