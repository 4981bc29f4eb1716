"""The kernel rows that a compiled solver keeps, in two arrays.

`rows` holds the rows. `slots[i]` is the place in it of variable i's row, or MISSING. Two more
entries end `slots`: the row that a solver is waiting for, and the number of places taken.
"""

import threading
from collections.abc import Callable

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.kernels.gram import MEASURE, NOT_COMPILED, kernel_row
from svmviz.svm.kernels.space import Space
from svmviz.svm.numerics.jit import compiled, compiled_long
from svmviz.svm.numerics.simd import add_scaled
from svmviz.svm.numerics.threads import share_range

MISSING = -1
_WANTED, _TAKEN = -2, -1  # places in `slots`
_EXTRA_SLOTS = 2
CACHE_BYTES = 200 * 2**20  # for the kernel values that a fit's machines share, as in scikit-learn
_BYTES_FOR_SINGLE_STEPS = 32_000_000  # A solver that is there to be watched needs few rows.
_ROWS_BETWEEN_CHECKS = 512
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


@compiled_long
def _gather(rows: Floats, places: Ints, columns: Ints, out: Floats) -> None:
    for i in range(len(places)):
        for k in range(len(columns)):
            out[i, k] = rows[np.uint64(places[i]), np.uint64(columns[k])]


@compiled_long
def _add_rows(rows: Floats, places: Ints, weights: Floats, out: Floats) -> None:
    for i in range(len(places)):
        add_scaled(out, weights[i], rows[places[i]], len(out))


class RowCache:
    """Rows over a whole problem of any size, within a fixed amount of memory.

    Several threads may share one through `block` and `weighted_sum`.
    """

    def __init__(
        self,
        space: Space,
        points: Floats,
        most_bytes: float = _BYTES_FOR_SINGLE_STEPS,
        distinct: int | None = None,
    ) -> None:
        """The points may repeat after the first `distinct`, which then need `fetch_all`."""
        size = points.shape[1]
        self.space = space
        self.points = points
        self._distinct = distinct or size
        affordable = max(_FEWEST_ROWS, most_bytes / (size * points.itemsize))
        self.rows = np.empty((int(min(self._distinct, affordable)), size))
        self.slots = empty_slots(size)
        self._lock = threading.Lock()

    @property
    def has_room_for_all(self) -> bool:
        return len(self.rows) == self._distinct

    def clear(self, space: Space, points: Floats) -> None:
        """Use the same memory for as many other points."""
        self.space, self.points = space, points
        self.slots = empty_slots(points.shape[1])

    def run(
        self, loop: Callable[..., int], table: Floats, split: int, *arguments: object, budget: int
    ) -> int:
        """Make up to `budget` steps of a compiled solver, supplying any rows that it waits for."""
        work = (self.space.formula, self.points, table, split, self.rows, self.slots)
        steps = loop(*work, *arguments, budget)
        while self.slots[_WANTED] != MISSING:
            wanted = self.slots[[_WANTED]]
            self.slots[_WANTED] = MISSING
            self._work_out(wanted)
            steps += loop(*work, *arguments, budget - steps)
        return steps

    def fetch_all(self, on_all_cores: bool = True) -> None:
        """Fill an empty cache that has room for every row."""
        self._work_out(np.arange(self._distinct), on_all_cores)
        mark_all_present(self.slots, self._distinct)

    def block(self, chosen: Ints, columns: Ints, out: Floats | None = None) -> Floats:
        """The chosen rows of K, at those columns."""
        block = np.empty((len(chosen), len(columns))) if out is None else out
        self._read(chosen, lambda part, places: _gather(self.rows, places, columns, block[part]))
        return block

    def weighted_sum(self, chosen: Ints, weights: Floats) -> Floats:
        """Of the chosen rows of K."""
        total = np.zeros(self.points.shape[1])
        self._read(chosen, lambda part, places: _add_rows(self.rows, places, weights[part], total))
        return total

    def _read(self, chosen: Ints, use: Callable[[slice, Ints], None]) -> None:
        """Give `use` as many of the chosen rows at a time as fit, by their places in `rows`."""
        for first in range(0, len(chosen), len(self.rows)):
            part = slice(first, first + len(self.rows))
            with self._lock:
                places = self._fetch(chosen[part])
                if not self.has_room_for_all:  # Another thread might push these rows out.
                    use(part, places)
                    continue
            use(part, places)

    def _fetch(self, chosen: Ints) -> Ints:
        missing = chosen[self.slots[chosen] == MISSING]
        if len(missing):
            make_room(self.rows, self.slots, len(missing))
            self._work_out(np.unique(chosen[self.slots[chosen] == MISSING]))
        return self.slots[chosen]

    def _work_out(self, missing: Ints, on_all_cores: bool = True) -> None:
        """The slots are set last, so that Stop leaves none that points at an unwritten row."""
        taken = int(self.slots[_TAKEN])
        rows = self.rows[taken : taken + len(missing)]

        def work(start: int, stop: int) -> None:
            others = self.points.take(missing[start:stop], 1)
            self.space.matrix(self.points, others, rows[start:stop])

        if on_all_cores:
            share_range(work, len(missing), self.space.row_cost(self.points))
        else:
            for first in range(0, len(missing), _ROWS_BETWEEN_CHECKS):
                interrupts.check()
                work(first, first + _ROWS_BETWEEN_CHECKS)
        self.slots[missing] = taken + np.arange(len(missing))
        self.slots[_TAKEN] += len(missing)
