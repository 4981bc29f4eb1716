"""Bringing the JSON of an older scene file up to date, one format at a time.

A step takes the content of a file in one format, and gives what the next format would hold. The
newest format's reader then checks the result, so a step need check only what it reads itself.
"""

from collections.abc import Callable
from dataclasses import asdict
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from pydantic import BaseModel, BeforeValidator, Field

from svmviz.arrays import Floats, Ints
from svmviz.formats.scenes.records import Coordinate, Id, Record, require
from svmviz.scene.inputs.components import principal_plane
from svmviz.scene.inputs.plane import ColumnPlane, ComponentPlane, Plane
from svmviz.scene.points import MAX_POINTS
from svmviz.scene.styles import MAX_CLASSES
from svmviz.svm.types.catalog import TYPES

Content: TypeAlias = dict[str, Any]

_NO_LABEL, _CLASS_REMOVED = -1, -2  # in format 1, the label of a table's row that is no point
_SETTINGS_OF_FORMAT_1 = (
    "type", "kernel", "C", "gamma", "degree", "coef0", "nu", "epsilon", "solver", "tol", "max_iter"
)  # fmt: skip
_UNMOVED = 1e-9  # of the points' extent: a point this near its row's place has not been edited


def _with_every_setting(settings: object) -> object:
    """Format 1 wrote every setting, so one that is missing was lost."""
    if isinstance(settings, dict) and any(name not in settings for name in _SETTINGS_OF_FORMAT_1):
        raise ValueError("a setting is missing")
    return settings


_Settings1 = Annotated[Content, BeforeValidator(_with_every_setting)]


class _Points1(Record):
    id: list[Id] = Field(max_length=MAX_POINTS)
    x: list[Coordinate]
    y: list[Coordinate]
    label: list[Id]
    test: list[Id]


class _Table1(Record):
    names: list[str] = Field(min_length=2)
    columns: list[list[Coordinate | None]]
    label: list[Annotated[int, Field(ge=_CLASS_REMOVED, lt=MAX_CLASSES)]]
    pick: tuple[Id, Id] | Literal["pca"]


class _File1(BaseModel):
    """The parts that format 2 holds differently."""

    axes: tuple[str, str]
    settings: _Settings1
    rivals: list[_Settings1]
    skipped: Id
    view: list[float] | None
    points: _Points1
    features: _Table1 | None


def _components_of_1(table: Floats, labels: Ints, ids: Ints, xy: Floats) -> ComponentPlane:
    """Format 1 kept only the components' values, so their directions are worked out again.

    A class may have been removed before they were taken, or after. The points tell which.
    """
    complete, columns = ~np.isnan(table).any(axis=1), tuple(range(table.shape[1]))
    candidates = [principal_plane(table[complete & (labels != _NO_LABEL)], columns)]
    if (labels == _CLASS_REMOVED).any() and (complete & (labels >= 0)).sum() > 1:
        candidates.append(principal_plane(table[complete & (labels >= 0)], columns))
    from_table = ids < len(table)

    def typical_distance(plane: ComponentPlane) -> float:
        distances = np.abs(plane.project(table[ids[from_table]]) - xy[from_table])
        return float(np.median(distances)) if from_table.any() else 0.0

    return min(candidates, key=typical_distance)


def _rows_of_1(file: _File1, ids: Ints, xy: Floats) -> Content:
    """A wide table's rows, with the edits that format 1 kept apart from them in the points."""
    given = file.features
    assert given is not None
    lengths = [len(column) for column in given.columns]
    require(
        lengths == [len(given.label)] * len(given.names), "the features' lists differ in length"
    )
    names, table, labels = given.names, np.array(given.columns, float).T, np.array(given.label)
    plane: Plane
    encoding: Content
    if given.pick == "pca":
        plane = _components_of_1(table, labels, ids, xy)
        stored_plane = asdict(plane) | {"names": file.axes}
        used, new_row = plane.columns, np.array(plane.centre)
        encoding = {"choice": {"features": used, "pca": True}, "components": stored_plane}
        encoding["typical"] = plane.centre
    else:
        x, y = given.pick
        require(max(x, y) < len(names), "the picked feature does not exist")
        if x == y:  # An edit may have given the two axes different values.
            names, table, y = [*names, names[x]], np.column_stack([table, table[:, x]]), len(names)
        plane = ColumnPlane(x, y)
        stored_plane = asdict(plane)
        used, new_row = (x, y), np.full(len(names), np.nan)
        encoding = {"choice": {"features": used}}

    features = plane.moved(np.tile(new_row, (len(xy), 1)), xy)
    from_table = np.flatnonzero(ids < len(table))
    originals = table[ids[from_table]]
    edited = plane.moved(originals, xy[from_table])
    if given.pick == "pca":  # Rounding alone must not change a row's values.
        distances = np.abs(plane.project(originals) - xy[from_table]).max(axis=1)
        unmoved = distances <= _UNMOVED * np.abs(xy).max(initial=0.0)
        edited[unmoved] = originals[unmoved]
    features[from_table] = edited

    incomplete = np.isnan(table.take(used, axis=1)).any(axis=1)
    aside = np.setdiff1d(np.flatnonzero((labels >= 0) & incomplete), ids)
    return {
        "columns": [{"name": name} for name in names],
        "encoding": encoding,
        "plane": stored_plane,
        "points": _points(file.points, _as_columns(features)),
        "set_aside": {
            "id": aside.tolist(),
            "features": _as_columns(table[aside]),
            "label": labels[aside].tolist(),
        },
        "dropped": max(file.skipped - len(aside), 0),
    }


def _as_columns(features: Floats) -> list[list[float | None]]:
    columns: list[list[float | None]] = np.where(np.isnan(features), None, features).T.tolist()  # type: ignore[call-overload]
    return columns


def _points(points: _Points1, columns: object) -> Content:
    return {"id": points.id, "features": columns, "label": points.label, "test": points.test}


def _for_the_same_task(pane: Content, first: Content) -> Content:
    """In format 1 a hidden pane could keep its type when the first went over to one-class."""
    kinds = [TYPES.get(str(settings["type"])) for settings in (pane, first)]
    if kinds[0] and kinds[1] and kinds[0].task != kinds[1].task:
        return pane | {"type": first["type"]}
    return pane


def _from_1(content: Content) -> Content:
    file = _File1.model_validate(content)
    points = file.points
    require(len(points.id) == len(points.x) == len(points.y), "the points' lists differ in length")
    for key in ("auto_gamma", "balanced", "scaling", "split", "recipe"):  # Now they are optional.
        require(key in content, f"{key} is missing")
    kept = {key: value for key, value in content.items() if key not in _File1.model_fields}
    changed: Content = {
        "settings": file.settings,
        "compare_settings": [_for_the_same_task(each, file.settings) for each in file.rivals],
        "view": {"region": file.view},
        "columns": [{"name": name} for name in file.axes],
        "points": _points(points, [points.x, points.y]),
        "dropped": file.skipped,
    }
    if file.features:
        xy = np.column_stack([points.x, points.y])
        changed |= _rows_of_1(file, np.array(points.id, np.int64), xy)
    return kept | changed


# By format, the step to the next one.
_STEPS: dict[int, Callable[[Content], Content]] = {1: _from_1}


def up_to_date(content: Content) -> Content:
    while content["version"] in _STEPS:
        version = content["version"]
        content = _STEPS[version](content) | {"version": version + 1}
    return content
