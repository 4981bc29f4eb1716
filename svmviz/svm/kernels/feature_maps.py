"""The kernels of the Feature map view, each the inner product of a map that can be drawn."""

import math

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.kernels import scaling
from svmviz.svm.kernels.base import Kernel, PolynomialForm
from svmviz.svm.kernels.typed.feature_map import TypedMap, check_two_features


class _FeatureMap(Kernel):
    """A map of two coordinates to three, with terms of the second degree."""

    convex = True

    @property
    def description(self) -> str:
        return "The feature map"

    def feature_count(self, dimensions: int) -> float:
        return 3

    def check_points(self, x: Floats) -> None:
        check_two_features(x)
        largest = scaling.largest_product(x)
        scaling.refuse_underflow(x, largest * largest)
        scaling.refuse_overflow(largest * largest)


class Bowl(_FeatureMap):
    name = "bowl"
    title = "(x₁, x₂, x₁² + x₂²)"
    formula = "x · z + ‖x‖² ‖z‖²"
    latex = r"x \cdot z + \| x \|^2 \| z \|^2"

    def row(self, x: Floats, z: Floats) -> Floats:
        products: Floats = x @ z + (x * x).sum(axis=1) * (z @ z)
        return products

    def features(self, columns: Floats) -> Floats:
        x, y = columns
        return np.array([x, y, x * x + y * y])


class Products(_FeatureMap):
    name = "products"
    title = "(x₁², √2·x₁x₂, x₂²)"
    formula = "(x · z)²"
    latex = r"(x \cdot z)^2"

    polynomial = PolynomialForm(gamma=1.0, coef0=0.0, degree=2)

    def row(self, x: Floats, z: Floats) -> Floats:
        return (x @ z) ** 2

    def features(self, columns: Floats) -> Floats:
        x, y = columns
        return np.array([x * x, math.sqrt(2) * x * y, y * y])


# A view chooses them, so they are in no list of the kernels on offer.
MAP_KERNELS: dict[str, type[Kernel]] = {
    kernel.name: kernel for kernel in (Bowl, Products, TypedMap)
}
