"""Which columns are x, y and the label, and the scene that follows from that choice."""

import re
from dataclasses import dataclass, replace

import numpy as np

from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.formats.tables.table import Column, Table
from svmviz.scene import columns as scene_columns
from svmviz.scene.points import MAX_COORDINATE
from svmviz.scene.scene import SIGNS, Category, Scene
from svmviz.scene.settings import configure
from svmviz.scene.styles import MAX_CLASSES
from svmviz.scene.table import with_table
from svmviz.svm.types.catalog import TYPES

_INDEX_NAME = re.compile(
    r"(?i)(|#|id|idx|index|no\.?|nr\.?|row|row.?names?|unnamed: 0|编号|序号|.*[ _.]id)"
)
LABEL_NAME = re.compile(r"(?i)(class|label|target|species|category|group|outcome)(es|s)?")


@dataclass(frozen=True)
class Reading:
    """Columns by their place. What is None is yet to be decided, or for the label, not needed."""

    x: int | None = None
    y: int | None = None
    label: int | None = None
    pca: bool = False
    type: str = "c-svc"

    @property
    def needs_label(self) -> bool:
        return TYPES[self.type].task == "classify"


def _is_index(column: Column, place: int) -> bool:
    """A row number or an ID, which is no axis."""
    if not _INDEX_NAME.fullmatch(column.name) or (not column.name and place > 0):
        return False
    values = column.numbers
    if not column.numeric:
        return not column.has_at_most(len(values) - 1)
    if not column.name:  # With no name to go by, only a count from 0 or 1 is surely an index.
        return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    whole = bool((values == np.rint(values)).all()) and len(np.unique(values)) == len(values)
    # NO may be a gas, and an index a measurement. Only an ID need not be in order.
    return whole and (column.name.lower().endswith("id") or bool((np.diff(values) > 0).all()))


def could_label(column: Column) -> bool:
    whole = column.numbers[:500] == np.rint(column.numbers[:500])
    plausible = not column.numeric or whole[~np.isnan(column.numbers[:500])].all()
    return bool(plausible and column.present.any() and column.has_at_most(MAX_CLASSES))


def _usable(table: Table, needed: int) -> list[int]:
    filled = [k for k, column in enumerate(table.columns) if column.present.any()]
    kept = [k for k in filled if k == table.label or not _is_index(table.columns[k], k)]
    named = any(table.columns[k].name for k in set(filled) - set(kept))
    return kept if len(kept) >= needed or named else filled


def _guess_label(table: Table, free: list[int], axes_wanted: int) -> tuple[int | None, bool]:
    """The likeliest label among the columns `free`, and whether it is the only plausible one."""
    columns = table.columns
    if table.label in free and could_label(columns[table.label]):
        return table.label, True
    numeric = [k for k in free if columns[k].numeric]
    fitting = [
        k for k in free if could_label(columns[k]) and len(set(numeric) - {k}) >= axes_wanted
    ]
    fitting = [k for k in fitting if len(columns[k].classes[0]) > 1] or fitting
    if len(fitting) < 2:
        return (fitting[0], True) if fitting else (None, False)
    names = [columns[k].name.lower() for k in free]
    named = [
        k
        for k in fitting
        if LABEL_NAME.fullmatch(columns[k].name)
        or (columns[k].name.lower() == "y" and "x2" in names)
    ]
    if len(named) == 1 and len(free) == axes_wanted + 1:
        return named[0], True
    sizes = {k: len(columns[k].classes[0]) for k in fitting}
    signs = [k for k in fitting if sizes[k] == 2]
    if len(free) == axes_wanted + 1 and signs == [free[-1]]:
        return signs[0], True
    words = [k for k in fitting if not columns[k].numeric]
    last = [k for k in fitting if k == free[-1] and (sizes[k] == 2 or k in words or not words)]
    return (named or last or words or fitting[::-1])[0], False


