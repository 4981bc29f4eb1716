"""From the arguments of a call to a scene."""

import argparse
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from svmviz import source_arguments
from svmviz.cli.common import note
from svmviz.errors import InputError
from svmviz.formats import source
from svmviz.formats.options import COLUMN_OPTIONS, GENERATOR_OPTIONS, Options
from svmviz.formats.tables.choosing.guessing import Asked, completed, guess_roles
from svmviz.formats.tables.choosing.roles import DEFAULT_TYPE, Roles
from svmviz.formats.tables.choosing.usable import Unusable, unusable_columns
from svmviz.formats.tables.columns.typed import TypedTable, typed_table
from svmviz.formats.tables.held_out_file import with_test_table
from svmviz.formats.tables.rows import to_scene
from svmviz.notebook import frames, takeover
from svmviz.notebook.frames import Converted, Origin
from svmviz.notebook.keywords import parse
from svmviz.notebook.record import Record
from svmviz.numerals import counted
from svmviz.scene.inputs.components import uneven
from svmviz.scene.scene import Saved, Scene, empty_scene
from svmviz.scene.settings import configure
from svmviz.scene.styles import MAX_CLASSES
from svmviz.scene.view_state import ViewState
from svmviz.svm.settings import Settings
from svmviz.svm.types.catalog import TYPES

_TITLE = "My data"
_FILE_OPTIONS = ("sheet", "transpose", "encoding", "decimal", "date_order", "labels")
_NEEDS_Y = 'Give y, as values or as the name of a column, or use type="one-class".'


@dataclass(frozen=True, eq=False)
class Opened:
    saved: Saved
    arguments: argparse.Namespace
    origin: Origin


def _task(options: Options) -> str:
    return TYPES[options.type or DEFAULT_TYPE].task


def _with_column_named(frame: Any, name: str, options: Options) -> Options:
    """A name as y is the label. Beside a label, or beside x as a column of floats, it is --y."""
    is_axis = options.x is not None and name in frame and frame[name].dtype.kind == "f"
    if _task(options) == "regress" or options.label is not None or is_axis:
        return replace(options, y=name)
    return replace(options, label=name)


def _y_column(y: Any, frame: Any, others: list[Converted], options: Options) -> Converted:
    series, regresses = frames.as_series(y, frame), _task(options) == "regress"
    name = frames.word_for(series.name) or ("y" if regresses else "class")
    taken = {column.name.casefold() for column in others}
    while name.casefold() in taken:
        name += "′"
    column = frames.converted(name, series, is_label=not regresses)
    if series.dtype.kind == "f" and len(column.original.values) > MAX_CLASSES:
        raise InputError(
            f"y has more than {MAX_CLASSES} different values, the most classes there can be. "
            'To predict a number, use type="svr".'
        )
    return column


def _table(X: Any, y: Any, options: Options) -> tuple[TypedTable, Origin]:
    """If y holds values, they are its last column, and are marked as its label."""
    frame, is_named = frames.as_frame(X)
    columns = frames.columns_of(frame, None if _task(options) == "regress" else options.label)
    label = None
    if y is not None:
        options.refuse(["label"], "does not go with the values given as y")
        label = len(columns)
        columns.append(_y_column(y, frame, columns, options))
    originals = {column.name: column.original for column in columns}
    origin = Origin(originals, frame.index if is_named else None, is_array=not is_named)
    return typed_table(frames.as_records(columns, label)), origin


def _roles(table: TypedTable, options: Options, all_columns: bool) -> Roles:
    """With `all_columns`, a column that only looks like an id is a feature, as in scikit-learn."""
    asked, roles = Asked(table, options), Roles(type=options.type or DEFAULT_TYPE)
    if roles.task != "regress":
        roles = replace(roles, label=asked.label if table.label is None else table.label)
    elif table.label is not None:
        roles = replace(roles, target=table.label)
    elif asked.y is not None:
        roles = replace(roles, target=asked.y, label=asked.label)
    else:
        roles = replace(roles, target=asked.label)
    if roles.task != "outliers" and roles.label is None and roles.target is None:
        guess, sure = guess_roles(table, options)
        if all_columns or not sure:
            raise InputError(_NEEDS_Y)
        return guess
    unusable = unusable_columns(table)
    if all_columns:
        unusable = {k: reason for k, reason in unusable.items() if reason is Unusable.TEXT}
    return completed(table, asked, roles, unusable)


