import re

import pytest
from pytest import approx

from svmviz.analysis.explain.step_text import describe_step
from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.records import Cursor
from svmviz.formats.exports.typeset import as_latex, as_markdown, as_text
from tests.support import built, scene_of


def report_at(scene, step, variant="smo"):
    return SceneSteps(scene).at(Cursor(variant, step), seconds=5)[1]


def value_of(latex):
    """Works out a formula's arithmetic as a reader would."""
    text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"(\1/\2)", latex)
    text = re.sub(r" \\cdot 10\^\{(-?\d+)\}", r"e\1", text)
    return eval(text.replace(r"\cdot", "*").replace("\\", ""))


@pytest.mark.parametrize("variant", ["smo", "simplified"])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("kind", ["c-svc", "nu-svc", "one-class", "svr", "nu-svr"])
def test_the_written_arithmetic_gives_the_solvers_l_h_and_intercepts(kind, kernel, variant):
    steps = SceneSteps(built("moons", 12, type=kind, kernel=kernel, degree=2))
    checked = 0
    for step in range(1, 6):
        report = steps.at(Cursor(variant, step), seconds=0.05)[1]
        for block in describe_step(report):
            if re.match(r"(L|H|b_1|b_2) =", getattr(block, "latex", "")):
                *_, numbers, result = re.split(r" = | \\approx ", block.latex)
                assert value_of(numbers) == approx(value_of(result), abs=0.02), block.latex
                checked += 1
    assert checked >= 4


def test_a_hard_margin_step_is_written_in_full():
    report = report_at(scene_of([(0, 0), (-3, 0)], [(2, 0)], C=float("inf")), 1)
    latex = as_latex(describe_step(report))
    assert r"H = \infty" in latex
    assert r"\alpha = (\frac{1}{2}, 0, \frac{1}{2})" in latex


def test_a_copy_lists_the_multipliers_that_the_screen_leaves_out():
    report = report_at(built("two-lines"), 40)
    count = int((report.multipliers.values > 0).sum())
    assert f"{count - 24} more" in as_text(describe_step(report, abridged=True))
    listing = next(b for b in describe_step(report) if getattr(b, "text", "").startswith("Now"))
    assert as_markdown([listing]).count(r"\alpha") == count
