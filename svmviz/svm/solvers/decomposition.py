"""The outer loop of the fast solvers: rounds on a small working set, inside a shrinking problem.

A round copies a few hundred promising variables, improves them with SMO or with pivots while their
kernel rows sit in the cache, and then patches the other residuals once. Memory is thus linear in
the points, plus that cache. The loop yields every few milliseconds, for progress and Stop.
"""

import math
from collections.abc import Iterator

import numpy as np

from svmviz.arrays import EPS, Floats, Ints, at_most
from svmviz.svm.kernels.cache import starting_slots
from svmviz.svm.numerics.scratch import Scratch
from svmviz.svm.solvers import active_set, smo, working_set
from svmviz.svm.solvers.state import State, Subproblem

_SMALL = 512  # so few variables are one working set
_CROWD, _FEW_FEATURES = 1000, 5  # Fewer free variables, or more features, make no neighbourhoods.
_NARROW = 0.1  # a mean kernel value, above which one exact solve beats many neighbourhoods
MOST_PIVOTED = 2200  # free variables; the factor costs their cube
_MOST_FACTORED = MOST_PIVOTED + 300
_MOST_CACHED = 4500  # variables in a working set, whose kernel matrix then takes 162 MB
_SLICE = 6_000_000  # variable updates in one compiled call, a few milliseconds


def _pivot_price(part: Subproblem) -> float:
    """About how many SMO steps cost as much as solving a working set by pivots."""
    free = working_set.count_free(part.table)
    restless = working_set.unsettled(part.table, part.split)
    return 0.5 * (2 * free + len(restless) / 2) * (2 + free / 6)


def _is_narrow(block: Subproblem) -> bool:
    """Whether the kernel ties each free variable to only a few neighbours."""
    if not block.space.kernel.local or len(block.points) > _FEW_FEATURES:
        return False
    free = block.free
    sample = block.points.take(at_most(free, 64), 1)
    means, shares = np.zeros(sample.shape[1]), np.full(len(free), 1 / len(free))
    block.space.add_sum(sample, block.points.take(free, 1), shares, means)
    return bool(means.mean() <= _NARROW)


