"""The printed solution is read back from its LaTeX, and checked with no code of the solver."""

import json
import random
import re
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from math import inf
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog

from svmviz.analysis.explain.prose import Formula, Grid
from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.scoring.report import as_json
from svmviz.analysis.scoring.summary import linear_form
from svmviz.cli import main
from svmviz.formats.exports.formulas import outline
from svmviz.formats.exports.typeset import as_markdown
from svmviz.scene.settings import configure
from svmviz.svm.exact.dual import Dual
from svmviz.svm.exact.machine import ExactMachine
from svmviz.svm.exact.rational import NotExactError
from svmviz.svm.exact.solution import exact_solution
from tests.support import built, fit_of, reversed_rows, scene_of

INPUTS = Path(__file__).parent.parent / "inputs"
ZERO_W = [(2, -2)], [(4, 3), (-4, -1), (3, 3), (4, 3), (4, -4)]


def number(text):
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text.strip("$"))
    return Fraction(re.sub(r" \\cdot 10\^\{(-?\d+)\}", r"e\1", text))


def formulas(fit):
    return [block.latex for block in worked_solution(fit) if isinstance(block, Formula)]


def printed_alphas(fit):
    line = next(each for each in formulas(fit) if each.startswith(r"\alpha"))
    return [number(each) for each in line[line.index("(") + 1 : -1].split(", ")]


def printed_intercept(fit):
    answer = formulas(fit)[0]
    if answer.startswith("w"):
        return number(re.search(r"b = (.*?)(,|$)", answer)[1])
    if answer.endswith(", x)"):  # An intercept of 0 is left out.
        return 0
    sign, size = re.search(r"([+-]) (\S+)$", answer).groups()
    return number(size) if sign == "+" else -number(size)


def run(capsys, *words):
    main([str(word) for word in words])
    return capsys.readouterr().out


def random_classes(rng, denominator):
    def point():
        return tuple(Fraction(rng.randint(-3, 3), denominator) for _ in range(2))

    return [[point() for _ in range(rng.randint(1, 5))] for _ in range(2)]


@pytest.mark.parametrize("seed", range(200))
def test_the_printed_solution_meets_the_kkt_conditions_exactly(seed):
    rng = random.Random(seed)
    negative, positive = random_classes(rng, rng.choice([1, 1, 2, 3, 10]))
    c = rng.choice([inf, Fraction(1, 10), 1, 10])
    degree, balanced = rng.choice([1, 1, 2]), rng.random() < 0.3
    kernel = {"kernel": "poly", "degree": 2, "coef0": 1} if degree == 2 else {}
    scene = replace(scene_of(negative, positive, C=float(c), **kernel), balanced=balanced)
    fit = fit_scene(scene)
    if fit.model.verdict.status == "not-separable":
        assert c == inf
        return
    x, y = negative + positive, [-1] * len(negative) + [1] * len(positive)
    alphas, b = printed_alphas(fit), printed_intercept(fit)
    beta = [alpha * side for alpha, side in zip(alphas, y, strict=True)]
    assert sum(beta) == 0
    table = [block for block in worked_solution(fit) if isinstance(block, Grid)][-1]
    for p, side, alpha, row in zip(x, y, alphas, table.rows, strict=True):
        products = [(p[0] * q[0] + p[1] * q[1] + degree - 1) ** degree for q in x]
        margin = side * (np.dot(products, beta) + b)
        bound = c * Fraction(len(y), 2 * y.count(side)) if balanced else c
        assert 0 <= alpha <= bound
        assert margin >= 1 or alpha == bound
        assert margin <= 1 or alpha == 0
        assert [number(cell) for cell in row[1:4]] == [alpha, margin, max(0, 1 - margin)]
    if degree == 1:
        w = re.match(r"w = \((.*?)\)", formulas(fit)[0])[1].split(", ")
        assert [number(each) for each in w] == np.dot(beta, x).tolist()
    assert fit.alphas.tolist() == [float(alpha) for alpha in alphas]
    assert as_json(fit)["alpha"] == [float(alpha) for alpha in alphas if alpha]
    assert fit.decide(scene.xy) == approx(fit.values, abs=1e-8)
    assert all(outline(each, True).width for each in formulas(fit))


