"""Making a table's rows the points of a scene, and choosing what to train on and to draw."""

from dataclasses import replace

import numpy as np

from svmviz.arrays import Bools, Floats, Ints
from svmviz.errors import InputError
from svmviz.scene.edits import check_coordinates
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.inputs.encoding import Encoding
from svmviz.scene.inputs.plane import ColumnPlane
from svmviz.scene.points import NO_LABEL, Points
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure


def _check(scene: Scene, choice: Choice) -> None:
    if not choice.features:
        raise InputError("Choose at least one feature.")
    if len(set(choice.used)) < len(choice.used):
        raise InputError("A column can be used only once, as a feature or as the target.")
    if choice.target is not None and scene.columns[choice.target].has_words:
        name = scene.columns[choice.target].name
        raise InputError(f"Regression predicts a number, and {name} holds words.")


def with_drawn(scene: Scene, drawn: tuple[int, int] | None) -> Scene:
    """The same model, drawn along two of its columns, or with None on the plane that suits it."""
    if drawn is None:
        return replace(scene, plane=configure.default_plane(scene))
    x, y = drawn
    if scene.choice.pca or not {x, y} <= set(scene.choice.used) or x == y:
        raise InputError("The axes must be two different columns that the model uses.")
    if scene.settings.regresses and y != scene.choice.used[-1]:
        raise InputError("In regression the y axis is the target.")
    return replace(scene, plane=ColumnPlane(x, y))


def with_slice_through(scene: Scene, row_id: int | None) -> Scene:
    """The same model and axes, sliced through the row with that id, or with None the mean."""
    return replace(scene, through=row_id)


def are_complete(rows: Points, choice: Choice) -> Bools:
    """Which rows have all that a point needs."""
    has_gap = np.isnan(rows.features.take(choice.required, axis=1)).any(axis=1)
    complete: Bools = ~has_gap & (rows.labels != NO_LABEL)
    return complete


def with_choice(scene: Scene, choice: Choice, drawn: tuple[int, int] | None = None) -> Scene:
    """Train on other columns. Rows that lack a value in one of them are set aside."""
    _check(scene, choice)
    rows = scene.all_rows
    complete = are_complete(rows, choice)
    if not (complete & ~rows.test).any():
        raise InputError("No row has a value in all of the chosen columns.")
    check_coordinates(np.nan_to_num(rows.features.take(choice.used, axis=1)))
    points = rows if complete.all() else rows.take(np.flatnonzero(complete))
    same_points = np.array_equal(points.ids, scene.points.ids)
    scene = replace(
        scene,
        encoding=Encoding(choice),
        points=points,
        set_aside=rows.take(np.flatnonzero(~complete)),
    )
    if scene.split.share and not same_points:
        scene = configure.with_test_points(scene, scene.split)
    scene = configure.learned_anew(scene)
    return scene if drawn is None else with_drawn(scene, drawn)


def _trains_on_what_is_drawn(scene: Scene) -> bool:
    return len(scene.choice.used) <= 2 or scene.choice.pca


def offers_components(scene: Scene) -> bool:
    """Whether `with_axes` takes None for the principal components."""
    if _trains_on_what_is_drawn(scene):
        return True
    numbers = [place for place in scene.choice.used if not scene.columns[place].has_words]
    return len(numbers) > 2 and not scene.settings.regresses


def offered_axes(scene: Scene, axis: int = 0) -> list[int]:
    """The columns that `with_axes` takes for that axis."""
    if not _trains_on_what_is_drawn(scene):
        used = list(scene.choice.used)
        if scene.settings.regresses:
            return used[-1:] if axis == 1 else used[:-1]
        return used
    return [place for place, column in enumerate(scene.columns) if column.kind != "text"]


def with_axes(scene: Scene, drawn: tuple[int, int] | None) -> Scene:
    """Draw two columns, or with None the principal components.

    A model of many features stays as it is. A model of the two axes becomes one of the new axes.
    """
    if not _trains_on_what_is_drawn(scene):
        return with_drawn(scene, drawn)
    if drawn is not None:
        return with_choice(scene, Choice(drawn, fill=scene.choice.fill))
    numbers = [place for place, column in enumerate(scene.columns) if column.kind == "number"]
    return with_choice(scene, Choice(tuple(numbers), pca=True, fill=scene.choice.fill))


def _target(scene: Scene) -> int | None:
    others = set(scene.choice.used) - set(scene.input_columns)
    return others.pop() if others else None


def offered_features(scene: Scene) -> list[int]:
    """The columns that could be features, with those that are first."""
    taken = {*scene.input_columns, _target(scene)}
    others = [k for k, each in enumerate(scene.columns) if k not in taken and each.kind != "text"]
    return [*scene.input_columns, *others]


def choice_with(scene: Scene, features: list[int]) -> Choice:
    """The scene's choice, with other features for the same target."""
    is_reduced = scene.choice.pca and len(features) > 2
    return Choice(tuple(features), _target(scene), is_reduced, scene.choice.fill)


def with_table(
    scene: Scene,
    columns: tuple[Column, ...],
    values: Floats,
    labels: Ints,
    choice: Choice,
    drawn: tuple[int, int] | None = None,
    test: Bools | None = None,
) -> Scene:
    """A point for each row, whose place is its id. A missing label is `NO_LABEL`."""
    rows = Points.of(values, labels)
    if test is not None:
        rows = replace(rows, test=test)
    scene = replace(scene, columns=columns, points=rows, next_id=len(labels))
    return with_choice(scene, choice, drawn)
