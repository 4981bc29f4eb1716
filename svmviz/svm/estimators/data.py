"""The forms that training data may take: a table, sparse rows, or a matrix of kernel values.

Each form gives the solvers their points and settings, and turns the machines into `SharedSums`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.utils import _safe_indexing  # Despite its name, it is in the public API.

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.svm.coefficients import Coefficients
from svmviz.svm.dual.machine import Machine
from svmviz.svm.estimators.numbered import StoredMatrix, row_numbers, with_numbered_kernel
from svmviz.svm.estimators.sparse_rows import Sparse, SparseRows
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.kernels.scaling import LARGEST_VALUE
from svmviz.svm.model import Model
from svmviz.svm.numerics.definite import is_semidefinite
from svmviz.svm.settings import Settings
from svmviz.svm.shared_sums import (
    MOST_NORMALS,
    KernelSums,
    Rows,
    SharedSums,
    count_of,
    dense_sums,
    table_of,
)

KernelFunction: TypeAlias = Callable[[Any, Any], Any]

# Sparse rows are trained as a table if that is small, or at most a few times their own size.
# A table is then faster, and a proof that no hard margin exists needs one.
_SMALL_TABLE = 100_000  # values
_VALUES_PER_ENTRY = 4
_LARGEST_TABLE = 100_000_000  # values, 800 MB, for a kernel that takes nothing but a table
_QUICK_TO_TEST = 300  # rows of a kernel matrix. Testing a larger one can take longer than the fit.
_ASYMMETRY = 1e-12  # as a share of K's largest value; any less is rounding


@dataclass(frozen=True, eq=False)
class SparseSums(KernelSums):
    kernel: Kernel

    @cached_property
    def _index(self) -> SparseRows:
        return SparseRows(self.kernel, self.support)

    @cached_property
    def _normals(self) -> Floats | None:
        """A column for each machine's w, if the kernel is linear and they are small enough."""
        if not self.kernel.linear or len(self.intercepts) * self.support.shape[1] > MOST_NORMALS:
            return None
        normals = self.coefficients.as_sparse() @ self.support
        return np.asarray(normals.T.toarray(order="C"))

    @property
    def work_each(self) -> int:
        return self.coefficients.count + count_of(self.support) if self._normals is None else 0

    @property
    def height(self) -> int:
        return super().height if self._normals is None else self._height(len(self.intercepts), 1)

    def add_sums(self, x: Rows, out: Floats) -> None:
        if self._normals is None:
            super().add_sums(x, out)
        else:
            out += (x @ self._normals).T

    def kernel_values(self, x: Rows) -> Floats:
        return self._index.against(x if sparse.issparse(x) else sparse.csr_array(x))


@dataclass(frozen=True, eq=False)
class PrecomputedSums(KernelSums):
    """`support` has row numbers. A new row holds its K with each training row."""

    @property
    def work_each(self) -> int:
        return self.coefficients.count

    def kernel_values(self, x: Floats) -> Floats:
        return np.asarray(x.take(self.support, axis=1))


@dataclass(frozen=True, eq=False)
class CalledSums(KernelSums):
    function: KernelFunction

    @property
    def work_each(self) -> int:
        return 0  # The user's function may not be safe on several threads.

    @property
    def height(self) -> int:
        return self._height(count_of(self.support), lowest=1 << 30)  # as few calls as may be

    def kernel_values(self, x: Rows) -> Floats:
        return _called(self.function, x, self.support)


def _called(function: KernelFunction, x: Rows, z: Rows) -> Floats:
    values = np.asarray(table_of(function(x, z)), float)
    wanted = count_of(x), count_of(z)
    if values.shape != wanted:
        raise InputError(f"The kernel must return shape {wanted} here, not {values.shape}.")
    if not np.isfinite(values).all():
        raise InputError("The kernel returned NaN or infinity.")
    return values


class TrainingData(ABC):
    settings: Settings  # as the solvers take them
    points: Floats

    def __init__(self, x: Rows) -> None:
        self.x = x

    def support_vectors(self, support: Ints) -> Rows:
        return self.x[support]

    def as_new_rows(self, rows: Ints) -> Rows:
        """Those training rows, in the form in which the sums take them."""
        return _safe_indexing(self.x, rows)

    @abstractmethod
    def sums(
        self, model: Model, coefficients: Coefficients, support: Ints, vectors: Rows
    ) -> SharedSums:
        """`vectors` is `support_vectors(support)`, which the sums share with the estimator."""


