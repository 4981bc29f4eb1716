"""Query points: places at which the model is asked for its answer. It is never trained on them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.scene.edits import check_coordinates
from svmviz.scene.scene import Query, Scene

MAX_QUERIES = 12  # Each has a label on the plot and a section in the worked solution.


def query_name(place: int) -> str:
    """A plain number would be taken for a point, and a plain letter for a class."""
    return f"Q{place + 1}"


def query_features(scene: Scene) -> Floats:
    """A row for each query point, with NaN where it has no value."""
    return np.array(scene.queries, float).reshape(len(scene.queries), len(scene.columns))


def query_places(scene: Scene) -> Floats:
    """Their places on the scene's plane. One that lacks a value which the plane needs has NaN."""
    features = scene.encoding.filled(query_features(scene))
    if scene.settings.regresses and scene.choice.used[-1] not in scene.input_columns:
        target = scene.choice.used[-1]
        features[np.isnan(features[:, target]), target] = _typical_target(scene, target)
    return scene.plane.project(features)


def _typical_target(scene: Scene, target: int) -> float:
    return float(scene.points.features[:, target].mean()) if len(scene.points) else 0.0


def _as_query(scene: Scene, row: Iterable[float | None]) -> Query:
    query = tuple(None if value is None or math.isnan(value) else float(value) for value in row)
    if len(query) != len(scene.columns):
        raise InputError(f"A query point needs {len(scene.columns)} values, not {len(query)}.")
    check_coordinates(np.array([value for value in query if value is not None]))
    return query


def add_query(scene: Scene, row: Sequence[float | None] | Floats) -> Scene:
    """`row` has a value for each of the scene's columns. The same point is not added twice."""
    query = _as_query(scene, row)
    if query in scene.queries:
        return scene
    if len(scene.queries) >= MAX_QUERIES:
        raise InputError(f"A scene holds at most {MAX_QUERIES} query points. Remove one first.")
    return replace(scene, queries=(*scene.queries, query))


def add_query_at(scene: Scene, xy: Floats) -> Scene:
    return add_query(scene, scene.features_at(np.reshape(xy, (1, 2)))[0])


def move_query(scene: Scene, place: int, xy: Floats) -> Scene:
    row = query_features(scene)[[place]]
    row = np.where(np.isnan(row), scene.anchor, row)
    queries = list(scene.queries)
    queries[place] = _as_query(scene, scene.moved(row, np.reshape(xy, (1, 2)))[0])
    return replace(scene, queries=tuple(queries))


def remove_queries(scene: Scene, places: Iterable[int]) -> Scene:
    removed = set(places)
    kept = (query for place, query in enumerate(scene.queries) if place not in removed)
    return replace(scene, queries=tuple(kept))


def without_queries(scene: Scene) -> Scene:
    return replace(scene, queries=())
