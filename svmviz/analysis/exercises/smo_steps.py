"""The first steps of SMO in fractions, with the pairs that the Steps tab takes."""

from fractions import Fraction

from svmviz.analysis.exercises.exercise import Step
from svmviz.svm.exact.dual import Dual, Limit, Vector


def _room(dual: Dual, beta: Vector, k: int, direction: int) -> Limit:
    """How far βₖ can move up (+1) or down (−1)."""
    alpha = abs(beta[k])
    return dual.bound[k] - alpha if direction == dual.sign[k] else alpha


def _only_best(scores: dict[int, Fraction]) -> int | None:
    """None for a tie, which the solver's rounding could settle either way."""
    best = max(scores.values(), default=None)
    leaders = [k for k, score in scores.items() if score == best]
    return leaders[0] if len(leaders) == 1 else None


def _curvature(dual: Dual, i: int, j: int) -> Fraction:
    return dual.kernel[i][i] + dual.kernel[j][j] - 2 * dual.kernel[i][j]


def _pair(dual: Dual, beta: Vector, residuals: Vector) -> tuple[int, int] | None:
    """By the rule of `svm/solvers/smo.py`, which starts with the first positive point."""
    rising = {k: residuals[k] for k in dual.owner if _room(dual, beta, k, +1)}
    i = _only_best(rising) if any(beta) else dual.sign.index(+1)
    if i is None:
        return None
    gains = {
        k: (residuals[i] - residuals[k]) ** 2 / _curvature(dual, i, k)
        for k in dual.owner
        if _room(dual, beta, k, -1) and residuals[k] < residuals[i]
    }
    j = _only_best(gains)
    return None if j is None else (i, j)


def first_steps(dual: Dual, count: int) -> tuple[Step, ...] | None:
    """None if SMO ends sooner, or if a pair or b is open to choice, as textbooks differ there."""
    beta = [Fraction(0)] * len(dual.owner)
    residuals, steps = dual.target, []
    for _ in range(count):
        pair = _pair(dual, beta, residuals)
        if pair is None:
            return None
        i, j = pair
        ideal = (residuals[i] - residuals[j]) / _curvature(dual, i, j)
        step = Fraction(min(ideal, _room(dual, beta, i, +1), _room(dual, beta, j, -1)))
        beta[i] += step
        beta[j] -= step
        residuals = dual.residuals(dual.sums(beta))
        free = [k for k in dual.owner if 0 < abs(beta[k]) < dual.bound[k]]
        if len({residuals[k] for k in free}) != 1 or not {i, j}.intersection(free):
            return None
        steps.append(Step(i, j, [abs(each) for each in beta], residuals[free[0]]))
    return tuple(steps)
