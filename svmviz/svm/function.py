"""Decision functions: what is left of a model once it is trained."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from svmviz.arrays import Floats


class DecisionFunction(ABC):
    """f. A classifier's is positive for its later class, and a regression's is its prediction."""

    @abstractmethod
    def __call__(self, x: Floats) -> Floats:
        """f at each row of x."""

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """f of two features, with a column for each of `xs` and a row for each of `ys`."""
        places = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
        return self(places).reshape(len(ys), len(xs))


@dataclass(frozen=True, eq=False)
class LinearFunction(DecisionFunction):
    """f(x) = w·x + b."""

    w: Floats
    b: float

    def __call__(self, x: Floats) -> Floats:
        return x @ self.w + self.b

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        values: Floats = np.add.outer(self.w[1] * ys + self.b, self.w[0] * xs)
        return values
