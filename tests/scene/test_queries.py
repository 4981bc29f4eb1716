import json

import numpy as np
import pytest

from svmviz.errors import InputError
from svmviz.formats.scenes import scene_file
from svmviz.scene import edits, queries
from svmviz.scene.history import History, same_content
from svmviz.scene.scene import Saved
from svmviz.scene.settings.threshold import trains_alike
from tests.support import built


def test_a_query_point_is_never_trained_on():
    scene = built("five-points")
    asked = queries.add_query(scene, (3, 2))
    assert asked.queries == ((3.0, 2.0),)
    assert asked.points is scene.points and trains_alike(scene, asked)


def test_query_points_move_go_and_come_back_with_undo():
    first = queries.add_query_at(queries.add_query(built("five-points"), (3, 2)), np.ones(2))
    second = queries.remove_queries(queries.move_query(first, 1, np.array([5, 6])), [0])
    assert second.queries == ((5.0, 6.0),) and not same_content(first, second)
    history = History()
    history.record("Edit", first, second)
    assert history.undo(second).queries == ((3.0, 2.0), (1.0, 1.0))
    assert edits.clear(second).queries == ()


def test_a_scene_file_keeps_query_points_with_their_gaps():
    scene = queries.add_query(built("iris"), (5.0, 3.0, np.nan, 0.25))
    assert scene_file.decode(scene_file.encode(Saved(scene))).scene.queries == ((5, 3, None, 0.25),)


@pytest.mark.parametrize("bad", [[[1]], [[1, "a"]], [[1, 1e300]], [[1, 2]] * 13])
def test_a_scene_file_with_bad_query_points_is_refused(bad):
    content = json.loads(scene_file.encode(Saved(built("five-points")))) | {"queries": bad}
    with pytest.raises(InputError, match="damaged"):
        scene_file.decode(json.dumps(content).encode())


def test_there_is_a_limit_to_query_points():
    scene = built("five-points")
    for k in range(queries.MAX_QUERIES):
        scene = queries.add_query(scene, (k, 0))
    assert queries.add_query(scene, (0, 0)) is scene
    with pytest.raises(InputError, match="at most 12"):
        queries.add_query(scene, (0, 1))
