"""The .svmviz file: versioned JSON, validated on the way in. docs/files.md describes it."""

import codecs
import math
from collections.abc import Iterator
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field, ValidationError
from pydantic_core import from_json, to_json

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.scenes.records import Record, first_problem
from svmviz.scene.datasets import catalog
from svmviz.scene.points import MAX_COORDINATE, MAX_POINTS, Points
from svmviz.scene.scene import (
    MISSING,
    REMOVED,
    Category,
    Features,
    Recipe,
    Saved,
    Scaling,
    Scene,
    Split,
)
from svmviz.scene.settings import configure, panes
from svmviz.scene.styles import MAX_CLASSES
from svmviz.scene.view_state import ViewState
from svmviz.svm.settings import Settings, check_range

VERSION = 1
MAX_BYTES = 1_500_000_000  # room for the largest table that can be imported
_BATCH = 4096

_Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
_Spread = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Edge = Annotated[float, Field(allow_inf_nan=False)]
_Key = Annotated[int, Field(ge=0, lt=MAX_CLASSES)]
_Id = Annotated[int, Field(ge=0, lt=2**53)]


def _complete(given: object) -> object:
    """A default in place of a lost setting would give another model without a word."""
    if isinstance(given, dict) and any(each.name not in given for each in fields(Settings)):
        raise ValueError("a setting is missing")
    return given


_Settings = Annotated[Settings, BeforeValidator(_complete)]


class _Points(Record):
    id: list[_Id] = Field(max_length=MAX_POINTS)
    x: list[_Coordinate]
    y: list[_Coordinate]
    label: list[_Key]
    test: list[_Id]


class _Scaling(Record):
    mean: tuple[_Coordinate, _Coordinate]
    spread: tuple[_Spread, _Spread]


class _Split(Record):
    share: float = Field(ge=0, le=configure.MAX_TEST_SHARE)
    seed: int = Field(ge=0, le=catalog.MAX_SEED)


class _Features(Record):
    names: list[str] = Field(min_length=2)
    columns: list[list[_Coordinate | None]]
    label: list[Annotated[int, Field(ge=REMOVED, lt=MAX_CLASSES)]] = Field(max_length=MAX_POINTS)
    pick: tuple[_Id, _Id] | Literal["pca"]


class _File(Record):
    format: Literal["svmviz"]
    version: Literal[1]
    title: str
    axes: tuple[str, str]
    classes: list[Category] = Field(min_length=2, max_length=MAX_CLASSES)
    settings: _Settings
    rivals: list[_Settings] = Field(max_length=panes.MAX_PANES - 1)
    auto_gamma: _Spread | None
    balanced: bool
    scaling: _Scaling | None
    split: _Split
    recipe: Recipe | None
    skipped: _Id
    next_id: _Id
    view: tuple[_Edge, _Edge, _Edge, _Edge] | None
    points: _Points
    features: _Features | None


def _plain(settings: Settings) -> dict[str, Any]:
    return asdict(settings) | ({"C": "inf"} if math.isinf(settings.C) else {})


def _pieces(value: object, gap: bytes = b"") -> Iterator[bytes]:
    """JSON, with arrays a few numbers at a time, which spares memory and lets the window draw."""
    if isinstance(value, dict):
        for k, (key, each) in enumerate(value.items()):
            yield (b"," if k else b"{") + gap + to_json(key) + b": "
            yield from _pieces(each)
        yield gap[:1] + b"}"
    elif isinstance(value, np.ndarray):
        yield b"["
        for start in range(0, len(value), _BATCH if value.ndim == 1 else 1):
            yield b"," if start else b""
            if value.ndim == 1:
                yield to_json(value[start : start + _BATCH].tolist(), inf_nan_mode="null")[1:-1]
            else:
                yield from _pieces(value[start])
        yield b"]"
    else:
        yield to_json(value)


def encode(saved: Saved) -> bytes:
    scene, points, features = saved.scene, saved.scene.points, saved.scene.features
    parts: dict[str, Any] = {
        "format": "svmviz",
        "version": VERSION,
        "title": scene.title,
        "axes": scene.axes,
        "classes": [asdict(category) for category in scene.classes],
        "settings": _plain(scene.settings),
        "rivals": [_plain(rival) for rival in scene.compare_settings],
        "auto_gamma": scene.auto_gamma,
        "balanced": scene.balanced,
        "scaling": scene.scaling,
        "split": scene.split,
        "recipe": scene.recipe,
        "skipped": scene.skipped,
        "next_id": scene.next_id,
        "view": saved.view and saved.view.region,
        "points": {
            "id": points.ids,
            "x": points.xy[:, 0],
            "y": points.xy[:, 1],
            "label": points.labels,
            "test": points.ids[points.test],
        },
        "features": features
        and {
            "names": features.names,
            "columns": features.values.T,
            "label": features.labels,
            "pick": features.pick,
        },
    }
    return b"".join([*_pieces(parts, b"\n "), b"\n"])


