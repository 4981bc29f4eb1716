"""One column's cells as numbers, dates, categories or text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from svmviz import numerals
from svmviz.arrays import Bools, Floats, Ints
from svmviz.errors import InputError
from svmviz.formats.tables import cells, dates
from svmviz.formats.tables.cells import Way
from svmviz.formats.tables.columns.doubts import DateOrderDoubtError, DecimalDoubtError
from svmviz.formats.tables.dates import DateOrder
from svmviz.formats.tables.records import Cells, Kind
from svmviz.numerals import Mark
from svmviz.scene.points import MAX_COORDINATE
from svmviz.scene.styles import MAX_CLASSES

_INSPECTED = 2000  # different cells, after which a column without a value is taken for words
_FEW_ROWS = 4  # In so few rows, even a category may never repeat.
_QUOTED_LENGTH = 40  # characters of a cell that a message shows


@dataclass(frozen=True, eq=False)
class RawColumn:
    """A column as the file has it, and what is known about how to read it."""

    name: str
    place: int
    cells: Cells
    lines: Ints
    order: Sequence[str] = ()  # the categories that the format declares
    decimal: Mark | None = None  # as the user says
    usual_decimal: Mark | None = None  # as the rest of the file suggests
    date_order: DateOrder | None = None

    @property
    def title(self) -> str:
        return self.name or f"column {self.place + 1}"

    @cached_property
    def distinct(self) -> tuple[list[object], list[str], Ints]:
        """The different cells, their texts, and which each row holds. Each is then read once."""
        codes, found = pd.factorize(self.cells)
        contents = [*found.tolist(), None]  # The code of a missing cell is −1.
        missing = cells.MISSING.difference(self.order)
        texts = ["" if text in missing else text for text in map(cells.written, contents)]
        return contents, texts, codes % len(contents)


@dataclass(frozen=True, eq=False)
class TypedColumn:
    name: str  # empty if the file gives none
    kind: Kind
    # The number, the days since 1970, or the place of the word. NaN if missing or stray.
    values: Floats
    words: tuple[str, ...] = ()  # of a category or of text, in class order
    raw: RawColumn = field(kw_only=True)
    stray: Bools | None = None  # the words among numbers or dates
    doubtful: Bools | None = None  # the cells that have two readings
    notes: tuple[str, ...] = ()

    @cached_property
    def present(self) -> Bools:
        """The cells that are not missing."""
        has_value = ~np.isnan(self.values)
        return has_value if self.stray is None else has_value | self.stray

    def cell(self, row: int) -> str:
        return cells.written(self.raw.cells[row])

    def as_kind(self, kind: Kind) -> "TypedColumn":
        return self if kind == self.kind else typed_column(self.raw, kind)

    def classes(self) -> tuple[list[str], Ints]:
        """Its values as class names in their order, and each row's place among them, or −1."""
        column = self if self.kind == "text" else self.as_kind("category")
        return list(column.words), np.nan_to_num(column.values, nan=-1).astype(np.int64)

    def first_of(self, rows: Bools) -> tuple[str, str]:
        """The line and the text of the first of those cells, for a message."""
        row = int(rows.argmax())
        return f"Line {self.raw.lines[row]}", self.cell(row)[:_QUOTED_LENGTH]

    def check_doubts(self) -> None:
        """Refuse a cell that has two readings."""
        if self.doubtful is not None and self.doubtful.any():
            line, text = self.first_of(self.doubtful)
            doubt = DateOrderDoubtError if self.kind == "date" else DecimalDoubtError
            raise doubt(f"{line}: {text} in {self.raw.title}", text)

    def check(self) -> None:
        """Refuse a column that cannot be used as its kind. An unused column may hold anything."""
        title = self.raw.title
        if self.stray is not None and self.stray.any():
            line, text = self.first_of(self.stray)
            raise InputError(f"{line}: “{text}” in {title} is not a {self.kind}.")
        self.check_doubts()
        huge = np.abs(self.values) > MAX_COORDINATE
        if huge.any():
            line, text = self.first_of(huge)
            raise InputError(
                f"{line}: {text} in {title} is too large. The limit is {MAX_COORDINATE:g}."
            )


def _from_readings(
    raw: RawColumn, kind: Kind, readings: Sequence[Mapping[Way, float]], way: Way | None
) -> TypedColumn:
    """Each different cell is read that way if it can be, and otherwise in the only way it can."""
    _, texts, codes = raw.distinct
    values = np.full(len(texts), np.nan)
    stray = np.zeros(len(texts), bool)
    doubtful = np.zeros(len(texts), bool)
    for k, found in enumerate(readings):
        if way is not None and way in found:
            values[k] = found[way]
        elif found:
            values[k] = next(iter(found.values()))
            doubtful[k] = len(set(found.values())) > 1
        else:
            stray[k] = texts[k] not in cells.NO_VALUE
    per_cent = np.array([text.endswith("%") for text in texts])
    if (np.abs(values[~per_cent]) > 0).any():  # Beside 0.6, 50% can only mean 0.5.
        values[per_cent] /= 100
    return TypedColumn(
        raw.name, kind, values[codes], raw=raw, stray=stray[codes], doubtful=doubtful[codes]
    )