def _with_test_pair(scene: Scene, pair: Any, options: Options) -> Scene:
    options.refuse(["test_share"], "does not go with --test, which is the test set")
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError("test= takes a file, or a pair such as (X_test, y_test).")
    frame, is_named = frames.as_frame(pair[0])
    columns = frames.columns_of(frame)
    regresses = scene.settings.regresses
    if pair[1] is not None:
        name = scene.columns[scene.choice.used[-1]].name if regresses else scene.label_name
        series = frames.as_series(pair[1], frame)
        columns.append(frames.converted(name, series, is_label=not regresses))
    records = frames.as_records(columns)
    if not is_named:
        label = len(columns) - 1 if scene.settings.classifies and pair[1] is not None else None
        records = replace(records, names=[""] * len(columns), label=label)
    return with_test_table(scene, typed_table(records))


def _of_data(X: Any, y: Any, options: Options, has_model: bool) -> tuple[Scene, Origin, Options]:
    options.refuse(GENERATOR_OPTIONS, "applies only to a generated dataset")
    if options.test is None:
        options.refuse(_FILE_OPTIONS, "applies only to a data file")
    if isinstance(y, str):
        options, y = _with_column_named(frames.as_frame(X)[0], y, options), None
    table, origin = _table(X, y, options)
    roles = _roles(table, options, all_columns=has_model or origin.is_array)
    return to_scene(table, roles, _TITLE, options), origin, options


def _of_source(X: Any, y: Any, options: Options) -> tuple[Saved, Origin]:
    """X is a record, or what the command line takes as SOURCE, or None for an empty plot."""
    if y is not None and (X is None or not isinstance(y, str)):
        raise InputError("Values for y need an array or a DataFrame as X.")
    options = replace(options, y=y)
    if X is None:
        about_data = [*GENERATOR_OPTIONS, *COLUMN_OPTIONS, *_FILE_OPTIONS, "label", "test"]
        options.refuse(about_data, "does not apply to an empty plot")
        return Saved(source.configured(empty_scene(Settings()), options)), Origin()
    if isinstance(X, Record):
        options.refuse(GENERATOR_OPTIONS, "does not apply to a record")
        scene = source.with_columns_and_rows(X.saved.scene, options)
        saved = X.saved if scene is X.saved.scene else source.with_other_points(X.saved, scene)
        return source.finished(saved, options), X.origin
    name = X if isinstance(X, str) and not X.startswith("~") else Path(X).expanduser().absolute()
    return source.open_source(str(name), options), Origin()


def _with_true_angles(saved: Saved, origin: Origin) -> Saved:
    """Two unnamed features of like spread are taken for coordinates, which share a unit."""
    scene = saved.scene
    is_plane = origin.is_array and scene.draws_its_inputs and not scene.settings.regresses
    if not is_plane or uneven(scene.training_variables):
        return saved
    return replace(saved, view=ViewState(equal_axes=True))


def _with_gamma_by_rule(scene: Scene, options: Options, by_count: bool) -> Scene:
    """γ is worked out last, from the features as the model sees them."""
    if by_count:
        return configure.with_settings(scene, gamma=1 / scene.x.shape[1])
    if options.scale_gamma:
        return configure.with_settings(scene, gamma=configure.scale_gamma(scene))
    return configure.with_auto_gamma(scene) if options.auto_gamma else scene


def opened(X: Any, y: Any, model: Any, keywords: dict[str, Any]) -> Opened:
    taken = takeover.take_over(model, keywords)
    keywords = dict(taken.keywords)
    test_pair = None
    if not isinstance(keywords.get("test"), str | os.PathLike):
        test_pair = keywords.pop("test", None)
    arguments = parse(keywords)
    options = source_arguments.options(arguments)

    if X is None or isinstance(X, str | os.PathLike | Record):
        if test_pair is not None:
            raise InputError("test= takes a file, unless X is an array or a DataFrame.")
        saved, origin = _of_source(X, y, options)
    else:
        scene, origin, options = _of_data(X, y, options, has_model=model is not None)
        if test_pair is not None:
            scene = _with_test_pair(scene, test_pair, options)
        saved = _with_true_angles(source.finished(Saved(scene), options), origin)
        skipped = [f"{counted(scene.skipped, 'row')} skipped for a missing value."]
        for sentence in (*scene.notes, *(skipped if scene.skipped else ())):
            note(sentence)
    scene = takeover.applied(saved.scene, taken)
    scene = _with_gamma_by_rule(scene, options, taken.gamma_by_count)
    return Opened(replace(saved, scene=scene), arguments, origin)