def _require(holds: object, what: str) -> None:
    if not holds:
        raise InputError(f"The scene is damaged: {what}.")


def _points(file: _File) -> Points:
    given = file.points
    _require(
        len(given.id) == len(given.x) == len(given.y) == len(given.label),
        "the points' lists differ in length",
    )
    ids = np.array(given.id, np.int64)
    _require(
        (np.diff(ids) > 0).all() and ids.max(initial=-1) < file.next_id,
        "the ids must rise, and stay below next_id",
    )
    labels = np.array(given.label, np.int64)
    _require(
        np.isin(labels, [c.key for c in file.classes]).all(),
        "a point's label is not among the classes",
    )
    xy = np.column_stack([np.fromiter(given.x, float), np.fromiter(given.y, float)])
    return Points(ids, xy, labels, np.isin(ids, given.test))


def _features(file: _File) -> Features | None:
    if (given := file.features) is None:
        return None
    _require(
        [len(column) for column in given.columns] == [len(given.label)] * len(given.names),
        "the features' lists differ in length",
    )
    _require(
        given.pick == "pca" or max(given.pick) < len(given.names),
        "the picked feature does not exist",
    )
    _require(
        set(given.label) <= {REMOVED, MISSING, *(c.key for c in file.classes)},
        "a row's label is not among the classes",
    )
    return Features(
        tuple(given.names),
        np.array(given.columns, float).T.copy(),
        np.array(given.label, np.int64),
        given.pick,
    )


def _validated(data: bytes) -> _File:
    text = data.removeprefix(codecs.BOM_UTF8)
    try:
        return _File.model_validate_json(text)
    except ValidationError as error:
        problem = first_problem(error)
    _check_kind(text)  # Only now, as the error holds on to all that was parsed.
    raise InputError(f"The scene is damaged: {problem}.")


def _check_kind(text: bytes) -> None:
    """Refuse what is no scene file at all, or one that this version cannot read."""
    try:
        content = from_json(text)
    except ValueError as error:
        raise InputError(f"The file is damaged, or is not an svmviz file: {error}.") from error
    if not isinstance(content, dict) or content.get("format") != "svmviz":
        raise InputError("This is not an svmviz file.")
    if isinstance(version := content.get("version"), int) and version > VERSION:
        raise InputError(
            f"A newer svmviz saved this file (format {version}; "
            f"this one reads up to {VERSION}). Update svmviz to open it."
        )


def decode(data: bytes) -> Saved:
    file = _validated(data)
    keys, names = {c.key for c in file.classes}, {c.name for c in file.classes}
    _require(
        len(keys) == len(names) == len(file.classes) and keys <= set(range(MAX_CLASSES)),
        "the classes need different names, and keys from 0 to 11",
    )
    for category in file.classes:
        check_range("weight", category.weight)
    if file.recipe:
        _require(
            isinstance(catalog.DATASETS.get(file.recipe.name), catalog.Generated),
            "its generator is unknown",
        )
        catalog.check_recipe(file.recipe)
    _require(
        file.view is None or (file.view[0] < file.view[1] and file.view[2] < file.view[3]),
        "the view is empty",
    )
    scene = Scene(
        points=_points(file),
        classes=tuple(file.classes),
        settings=file.settings,
        compare_settings=tuple(file.rivals),
        auto_gamma=file.auto_gamma,
        balanced=file.balanced,
        scaling=Scaling(file.scaling.mean, file.scaling.spread) if file.scaling else None,
        split=Split(file.split.share, file.split.seed),
        title=file.title,
        axes=file.axes,
        recipe=file.recipe,
        features=_features(file),
        skipped=file.skipped,
        next_id=file.next_id,
    )
    return Saved(scene, ViewState(region=file.view))


def save(path: Path, saved: Saved) -> str:
    """Write the scene, and return the file's digest."""
    data = encode(saved)
    disk.write_bytes(path, data)
    return disk.digest_of(data)


def save_if_unchanged(path: Path, saved: Saved) -> str:
    """Save, unless the file holds something other than what `saved.digest` describes."""
    data = encode(saved)  # This comes first, as the file may change in the time that it takes.
    if disk.has_changed(path, saved.digest):
        raise disk.FileChangedError(f"{path.name} has changed on disk.")
    disk.write_bytes(path, data)
    return disk.digest_of(data)


def load(path: Path) -> Saved:
    data = disk.read_bytes(path, MAX_BYTES)
    return replace(decode(data), digest=disk.digest_of(data))