def _as_numbers(raw: RawColumn) -> TypedColumn:
    if raw.cells.dtype != object:
        return TypedColumn(raw.name, "number", raw.cells, raw=raw)
    contents, texts, _ = raw.distinct
    readings: list[dict[Mark, float]] = [
        {".": content, ",": content} if isinstance(content, float) else numerals.readings(text)
        for content, text in zip(contents, texts, strict=True)
    ]
    mark = raw.decimal or cells.evident_way(readings) or raw.usual_decimal
    return _from_readings(raw, "number", readings, mark)


def _as_dates(raw: RawColumn) -> TypedColumn:
    _, texts, _ = raw.distinct
    readings = [dates.readings(text) for text in texts]
    return _from_readings(raw, "date", readings, raw.date_order or cells.evident_way(readings))


def spelling_key(word: str) -> str:
    """The word without its Unicode form, a closing full stop and its letter case.

    Case is all that tells a from A, or the genotype Aa from aa, so there it counts.
    """
    composed = unicodedata.normalize("NFKC", word).removesuffix(".")
    folded = composed.casefold()
    return composed if len(set(folded)) == 1 else folded


def _number_names(column: TypedColumn) -> TypedColumn:
    """Numbers as categories, in rising order. 1.0 is named 1, but +1 keeps its sign."""
    places, numbers = pd.factorize(column.values, sort=True)
    texts = column.raw.distinct[1] if column.raw.cells.dtype == object else []
    signed = {float(text): text for text in texts if re.fullmatch(r"\+[0-9]+", text)}
    words = tuple(signed.get(number) or numerals.exact(number) for number in numbers.tolist())
    values = np.where(places < 0, np.nan, places)
    return TypedColumn(column.name, "category", values, words, raw=column.raw)


def _as_words(raw: RawColumn, in_order_of: Floats | None = None) -> TypedColumn:
    """Spellings of one word are joined under the commonest of them."""
    _, texts, codes = raw.distinct
    counts = np.bincount(codes, minlength=len(texts))
    spellings: dict[str, list[str]] = defaultdict(list)
    for k in np.argsort(-counts, kind="stable").tolist():
        if texts[k]:
            spellings[texts[k] if raw.order else spelling_key(texts[k])].append(texts[k])
    groups = [list(dict.fromkeys(group)) for group in spellings.values()]

    rank: dict[str, float] = {word: place for place, word in enumerate(raw.order)}
    if in_order_of is not None:
        rank = dict(zip([texts[k] for k in codes], np.nan_to_num(in_order_of), strict=True))
    groups.sort(key=lambda group: (rank.get(group[0], np.inf), group[0] not in ("-", "−"), group))
    place_of = {text: place for place, group in enumerate(groups) for text in group}
    values = np.array([place_of.get(text, np.nan) for text in texts], float)[codes]
    words = tuple(unicodedata.normalize("NFC", group[0]) for group in groups)

    joined = [", ".join(f"“{text}”" for text in group) for group in groups if len(group) > 1]
    note = f"In {raw.title}, these spellings are read as one: {'; '.join(joined[:MAX_CLASSES])}."
    return TypedColumn(
        raw.name, "category", values, words, raw=raw, notes=(note,) if joined else ()
    )


def _is_mostly_values(column: TypedColumn) -> bool:
    """A stray word is then a mistake, and not a class."""
    stray = 0 if column.stray is None else np.count_nonzero(column.stray)
    return bool(np.count_nonzero(~np.isnan(column.values)) > stray)


def _as_values(raw: RawColumn) -> TypedColumn | None:
    """The column as dates or as numbers, if most of its cells are."""
    if raw.cells.dtype != object:
        return _as_numbers(raw)
    texts = raw.distinct[1][:_INSPECTED]
    # Dates go first, as 3/2021 is a month sooner than a fraction.
    for recognise, read in ((dates.readings, _as_dates), (numerals.readings, _as_numbers)):
        if any(map(recognise, texts)):
            column = read(raw)
            if _is_mostly_values(column):
                return column
    return None


def _is_free_text(column: TypedColumn) -> bool:
    rows, different = np.count_nonzero(column.present), len(column.words)
    never_repeats = different == rows and rows > _FEW_ROWS
    return bool(never_repeats or (different > MAX_CLASSES and 2 * different > rows))


def typed_column(raw: RawColumn, kind: Kind | None = None) -> TypedColumn:
    """With no `kind`, the cells decide."""
    if kind == "number":
        return _as_numbers(raw)
    if kind == "date":
        return _as_dates(raw)
    values = None if raw.order else _as_values(raw)
    if values is None:
        column = _as_words(raw)
        return replace(column, kind=kind or ("text" if _is_free_text(column) else "category"))
    if kind is None:
        return values
    if values.stray is not None and values.stray.any():
        return replace(_as_words(raw), kind=kind)
    if values.kind == "date":
        return replace(_as_words(raw, in_order_of=values.values), kind=kind)
    return replace(_number_names(values), kind=kind)
