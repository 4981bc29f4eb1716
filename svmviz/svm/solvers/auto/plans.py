"""Choosing the kind of working set for the next round. `Planner.next_plan` has all four."""

from typing import NamedTuple

import numpy as np

from svmviz.arrays import Ints, at_most
from svmviz.svm.dual.state import State, Subproblem
from svmviz.svm.dual.strategies import Strategy
from svmviz.svm.solvers.auto import working_set

LARGEST_WORKING_SET = 4500  # variables, whose kernel matrix then takes 162 MB

# The whole problem. Up to this size, rounds would cost more in Python than they save.
_SMALL_PROBLEM = 512
_SMALL_WARM_PROBLEM = 1024  # A warm start has little left to do.
# Each round computes the rows of the free variables again, so each of them lets a larger problem
# be solved whole. The dearer a kernel value is, the more it pays to keep them all.
_SIZE_PER_FREE_VARIABLE = 2
_FEATURES_PER_EXTRA_SIZE = 3
_WIDE_SIZE_PER_FREE_VARIABLE = 24

# Neighbourhoods. With fewer free variables, more features or a wider kernel, one exact solve of
# all the free variables is faster than many small ones.
_LEAST_FREE_FOR_NEIGHBOURHOODS = 1000
_MOST_FEATURES_FOR_NEIGHBOURHOODS = 5
_NARROW_MEAN_KERNEL_VALUE = 0.1
_NARROWNESS_SAMPLE = 64  # points from which that mean is estimated

# The worst violators. Data of many features pays for a working set's whole kernel matrix at once,
# so small sets are cheapest, until SMO has taken so many steps that it is evidently slow.
_WIDE_STEPS_PER_VARIABLE = 4
_LARGEST_WIDE_WHOLE = 2250
_LEAST_FREE_FOR_WORST_VIOLATORS = 512
_WORST_VIOLATORS = 800

# Random violators. More of them mean fewer rounds, but each step is slower. Their number is
# _VIOLATORS up to _REFERENCE_SIZE variables, and beyond that grows with a power of the size.
_VIOLATORS = 160
_REFERENCE_SIZE = 2000
_GROWTH_POWER = 0.6
_MOST_VIOLATORS_FOR_SIZE = 1000
_FREE_VARIABLES_PER_EXTRA_VIOLATOR = 3
_MOST_VIOLATORS = LARGEST_WORKING_SET // 2

# The share of the violation that a round leaves. Going further polishes variables that the next
# round will disturb, and stopping sooner wastes kernel rows.
_LEFT_BY_PIVOTS = 0.03
_LEFT_BY_SMO = 0.2
_LEFT_IN_WORST_VIOLATORS = 0.6


class Plan(NamedTuple):
    name: Strategy
    variables: Ints | None  # None for all of them
    share_to_leave: float


_WHOLE_PROBLEM = Plan("whole problem", None, 0.0)


class Planner:
    def __init__(self, state: State, may_pivot: bool) -> None:
        self._state = state
        self._may_pivot = may_pivot
        self._rounds = 0  # the seed of the random choices
        self._narrow: bool | None = None  # decided once, as a change of plan undoes much work

    def next_plan(self, block: Subproblem, pivoting: bool) -> Plan:
        self._rounds += 1
        table, split, seed = block.table, block.split, self._rounds
        free = working_set.count_free(table)

        if self._has_neighbourhoods(block, free):
            neighbours = working_set.neighbourhood(block.points, table, split, seed)
            return Plan("neighbourhood", neighbours, _LEFT_BY_PIVOTS)

        prefer_small_sets = block.space.wide and not pivoting and not self._smo_is_slow()
        largest_whole = _LARGEST_WIDE_WHOLE if prefer_small_sets else LARGEST_WORKING_SET
        if block.size <= min(largest_whole, self._size_worth_solving_whole(block, free)):
            return _WHOLE_PROBLEM

        if prefer_small_sets and free > _LEAST_FREE_FOR_WORST_VIOLATORS:
            worst = working_set.worst_violators(table, split, _WORST_VIOLATORS, seed)
            return Plan("worst violators", worst, _LEFT_IN_WORST_VIOLATORS)

        wanted = _violators_wanted(block.size, free)
        share = _LEFT_BY_PIVOTS if pivoting else _LEFT_BY_SMO
        if free + working_set.most_chosen(wanted) > LARGEST_WORKING_SET:  # They would not all fit.
            worst = working_set.worst_violators(table, split, wanted, seed)
            return Plan("worst violators", worst, share)
        chosen = working_set.free_and_random_violators(table, split, wanted, seed)
        return Plan("random violators", chosen, share)

    def _has_neighbourhoods(self, block: Subproblem, free: int) -> bool:
        if not self._may_pivot or free <= _LEAST_FREE_FOR_NEIGHBOURHOODS:
            return False
        if self._narrow is None:
            self._narrow = is_narrow(block)
        return self._narrow

    def _smo_is_slow(self) -> bool:
        return self._state.steps >= _WIDE_STEPS_PER_VARIABLE * self._state.size

    def _size_worth_solving_whole(self, block: Subproblem, free: int) -> int:
        if block.space.wide:
            per_free_variable = _WIDE_SIZE_PER_FREE_VARIABLE
        elif block.space.explicit:
            per_free_variable = _SIZE_PER_FREE_VARIABLE
        else:
            extra = len(block.points) // _FEATURES_PER_EXTRA_SIZE
            per_free_variable = _SIZE_PER_FREE_VARIABLE + extra
        small = _SMALL_WARM_PROBLEM if self._state.age else _SMALL_PROBLEM
        return small + per_free_variable * free


def _violators_wanted(size: int, free: int) -> int:
    growth = max(1.0, size / _REFERENCE_SIZE) ** _GROWTH_POWER
    for_size = min(int(_VIOLATORS * growth), _MOST_VIOLATORS_FOR_SIZE)
    return min(for_size + free // _FREE_VARIABLES_PER_EXTRA_VIOLATOR, _MOST_VIOLATORS)


def is_narrow(block: Subproblem) -> bool:
    """Whether the kernel ties each free variable to only a few neighbours."""
    if not block.space.kernel.local or len(block.points) > _MOST_FEATURES_FOR_NEIGHBOURHOODS:
        return False
    free = block.free
    sample = block.points.take(at_most(free, _NARROWNESS_SAMPLE), 1)
    equal_weights = np.full(len(free), 1 / len(free))
    mean_kernel_values = np.zeros(sample.shape[1])
    block.space.add_sum(sample, block.points.take(free, 1), equal_weights, mean_kernel_values)
    return bool(mean_kernel_values.mean() <= _NARROW_MEAN_KERNEL_VALUE)
