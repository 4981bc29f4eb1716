"""Many pairs of classes, solved in one batch, give what each pair gives when trained alone."""

import gc
import tracemalloc

import numpy as np
import pytest
from pytest import approx

from svmviz.errors import InputError
from svmviz.svm.kernels.space import Space
from svmviz.svm.pairs import batch, loop
from svmviz.svm.pairs.machines import PairMachines
from svmviz.svm.settings import Settings
from svmviz.svm.solvers.solve import Solver
from svmviz.svm.summary import Summary
from svmviz.svm.train import train, warm_starts_of
from tests.support import kernel_matrix


def clouds(count, features, classes):
    """Far from the origin, with classes of uneven sizes."""
    random = np.random.default_rng(0)
    y = np.concatenate([np.arange(3 * classes) % classes, random.integers(classes, size=count)])
    centres = random.normal(size=(classes, features)) * 3 / np.sqrt(features)
    return 2 + centres[y] + random.normal(size=(len(y), features)), y


def in_batch(settings, x, y, weights=None, **options):
    model = train(settings, x, y, weights, **options)
    assert isinstance(model.predictors, PairMachines)
    return model


def assert_same_as_alone(model, x, y, weights):
    for machine in model.machines:
        rows = np.flatnonzero(np.isin(y, machine.pair))
        alone = train(model.settings, x[rows], y[rows], weights[rows]).machines[0]
        assert (machine.rows == rows).all() and machine.pair == alone.pair
        assert machine.verdict.status == alone.verdict.status
        assert machine.dual_objective == approx(alone.dual_objective, rel=1e-6)
        assert machine.function(x) == approx(alone.function(x), abs=1e-4)
        assert machine.values == approx(machine.function(x[rows]), abs=1e-7)


def assert_summary_is_of_the_machines(model):
    expected = Summary.of(model.machines, model.size)
    for name, values in vars(model.summary).items():
        assert values == approx(getattr(expected, name), rel=1e-8, abs=1e-8), name
    assert (model.support == np.flatnonzero(expected.coefficients.any(axis=0))).all()


@pytest.mark.parametrize("kind", ["c-svc", "nu-svc"])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly", "laplacian"])
@pytest.mark.parametrize("shape", [(150, 4, 7), (500, 4, 5), (400, 30, 4)])
def test_each_pair_is_certified_and_is_what_it_would_be_alone(kind, kernel, shape):
    x, y = clouds(*shape)
    y = 2 * y + 1  # Some classes have no points.
    weights = np.random.default_rng(1).uniform(0.5, 2, len(y))
    settings = Settings(kind, kernel, gamma=0.5 / shape[1], degree=2, nu=0.55)
    model = in_batch(settings, x, y, weights)
    assert_same_as_alone(model, x, y, weights)
    assert_summary_is_of_the_machines(model)


@pytest.mark.parametrize("kernel", ["rbf", "sigmoid"])
def test_the_tolerance_holds_for_kernel_values_that_are_worked_out_afresh(kernel):
    x, y = clouds(400, 30, 8)
    settings = Settings(kernel=kernel, gamma=0.003, C=5.0, tol=1e-3)
    model = in_batch(settings, x, y)
    assert model.verdict.converged
    assert model.verdict.gap == approx(model.summary.gaps.max())
    for machine in model.machines:
        own, beta = x[machine.rows], machine.coefficients
        residuals = machine.targets - kernel_matrix(settings, own, own) @ beta
        cap = 5.0 * machine.targets
        rising, falling = beta < np.maximum(cap, 0), beta > np.minimum(cap, 0)
        assert residuals[rising].max() - residuals[falling].min() <= 1e-3


def test_pairs_that_smo_cannot_finish_go_to_the_full_solver():
    x, y = clouds(600, 3, 5)
    model = in_batch(Settings(kernel="linear", C=1e4), x, y)
    assert any("pivots" in machine.state.strategies for machine in model.machines)
    assert model.verdict.status == "optimal"
    assert_same_as_alone(model, x, y, np.ones(len(y)))
    assert_summary_is_of_the_machines(model)


def test_a_class_that_is_too_large_for_the_batch_goes_to_the_full_solver(monkeypatch):
    monkeypatch.setattr(batch, "_LARGEST_CLASS_IF_CHEAP", 60)
    x, y = clouds(300, 3, 10)
    y[y > 6] = 2
    model = in_batch(Settings(), x, y)
    for machine in model.machines:
        assert ("batch of pairs" in machine.state.strategies) == (2 not in machine.pair)
    assert_same_as_alone(model, x, y, np.ones(len(y)))
    assert_summary_is_of_the_machines(model)


def test_a_full_cache_changes_nothing(monkeypatch):
    x, y = clouds(900, 30, 4)
    settings = Settings(gamma=0.03, tol=1e-3)
    roomy = in_batch(settings, x, y).summary
    monkeypatch.setattr(batch, "CACHE_BYTES", 0)
    monkeypatch.setattr(batch, "_ROW_ROOM", 5000)
    assert in_batch(settings, x, y).summary.coefficients == approx(roomy.coefficients, abs=1e-2)


def test_no_block_of_the_kernel_matrix_is_worked_out_twice(monkeypatch):
    x, y = clouds(2000, 30, 40)
    matrix, counts = Space.matrix, []

    def counted(self, points, others, out=None):
        counts.append(points.shape[1] * others.shape[1])
        return matrix(self, points, others, out)

    monkeypatch.setattr(Space, "matrix", counted)
    in_batch(Settings(gamma=0.03, tol=1e-3), x, y)
    assert 0.4 * len(x) ** 2 < sum(counts) < 0.6 * len(x) ** 2


