"""The Gaussian kernel, or radial basis function."""

import math

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.kernels.pieces import Curve, Measure

# The Chebyshev series of a Gaussian falls off like a Gaussian, so a fixed number of nodes for
# each of its widths, 1/√γ, is enough. Fewer would be faster, and leave more values in doubt.
_NODES_PER_WIDTH = 5.6
_FEWEST_NODES = 10


class RBF(Kernel):
    name = "rbf"
    title = "RBF"
    formula = "exp(−γ ‖x − z‖²)"
    latex = r"\exp(- \gamma \| x - z \|^2)"
    parameters = ("gamma",)

    convex = True
    local = True
    in_libsvm = True
    pieces = Measure.SQUARED_DISTANCE, Curve.DECAY
    factors = True

    def row(self, x: Floats, z: Floats) -> Floats:
        distances: Floats = ((x - z) ** 2).sum(axis=1)
        return np.exp(-self.gamma * distances)

    @property
    def strictly_positive(self) -> bool:
        return self.gamma > 0

    @property
    def sigma(self) -> float:
        """γ = 1 / (2σ²)."""
        return 1 / math.sqrt(2 * self.gamma) if self.gamma else math.inf

    def nodes_needed(self, length: float, coordinates: Floats, weights: Floats) -> float:
        return _FEWEST_NODES + _NODES_PER_WIDTH * length * math.sqrt(self.gamma)
