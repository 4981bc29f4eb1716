"""A scene as its differences from another, in the scene file's own keys. Lessons are written so.

Whatever a scene file holds is covered, since both directions go through `scene_file`. A key that
differs is given whole, except `points`, which lists only those that are new or changed, and
`removed`, the ids of those that have gone. TOML has no null, so nan stands for it.
"""

import math
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from svmviz.errors import InputError
from svmviz.formats.scenes import scene_file
from svmviz.formats.scenes.consistency import check_consistency
from svmviz.formats.scenes.records import Id, require
from svmviz.scene.points import MAX_POINTS, NO_POINTS, Points
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.view_state import ViewState

Keys: TypeAlias = dict[str, Any]
_IDS = TypeAdapter(list[Id])


def _record(scene: Scene, points: Points = NO_POINTS, view: ViewState | None = None) -> Keys:
    record: Keys = from_json(scene_file.encode(Saved(replace(scene, points=points), view)))
    return record


def _decoded(record: Keys) -> Saved:
    return scene_file.decode(to_json(record, inf_nan_mode="null"))


def _without_null(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_null(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_without_null(each) for each in value]
    return math.nan if value is None else value


def _differing(before: Keys, after: Keys) -> Keys:
    return {key: _without_null(value) for key, value in after.items() if value != before[key]}


def between(start: Scene, target: Scene) -> Keys:
    arriving = target.points.take(target.points.unlike(start.points))
    differences = _differing(_record(start), _record(target, arriving))
    removed = start.points.ids_missing_from(target.points)
    if len(removed):
        differences["removed"] = removed.tolist()
    return differences


def _kept_points(start: Scene, removed: object, arriving: Points) -> Points:
    try:
        ids = np.array(_IDS.validate_python(removed), np.int64)
    except ValidationError as error:
        raise InputError("removed must be a list of ids.") from error
    return start.points.without(np.concatenate([ids, arriving.ids]))


def applied(start: Scene, differences: Keys) -> Scene:
    given = dict(differences)
    removed = given.pop("removed", [])
    require("view" not in given, "its view belongs under show")
    scene = _decoded(_record(start) | given).scene
    kept = _kept_points(start, removed, scene.points)
    if not len(kept):
        return scene
    keys = [category.key for category in scene.classes]
    require(kept.features.shape[1] == len(scene.columns), "a feature lacks its name or its values")
    require(np.isin(kept.labels, keys).all(), "a point's label is not among the classes")
    require(kept.ids[-1] < scene.next_id, "the ids must rise, below next_id")
    require(len(kept) + len(scene.points) <= MAX_POINTS, "it has too many points")
    scene = replace(scene, points=kept.joined(scene.points), numbering=start.numbering)
    check_consistency(scene)
    return scene


def between_views(start: ViewState, target: ViewState) -> Keys:
    before, after = (_record(Scene(), view=each)["view"] for each in (start, target))
    return _differing(before, after)


def applied_to_view(start: ViewState, differences: Keys) -> ViewState:
    record = _record(Scene(), view=start)
    record["view"] |= differences
    return _decoded(record).view_after(start)
