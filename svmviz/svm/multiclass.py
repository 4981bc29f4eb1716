"""How machines that each know two sides classify three or more classes.

Every machine has a `pair`: its negative and its positive side. A side is one class, except that
the negative side may be `REST`. All else that differs between the two ways is in a `Scheme`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import combinations
from typing import Literal, TypeAlias

import numpy as np

from svmviz.arrays import Floats, Ints

Pair: TypeAlias = tuple[int, int]
SchemeName: TypeAlias = Literal["ovo", "ovr"]

# All the classes but the positive one. It is not −1, with which a list would give its last class.
REST = -99


def sides(pair: Pair, classes: Floats | Ints) -> Floats:
    """y in that pair's machine for points of those classes, or 0 for one that takes no part."""
    negative, positive = pair
    other = -1.0 if negative == REST else np.where(classes == negative, -1.0, 0.0)
    return np.where(classes == positive, 1.0, other)


class Scheme(ABC):
    name: SchemeName  # on the command line and in files
    title: str
    about_machines: str
    border: str  # what the legend calls the line between two classes' regions
    one_f_for_each_class: bool

    @abstractmethod
    def pairs(self, classes: Sequence[int]) -> list[Pair]:
        """The sides of each machine."""

    @abstractmethod
    def elect(self, values: Floats, classes: int) -> tuple[Ints, Floats]:
        """The winners, and how clearly each won: a value of f that falls to 0 at the border.

        `values` holds f, with a row for each machine.
        """


class _OneVsOne(Scheme):
    name = "ovo"
    title = "One-vs-one"
    about_machines = "One for each pair of classes. They vote"
    border = "Border by vote"
    one_f_for_each_class = False

    def pairs(self, classes: Sequence[int]) -> list[Pair]:
        return list(combinations(classes, 2))

    def elect(self, values: Floats, classes: int) -> tuple[Ints, Floats]:
        from svmviz.svm.voting import elect  # The window imports this file before numba is loaded.

        return elect(values, classes)


class _OneVsRest(Scheme):
    name = "ovr"
    title = "One-vs-rest"
    about_machines = "One for each class against the rest. The largest f wins"
    border = "Border by the largest f"
    one_f_for_each_class = True

    def pairs(self, classes: Sequence[int]) -> list[Pair]:
        return [(REST, each) for each in classes]

    def elect(self, values: Floats, classes: int) -> tuple[Ints, Floats]:
        winners = np.zeros(values.shape[1], np.int64)
        best, second = values[0].copy(), np.full(values.shape[1], -np.inf)
        for place, f in enumerate(values[1:], start=1):
            winners[f > best] = place
            np.maximum(second, np.minimum(best, f), out=second)
            np.maximum(best, f, out=best)
        # Halved, so that it is 1 where one machine is on its margin and the next on the opposite.
        return winners, (best - second) / 2


ONE_VS_ONE, ONE_VS_REST = _OneVsOne(), _OneVsRest()
SCHEMES: dict[str, Scheme] = {each.name: each for each in (ONE_VS_ONE, ONE_VS_REST)}
