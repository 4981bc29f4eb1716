"""A feasible point of the dual with its gradient: what every solver reads and improves."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from svmviz.arrays import EPS, Floats, Ints
from svmviz.svm import smo
from svmviz.svm.jit import compiled_sum
from svmviz.svm.problem import Problem
from svmviz.svm.space import Space


class Iteration(NamedTuple):
    """One line of a solver's log, in the terms of the dual as maximised."""

    step: int
    primal: float
    dual: float
    gap: float


@compiled_sum
def _sizes(table: Floats) -> tuple[float, float]:
    """Σα, and Σα‖φ(x)‖."""
    total, magnitude = 0.0, 0.0
    for k in range(table.shape[1]):
        total += abs(table[smo.BETA, k])
        magnitude += abs(table[smo.BETA, k]) * np.sqrt(abs(table[smo.DIAGONAL, k]))
    return total, magnitude


@dataclass(eq=False)
class Block:
    """Some variables, packed together. `table` has the rows that `smo` names."""

    space: Space
    points: Floats
    table: Floats
    split: int

    @property
    def beta(self) -> Floats:
        return self.table[smo.BETA]  # type: ignore[no-any-return]

    @property
    def residual(self) -> Floats:
        return self.table[smo.RESIDUAL]  # type: ignore[no-any-return]

    @property
    def lower(self) -> Floats:
        return self.table[smo.LOWER]  # type: ignore[no-any-return]

    @property
    def upper(self) -> Floats:
        return self.table[smo.UPPER]  # type: ignore[no-any-return]

    @property
    def size(self) -> int:
        return int(self.table.shape[1])

    def violation(self) -> float:
        return smo.worst_violator(self.table, self.split)[1]

    def rounding(self) -> float:
        """About how far rounding alone can move a support vector's residual."""
        total, magnitude = _sizes(self.table)
        return EPS * magnitude * (magnitude / total) if total else 0.0

    def magnitude(self) -> float:
        """Σα‖φ(x)‖. Times a point's own ‖φ(x)‖, it bounds the sizes of the terms of f there."""
        return _sizes(self.table)[1]

    def row(self, i: int) -> Floats:
        """K between variable i and each variable."""
        return self.space.matrix(self.points, self.points.take([i], 1))[0]  # type: ignore[no-any-return]

    def part(self, chosen: Ints) -> "Block":
        """A copy of the variables at the sorted places `chosen`."""
        split = len(chosen) if self.split == self.size else int(chosen.searchsorted(self.split))
        return Block(self.space, self.points.take(chosen, 1), self.table.take(chosen, 1), split)

    def assign(self, chosen: Ints, beta: Floats) -> None:
        """Set some variables, and patch every residual with the kernel rows of those that moved."""
        fall = self.beta[chosen] - beta
        moved = fall.nonzero()[0]
        self.beta[chosen] = beta
        if len(moved):
            self.add_terms(self.points.take(chosen[moved], 1), fall[moved])

    @property
    def distinct(self) -> int:
        """How many variables it takes before their points repeat."""
        return self.size

    def add_terms(self, others: Floats, weights: Floats) -> None:
        """Add Σ weights·K(others, ·) to the residuals."""
        if self.distinct == self.size:
            self.space.add_sum(self.points, others, weights, self.residual)
        else:
            once = np.zeros(self.distinct)
            self.space.add_sum(self.points[:, : self.distinct].copy(), others, weights, once)
            self.residual.reshape(-1, self.distinct)[:] += once


@dataclass(eq=False)
class State(Block):
    problem: Problem
    steps: int = 0
    age: int = 0  # warm starts since the residuals were last computed afresh
    own_offsets: tuple[float, ...] = ()  # each group's b, from a solver that keeps its own
    log: list[Iteration] = field(default_factory=list)

    @staticmethod
    def zero(problem: Problem) -> "State":
        """β = 0, which `repair` makes feasible for the types where it is not."""
        table = np.zeros((5, problem.size))
        edge = problem.sign * problem.bound
        np.minimum(edge, 0.0, out=table[smo.LOWER])
        np.maximum(edge, 0.0, out=table[smo.UPPER])
        table[smo.RESIDUAL], table[smo.DIAGONAL] = problem.target, problem.diagonal
        return State(problem.space, problem.points, table, problem.split, problem)

    @property
    def distinct(self) -> int:
        return len(self.problem.x)

    def copy(self) -> "State":
        return State(
            self.space, self.points, self.table.copy(), self.split, self.problem,
            self.steps, self.age, self.own_offsets, list(self.log),
        )  # fmt: skip

    def refresh(self) -> None:
        """Compute the residuals afresh, free of the rounding that patches gather."""
        support = self.beta.nonzero()[0]
        self.residual[:] = self.problem.target
        self.add_terms(self.points.take(support, 1), -self.beta[support])
        self.age = 0

    def w_vanishes(self) -> bool:
        """Whether w is 0 in every explicit feature, beside that feature's own terms."""
        if not self.space.explicit:
            return False
        sizes = np.abs(self.points) @ np.abs(self.beta)
        return bool((np.abs(self.points @ self.beta) <= 1e-10 * sizes).all())

    def repair(self, beta: Floats) -> Floats:
        """Make β feasible: clip it to the box, then restore each group's sum with few changes.

        The variables that the residuals favour go first, which makes this a good step in itself.
        """
        beta = np.minimum(np.maximum(beta, self.lower), self.upper)
        for group, total in zip(self.problem.groups, self.problem.totals, strict=True):
            values = beta[group]
            missing = total - values.sum()
            noise = 4 * EPS * (np.abs(values).sum() + abs(total))
            if abs(missing) <= noise:
                continue
            way = np.sign(missing)
            edge = (self.upper if way > 0 else self.lower)[group]
            movable = (values != edge).nonzero()[0]
            order = movable[
                _keenest_first(
                    way * self.residual[group][movable],
                    np.abs(edge - values)[movable],
                    abs(missing),
                )
            ]
            filled = np.abs(edge[order] - values[order]).cumsum()
            whole = int(filled.searchsorted(abs(missing) + noise, "right"))
            values[order[:whole]] = edge[order[:whole]]
            rest = total - values.sum()
            if whole < len(order) and way * rest > noise:
                values[order[whole]] += rest
        return beta


def _keenest_first(pull: Floats, room: Floats, needed: float) -> Ints:
    """Places by falling pull. Sorts only the first few if their room is enough."""
    few = 16
    if len(pull) > few:
        best = np.argpartition(-pull, few)[:few]
        if room[best].sum() > 2 * needed:
            return best[np.argsort(-pull[best])]
    return np.argsort(-pull)
