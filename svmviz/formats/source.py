"""From what the user names (a built-in dataset, a scene or a table) to a scene."""

import difflib
import os
import sys
from dataclasses import replace
from pathlib import Path

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.disk import is_lesson, is_scene
from svmviz.formats.options import COLUMN_OPTIONS, GENERATOR_OPTIONS, Options
from svmviz.numerals import parse
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.scene import Saved, Scene, Split
from svmviz.scene.settings import configure
from svmviz.scene.view_state import ViewState
from svmviz.svm.settings import with_implied_kernel

STANDARD_INPUT = "-"
_ONLY_GENERATED = "applies only to a generated dataset"


def with_columns_and_rows(scene: Scene, options: Options) -> Scene:
    """For a built-in dataset or a scene, whose file, if it had one, has been read already."""
    options.refuse(["label", "labels", "sheet"], "applies only to a data file")
    if options.test is None:
        reading = ["transpose", "encoding", "decimal", "date_order"]
        options.refuse(reading, "applies only to a data file")
    if not options.given([*COLUMN_OPTIONS, "test"]):
        return scene
    from svmviz.formats.tables.rechoosing import rechosen

    return rechosen(scene, options)


def _with_positive(scene: Scene, name: str) -> Scene:
    names = [category.name for category in scene.classes]
    if not scene.settings.classifies or len(names) != 2:
        raise InputError("--positive applies only to a classifier of two classes.")
    if name not in names:
        raise InputError(f"There is no class {name}. The classes are: {', '.join(names)}.")
    return edits.make_positive(scene, scene.classes[names.index(name)].key)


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
    if options.positive is not None:
        scene = _with_positive(scene, options.positive)
    if options.class_weight and not scene.settings.kind.takes_weights:
        raise InputError(f"--class-weight does not apply to {scene.settings.kind.title}.")
    if options.test_share is not None:
        scene = configure.with_split(scene, Split(options.test_share, scene.split.seed))
    if options.standardize not in (None, scene.scaling is not None):
        scene = configure.standardized(scene, bool(options.standardize))
    if options.auto_gamma:
        scene = configure.with_auto_gamma(scene)
    if options.scale_gamma:
        scene = configure.with_settings(scene, gamma=configure.scale_gamma(scene))
    if "multiclass" in options.settings and not scene.settings.classifies:
        raise InputError("--multiclass applies only to a classifier.")
    unknown = options.settings.keys() - set(scene.settings.parameters)
    if unknown and not scene.settings.is_svm:
        raise InputError(f"{scene.settings.kind.title} has no {min(unknown)} to set.")
    changes = with_implied_kernel(options.settings)
    return configure.with_settings(_weighted(scene, options.class_weight), **changes)


def with_other_points(saved: Saved, scene: Scene) -> Saved:
    """The region no longer suits, but an answer that was hidden stays hidden."""
    return Saved(scene, saved.view and saved.view.for_other_data())


def open_table(content: bytes | str, title: str, options: Options) -> Saved:
    """The readers are imported late, because pandas and pydantic would double the launch time."""
    from svmviz.formats.tables import opening

    options.refuse(GENERATOR_OPTIONS, _ONLY_GENERATED)
    return Saved(opening.open_table(content, title, options))


def open_file(path: Path, options: Options) -> Saved:
    if not is_scene(path):
        title = path.name.encode(errors="replace").decode()
        return open_table(disk.read_bytes(path), title, options)
    from svmviz.formats.scenes import scene_file

    saved = scene_file.load(path)
    scene = with_columns_and_rows(_resampled(saved.scene, options), options)
    return saved if scene is saved.scene else with_other_points(saved, scene)


def _resampled(scene: Scene, options: Options) -> Scene:
    if scene.recipe is None or not catalog.is_adjustable(scene.recipe.name):
        options.refuse(GENERATOR_OPTIONS, _ONLY_GENERATED)
        return scene
    given = {"count": options.points, "noise": options.noise, "seed": options.seed}
    changes = {name: value for name, value in given.items() if value is not None}
    if not changes:
        return scene
    return catalog.resampled(scene, replace(scene.recipe, **changes))  # type: ignore[arg-type]


def _standard_input() -> bytes:
    data = b"" if sys.stdin is None else sys.stdin.buffer.read(disk.MAX_BYTES + 1)
    if len(data) > disk.MAX_BYTES:
        raise InputError(f"The input is larger than the limit of {disk.MAX_BYTES // 10**6} MB.")
    return data


def open_source(source: str, options: Options) -> Saved:
    if source == STANDARD_INPUT:
        saved = open_table(_standard_input(), "Standard input", options)
    elif source in catalog.DATASETS:
        scene = catalog.build(source, options.points, options.noise, options.seed)
        saved = Saved(with_columns_and_rows(scene, options))
    elif not os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a name too long)
        close = difflib.get_close_matches(source, catalog.DATASETS, 1)
        hint = (
            f"Did you mean {close[0]}?"
            if close
            else f"The built-in ones are: {', '.join(catalog.DATASETS)}."
        )
        raise InputError(f"There is no file or dataset called {source}. {hint}")
    elif is_lesson(Path(source)):
        raise InputError(f"{source} is a lesson. Play it in the window: svmviz {source}")
    else:
        saved = open_file(Path(source), options)
    return finished(saved, options)


def finished(saved: Saved, options: Options) -> Saved:
    """What has been opened, with the model and the view that the options ask for."""
    saved = replace(saved, scene=configured(saved.scene, options))
    if options.x is not None and saved.scene.is_slice:  # Only a slice has such an axis.
        return replace(saved, view=replace(saved.view_after(ViewState()), projection="slice"))
    return saved
