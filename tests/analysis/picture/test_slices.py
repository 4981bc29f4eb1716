"""f on a slice of a model of many features, beside f of whole rows."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from svmviz.analysis import sweep_range
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture import section, view3d
from svmviz.analysis.picture.inspection import about_place
from svmviz.analysis.picture.surface import curve_on, surface, values_on
from svmviz.analysis.records import Frame
from svmviz.analysis.sweep_range import sweep_scale
from svmviz.formats.scenes import scene_file
from svmviz.numerals import show
from svmviz.scene import edits
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.settings import configure
from svmviz.scene.slicing import remoteness
from svmviz.scene.table import with_axes, with_slice_through, with_table

COLUMNS = (
    Column("a"),
    Column("b"),
    Column("day", "date"),
    Column("wood", "category", ("ash", "elm", "oak")),
    Column("wet", "category", ("no", "yes")),
    Column("c"),
)
MODELS = {
    "rbf": {"kernel": "rbf"},
    "linear": {"kernel": "linear"},
    "explicit polynomial": {"kernel": "poly", "degree": 2, "coef0": 1.0},
    "polynomial": {"kernel": "poly", "degree": 4, "coef0": 1.0},
    "sigmoid": {"kernel": "sigmoid", "gamma": 0.05},
    "laplacian": {"kernel": "laplacian"},
    "logistic": {"type": "logistic"},
}
AXES = {
    "components": None,
    "columns": (5, 1),
    "date": (2, 0),
    "x words": (3, 1),
    "y words": (0, 4),
    "both words": (4, 3),
}
ALL = Choice(tuple(range(6)))


def table(kind="c-svc", choice=ALL):
    random, labels = np.random.default_rng(0), np.arange(90) % 2
    values = (random.normal(size=(90, 6)) + labels[:, None]) * (1, 50, 30, 0, 0, 0.01)
    values += (0, 1000, 20_000, 0, 0, 0)
    values[:, 3], values[:, 4] = random.integers(0, 3, 90), random.integers(0, 2, 90)
    return with_table(configure.with_settings(Scene(), type=kind), COLUMNS, values, labels, choice)


def numbers(count, width):
    labels = np.arange(count) % 2
    values = np.random.default_rng(0).normal(size=(count, width)) + 0.2 * labels[:, None]
    columns = tuple(Column(f"g{k}") for k in range(width))
    return with_table(Scene(), columns, values, labels, Choice(tuple(range(width))))


@pytest.fixture(scope="module")
def genes():
    return numbers(80, 20_000)


def lines_around(scene, columns=61, rows=47):
    low, high = scene.xy.min(axis=0) - 0.01, scene.xy.max(axis=0) + 0.01
    return np.linspace(low[0], high[0], columns), np.linspace(high[1], low[1], rows)


def grid_error(fit, columns=61, rows=47, every=1):
    xs, ys = lines_around(fit.scene, columns, rows)
    drawn = values_on(fit, fit.predictor.function, xs, ys)[::every, ::every]
    places = np.stack(np.meshgrid(xs[::every], ys[::every]), axis=-1).reshape(-1, 2)
    return np.abs(drawn.ravel() - fit.decide(places)).max()


@pytest.mark.parametrize("through", [None, 7])
@pytest.mark.parametrize("axes", AXES)
@pytest.mark.parametrize("model", MODELS)
def test_a_slice_has_the_values_of_whole_rows(model, axes, through):
    scene = with_slice_through(with_axes(table(), AXES[axes]), through)
    fit = fit_scene(configure.with_settings(scene, **MODELS[model]))
    places = scene.xy[::3] * 1.0001
    on_plane = section.on_the_plane(fit.scene, fit.predictor.function)
    assert np.abs(on_plane(scene.scaled(places)) - fit.decide(places)).max() < 1e-9
    # The sigmoid's grid is interpolated to within 0.001, as it is for two features.
    assert grid_error(fit) < (1e-3 if model == "sigmoid" else 1e-9)


@pytest.mark.parametrize("axes", [None, (5, 1)])
def test_a_slice_is_right_without_standardizing(axes):
    scene = with_axes(configure.standardized(table(), False), axes)
    assert grid_error(fit_scene(configure.with_settings(scene, kernel="rbf"))) < 1e-9


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
def test_a_slice_of_20000_features_builds_no_row_for_each_place(genes, kernel, monkeypatch):
    fit = fit_scene(configure.with_settings(genes, kernel=kernel))
    monkeypatch.delattr(section, "_in_batches")
    assert grid_error(fit, 300, 300, every=40) < 1e-9
    xs, ys = lines_around(genes)
    tracemalloc.start()
    drawn = surface(fit, Frame(xs[0], xs[-1], ys[-1], ys[0], 600, 500), "#ffffff")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert drawn.tint.shape == (500, 600)
    assert peak < 4 * genes.x.nbytes


@pytest.mark.parametrize("across", [0, 2, 3])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "laplacian"])
def test_a_regression_is_sliced_as_a_curve_through_the_chosen_row(kernel, across):
    scene = with_axes(table("svr", Choice((0, 2, 3, 4, 5), target=1)), (across, 1))
    fit = fit_scene(configure.with_settings(with_slice_through(scene, 7), kernel=kernel))
    xs = scene.xy[7, 0] + np.linspace(0, 2, 200)
    curve = curve_on(fit, fit.predictor.function, xs)
    assert curve == pytest.approx(fit.decide(np.column_stack([xs, xs])), abs=1e-9, rel=0)
    assert curve[0] == pytest.approx(fit.values[7])


def test_a_regression_on_components_is_sliced_along_the_first():
    fit = fit_scene(table("svr", Choice((0, 2, 5), target=1, pca=True)))
    xs = np.linspace(-2, 2, 200)
    direct = fit.decide(np.column_stack([xs, xs]))
    assert curve_on(fit, fit.predictor.function, xs) == pytest.approx(direct, abs=1e-9, rel=0)


@pytest.mark.parametrize("axes", AXES)
def test_remoteness_is_the_squared_distance_to_the_slice(axes):
    scene = with_slice_through(with_axes(table(), AXES[axes]), 7)
    squares = ((scene.x - scene.inputs(scene.xy)) ** 2).sum(axis=1)
    assert remoteness(scene) == pytest.approx(squares / squares.mean(), abs=1e-9)
    assert remoteness(scene)[7] == 0


def test_hovering_where_the_chosen_row_lies_gives_its_own_f():
    fit = fit_scene(with_slice_through(table(), 7))
    assert f"f = {show(fit.values[7], 3)}," in about_place(fit, fit.scene.xy[7])
    assert "slice through row 8" in view3d.height(fit).caption


def test_a_drag_moves_a_point_along_the_slice_only():
    scene = table()
    moved = edits.move_points(scene, np.array([3]), scene.xy[[3]] + (0.6, 0.8))
    assert moved.xy[3] == pytest.approx(scene.xy[3] + (0.6, 0.8))
    assert np.linalg.norm(moved.x - scene.x) == pytest.approx(1)


def test_the_chosen_row_is_saved_and_gives_way_to_the_mean_once_deleted():
    scene = with_slice_through(table(), 7)
    assert scene_file.decode(scene_file.encode(Saved(scene))).scene.through == 7
    without = edits.remove_points(scene, np.array([7]))
    assert np.array_equal(without.anchor, replace(scene, through=None).anchor)


@pytest.mark.parametrize("name", ["C", "gamma"])
def test_a_sweep_of_many_features_does_not_depend_on_the_slice(name):
    scene = configure.with_settings(table(), kernel="rbf")
    turned = with_slice_through(with_axes(scene, (3, 1)), 7)
    assert sweep_scale(turned, name) == sweep_scale(scene, name)


@pytest.mark.parametrize("kind", ["c-svc", "svr"])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "laplacian"])
def test_a_sweep_of_more_features_than_rows_has_the_range_of_whole_rows(kind, kernel, monkeypatch):
    scene = configure.with_settings(configure.with_type(numbers(30, 200), kind), kernel=kernel)
    quick = sweep_scale(scene, "C")
    monkeypatch.setattr(sweep_range, "_with_fewer_features", lambda scene: scene)
    assert quick == sweep_scale(scene, "C")
