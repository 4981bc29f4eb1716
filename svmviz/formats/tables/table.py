"""A file's content as named columns, before anyone has said which of them to draw."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmviz.arrays import Bools, Floats, Ints
from svmviz.errors import InputError
from svmviz.numerals import exact
from svmviz.scene.points import MAX_POINTS

MAX_CELLS = 50_000_000


def check_size(rows: int, columns: int = 1) -> None:
    if rows > MAX_POINTS:
        raise InputError(f"The table has more than the limit of {MAX_POINTS:,} rows.")
    if rows * columns > MAX_CELLS or columns > 100_000:
        raise InputError(
            f"The table has {rows:,} rows of {columns:,} columns. "
            f"The limit is {MAX_CELLS:,} cells in 100,000 columns."
        )


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # empty if the file gives none
    numbers: Floats  # NaN where a cell is missing, or is not a number
    # Only if some cells are not plain numbers: the different cells, and which each row holds.
    words: tuple[str, ...] = ()
    codes: Ints | None = None
    stray: Bools | None = None  # the cells that are neither numbers nor missing
    doubtful: Bools | None = None  # the numbers that have two readings
    spellings: Mapping[float, str] = field(default_factory=dict)  # such as 1 written as +1

    def take(self, rows: Ints) -> "Column":
        return replace(
            self,
            **{
                name: value[rows]
                for name in ("numbers", "codes", "stray", "doubtful")
                if (value := getattr(self, name)) is not None
            },
        )

    @cached_property
    def numeric(self) -> bool:
        """Whether it is mostly numbers. A stray word in it is then a mistake, not a class."""
        count = np.count_nonzero(~np.isnan(self.numbers))
        return bool(count > (0 if self.stray is None else np.count_nonzero(self.stray)))

    def _written(self, value: float) -> str:
        return "" if np.isnan(value) else self.spellings.get(value) or exact(value)

    def cell(self, row: int) -> str:
        return (
            self._written(self.numbers[row]) if self.codes is None else self.words[self.codes[row]]
        )

    def holds(self, word: str) -> Bools:
        """The cells that hold that word. Among plain numbers, where none can, the blank ones."""
        if self.codes is None:
            return np.isnan(self.numbers)
        return np.array([each == word for each in self.words])[self.codes]

    @cached_property
    def present(self) -> Bools:
        return ~self.holds("")

    def has_at_most(self, count: int) -> bool:
        """Whether it holds no more than `count` different values."""
        head = (self.numbers if self.codes is None or self.numeric else self.codes)[:500]
        return len(np.unique(head)) <= 4 * count and len(self.classes[0]) <= count

    @cached_property
    def classes(self) -> tuple[list[str], Ints]:
        """Its values as class names in their order, and each row's place among them, or −1."""
        if self.codes is None or (self.numeric and self.stray is not None and not self.stray.any()):
            values = np.unique(self.numbers)
            values = values[~np.isnan(values)]
            places = np.where(np.isnan(self.numbers), -1, values.searchsorted(self.numbers))
            return [self._written(value) for value in values.tolist()], places
        counts = np.bincount(self.codes % len(self.words), minlength=len(self.words))
        used = {word for word, count in zip(self.words, counts, strict=True) if word and count}
        names = sorted(used, key=lambda name: (name not in ("-", "−"), name))
        place_of = {name: place for place, name in enumerate(names)}
        return names, np.array([place_of.get(word, -1) for word in self.words])[self.codes]


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...]
    lines: Ints  # each row's line in the file, from 1
    label: int | None = None  # the column that the format itself marks as the label

    def __len__(self) -> int:
        return len(self.lines)

    def name(self, index: int) -> str:
        return self.columns[index].name or f"column {index + 1}"

    def listing(self) -> str:
        shown = [f"{k + 1} {column.name}".strip() for k, column in enumerate(self.columns[:40])]
        return ", ".join(shown) + (f" … {len(self.columns)}" if len(self.columns) > 40 else "")

    def find(self, wanted: str) -> int:
        """A column by name, or by its number from 1."""
        for match in (str, str.casefold):
            found = [
                k for k, c in enumerate(self.columns) if match(c.name) == match(wanted.strip())
            ]
            if len(found) == 1:
                return found[0]
            if found:
                raise InputError(
                    f"Several columns are called {wanted}. Give its number: {self.listing()}."
                )
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return int(wanted) - 1
        raise InputError(f"There is no column {wanted}. The columns are: {self.listing()}.")