def test_memory_does_not_grow_with_a_copy_of_the_points_for_each_pair():
    x, y = clouds(1000, 500, 60)
    settings = Settings(gamma=0.002, tol=1e-3)
    in_batch(settings, x, y)
    tracemalloc.start()
    model = in_batch(settings, x, y)
    assert model.verdict.converged and len(model.support) and model.usable
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * x.nbytes  # Those copies alone would be 59 times x.


def test_a_nu_that_is_too_large_for_one_pair_is_refused():
    x, y = clouds(200, 3, 8)
    y[y > 4] = 3
    with pytest.raises(InputError, match="at most"):
        train(Settings("nu-svc", nu=0.8), x, y)


@pytest.mark.parametrize("kind", ["c-svc", "nu-svc"])
@pytest.mark.parametrize("call", [1, 2, 3])
def test_a_stopped_batch_says_so_and_can_be_taken_up_again(kind, call, monkeypatch):
    monkeypatch.setattr(batch, "exhaust_together", lambda runs: [list(run) for run in runs])
    x, y = clouds(900, 30, 6)
    settings, calls = Settings(kind, gamma=0.03), []
    model = in_batch(settings, x, y, watch=lambda _: calls.append(None) or len(calls) >= call)
    assert (model.predictors.batch.stages == loop.WAITING).any()
    assert (model.verdict.status, model.verdict.converged) == ("stopped", False)
    for machine in model.machines:
        if machine.verdict.usable:
            assert machine.values == approx(machine.function(x[machine.rows]), abs=1e-7)
    assert train(settings, x, y, warm_starts=warm_starts_of(model)).verdict.status == "optimal"


def test_an_edit_of_one_class_spares_the_machines_of_the_others():
    x, y = clouds(300, 3, 6)
    ids = np.arange(len(y))
    before = in_batch(Settings(), x, y, ids=ids)
    x = x + 0.1 * (y == 5)[:, None]
    after = train(Settings(), x, y, ids=ids, warm_starts=warm_starts_of(before, ids))
    for old, new in zip(before.machines, after.machines, strict=True):
        assert (new.state is old.state) == (5 not in new.pair)
    assert after.verdict.status == "optimal"


@pytest.mark.parametrize("options", [{"solver": "smo"}, {"max_iter": 3}, {"C": np.inf}])
def test_settings_that_need_the_full_solver_keep_only_each_pairs_numbers(options, monkeypatch):
    x, y = clouds(60, 4, 5)
    settings = Settings(**options)
    apart = train(settings, x, y)
    monkeypatch.setattr(batch, "MOST_CLASSES_APART", 4)
    model = in_batch(settings, x, y)
    assert model.verdict.status == apart.verdict.status
    assert (model.summary.steps == apart.summary.steps).all()
    assert model.values(x) == approx(apart.values(x))
    assert_summary_is_of_the_machines(model)
    assert len(warm_starts_of(model)) == len(warm_starts_of(apart))
    assert not in_batch(settings, x, y, watch=lambda _: True).verdict.converged


def test_large_classes_of_wide_points_are_not_copied_for_each_pair(monkeypatch):
    x, y = clouds(200, 30, 3)
    monkeypatch.setattr(batch, "_LARGEST_CLASS", 10)
    monkeypatch.setattr(batch, "CACHE_BYTES", x.nbytes)
    assert_same_as_alone(in_batch(Settings(gamma=0.03), x, y), x, y, np.ones(len(y)))


def test_a_refit_of_very_many_classes_builds_no_machine_for_each_pair():
    x, y = clouds(100, 3, 30)
    warm_starts = warm_starts_of(in_batch(Settings(), x, y))
    assert in_batch(Settings(C=2.0), x, y, warm_starts=warm_starts).verdict.status == "optimal"


def test_no_solver_is_kept_once_its_pair_is_done():
    x, y = clouds(300, 2, 4)
    alive = []

    def count_solvers(progress):
        if progress.model and progress.fraction > 5 / 6:  # The last of six pairs is in hand.
            alive.append(sum(type(each) is Solver for each in gc.get_objects()))

    gc.collect()
    train(Settings(), x, y, watch=count_solvers)
    assert min(alive) == 1


@pytest.mark.parametrize("change", [{"C": 2.0}, {"tol": 1e-9}, {"gamma": 0.3}, {"type": "nu-svc"}])
@pytest.mark.parametrize("first", ["c-svc", "nu-svc"])
def test_a_refit_with_other_settings_shares_the_arrays_of_its_points(first, change):
    x, y = clouds(200, 2, 3)
    ids = np.arange(len(y))
    before = train(Settings(first), x, y, ids=ids)
    after = train(Settings(**change), x, y, ids=ids, warm_starts=warm_starts_of(before, ids))
    assert_same_as_alone(after, x, y, np.ones(len(y)))
    for old, new in zip(before.machines, after.machines, strict=True):
        assert new.problem.weights is old.problem.weights


def test_partial_models_share_their_waiting_machines_and_never_change():
    x, y = clouds(600, 2, 4)
    shown = []

    def keep(progress):
        if progress.model:
            model = progress.model()
            shown.append((model, [machine.state.table.copy() for machine in model.machines]))

    assert train(Settings(), x, y, watch=keep).verdict.status == "optimal"
    assert shown[0][0].machines[-1] is shown[1][0].machines[-1]
    for model, tables in shown:
        for machine, table in zip(model.machines, tables, strict=True):
            assert (machine.state.table == table).all()
