"""SMO on one pair of classes after another, with no Python in between.

It takes the same steps as `solvers/smo.py`, and keeps only the plain successes. A pair that needs
pivots, or any care about rounding, is marked for the full solver, which goes on from its β.

The points are sorted by class. A pair's variables are those of its positive class, which is the
later one, and then those of its negative class.
"""

from typing import NamedTuple

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.dual.certificate import CERTIFIED_GAP, objectives, relative_gap
from svmviz.svm.dual.state import rounding_of
from svmviz.svm.dual.table import (
    BETA,
    DIAGONAL,
    LOWER,
    RESIDUAL,
    UPPER,
    group_offset,
    worst_violator,
)
from svmviz.svm.kernels.cache import MISSING, empty_slots, grant_request, mark_all_present
from svmviz.svm.kernels.gram import MEASURE, NOT_COMPILED, kernel_row
from svmviz.svm.numerics.jit import compiled, compiled_long
from svmviz.svm.numerics.simd import add_scaled, dot, span
from svmviz.svm.solvers import shrunk, smo
from svmviz.svm.solvers.auto.polish import any_near_bound
from svmviz.svm.solvers.auto.working_set import count_free
from svmviz.svm.solvers.cold_start import fill
from svmviz.svm.solvers.method import PATCHED_ROUNDING

# The columns of `Solutions.results`, and the stages that a pair passes through.
STAGE, STEPS, SCALE, INTERCEPT, DUAL, GAP = range(6)
WAITING, STARTED, NEEDS_FULL_SOLVER, WITHIN_TOLERANCE, CERTIFIED = range(5)

_UPDATES_PER_CALL = 12_000_000  # of variables: some 15 ms, after which Stop is heard
_STEP_OVERHEAD = 40  # A step costs as much as this many more variables would.
_FULL_SOLVER_OVERHEAD = 1_000_000  # updates that take as long as its Python does for one pair
_STEPS_PER_FREE_VARIABLE = 30  # SMO that takes more is zigzagging, and pivots will be cheaper.
_LEAST_STEPS_AT_ONCE = 256  # between two looks at that
_STEPS_ON_THE_WHOLE = 24  # They bring new variables into play. Fewer would copy too often.
_STEPS_BEFORE_REVISITS = 2  # for each free variable. More keep to the same few, so shrinking pays.
_SHRUNK_SHARE = 0.1  # of the violation, to aim for on a set that may still lack some variables
_FEW_VARIABLES = 48  # Fetching all their rows is quicker than pausing SMO for each.
_SHARE_FETCHED_SINGLY = 0.25  # of the rows. A pair that wants more is likely to want nearly all.
_ROUGH_SHARE = 0.01  # of the violation, to aim for while ν-SVC has no margin yet
_CLEAR_OF_ROUNDING = 1e4  # A margin that is lower than this many roundings needs the full solver.
# The verdict adds up in another order, and must find the tolerance met in spite of that.
_SAFE_SHARE = 0.999


class Goal(NamedTuple):
    nu: float  # 0 for C-SVC
    tol: float  # as a share of the margin's height, where that is below `largest_unit`
    largest_unit: float
    needs_certificate: bool


class Points(NamedTuple):
    edges: Ints  # where each class starts, and where the last one ends
    bounds: Floats
    diagonal: Floats
    shifts: Floats  # φ(x)·centre, where the space has centred its explicit features; or else 0


class Solutions(NamedTuple):
    """`betas` and `residuals` have a column for each point, and a row for each other class."""

    betas: Floats
    residuals: Floats
    results: Floats  # a row for each pair


class Tile(NamedTuple):
    """Two bands of points, with the negative classes in the first and the positive in the second.

    If `formula` is compiled, the three arrays are the first band's points, nothing, and the
    second's points, and each row is computed when needed. Otherwise they are blocks of K.
    """

    formula: Floats
    first: Floats
    between: Floats
    second: Floats
    first_start: int
    second_start: int


class _Pair(NamedTuple):
    """Where a pair's classes start within their bands, and how many points each has."""

    positive: int
    positives: int
    negative: int
    negatives: int


@compiled
def _copy(source: Floats, start: int, out: Floats, out_start: int, count: int) -> None:
    for k in span(0, count):
        out[np.uint64(out_start) + k] = source[np.uint64(start) + k]


@compiled
def _fetch_row(tile: Tile, pair: _Pair, i: int, out: Floats) -> None:
    """Variable i's kernel row, from the blocks."""
    positive, negative = np.uint64(pair.positive), np.uint64(pair.negative)
    split = np.uint64(pair.positives)
    if i < pair.positives:
        point = positive + np.uint64(i)
        for k in span(0, pair.positives):
            out[k] = tile.second[point, positive + k]
        for k in span(0, pair.negatives):
            out[split + k] = tile.between[negative + k, point]
    else:
        point = negative + np.uint64(i - pair.positives)
        for k in span(0, pair.positives):
            out[k] = tile.between[point, positive + k]
        for k in span(0, pair.negatives):
            out[split + k] = tile.first[point, negative + k]


