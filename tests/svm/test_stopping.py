"""Stop is heard in every phase of a fit. The work between two checks is counted, not timed."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import nnls

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture import geometry, view3d
from svmviz.svm import interrupts
from svmviz.svm.dual.table import RESIDUAL, UPPER, extremes
from svmviz.svm.kernels import gram
from svmviz.svm.kernels.cache import empty_slots
from svmviz.svm.numerics import nonnegative, threads
from svmviz.svm.settings import Settings
from svmviz.svm.solvers import active_set
from svmviz.svm.train import train
from tests.support import SVM_TYPES, built, kernel_matrix


def stop_at(call):
    calls = []
    return lambda *_: calls.append(None) or len(calls) >= call


@pytest.mark.parametrize("kind", SVM_TYPES)
def test_no_long_kernel_sum_runs_without_a_check(kind, monkeypatch):
    add_kernel_sum, work = gram.add_kernel_sum, [0]

    def counted(formula, points, start, stop, others, weights, out):
        work[-1] += (stop - start) * len(weights)
        add_kernel_sum(formula, points, start, stop, others, weights, out)

    monkeypatch.setattr(gram, "add_kernel_sum", counted)
    fit = fit_scene(
        built("two-lines", 60_000, type=kind), watch=lambda _: work.append(0) or len(work) > 12
    )
    assert fit.model.verdict.status == "stopped"
    assert 0 < max(work[:-1]) < 1e8 * threads.CORES  # The start of ν-SVC alone takes 1.8e9.


@pytest.mark.parametrize("kind", SVM_TYPES)
@pytest.mark.parametrize("call", [1, 2, 5, 11, 23])
def test_a_fit_stopped_within_a_sum_leaves_no_half_made_model(kind, call, monkeypatch):
    monkeypatch.setattr(threads, "_WORK_BETWEEN_CHECKS", 300_000)
    scene = built("moons", 1500, 0.3, type=kind)
    fit = fit_scene(scene, watch=stop_at(call))
    if fit.drawable:
        x = scene.inputs(scene.xy)
        sums = kernel_matrix(scene.settings, x[::50], x) @ fit.machine.coefficients
        expected = sums.astype(float) + fit.machine.function.intercept
        assert fit.machine.values[::50] == approx(expected, abs=1e-6)
    else:
        assert fit.model.verdict.status == "stopped" and fit.notice.remedy == "finish"


def test_pivots_go_on_across_checks_to_the_optimum():
    x = np.random.default_rng(0).normal(size=(900, 6))
    state = train(Settings(C=100.0, tol=0.1), x, np.arange(900) % 2).machines[0].state
    cache, checks = (np.empty((900, 900)), empty_slots(900)), []
    work = (state.space.formula, state.points, state.table, state.split, *cache)
    with interrupts.stop_when(lambda: checks.append(None)):
        active_set.run(*work, np.empty((900, 900)), 1e-9, 5000)
    assert len(checks) > 5 and state.violation() <= 1e-9


def test_the_search_for_a_proof_of_inseparability_can_be_stopped():
    scene = built("two-lines", 3000, kernel="poly", degree=6, coef0=1.0, C=np.inf)
    assert fit_scene(scene, watch=stop_at(8)).model.verdict.status == "stopped"
    assert fit_scene(scene).model.verdict.status == "not-separable"


@pytest.mark.parametrize("shape", [(3, 40), (12, 7), (30, 500)])
def test_our_least_squares_agrees_with_scipy(shape):
    random = np.random.default_rng(1)
    matrix, wanted = random.normal(size=shape) + 1, random.normal(size=shape[0])
    weights = nonnegative.least_squares(matrix, wanted)
    assert weights.min() >= 0
    assert np.linalg.norm(matrix @ weights - wanted) == approx(nnls(matrix, wanted)[1], abs=1e-10)


@pytest.mark.parametrize("extra", [geometry.widest_margin, lambda fit: view3d.lift(fit, "bowl")])
def test_the_fits_behind_your_line_and_the_feature_map_stop(extra):
    fit = fit_scene(built("circles", 2000))
    with interrupts.stop_when(stop_at(1)) as condition:
        extra(fit)
    assert condition.interrupted


def test_an_outer_stop_passes_through_an_inner_block():
    with interrupts.stop_when(lambda: True) as outer:
        with interrupts.stop_when(lambda: False) as inner:
            interrupts.check()
        pytest.fail("the outer block went on")
    assert outer.interrupted and not inner.interrupted


def test_a_variable_past_the_millionth_is_found():
    table = np.zeros((5, 2**20 + 9))
    table[UPPER], table[RESIDUAL, 2**20 + 5] = 1.0, 3.0
    assert extremes(table, 0, table.shape[1])[:2] == (2**20 + 5, 3.0)
