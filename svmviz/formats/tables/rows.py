"""From a table and its columns' roles to a scene, with the rows of a test file if there is one."""

from dataclasses import replace

import numpy as np

from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.formats.tables.choosing.label_guess import has_one_row_per_class
from svmviz.formats.tables.choosing.roles import Roles
from svmviz.formats.tables.columns.typed import TypedColumn, TypedTable
from svmviz.formats.tables.held_out_file import with_test_file
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.scene import SIGNS, Category, Scene
from svmviz.scene.settings import configure
from svmviz.scene.styles import MAX_CLASSES
from svmviz.scene.table import with_table


def _check_label(table: TypedTable, label: int) -> None:
    if len(table.columns[label].classes()[0]) > MAX_CLASSES:
        raise InputError(
            f"{table.name(label)} has more than {MAX_CLASSES} different "
            "values, the most classes there can be."
        )
    if has_one_row_per_class(table.columns[label]):
        raise InputError(
            f"{table.name(label)} has a different value in every row, so it is no class label. "
            "Regression (--type svr) predicts a number."
        )


def check_roles(table: TypedTable, roles: Roles) -> None:
    """Refuse roles that the table's columns cannot have."""
    roles.check()
    if roles.label is not None:
        _check_label(table, roles.label)
    if roles.target is not None:
        if table.columns[roles.target].kind in ("category", "text"):
            name = table.name(roles.target)
            raise InputError(f"Regression predicts a number, and {name} holds words.")
        table.columns[roles.target].check()
    for place in roles.features:
        table.columns[place].check()


def _as_unused(column: TypedColumn) -> TypedColumn:
    """A column with a bad cell is kept as text, so that choosing it later cannot misread it."""
    try:
        column.check()
    except InputError:
        return column.as_kind("text")
    return column


def to_scene(table: TypedTable, roles: Roles, title: str, options: Options) -> Scene:
    check_roles(table, roles)
    kept = [k for k in range(len(table.columns)) if k != roles.label]
    among_kept = {place: k for k, place in enumerate(kept)}
    used = {*roles.features, roles.target}
    columns = []
    values = np.empty((len(table.lines), len(kept)))
    for k, place in enumerate(kept):
        column = table.columns[place]
        if place not in used:
            column = _as_unused(column)
        elif column.kind == "text":  # The user has asked for it.
            column = column.as_kind("category")
        columns.append(Column(table.name(place), column.kind, tuple(column.words)))
        values[:, k] = column.values

    scene = configure.with_type(Scene(title=title), roles.type)
    scene = replace(scene, notes=(*table.notes, *roles.notes))
    if roles.row_name is not None:
        scene = replace(scene, name_column=among_kept[roles.row_name])
    labels = np.zeros(len(table.lines), np.int64)
    if roles.label is not None:
        names, labels = table.columns[roles.label].classes()
        # A scene always has two classes, so that the user can add points of the other.
        spare = [sign.name for sign in SIGNS if sign.name not in names]
        names += spare[: max(0, 2 - len(names))]
        scene = replace(
            scene,
            classes=tuple(Category(key, name) for key, name in enumerate(names)),
            label_name=table.name(roles.label),
            label_place=roles.label,
        )
    choice = Choice(
        features=tuple(among_kept[k] for k in roles.features),
        target=None if roles.target is None else among_kept[roles.target],
        pca=roles.pca,
        fill=options.missing == "fill",
    )
    drawn = roles.drawn and (among_kept[roles.drawn[0]], among_kept[roles.drawn[1]])
    scene = with_table(scene, tuple(columns), values, labels, choice, drawn)
    return scene if options.test is None else with_test_file(scene, options.test, options)