@compiled
def _fetch_all_rows(tile: Tile, pair: _Pair, rows: Floats, slots: Ints) -> None:
    for i in range(len(rows)):
        _fetch_row(tile, pair, i, rows[i])
    mark_all_present(slots, len(rows))


@compiled
def _coordinates(tile: Tile, pair: _Pair) -> Floats:
    """The pair's points, if its kernel rows are to be computed from them."""
    features = 0 if tile.formula[MEASURE] == NOT_COMPILED else len(tile.first)
    out = np.empty((features, pair.positives + pair.negatives))
    for f in range(features):
        _copy(tile.second[f], pair.positive, out[f], 0, pair.positives)
        _copy(tile.first[f], pair.negative, out[f], pair.positives, pair.negatives)
    return out


@compiled
def _load(points: Points, found: Solutions, negative: int, positive: int) -> tuple[Floats, Floats]:
    """A pair's table as it was left, and each variable's y."""
    edges = points.edges
    size = edges[positive + 1] - edges[positive] + edges[negative + 1] - edges[negative]
    table, signs = np.empty((DIAGONAL + 1, size)), np.empty(size)
    k = 0
    for own, row, sign in ((positive, negative, 1.0), (negative, positive - 1, -1.0)):
        for point in span(edges[own], edges[own + 1]):
            cap = sign * points.bounds[point]
            table[BETA, k] = found.betas[row, point]
            table[RESIDUAL, k] = found.residuals[row, point]
            table[LOWER, k], table[UPPER, k] = min(cap, 0.0), max(cap, 0.0)
            table[DIAGONAL, k] = points.diagonal[point]
            signs[k] = sign
            k += 1
    return table, signs


@compiled
def _store(table: Floats, points: Points, found: Solutions, negative: int, positive: int) -> float:
    """Returns w·centre, by which centring has changed b."""
    k, shift = 0, 0.0
    for own, row in ((positive, negative), (negative, positive - 1)):
        for point in span(points.edges[own], points.edges[own + 1]):
            found.betas[row, point] = table[BETA, k]
            found.residuals[row, point] = table[RESIDUAL, k]
            shift += table[BETA, k] * points.shifts[point]
            k += 1
    return shift


@compiled
def _half_of_alphas(table: Floats, signs: Floats, nu: float) -> float:
    """The Σα that each class of ν-SVC must carry."""
    size = len(signs)
    return nu * (dot(table[UPPER], signs, size) + dot(table[LOWER], signs, size)) / 2


@compiled
def _fill_start(tile: Tile, pair: _Pair, coordinates: Floats, table: Floats, half: float) -> None:
    """ν-SVC's first feasible β, with its residuals."""
    split, size = pair.positives, table.shape[1]
    fill(table[BETA, :split], table[UPPER, :split], half)
    fill(table[BETA, split:], -table[LOWER, split:], -half)
    row = np.empty(size)
    for i in range(size):
        if table[BETA, i] != 0.0:
            if len(coordinates):
                kernel_row(tile.formula, coordinates, coordinates, i, row)
            else:
                _fetch_row(tile, pair, i, row)
            add_scaled(table[RESIDUAL], -table[BETA, i], row, size)


@compiled
def _offsets(table: Floats, split: int) -> tuple[float, float, float]:
    """Each group's multiplier, and the margin's height."""
    first = group_offset(table, 0, split)[0]
    if split == table.shape[1]:
        return first, first, 1.0
    second = group_offset(table, split, table.shape[1])[0]
    return first, second, (second - first) / 2


@compiled
def _tolerance(table: Floats, split: int, goal: Goal) -> float:
    unit = _offsets(table, split)[2] if goal.nu else 1.0
    return _SAFE_SHARE * goal.tol * min(unit, goal.largest_unit)