class Decomposition:
    """SMO, which turns to pivots once it has spent what they would cost, if it `may_pivot`."""

    def __init__(self, state: State, may_pivot: bool, limit: int) -> None:
        self.state = state
        self.may_pivot = may_pivot
        self.limit = limit
        self.pivoting = False
        self.floor = 0.0  # a violation this small is rounding
        self._peak = 0.0  # the most rounding that has entered the residuals
        self._crawled = 0  # SMO steps since a working set was last solved
        self._idle = 0  # slices in a row that gained nothing
        self._rounds = 0
        self._narrow: bool | None = None
        self._shrunk: list[tuple[Subproblem, Ints, Subproblem]] = []
        self._cached: Subproblem | None = None
        self._slots: Ints = np.empty(0, np.int64)
        self._rows, self._factor = Scratch(min(state.size, _MOST_CACHED)), Scratch(_MOST_FACTORED)

    def run(self, tol: float) -> Iterator[float]:
        """Yield the violation until it is at most `tol`, or rounding or the step limit ends it."""
        self._idle, self.floor = 0, 0.0
        self._peak = max(self._peak, self.state.rounding())
        return self._improve(self.state, tol, patience=math.inf)

    def flush(self) -> None:
        """Bring the whole state up to date with the shrunk problems inside it."""
        for block, kept, shrunk in reversed(self._shrunk):
            block.assign(kept, shrunk.beta)

    def finish(self) -> None:
        """Close a run. If α has shrunk on the way, the residuals still hold its old rounding."""
        self.flush()
        self._shrunk.clear()
        if self._peak > 30 * self.state.rounding():
            self.state.restart_at(self.state.beta)
            self._peak = 0.0

    def release(self) -> None:
        """Give back the caches, so that many machines need no more memory than one."""
        self._shrunk.clear()
        self._cached = None
        self._factor.release()
        self._rows.release()

    def _unfinished(self, violation: float, tol: float) -> bool:
        return violation > max(tol, self.floor) and self._idle < 8 and self.state.steps < self.limit

    def _improve(self, block: Subproblem, tol: float, patience: float) -> Iterator[float]:
        taken, last = 0, math.inf
        while self._unfinished(violation := block.violation(), tol) and taken < patience:
            # A part has less rounding than its block, and may cure for ever what then comes back.
            if last <= violation <= block.rounding() + 4 * EPS * np.abs(block.residual).max():
                self.floor = violation
                return
            taken, last = taken + 1, violation
            if block.size > 2 * _SMALL and taken % 2 == 0 and block is not self._cached:
                kept = working_set.unsettled(block.table, block.split)
                if len(kept) < 0.4 * block.size:
                    self._shrunk.append((block, kept, shrunk := block.part(kept)))
                    yield from self._improve(shrunk, max(tol, 1e-3 * violation), patience=200)
                    block.assign(kept, shrunk.beta)
                    self._shrunk.pop()
                    continue
            yield from self._round(block, tol, violation)

    def _round(self, block: Subproblem, tol: float, violation: float) -> Iterator[float]:
        self._rounds += 1
        plan = self._plan(block)
        if plan is None:
            self._slice(block, tol)
        else:
            chosen, share = plan
            self._shrunk.append((block, chosen, part := block.part(chosen)))
            while not self._slice(part, max(tol, share * violation)):
                yield violation
            block.assign(chosen, part.beta)
            self._shrunk.pop()
        yield violation

    def _plan(self, block: Subproblem) -> tuple[Ints, float] | None:
        """The next working set, and the share of the violation to leave. None means all at once."""
        table, split, space, seed = block.table, block.split, block.space, self._rounds
        free = working_set.count_free(table)
        if self._narrow is None and free > _CROWD:  # Once: a change of method undoes much work.
            self._narrow = _is_narrow(block)
        if self._narrow and free > _CROWD and self.may_pivot:
            return working_set.neighbourhood(block.points, table, split, seed), 0.03
        # Wide data pays for a working set's whole matrix. Small sets do until progress is slow.
        brisk = space.wide and not self.pivoting and self.state.steps < 4 * self.state.size
        # The dearer a kernel value, the sooner it pays to keep them all.
        reach = 24 if space.wide else 2 + len(block.points) // 3 * (not space.explicit)
        small = 2 * _SMALL if self.state.age else _SMALL  # A warm start has little left to do.
        if block.size <= min(small + reach * free, _MOST_CACHED // 2 if brisk else _MOST_CACHED):
            return None
        if brisk and free > _SMALL:
            return working_set.choose(table, split, 800, 0, seed), 0.6
        wanted = int(160 * (block.size / 2000) ** 0.6) if block.size > 2000 else 160
        wanted = min(wanted, 1000) + free // 3
        most_free = int(_MOST_CACHED - 1.2 * wanted - 4)
        if free > most_free:
            wanted, most_free = _MOST_CACHED // 2, 0
        chosen = working_set.choose(table, split, wanted, most_free, seed)
        return chosen, 0.03 if self.pivoting else 0.2

    def _slice(self, part: Subproblem, tol: float) -> bool:
        """Work on `part` for a few milliseconds. Says whether there is no more to do on it."""
        size, left = part.size, self.limit - self.state.steps
        free = working_set.count_free(part.table)
        ample = 6 * size + 50  # pivots
        can_pivot = self.may_pivot and free <= MOST_PIVOTED
        work = (part.space.formula, part.points, part.table, part.split, *self._cache(part))
        before, tol = part.table[: smo.RESIDUAL + 1].copy(), max(tol, self.floor)

        if pivoted := self.pivoting and can_pivot:
            budget = min(left, ample, max(free, 8 * _SLICE // (size * (free + 10))))
            factor = self._factor.square(min(size, _MOST_FACTORED))
            steps = active_set.run(*work, factor, tol, budget)
        else:
            owed = _pivot_price(part) - self._crawled if can_pivot else math.inf
            budget = int(min(left, max(size // 4, min(size, 128), owed), _SLICE // size))
            steps = smo.run(*work, tol, budget)
            self._crawled = self._crawled + steps if steps == budget else 0
            if can_pivot and self._crawled:
                self.pivoting = self._crawled >= _pivot_price(part)
        self.state.steps += steps

        self.floor = max(self.floor, part.rounding())
        self._peak = max(self._peak, self.floor)
        gained = smo.gained(before, part.table, self.floor)
        self._idle = 0 if gained else self._idle + 1
        unfinished = self._unfinished(part.violation(), tol)
        # The basis may be too near singular to go on, or a non-convex problem may make it cycle.
        if pivoted and unfinished and (steps < budget or steps == ample or not gained):
            self.pivoting, self._crawled = False, 0
        return not unfinished

    def _cache(self, part: Subproblem) -> tuple[Floats, Ints]:
        rows = self._rows.square(part.size)
        if part is not self._cached:
            self._slots = starting_slots(part.space, part.points, part.distinct, rows)
            self._cached = part
        return rows, self._slots
