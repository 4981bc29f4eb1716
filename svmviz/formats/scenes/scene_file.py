"""The .svmviz file: versioned JSON, validated on the way in. See docs/scene-format.md."""

import codecs
import math
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, ValidationError
from pydantic_core import from_json, to_json

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.scenes import migrations
from svmviz.formats.scenes.consistency import check_consistency
from svmviz.formats.scenes.records import (
    LARGEST_UNIT,
    LEAST_UNIT,
    Coordinate,
    Id,
    Record,
    first_problem,
    require,
)
from svmviz.scene.datasets import catalog
from svmviz.scene.inputs.columns import Column
from svmviz.scene.inputs.encoding import Encoding
from svmviz.scene.inputs.plane import ColumnPlane, ComponentPlane, NumberLine
from svmviz.scene.points import MAX_POINTS, NO_LABEL, Points
from svmviz.scene.queries import MAX_QUERIES
from svmviz.scene.scene import (
    MAX_PINS,
    Category,
    Pin,
    Recipe,
    Saved,
    Scaling,
    Scene,
    Split,
)
from svmviz.scene.settings import configure, panes
from svmviz.scene.styles import MAX_CLASSES
from svmviz.scene.view_state import ViewState
from svmviz.svm.parameters import CLASS_WEIGHT
from svmviz.svm.settings import Settings

VERSION = 2
MAX_BYTES = 1_500_000_000  # room for the largest table that can be imported
_BATCH = 4096

_Spread = Annotated[float, Field(ge=LEAST_UNIT, le=LARGEST_UNIT)]
_Gamma = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Label = Annotated[int, Field(ge=NO_LABEL, lt=MAX_CLASSES)]


class _Points(Record):
    id: list[Id] = Field(default=[], max_length=MAX_POINTS)
    features: list[list[Coordinate | None]] = Field(default=[])  # a list for each feature
    label: list[_Label] = Field(default=[])
    test: list[Id] = Field(default=[])


class _Scaling(Record):
    mean: tuple[Coordinate, ...]
    spread: tuple[_Spread, ...]


class _Split(Record):
    share: float = Field(default=0.0, ge=0, le=configure.MAX_TEST_SHARE)
    seed: int = Field(default=1, ge=0, le=catalog.MAX_SEED)


class _File(Record):
    """A key that is added later needs only a default, here or in the record that holds it."""

    format: Literal["svmviz"]
    version: Literal[2]
    title: str
    columns: tuple[Column, ...] = Field(min_length=1)
    label_name: str = ""
    label_place: Id | None = None
    name_column: Id | None = None
    notes: tuple[str, ...] = ()
    encoding: Encoding = Encoding()
    plane: ComponentPlane | NumberLine | ColumnPlane = Field(
        ColumnPlane(), union_mode="left_to_right"
    )
    through: Id | None = None
    queries: tuple[tuple[Coordinate | None, ...], ...] = Field(default=(), max_length=MAX_QUERIES)
    pins: tuple[Pin, ...] = Field(default=(), max_length=MAX_PINS)
    classes: list[Category] = Field(min_length=2, max_length=MAX_CLASSES)
    settings: Settings
    compare_settings: list[Settings] = Field(default=[], max_length=panes.MAX_PANES - 1)
    auto_gamma: _Gamma | None = None
    balanced: bool = False
    threshold: Coordinate = 0.0
    scaling: _Scaling | None = None
    split: _Split = _Split()
    recipe: Recipe | None = None
    view: ViewState = ViewState()
    next_id: Id
    dropped: Id = 0
    points: _Points
    set_aside: _Points = _Points()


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


def _plain_points(points: Points) -> dict[str, Any]:
    return {
        "id": points.ids,
        "features": points.features.T if len(points) else [],
        "label": points.labels,
        "test": points.ids[points.test],
    }


def encode(saved: Saved) -> bytes:
    scene, view = saved.scene, saved.view or ViewState()
    parts: dict[str, Any] = {
        "format": "svmviz",
        "version": VERSION,
        "title": scene.title,
        "columns": scene.columns,
        "label_name": scene.label_name,
        "label_place": scene.label_place,
        "name_column": scene.name_column,
        "notes": scene.notes,
        "encoding": asdict(scene.encoding),
        "plane": asdict(scene.plane),  # type: ignore[call-overload]
        "through": scene.through,
        "queries": scene.queries,
        "pins": [asdict(pin) | {"settings": _plain(pin.settings)} for pin in scene.pins],
        "classes": [asdict(category) for category in scene.classes],
        "settings": _plain(scene.settings),
        "compare_settings": [_plain(settings) for settings in scene.compare_settings],
        "auto_gamma": scene.auto_gamma,
        "balanced": scene.balanced,
        "threshold": scene.threshold,
        "scaling": scene.scaling and asdict(scene.scaling),
        "split": scene.split,
        "recipe": scene.recipe,
        "view": asdict(view) | {"overlays": sorted(view.overlays)},
        "next_id": scene.next_id,
        "dropped": scene.dropped,
        "points": _plain_points(scene.points),
        "set_aside": _plain_points(scene.set_aside),
    }
    return b"".join([*_pieces(parts, b"\n "), b"\n"])


