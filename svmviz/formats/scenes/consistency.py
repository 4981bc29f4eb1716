"""Whether the parts of a scene that was read from a file fit each other."""

import numpy as np

from svmviz.formats.scenes.records import LEAST_UNIT, require
from svmviz.scene.inputs.plane import ComponentPlane, Plane
from svmviz.scene.points import MAX_COORDINATE, NO_LABEL
from svmviz.scene.queries import query_features
from svmviz.scene.scene import Scene


def _check_plane(plane: Plane, used: set[int]) -> None:
    shown = {column for column in plane.shown if column is not None}
    if isinstance(plane, ComponentPlane):
        shown = set(plane.columns)
        lengths = set(map(len, (plane.columns, plane.centre, plane.units, *plane.directions)))
        require(len(lengths) == 1 and shown, "the plane needs a value for each of its columns")
        numbers = np.array([plane.centre, plane.units, *plane.directions])
        require((np.abs(numbers) <= MAX_COORDINATE).all(), "the plane's numbers are too large")
        require(min(plane.units) >= LEAST_UNIT, "the plane's units are too small")
    require(shown <= used, "the plane shows a column that is not in use")


def _check_encoding(scene: Scene) -> None:
    encoding, choice = scene.encoding, scene.choice
    places = set(range(len(scene.columns)))
    require(choice.features and set(choice.used) <= places, "a chosen column does not exist")
    require(scene.name_column in (None, *places), "the column of names does not exist")
    counts = {0, len(choice.features)}
    require({len(encoding.fills), len(encoding.typical)} <= counts, "the encoding is incomplete")
    require(np.isfinite([*encoding.fills, *encoding.typical]).all(), "the encoding has gaps")
    for place, words in encoding.categories:
        known = set(range(len(scene.columns[place].words))) if place in choice.features else set()
        require(words and set(words) <= known, "an encoded word does not exist")
    if encoding.components:
        _check_plane(encoding.components, set(choice.features))
    if scene.scaling:
        lengths = {len(scene.scaling.mean), len(scene.scaling.spread)}
        require(lengths == {len(encoding.sources)}, "the scaling needs a value for each variable")
    require(len(encoding.sources) > 1 or not scene.settings.regresses, "regression has no target")


def check_consistency(scene: Scene) -> None:
    require(not len(scene.points.rows_of(scene.set_aside.ids)), "two rows have the same id")
    require((scene.points.labels != NO_LABEL).all(), "a point's label is not among the classes")
    widths = {len(query) for query in scene.queries}
    require(widths <= {len(scene.columns)}, "a query point needs an entry for each column")
    features = scene.all_rows.features.reshape(-1, len(scene.columns))
    if scene.queries:
        features = np.vstack([features, query_features(scene)])
    for place, column in enumerate(scene.columns):
        if column.has_words:
            codes = features[:, place]
            known = np.isnan(codes) | np.isin(codes, np.arange(len(column.words)))
            require(known.all(), "a value is not among its column's words")
            require(column.words or place not in scene.choice.used, "a feature has no words")
    _check_encoding(scene)
    _check_plane(scene.plane, set(scene.choice.used))
    needed = scene.encoding.filled(scene.points.features).take(scene.choice.used, axis=1)
    require(not np.isnan(needed).any(), "a point lacks a value that the model needs")
    require((np.abs(scene.xy) <= MAX_COORDINATE).all(), "a point has no place on the plot")
