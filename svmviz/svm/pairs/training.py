"""A fit of many pairs: the batch first, and then the full solver for each pair that it left."""

from collections.abc import Iterator

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.numerics.threads import exhaust_together
from svmviz.svm.pairs import loop
from svmviz.svm.pairs.batch import Batch
from svmviz.svm.pairs.machines import PairMachines
from svmviz.svm.settings import Settings
from svmviz.svm.solvers.solve import Solver

_LEAST_SIDE_BY_SIDE = 200  # points in a class. With fewer, the full solver is mostly Python.


class PairTraining:
    def __init__(self, settings: Settings, x: Floats, y: Ints, weights: Floats | None) -> None:
        own_weights = np.ones(len(x)) if weights is None else np.array(weights)
        self._batch = Batch(settings, x, y, own_weights)
        self.machines = PairMachines(self._batch, x)
        self._solving: dict[int, Solver] = {}
        self._taken_over = 0
        if settings.kind.finds_margin:  # This refuses a ν that is too large for any pair.
            self.machines.own_problem(self._batch.least_even_pair(), settings)

    @property
    def fraction(self) -> float:
        solved = np.count_nonzero(self._batch.stages >= loop.WITHIN_TOLERANCE)
        return float(solved + self._taken_over) / len(self.machines)

    @property
    def steps(self) -> int:
        return int(self._batch.found.results[:, loop.STEPS].sum())

    def solve(self, tiny: bool) -> None:
        self._batch.solve(exact=tiny)
        runs = (self._take_over(number, tiny) for number in self.machines.unsolved())
        if self._batch.counts.mean() >= _LEAST_SIDE_BY_SIDE:
            exhaust_together(runs)
            return
        for run in runs:
            for _ in run:
                pass

    def _take_over(self, number: int, tiny: bool) -> Iterator[None]:
        interrupts.check()
        solver = self._solving[number] = Solver(self.machines.start_of(number), tiny)
        for _ in solver.slices():
            interrupts.check()
            yield
        self.machines.keep(number, solver.state, solver.verdict())
        del self._solving[number]
        self._taken_over += 1

    def stop(self) -> None:
        """Keep what the unfinished pairs have reached."""
        for number, solver in self._solving.items():
            solver.stop()
            self.machines.keep(number, solver.state, solver.verdict())