@pytest.mark.parametrize("seed", range(40))
def test_alpha_is_the_same_from_any_start_and_order_and_no_sparser_one_exists(seed):
    rng = random.Random(seed)
    points = rng.sample([(i, j) for i in range(3) for j in range(3)], 7)
    scene = scene_of(points[:3], points[3:], C=10)
    fit = fit_scene(scene)
    earlier = fit_scene(configure.with_settings(scene, C=3.0, solver="qp"))
    assert fit_scene(scene, earlier.warm_starts()).alphas.tolist() == fit.alphas.tolist()
    assert fit_scene(reversed_rows(scene)).alphas[::-1].tolist() == fit.alphas.tolist()
    # Another α is optimal just if it is feasible and has the same w and Σα.
    y = fit.machine.targets
    kept = np.vstack([scene.xy.T * y, y, np.ones(7)])
    for few in combinations(range(7), len(fit.model.support) - 1):
        found = linprog(
            np.zeros(len(few)), A_eq=kept[:, few], b_eq=kept @ fit.alphas, bounds=(0, 10)
        )
        assert not found.success


@pytest.mark.parametrize("kind", ["nu-svc", "one-class", "svr", "nu-svr"])
def test_the_other_types_are_exact_and_agree_with_floats(kind, monkeypatch):
    points = [(1, 1), (2, 3.5), (3, 2)], [(4, 6), (5, 4.5), (7, 8)]
    scene = scene_of(*points, type=kind, nu=0.5)
    fit = fit_scene(scene)
    assert isinstance(fit.machine, ExactMachine)
    assert printed_alphas(fit) == approx(fit.alphas)
    assert r"\approx" not in formulas(fit)[0].partition(r"\sqrt")[0]  # A root is also rounded.
    monkeypatch.setattr("svmviz.analysis.fit.with_exact_solutions", lambda model, *_: model)
    rough = fit_scene(scene)
    assert fit.values == approx(rough.values, abs=1e-9)
    assert float(fit.machine.solution.dual_objective) == approx(rough.machine.dual_objective)


def test_each_pair_of_classes_is_exact():
    fit = fit_of([(0, 0), (4, 0)], [(8, 0), (8, 8)], [(0, 6)], C=1000)
    assert [type(machine) for machine in fit.model.machines] == [ExactMachine] * 3


def test_a_wrong_active_set_is_refused():
    machine = fit_scene(built("five-points")).machine
    dual = Dual.of(machine.state.problem, machine.targets, np.ones(5))
    with pytest.raises(NotExactError):
        exact_solution(dual, machine.settings, np.array([-1.0, 0, 0, 1, 0]))


def test_five_points_needs_only_two_support_vectors():
    assert printed_alphas(fit_scene(built("five-points"))) == [1, 0, 0, 0, 1]


def test_seven_points_prints_an_alpha_that_meets_its_constraint(capsys):
    words = INPUTS / "seven-points.csv", "--kernel", "linear", "-C", "inf"
    text = run(capsys, "explain", *words)
    alphas = [number(each) for each in re.search(r"\\alpha = \((.*?)\)", text)[1].split(", ")]
    assert np.dot(alphas, [1, 1, 1, -1, -1, -1, 1]) == 0 and sum(alphas) == 8
    assert r"w = (-2, 2), \quad b = 1" in text
    report = json.loads(run(capsys, "fit", *words, "--json"))
    assert report["alpha"] == [alpha for alpha in alphas if alpha] and report["w"] == [-2, 2]


@pytest.mark.parametrize("solver", ["auto", "qp"])
@pytest.mark.parametrize("stretch", [1, np.pi])
def test_a_w_of_zero_shows_no_rounding_error(solver, stretch):
    fit = fit_of(*(np.array(points) * stretch for points in ZERO_W), C=10, solver=solver)
    assert linear_form(fit)[0].tolist() == [0, 0] and as_json(fit)["margin_width"] == "inf"
    assert "10^{-" not in as_markdown(worked_solution(fit)).split("The multipliers")[1]


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("solver", ["auto", "qp", "simplified"])
def test_rounded_alphas_are_marked_and_still_meet_the_constraint(seed, solver):
    points = np.random.default_rng(seed).normal(size=(9, 2))
    fit = fit_of(points[:4], points[4:] + 1, C=10, solver=solver)
    alphas = printed_alphas(fit)
    assert sum(alphas[:4]) == sum(alphas[4:])
    assert [float(alpha) for alpha in alphas] == approx(fit.alphas, rel=1e-3, abs=1e-9)
    assert any(each.startswith(r"\alpha \approx") for each in formulas(fit))


def test_a_standardized_solution_names_its_units_and_answers_in_the_datas(capsys):
    text = run(capsys, "explain", INPUTS / "margin-units.csv", "--kernel", "linear", "-C", "inf")
    first, *later = [line for line in text.splitlines() if line.startswith("## ")]
    assert all("standardized units" in line for line in later) and "data's own units" in first
    result = text.split(first)[1].split("## ")[0]
    assert r"w \approx (1.25, -0.025)" in result and r"\approx 1.5997" in result
