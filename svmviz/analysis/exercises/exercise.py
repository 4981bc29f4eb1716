"""One problem, with its answer in fractions. No rounding decides anything here."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import numpy as np

from svmviz.scene.points import Points
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.view_state import HIDE_ANSWER, Region, ViewState
from svmviz.svm.exact.dual import Dual, Limit, Vector
from svmviz.svm.exact.rational import row_reduce
from svmviz.svm.exact.solution import Solution
from svmviz.svm.settings import Settings

Place: TypeAlias = tuple[int, int]

_BORDER = 0.9  # around the places that points may take, so that each has room for its number


class Example(NamedTuple):
    place: Place
    y: int


@dataclass(frozen=True)
class Setup:
    """All of a problem but its points."""

    reach: int  # No coordinate is further from 0.
    bound: Limit = math.inf  # C
    quadratic: bool = False  # K is (x·z + 1)², and otherwise x·z.

    @property
    def settings(self) -> Settings:
        if self.quadratic:
            return Settings(kernel="poly", C=float(self.bound), degree=2, gamma=1.0, coef0=1.0)
        return Settings(kernel="linear", C=float(self.bound))

    @property
    def places(self) -> list[Place]:
        steps = range(-self.reach, self.reach + 1)
        return [(across, up) for across in steps for up in steps]

    @property
    def region(self) -> Region:
        edge = self.reach + _BORDER
        return -edge, edge, -edge, edge

    def kernel(self, x: Place, z: Place) -> int:
        product = x[0] * z[0] + x[1] * z[1]
        return (product + 1) ** 2 if self.quadratic else product

    def dual(self, examples: Sequence[Example]) -> Dual:
        places, count = [each.place for each in examples], len(examples)
        y = [Fraction(each.y) for each in examples]
        return Dual(
            x=[[Fraction(value) for value in place] for place in places],
            y=y,
            kernel=[[Fraction(self.kernel(x, z)) for z in places] for x in places],
            owner=list(range(count)),
            sign=[each.y for each in examples],
            target=y,
            bound=[self.bound] * count,
            groups=[range(count)],
            totals=[Fraction(0)],
        )


class Step(NamedTuple):
    """One step of SMO: its pair, counted from 0, and what it leaves."""

    i: int
    j: int
    alphas: Vector
    b: Fraction


@dataclass(frozen=True)
class Exercise:
    setup: Setup
    examples: tuple[Example, ...]
    solution: Solution
    query: Place | None = None  # a further point, to be classified
    steps: tuple[Step, ...] = ()

    @property
    def alphas(self) -> Vector:
        return [abs(beta) for beta in self.solution.beta]

    @property
    def heights(self) -> Vector:
        """Each point's y·f(x), which is 1 on its margin."""
        return [each.y * f for each, f in zip(self.examples, self.solution.values, strict=True)]

    @property
    def on_margin(self) -> list[int]:
        return [k for k, height in enumerate(self.heights) if height == 1]

    @property
    def violators(self) -> list[int]:
        return [k for k, height in enumerate(self.heights) if height < 1]

    def decide(self, place: Place) -> Fraction:
        terms = zip(self.solution.beta, self.examples, strict=True)
        weighted = (beta * self.setup.kernel(each.place, place) for beta, each in terms)
        return sum(weighted, self.solution.intercept)

    def has_one_answer(self) -> bool:
        """Whether b and α are unique, as w always is.

        Off the margins, every optimum has α = 0 or α = C. A free support vector fixes b. The
        other α solve a system of equations, which must leave none of them open.
        """
        on_margin, kernel = self.on_margin, self.solution.dual.kernel
        if not on_margin or not all(0 < self.alphas[k] < self.setup.bound for k in on_margin):
            return False
        one, zero = Fraction(1), Fraction(0)
        equations = [[*(kernel[k][j] for j in on_margin), one, zero] for k in on_margin]
        equations.append([*(one for _ in on_margin), zero, zero])
        return len(row_reduce(equations)) == len(equations)

    def scene(self, title: str) -> Scene:
        places = np.array([each.place for each in self.examples], float)
        keys = np.array([each.y > 0 for each in self.examples], np.int64)
        return Scene(
            points=Points.of(places, keys),
            settings=self.setup.settings,
            title=title,
            queries=((float(self.query[0]), float(self.query[1])),) if self.query else (),
            next_id=len(places),
        )

    def saved(self, title: str) -> Saved:
        """As the student opens it."""
        overlays = frozenset({HIDE_ANSWER, "numbers"})
        view = ViewState(overlays=overlays, tab="check", region=self.setup.region)
        return Saved(self.scene(title), view)


def common_denominator(values: Iterable[Fraction]) -> int:
    return math.lcm(*(value.denominator for value in values))
