"""Reading another table, such as a test set or rows to predict, as the columns of a scene."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.formats.tables.typed import TypedColumn, TypedTable
from svmviz.formats.tables.typed_column import spelling_key
from svmviz.scene.columns import Column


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


def _places_by_position(table: TypedTable, count: int, label_place: int | None) -> list[int | None]:
    """The places of `count` columns, and then of the label."""
    width, label = len(table.columns), table.label
    if label is None and label_place is not None and width > count:
        label = label_place
    expected = count if label is None else count + 1
    # Without names or a marked label, nothing tells which column is the extra one.
    if table.label is None and width > expected:
        raise InputError(f"The table has {width} columns, where {expected} are expected.")
    places = [place for place in range(width) if place != label][:count]
    return [*places, *[None] * (count - len(places)), label]


def _has_names(columns: Sequence[Column]) -> bool:
    return any(column.name and not column.name.startswith("column ") for column in columns)


def match_columns(
    table: TypedTable,
    columns: Sequence[Column],
    needed: Collection[int],
    label_name: str = "",
    label_place: int | None = None,
) -> Matched:
    """By name if both sides have names, and otherwise by position.

    The table must have the columns `needed`. Any other that it lacks is left missing.
    """
    if _has_names(columns) and any(column.name for column in table.columns):
        *places, label = _places_by_name(table, [*(each.name for each in columns), label_name])
    else:
        *places, label = _places_by_position(table, len(columns), label_place)
    needed = set(needed)
    values = np.full((len(table.lines), len(columns)), np.nan)
    extended, unseen = list(columns), {}
    for k, (column, place) in enumerate(zip(columns, places, strict=True)):
        if place is None:
            if k in needed:
                raise InputError(
                    f"The column {column.name or k + 1} is missing. "
                    f"The columns are: {table.listing()}."
                )
            continue
        if column.kind in ("category", "text"):
            codes, new = match_words(column.words, table.columns[place])
            values[:, k] = np.where(codes < 0, np.nan, codes)
            extended[k] = replace(column, words=(*column.words, *new))
            if new and k in needed:
                unseen[column.name] = new
            continue
        try:
            other = table.columns[place].as_kind(column.kind)
            other.check()
            values[:, k] = other.values
        except InputError:
            if k in needed:
                raise
    return Matched(values, tuple(extended), unseen, label)
