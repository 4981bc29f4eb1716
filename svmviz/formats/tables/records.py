"""What the reader of each format gives: a table's cells, before any column has a type."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.scene.inputs.encoding import MAX_CELLS
from svmviz.scene.points import MAX_POINTS

Kind: TypeAlias = Literal["number", "category", "date", "text"]
# Either float64 with NaN for a missing cell, or objects: str, float, bool, datetime or None.
Cells: TypeAlias = NDArray[Any]

MAX_COLUMNS = 100_000


def check_size(rows: int, columns: int = 1) -> None:
    if rows > MAX_POINTS:
        raise InputError(f"The table has more than the limit of {MAX_POINTS:,} rows.")
    if rows * columns > MAX_CELLS or columns > MAX_COLUMNS:
        raise InputError(
            f"The table has {rows:,} rows of {columns:,} columns. "
            f"The limit is {MAX_CELLS:,} cells in {MAX_COLUMNS:,} columns."
        )


@dataclass(frozen=True, eq=False)
class Records:
    columns: Sequence[Cells]
    # None if the format has no header of its own, so that a title, a header and notes may be
    # among the rows. A column without a name has "".
    names: Sequence[str] | None
    lines: Ints  # each row's number in the file, from 1
    label: int | None = None  # the column that the format marks as the label
    kinds: Mapping[int, Kind] = field(default_factory=dict)  # as declared, by column
    orders: Mapping[int, Sequence[str]] = field(default_factory=dict)  # declared categories
    notes: Sequence[str] = ()  # sentences for the user
    decimal: Literal[".", ","] | None = None  # the mark to assume where a column shows none
    untidy: bool = False  # whether blank rows and notes may remain, although the names are known
    sparse: bool = False  # A feature that no row mentions is 0, and may have no column.
    # For text: each row's line, and its cells as they are spelled, such as 007 or NA.
    text_rows: Callable[[], Iterator[tuple[int, list[str]]]] | None = None
