"""The classroom SMO: sweep over the points, and pair each violator with one drawn at random.

It often stops short of the optimum, because five passes without a change prove nothing.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.svm.dual.state import State
from svmviz.svm.dual.table import BETA, LOWER, RESIDUAL, UPPER
from svmviz.svm.kernels.cache import MISSING, RowCache, cached_row, make_room
from svmviz.svm.numerics.jit import compiled, compiled_long
from svmviz.svm.settings import LIBSVM_TOL
from svmviz.svm.solvers.method import Method
from svmviz.svm.solvers.smo import is_curved, plan_step, take_step

MAX_POINTS = 5000
DEFAULT_PASSES = 500
_QUIET_PASSES = 5  # in a row without a change, after which the method ends
_NEGLIGIBLE = 1e-5  # A smaller step is skipped, as in the classroom method.
_MULTIPLIER, _MODULUS = 48271, 2**31 - 1  # of Lehmer's generator
_SLICE = 2_000_000  # variable updates in one compiled call, a few milliseconds

# The places in `cursor`, which holds all that the sweep needs to go on.
_CURSOR_SIZE = 7
NEXT, PASSES, QUIET, CHANGED, RANDOM, LAST_I, LAST_J = range(_CURSOR_SIZE)


@compiled
def _draw(cursor: Ints, count: int) -> int:
    """From range(count), by Lehmer's generator, whose whole state is one number."""
    cursor[RANDOM] = cursor[RANDOM] * _MULTIPLIER % _MODULUS
    return int(cursor[RANDOM] % count)


@compiled
def _violates(table: Floats, i: int, b: float, tol: float) -> bool:
    error = b - table[RESIDUAL, i]
    may_rise, may_fall = table[BETA, i] < table[UPPER, i], table[BETA, i] > table[LOWER, i]
    return bool((error < -tol and may_rise) or (error > tol and may_fall))


@compiled
def next_offset(table: Floats, i: int, j: int) -> float:
    """b after a step: b₁ makes Eᵢ zero and b₂ makes Eⱼ zero. Take one whose α is free."""
    b1, b2 = table[RESIDUAL, i], table[RESIDUAL, j]
    if table[LOWER, i] < table[BETA, i] < table[UPPER, i]:
        return float(b1)
    if table[LOWER, j] < table[BETA, j] < table[UPPER, j]:
        return float(b2)
    return float(0.5 * (b1 + b2))


@compiled_long
def run(
    formula: Floats,
    points: Floats,
    table: Floats,
    split: int,
    rows: Floats,
    slots: Ints,
    cursor: Ints,
    offsets: Floats,
    tol: float,
    passes: int,
    budget: int,
) -> int:
    """Sweep on until `budget` pairs have changed or the method ends. Returns the pairs changed."""
    n, steps = table.shape[1], 0
    while steps < budget and cursor[QUIET] < _QUIET_PASSES and cursor[PASSES] < passes:
        i = cursor[NEXT]
        group, start, stop = (0, 0, split) if i < split else (1, split, n)
        if stop - start > 1 and _violates(table, i, offsets[group], tol):
            random_before = cursor[RANDOM]
            j = start + _draw(cursor, stop - start - 1)
            if j >= i:
                j += 1
            make_room(rows, slots, 2)
            slot_i = cached_row(formula, points, rows, slots, i)
            if slot_i == MISSING:
                cursor[RANDOM] = random_before  # The next call must draw the same j.
                return steps
            eta, _, step = plan_step(table, i, j, rows[slot_i, j])
            if is_curved(table, i, j, eta) and abs(step) >= _NEGLIGIBLE:
                slot_j = cached_row(formula, points, rows, slots, j)
                if slot_j == MISSING:
                    cursor[RANDOM] = random_before
                    return steps
                take_step(table, i, j, step, rows[slot_i], rows[slot_j])
                offsets[group] = next_offset(table, i, j)
                cursor[LAST_I], cursor[LAST_J], cursor[CHANGED] = i, j, 1
                steps += 1
        cursor[NEXT] = (i + 1) % n
        if cursor[NEXT] == 0:
            cursor[QUIET] = 0 if cursor[CHANGED] else cursor[QUIET] + 1
            cursor[PASSES] += 1
            cursor[CHANGED] = 0
    return steps


@dataclass
class Sweep:
    """Where the method stands, apart from β."""

    cursor: Ints
    offsets: Floats

    @staticmethod
    def start(seed: int = 1) -> "Sweep":
        cursor = np.zeros(_CURSOR_SIZE, np.int64)
        cursor[RANDOM] = np.random.RandomState(seed).randint(1, _MODULUS)
        return Sweep(cursor, np.zeros(2))

    def model_offsets(self, state: State) -> tuple[float, ...]:
        """With one group, the method's own b is the model's."""
        return (float(self.offsets[0]),) if state.split == state.size else ()

    def copy(self) -> "Sweep":
        return Sweep(self.cursor.copy(), self.offsets.copy())


def check_size(points: int) -> None:
    if points > MAX_POINTS:
        raise InputError(
            f"Simplified SMO takes at most {MAX_POINTS:,} points, and there are {points:,}. "
            "Use the automatic solver.",
            "auto-solver",
        )


class SimplifiedMethod(Method):
    """It never counts as finished, because its way of ending proves nothing."""

    def run(self) -> Iterator[float]:
        """Yield the share of the passes made, until the method ends."""
        state, settings = self.state, self.settings
        tol = settings.tol or LIBSVM_TOL
        passes = DEFAULT_PASSES if settings.max_iter is None else int(settings.max_iter)
        sweep = Sweep.start()
        cache = RowCache(state.space, state.points)
        arguments = (state.table, state.split, sweep.cursor, sweep.offsets, tol, passes)
        while True:
            steps = cache.run(run, *arguments, budget=1 + _SLICE // state.size)
            if steps == 0:
                return
            state.count_steps(steps)
            state.use_offsets(sweep.model_offsets(state))
            yield float(sweep.cursor[PASSES] / passes)
