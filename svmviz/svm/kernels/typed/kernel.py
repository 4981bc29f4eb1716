"""The kernel that the user types, such as (dot + 1)^2."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from svmviz.arrays import Floats, at_most
from svmviz.errors import FormulaError, InputError
from svmviz.svm.kernels import scaling
from svmviz.svm.kernels.base import DEFAULT_FORMULA, Kernel, PolynomialForm
from svmviz.svm.kernels.polynomial import Polynomial
from svmviz.svm.kernels.typed import checks, rules, smoothness
from svmviz.svm.kernels.typed.expansion import explicit_features
from svmviz.svm.kernels.typed.parser import parse_kernel
from svmviz.svm.kernels.typed.tree import Lookup, Node, evaluate, names_in
from svmviz.svm.kernels.typed.writing import as_latex, as_python, as_text
from svmviz.svm.numerics.definite import is_semidefinite

# Testing a matrix costs the cube of its size, and cannot be stopped. This one takes about 0.1 s.
MOST_POINTS_TESTED = 2000
_QUICK_SAMPLE = 48  # points. Most faults show on so few, at next to no cost.
_TILE = 1 << 15  # values worked out at once, few enough for the processor's cache
_STRIP = 64  # rows of half a matrix. Lower strips waste fewer values, but take more calls.
_NARROW = 8  # coordinates, up to which a loop over them beats forming every difference at once

# Symmetry is tried on these as soon as a formula is typed. They have every mix of signs.
_PROBES = np.array([[1, 2], [3, 0.5], [-1, 0.25], [0.5, -2], [-0.3, -0.7], [0.1, 0.2], [0, 0]])


def _squared_distances(x: Floats, z: Floats) -> Floats:
    if x.shape[-1] > _NARROW:
        differences = x - z
        return np.asarray(np.einsum("...k,...k->...", differences, differences))
    total: Floats = np.square(x[..., 0] - z[..., 0])
    for k in range(1, x.shape[-1]):
        difference = x[..., k] - z[..., k]
        difference *= difference
        total += difference
    return total


@dataclass(frozen=True)
class Typed(Kernel):
    text: str = DEFAULT_FORMULA

    name = "formula"
    title = "Typed"

    @cached_property
    def tree(self) -> Node:
        return parse_kernel(self.text)

    def with_text(self, text: str) -> Kernel:
        _check_text(text)
        return Typed(self.gamma, self.degree, self.coef0, text)

    @property
    def formula(self) -> str:
        return as_text(self.tree)

    @property
    def latex(self) -> str:
        return as_latex(self.tree)

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return ("gamma",) if "gamma" in names_in(self.tree) else ()

    @property
    def description(self) -> str:
        return "The typed kernel"

    @property
    def label(self) -> str:
        return f"K = {self.formula}"

    # Its values

    def _lookup(self, x: Floats, z: Floats) -> Lookup:
        """The variables for points whose last axis is the coordinates. The others broadcast."""
        is_matrix = z.ndim == 3

        def value_of(name: str) -> Floats | float:
            if name == "gamma":
                return self.gamma
            if name == "dot":
                return np.asarray(z[:, 0] @ x.T if is_matrix else (x * z).sum(axis=-1))
            if name == "squared_dist":
                return _squared_distances(x, z)
            if name == "dist":
                return np.sqrt(_squared_distances(x, z))
            return (x if name[0] == "x" else z)[..., int(name[1]) - 1]

        return value_of

    def row(self, x: Floats, z: Floats) -> Floats:
        return self.matrix(x, z[None]).ravel()

    def matrix(self, x: Floats, z: Floats) -> Floats:
        values = np.empty((len(z), len(x)))
        is_wide = x.shape[1] > _NARROW and "dist" in names_in(self.tree)
        height = max(1, _TILE // max(1, x.size if is_wide else len(x)))
        for first in range(0, len(z), height):
            tile = slice(first, first + height)
            values[tile] = evaluate(self.tree, self._lookup(x, z[tile, None]))
        return values

    def diagonal(self, x: Floats) -> Floats:
        return np.array(evaluate(self.tree, self._lookup(x, x)))

    def row_code(self, order: list[int]) -> str:
        definitions = {"dot": "x @ z", "dist": "np.sqrt(((x - z) ** 2).sum(axis=1))"}
        for k in range(min(2, len(order))):
            definitions[f"x{k + 1}"] = f"x[:, {order.index(k)}]"
            definitions[f"z{k + 1}"] = f"z[{order.index(k)}]"
        used = names_in(self.tree)
        lines = [f"{name} = {code}" for name, code in definitions.items() if name in used]
        return "\n".join([*lines, f"return {as_python(self.tree)}"])

    # What is true of it

    @cached_property
    def convex(self) -> bool:
        return rules.is_kernel(self.tree, self.gamma)

    tested_on_points = True

    def why_not_convex(self, x: Floats) -> str:
        if self.convex or math.isfinite(self.feature_count(x.shape[1])):
            return ""
        sample = at_most(x, MOST_POINTS_TESTED)
        # If a small part of the matrix fails, so does the whole.
        trials = (at_most(x, _QUICK_SAMPLE), sample)
        if not all(is_semidefinite(self._lower_half(each)) for each in trials):
            return (
                "The kernel matrix of these points is not positive semidefinite, "
                "so in general the problem is not convex."
            )
        if len(sample) < len(x):
            return (
                f"The kernel matrix of over {MOST_POINTS_TESTED:,} points is too large to test. "
                "If it is not positive semidefinite, the problem is not convex."
            )
        return ""

    def _failure(self, x: Floats, z: Floats) -> InputError:
        where = f"x = {checks.point_text(x)}, z = {checks.point_text(z)}"
        return checks.failure(self.tree, self._lookup(x[None], z[None]), where)

    def _lower_half(self, x: Floats) -> Floats:
        """K on and below its diagonal, which is all that the test of a symmetric matrix reads."""
        matrix = np.zeros((len(x), len(x)))
        for first in range(0, len(x), _STRIP):
            stop = first + _STRIP
            matrix[first:stop, :stop] = self._usable_matrix(x[:stop], x[first:stop])
        return matrix

    def _usable_matrix(self, x: Floats, z: Floats) -> Floats:
        matrix = self.matrix(x, z)
        place = checks.first_unusable(matrix)
        if place:
            raise self._failure(x[place[1]], z[place[0]])
        return matrix

    def check_points(self, x: Floats) -> None:
        """The diagonal is enough for a true kernel, as no other value is larger."""
        if x.shape[1] == 1 and names_in(self.tree) & {"x2", "z2"}:
            raise InputError("The model has one feature, so the formula cannot use x2 or z2.")
        place = checks.first_unusable(self.diagonal(x))
        if place:
            raise self._failure(x[place[0]], x[place[0]])
        if self._standard:
            self._standard.check_points(x)
        if not self.convex:
            sample = at_most(x, _QUICK_SAMPLE)
            checks.refuse_asymmetry(self._usable_matrix(sample, sample), sample)

    def nodes_needed(self, length: float, coordinates: Floats, weights: Floats) -> float:
        if smoothness.has_corners(self.tree):
            return math.inf
        return smoothness.nodes_needed(self, length, coordinates, weights)

    # As a polynomial

    @cached_property
    def _standard(self) -> Polynomial | None:
        """The built-in polynomial kernel that equals it, if one does."""
        form = rules.power_of_dot(self.tree, self.gamma)
        if form is None or not all(map(math.isfinite, form)):
            return None
        gamma, coef0, degree = form
        return Polynomial(gamma, degree, coef0)

    @property
    def polynomial(self) -> PolynomialForm | None:
        return self._standard.polynomial if self._standard else None

    def feature_count(self, dimensions: int) -> float:
        if self._standard:
            return self._standard.feature_count(dimensions)
        features = explicit_features(self.tree, self.gamma, dimensions)
        return len(features.mixture) if features else math.inf

    def features(self, columns: Floats) -> Floats:
        if self._standard:
            return self._standard.features(columns)
        features = explicit_features(self.tree, self.gamma, len(columns))
        assert features
        return features.of(columns)

    def separating_features(self, x: Floats, origin: Floats) -> Floats:
        if self._standard:
            return self._standard.separating_features(x, origin)
        return scaling.unit_columns(super().separating_features(x, origin).T)

    def feature_powers(self, dimensions: int) -> list[list[int]] | None:
        return self._standard.feature_powers(dimensions) if self._standard else None


@lru_cache(maxsize=64)
def _check_text(text: str) -> None:
    """Refuse a formula that is no kernel on any points."""
    kernel = Typed(text=text)
    if not names_in(kernel.tree) & {"x1", "x2", "dot", "dist"}:
        problem = "A kernel must use the point x: write dot, dist, x1 or x2."
        raise FormulaError(problem, text, 0, len(text))
    checks.refuse_asymmetry(kernel.matrix(_PROBES, _PROBES), _PROBES)
