"""Records as columns that each have a type, before anyone has said which of them to draw."""

import re
from dataclasses import dataclass, replace

import numpy as np

from svmviz.arrays import Bools, Ints
from svmviz.errors import InputError
from svmviz.formats.tables.columns.doubts import DateOrderDoubtError, DecimalDoubtError, DoubtError
from svmviz.formats.tables.columns.typed_column import RawColumn, TypedColumn, typed_column
from svmviz.formats.tables.dates import DateOrder
from svmviz.formats.tables.layout import looks_transposed, transposed, with_names
from svmviz.formats.tables.records import Kind, Records, check_size
from svmviz.numerals import Mark

__all__ = [
    "DateOrder",
    "DateOrderDoubtError",
    "DecimalDoubtError",
    "DoubtError",
    "Kind",
    "Mark",
    "TypedColumn",
    "TypedTable",
    "looks_transposed",
    "transposed",
    "typed_table",
]

_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|合计):?")
_LISTED = 40  # columns that a message names


@dataclass(frozen=True, eq=False)
class TypedTable:
    columns: tuple[TypedColumn, ...]
    lines: Ints  # each row's number in the file, from 1
    label: int | None = None  # the column that the format itself marks as the label
    notes: tuple[str, ...] = ()  # sentences for the user
    sparse: bool = False  # A feature that no row mentions is 0, and may have no column.

    def __len__(self) -> int:
        return len(self.lines)

    def name(self, index: int) -> str:
        return self.columns[index].name or f"column {index + 1}"

    def listing(self) -> str:
        shown = [f"{k} {column.name}".strip() for k, column in enumerate(self.columns[:_LISTED], 1)]
        rest = f" … {len(self.columns)}" if len(self.columns) > _LISTED else ""
        return ", ".join(shown) + rest

    def find(self, wanted: str) -> int:
        """A column by name, or by its number from 1."""
        for spelling in (str, str.casefold):
            name = spelling(wanted.strip())
            found = [k for k, column in enumerate(self.columns) if spelling(column.name) == name]
            if len(found) == 1:
                return found[0]
            if found:
                raise InputError(
                    f"Several columns are called {wanted}. Give its number: {self.listing()}."
                )
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return int(wanted) - 1
        raise InputError(f"There is no column {wanted}. The columns are: {self.listing()}.")


def _holds_its_name(column: TypedColumn) -> Bools:
    if column.raw.cells.dtype != object:
        return ~column.present
    _, texts, codes = column.raw.distinct
    matches: Bools = np.array([text == column.name for text in texts])[codes]
    return matches


def _data_rows(columns: list[TypedColumn]) -> Bools:
    """All but blank rows, lone notes, repeats of the header, and words below the last value."""
    measured = [column for column in columns if column.kind in ("number", "date")]
    row_count = len(columns[0].values)
    value_counts = np.zeros(row_count, int)
    has_stray_word = np.zeros(row_count, bool)
    for column in measured:
        value_counts += ~np.isnan(column.values)
        if column.stray is not None:
            has_stray_word |= column.stray
    if (value_counts == len(measured)).all() and len(measured) > 1:
        return np.ones(row_count, bool)
    filled = np.sum([column.present for column in columns], axis=0)
    repeats_header = np.all([_holds_its_name(column) for column in columns], axis=0)
    below_the_values = np.cumsum(value_counts[::-1])[::-1] == 0
    is_note = has_stray_word & ((filled == 1) | (below_the_values & (filled < filled.max())))
    kept: Bools = (filled > 0) & ~repeats_header & ~is_note
    return kept


def _ends_with_total(first: TypedColumn, kept: Bools) -> bool:
    """Whether the last row adds up the others. A class called Total would have more rows."""
    rows = np.flatnonzero(kept)
    if len(rows) < 2 or not _TOTAL.fullmatch(first.cell(rows[-1])):
        return False
    return first.cell(rows[-1]) not in map(first.cell, rows[:-1])


def typed_table(
    records: Records, decimal: Mark | None = None, date_order: DateOrder | None = None
) -> TypedTable:
    """`decimal` and `date_order` are the user's answers to a `DoubtError`."""
    if not records.columns or not len(records.lines):
        raise InputError("The file has no rows of data.")
    records = with_names(records)
    lines, names = records.lines, records.names or ()
    notes = list(records.notes)
    columns = []
    for k, (name, cells) in enumerate(zip(names, records.columns, strict=True)):
        order = records.orders.get(k, ())
        raw = RawColumn(name, k, cells, lines, order, decimal, records.decimal, date_order)
        columns.append(typed_column(raw, records.kinds.get(k)))
    if records.untidy and len(lines):
        kept = _data_rows(columns)
        if _ends_with_total(columns[0], kept):
            total = np.flatnonzero(kept)[-1]
            kept[total] = False
            notes.append(f"Line {lines[total]} holds totals, and is left out.")
        if not kept.all():
            lines = lines[kept]
            raws = [replace(each.raw, cells=each.raw.cells[kept], lines=lines) for each in columns]
            columns = [typed_column(raw, records.kinds.get(raw.place)) for raw in raws]
        # A delimiter at the end of each line makes no column.
        while len(columns) > 1 and not columns[-1].name and not columns[-1].present.any():
            columns.pop()
    if not len(lines):
        raise InputError("The file has no rows of data.")
    check_size(len(lines), len(columns))
    joined = [note for column in columns if column.kind == "category" for note in column.notes]
    return TypedTable(tuple(columns), lines, records.label, (*notes, *joined), records.sparse)
