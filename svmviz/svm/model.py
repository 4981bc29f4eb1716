"""A trained model: one predictor, or several that together tell many classes apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.dual.machine import Machine
from svmviz.svm.multiclass import REST, Scheme
from svmviz.svm.pairs.machines import PairMachines
from svmviz.svm.predictor import Outcome, Predictor, Status
from svmviz.svm.settings import Settings
from svmviz.svm.shared_sums import SharedSums, shared_sums
from svmviz.svm.summary import Summary

_MOST_VALUES = 2_000_000  # of f, 16 MB, held at once while the pairs vote
_WORTH_SHARING = 1000  # rows, from which gathering all the support vectors repays its cost
_WORST_FIRST: tuple[Status, ...] = (
    "not-separable",
    "beyond-precision",
    "stopped",
    "local",
    "optimal",
)


@dataclass(frozen=True, eq=False)
class Model:
    predictors: Sequence[Predictor]
    size: int  # the number of training points
    contents: Mapping[int, bytes] = field(default_factory=dict)  # lets a refit spare machines

    @cached_property
    def machines(self) -> tuple[Machine, ...]:
        """The predictors of an SVM. Any other model has none."""
        return tuple(each for each in self.predictors if isinstance(each, Machine))

    @cached_property
    def summary(self) -> Summary:
        """What an SVM found, in arrays. With many classes it is far quicker than `machines`."""
        if isinstance(self.predictors, PairMachines):
            return self.predictors.summary()
        return Summary.of(self.machines, self.size)

    @property
    def settings(self) -> Settings:
        return self.predictors[0].settings

    @cached_property
    def _verdicts(self) -> Sequence[Outcome]:
        """Enough of the predictors' verdicts to include the worst."""
        if isinstance(self.predictors, PairMachines):
            return self.predictors.worst_verdicts()
        return [predictor.verdict for predictor in self.predictors]

    @property
    def verdict(self) -> Outcome:
        """That of the predictor that did worst."""
        return min(
            self._verdicts,
            key=lambda each: (_WORST_FIRST.index(each.status), each.converged, -each.gap),
        )

    @property
    def usable(self) -> bool:
        return all(verdict.usable for verdict in self._verdicts)

    @cached_property
    def support(self) -> Ints:
        """The rows that are support vectors in any machine."""
        if isinstance(self.predictors, PairMachines):
            return np.flatnonzero(self.summary.coefficients.any(axis=0))
        used = np.zeros(self.size, bool)
        for machine in self.machines:
            used[machine.rows[machine.coefficients != 0]] = True
        return np.flatnonzero(used)

    @cached_property
    def classes(self) -> Ints:
        """The classes that have points."""
        if isinstance(self.predictors, PairMachines):
            return self.predictors.batch.classes
        places = {place for each in self.predictors for place in each.pair}
        return np.array(sorted(places - {REST}))

    @property
    def scheme(self) -> Scheme:
        return self.settings.scheme(len(self.classes))

    @cached_property
    def _shared_sums(self) -> SharedSums | None:
        return shared_sums(self.machines)

    def values(self, x: Floats) -> Floats:
        """f, with a row for each predictor and a column for each row of x."""
        if len(x) >= _WORTH_SHARING and self._shared_sums:
            return self._shared_sums(x)
        return np.array([predictor.function(x) for predictor in self.predictors])

    def winners(self, values: Floats) -> Ints:
        """The class that the predictors choose, given their `values`."""
        places, _ = self.scheme.elect(values, len(self.classes))
        return self.classes[places]

    def predict(self, x: Floats) -> Ints:
        winners = np.empty(len(x), np.int64)
        at_once = max(1, _MOST_VALUES // len(self.predictors))
        for start in range(0, len(x), at_once):
            rows = slice(start, start + at_once)
            winners[rows] = self.winners(self.values(x[rows]))
        return winners
