"""The weights of the support vectors in all of a model's machines, and sums that use them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.numerics.jit import compiled, compiled_long

FEW_ROWS = 8  # With fewer, loops run faster along the support vectors than across the rows.


class Terms(NamedTuple):
    """Each machine's terms that are not 0, end to end."""

    starts: Ints  # where each machine's terms start, and where the last one's end
    places: Ints  # for each term, its place among the support vectors
    weights: Floats


@dataclass(frozen=True, eq=False)
class Coefficients:
    # A column for each support vector, with its weight in each machine that it takes part in.
    table: Floats
    # Each one's class, from 0, if there is a machine for each pair. Otherwise all take part in all.
    labels: Ints | None = None
    sign: float = 1.0  # multiplies the table, which can thus be scikit-learn's `dual_coef_` itself

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle leaves out what can be worked out again."""
        return Coefficients, (self.table, self.labels, self.sign)

    @cached_property
    def _terms(self) -> Terms:
        assert self.labels is not None
        by_class = self.labels.argsort(kind="stable")
        bounds = self.labels[by_class].searchsorted(np.arange(len(self.table) + 2))
        starts = np.zeros(self.machines + 1, np.int64)
        terms = Terms(starts, np.empty(self.count, np.int32), np.empty(self.count))
        _list_pairs(np.ascontiguousarray(self.table), self.sign, by_class, bounds, terms)
        return terms

    @cached_property
    def _by_support_vector(self) -> Floats:
        return np.ascontiguousarray(self.table.T)

    @property
    def machines(self) -> int:
        rows = len(self.table)
        return rows if self.labels is None else rows * (rows + 1) // 2

    @cached_property
    def count(self) -> int:
        """How many weights are not 0."""
        return int(np.count_nonzero(self.table))

    def as_sparse(self) -> Any:
        """SciPy's CSR array, with a row for each machine and a column for each support vector."""
        from scipy.sparse import csr_array  # The window starts sooner without it.

        if self.labels is None:
            return csr_array(self.sign * self.table)
        starts, places, weights = self._terms
        return csr_array((weights, places, starts), (self.machines, len(self.labels)), copy=True)

    def add_sums(self, values: Floats, out: Floats) -> None:
        """out[m, k] += Σᵢ (the weight of support vector i in machine m) · values[k, i]."""
        if self.labels is None:
            out += self.sign * (self.table @ values.T)
        elif len(values) < FEW_ROWS:
            _add_row_by_row(self._by_support_vector, self.labels, self.sign * values, out)
        else:
            _add_across_rows(self._terms, np.ascontiguousarray(values.T), out)


@compiled
def _list_pairs(table: Floats, sign: float, by_class: Ints, bounds: Ints, terms: Terms) -> None:
    """A class has no machine with itself, so those with later classes stand one row higher."""
    starts, places, weights = terms
    machine, count = 0, 0
    for first in range(len(table)):
        for second in range(first + 1, len(table) + 1):
            for own, row in ((first, second - 1), (second, first)):
                for k in range(bounds[own], bounds[own + 1]):
                    weight = table[row, by_class[k]]
                    if weight != 0.0:
                        places[count], weights[count] = by_class[k], sign * weight
                        count += 1
            machine += 1
            starts[machine] = count


@compiled_long
def _add_row_by_row(weights: Floats, labels: Ints, values: Floats, out: Floats) -> None:
    """Add up each class's share of its machines first. A machine's sum is then two shares."""
    others = weights.shape[1]
    for k in range(len(values)):
        shares = np.zeros((others + 1, others))
        for i in range(len(labels)):
            own, value = labels[i], values[k, i]
            for other in range(others):
                shares[own, other] += value * weights[i, other]
        machine = 0
        for first in range(others):
            for second in range(first + 1, others + 1):
                out[machine, k] += shares[first, second - 1] + shares[second, first]
                machine += 1


@compiled_long
def _add_across_rows(terms: Terms, values: Floats, out: Floats) -> None:
    """`values` has a row for each support vector. Four terms share one pass over `out`."""
    starts, places, weights = terms
    count = out.shape[1]
    for machine in range(len(out)):
        start, stop = starts[machine], starts[machine + 1]
        rest = stop - (stop - start) % 4
        for term in range(start, rest, 4):
            a, b, c, d = places[term], places[term + 1], places[term + 2], places[term + 3]
            p, q, r, s = weights[term], weights[term + 1], weights[term + 2], weights[term + 3]
            for k in range(count):
                first_two = p * values[a, k] + q * values[b, k]
                out[machine, k] += first_two + r * values[c, k] + s * values[d, k]
        for term in range(rest, stop):
            a, p = places[term], weights[term]
            for k in range(count):
                out[machine, k] += p * values[a, k]
