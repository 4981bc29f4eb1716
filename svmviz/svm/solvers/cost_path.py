"""One dual problem solved for a rising series of C, on a kernel matrix that is worked out once.

A search needs only β and b at each C, to LIBSVM's tolerance. So this leaves out the certificate
and the bounded memory of `train`, and each solution starts from the one before.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.dual.problem import Problem
from svmviz.svm.dual.table import (
    BETA,
    DIAGONAL,
    LOWER,
    RESIDUAL,
    UPPER,
    group_offset,
    worst_violator,
)
from svmviz.svm.kernels.cache import RowCache, empty_slots, mark_all_present
from svmviz.svm.numerics.jit import compiled
from svmviz.svm.settings import LIBSVM_TOL, Settings
from svmviz.svm.solvers import active_set, shrunk, smo

_STEPS_ON_THE_WHOLE = 500  # between two looks at which variables are still in play
_STEPS_EACH = 30  # SMO steps for each variable of a part, after which it is taken to zigzag
_STEPS_BETWEEN_CHECKS = 5000  # a few milliseconds, after which Stop is heard
_PIVOTS_EACH = 4  # for each variable of a part. Most need one at most.
_MOST_ROUNDS = 2000  # A problem that needs more is beyond the precision of its matrix.


def suits(settings: Settings) -> bool:
    """Whether β = 0 is feasible, and K is scaled so well that it needs no safeguard of `train`."""
    if not settings.is_svm or "nu" in settings.parameters or settings.hard:
        return False
    return settings.kernel_function.local and settings.kernel_function.convex


@compiled
def _raise_bounds(table: Floats, target: Floats, growth: float) -> None:
    """A multiplier at C usually stays at C, so if there is one, all grow along with the bounds."""
    any_at_bound = False
    for k in range(table.shape[1]):
        any_at_bound |= table[BETA, k] == table[LOWER, k] + table[UPPER, k]
    for k in range(table.shape[1]):
        table[LOWER, k] *= growth
        table[UPPER, k] *= growth
        if any_at_bound:
            table[BETA, k] *= growth
            table[RESIDUAL, k] = target[k] - growth * (target[k] - table[RESIDUAL, k])


class _Path:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._kernel = problem.space.formula, problem.points
        self._cache = RowCache(problem.space, problem.points, math.inf, distinct=len(problem.y))
        self._cache.fetch_all(on_all_cores=False)  # The search uses every core already.
        self.table = np.zeros((DIAGONAL + 1, problem.size))
        self.table[RESIDUAL] = problem.target
        self.table[LOWER] = np.minimum(problem.sign * problem.bound, 0.0)
        self.table[UPPER] = np.maximum(problem.sign * problem.bound, 0.0)
        self.table[DIAGONAL] = problem.diagonal

    def solve(self) -> bool:
        """Whether the tolerance was reached."""
        table, size = self.table, self._problem.size
        whole = (*self._kernel, table, size, self._cache.rows, self._cache.slots, LIBSVM_TOL)
        for _ in range(_MOST_ROUNDS):
            if smo.run(*whole, _STEPS_ON_THE_WHOLE) < _STEPS_ON_THE_WHOLE:
                return True
            interrupts.check()
            chosen = shrunk.in_play(table)
            if 0 < len(chosen) <= max(shrunk.MOST_SHARE_IN_PLAY * size, _STEPS_ON_THE_WHOLE):
                self._solve_part(chosen)
        return False

    def _solve_part(self, chosen: Ints) -> None:
        """Steps on a few variables are cheap, and their matrix stays in the processor's cache."""
        size = len(chosen)
        table = self.table.take(chosen, axis=1)
        slots = empty_slots(size)
        mark_all_present(slots, size)
        part = (*self._kernel, table, size, self._cache.block(chosen, chosen), slots)
        steps_left = _STEPS_EACH * size
        while steps_left > 0 and worst_violator(table, size)[1] > LIBSVM_TOL:
            steps_left -= smo.run(*part, LIBSVM_TOL, min(steps_left, _STEPS_BETWEEN_CHECKS))
            interrupts.check()
        if steps_left == 0:
            factor = np.empty((size + 1, size + 1))
            active_set.run(*part, factor, LIBSVM_TOL, _PIVOTS_EACH * size)
        changes = table[BETA] - self.table[BETA, chosen]
        moved = changes.nonzero()[0]
        self.table[RESIDUAL] -= self._cache.weighted_sum(chosen[moved], changes[moved])
        self.table[BETA, chosen] = table[BETA]


def solutions(problem: Problem, costs: Sequence[float]) -> Iterator[tuple[Floats, float] | None]:
    """For each C, every point's coefficient in f, and b. None where no solution was found.

    The problem is set up for the first of `costs`, with settings for which `suits` holds.
    """
    path, last_cost = _Path(problem), costs[0]
    for cost in costs:
        _raise_bounds(path.table, problem.target, cost / last_cost)
        last_cost = cost
        if path.solve():
            offset, _, _ = group_offset(path.table, 0, problem.size)
            coefficients = np.asarray(np.bincount(problem.owner, path.table[BETA]), float)
            yield coefficients, offset + problem.level
        else:
            yield None
