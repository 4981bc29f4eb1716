"""The one dual problem, which each type of SVM sets up in its own way.

In the textbook's letters it is: minimise ½αᵀQα + pᵀα for 0 ≤ α ≤ bound, with Qᵢⱼ = sᵢsⱼKᵢⱼ. The
solvers work on β = sα and the target t = −sp, which takes the signs out of every formula.
"""

from dataclasses import dataclass
from functools import cached_property

from svmviz.arrays import Floats, Ints
from svmviz.svm.kernels.space import Space
from svmviz.svm.settings import Settings
from svmviz.svm.types.base import SvmType


@dataclass(frozen=True, eq=False)
class Problem:
    settings: Settings
    x: Floats  # the training points, one a row
    y: Floats
    weights: Floats
    space: Space
    points: Floats  # each variable's point in `space`, one a column
    owner: Ints
    sign: Floats
    target: Floats
    bound: Floats
    split: int
    totals: tuple[float, ...]
    level: float  # taken off a regression's y, so that residuals keep their digits
    why_not_convex: str  # empty if it is convex

    @staticmethod
    def of(
        settings: Settings,
        x: Floats,
        y: Floats,
        weights: Floats,
        shared: tuple[Space, Floats] | None = None,
    ) -> "Problem":
        """y is ±1 for a classifier, the target for regression, and unused for one class.

        `shared` is a space that other problems use too, with the rows of x as points in it.
        """
        assert isinstance(settings.kind, SvmType)
        level = float(y.mean()) if settings.regresses else 0.0
        levelled = y - level if level else y
        variables = settings.kind.set_up(levelled, weights, **settings.type_parameters)
        # Centring leaves the problem alone only where Σβ = 0.
        centred = not settings.finds_outliers
        space, points = shared or Space.around(settings.kernel_function, x, centred)
        why_not_convex = settings.kernel_function.why_not_convex(x)
        settings.check_convexity(why_not_convex)
        if not settings.variables_are_points:
            points = points.take(variables.owner, axis=1)
        elif shared is None and not space.explicit and space.centre is None:
            x = points.T  # The same numbers, kept once: twelve classes make 66 problems.
        return Problem(settings, x, y, weights, space, points, *variables, level, why_not_convex)

    def with_settings(self, settings: Settings) -> "Problem":
        return Problem.of(settings, self.x, self.y, self.weights)

    @property
    def convex(self) -> bool:
        return not self.why_not_convex

    @property
    def diagonal(self) -> Floats:
        """K(x, x) for each variable. It is not kept, as a state's table holds it too."""
        return self.space.diagonal(self.points)

    @property
    def size(self) -> int:
        return len(self.owner)

    @cached_property
    def groups(self) -> tuple[slice, ...]:
        return (slice(0, self.split), slice(self.split, self.size))[: len(self.totals)]
