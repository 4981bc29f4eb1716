"""What a kernel must say about itself, and what else it may offer.

A kernel needs only its wording and `row`. Every other member has a default that is safe, so
leaving one out can make the kernel slower, or refuse a setting, but never gives a wrong result.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.kernels.pieces import Curve, Measure

KernelName: TypeAlias = str

DEFAULT_FORMULA = "(dot + 1)^2"  # of the kernel that the user types
GRID_ERROR = 1e-3  # that `nodes_needed` may leave in f, which is too little to see


class PolynomialForm(NamedTuple):
    """The numbers in (gamma x · z + coef0) ** degree."""

    gamma: float
    coef0: float
    degree: int


@dataclass(frozen=True)
class Kernel(ABC):
    """K(x, z), with values for its parameters. It ignores those that `parameters` leaves out."""

    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    name: ClassVar[KernelName]  # on the command line, in files and in the estimators
    title: ClassVar[str]  # on its button

    # Most kernels give the next three as plain class attributes.

    @property
    @abstractmethod
    def formula(self) -> str: ...

    @property
    @abstractmethod
    def latex(self) -> str: ...

    @property
    def parameters(self) -> tuple[str, ...]:
        return ()

    def with_text(self, text: str) -> "Kernel":
        """With the formula that the user typed, which only a typed kernel has any use for."""
        return self

    @abstractmethod
    def row(self, x: Floats, z: Floats) -> Floats:
        """K between each row of x and the one point z.

        The exported script quotes this method, so it may use only `np` and its own parameters.
        """

    def matrix(self, x: Floats, z: Floats) -> Floats:
        """K with a row for each row of z, and a column for each row of x."""
        values = np.empty((len(z), len(x)))
        for i, point in enumerate(z):
            values[i] = self.row(x, point)
        return values

    def diagonal(self, x: Floats) -> Floats:
        """K(x, x) for each row of x."""
        return np.array([self.row(point[None], point)[0] for point in x], float)

    def row_code(self, order: list[int]) -> str | None:
        """The exported script's code for `row`, if the method itself cannot be quoted.

        Column k of the script's points is our coordinate `order[k]`.
        """
        return None

    # What is true of it

    @property
    def convex(self) -> bool:
        """Whether K is known to be positive semidefinite, which makes the dual problem convex.

        A hard margin, the QP solver and the status `optimal` all need this, unless the kernel is
        `tested_on_points`.
        """
        return False

    # Whether `why_not_convex` looks at the points, and so may clear a kernel that is not `convex`.
    tested_on_points: ClassVar[bool] = False

    def why_not_convex(self, x: Floats) -> str:
        """A sentence on why the problem on the rows of x does not count as convex; or else ""."""
        if self.convex:
            return ""
        return (
            f"{self.description} is not positive semidefinite, "
            "so in general the problem is not convex."
        )

    @property
    def strictly_positive(self) -> bool:
        """Whether the K of distinct points is never singular, so that f determines their α."""
        return False

    # Whether K depends only on x − z, is 1 where they meet, and falls towards 0 as they part.
    local: ClassVar[bool] = False

    @property
    def bounded(self) -> bool:
        """Whether |K| never exceeds 1, so that f cannot overflow however far away we look."""
        return self.local

    # Whether K is x · z itself, so that the boundary is straight and w has the data's own axes.
    linear: ClassVar[bool] = False

    # Whether LIBSVM, and so scikit-learn, has this kernel under the same name.
    in_libsvm: ClassVar[bool] = False

    @property
    def polynomial(self) -> PolynomialForm | None:
        """K as a polynomial, if it is one. Small problems are then solved in exact fractions."""
        return None

    @property
    def description(self) -> str:
        """What to call it at the start of a sentence."""
        return f"The {self.name} kernel"

    @property
    def label(self) -> str:
        """What to call it in a caption."""
        return f"{self.title} kernel"

    def check_points(self, x: Floats) -> None:  # noqa: B027
        """Raise an InputError if K would overflow or underflow on the rows of x."""

    # What makes it faster

    # K as a curve applied to a measure of two points. Compiled loops then stand in for `row`.
    pieces: ClassVar[tuple[Measure, Curve] | None] = None

    # Whether K is the product of its own values on each coordinate alone. A whole grid of f is
    # then one matrix product.
    factors: ClassVar[bool] = False

    def nodes_needed(self, length: float, coordinates: Floats, weights: Floats) -> float:
        """How many Chebyshev nodes reproduce f over that length of an axis, to far below a pixel.

        The support vectors have these `coordinates` on that axis, and these `weights` in f.
        Infinite means that f is not smooth enough to interpolate.
        """
        return math.inf

    def feature_count(self, dimensions: int) -> float:
        """How many explicit features it has. If that is finite, it must offer `features`."""
        return math.inf

    def features(self, columns: Floats) -> Floats:
        """φ(x) with φ(x)·φ(z) = K(x, z): a row for each feature, and a column for each point."""
        raise NotImplementedError

    def separating_features(self, x: Floats, origin: Floats) -> Floats:
        """Features that separate the same classes as `features`, ideally with less rounding.

        `origin` is a point among the rows of x, near which the digits matter most.
        """
        return self.features(np.ascontiguousarray(x.T))

    def feature_powers(self, dimensions: int) -> list[list[int]] | None:
        """If each feature is a constant times a product of the coordinates, their powers."""
        return None

    # What suits it in the window

    lowest_coef0: ClassVar[float] = -3.0  # where the slider for r starts

    @property
    def sigma(self) -> float | None:
        """The width σ, if textbooks write this kernel with one in place of γ."""
        return None

    def starting_coef0(self) -> float:
        """The r to take when the user switches to this kernel, given the one that was set."""
        return self.coef0

    def for_comparison(self) -> "Kernel":
        """With the parameters that show it well beside other kernels at about this γ."""
        return replace(self, coef0=0.0)
