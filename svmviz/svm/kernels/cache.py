"""The kernel rows that a compiled solver keeps, in two arrays.

`rows` holds the rows. `slots[i]` is the place in it of variable i's row, or MISSING. Two more
entries end `slots`: the row that a solver is waiting for, and the number of places taken.
"""

from collections.abc import Callable

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.kernels.gram import MEASURE, NOT_COMPILED, kernel_row
from svmviz.svm.kernels.space import Space
from svmviz.svm.numerics.jit import compiled

MISSING = -1
_WANTED, _TAKEN = -2, -1  # places in `slots`
_EXTRA_SLOTS = 2
_MOST_VALUES = 4_000_000  # in a RowCache: 32 MB
_FEWEST_ROWS = 4  # A step that is taken up again makes room for two rows beside the two it has.


@compiled
def empty_slots(size: int) -> Ints:
    slots = np.empty(size + _EXTRA_SLOTS, np.int64)
    for k in range(len(slots)):
        slots[k] = MISSING
    slots[_TAKEN] = 0
    return slots


@compiled
def mark_all_present(slots: Ints, distinct: int) -> None:
    """Say that the rows have been filled in. The points repeat after the first `distinct`."""
    for k in range(len(slots) - _EXTRA_SLOTS):
        slots[k] = k if k < distinct else slots[k - distinct]
    slots[_TAKEN] = distinct


@compiled
def grant_request(slots: Ints) -> tuple[int, int]:
    """The row that a solver is waiting for, or MISSING, and the place where it must now be put."""
    wanted, place = slots[_WANTED], slots[_TAKEN]
    if wanted != MISSING:
        slots[_WANTED] = MISSING
        slots[wanted] = place
        slots[_TAKEN] += 1
    return wanted, place


def starting_slots(space: Space, points: Floats, distinct: int, rows: Floats) -> Ints:
    """The slots for a working set, whose `rows` have room for every variable.

    Rows are left until they are needed, if the compiled loops are the way to get them. Otherwise
    they are all filled in now. The points repeat after the first `distinct`.
    """
    size = points.shape[1]
    slots = empty_slots(size)
    if space.wide or not space.compiled:
        space.matrix(points, points[:, :distinct], rows[:distinct])
        mark_all_present(slots, distinct)
    return slots


@compiled
def cached_row(formula: Floats, points: Floats, rows: Floats, slots: Ints, i: int) -> int:
    """The place in `rows` of point i's kernel row, computed on first use.

    Compiled code cannot call a kernel that is not compiled. It gets MISSING, and must then return
    without changing anything, so that `RowCache.run` can supply the row.
    """
    if slots[i] == MISSING:
        if formula[MEASURE] == NOT_COMPILED:
            slots[_WANTED] = i
            return MISSING
        slots[i] = slots[_TAKEN]
        slots[_TAKEN] += 1
        kernel_row(formula, points, points, i, rows[slots[i]])
    return int(slots[i])


@compiled
def make_room(rows: Floats, slots: Ints, wanted: int) -> None:
    """Forget every cached row if `wanted` more might not fit."""
    size = len(slots) - _EXTRA_SLOTS
    if len(rows) < size and slots[_TAKEN] + wanted > len(rows):
        for k in range(size):
            slots[k] = MISSING
        slots[_TAKEN] = 0


class RowCache:
    """Rows over a whole problem of any size, within a fixed amount of memory."""

    def __init__(self, space: Space, points: Floats) -> None:
        size = points.shape[1]
        self._space = space
        self._points = points
        self._rows = np.empty((min(size, max(_FEWEST_ROWS, _MOST_VALUES // size)), size))
        self._slots = empty_slots(size)

    def run(
        self, loop: Callable[..., int], table: Floats, split: int, *arguments: object, budget: int
    ) -> int:
        """Make up to `budget` steps of a compiled solver, supplying any rows that it waits for."""
        work = (self._space.formula, self._points, table, split, self._rows, self._slots)
        steps = loop(*work, *arguments, budget)
        while self._slots[_WANTED] != MISSING:
            self._supply()
            steps += loop(*work, *arguments, budget - steps)
        return steps

    def _supply(self) -> None:
        # The row comes first, so that a kernel that raises leaves no slot without its row.
        row = self._space.matrix(self._points, self._points.take([self._slots[_WANTED]], 1))
        _, place = grant_request(self._slots)
        self._rows[place] = row[0]
