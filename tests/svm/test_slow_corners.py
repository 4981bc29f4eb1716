"""The strategies for a large C and for a large QP save time, and change no answer."""

import itertools

import numpy as np
import pytest
from pytest import approx

from svmviz.svm.numerics import cholesky
from svmviz.svm.settings import Settings
from svmviz.svm.solvers import interior_point
from svmviz.svm.solvers.auto import rising_cost
from svmviz.svm.train import train


def noisy(count, regression=False):
    random = np.random.default_rng(1)
    x = random.normal(size=(count, 2))
    y = np.sin(2 * x[:, 0]) + x[:, 1] + 0.5 * random.normal(size=count)
    return x, y if regression else (y > 0).astype(np.int64)


@pytest.mark.parametrize("kind", ["c-svc", "svr"])
def test_rising_cost_ends_at_the_optimum_that_a_direct_solve_finds(kind, monkeypatch):
    x, y = noisy(1200, regression=kind == "svr")
    weights = np.linspace(0.5, 2.0, len(x))
    settings = Settings(kind, C=1e4, gamma=2.0)
    staged = train(settings, x, y, weights).machines[0]
    monkeypatch.setattr(rising_cost, "applies_to", lambda state: False)
    direct = train(settings, x, y, weights).machines[0]
    assert "rising cost" in staged.state.strategies - direct.state.strategies
    assert staged.verdict.status == direct.verdict.status == "optimal"
    assert staged.values == approx(direct.values, abs=1e-4)


def test_a_stop_between_stages_keeps_a_feasible_model_with_true_residuals():
    calls = itertools.count()
    model = train(Settings(C=1e6), *noisy(3000), watch=lambda progress: next(calls) >= 12)
    machine = model.machines[0]
    state = machine.state
    assert machine.verdict.status == "stopped" and state.steps > 0
    assert 0 < np.abs(state.beta).max() < 1e6
    assert state.beta.sum() == approx(0, abs=1e-5)
    fresh = state.copy()
    fresh.restart_at(state.beta)
    assert state.residual == approx(fresh.residual, abs=1e-5)


def test_a_truncated_factor_costs_the_qp_solver_hardly_an_iteration(monkeypatch):
    x, y = noisy(2000)
    truncated = train(Settings(solver="qp"), x, y).machines[0]
    monkeypatch.setattr(interior_point, "_LEAST_WORK_TO_TRUNCATE", np.inf)
    monkeypatch.setattr(interior_point, "_NEGLIGIBLE_ERROR", 0.0)
    whole = train(Settings(solver="qp"), x, y).machines[0]
    assert "truncated factor" in truncated.state.strategies - whole.state.strategies
    assert truncated.verdict.status == "optimal"
    assert truncated.state.steps <= whole.state.steps + 2
    assert truncated.values == approx(whole.values, abs=1e-6)


@pytest.mark.parametrize("size", [1, 4, 5, 11])
def test_the_factor_solves_its_matrix_after_any_variable_is_removed(size):
    random = np.random.default_rng(size)
    points = random.normal(size=(size + 1, size + 5))
    matrix, vector = points @ points.T, random.normal(size=size + 1)
    for place in range(size + 1):
        factor = np.empty((size + 1, size + 1))
        for k in range(size + 1):
            assert cholesky.append(factor, k, matrix[k].copy(), matrix[k, k], 0.0)
        solved = vector[None].copy()
        cholesky.solve_lower(factor, size + 1, solved[0])
        cholesky.remove(factor, size + 1, place, solved, np.empty(size + 1))
        cholesky.solve_upper(factor, size, solved[0])
        kept = np.arange(size + 1) != place
        assert solved[0, :size] == approx(np.linalg.solve(matrix[kept][:, kept], vector[kept]))
