"""A scene as the user's table: its columns with the label among them, and edits to whole rows.

A *field* is a column's place in `Scene.columns`, or `LABEL`.
"""

from dataclasses import replace

import numpy as np

from svmviz.arrays import Ints
from svmviz.scene import edits
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.scene.table import are_complete

LABEL = -1


def is_plain(scene: Scene) -> bool:
    """Whether a row is no more than x, y and a class."""
    are_numbers = all(column.kind == "number" for column in scene.columns)
    return len(scene.columns) == 2 and are_numbers and None not in scene.plane.shown


def is_table(scene: Scene) -> bool:
    """Whether its points are observations, and were neither drawn nor generated."""
    was_read = scene.recipe is None and any(scene.column_names) and scene.title != edits.DRAWN
    return scene.is_wide or was_read


def field_name(scene: Scene, field: int) -> str:
    if field == LABEL:
        return scene.label_name or "class"
    return scene.columns[field].name or ("xy"[field] if field < 2 else f"column {field + 1}")


def file_fields(scene: Scene) -> list[int]:
    """In the order of the file. Points that were drawn have x, y and the class."""
    fields = list(range(len(scene.columns)))
    has_colours = is_plain(scene) and not scene.settings.regresses
    if scene.label_name or scene.settings.classifies or has_colours:
        fields.insert(len(fields) if scene.label_place is None else scene.label_place, LABEL)
    return fields


def leading_fields(scene: Scene) -> list[int]:
    """What tells a row of a wide table from the others: its name, and what is predicted."""
    fields = [] if scene.name_column is None else [scene.name_column]
    if scene.settings.regresses:
        fields.append(scene.choice.used[-1])
    elif LABEL in file_fields(scene):
        fields.append(LABEL)
    return list(dict.fromkeys(fields))


def shown_fields(scene: Scene) -> list[int]:
    """In the order of the Data tab."""
    if is_plain(scene):
        return [*(place for place in scene.plane.shown if place is not None), LABEL]
    if not scene.is_wide:
        return file_fields(scene)
    return list(dict.fromkeys([*leading_fields(scene), *file_fields(scene)]))


def copied_fields(scene: Scene) -> list[int]:
    """What a whole row holds on the clipboard."""
    if not is_plain(scene):
        return file_fields(scene)
    fields = shown_fields(scene)
    return fields[:-1] if scene.settings.regresses else fields


def rows_with(scene: Scene, ids: Ints) -> Points:
    """The points and the rows set aside that have those ids, in the order of the ids."""
    points, aside = scene.points, scene.set_aside
    found = points.take(np.sort(points.rows_of(ids)))
    found = found.joined(aside.take(np.sort(aside.rows_of(ids))))
    return found.take(found.rows_of(ids))


def _brings_new_words(before: Scene, rows: Points) -> bool:
    """Whether those rows would train on a word that the encoding has not learned."""
    for place, _ in before.encoding.categories:
        known = before.points.features[before.training_rows, place]
        words = rows.features[~rows.test, place]
        if not np.isin(words[~np.isnan(words)], known).all():
            return True
    return False


def _with_rows(points: Points, ids: Ints, arriving: Points) -> Points:
    """Without those ids, and then with the rows that arrive."""
    changed = points.without(ids).joined(arriving)
    # Views take the same array of ids as a sign that no point has come or gone.
    return replace(changed, ids=points.ids) if np.array_equal(changed.ids, points.ids) else changed


def write_rows(scene: Scene, rows: Points) -> Scene:
    """Replace the rows that have these ids, and add those whose ids run on from `next_id`.

    A row with a gap is set aside, and one that has been mended becomes a point.
    """
    edits.check_coordinates(np.nan_to_num(rows.features))
    rows = rows.take(np.argsort(rows.ids))
    is_new = rows.ids >= scene.next_id
    edits.check_room(scene, int(is_new.sum()))
    test = rows.test.copy()
    test[is_new] = edits.new_test_points(scene, rows.labels[is_new])
    rows = replace(rows, test=test)

    complete = are_complete(rows, scene.choice)
    points = rows.take(np.flatnonzero(complete))
    changed = replace(
        scene,
        points=_with_rows(scene.points, rows.ids, points),
        set_aside=_with_rows(scene.set_aside, rows.ids, rows.take(np.flatnonzero(~complete))),
        next_id=scene.next_id + int(is_new.sum()),
    )
    if _brings_new_words(scene, points):
        return configure.learned_from_training_rows(changed)
    return changed
