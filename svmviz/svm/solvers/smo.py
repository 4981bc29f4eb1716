"""Sequential minimal optimisation: improve two multipliers at a time.

With βᵢ = yᵢαᵢ the dual problem reads

    maximise  tᵀβ − ½ βᵀKβ   subject to  lowerᵢ ≤ βᵢ ≤ upperᵢ,  Σβ fixed within each group.

Its gradient is the residual rᵢ = tᵢ − (Kβ)ᵢ; the textbook's error is Eᵢ = b − rᵢ. Raising βᵢ and
lowering βⱼ by the same amount keeps the sum, and helps whenever rᵢ > rⱼ. When no such pair is
left, β is optimal. The pair is chosen by the second-order rule of Fan, Chen and Lin, "Working set
selection using second order information for training support vector machines", JMLR 6 (2005).

Variables before `split` form one group and the rest another. Only the ν types have two.
"""

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.dual.table import BETA, DIAGONAL, LOWER, RESIDUAL, UPPER, worst_violator
from svmviz.svm.kernels.cache import MISSING, cached_row, make_room
from svmviz.svm.numerics.jit import compiled, compiled_long, compiled_sum
from svmviz.svm.numerics.simd import (
    NOTHING,
    index_mask,
    index_of,
    ranked,
    span,
)

# These are shares of the numbers that went into a result, and allow for its rounding.
_LEAST_CURVATURE = 1e-16  # η is raised to this, so that a flat direction steps to its bound.
_CLEAR_CURVATURE = 1e-14  # A larger η belongs to two points that really differ.
_ON_BOUND = 4e-16  # A β this near to its bound is put on it.

_TINY = 1e-200  # keeps η above 0 where both points lie at the origin
_LEAST_GAIN = 0.01  # The estimate of rounding is generous, so this share of it is progress.


@compiled
def curvature(k_ii: float, k_jj: float, k_ij: float) -> float:
    """η, the squared distance of two points in feature space, kept above its rounding error."""
    eta = k_ii + k_jj - 2.0 * k_ij
    floor = _LEAST_CURVATURE * (abs(k_ii) + abs(k_jj)) + _TINY
    return eta if eta > floor else floor


@compiled
def best_partner(table: Floats, split: int, i: int, row_i: Floats) -> int:
    """The j whose step with i gains most. That gain is (rᵢ − rⱼ)² / 2η."""
    start, stop = (0, split) if i < split else (split, table.shape[1])
    residual_i, k_ii = table[RESIDUAL, i], table[DIAGONAL, i]
    best, mask = NOTHING, index_mask(stop)
    for k in span(start, stop):
        slope = residual_i - table[RESIDUAL, k]
        gain = slope * slope / curvature(k_ii, table[DIAGONAL, k], row_i[k])
        helps = (table[BETA, k] > table[LOWER, k]) & (slope > 0.0)
        best = max(best, ranked(gain if helps else -np.inf, k, mask))
    return index_of(best, mask)


@compiled
def is_curved(table: Floats, i: int, j: int, eta: float) -> bool:
    """Whether η is more than rounding, as it is for two different points and a convex kernel."""
    size = abs(table[DIAGONAL, i]) + abs(table[DIAGONAL, j])
    return bool(eta > _CLEAR_CURVATURE * size + 10 * _TINY)


@compiled
def step_limits(table: Floats, i: int, j: int) -> tuple[float, float]:
    """The least and the most that βᵢ can rise while βⱼ falls, with both inside the box."""
    least = max(table[LOWER, i] - table[BETA, i], table[BETA, j] - table[UPPER, j])
    most = min(table[UPPER, i] - table[BETA, i], table[BETA, j] - table[LOWER, j])
    return least, most


@compiled
def plan_step(table: Floats, i: int, j: int, k_ij: float) -> tuple[float, float, float]:
    """η, the best rise of βᵢ and fall of βⱼ, and that step clipped to the box."""
    eta = curvature(table[DIAGONAL, i], table[DIAGONAL, j], k_ij)
    ideal = (table[RESIDUAL, i] - table[RESIDUAL, j]) / eta
    least, most = step_limits(table, i, j)
    return eta, ideal, max(least, min(most, ideal))


@compiled
def move(table: Floats, k: int, step: float) -> None:
    """Add to βₖ. Within rounding of a bound it lands on the bound, so that stars are exact."""
    beta = table[BETA, k] + step
    rounding = _ON_BOUND * (abs(beta) + abs(step))
    if beta >= table[UPPER, k] - rounding:
        beta = table[UPPER, k]
    elif beta <= table[LOWER, k] + rounding:
        beta = table[LOWER, k]
    table[BETA, k] = beta


@compiled
def take_step(table: Floats, i: int, j: int, step: float, row_i: Floats, row_j: Floats) -> None:
    move(table, i, step)
    move(table, j, -step)
    for k in range(table.shape[1]):
        table[RESIDUAL, k] -= step * (row_i[k] - row_j[k])


@compiled_sum
def gained(before: Floats, after: Floats, rounding: float) -> bool:
    """Whether the objective rose between two tables by more than rounding could explain."""
    gain, distance = 0.0, 0.0
    for k in range(after.shape[1]):
        step = after[BETA, k] - before[BETA, k]
        gain += 0.5 * step * (before[RESIDUAL, k] + after[RESIDUAL, k])
        distance += abs(step)
    return gain > _LEAST_GAIN * rounding * distance


@compiled_long
def run(
    formula: Floats,
    points: Floats,
    table: Floats,
    split: int,
    rows: Floats,
    slots: Ints,
    tol: float,
    budget: int,
) -> int:
    """Step until the violation is at most `tol` or the budget is spent. Returns the steps made.

    It also returns early for a row that only `RowCache` can supply.
    """
    for steps in range(budget):
        i, violation = worst_violator(table, split)
        if not violation > tol:
            return steps
        make_room(rows, slots, 2)
        slot_i = cached_row(formula, points, rows, slots, i)
        if slot_i == MISSING:
            return steps
        row_i = rows[slot_i]
        j = best_partner(table, split, i, row_i)
        slot_j = cached_row(formula, points, rows, slots, j)
        if slot_j == MISSING:
            return steps
        row_j = rows[slot_j]
        _, _, step = plan_step(table, i, j, row_i[j])
        take_step(table, i, j, step, row_i, row_j)
    return budget
