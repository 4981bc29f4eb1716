"""Picking the variables of a working set. `plans.py` decides which kind of set is wanted.

A variable's *pull* is its residual less its group's offset b. A variable violates the KKT
conditions if it has room to move in the direction of its pull.
"""

import math

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.dual.table import BETA, LOWER, RESIDUAL, UPPER, extremes, group_offset
from svmviz.svm.numerics.jit import compiled
from svmviz.svm.numerics.simd import (
    NOTHING,
    from_ordinal,
    index_mask,
    index_of,
    ordinal,
    ranked,
    span,
)

# A larger neighbourhood needs fewer rounds, but its pivots cost the cube of its free variables.
_FREE_NEIGHBOURS = 180
_MOST_NEIGHBOURS = 2000
_DISTANT_VIOLATORS = 100  # They join a neighbourhood, so that α can flow to and from other places.

# Scores are in (0, 1] for violators, and in (−1, 0] for the other variables that have room to move.
_INELIGIBLE = -2.0
_BELOW_ALL_ELIGIBLE = -1.5
_NEARLY_ZERO = 1e-30
_TIE_BREAK = (
    1e-9  # the weight of the random number in the score of a variable that does not violate
)

# A count may miss the number wanted by this share. An exact one would take more passes.
_COUNT_TOLERANCE = 0.2
_MOST_BISECTIONS = 48  # Tied scores may leave no cutoff that is near enough.

# The fractional parts of the multiples of these irrational numbers are spread evenly over (0, 1).
_INVERSE_GOLDEN_RATIO = 0.6180339887498949
_INVERSE_PLASTIC_RATIO = 0.7548776662466927
_SEEDS = 997  # Seeds repeat after this many, so that the products keep their fractional digits.


@compiled
def _is_free(table: Floats, k: int) -> bool:
    return bool((table[LOWER, k] < table[BETA, k]) & (table[BETA, k] < table[UPPER, k]))


@compiled
def count_free(table: Floats) -> int:
    count = 0
    for k in range(table.shape[1]):
        count += _is_free(table, k)
    return count


def free_and_random_violators(table: Floats, split: int, wanted: int, seed: int) -> Ints:
    """All the free variables, the worst violators in each direction, and about `wanted` others.

    The others are drawn at random, because the next worst tend to lie side by side, where one step
    cures them all.
    """
    return _choose(table, split, wanted, seed, True)


def worst_violators(table: Floats, split: int, wanted: int, seed: int) -> Ints:
    """About `wanted` variables with the strongest pull. It suits points that are far apart."""
    return _choose(table, split, wanted, seed, False)


def most_chosen(wanted: int) -> int:
    """The most violators that can be chosen when `wanted` are asked for."""
    always_chosen = 4  # the worst in each of two directions, in each of two groups
    return math.ceil((1 + _COUNT_TOLERANCE) * wanted) + always_chosen


