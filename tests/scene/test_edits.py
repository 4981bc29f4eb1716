import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from svmviz.analysis.fit import fit_scene
from svmviz.errors import InputError
from svmviz.scene import edits, history
from svmviz.scene.datasets import catalog
from svmviz.scene.history import History, same_content
from svmviz.scene.scene import Split
from svmviz.scene.settings import configure
from svmviz.scene.settings.scales import largest_nu
from svmviz.scene.table import with_axes


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 999)), max_size=12))
def test_undo_and_redo_retrace_every_scene_exactly(moves):
    scenes, past = [catalog.build("two-lines", 20)], History()
    for kind, seed in moves:
        random, scene = np.random.default_rng(seed), scenes[-1]
        ids = scene.points.ids[random.random(len(scene.points)) < 0.3]
        scenes.append([
            edits.add_points(scene, random.normal(size=(3, 2)), 1),
            edits.remove_points(scene, ids),
            edits.move_points(scene, ids, random.normal(size=(len(ids), 2))),
            edits.relabel_points(scene, ids, 0),
            configure.with_split(scene, Split(0.3, seed)),
            catalog.build("three-classes", 9, seed=seed),
        ][kind])  # fmt: skip
        past.record("edit", scene, scenes[-1])
    now = scenes[-1]
    for expected in scenes[-2::-1]:
        assert same_content(now := past.undo(now), expected)
    for expected in scenes[1:]:
        assert same_content(now := past.redo(now), expected)


def test_an_undo_step_holds_only_what_changed():
    scene, past = catalog.build("two-lines", 20_000), History()
    past.record("move", scene, edits.move_points(scene, np.array([7]), np.zeros((1, 2))))
    assert past.past[0].nbytes < 100


def test_the_history_forgets_its_oldest_steps_past_its_limit(monkeypatch):
    monkeypatch.setattr(history, "MAX_BYTES", 10_000)
    scene, past = catalog.build("two-lines"), History()
    for k in range(9):
        past.record(str(k), scene, edits.clear(scene))
    assert [step.name for step in past.past] == ["6", "7", "8"]


def test_ids_are_never_used_twice():
    scene = catalog.build("five-points")
    scene = edits.add_points(edits.remove_points(scene, np.array([4])), np.zeros(2), 0)
    assert scene.points.ids.tolist() == [0, 1, 2, 3, 5]


def test_edits_leave_gamma_and_scaling_alone():
    scene = configure.standardized(catalog.build("moons"), True)
    edited = edits.add_points(scene, np.array([50.0, 50.0]), 0)
    assert (edited.settings, edited.scaling) == (scene.settings, scene.scaling)


def test_a_split_is_stratified_stable_and_never_leaks():
    scene = configure.with_split(
        configure.standardized(catalog.build("imbalanced"), True), Split(0.25)
    )
    points = scene.points
    assert np.bincount(points.labels[points.test]).tolist() == [55, 5]
    assert scene.mean == approx(points.features[~points.test].mean(axis=0))
    grown = edits.add_points(scene, np.ones((20, 2)), 1)
    assert (grown.points.test[:240] == points.test).all() and grown.points.test[240:].sum() == 5
    moved = edits.move_points(scene, points.ids[points.test], points.features[points.test] + 100)
    assert fit_scene(moved).machine.dual_objective == fit_scene(scene).machine.dual_objective
    assert configure.auto_gamma(moved) == scene.settings.gamma


def test_classes_keep_their_order_and_keys():
    scene = edits.rename_class(edits.remove_class(catalog.build("three-classes"), 1), 0, "Z")
    assert [(c.key, c.name) for c in scene.classes] == [(0, "Z"), (2, "C")]
    for bad in (
        lambda: edits.rename_class(scene, 0, "C"),
        lambda: edits.remove_class(scene, 0),
        lambda: edits.add_points(scene, np.array([np.nan, 0]), 0),
    ):
        with pytest.raises(InputError):
            bad()


def test_other_columns_can_be_picked_later():
    iris = catalog.build("iris")
    sepals = with_axes(iris, (0, 1))
    assert sepals.axes[0].startswith("sepal length") and sepals.xy[0].tolist() == [5.1, 3.5]
    assert with_axes(iris, None).axes[0] == "PC 1 (92% of variance)"


def test_the_nu_slider_ends_at_a_feasible_value():
    scene = configure.with_type(catalog.build("imbalanced"), "nu-svc")
    assert largest_nu(scene) == 0.166
    assert fit_scene(configure.with_settings(scene, nu=0.166)).model


@pytest.mark.parametrize("name", catalog.DATASETS)
def test_each_dataset_opens_with_settings_that_suit_it(name):
    fit = fit_scene(catalog.build(name))
    assert fit.model.verdict.status == "optimal"
    assert fit.wrong.mean() < 0.1
