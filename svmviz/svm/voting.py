"""One-vs-one voting. `values` has a row for each pair (0, 1), (0, 2), … (1, 2), …"""

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.numerics.jit import compiled, compiled_long

_BLOCK = 256


@compiled
def _tally(
    values: Floats, start: int, count: int, scores: Floats, sums: Floats, closest: Floats
) -> None:
    """Score each class: its votes, plus under half a vote that grows with its summed values."""
    classes, pair = len(scores), 0
    for c in range(classes):
        for k in range(count):
            scores[c, k], sums[c, k], closest[c, k] = 0.0, 0.0, np.inf
    for negative in range(classes):
        for positive in range(negative + 1, classes):
            row = values[pair, start:]
            for c, sign in ((negative, -1.0), (positive, 1.0)):
                score, total, least = scores[c], sums[c], closest[c]
                for k in range(count):
                    score[k] += (row[k] > 0.0) == (sign > 0.0)
                    total[k] += sign * row[k]
                    least[k] = abs(row[k]) if abs(row[k]) < least[k] else least[k]
            pair += 1
    for c in range(classes):
        for k in range(count):
            scores[c, k] += sums[c, k] / (3.0 * (abs(sums[c, k]) + 1.0))


def class_scores(values: Floats, classes: int) -> Floats:
    """A row for each class. The highest score wins, so the sums only break ties."""
    scores, sums, closest = np.empty((3, classes, values.shape[1]))
    _tally(values, 0, values.shape[1], scores, sums, closest)
    return scores


@compiled_long
def elect(values: Floats, classes: int) -> tuple[Ints, Floats]:
    """The winners, and how clearly each won: a value of f that falls to 0 at the border."""
    n = values.shape[1]
    winners, leads = np.empty(n, np.int64), np.empty(n)
    scores = np.empty((classes, _BLOCK))
    sums = np.empty((classes, _BLOCK))
    closest = np.empty((classes, _BLOCK))
    for start in range(0, n, _BLOCK):
        count = min(_BLOCK, n - start)
        _tally(values, start, count, scores, sums, closest)
        for k in range(count):
            best = 0
            for c in range(1, classes):
                best = c if scores[c, k] > scores[best, k] else best
            lead = closest[best, k]
            if scores[best, k] < classes - 1.5:  # It lost a duel, so it may be tied on votes.
                for c in range(classes):
                    if c != best and np.rint(scores[c, k]) == np.rint(scores[best, k]):
                        lead = min(lead, closest[c, k], sums[best, k] - sums[c, k])
            winners[start + k], leads[start + k] = best, lead
    return winners, leads
