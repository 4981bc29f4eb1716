"""The linear kernel, whose features are the coordinates themselves."""

from svmviz.arrays import Floats
from svmviz.svm.kernels import scaling
from svmviz.svm.kernels.base import Kernel, PolynomialForm
from svmviz.svm.kernels.pieces import Curve, Measure


class Linear(Kernel):
    name = "linear"
    title = "Linear"
    formula = "x · z"
    latex = r"x \cdot z"

    convex = True
    linear = True
    in_libsvm = True
    polynomial = PolynomialForm(gamma=1.0, coef0=0.0, degree=1)
    pieces = Measure.INNER_PRODUCT, Curve.IDENTITY

    def row(self, x: Floats, z: Floats) -> Floats:
        return x @ z

    def check_points(self, x: Floats) -> None:
        largest = scaling.largest_product(x)
        scaling.refuse_underflow(x, largest)
        scaling.refuse_overflow(largest)

    def feature_count(self, dimensions: int) -> float:
        return dimensions

    def features(self, columns: Floats) -> Floats:
        return columns

    def separating_features(self, x: Floats, origin: Floats) -> Floats:
        return scaling.unit_columns(x - origin)

    def feature_powers(self, dimensions: int) -> list[list[int]]:
        return [[int(row == k) for k in range(dimensions)] for row in range(dimensions)]