class _Table(TrainingData):
    def __init__(self, x: Rows, settings: Settings) -> None:
        super().__init__(x)
        self.settings, self.points = settings, table_of(x)

    def as_new_rows(self, rows: Ints) -> Floats:
        return self.points[rows]

    def sums(
        self, model: Model, coefficients: Coefficients, support: Ints, vectors: Rows
    ) -> SharedSums:
        first = model.predictors[0]
        assert isinstance(first, Machine)
        return dense_sums(first, model.summary.intercepts, coefficients, table_of(vectors))


class _SparseData(TrainingData):
    def __init__(self, x: Sparse, settings: Settings) -> None:
        super().__init__(x)
        self._kernel = settings.kernel_function
        # No x · z exceeds that of the longest row with itself, so its length can stand for all.
        longest = np.sqrt(x.power(2).sum(axis=1).max()).reshape(1, 1)
        self._kernel.check_points(longest)
        doubt = self._kernel.why_not_convex(longest)
        self.settings = with_numbered_kernel(settings, SparseRows(self._kernel, x), doubt)
        self.points = row_numbers(x.shape[0])

    def sums(
        self, model: Model, coefficients: Coefficients, support: Ints, vectors: Rows
    ) -> SharedSums:
        return SparseSums(model.summary.intercepts, coefficients, vectors, self._kernel)


class KernelValues(TrainingData):
    """x is the kernel matrix, or else what the user's `function` makes it from."""

    def __init__(self, x: Rows, settings: Settings, function: KernelFunction | None) -> None:
        super().__init__(x)
        self._function = function
        matrix = _symmetric(_called(function, x, x) if function else x)
        doubt = _doubt_about(matrix, settings)
        self.settings = with_numbered_kernel(settings, StoredMatrix(matrix), doubt)
        self.points = row_numbers(len(matrix))

    def support_vectors(self, support: Ints) -> Floats:
        return np.empty((0, 0))  # as in scikit-learn

    def sums(
        self, model: Model, coefficients: Coefficients, support: Ints, vectors: Rows
    ) -> SharedSums:
        if self._function is None:
            return PrecomputedSums(model.summary.intercepts, coefficients, support)
        return CalledSums(
            model.summary.intercepts, coefficients, self.as_new_rows(support), self._function
        )


def _symmetric(matrix: Floats) -> Floats:
    """The dual objective sees only the symmetric part of K, and the solvers rely on that."""
    rows, columns = matrix.shape
    if rows != columns:
        raise InputError(
            f"Precomputed matrix must be a square matrix. Input is a {rows}x{columns} matrix."
        )
    largest = max(matrix.max(), -matrix.min())
    if largest > LARGEST_VALUE:
        raise InputError("The kernel has values beyond 1e100, which would overflow. Scale it.")
    # Two products with a vector are far quicker than reading K down its columns.
    probe = np.cos(np.arange(rows))
    if np.abs(matrix @ probe - probe @ matrix).max() <= _ASYMMETRY * largest * rows:
        return matrix
    return (matrix + matrix.T) / 2


def _doubt_about(matrix: Floats, settings: Settings) -> str:
    """Why the problem does not count as convex; or else ""."""
    needs_convexity = settings.hard or settings.solver == "qp" or settings.tol is None
    if len(matrix) > _QUICK_TO_TEST and not needs_convexity:
        return "The kernel matrix was not tested, so the problem may not be convex."
    if is_semidefinite(matrix.copy()):
        return ""
    return "The kernel matrix is not positive semidefinite, so the problem is not convex."


def coordinates(x: Rows, settings: Settings) -> TrainingData:
    """Training data for one of our own kernels."""
    if not sparse.issparse(x):
        return _Table(x, settings)
    size = x.shape[0] * x.shape[1]
    if size <= max(_SMALL_TABLE, _VALUES_PER_ENTRY * x.nnz):
        return _Table(x, settings)
    if settings.kernel_function.pieces:
        return _SparseData(x, settings)
    if size > _LARGEST_TABLE:
        raise InputError(
            f"{settings.kernel_function.description} needs dense data, and X is too large to be "
            "made dense. Give the kernel as a function of two sparse matrices."
        )
    return _Table(x, settings)
