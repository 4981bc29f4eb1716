"""ν-SVR whose tube has closed to ε = 0.

Σα + Σα* is fixed by ν. If the fit needs less, the rest is added to both α and α* of some points.
The two cancel in f, but their rounding does not, and it can stand in the way of a certificate.
Without the surplus, the same model is the solution of ε-SVR with ε = 0.
"""

from dataclasses import replace

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.dual.problem import Problem
from svmviz.svm.dual.state import State

_MOST_SHARE_NEEDED = 0.95  # of Σα + Σα*. A smaller surplus is not worth a second polish.


def _coefficients(state: State) -> Floats:
    """α − α* for each point."""
    coefficients: Floats = state.beta.reshape(2, -1).sum(axis=0)
    return coefficients


def _alpha_budget(problem: Problem) -> float:
    return 2 * problem.totals[0]


def applies_to(state: State) -> bool:
    if not state.problem.settings.kind.finds_tube:
        return False
    needed = np.abs(_coefficients(state)).sum()
    return bool(needed < _MOST_SHARE_NEEDED * _alpha_budget(state.problem))


def without_tube(state: State) -> State:
    """The same f, with Σ(α − α*) = 0 as its only constraint and no surplus."""
    problem = state.problem
    closed = state.continued_on(replace(problem, split=problem.size, totals=(0.0,)))
    # Clipping to the bounds leaves each coefficient in α if it is positive, and in α* if not.
    closed.restart_at(closed.repair(np.tile(_coefficients(state), 2)))
    closed.note("closed tube")
    return closed


def keeps_to_nu(closed: State, problem: Problem) -> bool:
    """Whether a solution without a tube also solves the ν-SVR `problem`."""
    return bool(np.abs(closed.beta).sum() <= _alpha_budget(problem))
