"""Which column is to be predicted. A name counts most, then the place, and then the values."""

import re
from typing import NamedTuple

import numpy as np

from svmviz.formats.tables.columns.typed import TypedColumn, TypedTable
from svmviz.scene.styles import MAX_CLASSES

_LABEL_NAME = re.compile(r"(?i)(class|label|target|species|outcome)(es|s)?|class[ _.]?label")
# These are often the label, but often enough a feature.
_LIKELY_NAME = re.compile(
    r"(?i)y|category|group|kind|type|variety|diagnosis|result|response|status|quality|churn"
    r"|default|spam|fraud|.*[ _.](class|label|target)"
)
_YES_OR_NO_NAME = re.compile(r"(?i).*[^e]ed|(is|has)[ _].*")  # such as Survived or is_ripe
_TARGET_NAME = re.compile(r"(?i)y|target|label|response|outcome")
# Most columns of measurements show more values than there can be classes within this many rows.
_FIRST_ROWS = 100


class Guess(NamedTuple):
    place: int | None
    sure: bool  # No other column is plausible, so the user need not be asked.


def _distinct(column: TypedColumn, rows: int | None = None) -> list[float]:
    values = column.values[:rows]
    return list(np.unique(values[~np.isnan(values)]))


def has_label_name(column: TypedColumn) -> bool:
    return bool(_LABEL_NAME.fullmatch(column.name))


def has_one_row_per_class(column: TypedColumn) -> bool:
    """Two points of two classes are the smallest example, so they are let through."""
    rows = int(np.count_nonzero(~np.isnan(column.values)))
    if column.kind != "number" and has_label_name(column):
        return False
    return rows > 2 and len(_distinct(column)) == rows


def could_label(column: TypedColumn) -> bool:
    if column.kind == "date":
        return False
    first = column.values[:_FIRST_ROWS]
    has_fractions = bool((first > np.floor(first)).any())
    if has_fractions or len(_distinct(column, _FIRST_ROWS)) > MAX_CLASSES:
        return False
    values = _distinct(column)
    are_whole = all(value.is_integer() for value in values)
    return are_whole and 0 < len(values) <= MAX_CLASSES and not has_one_row_per_class(column)


def _name_rank(table: TypedTable, place: int) -> int:
    """2 for a name that says "label", 1 for a name that hints at it, and otherwise 0."""
    column = table.columns[place]
    if has_label_name(column):
        return 2
    if column.name.lower() == "y":
        names = {each.name.lower() for each in table.columns}
        if "x" in names:  # Then y is the second coordinate.
            return 0
        return 2 if "x1" in names else 1
    if _YES_OR_NO_NAME.fullmatch(column.name):
        return int(len(_distinct(column)) == 2)
    return int(bool(_LIKELY_NAME.fullmatch(column.name)))


def guess_label(table: TypedTable, free: list[int], features_named: bool = False) -> Guess:
    """The likeliest class label among the columns `free`."""
    columns = table.columns
    if table.label in free:
        fits = could_label(columns[table.label])
        return Guess(table.label if fits else None, fits)
    sizes = {k: len(_distinct(columns[k])) for k in free if could_label(columns[k])}
    names = {k: _name_rank(table, k) for k in sizes}
    # Whole numbers that seldom repeat are more likely a small table's measurements.
    most_classes = max(2, len(table.lines) // 2)
    plausible = [
        k for k in sizes if names[k] == 2 or columns[k].kind != "number" or sizes[k] <= most_classes
    ]
    plausible = [k for k in plausible if sizes[k] > 1] or plausible
    if not plausible:
        return Guess(max(sizes, default=None), False)

    def rank(k: int) -> tuple[int, bool, bool, bool, int]:
        at_an_end = k in (free[0], free[-1])
        return names[k], at_an_end, sizes[k] == 2, columns[k].kind != "number", k

    best = max(plausible, key=rank)
    others = [k for k in plausible if k != best]
    is_x_y_and_label = len(free) <= 3 and not features_named
    if names[best] == 2:
        return Guess(best, all(names[k] < 2 for k in others))
    if not others:
        stands_out = best in (free[0], free[-1]) or names[best] > 0
        return Guess(best, stands_out or is_x_y_and_label or features_named)
    # Small whole coordinates look like classes, but words or two values beside them stand out.
    if not is_x_y_and_label or any(columns[k].kind != "number" or names[k] for k in others):
        return Guess(best, False)
    others_have_more_values = all(sizes[k] > 2 for k in others)
    if columns[best].kind != "number":
        return Guess(best, best == free[-1] or others_have_more_values)
    return Guess(best, best == free[-1] and sizes[best] == 2 and others_have_more_values)


def guess_colours(table: TypedTable, free: list[int], regresses: bool) -> int | None:
    """A class label where the model needs none. It colours the points, and is no feature."""
    place, sure = guess_label(table, free)
    if place is None:
        return None
    column = table.columns[place]
    if regresses and column.kind == "number":
        says_class = column.name.lower() == "class"
        if place == table.label or not (says_class or len(_distinct(column)) == 2):
            return None
    is_marked = place == table.label or has_label_name(column)
    is_third = len(free) == 3 and place == free[-1]
    return place if sure and (is_marked or is_third or not regresses) else None


def named_target(table: TypedTable, free: list[int]) -> int | None:
    """A column of numbers that the format or its name marks as what is predicted."""
    numbers = [k for k in free if table.columns[k].kind == "number"]
    if table.label in numbers:
        return table.label
    named = [k for k in numbers if _TARGET_NAME.fullmatch(table.columns[k].name)]
    return max(named, key=lambda k: (_name_rank(table, k), k), default=None)


def guess_target(table: TypedTable, free: list[int]) -> Guess:
    """The likeliest target of regression among the columns `free`."""
    named = named_target(table, free)
    if named is not None:
        return Guess(named, True)
    numbers = [k for k in free if table.columns[k].kind == "number"]
    if not numbers:
        return Guess(None, False)
    return Guess(numbers[-1], len(numbers) == 1 or numbers[-1] == free[-1])


def suggests_regression(table: TypedTable, free: list[int], label: Guess) -> bool:
    """Whether a column of measurements is likelier to be predicted than the guessed label."""
    target = guess_target(table, free).place
    if target is None:
        return False
    if label.place is None:
        return True
    if could_label(table.columns[target]) or _name_rank(table, label.place) == 2:
        return False
    if _name_rank(table, target) == 2:
        return True
    is_unremarkable = label.place != free[0] and not _name_rank(table, label.place)
    return target == free[-1] and is_unremarkable and not label.sure