def complete(table: Table, asked: Reading) -> tuple[Reading, bool]:
    """Fill in what was not asked for with the best guess, and say whether there was no other."""
    free = [
        k for k in _usable(table, 2 + asked.needs_label) if k not in (asked.x, asked.y, asked.label)
    ]
    wanted = 2 if asked.pca else (asked.x is None) + (asked.y is None)
    label, sure = asked.label, True
    if label is None:
        label, sure = _guess_label(table, free, wanted)
        if not asked.needs_label:  # Then a label only colours the points, and is never asked for.
            label, sure = label if sure else None, True
    axes = [k for k in free if k != label and table.columns[k].numeric]
    if asked.pca:
        return replace(asked, label=label), sure
    sure = sure and (len(axes) == wanted or not wanted)
    if len(axes) > wanted:
        axes.sort(key=lambda k: could_label(table.columns[k]))
    if [table.columns[k].name.lower() for k in axes] == ["y", "x"] and wanted == 2:
        axes.reverse()
    x = asked.x if asked.x is not None or not axes else axes.pop(0)
    y = asked.y if asked.y is not None or not axes else axes.pop(0)
    return replace(asked, x=x, y=y, label=label), sure and x is not None and y is not None


def _check_numbers(table: Table, index: int) -> None:
    column, name = table.columns[index], table.name(index)
    if column.stray is not None and column.stray.any():
        row = int(column.stray.argmax())
        raise InputError(
            f"Line {table.lines[row]}: “{column.cell(row)[:40]}” in {name} is not a number."
        )
    if column.doubtful is not None and column.doubtful.any():
        text = column.cell(row := int(column.doubtful.argmax()))
        mark = "," if "," in text else "."
        raise DecimalDoubtError(
            f"Line {table.lines[row]}: {text} in {name} could mean "
            f"{text.replace(mark, '')} or have a decimal "
            f"{'comma' if mark == ',' else 'point'}."
        )
    if (huge := np.abs(column.numbers) > MAX_COORDINATE).any():
        row = int(huge.argmax())
        raise InputError(
            f"Line {table.lines[row]}: {column.cell(row)} in {name} is too "
            f"large. The limit is {MAX_COORDINATE:g}."
        )


class DecimalDoubtError(InputError):
    """A number such as 1,234 has two readings, and nothing else in the file tells which."""

    def __init__(self, doubt: str) -> None:
        super().__init__(f"{doubt} Say which the decimal mark is (--decimal point or comma).")
        self.doubt = doubt


def _classes(table: Table, label: int) -> tuple[tuple[Category, ...], Ints]:
    column = table.columns[label]
    if not column.has_at_most(MAX_CLASSES):
        raise InputError(
            f"{table.name(label)} has more than {MAX_CLASSES} different "
            "values, the most classes there can be."
        )
    names, places = column.classes
    spare = [sign.name for sign in SIGNS if sign.name not in names][: max(0, 2 - len(names))]
    return tuple(Category(key, name) for key, name in enumerate(names + spare)), places


def measured_columns(table: Table, label: int | None) -> list[int]:
    """Those that can be an axis, and that go into the principal components."""
    return [k for k in _usable(table, 2) if k != label and table.columns[k].numeric]


def to_scene(table: Table, reading: Reading, title: str) -> Scene:
    chosen = [k for k in (reading.x, reading.y) if k is not None and not reading.pca]
    if not reading.pca and (len(chosen) < 2 or reading.x == reading.y or reading.label in chosen):
        raise InputError("x, y and the label must be different columns.")
    others = measured_columns(table, reading.label)
    for index in others if reading.pca else chosen:
        _check_numbers(table, index)
    kept = sorted({*chosen, *(k for k in others if _is_sound(table, k))})
    if len(kept) < 2:
        raise InputError("The file needs at least two columns of numbers.")
    classes, labels = (
        (SIGNS, np.zeros(len(table), np.int64))
        if reading.label is None
        else _classes(table, reading.label)
    )
    features = range(len(kept)) if reading.pca else map(kept.index, chosen)
    choice = scene_columns.Choice(tuple(features), pca=reading.pca)
    values = np.column_stack([table.columns[k].numbers for k in kept])
    scene = configure.with_type(Scene(classes=classes, title=title), reading.type)
    return with_table(
        scene, tuple(scene_columns.Column(table.name(k)) for k in kept), values, labels, choice
    )


def _is_sound(table: Table, index: int) -> bool:
    try:
        _check_numbers(table, index)
    except InputError:
        return False
    return True
