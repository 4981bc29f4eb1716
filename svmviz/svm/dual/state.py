"""A feasible point of the dual with its gradient: what every solver reads and improves."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from svmviz.arrays import EPS, Floats, Ints
from svmviz.svm.dual.problem import Problem
from svmviz.svm.dual.strategies import Strategy
from svmviz.svm.dual.table import BETA, DIAGONAL, LOWER, RESIDUAL, UPPER, worst_violator
from svmviz.svm.kernels.source import CachedSpace
from svmviz.svm.kernels.space import Space
from svmviz.svm.numerics.jit import compiled, compiled_sum
from svmviz.svm.numerics.simd import span

_NEGLIGIBLE_W = 1e-10  # A component of w that is so small a share of its own terms is 0.
_FEW_TO_SORT = 16  # variables, which are enough for the repair after a small edit


class Iteration(NamedTuple):
    """One line of a solver's log, in the terms of the dual as maximised."""

    step: int
    primal: float
    dual: float
    gap: float


@compiled_sum
def sizes_of(table: Floats) -> tuple[float, float]:
    """Σα, and Σα‖φ(x)‖."""
    total, magnitude = 0.0, 0.0
    for k in range(table.shape[1]):
        total += abs(table[BETA, k])
        magnitude += abs(table[BETA, k]) * np.sqrt(abs(table[DIAGONAL, k]))
    return total, magnitude


@compiled
def rounding_of(table: Floats) -> float:
    total, magnitude = sizes_of(table)
    return EPS * magnitude * (magnitude / total) if total else 0.0


@compiled
def _zero_table(sign: Floats, bound: Floats, target: Floats, diagonal: Floats) -> Floats:
    table = np.empty((5, len(sign)))
    for k in range(len(sign)):
        edge = sign[k] * bound[k]
        table[BETA, k], table[RESIDUAL, k] = 0.0, target[k]
        table[LOWER, k], table[UPPER, k] = min(edge, 0.0), max(edge, 0.0)
        table[DIAGONAL, k] = diagonal[k]
    return table


