"""The same identities over every listed kernel, and over one that offers nothing but its rows."""

import runpy
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.grid import on_grid
from svmviz.errors import InputError
from svmviz.formats.exports.script import sklearn_script
from svmviz.svm.dual.problem import Problem
from svmviz.svm.dual.uniqueness import alpha_is_unique
from svmviz.svm.kernels import cache
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.kernels.space import Space
from svmviz.svm.settings import Settings
from svmviz.svm.solvers.stepper import Stepper
from svmviz.svm.train import train, warm_starts_of
from tests.support import built

TYPES = ["c-svc", "nu-svc", "one-class", "svr", "nu-svr"]


class OnlyRows(Kernel):
    """Its diagonal varies and it has kinks, so a shortcut taken by mistake would show."""

    name = "only-rows"
    title = formula = latex = "K"
    parameters = ("gamma",)

    def row(self, x, z):
        distances = np.sqrt(((x - z) ** 2).sum(axis=1))
        return np.exp(-self.gamma * distances) + 0.1 * (x @ z)


class ConvexRows(OnlyRows):
    name = "convex-rows"
    convex = True


class UncompiledLinear(OnlyRows):
    name = "uncompiled-linear"
    convex = True

    def row(self, x, z):
        return x @ z


@pytest.fixture(autouse=True)
def unlisted_kernels(monkeypatch):
    for kernel in (OnlyRows, ConvexRows, UncompiledLinear):
        monkeypatch.setitem(KERNELS, kernel.name, kernel)


@pytest.fixture(params=[*KERNELS, "only-rows", "convex-rows"])
def settings(request):
    """Mild parameters, with which even the sigmoid kernel has a single optimum on `sample`."""
    gamma = 0.01 if request.param == "sigmoid" else 0.7
    return Settings(kernel=request.param, gamma=gamma, coef0=0.5, nu=0.6)


def sample(count=60, dimensions=2, kind="c-svc"):
    random = np.random.default_rng(1)
    x = random.normal(size=(count, dimensions)) + 0.5
    y = x[:, 0] + np.sin(2 * x[:, 1]) + 0.3 * random.normal(size=count)
    return x, y if kind.endswith("svr") else (y > 0.5).astype(np.int64)


def by_rows(kernel, x, z):
    return np.array([kernel.row(x, point) for point in z])


def f_by_rows(machine, x, places):
    sums = machine.coefficients @ by_rows(machine.settings.kernel_function, places, x)
    return sums + machine.function.intercept


@pytest.mark.parametrize("dimensions", [1, 2, 3, 25])
def test_every_way_to_compute_a_kernel_gives_its_rows(settings, dimensions):
    x = np.random.default_rng(0).normal(size=(40, dimensions)) / dimensions**0.5
    kernel = settings.kernel_function
    expected = by_rows(kernel, x, x)
    space, points = Space.around(kernel, x, centred=False)
    sums = np.zeros(len(x))
    space.add_sum(space.embed(x), points, x[:, 0].copy(), sums)
    assert expected == approx(expected.T, abs=1e-12)
    assert space.matrix(points, points) == approx(expected, abs=1e-11)
    assert space.diagonal(points) == approx(expected.diagonal(), abs=1e-11)
    assert sums == approx(expected @ x[:, 0], abs=1e-10)


def test_what_a_kernel_says_of_itself_is_true(settings):
    x, _ = sample(12)
    kernel = settings.kernel_function
    matrix = by_rows(kernel, x, x)
    least = np.linalg.eigvalsh(matrix).min()
    assert not kernel.convex or least > -1e-10
    assert not kernel.strictly_positive or least > 1e-10
    assert not kernel.bounded or np.abs(by_rows(kernel, 1e3 * x, 1e3 * x)).max() <= 1
    assert kernel.linear == np.allclose(matrix, x @ x.T)
    if kernel.local:
        assert by_rows(kernel, x + 9, x + 9) == approx(matrix)
        assert by_rows(kernel, 1e9 * x, 1e9 * x) == approx(np.eye(len(x)), abs=1e-6)
    if kernel.polynomial:
        gamma, coef0, degree = kernel.polynomial
        assert matrix == approx((gamma * x @ x.T + coef0) ** degree)


def test_the_grid_has_the_values_of_the_rows(settings):
    x, y = sample(400)
    machine = train(settings, x, y).machines[0]
    xs, ys = np.linspace(-3, 4, 150), np.linspace(4, -3, 120)
    places = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
    expected = f_by_rows(machine, x, places)
    assert on_grid(machine.function, xs, ys).ravel() == approx(expected, abs=1e-3)


