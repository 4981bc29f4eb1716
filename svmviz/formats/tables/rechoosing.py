"""The column options and a test file, applied to a built-in dataset or a saved scene."""

from dataclasses import replace

from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.formats.tables.choosing.guessing import Asked, with_features
from svmviz.formats.tables.choosing.roles import Roles
from svmviz.formats.tables.choosing.usable import unusable_columns
from svmviz.formats.tables.columns.typed import TypedColumn, TypedTable
from svmviz.formats.tables.columns.typed_column import RawColumn
from svmviz.formats.tables.held_out_file import with_test_file
from svmviz.scene.inputs.columns import Choice
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.scene.table import with_choice

_CHOOSING = ("x", "y", "pca", "features", "exclude")


def _as_table(scene: Scene) -> TypedTable:
    rows = scene.all_rows
    lines = rows.numbers
    columns = []
    for place, column in enumerate(scene.columns):
        values = rows.features[:, place]
        raw = RawColumn(column.name, place, values, lines)
        columns.append(TypedColumn(column.name, column.kind, values, column.words, raw=raw))
    return TypedTable(tuple(columns), lines)


def _roles(scene: Scene, options: Options) -> Roles:
    table = _as_table(scene)
    asked, now = Asked(table, options), scene.choice
    roles = Roles(type=scene.settings.type)
    if scene.settings.regresses:
        roles = replace(roles, target=now.used[-1] if asked.y is None else asked.y)
    usable = list(now.used)
    is_pair = len(now.used) == 2 and not now.pca
    if is_pair and not options.given(["pca", "features", "exclude"]):
        # The axis that is not named stays as it is.
        asked.x = now.used[0] if asked.x is None else asked.x
        asked.y = now.used[1] if asked.y is None else asked.y
    elif is_pair:
        unusable = unusable_columns(table)
        usable = [k for k in range(len(table.columns)) if k in now.used or k not in unusable]
    roles = with_features(table, asked, roles, usable)
    roles.check_features()
    return roles


def rechosen(scene: Scene, options: Options) -> Scene:
    if options.type:
        scene = configure.with_type(scene, options.type)
    choice, drawn = scene.choice, None
    if options.given(_CHOOSING):
        if not any(scene.column_names):
            options.refuse(_CHOOSING, "does not apply, as this source has no named columns")
        roles = _roles(scene, options)
        choice = Choice(roles.features, roles.target, roles.pca, choice.fill)
        drawn = roles.drawn
    if options.missing is not None:
        choice = replace(choice, fill=options.missing == "fill")
    if choice != scene.choice or drawn is not None:
        scene = with_choice(scene, choice, drawn)
    if options.test is None:
        return scene
    if scene.all_rows.test.any():
        raise InputError("--test does not apply, as this scene has a test set already.")
    return with_test_file(scene, options.test, options)
