"""The one-page SMO is right, the manual quotes it truly, and the fast solvers agree with it."""

import inspect
import re
import textwrap
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from svmviz.svm import plain_smo
from svmviz.svm.settings import Settings
from svmviz.svm.train import train
from tests.support import kernel_matrix


def test_two_points_give_the_answer_worked_by_hand():
    x = np.array([[0.0], [2.0]])
    alpha, b = plain_smo.solve(x @ x.T, np.array([-1.0, 1.0]), C=10.0)
    assert (*alpha, b) == approx((0.5, 0.5, -1))


def test_two_labels_on_one_spot_end_at_the_bound():
    alpha, b = plain_smo.solve(np.ones((2, 2)), np.array([-1.0, 1.0]), C=2.0)
    assert (*alpha, b) == approx((2, 2, 0))


@pytest.mark.parametrize("solver", ["auto", "smo", "qp"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
@pytest.mark.parametrize("cost", [0.01, 1.0, 5.0])
def test_the_fast_solvers_agree_with_it(solver, kernel, cost):
    labels = np.arange(60) % 2
    x = np.random.default_rng(3).normal(size=(60, 3)) + labels[:, None]
    y = 2.0 * labels - 1
    settings = Settings(kernel=kernel, C=cost, gamma=0.3, degree=2, coef0=1.0, solver=solver)
    K = kernel_matrix(settings, x, x).astype(float)

    alpha, b = plain_smo.solve(K, y, cost, tol=1e-8)
    machine = train(settings, x, labels).machines[0]

    dual = alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2
    assert machine.dual_objective == approx(dual, rel=1e-6)
    assert machine.function(x) == approx(K @ (alpha * y) + b, abs=1e-3)


def test_the_manual_quotes_the_code_as_it_is():
    manual = (Path(__file__).parents[2] / "docs" / "mathematics.md").read_text(encoding="utf-8")
    section = manual.split("## SMO on one page")[1].split("\n## ")[0]
    quotes = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    source = inspect.getsource(plain_smo.solve)
    assert len(quotes) == 4
    for quote in quotes:
        assert textwrap.indent(quote, " " * 8) in source