def neighbourhood(points: Floats, table: Floats, split: int, seed: int) -> Ints:
    """The variables around the worst violator, for a kernel so narrow that they hardly feel others.

    SMO is slow there because neighbours are nearly dependent. Pivots on a small patch are not.
    """
    candidates = unsettled(table, split)
    centre = points[:, _strongest_pull(table, split), None]
    offsets = points.take(candidates, 1) - centre
    squared_distances = np.einsum("ij,ij->j", offsets, offsets)
    count = min(_FREE_NEIGHBOURS * len(candidates) // count_free(table), _MOST_NEIGHBOURS)
    nearest = candidates[squared_distances.argpartition(count)[:count]]
    return np.union1d(nearest, worst_violators(table, split, _DISTANT_VIOLATORS, seed))


@compiled
def unsettled(table: Floats, split: int) -> Ints:
    """All the variables but those on a bound that no pair would take them off."""
    n = table.shape[1]
    kept = np.empty(n, np.int64)
    for start, stop in ((0, split), (split, n)):
        _, high, low = extremes(table, start, stop)
        for k in span(start, stop):
            may_rise = (table[BETA, k] < table[UPPER, k]) & (table[RESIDUAL, k] >= low)
            may_fall = (table[BETA, k] > table[LOWER, k]) & (table[RESIDUAL, k] <= high)
            kept[k] = may_rise | may_fall
    return _places_of(kept)


@compiled
def _choose(table: Floats, split: int, wanted: int, seed: int, free_and_random: bool) -> Ints:
    """Score the variables for each group and each direction, and take the best of each."""
    n = table.shape[1]
    chosen = np.empty(n, np.int64)
    scores = np.empty(n)
    mask = index_mask(n)
    for k in range(n):
        chosen[k] = free_and_random & _is_free(table, k)
    groups = 1 if split == n else 2
    wanted_each_way = wanted // (2 * groups)

    for start, stop in ((0, split), (split, n)):
        _, high, low = extremes(table, start, stop)
        if not -np.inf < high - low < np.inf:
            continue  # The group is empty, or no pair in it can move.
        b = min(max(group_offset(table, start, stop)[0], low), high)
        spread = abs(high - low) + 1e-300  # never 0
        for bound, direction in ((UPPER, 1.0), (LOWER, -1.0)):
            for k in span(start, stop):
                pull = direction * (table[RESIDUAL, k] - b) / spread
                score = _score(pull, _random_number(k, seed), free_and_random)
                eligible = (table[BETA, k] != table[bound, k]) & (chosen[k] == 0)
                scores[k] = score if eligible else _INELIGIBLE

            cutoff = _cutoff(scores, start, stop, wanted_each_way)
            worst = NOTHING
            for k in span(start, stop):
                chosen[k] |= scores[k] > cutoff
                has_room = table[BETA, k] != table[bound, k]
                residual = direction * table[RESIDUAL, k] if has_room else -np.inf
                worst = max(worst, ranked(residual, k, mask))
            chosen[index_of(worst, mask)] = 1
    return _places_of(chosen)


@compiled
def _score(pull: float, random: float, at_random: bool) -> float:
    """Violators score above 0. If they are too few, those nearest to violating come next."""
    if pull > 0.0:
        return random if at_random else pull
    return (pull - _TIE_BREAK * random) / (1.0 - pull)


@compiled
def _random_number(k: int, seed: int) -> float:
    """A repeatable number in (0, 1] that differs between variables and between seeds."""
    multiple = (k + 1.0) * (_INVERSE_GOLDEN_RATIO + _INVERSE_PLASTIC_RATIO * (seed % _SEEDS))
    return float(1.0 - (multiple - np.floor(multiple)))


@compiled
def _count_above(scores: Floats, start: int, stop: int, cutoff: float) -> int:
    count = 0
    for k in span(start, stop):
        count += scores[k] > cutoff
    return count


@compiled
def _cutoff(scores: Floats, start: int, stop: int, wanted: int) -> float:
    """A score that about `wanted` exceed. Bisecting ordinals finds even a tiny one."""
    violators = _count_above(scores, start, stop, 0.0)
    if abs(violators - wanted) <= _COUNT_TOLERANCE * wanted:
        return 0.0
    if violators > wanted:
        low, high = ordinal(_NEARLY_ZERO), ordinal(1.0)
    else:
        low, high = ordinal(_BELOW_ALL_ELIGIBLE), ordinal(-_NEARLY_ZERO)
    for _ in range(_MOST_BISECTIONS):
        middle = low + (high - low) // 2
        count = _count_above(scores, start, stop, from_ordinal(middle))
        if abs(count - wanted) <= _COUNT_TOLERANCE * wanted:
            return from_ordinal(middle)
        if count > wanted:
            low = middle
        else:
            high = middle
    return from_ordinal(high)


@compiled
def _places_of(marks: Ints) -> Ints:
    """Where the ones are among zeros and ones. It overwrites `marks`, and needs no branch."""
    count = 0
    for k in range(len(marks)):
        mark = marks[k]
        marks[np.uint64(count)] = k
        count += mark
    return marks[:count]


@compiled
def _strongest_pull(table: Floats, split: int) -> int:
    """The variable with the strongest pull, among those that have room to follow it."""
    best, mask = NOTHING, index_mask(table.shape[1])
    for start, stop in ((0, split), (split, table.shape[1])):
        b = group_offset(table, start, stop)[0]
        for k in span(start, stop):
            pull = table[RESIDUAL, k] - b
            has_room = table[BETA, k] != (table[UPPER, k] if pull > 0.0 else table[LOWER, k])
            best = max(best, ranked(abs(pull) if has_room else 0.0, k, mask))
    return index_of(best, mask)
