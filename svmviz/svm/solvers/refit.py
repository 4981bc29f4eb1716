"""Solving a dual problem again without one of its points.

The point stays in the problem with both its bounds at 0. So every refit can share the same kernel
rows, and the point's own residual gives f there. Each starts from the solution with all the
points, which is only a few steps away.
"""

import math

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.dual.machine import KernelSum, Machine
from svmviz.svm.dual.problem import Problem
from svmviz.svm.dual.state import State, terms
from svmviz.svm.dual.table import LOWER, UPPER, group_offset
from svmviz.svm.kernels.cache import RowCache
from svmviz.svm.solvers import active_set, smo

# Both are shares of f's natural size. A refit stops at this violation of the KKT conditions.
_TOLERANCE = 1e-7
_MOST_ROUNDING = 1e-8  # A problem with more needs the safeguards of `train`.
_LEAST_ROOM = 1e-9  # of the largest α. An α nearer than this to its bound may belong on it.
_MOST_VARIABLES = 4000  # All their kernel rows would take 128 MB.
_PIVOTS_EACH = 2  # for each variable, after which the refit is given up
# Pivots first factor the free variables' matrix. This many SMO steps for each of its cells take
# about as long, and often finish the job where many variables are free.
_STEPS_PER_CELL = 0.1
_MOST_STEPS = 20_000  # some tens of milliseconds, during which Stop is not heard


def suits(machine: Machine) -> bool:
    """Whether Σβ = 0 is its only equality, and it is small and well enough scaled."""
    state = machine.state
    if state.problem.totals != (0.0,) or state.size > _MOST_VARIABLES:
        return False
    return state.space.compiled and machine.rounding <= _MOST_ROUNDING * machine.unit


def _is_barely_free(state: State) -> bool:
    """Whether only rounding keeps the free variables off their bounds.

    They would pin b to one end of its interval, where it should be in the middle.
    """
    free = state.free
    if not len(free):
        return False
    beta = state.beta[free]
    room = np.minimum(state.upper[free] - beta, beta - state.lower[free])
    return bool(room.max() < _LEAST_ROOM * np.abs(state.beta).max())


class Refits:
    """The refits of one machine, for which `suits` holds."""

    def __init__(self, machine: Machine) -> None:
        self._whole = machine.state
        self._start = machine.state
        size = machine.state.size
        self._tolerance = _TOLERANCE * machine.unit
        self._cache = RowCache(machine.state.space, machine.state.points, math.inf)
        self._factor = np.empty((size + 1, size + 1))
        self._steps = min(_MOST_STEPS, int(_STEPS_PER_CELL * len(machine.state.free) ** 2))

    def change_problem(self, problem: Problem) -> None:
        """Go on with the same points in other units, or with another γ or other weights."""
        whole = self._whole
        beta = whole.beta.copy()
        at_bound = np.abs(beta) == whole.problem.bound
        beta[at_bound] = (problem.sign * problem.bound)[at_bound]
        self._start = State.zero(problem)
        self._start.restart_at(beta)
        self._cache.clear(problem.space, problem.points)

    def value_without(self, point: int) -> float:
        """f at that point, from the model of all the others. NaN if that was not solved."""
        state = self._start.copy()
        variables = np.flatnonzero(state.problem.owner == point)
        state.table[LOWER, variables] = 0.0
        state.table[UPPER, variables] = 0.0
        offset = self._solve(state)
        kernel_sum = state.problem.target[variables[0]] - state.residual[variables[0]]
        return float(kernel_sum + offset)

    def value_at(self, x: Floats) -> float:
        """The same for a point x that the machine does not train on, as it is of a third class."""
        state = self._start.copy()
        offset = self._solve(state)
        function = KernelSum(state.space, *terms(state.points, state.beta), offset)
        return float(function(x[np.newaxis])[0])

    def _solve(self, state: State) -> float:
        """Take the state to its optimum. Returns b, or NaN if it is in doubt."""
        state.assign_all(state.repair(state.beta))
        cache = self._cache
        work = state.space.formula, state.points, state.table, state.size, cache.rows, cache.slots
        smo.run(*work, self._tolerance, self._steps)
        if state.violation() > self._tolerance:
            active_set.run(*work, self._factor, self._tolerance, _PIVOTS_EACH * state.size)
        if not state.violation() <= self._tolerance or _is_barely_free(state):
            return math.nan
        offset, _, _ = group_offset(state.table, 0, state.size)
        return offset + state.problem.level
