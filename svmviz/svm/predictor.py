"""What the views need of any model: f, its values at the training points, and the levels to draw.

An SVM's `Machine` is a Predictor that also has α, a certificate and a solver's steps.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.function import DecisionFunction, LinearFunction
from svmviz.svm.settings import Settings

Status: TypeAlias = Literal["optimal", "local", "stopped", "not-separable", "beyond-precision"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome:
    """How training ended."""

    status: Status
    message: str = ""  # why the status is not `optimal`
    converged: bool = True  # The tolerance that was asked for was met.
    usable: bool = True  # There is a decision function worth drawing.
    substitute: bool = False  # It solves an easier problem than the one that was asked.
    surprising: bool = False  # Although it is solved, it needs its message to be understood.

    @property
    def solved(self) -> bool:
        return self.status in ("optimal", "local")

    @property
    def gap(self) -> float:
        """How far from optimal it can be, as a share of the objective, where that is known."""
        return 0.0


class Predictor(ABC):
    """One decision function. Arrays "by point" run over `rows` of the training data."""

    verdict: Outcome
    rows: Ints
    pair: tuple[int, int]  # the negative class, or `multiclass.REST`, and the positive class

    @property
    @abstractmethod
    def settings(self) -> Settings: ...

    @property
    @abstractmethod
    def function(self) -> DecisionFunction: ...

    @property
    @abstractmethod
    def values(self) -> Floats:
        """f by point."""

    @property
    @abstractmethod
    def targets(self) -> Floats:
        """y by point. A classifier's are −1 and +1."""

    @property
    @abstractmethod
    def steps(self) -> int:
        """How many its training took."""

    @property
    def margins(self) -> tuple[float, ...]:
        """The levels to draw beside f = 0. In regression, their distances from the prediction."""
        return ()

    @property
    def unit(self) -> float:
        """The size of a value of f that is clearly not 0."""
        return 1.0

    @property
    def precision(self) -> float:
        """Values of f that differ by less than this cannot be told apart."""
        return 0.0

    @property
    def rounding(self) -> float:
        """About how far rounding alone can move f."""
        return 0.0

    @property
    def line(self) -> LinearFunction | None:
        """f as w·x + b, if it is linear."""
        return self.function if isinstance(self.function, LinearFunction) else None

    @cached_property
    def errors(self) -> Ints:
        """The places of a classifier's points that lie on the wrong side."""
        return np.flatnonzero((self.values > 0) != (self.targets > 0))


@dataclass(frozen=True, eq=False)
class PlainPredictor(Predictor):
    """The predictor of a model that is no SVM."""

    verdict: Outcome
    rows: Ints
    pair: tuple[int, int]
    _settings: Settings
    _function: DecisionFunction
    _x: Floats
    _targets: Floats
    _steps: int

    @property
    def settings(self) -> Settings:
        return self._settings

    @property
    def function(self) -> DecisionFunction:
        return self._function

    @cached_property
    def values(self) -> Floats:
        return self._function(self._x)

    @property
    def targets(self) -> Floats:
        return self._targets

    @property
    def steps(self) -> int:
        return self._steps
