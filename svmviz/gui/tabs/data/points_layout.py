"""The Data tab's columns, and which rows a filter or a search leaves."""

from typing import Literal, TypeAlias

import numpy as np

from svmviz.analysis.row_results import RowResults
from svmviz.arrays import Bools, Floats, Ints
from svmviz.numerals import readings
from svmviz.scene import rows
from svmviz.scene.scene import Scene

Computed: TypeAlias = Literal["number", "predicted", "alpha", "f", "slack"]
Heading: TypeAlias = Computed | int  # An int is a field, which the user can edit.


def headings(scene: Scene) -> list[Heading]:
    """A wide table has the model's columns near the front, where they need no scrolling."""
    fields = rows.shown_fields(scene)
    has_predicted = scene.settings.classifies and (scene.is_wide or len(scene.classes) > 2)
    predicted: list[Heading] = ["predicted"] if has_predicted else []
    if not scene.is_wide:
        return ["number", *fields, "alpha", "f", "slack", *predicted]
    front = len(rows.leading_fields(scene))
    return ["number", *fields[:front], *predicted, "f", "alpha", *fields[front:]]


def title(scene: Scene, heading: Heading, over_pairs: bool) -> str:
    if isinstance(heading, int):
        if rows.is_plain(scene) and heading != rows.LABEL and not any(scene.column_names):
            return scene.coordinates[heading]
        is_unnamed_label = heading == rows.LABEL and not scene.is_wide
        return "Class" if is_unnamed_label else rows.field_name(scene, heading)
    titles = {
        "number": "Row" if scene.is_wide else "Point",
        "predicted": "Predicted",
        "alpha": "α − α*" if scene.settings.regresses else "α",
        "f": "f(x)",
        "slack": "Slack",
    }
    if over_pairs:
        titles |= {"alpha": "Largest α", "f": "Lowest y·f", "slack": "Largest slack"}
    if not scene.settings.is_svm:
        titles["alpha"] = "No α" if scene.is_wide else "This model has no α"
    return titles[heading]


def all_ids(scene: Scene) -> Ints:
    """Of the points, and then of the rows set aside. The arrays below are in this order."""
    return np.concatenate([scene.points.ids, scene.set_aside.ids])


def _numbers(scene: Scene) -> Ints:
    return np.concatenate([scene.points.numbers, scene.set_aside.numbers])


def _column(scene: Scene, place: int) -> Floats:
    if not len(scene.set_aside):
        return scene.points.features[:, place] if len(scene.points) else np.empty(0)
    parts = [each.features[:, place] for each in (scene.points, scene.set_aside) if len(each)]
    return np.concatenate(parts)


def sort_keys(scene: Scene, heading: Heading, results: RowResults | None) -> Floats:
    """NaN is a blank cell."""
    if heading == rows.LABEL:
        return np.concatenate([scene.places, np.full(len(scene.set_aside), np.nan)])
    if isinstance(heading, int):
        return _column(scene, heading)
    values = None if results is None or heading == "number" else getattr(results, heading)
    if results is None or values is None:
        return _numbers(scene).astype(float)
    places, known = results.scene.points.locate(all_ids(scene))
    return np.where(known, values[places], np.nan)


def passes_filter(scene: Scene, name: str, results: RowResults | None) -> Bools:
    ids = all_ids(scene)
    if name == "all":
        return np.ones(len(ids), bool)
    if name == "skipped":
        return np.arange(len(ids)) >= len(scene.points)
    if results is None:
        return np.zeros(len(ids), bool)
    places, known = results.scene.points.locate(ids)
    passes: Bools = known & (results.support if name == "support" else results.wrong)[places]
    return passes


def matches(scene: Scene, text: str) -> Bools:
    """The rows that have this number, or whose name holds this text."""
    numbers = list(readings(text).values())
    found: Bools = np.isin(_numbers(scene), numbers)
    if scene.name_column is None:
        return found
    column, wanted = scene.columns[scene.name_column], text.casefold()
    if column.has_words:
        numbers = [k for k, word in enumerate(column.words) if wanted in word.casefold()]
    return found | np.isin(_column(scene, scene.name_column), numbers)
