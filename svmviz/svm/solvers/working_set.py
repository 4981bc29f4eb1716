"""Choosing the variables that a round works on."""

import numpy as np

from svmviz.arrays import Floats, Ints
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
from svmviz.svm.solvers.smo import BETA, LOWER, RESIDUAL, UPPER, extremes, offset

_FREE_NEIGHBOURS, _MOST_NEIGHBOURS, _STRANGERS = 180, 2000, 100


@compiled
def _is_free(table: Floats, k: int) -> bool:
    return bool((table[LOWER, k] < table[BETA, k]) & (table[BETA, k] < table[UPPER, k]))


@compiled
def count_free(table: Floats) -> int:
    count = 0
    for k in range(table.shape[1]):
        count += _is_free(table, k)
    return count


@compiled
def _luck(k: int, seed: int) -> float:
    """A repeatable number in (0, 1] that differs between variables and between rounds."""
    turns = (k + 1.0) * (0.6180339887498949 + 0.7548776662466927 * (seed % 997))
    return float(1.0 - (turns - np.floor(turns)))


@compiled
def _cutoff(scores: Floats, start: int, stop: int, wanted: int) -> float:
    """A score that about `wanted` exceed. Scores lie in [−1, 1], with −2 for the ineligible."""
    low, high = ordinal(1e-30), ordinal(1.0)
    for attempt in range(48):
        middle = 0.0 if attempt == 0 else from_ordinal(low + (high - low) // 2)
        count = 0
        for k in span(start, stop):
            count += scores[k] > middle
        if 0.8 * wanted <= count <= 1.2 * wanted:
            return middle
        if attempt == 0:
            if count < wanted:
                low, high = ordinal(-1.5), ordinal(-1e-30)
        elif count > wanted:
            low = ordinal(middle)
        else:
            high = ordinal(middle)
    return from_ordinal(high)


@compiled
def choose(table: Floats, split: int, wanted: int, most_free: int, seed: int) -> Ints:
    """The free variables, if they are few enough, and about `wanted` that would like to move.

    Beside the worst violator, those are drawn by lot: the next worst tend to lie side by side,
    where one step cures them all. If violators are few, those nearest to violating fill up.
    With too many free variables the points are far apart in feature space, and the worst are best.
    """
    n = table.shape[1]
    chosen, scores = np.empty(n, np.int64), np.empty(n)
    mask = index_mask(n)
    with_free = count_free(table) <= most_free
    for k in range(n):
        chosen[k] = with_free & _is_free(table, k)
    share = wanted // (2 if split == n else 4)
    for start, stop in ((0, split), (split, n)):
        _, high, low = extremes(table, start, stop)
        if not -np.inf < high - low < np.inf:
            continue
        level = min(max(offset(table, start, stop)[0], low), high)
        spread = abs(high - low) + 1e-300
        for bound, sign in ((UPPER, 1.0), (LOWER, -1.0)):
            for k in span(start, stop):
                pull, luck = sign * (table[RESIDUAL, k] - level) / spread, _luck(k, seed)
                score = (
                    (luck if with_free else pull)
                    if pull > 0.0
                    else (pull - 1e-9 * luck) / (1.0 - pull)
                )
                can = (table[BETA, k] != table[bound, k]) & (chosen[k] == 0)
                scores[k] = score if can else -2.0
            cutoff, first = _cutoff(scores, start, stop, share), NOTHING
            for k in span(start, stop):
                chosen[k] |= scores[k] > cutoff
                can = table[BETA, k] != table[bound, k]
                first = max(first, ranked(sign * table[RESIDUAL, k] if can else -np.inf, k, mask))
            chosen[index_of(first, mask)] = 1
    return _marked(chosen)


@compiled
def _marked(marks: Ints) -> Ints:
    count = 0
    for k in range(len(marks)):
        mark = marks[k]
        marks[np.uint64(count)] = k
        count += mark
    return marks[:count]


@compiled
def unsettled(table: Floats, split: int) -> Ints:
    """All but the variables that press against a bound harder than any pair pulls."""
    n = table.shape[1]
    kept = np.empty(n, np.int64)
    for start, stop in ((0, split), (split, n)):
        _, high, low = extremes(table, start, stop)
        for k in span(start, stop):
            rises = (table[BETA, k] < table[UPPER, k]) & (table[RESIDUAL, k] >= low)
            falls = (table[BETA, k] > table[LOWER, k]) & (table[RESIDUAL, k] <= high)
            kept[k] = rises | falls
    return _marked(kept)


@compiled
def _most_pulled(table: Floats, split: int) -> int:
    """The variable that can move and whose residual is furthest from its group's offset."""
    best, mask = NOTHING, index_mask(table.shape[1])
    for start, stop in ((0, split), (split, table.shape[1])):
        level = offset(table, start, stop)[0]
        for k in span(start, stop):
            pull = table[RESIDUAL, k] - level
            can = table[BETA, k] != (table[UPPER, k] if pull > 0.0 else table[LOWER, k])
            best = max(best, ranked(abs(pull) if can else 0.0, k, mask))
    return index_of(best, mask)


def neighbourhood(points: Floats, table: Floats, split: int, seed: int) -> Ints:
    """The variables around the worst violator, for a kernel so narrow that they hardly feel others.

    SMO crawls because neighbours are nearly dependent, which pivots on a small patch cure. The
    worst violators from elsewhere join in, so that α can flow between patches.
    """
    restless = unsettled(table, split)
    offsets = points.take(restless, 1) - points[:, _most_pulled(table, split), None]
    count = min(_FREE_NEIGHBOURS * len(restless) // count_free(table), _MOST_NEIGHBOURS)
    nearest = np.einsum("ij,ij->j", offsets, offsets).argpartition(count)[:count]
    return np.union1d(restless[nearest], choose(table, split, _STRANGERS, 0, seed))
