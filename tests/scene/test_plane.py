import numpy as np
import pytest
from pytest import approx

from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.drafts import Draft
from svmviz.scene.history import History
from svmviz.scene.table import with_axes
from svmviz.scene.view_state import ViewState
from svmviz.scene.work import Work

planes = pytest.mark.parametrize("axes", [(3, 1), None])


@planes
def test_a_point_lies_where_it_was_put(axes):
    scene = edits.add_points(with_axes(catalog.build("wine"), axes), np.array([1.5, -2.0]), 0)
    scene = edits.move_points(scene, scene.points.ids[:1], np.array([[0.25, 3.0]]))
    assert scene.xy[[0, -1]] == approx(np.array([[0.25, 3.0], [1.5, -2.0]]))
    assert scene.points.features.shape == (179, 13)


@planes
def test_a_drag_changes_only_the_directions_that_are_shown(axes):
    before = with_axes(catalog.build("wine"), axes)
    first = before.points.ids[:1]
    there = edits.move_points(before, first, before.xy[:1] + 5)
    back = edits.move_points(there, first, before.xy[:1])
    assert back.points.features == approx(before.points.features)
    assert there.points.unlike(before.points).tolist() == [0]


def test_undo_ignores_missing_values_that_did_not_change():
    before = edits.add_points(catalog.build("iris"), np.array([[1.0, 1], [2, 2]]), 0)
    after = edits.move_points(before, before.points.ids[-1:], np.array([[3.0, 3]]))
    history = History()
    history.record("Move", before, after)
    assert len(history.past[0].restore) == 1
    assert history.undo(after).points.same_as(before.points)


def test_other_axes_alone_are_no_unsaved_work_but_edits_stay_so():
    iris = catalog.build("iris")
    work = Work(Draft(iris, ViewState(), iris))
    work.scene = with_axes(iris, None)
    work.commit("Change columns")
    assert not work.draft.edited
    work.scene = with_axes(edits.relabel_points(work.scene, iris.points.ids[:1], 2), (0, 1))
    work.commit("Relabel, and change columns")
    assert work.draft.edited and work.scene.points.labels[0] == 2
