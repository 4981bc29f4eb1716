"""f for many machines at once. A support vector serves several, so its kernel values are shared."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.dual.machine import Machine
from svmviz.svm.kernels.space import Space
from svmviz.svm.numerics.threads import share_range

_TILE = 1 << 17  # kernel values held at once on each core, few enough for its cache
_LOWEST_TILE = 32  # rows; a lower matrix product spends its time on reading the points
# Below this γ‖x‖², a matrix product costs K under three digits, which a vote can spare.
_SAFE_EXPONENT = 256
_MOST_WEIGHTS = 20_000_000  # 160 MB. With more, each machine is left to work out its own sum.


@dataclass(frozen=True, eq=False)
class SharedSums:
    space: Space
    support: Floats  # every machine's support vectors, each once, as points in `space`
    weights: Floats  # a row for each of those, and a column for each machine
    intercepts: Floats

    def __call__(self, x: Floats) -> Floats:
        """f, with a row for each machine and a column for each row of x."""
        values = np.empty((len(self.intercepts), len(x)))
        height = max(_LOWEST_TILE, _TILE // len(self.weights))

        def work(start: int, stop: int) -> None:
            for first in range(start, stop, height):
                tile = slice(first, min(stop, first + height))
                kernel_values = self.space.matrix(self.support, self.space.embed(x[tile]))
                values[:, tile] = (kernel_values @ self.weights + self.intercepts).T

        share_range(work, len(x), self.support.size + self.weights.size)
        return values


def shared_sums(machines: Sequence[Machine]) -> SharedSums | None:
    """None where sharing gains nothing, as with explicit features, whose sum has one term."""
    if len(machines) < 2 or any(machine.function.space.explicit for machine in machines):
        return None
    own_support = [np.flatnonzero(machine.coefficients) for machine in machines]
    own_rows = [machine.rows[own] for machine, own in zip(machines, own_support, strict=True)]
    rows = np.unique(np.concatenate(own_rows))
    if not 0 < len(rows) * len(machines) <= _MOST_WEIGHTS:
        return None
    x = np.empty((len(rows), machines[0].x.shape[1]))
    weights = np.zeros((len(rows), len(machines)))
    for column, (machine, own) in enumerate(zip(machines, own_support, strict=True)):
        places = rows.searchsorted(machine.rows[own])
        x[places] = machine.x[own]
        weights[places, column] = machine.coefficients[own]
    kernel = machines[0].function.space.kernel
    space, support = Space.around(kernel, x, centred=False, safe_exponent=_SAFE_EXPONENT)
    intercepts = np.array([machine.function.intercept for machine in machines])
    return SharedSums(space, support, weights, intercepts)
