"""Reading another table, such as a test set or rows to predict, as the columns of a scene."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.formats.tables.columns.typed import TypedColumn, TypedTable
from svmviz.formats.tables.columns.typed_column import RawColumn, spelling_key, typed_column
from svmviz.numerals import listed
from svmviz.scene.inputs.columns import Column
from svmviz.scene.scene import Scene

_SPARSE_NAME = re.compile(r"feature \d+")


@dataclass(frozen=True, eq=False)
class Matched:
    values: Floats  # a row for each of the table's, and a column for each of the scene's
    columns: tuple[Column, ...]  # the scene's, with any new words after those that it knew
    unseen: dict[str, tuple[str, ...]]  # the new categories of each needed column, by its name
    label: int | None  # the label's place in the table, if it is there


def _meaning(word: str) -> str:
    """What stays the same when a word is spelled another way, as Oak and oak, or +1 and 1."""
    return word[1:] if word.startswith("+") and word[1:].isdecimal() else spelling_key(word)


def match_words(known: Sequence[str], column: TypedColumn) -> tuple[Ints, tuple[str, ...]]:
    """Each row's place among the known words and then the new ones, or −1, and the new ones."""
    exact = {word: place for place, word in enumerate(known)}
    similar = {_meaning(word): place for word, place in exact.items()}
    words, codes = column.classes()
    new: list[str] = []
    places = []
    for word in words:
        place = exact.get(word, similar.get(_meaning(word)))
        if place is None:
            place = len(known) + len(new)
            new.append(word)
        places.append(place)
    return np.array([*places, -1])[codes], tuple(new)  # A code of −1 picks the last.


def _places_by_name(table: TypedTable, names: Sequence[str]) -> list[int | None]:
    exact: dict[str, list[int]] = {}
    folded: dict[str, list[int]] = {}
    for place in range(len(table.columns)):
        exact.setdefault(table.name(place), []).append(place)
        folded.setdefault(table.name(place).casefold(), []).append(place)
    places: list[int | None] = []
    for name in names:
        # Columns that share a name are taken in their order.
        found = exact.get(name, folded.get(name.casefold(), []))
        places.append(found.pop(0) if found else None)
    return places


def _has_names(columns: Sequence[Column]) -> bool:
    return any(column.name and not column.name.startswith("column ") for column in columns)


def _with_unmentioned_features(table: TypedTable, names: Sequence[str]) -> TypedTable:
    """A sparse table, with a column of zeros for each of those features that it lacks."""
    present = {column.name for column in table.columns}
    zeros = np.zeros(len(table))
    columns = list(table.columns)
    for name in names:
        if name not in present:
            columns.append(typed_column(RawColumn(name, len(columns), zeros, table.lines)))
    return replace(table, columns=tuple(columns))


@dataclass(frozen=True)
class Wanted:
    """The columns to look for. All but the label are given by their place in `columns`."""

    columns: Sequence[Column]
    features: Sequence[int]  # those that the model reads
    target: int | None = None
    label_name: str = ""
    label_place: int | None = None  # among the columns of the source's file

    @staticmethod
    def by(scene: Scene) -> "Wanted":
        features, used = scene.input_columns, scene.choice.used
        target = used[-1] if len(used) > len(features) else None
        return Wanted(scene.columns, features, target, scene.label_name, scene.label_place)


@dataclass(frozen=True, eq=False)
class Found:
    table: TypedTable  # with any features that a sparse file leaves out
    places: dict[int, int]  # from a place in the wanted columns to one in the table
    label: int | None

    def require(self, wanted: Wanted, needed: Iterable[int]) -> None:
        missing = [wanted.columns[k].name or str(k + 1) for k in needed if k not in self.places]
        if not missing:
            return
        subject = f"The column {missing[0]} is"
        if len(missing) > 1:
            subject = f"The columns {listed(missing)} are"
        raise InputError(f"{subject} missing. The columns are: {self.table.listing()}.")


