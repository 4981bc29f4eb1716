"""Kernel values on sparse rows, at a cost that follows the entries and never the width."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from svmviz.arrays import Floats, Ints
from svmviz.svm.kernels import gram
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.kernels.pieces import Measure
from svmviz.svm.kernels.space import Space
from svmviz.svm.numerics.jit import compiled_long
from svmviz.svm.numerics.simd import span

Sparse: TypeAlias = Any  # SciPy's CSR array or matrix, with no entry given twice
# Lists of entries, end to end: where each list starts, and each entry's place and value.
Lists: TypeAlias = tuple[Ints, Ints, Floats]

_MANHATTAN = Measure.MANHATTAN_DISTANCE.value
# A column that this share of the rows use is quicker in a matrix product than entry by entry.
_FREQUENT = 0.3
_RARE = -1  # stands for the place, among the frequent columns, of one that is not frequent


@compiled_long
def _sizes(formula: Floats, by_row: Lists) -> Floats:
    """Each row's distance from 0: Manhattan if the kernel uses that, and otherwise squared."""
    starts, _, values = by_row
    sizes = np.zeros(len(starts) - 1)
    for i in range(len(sizes)):
        for value in values[starts[i] : starts[i + 1]]:
            sizes[i] += abs(value) if formula[gram.MEASURE] == _MANHATTAN else value * value
    return sizes


@compiled_long
def _overlaps(formula: Floats, by_column: Lists, by_row: Lists, chosen: Ints, out: Floats) -> None:
    """Add up what the chosen rows of `by_row` share with each row of `by_column`.

    That is x · z, or its like for Manhattan distances. Either way a distance is the two rows'
    sizes less twice their overlap, and only columns in which both have an entry count.
    """
    column_starts, rows, column_values = by_column
    row_starts, columns, row_values = by_row
    for i in range(len(chosen)):
        total = out[i]
        for entry in range(row_starts[chosen[i]], row_starts[chosen[i] + 1]):
            column, a = columns[entry], row_values[entry]
            others = span(column_starts[column], column_starts[column + 1])
            if formula[gram.MEASURE] == _MANHATTAN:
                for k in others:
                    b = column_values[k]
                    total[np.uint64(rows[k])] += (abs(a) + abs(b) - abs(a - b)) / 2
            else:
                for k in others:
                    total[np.uint64(rows[k])] += a * column_values[k]


@compiled_long
def _finish(formula: Floats, overlaps: Floats, row_sizes: Floats, sizes: Floats) -> None:
    """Turn overlaps into kernel values."""
    for i in range(len(overlaps)):
        row = overlaps[i]
        if formula[gram.MEASURE] != gram.INNER_PRODUCT:
            for k in range(len(row)):
                row[k] = max(0.0, row_sizes[i] + sizes[k] - 2.0 * row[k])
        gram.apply_curve(formula, row, len(row))


@compiled_long
def _frequent_part(by_row: Lists, chosen: Ints, frequent: Ints, out: Floats) -> None:
    """Write the chosen rows' entries in the frequent columns into a table."""
    starts, columns, values = by_row
    for i in range(len(chosen)):
        for entry in range(starts[chosen[i]], starts[chosen[i] + 1]):
            if frequent[columns[entry]] != _RARE:
                out[i, frequent[columns[entry]]] = values[entry]


@compiled_long
def _rare_part(by_row: Lists, chosen: Ints, frequent: Ints) -> Lists:
    """For each rare column, which of the chosen rows use it, and with what values."""
    starts, columns, values = by_row
    counts = np.zeros(len(frequent) + 1, np.int64)
    for row in chosen:
        for column in columns[starts[row] : starts[row + 1]]:
            counts[column + 1] += frequent[column] == _RARE
    column_starts = counts.cumsum()
    ends = column_starts.copy()
    rows, column_values = np.empty(ends[-1], np.int64), np.empty(ends[-1])
    for i in range(len(chosen)):
        for entry in range(starts[chosen[i]], starts[chosen[i] + 1]):
            column = columns[entry]
            if frequent[column] == _RARE:
                rows[ends[column]], column_values[ends[column]] = i, values[entry]
                ends[column] += 1
    return column_starts, rows, column_values


class _Index(NamedTuple):
    """Some rows, laid out so that what they share with another row is quick to add up."""

    table: Floats  # their frequent columns
    by_column: Lists  # the rest


