"""Reaching a large C by way of smaller ones.

From α = 0 with a large C, each round throws its variables far out, and later rounds must bring most
of them back. But which α end on their bounds changes little from one C to the next. So a small C
sorts the points cheaply, and each later stage scales that solution up and corrects it.
"""

import math
from collections.abc import Iterator

import numpy as np

from svmviz.svm.dual.certificate import unit_of
from svmviz.svm.dual.state import State
from svmviz.svm.solvers.auto.decomposition import Decomposition

_LEAST_SIZE = 1000  # variables. A smaller problem is solved whole, and quickly at any C.
# In the first stage, an α at its bound lifts f at its own point above f at a typical one by this
# many times the size of f. SMO is still quick there.
_FIRST_REACH = 3.0
_LARGEST_FIRST_SHARE = 0.01  # of C. If the first stage is nearer than this, stages save nothing.
_RISE = 4.0  # the most that C grows in a stage. More means fewer stages, but more to correct.
_STAGE_TOLERANCE = 0.3  # of the size of f. The next stage would undo any finer work.


def _first_share(state: State) -> float:
    """The first stage's C, as a share of the problem's.

    b takes up whatever part of K is constant, so only distances in feature space count. Those from
    the first point stand for all.
    """
    diagonal = state.problem.diagonal
    squared_distances = diagonal + diagonal[0] - 2 * state.row(0)
    reach = float((squared_distances / 2 * state.problem.bound).mean())
    return _FIRST_REACH * unit_of(state) / reach if reach > 0 else math.inf


def applies_to(state: State) -> bool:
    settings = state.problem.settings
    if state.size <= _LEAST_SIZE or settings.solver != "auto" or settings.max_iter is not None:
        return False
    if state.beta.any():
        return False  # A warm start has sorted the points already, and a ν type's Σα cannot shrink.
    if state.space.explicit or state.space.wide:
        return False  # Very few variables will be free, or nearly all. Either way C matters little.
    if not state.problem.convex or not np.isfinite(state.problem.bound).all():
        return False
    return 0 < _first_share(state) < _LARGEST_FIRST_SHARE


class RisingCost:
    """Works on a copy with narrower bounds. Its α are feasible for the real problem throughout."""

    def __init__(self, state: State, step_limit: int) -> None:
        state.note("rising cost")
        self._state = state
        self._stage = state.copy()
        self._share = 1.0  # the stage's C, as a share of the problem's
        self._rounds = Decomposition(self._stage, may_pivot=True, step_limit=step_limit)

    @property
    def pivoting(self) -> bool:
        return self._rounds.pivoting

    def run(self) -> Iterator[float]:
        """Yield the stage's violation, and leave the state ready to be solved at its own C."""
        first = _first_share(self._state)
        stages = math.ceil(-math.log(first) / math.log(_RISE))
        tol = _STAGE_TOLERANCE * unit_of(self._state)
        self._scale_to(first)
        for next_share in np.geomspace(first, 1.0, stages + 1)[1:]:
            yield from self._rounds.run(tol)
            self._rounds.finish()
            if self._rounds.rounding > tol or self._is_mostly_free():
                break
            self._scale_to(next_share)
            # Scaling throws f off at all the free variables, which one Newton step puts right.
            self._rounds.switch_to_pivots()
        self.merge_progress()
        self.release()

    def _is_mostly_free(self) -> bool:
        """Then the bounds hardly shape the solution, and it does not grow in step with C."""
        free = len(self._stage.free)
        at_upper_bound = np.count_nonzero(self._stage.beta) - free
        return bool(at_upper_bound < free)

    def _scale_to(self, share: float) -> None:
        """Scale the bounds, α and f alike, which takes no kernel values."""
        stage, factor = self._stage, share / self._share
        on_bounds = [stage.beta == stage.lower, stage.beta == stage.upper]
        stage.lower[:] = share * self._state.lower
        stage.upper[:] = share * self._state.upper
        # Rounding must neither free a variable nor push one past its bound.
        scaled = np.clip(factor * stage.beta, stage.lower, stage.upper)
        stage.beta[:] = np.select(on_bounds, [stage.lower, stage.upper], scaled)
        target = stage.problem.target
        stage.residual[:] = target - factor * (target - stage.residual)
        self._share = share

    def merge_progress(self) -> None:
        self._rounds.merge_progress()
        state, stage = self._state, self._stage
        state.beta[:] = stage.beta
        state.residual[:] = stage.residual
        state.count_steps(stage.steps - state.steps)
        for strategy in stage.strategies:
            state.note(strategy)

    def release(self) -> None:
        self._rounds.release()
