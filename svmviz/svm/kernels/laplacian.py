"""The Laplacian kernel, which falls off with the sum of the coordinates' differences."""

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.kernels.pieces import Curve, Measure


class Laplacian(Kernel):
    name = "laplacian"
    title = "Laplacian"
    formula = "exp(−γ ‖x − z‖₁)"
    latex = r"\exp(- \gamma \| x - z \|_1)"
    parameters = ("gamma",)

    convex = True
    local = True
    pieces = Measure.MANHATTAN_DISTANCE, Curve.DECAY
    factors = True

    def row(self, x: Floats, z: Floats) -> Floats:
        distances: Floats = np.abs(x - z).sum(axis=1)
        return np.exp(-self.gamma * distances)

    @property
    def strictly_positive(self) -> bool:
        return self.gamma > 0
