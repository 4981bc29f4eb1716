"""From what the user names (a built-in dataset, a scene or a table) to a scene."""

import difflib
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.disk import is_scene
from svmviz.formats.tables.columns import Reading, complete, to_scene
from svmviz.formats.tables.table import Column, Table
from svmviz.numerals import parse
from svmviz.scene import edits
from svmviz.scene.columns import Choice
from svmviz.scene.datasets import catalog
from svmviz.scene.plane import ColumnPlane
from svmviz.scene.scene import Saved, Scene, Split
from svmviz.scene.settings import configure
from svmviz.scene.table import with_choice


@dataclass(frozen=True)
class Options:
    """What the command line may say. None leaves a value as the source sets it."""

    points: int | None = None
    noise: float | None = None
    seed: int | None = None
    x: str | None = None
    y: str | None = None
    label: str | None = None
    pca: bool = False
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    type: str | None = None
    standardize: bool | None = None
    test_share: float | None = None
    class_weight: tuple[str, ...] = ()
    auto_gamma: bool = False
    settings: dict[str, Any] = field(default_factory=dict)


class ChoiceNeededError(InputError):
    """The table has more than one plausible reading."""

    def __init__(self, message: str, tables: dict[str, Table], title: str, asked: Reading) -> None:
        super().__init__(message)
        self.tables, self.title, self.asked = tables, title, asked


def _question(table: Table, guess: Reading) -> str:
    columns = f"The columns are: {table.listing()}."
    if guess.x is not None and guess.y is not None and guess.needs_label and guess.label is None:
        return (
            "No column looks like a class label. Name one with --x, --y and --label, "
            f"or use --type svr or --type one-class. {columns}"
        )
    if guess.pca:
        return f"Choose the label's column with --label. {columns}"
    parts = (("--x", guess.x), ("--y", guess.y), ("--label", guess.label))
    example = " ".join(f"{flag} {index + 1}" for flag, index in parts if index is not None)
    return (
        f"Choose the columns with --x, --y and --label (or --pca), for example {example}. {columns}"
    )


def from_tables(tables: dict[str, Table], title: str, options: Options) -> Scene:
    kind = options.type or "c-svc"
    if options.sheet is not None:
        if options.sheet not in tables:
            raise InputError(
                f"No sheet called {options.sheet} holds a table. These do: {', '.join(tables)}."
            )
        tables = {options.sheet: tables[options.sheet]}
    if len(tables) > 1:
        raise ChoiceNeededError(
            f"Choose a sheet with --sheet: {', '.join(tables)}.", tables, title, Reading(type=kind)
        )
    (table,) = tables.values()
    x, y, label = (
        None if name is None else table.find(name) for name in (options.x, options.y, options.label)
    )
    asked = Reading(x, y, label, options.pca, kind)
    reading, sure = complete(table, asked)
    if not reading.pca and (reading.x is None or reading.y is None):
        raise InputError(
            f"The table needs two columns of numbers. Its columns are: {table.listing()}."
        )
    if not sure:
        raise ChoiceNeededError(_question(table, reading), tables, title, asked)
    return to_scene(table, reading, title)


def _repicked(scene: Scene, options: Options) -> Scene:
    if options.label is not None or options.sheet is not None:
        raise InputError("--label and --sheet apply only to a data file.")
    if not options.pca and options.x is None and options.y is None:
        return scene
    if not scene.is_wide:
        raise InputError("This source has no other columns, so --x, --y and --pca do not apply.")
    if options.pca:
        return with_choice(scene, Choice(tuple(range(len(scene.columns))), pca=True))
    table = Table(tuple(map(Column, scene.column_names, scene.points.features.T)), scene.points.ids)
    now = scene.plane if isinstance(scene.plane, ColumnPlane) else ColumnPlane()
    x = now.x if options.x is None else table.find(options.x)
    y = now.y if options.y is None else table.find(options.y)
    return with_choice(scene, Choice((x, y)))


def _weighted(scene: Scene, entries: tuple[str, ...]) -> Scene:
    for entry in entries:
        name, _, weight = entry.rpartition("=")
        keys = [category.key for category in scene.classes if category.name == name]
        if entry != "balanced" and not keys:
            known = ", ".join(category.name for category in scene.classes)
            raise InputError(
                "--class-weight takes balanced or CLASS=WEIGHT, "
                f"not {entry}. The classes are: {known}."
            )
        scene = replace(
            scene if entry == "balanced" else edits.weigh_class(scene, keys[0], parse(weight)),
            balanced=entry == "balanced",
        )
    return scene


def configured(scene: Scene, options: Options) -> Scene:
    if options.type:
        scene = configure.with_type(scene, options.type)
    if options.test_share is not None:
        scene = configure.with_split(scene, Split(options.test_share, scene.split.seed))
    if options.standardize not in (None, scene.scaling is not None):
        scene = configure.standardized(scene, bool(options.standardize))
    if options.auto_gamma:
        scene = configure.with_auto_gamma(scene)
    unknown = options.settings.keys() - set(scene.settings.parameters)
    if unknown and not scene.settings.is_svm:
        raise InputError(f"{scene.settings.kind.title} has no {min(unknown)} to set.")
    return configure.with_settings(_weighted(scene, options.class_weight), **options.settings)


def _with_other_points(saved: Saved, scene: Scene) -> Saved:
    """The region no longer suits, but an answer that was hidden stays hidden."""
    return Saved(scene, saved.view and saved.view.for_other_data())


def open_file(path: Path, options: Options) -> Saved:
    """The readers are imported here, because pandas and pydantic would double the launch time."""
    if is_scene(path):
        from svmviz.formats.scenes import scene_file

        saved = scene_file.load(path)
        scene = _repicked(saved.scene, options)
        return saved if scene is saved.scene else _with_other_points(saved, scene)
    data = disk.read_bytes(path)
    from svmviz.formats.tables.old_readers import read_tables

    return Saved(
        from_tables(
            read_tables(data, options.decimal), path.name.encode(errors="replace").decode(), options
        )
    )


def open_source(source: str, options: Options) -> Saved:
    if source in catalog.DATASETS:
        saved = Saved(
            _repicked(catalog.build(source, options.points, options.noise, options.seed), options)
        )
    elif not os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a name too long)
        close = difflib.get_close_matches(source, catalog.DATASETS, 1)
        hint = (
            f"Did you mean {close[0]}?"
            if close
            else f"The built-in ones are: {', '.join(catalog.DATASETS)}."
        )
        raise InputError(f"There is no file or dataset called {source}. {hint}")
    else:
        saved = open_file(Path(source), options)
        given = {"count": options.points, "noise": options.noise, "seed": options.seed}
        if changes := {name: value for name, value in given.items() if value is not None}:
            recipe = saved.scene.recipe
            if recipe is None or not catalog.is_adjustable(recipe.name):
                raise InputError("--points, --noise and --seed apply only to a generated dataset.")
            recipe = replace(recipe, **changes)  # type: ignore[arg-type]
            saved = _with_other_points(saved, catalog.resampled(saved.scene, recipe))
    return replace(saved, scene=configured(saved.scene, options))
