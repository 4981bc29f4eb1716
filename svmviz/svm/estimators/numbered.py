"""A kernel whose points are row numbers, for data that is no table of coordinates.

The solvers ask a kernel only for its values. So they can train on sparse rows, or on a matrix
that the user worked out, if each point's one coordinate is the number of its row.
"""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.settings import Settings


class KernelMatrix(Protocol):
    """K on all the training rows, whether it is stored or worked out on demand."""

    def between(self, rows: Ints, columns: Ints) -> Floats: ...

    def diagonal(self, rows: Ints) -> Floats: ...


@dataclass(frozen=True, eq=False)
class StoredMatrix:
    values: Floats

    def between(self, rows: Ints, columns: Ints) -> Floats:
        if 2 * len(columns) < len(self.values):  # Copying whole rows first would be mostly waste.
            return self.values[rows[:, None], columns]
        return self.values[rows].take(columns, axis=1)

    def diagonal(self, rows: Ints) -> Floats:
        return self.values[rows, rows]


def row_numbers(count: int) -> Floats:
    """The points that stand for so many rows."""
    return np.arange(count, dtype=float)[:, None]


def _rows(points: Floats) -> Ints:
    return points[:, 0].astype(np.int64)


@dataclass(frozen=True, kw_only=True)
class Numbered(Kernel):
    source: KernelMatrix
    doubt: str  # why the problem does not count as convex; or else ""

    name = "precomputed"
    title = "Precomputed"
    formula = "K[x, z]"
    latex = "K_{xz}"

    def row(self, x: Floats, z: Floats) -> Floats:
        values: Floats = self.matrix(x, z[None])[0]
        return values

    def matrix(self, x: Floats, z: Floats) -> Floats:
        return self.source.between(_rows(z), _rows(x))

    def diagonal(self, x: Floats) -> Floats:
        return self.source.diagonal(_rows(x))

    @property
    def convex(self) -> bool:
        return not self.doubt

    def why_not_convex(self, x: Floats) -> str:
        return self.doubt


@dataclass(frozen=True)
class NumberedSettings(Settings):
    """Settings in which a `Numbered` kernel stands in for the one that is named."""

    numbered: Numbered = field(kw_only=True)

    @property
    def kernel_function(self) -> Kernel:
        return self.numbered


def with_numbered_kernel(settings: Settings, source: KernelMatrix, doubt: str) -> Settings:
    values = {name: getattr(settings, name) for name in Settings.__dataclass_fields__}
    return NumberedSettings(**values, numbered=Numbered(source=source, doubt=doubt))
