"""Kernel values on sparse rows, at a cost that follows the entries and never the width."""

from typing import Any, TypeAlias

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


def _lists(starts: Ints, places: Ints, values: Floats) -> Lists:
    """With one type of integer, so that the loops are compiled only once."""
    return starts.astype(np.int64, copy=False), places.astype(np.int64, copy=False), values


class SparseRows:
    """Sparse rows with an index that lists, for each column in use, the rows that use it."""

    def __init__(self, kernel: Kernel, x: Sparse) -> None:
        self._formula = Space(kernel, explicit=False, wide=False, centre=None).formula
        columns, places = _columns_in_use(x)
        # One more column, with no entries, stands for all those that are not in use.
        self._columns = np.append(columns, x.shape[1])
        self._by_row = _lists(x.indptr, places, x.data)
        narrow = csr_array((x.data, places, x.indptr), (x.shape[0], len(self._columns))).tocsc()
        self._by_column = _lists(narrow.indptr, narrow.indices, narrow.data)
        self._sizes = _sizes(self._formula, self._by_row)

    def __len__(self) -> int:
        return len(self._sizes)

    def diagonal(self, rows: Ints) -> Floats:
        is_distance = self._formula[gram.MEASURE] != gram.INNER_PRODUCT
        values = np.zeros(len(rows)) if is_distance else self._sizes[rows]
        gram.apply_curve(self._formula, values, len(values))
        return values

    def between(self, rows: Ints, columns: Ints) -> Floats:
        """That part of the kernel matrix of these rows."""
        values = np.zeros((len(rows), len(self)))
        _overlaps(self._formula, self._by_column, self._by_row, rows, values)
        values = values.take(columns, axis=1)
        _finish(self._formula, values, self._sizes[rows], self._sizes[columns])
        return values

    def against(self, x: Sparse) -> Floats:
        """K with a row for each row of x, and a column for each of these rows."""
        places = self._columns.searchsorted(x.indices)
        places[self._columns[places] != x.indices] = len(self._columns) - 1
        by_row = _lists(x.indptr, places, x.data)
        values = np.zeros((x.shape[0], len(self)))
        _overlaps(self._formula, self._by_column, by_row, np.arange(len(values)), values)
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
