"""Where kernel rows are dear, all the machines of a fit take them from one bounded cache."""

import numpy as np
import pytest
from pytest import approx

from svmviz.svm import train as training
from svmviz.svm.kernels.cache import RowCache
from svmviz.svm.kernels.rbf import RBF
from svmviz.svm.kernels.source import CachedSpace
from svmviz.svm.kernels.space import Space
from svmviz.svm.pairs import batch
from svmviz.svm.settings import Settings
from svmviz.svm.train import train, warm_starts_of
from tests.support import SVM_TYPES


def data(count, features, classes):
    y = np.arange(count) % classes
    x = np.random.default_rng(0).normal(size=(count, features))
    x[:, 0] += y
    return x, y


@pytest.fixture
def values_computed(monkeypatch):
    """Leaves the RBF kernel with only its NumPy code, and counts what that is asked for."""
    matrix, counts = RBF.matrix, []

    def counted(self, x, z):
        counts.append(len(x) * len(z))
        return matrix(self, x, z)

    monkeypatch.setattr(RBF, "pieces", None)
    monkeypatch.setattr(RBF, "matrix", counted)
    return counts


@pytest.mark.parametrize("rows", [4, 25, 60])
def test_a_cache_of_any_size_gives_the_kernel_matrix(rows):
    x, _ = data(60, 3, 2)
    space, points = Space.around(RBF(), x, centred=False)
    cache, whole = RowCache(space, points, rows * 60 * 8), space.matrix(points, points)
    assert len(cache.rows) == rows
    random = np.random.default_rng(1)
    for count in (3, 20, 70, 10):
        chosen, columns = random.integers(60, size=(2, count))
        weights = random.normal(size=count)
        assert cache.block(chosen, columns) == approx(whole[np.ix_(chosen, columns)])
        assert cache.weighted_sum(chosen, weights) == approx(weights @ whole[chosen])


@pytest.mark.parametrize("kind", SVM_TYPES)
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_a_fit_on_cached_rows_is_the_fit_without_them(kind, kernel, monkeypatch):
    x, y = data(150, 220, 2)
    settings = Settings(kind, kernel, gamma=0.004)
    model = train(settings, x + 1, y)
    monkeypatch.setattr(training, "is_worth_caching", lambda *_: False)
    plain = train(settings, x + 1, y)
    assert model.verdict.status == "optimal"
    assert not isinstance(model.machines[0].state.space, CachedSpace)
    assert model.values(x) == approx(plain.values(x), abs=1e-5)
    again = train(settings, x + 1, y, warm_starts=warm_starts_of(model))
    assert again.machines[0].steps < model.machines[0].steps / 4


@pytest.mark.parametrize(("classes", "scheme"), [(2, "ovo"), (6, "ovo"), (6, "ovr")])
def test_no_value_of_a_dear_kernel_is_worked_out_twice(classes, scheme, values_computed):
    x, y = data(700, 3, classes)
    model = train(Settings(multiclass=scheme, C=0.5), x, y)
    assert model.verdict.status == "optimal"
    assert sum(values_computed) <= len(x) ** 2
    for machine in model.machines:
        assert machine.values == approx(machine.function(machine.x), abs=1e-8)


@pytest.mark.parametrize("classes", [2, 6])
def test_a_matrix_that_overfills_the_cache_gives_the_same_model(
    classes, values_computed, monkeypatch
):
    x, y = data(700, 3, classes)
    expected = train(Settings(), x, y).summary.dual_objectives
    for module in (training, batch):
        monkeypatch.setattr(module, "CACHE_BYTES", 100 * 700 * 8)
    assert train(Settings(), x, y).summary.dual_objectives == approx(expected, rel=1e-6)