@compiled
def _improve(
    tile: Tile,
    pair: _Pair,
    coordinates: Floats,
    table: Floats,
    split: int,
    goal: Goal,
    room: Floats,
    result: Floats,
) -> int:
    """Step until the pair reaches another stage, or Stop is due. Returns the work done."""
    size = table.shape[1]
    height = min(size, len(room) // size)
    rows, slots = room[: height * size].reshape(height, size), empty_slots(size)
    if size <= min(height, _FEW_VARIABLES) and not len(coordinates):
        _fetch_all_rows(tile, pair, rows, slots)

    step_cost, work = size + _STEP_OVERHEAD, 0
    long_run = max(_LEAST_STEPS_AT_ONCE, size // 2)
    shrinks = not goal.nu and size > _FEW_VARIABLES
    budget = _STEPS_ON_THE_WHOLE if shrinks else long_run
    while work < _UPDATES_PER_CALL:
        tol, violation = _tolerance(table, split, goal), worst_violator(table, split)[1]
        if violation <= tol:
            result[STAGE] = WITHIN_TOLERANCE
            break
        overdue = result[STEPS] - _FULL_SOLVER_OVERHEAD / step_cost
        free = count_free(table)
        if not violation > 0 or overdue > _STEPS_PER_FREE_VARIABLE * free:
            result[STAGE] = NEEDS_FULL_SOLVER
            break
        aim = max(tol, _ROUGH_SHARE * violation) if goal.nu else tol
        steps = 0
        if shrinks and result[STEPS] > _STEPS_BEFORE_REVISITS * free:
            rough_aim = max(tol, _SHRUNK_SHARE * violation)
            result[STEPS] += shrunk.run(
                tile.formula, coordinates, table, rows, slots, rough_aim, long_run
            )
            work += long_run * _STEP_OVERHEAD
        while True:
            steps += smo.run(
                tile.formula, coordinates, table, split, rows, slots, aim, budget - steps
            )
            wanted, place = grant_request(slots)
            if wanted == MISSING:
                break
            if height == size and place > _SHARE_FETCHED_SINGLY * size:
                _fetch_all_rows(tile, pair, rows, slots)
            else:
                _fetch_row(tile, pair, wanted, rows[place])
        result[STEPS] += steps
        work += (steps + 1) * step_cost
    return work


@compiled
def _judge(
    table: Floats, signs: Floats, split: int, goal: Goal, shift: float, result: Floats
) -> None:
    """Fill in a pair's results. One that is within the tolerance must also pass every check."""
    first, second, unit = _offsets(table, split)
    half = _half_of_alphas(table, signs, goal.nu) if goal.nu else 0.0
    target = np.zeros(len(signs)) if goal.nu else signs
    _, dual, gap, worst = objectives(
        table,
        target,
        signs,
        split,
        (first, second),
        (half, -half),
        PATCHED_ROUNDING,
        False,
        not goal.nu,
    )
    scale = 1 / unit if unit > 0 else 1.0
    result[SCALE] = scale
    result[INTERCEPT] = scale * ((first + second) / 2 - shift)
    result[DUAL] = scale**2 * dual
    result[GAP] = relative_gap(gap, dual, 0.0)
    if result[STAGE] != WITHIN_TOLERANCE:
        return

    certified = relative_gap(worst, dual, 0.0) <= _SAFE_SHARE * CERTIFIED_GAP
    rounding = rounding_of(table)
    sound = unit > _CLEAR_OF_ROUNDING * rounding and not any_near_bound(table)
    good_enough = not goal.needs_certificate and rounding <= _tolerance(table, split, goal)
    if not (sound and (certified or good_enough)):
        result[STAGE] = NEEDS_FULL_SOLVER
    elif certified:
        result[STAGE] = CERTIFIED


@compiled
def number_of(negative: int, positive: int, classes: int) -> int:
    """A pair's place among (0, 1), (0, 2), … (1, 2), …"""
    return negative * (2 * classes - negative - 1) // 2 + positive - negative - 1


@compiled_long
def solve_some(
    tile: Tile,
    negatives: tuple[int, int],
    positives: tuple[int, int],
    points: Points,
    goal: Goal,
    found: Solutions,
    room: Floats,
) -> bool:
    """Work for a few milliseconds on the pairs of two ranges of classes. Says if more is to do.

    `room` is working memory for kernel rows.
    """
    edges, work = points.edges, 0
    for negative in range(*negatives):
        for positive in range(max(positives[0], negative + 1), positives[1]):
            result = found.results[number_of(negative, positive, len(edges) - 1)]
            if result[STAGE] > STARTED:
                continue
            pair = _Pair(
                edges[positive] - tile.second_start,
                edges[positive + 1] - edges[positive],
                edges[negative] - tile.first_start,
                edges[negative + 1] - edges[negative],
            )
            coordinates = _coordinates(tile, pair)
            table, signs = _load(points, found, negative, positive)
            split = pair.positives if goal.nu else len(signs)
            if result[STAGE] == WAITING and goal.nu:
                _fill_start(tile, pair, coordinates, table, _half_of_alphas(table, signs, goal.nu))
            elif result[STAGE] == WAITING:
                _copy(signs, 0, table[RESIDUAL], 0, len(signs))
            result[STAGE] = STARTED

            work += _improve(tile, pair, coordinates, table, split, goal, room, result)
            shift = _store(table, points, found, negative, positive)
            _judge(table, signs, split, goal, shift, result)
            if work >= _UPDATES_PER_CALL:
                return True
    return False
