"""The basis and its factor: joining, leaving, and Newton's direction.

`solved` has three rows, each L⁻¹ times a vector over the basis. The first two vectors mark the
members of each group, and the third holds the residuals.
"""

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.dual.table import BETA, LOWER, UPPER
from svmviz.svm.numerics import cholesky
from svmviz.svm.numerics.jit import compiled
from svmviz.svm.numerics.simd import add_scaled, dot

SLOPES = 2  # the row of `solved` for the residuals

# A point's squared distance from the basis's span, as a share of its own squared length. The first
# basis takes only safe members. A violator must get in if rounding allows it at all.
CLEARLY_INDEPENDENT = 1e-9
BARELY_INDEPENDENT = 2e-15
ENTRY_SHARE = 0.25  # of the tolerance. A variable this far from its level may cause a violation.


@compiled
def try_to_join(
    factor: Floats,
    basis: Ints,
    size: int,
    split: int,
    row: Floats,
    lift: float,
    threshold: float,
    solved: Floats,
    solved_row: Floats,
) -> bool:
    """Extend the factor by basis[size], whose kernel row is `row`.

    Either way, `solved_row` gets L⁻¹ times that variable's row of the factored matrix.
    """
    k = basis[size]
    for a in range(size):
        solved_row[a] = row[basis[a]] + (lift if (basis[a] < split) == (k < split) else 0.0)
    least_pivot = threshold * (abs(row[k]) + lift)
    if not cholesky.append(factor, size, solved_row, row[k] + lift, least_pivot):
        return False
    for group in range(2):
        mark = 1.0 if (k >= split) == group else 0.0
        solved[group, size] = (mark - dot(solved_row, solved[group], size)) / factor[size, size]
    return True


@compiled
def leave(factor: Floats, basis: Ints, size: int, place: int, solved: Floats, work: Floats) -> None:
    cholesky.remove(factor, size, place, solved, work)
    for a in range(place, size - 1):
        basis[a] = basis[a + 1]


@compiled
def centre(values: Floats, basis: Ints, size: int, split: int) -> None:
    """Subtract each group's mean."""
    for first in (True, False):
        total, count = 0.0, 0
        for a in range(size):
            if (basis[a] < split) == first:
                total += values[a]
                count += 1
        for a in range(size):
            if (basis[a] < split) == first:
                values[a] -= total / count


@compiled
def newton_direction(
    factor: Floats,
    basis: Ints,
    size: int,
    split: int,
    solved: Floats,
    direction: Floats,
    work: Floats,
) -> None:
    """Fill in the move that levels the basis's residuals and keeps each group's sum.

    The slopes lose their part that is level within each group, which no such move can change.
    """
    slopes = solved[SLOPES]
    in_first = 0
    for a in range(size):
        in_first += basis[a] < split
        work[a] = solved[1, a]
    if in_first > 0:
        _take_out(slopes, solved[0], size)
        _take_out(work, solved[0], size)
    if in_first < size:
        _take_out(slopes, work, size)
    for a in range(size):
        direction[a] = slopes[a]
    cholesky.solve_upper(factor, size, direction)


@compiled
def _take_out(vector: Floats, normal: Floats, size: int) -> None:
    """Make `vector` perpendicular to `normal`."""
    add_scaled(vector, -dot(vector, normal, size) / dot(normal, normal, size), normal, size)


@compiled
def first_blocked(table: Floats, basis: Ints, count: int, direction: Floats) -> tuple[int, float]:
    """The place of the first variable to meet a bound along `direction`, and how soon."""
    place, reach = -1, np.inf
    for a in range(count):
        if direction[a] != 0.0:
            k = basis[a]
            bound = table[UPPER, k] if direction[a] > 0.0 else table[LOWER, k]
            room = (bound - table[BETA, k]) / direction[a]
            if room < reach:
                place, reach = a, room
    return place, reach


@compiled
def change_of_f(
    rows: Floats, slots: Ints, variables: Ints, count: int, steps: Floats, change: Floats
) -> None:
    """Fill in how f changes at every variable if the first `count` of `variables` take `steps`."""
    n = len(change)
    for k in range(n):
        change[k] = 0.0
    for a in range(count):
        add_scaled(change, steps[a], rows[slots[variables[a]]], n)
