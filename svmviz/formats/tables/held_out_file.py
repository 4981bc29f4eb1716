"""Taking another file's rows as a scene's test set. Nothing is learned from them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.formats.options import Options
from svmviz.formats.tables.columns.typed import TypedTable
from svmviz.formats.tables.loading import load_second_file, naming
from svmviz.formats.tables.matching import Wanted, match_columns, match_words
from svmviz.numerals import listed
from svmviz.scene.points import MAX_POINTS, NO_LABEL, Points
from svmviz.scene.scene import Scene, Split
from svmviz.scene.settings import configure
from svmviz.scene.table import are_complete


def _labels(scene: Scene, table: TypedTable, place: int | None) -> Ints:
    if not scene.settings.classifies:
        return np.full(len(table), scene.classes[0].key)
    if place is None:
        name = scene.label_name or "column"
        raise InputError(f"The label {name} is missing. The columns are: {table.listing()}.")
    known = [category.name for category in scene.classes]
    places, new = match_words(known, table.columns[place])
    if new:
        raise InputError(
            f"The training rows have no class {listed(new)}. Their classes are: {listed(known)}."
        )
    return np.array([*(category.key for category in scene.classes), NO_LABEL])[places]


def _without_test_set(scene: Scene) -> Scene:
    """Points that were held out go back to training. Those of an earlier test file leave."""
    if scene.split.share:
        return configure.with_split(scene, Split(0.0, scene.split.seed))
    return configure.without_test_file(scene)


def with_test_table(scene: Scene, table: TypedTable) -> Scene:
    """The table's rows take the place of any test set that the scene has."""
    scene = _without_test_set(scene)
    if len(scene.all_rows) + len(table) > MAX_POINTS:
        raise InputError(f"With these rows there would be over the limit of {MAX_POINTS:,}.")
    matched = match_columns(table, Wanted.by(scene))
    rows = Points.of(matched.values, _labels(scene, table, matched.label), scene.next_id)
    rows = replace(rows, test=np.ones(len(rows), bool))
    complete = are_complete(rows, scene.choice)
    if not complete.any():
        raise InputError("No row has all the values that the model needs.")
    unseen = [
        f"Only the test set has {listed(words)} in {name}."
        for name, words in matched.unseen.items()
    ]
    return replace(
        scene,
        columns=matched.columns,
        points=scene.points.joined(rows.take(np.flatnonzero(complete))),
        set_aside=scene.set_aside.joined(rows.take(np.flatnonzero(~complete))),
        next_id=scene.next_id + len(table),
        notes=(*scene.notes, *unseen),
        recipe=None,  # The points are no longer what the generator gives.
    )


def with_test_file(scene: Scene, path: Path, options: Options) -> Scene:
    options.refuse(["test_share"], "does not go with --test, which is the test set")
    with naming(path):
        return with_test_table(scene, load_second_file(path, options).table)
