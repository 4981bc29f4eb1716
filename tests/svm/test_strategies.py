"""Each strategy of the automatic solver runs on the kind of problem that it is there for."""

from typing import get_args

import numpy as np
import pytest

from svmviz.svm.dual.strategies import Strategy
from svmviz.svm.settings import Settings
from svmviz.svm.solvers.auto import plans
from svmviz.svm.solvers.auto.polish import snap_to_bounds
from svmviz.svm.train import train, warm_starts_of


def blobs(count, features=2):
    """Two classes that overlap."""
    labels = np.arange(count) % 2
    x = np.random.default_rng(0).normal(size=(count, features))
    x[:, 0] += 2.0 * labels
    return x, labels


def cold(count, features=2, **settings):
    return train(Settings(**settings), *blobs(count, features)).machines[0]


def warm(shift=0.0, **changes):
    x, labels = blobs(300)
    before = train(Settings(), x, labels)
    x = x.copy()
    x[0] += shift
    return train(Settings(**changes), x, labels, warm_starts=warm_starts_of(before)).machines[0]


def of_classes(count):
    return train(Settings(), blobs(200)[0], np.arange(200) % count).machines[0]


def interpolating_regression():
    x = np.linspace(-2, 2, 20)
    return train(Settings("nu-svr", C=1e6, gamma=100.0), x[:, None], np.sin(x)).machines[0]


# For each strategy, a fit that should use it and one that should not.
FITS = {
    "zero start": (lambda: cold(600), lambda: cold(600, C=1e-4)),
    "filled start": (lambda: cold(50, type="nu-svr"), lambda: cold(50, type="svr")),
    "start at the bounds": (lambda: cold(600, C=1e-4), lambda: cold(600)),
    "patched warm start": (lambda: warm(shift=0.5), lambda: warm(gamma=2.0)),
    "recomputed warm start": (lambda: warm(gamma=2.0), lambda: warm(shift=0.5)),
    "batch of pairs": (lambda: of_classes(6), lambda: of_classes(3)),
    "rising cost": (lambda: cold(1500, C=1e4), lambda: cold(1500, C=10.0)),
    "whole problem": (lambda: cold(200), lambda: cold(6000, tol=1.5)),
    "random violators": (lambda: cold(3000), lambda: cold(200)),
    "worst violators": (lambda: cold(3000, 30, gamma=0.1, C=10.0), lambda: cold(3000)),
    "neighbourhood": (lambda: cold(3000, gamma=100.0), lambda: cold(3000)),
    "shrinking": (lambda: cold(3000), lambda: cold(200)),
    "smo steps": (lambda: cold(200), lambda: cold(200, solver="qp")),
    "pivots": (lambda: cold(200, C=1e4, tol=1e-3), lambda: cold(200, C=100.0, solver="smo")),
    "batch of pivots": (lambda: cold(400, 5, C=1e4, gamma=0.2), lambda: cold(200, gamma=0.1)),
    "polish": (lambda: cold(200), lambda: cold(200, tol=1e-3)),
    "closed tube": (interpolating_regression, lambda: cold(100, type="nu-svr")),
    "truncated factor": (lambda: cold(2000, solver="qp"), lambda: cold(200, solver="qp")),
}


@pytest.mark.parametrize("strategy", get_args(Strategy))
def test_a_strategy_runs_where_it_helps_and_not_elsewhere(strategy):
    suited, unsuited = FITS[strategy]
    machine = suited()
    assert strategy in machine.state.strategies
    assert machine.verdict.converged
    assert strategy not in unsuited().state.strategies


def test_a_tiny_fit_is_certified_whatever_its_tolerance():
    assert cold(100, tol=0.1).verdict.status == "optimal"
    assert cold(200, tol=0.1).verdict.status == "stopped"


def test_free_variables_that_would_overfill_a_working_set_are_left_out(monkeypatch):
    monkeypatch.setattr(plans, "LARGEST_WORKING_SET", 600)
    machine = cold(1500, 8)
    assert len(machine.state.free) > 600
    assert "worst violators" in machine.state.strategies
    assert machine.verdict.status == "optimal"


def test_the_qp_solver_counts_only_its_own_iterations():
    state = cold(200, solver="qp").state
    assert "polish" in state.strategies
    assert state.steps == len(state.log) - 1


def test_an_alpha_of_the_size_of_rounding_does_not_count_as_free():
    state = cold(200, tol=1e-3).state
    unused = np.flatnonzero((state.beta == 0) & (state.upper > 0))[:1]
    state.assign(unused, np.array([1e-16]))
    snap_to_bounds(state)
    assert state.beta[unused] == 0