@pytest.mark.parametrize("kind", TYPES)
def test_a_warm_start_ends_where_a_cold_one_does(settings, kind):
    settings = replace(settings, type=kind)
    x, y = sample(kind=kind)
    ids = np.arange(len(x))
    earlier = warm_starts_of(train(settings, x, y, ids=ids), ids)
    x[3] += 0.4
    warm = train(settings, x, y, ids=ids, warm_starts=earlier).machines[0]
    cold = train(settings, x, y).machines[0]
    assert warm.verdict.solved
    assert warm.values == approx(cold.values, abs=1e-5)
    assert warm.values == approx(f_by_rows(warm, x, x), abs=1e-6)


@pytest.mark.parametrize("kind", TYPES)
def test_the_solvers_agree(settings, kind):
    settings = replace(settings, type=kind)
    x, y = sample(kind=kind)
    convex = settings.kernel_function.convex
    best = train(settings, x, y).machines[0]
    assert best.verdict.status == ("optimal" if convex else "local")
    for solver in ("smo", "qp") if convex else ("smo",):
        other = train(replace(settings, solver=solver, tol=1e-8), x, y).machines[0]
        assert other.values == approx(best.values, abs=1e-4)


def test_simplified_smo_and_the_solver_steps_reach_the_same_model(settings):
    x, y = sample()
    best = train(settings, x, y).machines[0]
    simplified = train(replace(settings, solver="simplified"), x, y).machines[0]
    assert simplified.dual_objective == approx(best.dual_objective, rel=0.01)
    stepper = Stepper(Problem.of(settings, x, 2.0 * y - 1, np.ones(len(x))), "smo")
    while not stepper.ended:
        stepper.explore()
    assert stepper.curve[-1].dual == approx(best.dual_objective, rel=1e-6)


@pytest.mark.parametrize("variant", ["smo", "simplified"])
def test_rows_that_are_supplied_and_forgotten_leave_the_steps_unchanged(variant, monkeypatch):
    def pairs(kernel):
        x, y = sample()
        problem = Problem.of(Settings(kernel=kernel), x, 2.0 * y - 1, np.ones(len(x)))
        stepper = Stepper(problem, variant)
        while stepper.length < 20:
            stepper.explore()
        return [stepper.at(step)[1].pair for step in range(1, 21)]

    class UncompiledRBF(KERNELS["rbf"]):
        pieces = None

    monkeypatch.setitem(KERNELS, "uncompiled-rbf", UncompiledRBF)
    expected = pairs("rbf")
    monkeypatch.setattr(cache.RowCache.__init__, "__defaults__", (0, None))  # room for four rows
    assert pairs("uncompiled-rbf") == expected


def test_a_kernel_of_only_rows_is_solved_through_working_sets():
    x, y = sample(2500)
    machine = train(Settings(kernel="convex-rows"), x, y).machines[0]
    assert machine.verdict.status == "optimal"
    assert machine.values == approx(f_by_rows(machine, x, x), abs=1e-7)


@pytest.mark.parametrize("kind", ["c-svc", "one-class", "svr"])
def test_the_exported_script_reaches_the_same_f(settings, kind, tmp_path, capsys):
    numbers = {name: getattr(settings, name) for name in ("kernel", "gamma", "coef0")}
    fit = fit_scene(built("moons", 60, type=kind, **numbers))
    (tmp_path / "model.py").write_bytes(sklearn_script(fit))
    script = runpy.run_path(str(tmp_path / "model.py"))
    values = script["f"](script["MACHINES"][0], script["X"])
    assert values == approx(fit.machine.values, abs=1e-6)
    if settings.kernel_function.strictly_positive or settings.kernel.endswith("rows"):
        assert "LIBSVM reached the same f" in capsys.readouterr().out


@pytest.mark.parametrize("change", [{"solver": "qp"}, {"C": np.inf}])
def test_what_needs_convexity_refuses_a_kernel_that_does_not_claim_it(change):
    with pytest.raises(InputError, match="only-rows kernel is not"):
        train(Settings(kernel="only-rows", **change), *sample())


def test_alpha_is_called_unique_only_if_the_kernel_says_that_points_are_independent():
    x = np.array([[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]])
    y = np.array([1, 1, 0, 0])
    answers = {
        name: alpha_is_unique(train(Settings(kernel=name, C=100.0), x, y).machines[0])
        for name in ("linear", "uncompiled-linear", "rbf")
    }
    assert answers == {"linear": False, "uncompiled-linear": None, "rbf": True}


def test_a_kernel_that_is_not_a_number_is_refused():
    with pytest.raises(InputError, match="not a finite number"), np.errstate(all="ignore"):
        train(Settings(kernel="only-rows"), np.array([[1e200], [-1e200]]), np.array([0, 1]))


def test_listing_the_kernels_does_not_load_numba():
    code = "import sys, svmviz.svm.kernels.catalog; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
