"""The kernel φ(x) · φ(z) of a map that the user types for the Feature map view."""

from dataclasses import dataclass

import numpy as np

from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.svm.kernels import scaling
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.kernels.typed import checks
from svmviz.svm.kernels.typed.parser import parse_map
from svmviz.svm.kernels.typed.tree import Lookup, Node, evaluate
from svmviz.svm.kernels.typed.writing import as_latex, as_python, as_text

DEFAULT_MAP = "x1, x2, x1*x2"


def check_two_features(x: Floats) -> None:
    """The window offers a map only for two, but a file may name one for any data."""
    if x.shape[1] != 2:
        raise InputError("A feature map takes two numbers. Choose another kernel for this data.")


def _lookup(columns: Floats) -> Lookup:
    return {"x1": columns[0], "x2": columns[1]}.__getitem__


@dataclass(frozen=True)
class TypedMap(Kernel):
    text: str = DEFAULT_MAP

    name = "typed-map"
    title = "Typed map"
    convex = True

    def with_text(self, text: str) -> Kernel:
        parse_map(text)
        return TypedMap(text=text)

    @property
    def terms(self) -> tuple[Node, ...]:
        return parse_map(self.text)

    @property
    def formula(self) -> str:
        return "φ(x) · φ(z)"

    @property
    def latex(self) -> str:
        terms = ", ".join(map(as_latex, self.terms))
        return rf"\varphi(x) \cdot \varphi(z), \quad \varphi(x) = ({terms})"

    @property
    def description(self) -> str:
        return "The feature map"

    @property
    def label(self) -> str:
        return f"φ = ({', '.join(map(as_text, self.terms))})"

    def row(self, x: Floats, z: Floats) -> Floats:
        products: Floats = self.features(z[:, None])[:, 0] @ self.features(x.T)
        return products

    def row_code(self, order: list[int]) -> str:
        terms = ", ".join(map(as_python, self.terms))
        first, second = order.index(0), order.index(1)
        return (
            f"def phi(x1, x2):\n    return [{terms}]\n\n"
            f"pairs = zip(phi(x[:, {first}], x[:, {second}]), phi(z[{first}], z[{second}]))\n"
            "return sum(a * b for a, b in pairs)"
        )

    def feature_count(self, dimensions: int) -> float:
        return len(self.terms)

    def features(self, columns: Floats) -> Floats:
        features = np.empty((len(self.terms), columns.shape[1]))
        for feature, term in zip(features, self.terms, strict=True):
            feature[:] = evaluate(term, _lookup(columns))
        return features

    def check_points(self, x: Floats) -> None:
        check_two_features(x)
        features = self.features(x.T)
        place = checks.first_unusable(features)
        if place:
            term, point = self.terms[place[0]], x[place[1]]
            raise checks.failure(term, _lookup(point[:, None]), checks.point_text(point))
        largest = scaling.largest_product(features.T)
        scaling.refuse_underflow(features, largest, "The map's values are too near to 0.")
        scaling.refuse_overflow(largest, "The map's values are too large.")
