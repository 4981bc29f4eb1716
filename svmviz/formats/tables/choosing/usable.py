"""The columns that are no features unless the user asks: ids, counters, free text and the like."""

import re
from enum import Enum

import numpy as np

from svmviz.arrays import Floats
from svmviz.formats.tables.columns.typed import TypedColumn, TypedTable
from svmviz.formats.tables.spreadsheet import count_results

# An id by its name alone: id, user_id, "User ID" and GuestId, but not acid or VALID.
_ID_NAME = re.compile(r"(?i:(.*[ _.-])?(id|uuid|guid)|id[ _.].*|row.?names?|编号)|.*[a-z](Id|ID)")
# These may be measurements too, as NO is a gas, so the values must count as well.
_COUNTER_NAME = re.compile(
    r"(?i)#|idx|index|(.*[ _.])?(no|nr|num|number)\.?|row|unnamed: 0|序号|.*id"
    r"|obs|observation|case|sample|subject|patient|participant|record|item|serial"
)
# A column with such a name is a measurement, even if it happens to run 1, 2, 3.
_AXIS_NAME = re.compile(r"(?i)[xt]\d?|.*(time|day|week|month|year|hour|age|level|step).*")
_NAME_NAME = re.compile(r"(?i)(.*[ _.])?name")
# A first column of any other name is a counter if it counts this far. A short run may be a grade.
_LONG_COUNT = 20
# With more of its cells empty than this, a feature would cost most of the rows.
_MOST_EMPTY = 0.5
# Whole numbers with more words among them than this are codes, such as ticket numbers. Fewer are
# more likely typing mistakes, which the user is told about.
_MOST_STRAY = 0.1


class Unusable(Enum):
    """Why a column is left out. The value ends a sentence that names the column."""

    ID = "an id or a row number"
    TEXT = "free text"
    EMPTY = "mostly empty"
    RESULT = "the result of an earlier fit"


def _are_whole(values: Floats) -> bool:
    return bool((values == np.rint(values)).all())


def _counts_rows(values: Floats) -> bool:
    return len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def is_unique(column: TypedColumn) -> bool:
    """Whether no value occurs twice."""
    present = column.values[~np.isnan(column.values)]
    return len(np.unique(present)) == len(present)


def _is_counter(table: TypedTable) -> bool:
    """Whether the first column numbers the rows, although its name does not say so."""
    column, others = table.columns[0], table.columns[1:]
    has_header = any(each.name for k, each in enumerate(table.columns) if k != table.label)
    if has_header and not column.name:  # R's row names, or pandas' index
        return is_unique(column) and (column.kind != "number" or _are_whole(column.values))
    if column.kind != "number" or table.label is not None or not _counts_rows(column.values):
        return False
    # In x, y and a label, the first is needed as x.
    has_enough_others = len(others) > 2
    if not column.name:
        return has_enough_others
    is_long = len(column.values) >= _LONG_COUNT
    return has_enough_others and is_long and not _AXIS_NAME.fullmatch(column.name)


def _is_id(table: TypedTable, place: int) -> bool:
    column = table.columns[place]
    if column.kind == "date":
        return False
    if _ID_NAME.fullmatch(column.name):
        return column.kind != "number" or _are_whole(column.values[~np.isnan(column.values)])
    if column.kind == "number" and _COUNTER_NAME.fullmatch(column.name):
        rises = bool((np.diff(column.values) > 0).all())
        if rises and _are_whole(column.values):
            return True
    return place == 0 and _is_counter(table)


def _is_text(column: TypedColumn) -> bool:
    if column.kind == "category":
        return is_unique(column)
    if column.kind == "number" and column.stray is not None:
        words = int(np.count_nonzero(column.stray))
        has_many_words = words > max(1, _MOST_STRAY * len(column.values))
        return has_many_words and _are_whole(column.values[~np.isnan(column.values)])
    return column.kind == "text"


def _results(table: TypedTable) -> range:
    """The columns that an export has added. Training on f would give the answer away."""
    names = [column.name for column in table.columns]
    return range(len(names) - count_results(names), len(names))


def unusable_columns(table: TypedTable) -> dict[int, Unusable]:
    reasons = dict.fromkeys(_results(table), Unusable.RESULT)
    for place, column in enumerate(table.columns):
        if place in reasons or place == table.label:
            continue
        if np.count_nonzero(~column.present) > _MOST_EMPTY * len(column.values):
            reasons[place] = Unusable.EMPTY
        elif _is_id(table, place):
            reasons[place] = Unusable.ID
        elif _is_text(column):
            reasons[place] = Unusable.TEXT
    return dict(sorted(reasons.items()))


def row_name_column(table: TypedTable, left_out: dict[int, Unusable]) -> int | None:
    """A column that is called a name, else an id, else free text that tells the rows apart."""
    ids = [k for k, reason in left_out.items() if reason is Unusable.ID]
    texts = [k for k, reason in left_out.items() if reason is Unusable.TEXT]
    named = [k for k in texts if _NAME_NAME.fullmatch(table.columns[k].name)]
    distinct = [k for k in texts if is_unique(table.columns[k])]
    return next(iter(named + ids + distinct), None)
