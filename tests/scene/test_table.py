"""A table's columns as a model sees them, and as they are drawn."""

from dataclasses import replace

import numpy as np
import pytest

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.surface import surface
from svmviz.analysis.records import Frame
from svmviz.formats.scenes import scene_file
from svmviz.scene.history import same_content
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.settings import configure
from svmviz.scene.table import with_axes, with_table

COLUMNS = (Column("a"), Column("b"), Column("c"), Column("wood", "category", ("ash", "elm", "oak")))
TEST = np.arange(60) % 4 == 0


def rows(seed):
    random = np.random.default_rng(seed)
    labels = np.arange(60) // 30
    numbers = (random.normal(size=(60, 3)) + labels[:, None]) * (1, 50, 0.01)
    numbers[random.random(60) < 0.1, 0] = np.nan
    return np.column_stack([numbers, random.integers(0, 3, 60)]), labels


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("kind", "choice"),
    [
        ("c-svc", Choice((0, 1, 2, 3))),
        ("c-svc", Choice((0, 1, 2, 3), fill=True)),
        ("nu-svc", Choice((0, 1, 2), pca=True, fill=True)),
        ("one-class", Choice((1, 3))),
        ("svr", Choice((0, 1, 3), target=2, fill=True)),
        ("nu-svr", Choice((0, 1), target=2, pca=True)),
    ],
)
def test_no_change_to_test_rows_changes_the_model(seed, kind, choice):
    values, labels = rows(seed)
    other_values = np.where(TEST[:, None], rows(seed + 100)[0] * (9, 9, 9, 1), values)
    other_labels = np.where(TEST, 1 - labels, labels)
    empty = configure.with_settings(Scene(), type=kind)
    first = with_table(empty, COLUMNS, values, labels, choice, test=TEST)
    second = with_table(empty, COLUMNS, other_values, other_labels, choice, test=TEST)
    for field in ("encoding", "scaling", "settings", "plane"):
        assert getattr(first, field) == getattr(second, field)
    assert np.array_equal(
        fit_scene(first).machine.coefficients, fit_scene(second).machine.coefficients
    )


def test_a_category_has_a_variable_for_each_word_and_is_not_scaled():
    scene = with_table(Scene(), COLUMNS, *rows(0), Choice((1, 3)))
    assert scene.encoding.names(COLUMNS) == ["b", "wood = ash", "wood = elm", "wood = oak"]
    assert np.array_equal(scene.x[:, 1:], np.eye(3)[scene.points.features[:, 3].astype(int)])


def test_other_axes_leave_a_model_of_many_features_alone():
    scene = with_table(Scene(), COLUMNS, *rows(0), Choice((0, 1, 2, 3)))
    turned = with_axes(scene, (3, 1))
    assert turned.axes == ("wood", "b")
    assert replace(turned, plane=scene.plane) == scene


def test_one_feature_has_f_drawn_above_its_number_line():
    values, labels = np.array([[-2.0], [-1.0], [1.0], [2.0]]), np.array([0, 0, 1, 1])
    scene = with_table(Scene(), (Column("x"),), values, labels, Choice((0,)))
    fit = fit_scene(configure.with_settings(scene, kernel="linear", C=100.0))
    drawn = surface(fit, Frame(-2.5, 2.5, -3, 3, 200, 100), "#ffffff")
    (graph,) = next(each.lines for each in drawn.contours if each.kind == "graph")
    assert graph[:, 1] == pytest.approx(graph[:, 0], abs=1e-6)  # f(x) = x


def test_a_scene_of_typed_columns_is_saved_whole():
    scene = with_table(Scene(), COLUMNS, *rows(0), Choice((0, 1, 2, 3)), test=TEST)
    opened = scene_file.decode(scene_file.encode(Saved(scene))).scene
    assert len(scene.set_aside)
    assert same_content(replace(opened, numbering=scene.numbering), scene)