@compiled
def terms(points: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The points (columns) whose weight is not 0, and those weights."""
    count = 0
    for weight in weights:
        count += weight != 0.0
    kept_points = np.empty((len(points), count))
    kept_weights = np.empty(count)
    place = 0
    for k in span(0, len(weights) if count else 0):
        if weights[k] != 0.0:
            for feature in range(len(points)):
                kept_points[feature, place] = points[feature, k]
            kept_weights[place] = weights[k]
            place += 1
    return kept_points, kept_weights


@compiled
def _clip(table: Floats, beta: Floats, start: int, stop: int) -> tuple[float, float]:
    """Move β into the box. Returns Σβ, with the rounding of each addition put back, and Σα."""
    total, rounded_off, alpha_sum = 0.0, 0.0, 0.0
    for k in span(start, stop):
        value = min(max(beta[k], table[LOWER, k]), table[UPPER, k])
        beta[k] = value
        alpha_sum += abs(value)
        # Knuth's two-sum, which finds the exact error of an addition.
        before = total
        total += value
        added = total - before
        rounded_off += (before - (total - added)) + (value - added)
    return total + rounded_off, alpha_sum


@dataclass(eq=False)
class Subproblem:
    """Some variables, packed together. `table` has the rows that `smo` names.

    A kernel sum can be interrupted, so each change works out its sum first and writes afterwards.
    """

    space: Space
    points: Floats
    table: Floats
    split: int
    size: int = field(init=False)  # the number of variables

    def __post_init__(self) -> None:
        self.size = self.table.shape[1]

    @property
    def beta(self) -> Floats:
        return self.table[BETA]  # type: ignore[no-any-return]

    @property
    def residual(self) -> Floats:
        return self.table[RESIDUAL]  # type: ignore[no-any-return]

    @property
    def lower(self) -> Floats:
        return self.table[LOWER]  # type: ignore[no-any-return]

    @property
    def upper(self) -> Floats:
        return self.table[UPPER]  # type: ignore[no-any-return]

    @property
    def free(self) -> Ints:
        """The places of the variables that lie between their bounds."""
        return np.flatnonzero((self.lower < self.beta) & (self.beta < self.upper))

    def violation(self) -> float:
        return worst_violator(self.table, self.split)[1]

    def rounding(self) -> float:
        """About how far rounding alone can move a support vector's residual."""
        return rounding_of(self.table)

    def magnitude(self) -> float:
        """Σα‖φ(x)‖. Times a point's own ‖φ(x)‖, it bounds the sizes of the terms of f there."""
        return sizes_of(self.table)[1]

    def row(self, i: int) -> Floats:
        """K between variable i and each variable."""
        return self.space.matrix(self.points, self.points.take([i], 1))[0]  # type: ignore[no-any-return]

    def part(self, chosen: Ints) -> "Subproblem":
        """A copy of the variables at the sorted places `chosen`."""
        split = len(chosen) if self.split == self.size else int(chosen.searchsorted(self.split))
        return Subproblem(
            self.space, self.points.take(chosen, 1), self.table.take(chosen, 1), split
        )

    def assign(self, chosen: Ints, beta: Floats) -> None:
        """Set some variables, and patch every residual with the kernel rows of those that moved."""
        self.add_terms(self.points.take(chosen, 1), self.beta[chosen] - beta)
        self.beta[chosen] = beta

    def assign_all(self, beta: Floats) -> None:
        self.add_terms(self.points, self.beta - beta)
        self.beta[:] = beta

    @property
    def distinct(self) -> int:
        """How many variables it takes before their points repeat."""
        return self.size

    def add_terms(self, others: Floats, weights: Floats) -> None:
        """Add Σ weights·K(others, ·) to the residuals."""
        others, weights = terms(others, weights)
        if len(weights):
            residual = self.residual
            residual += self._kernel_sums(others, weights)

    def _kernel_sums(self, others: Floats, weights: Floats) -> Floats:
        """Σ weights·K(others, ·) at each variable."""
        distinct = self.distinct
        sums = np.zeros(distinct)
        if distinct == self.size:
            self.space.add_sum(self.points, others, weights, sums)
            return sums
        self.space.add_sum(self.points[:, :distinct].copy(), others, weights, sums)
        return np.tile(sums, self.size // distinct)


@dataclass(eq=False)
class State(Subproblem):
    """All the variables of a problem, with a record of how they were reached."""

    problem: Problem
    age: int = 0  # warm starts since the residuals were last computed afresh
    own_offsets: tuple[float, ...] = ()  # each group's b, from a solver that keeps its own
    log: list[Iteration] = field(default_factory=list)  # of the QP solver
    strategies: set[Strategy] = field(default_factory=set)  # those that have been used
    _steps: int = 0

    @staticmethod
    def zero(problem: Problem, age: int = 0) -> "State":
        """β = 0, which `repair` makes feasible for the types where it is not."""
        table = _zero_table(problem.sign, problem.bound, problem.target, problem.diagonal)
        return State(problem.space, problem.points, table, problem.split, problem, age)

    @property
    def distinct(self) -> int:
        return len(self.problem.x)

    @property
    def steps(self) -> int:
        """The SMO steps and pivots made, or for the QP solver its iterations."""
        return self.log[-1].step if self.log else self._steps

    def count_steps(self, count: int) -> None:
        self._steps += count

    def note(self, strategy: Strategy) -> None:
        self.strategies.add(strategy)

    def log_iteration(self, iteration: Iteration) -> None:
        self.log.append(iteration)

    def use_offsets(self, offsets: tuple[float, ...]) -> None:
        """Take a solver's own b for each group. With none, b follows from the residuals."""
        self.own_offsets = offsets

    def copy(self) -> "State":
        return replace(
            self, table=self.table.copy(), log=list(self.log), strategies=set(self.strategies)
        )

    def continued_on(self, problem: Problem) -> "State":
        """A copy for a problem that differs only in its groups and their sums."""
        return replace(self.copy(), problem=problem, split=problem.split)

    def out_of_cache(self) -> "State":
        """The same on the points themselves, if it is on their numbers. It keeps no cache alive."""
        if not isinstance(self.space, CachedSpace):
            return self
        space, points = self.space.cache.space, self.space.points_of(self.points)
        problem = replace(self.problem, space=space, points=points)
        return replace(self, space=space, points=points, problem=problem)

    def restart_at(self, beta: Floats) -> None:
        """Set β, and compute the residuals afresh, free of the rounding that patches gather."""
        self.residual[:] = self.problem.target - self._kernel_sums(*terms(self.points, beta))
        self.beta[:] = beta
        self.age = 0

    def refresh_at(self, chosen: Ints) -> None:
        """Compute afresh the residuals of a few variables."""
        fresh = self.problem.target[chosen]
        self.space.add_sum(self.points.take(chosen, 1), *terms(self.points, -self.beta), fresh)
        self.residual[chosen] = fresh

    def w_vanishes(self) -> bool:
        """Whether w is 0 in every explicit feature, beside that feature's own terms."""
        if not self.space.explicit:
            return False
        sizes = np.abs(self.points) @ np.abs(self.beta)
        return bool((np.abs(self.points @ self.beta) <= _NEGLIGIBLE_W * sizes).all())

    def repair(self, beta: Floats) -> Floats:
        """Make β feasible: clip it to the box, then restore each group's sum with few changes."""
        beta = beta.copy()
        for group, total in zip(self.problem.groups, self.problem.totals, strict=True):
            found, alpha_sum = _clip(self.table, beta, group.start, group.stop)
            rounding = 4 * EPS * (alpha_sum + abs(total))
            if abs(total - found) > rounding:
                self._restore_sum(beta[group], group, total, total - found, rounding)
        return beta

    def _restore_sum(
        self, values: Floats, group: slice, total: float, missing: float, rounding: float
    ) -> None:
        """Move one of a group's `values` after another to its bound, until they sum to `total`.

        The variables that the residuals favour go first, which makes this a good step in itself.
        """
        direction = np.sign(missing)
        bound = (self.upper if direction > 0 else self.lower)[group]
        room = np.abs(bound - values)
        movable = (values != bound).nonzero()[0]
        pull = direction * self.residual[group][movable]
        order = movable[_by_falling_pull(pull, room[movable], abs(missing))]

        count = int(room[order].cumsum().searchsorted(abs(missing) + rounding, "right"))
        all_the_way = order[:count]
        values[all_the_way] = bound[all_the_way]
        rest = total - values.sum()
        if count < len(order) and direction * rest > rounding:
            values[order[count]] += rest


def _by_falling_pull(pull: Floats, room: Floats, needed: float) -> Ints:
    """Places in order of falling pull. It sorts only the first few if their room is ample."""
    if len(pull) > _FEW_TO_SORT:
        best = np.argpartition(-pull, _FEW_TO_SORT)[:_FEW_TO_SORT]
        if room[best].sum() > 2 * needed:
            return best[np.argsort(-pull[best])]
    return np.argsort(-pull)
