"""The sigmoid kernel, which is not an inner product in any space."""

import math
from dataclasses import replace

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.kernels import scaling
from svmviz.svm.kernels.base import GRID_ERROR, Kernel
from svmviz.svm.kernels.pieces import Curve, Measure

_LEAST_STEEPNESS = 1e-3  # A flatter tanh counts as this steep, which avoids dividing by 0.
_FEWEST_NODES = 2
_GENTLER = 10  # At the γ that suits other kernels, tanh is ±1 nearly everywhere.


class Sigmoid(Kernel):
    name = "sigmoid"
    title = "Sigmoid"
    formula = "tanh(γ x · z + r)"
    latex = r"\tanh(\gamma \, x \cdot z + r)"
    parameters = ("gamma", "coef0")

    bounded = True
    in_libsvm = True
    pieces = Measure.INNER_PRODUCT, Curve.TANH

    def row(self, x: Floats, z: Floats) -> Floats:
        return np.tanh(self.gamma * (x @ z) + self.coef0)

    def check_points(self, x: Floats) -> None:
        largest = scaling.largest_product(x)
        if self.gamma > 0:
            scaling.refuse_underflow(x, largest)
        scaling.refuse_overflow(largest)
        scaling.refuse_overflow(self.gamma * largest, "Lower γ.")

    def nodes_needed(self, length: float, coordinates: Floats, weights: Floats) -> float:
        """The Chebyshev series of tanh falls off geometrically, as its poles at ±iπ/2 allow."""
        steepness = self.gamma * float(np.abs(coordinates).max(initial=0.0)) * length / 2
        log_fall_per_node = math.asinh(math.pi / 2 / max(steepness, _LEAST_STEEPNESS))
        largest_f = 1 + float(np.abs(weights).sum())
        return _FEWEST_NODES + math.log(largest_f / GRID_ERROR) / log_fall_per_node

    def starting_coef0(self) -> float:
        """An r of 1 is most likely left over from the polynomial kernel."""
        return 0.0 if self.coef0 == 1 else self.coef0

    def for_comparison(self) -> Kernel:
        return replace(self, gamma=self.gamma / _GENTLER, coef0=0.0)
