"""Least squares with weights ≥ 0, by the method of Lawson and Hanson.

SciPy's `nnls` is one call that cannot be interrupted, and takes seconds on a large problem.
"""

import numpy as np
from scipy import linalg

from svmviz.arrays import EPS, Floats
from svmviz.svm import interrupts

_ROUNDS_PER_ROW = 50  # It needs a few. The limit ends a cycle that rounding has caused.
_MOST_REFUSED = 30  # When so many of the best columns are no use, only rounding is left.
_INDEPENDENT = 100 * EPS  # the least share of a column that must lie outside the others' span


class _Columns:
    """The columns in use, with their QR factors and their weights, which are all positive."""

    def __init__(self, matrix: Floats, wanted: Floats) -> None:
        self._matrix, self._wanted = matrix, wanted
        self._q, self._r = np.eye(len(matrix)), np.empty((len(matrix), 0))
        self.used: list[int] = []
        self.weights = np.empty(0)

    def residual(self) -> Floats:
        rest = self._q[:, len(self.used) :]
        return rest @ (self._wanted @ rest)

    def add_most_useful(self, slopes: Floats) -> bool:
        """Take in the column along which the residual falls fastest, if there is one."""
        slopes[self.used] = 0.0
        for _ in range(_MOST_REFUSED):
            best = int(slopes.argmax())
            if slopes[best] <= 0:
                break
            if self._add(best):
                return True
            slopes[best] = 0.0
        return False

    def _add(self, index: int) -> bool:
        """Take in a column, unless rounding alone made it look useful."""
        size, column = len(self.used), self._matrix[:, index]
        q, r = linalg.qr_insert(self._q, self._r, column, size, "col", check_finite=False)
        independent = abs(r[size, size]) > _INDEPENDENT * np.linalg.norm(column)
        if not independent or (self._wanted @ q[:, size]) / r[size, size] <= 0:
            return False
        self._q, self._r = q, r
        self.used.append(index)
        self.weights = np.append(self.weights, 0.0)
        return True

    def settle(self) -> None:
        """Move to the least-squares weights, dropping each column whose weight reaches 0."""
        while self.used:
            size = len(self.used)
            best = linalg.solve_triangular(self._r[:size], self._wanted @ self._q[:, :size])
            falling = np.flatnonzero(best <= 0)
            if not len(falling):
                self.weights = best
                return
            now = self.weights[falling]
            shares = now / np.maximum(now - best[falling], np.finfo(float).tiny)
            first = int(falling[shares.argmin()])
            self.weights = np.delete(self.weights + shares.min() * (best - self.weights), first)
            self._q, self._r = linalg.qr_delete(self._q, self._r, first, which="col")
            del self.used[first]


def least_squares(matrix: Floats, wanted: Floats) -> Floats:
    """The weights ≥ 0 that bring matrix·weights nearest to `wanted`."""
    columns = _Columns(matrix, wanted)
    for _ in range(_ROUNDS_PER_ROW * len(matrix)):
        interrupts.check()
        residual = columns.residual()
        reached = np.linalg.norm(residual) <= EPS * np.linalg.norm(wanted)
        if reached or not columns.add_most_useful(residual @ matrix):
            break
        columns.settle()
    weights = np.zeros(matrix.shape[1])
    weights[columns.used] = columns.weights
    return weights