def _find_by_name(table: TypedTable, names: Sequence[str], label_name: str) -> Found:
    *places, label = _places_by_name(table, [*names, label_name])
    return Found(table, {k: place for k, place in enumerate(places) if place is not None}, label)


def _find_by_position(table: TypedTable, wanted: Wanted) -> Found:
    """The table has the source's columns, with or without the label, or else only the features."""
    width, count, label = len(table.columns), len(wanted.columns), table.label
    if label is None and width > count:
        label = wanted.label_place
        if label is None and not any(column.name for column in table.columns):
            label = count  # A built-in dataset had no file, so its label is taken to be last.
    expected = count if label is None else count + 1
    # Without names or a marked label, nothing tells which column is the extra one.
    if table.label is None and width > expected:
        raise InputError(f"The table has {width} columns, where {expected} are expected.")
    places = [place for place in range(width) if place != label]
    order: Sequence[int] = range(count)
    if len(places) == count - 1 and wanted.target is not None:
        order = [k for k in order if k != wanted.target]
    elif len(places) == len(wanted.features) < count:
        order = wanted.features
    elif len(wanted.features) < len(places) < count:
        raise InputError(
            f"The table has {len(places)} columns and no header to tell which they are. "
            f"Give all {count}, or only the {len(wanted.features)} features."
        )
    return Found(table, dict(zip(order, places, strict=False)), label)


def _find_in_sparse(table: TypedTable, wanted: Wanted) -> Found:
    """By index if the source was such a file too, and otherwise as the model's features in turn."""
    names = [wanted.columns[k].name for k in wanted.features]
    if not all(map(_SPARSE_NAME.fullmatch, names)):
        count = len(table.columns) - 1
        if count > len(names):
            raise InputError(f"The file has {count} features, where {len(names)} are expected.")
        first_index = 0 if table.name(0) == "feature 0" else 1
        names = [f"feature {first_index + k}" for k in range(len(names))]
    table = _with_unmentioned_features(table, names)
    place_of = {column.name: place for place, column in enumerate(table.columns)}
    places = {k: place_of[name] for k, name in zip(wanted.features, names, strict=True)}
    if wanted.target is not None and table.label is not None:
        places[wanted.target] = table.label
    return Found(table, places, table.label)


def find_columns(table: TypedTable, wanted: Wanted) -> Found:
    """By name if both sides have names, and otherwise by position."""
    if table.sparse:
        return _find_in_sparse(table, wanted)
    names = [column.name for column in wanted.columns]
    if _has_names(wanted.columns) and any(column.name for column in table.columns):
        return _find_by_name(table, names, wanted.label_name)
    if not any(names):  # Drawn points are exported under these names.
        found = _find_by_name(table, ["x", "y"], "class")
        if all(k in found.places for k in wanted.features):
            return found
    return _find_by_position(table, wanted)


def match_columns(table: TypedTable, wanted: Wanted) -> Matched:
    """The table must have the features and the target. Any other column may be missing."""
    needed = set(wanted.features) if wanted.target is None else {*wanted.features, wanted.target}
    found = find_columns(table, wanted)
    found.require(wanted, sorted(needed))
    values = np.full((len(table), len(wanted.columns)), np.nan)
    extended, unseen = list(wanted.columns), {}
    for k, place in found.places.items():
        column, other = wanted.columns[k], found.table.columns[place]
        if column.has_words:
            codes, new = match_words(column.words, other)
            values[:, k] = np.where(codes < 0, np.nan, codes)
            extended[k] = replace(column, words=(*column.words, *new))
            if new and k in needed:
                unseen[column.name] = new
            continue
        try:
            other = other.as_kind(column.kind)
            other.check()
            values[:, k] = other.values
        except InputError:
            if k in needed:
                raise
    return Matched(values, tuple(extended), unseen, found.label)