def _lists(starts: Ints, places: Ints, values: Floats) -> Lists:
    """With one type of integer, so that the loops are compiled only once."""
    return starts.astype(np.int64, copy=False), places.astype(np.int64, copy=False), values


class SparseRows:
    """Sparse rows with an index. Columns are numbered by their place among those in use."""

    def __init__(self, kernel: Kernel, x: Sparse) -> None:
        self._formula = Space(kernel, explicit=False, wide=False, centre=None).formula
        columns, places = _columns_in_use(x)
        # One more column, with no entries, stands for all those that are not in use.
        self._columns = np.append(columns, x.shape[1])
        self._by_row = _lists(x.indptr, places, x.data)
        self._sizes = _sizes(self._formula, self._by_row)
        is_frequent = np.bincount(places, minlength=len(self._columns)) > _FREQUENT * len(self)
        is_frequent &= self._formula[gram.MEASURE] != _MANHATTAN  # which is no matrix product
        self._frequent = np.where(is_frequent, is_frequent.cumsum() - 1, _RARE)
        self._table_width = np.count_nonzero(is_frequent)
        self._all = np.arange(len(self))
        self._index = self._index_of(self._all)

    def _table_of(self, by_row: Lists, chosen: Ints) -> Floats:
        table = np.zeros((len(chosen), self._table_width))
        _frequent_part(by_row, chosen, self._frequent, table)
        return table

    def _index_of(self, rows: Ints) -> _Index:
        by_column = _rare_part(self._by_row, rows, self._frequent)
        return _Index(self._table_of(self._by_row, rows), by_column)

    def _overlaps_with(self, index: _Index, by_row: Lists, chosen: Ints) -> Floats:
        overlaps = self._table_of(by_row, chosen) @ index.table.T
        _overlaps(self._formula, index.by_column, by_row, chosen, overlaps)
        return overlaps

    def _repays_own_index(self, rows: int, columns: int) -> bool:
        """Whether indexing a block's columns costs less than working out its rows in full."""
        entries = len(self._by_row[2]) * columns // len(self)
        return len(self._columns) + entries < rows * (len(self) - columns)

    def __len__(self) -> int:
        return len(self._sizes)

    def diagonal(self, rows: Ints) -> Floats:
        is_distance = self._formula[gram.MEASURE] != gram.INNER_PRODUCT
        values = np.zeros(len(rows)) if is_distance else self._sizes[rows]
        gram.apply_curve(self._formula, values, len(values))
        return values

    def between(self, rows: Ints, columns: Ints) -> Floats:
        """That part of the kernel matrix of these rows."""
        if self._repays_own_index(len(rows), len(columns)):
            values = self._overlaps_with(self._index_of(columns), self._by_row, rows)
        else:
            values = self._overlaps_with(self._index, self._by_row, rows)
            if not np.array_equal(columns, self._all):
                values = values.take(columns, axis=1)
        _finish(self._formula, values, self._sizes[rows], self._sizes[columns])
        return values

    def against(self, x: Sparse) -> Floats:
        """K with a row for each row of x, and a column for each of these rows."""
        places = self._columns.searchsorted(x.indices)
        places[self._columns[places] != x.indices] = len(self._columns) - 1
        by_row = _lists(x.indptr, places, x.data)
        values = self._overlaps_with(self._index, by_row, np.arange(x.shape[0]))
        _finish(self._formula, values, _sizes(self._formula, by_row), self._sizes)
        return values


def weighted_sums(weights: Sparse, x: Sparse) -> Sparse:
    """weights @ x. SciPy's own product takes memory for every column, even an empty one."""
    columns, places = _columns_in_use(x)
    sums = weights @ csr_array((x.data, places, x.indptr), (x.shape[0], len(columns)))
    return csr_array((sums.data, columns[sums.indices], sums.indptr), (sums.shape[0], x.shape[1]))


def _columns_in_use(x: Sparse) -> tuple[Ints, Ints]:
    """The columns that have an entry, and each entry's place among them."""
    if x.shape[1] > x.nnz:  # A table over all columns could be far larger than the data.
        return np.unique(x.indices, return_inverse=True)
    in_use = np.bincount(x.indices, minlength=x.shape[1]) > 0
    return in_use.nonzero()[0], (in_use.cumsum() - 1)[x.indices]