def _points(given: _Points, file: _File) -> Points:
    count, width = len(given.id), len(file.columns)
    lengths = {len(given.label), *map(len, given.features)}
    require(lengths == {count}, "the points' lists differ in length")
    require(not count or len(given.features) == width, "a feature lacks its name or its values")
    ids = np.array(given.id, np.int64)
    rising = (np.diff(ids) > 0).all()
    require(rising and ids.max(initial=-1) < file.next_id, "the ids must rise, below next_id")
    labels = np.array(given.label, np.int64)
    keys = [NO_LABEL, *(category.key for category in file.classes)]
    require(np.isin(labels, keys).all(), "a point's label is not among the classes")
    features = np.empty((count, width))
    for column, values in zip(features.T, given.features, strict=False):
        column[:] = values
    return Points(ids, features, labels, np.isin(ids, given.test))


def _content(data: bytes) -> dict[str, Any]:
    """Refuse what is no scene file at all, or one that this version cannot read."""
    try:
        content = from_json(data.removeprefix(codecs.BOM_UTF8))
    except ValueError as error:
        raise InputError(f"The file is damaged, or is not an svmviz file: {error}.") from error
    if not isinstance(content, dict) or content.get("format") != "svmviz":
        raise InputError("This is not an svmviz file.")
    version = content.get("version")
    if not isinstance(version, int):
        raise InputError("The scene is damaged: its version is not a whole number.")
    if version > VERSION:
        raise InputError(
            f"A newer svmviz saved this file (format {version}; "
            f"this one reads up to {VERSION}). Update svmviz to open it."
        )
    return content


def _validated(data: bytes) -> _File:
    try:
        return _File.model_validate(migrations.up_to_date(_content(data)))
    except ValidationError as error:
        problem = first_problem(error)
    # This is raised out here, because the ValidationError holds on to all that was parsed.
    raise InputError(f"The scene is damaged: {problem}.")


def _check_classes(classes: list[Category]) -> None:
    keys, names = {each.key for each in classes}, {each.name for each in classes}
    require(
        len(keys) == len(names) == len(classes) and keys <= set(range(MAX_CLASSES)),
        "the classes need different names, and keys from 0 to 11",
    )
    for category in classes:
        CLASS_WEIGHT.check(category.weight)


def decode(data: bytes) -> Saved:
    file = _validated(data)
    _check_classes(file.classes)
    for pin in file.pins:
        require(math.isfinite(pin.threshold), "a pinned threshold is no number")
        for weight in pin.weights:
            CLASS_WEIGHT.check(weight)
    if file.recipe:
        generator = catalog.DATASETS.get(file.recipe.name)
        require(isinstance(generator, catalog.Generated), "its generator is unknown")
        require(len(file.columns) == 2, "a generated dataset has two features")
        catalog.check_recipe(file.recipe)
    scene = Scene(
        points=_points(file.points, file),
        classes=tuple(file.classes),
        settings=file.settings,
        compare_settings=tuple(file.compare_settings),
        auto_gamma=file.auto_gamma,
        balanced=file.balanced,
        threshold=file.threshold,
        scaling=Scaling(file.scaling.mean, file.scaling.spread) if file.scaling else None,
        split=Split(file.split.share, file.split.seed),
        title=file.title,
        columns=file.columns,
        label_name=file.label_name,
        label_place=file.label_place,
        name_column=file.name_column,
        notes=file.notes,
        encoding=file.encoding,
        plane=file.plane,
        through=file.through,
        queries=file.queries,
        pins=file.pins,
        recipe=file.recipe,
        set_aside=_points(file.set_aside, file),
        dropped=file.dropped,
        next_id=file.next_id,
    )
    check_consistency(scene)
    return Saved(scene, file.view)


def save(path: Path, saved: Saved) -> str:
    """Write the scene, and return the file's digest."""
    return disk.write(path, encode(saved))


def save_if_unchanged(path: Path, saved: Saved) -> str:
    """Save, unless the file holds something other than what `saved.digest` describes."""
    return disk.write_if_unchanged(path, encode(saved), saved.digest)


def load(path: Path) -> Saved:
    data = disk.read_bytes(path, MAX_BYTES)
    return replace(decode(data), digest=disk.digest_of(data))
