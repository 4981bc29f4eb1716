"""The plain records in which a fit is drawn and summed up. Importing them compiles nothing."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from svmviz.arrays import Floats
from svmviz.errors import Remedy


class Role(IntEnum):
    """What a point is to the model. Stars come from α, never from a test on f."""

    PLAIN = 0
    TOUCHING = 1  # on the margin with α = 0
    FREE = 2
    BOUND = 3


# Show is in the More menu while a tab is open, and otherwise in the Model tab.
CHOOSE_A_MACHINE = "Choose one under Show, in the More menu or the Model tab."


@dataclass(frozen=True)
class Notice:
    """Something to tell the user about a fit, with the one click that would mend it."""

    text: str
    remedy: Remedy | None = None
    hint: bool = False  # nothing is wrong; there is just nothing to train on yet


@dataclass(frozen=True)
class Frame:
    """A rectangle of the plane, and the pixels that show it."""

    left: float
    right: float
    bottom: float
    top: float
    width: int
    height: int


@dataclass(frozen=True, eq=False)
class Contour:
    kind: Literal["boundary", "margin", "graph"]
    key: int | None  # the class whose colour it takes
    lines: list[Floats]


@dataclass(frozen=True, eq=False)
class Surface:
    frame: Frame
    tint: NDArray[np.uint32] | None  # 0xFFRRGGBB on a grid from edge to edge, top row first
    contours: tuple[Contour, ...]
    band: tuple[Floats, ...] = ()  # outlines of the area between the margins
    sharp: bool = True

    @property
    def boundary(self) -> list[Floats]:
        return [line for each in self.contours if each.kind == "boundary" for line in each.lines]


@dataclass(frozen=True)
class Statistic:
    label: str
    value: str
    meaning: str
    comparable: bool = True  # between kernels


@dataclass(frozen=True)
class Summary:
    headline: tuple[Statistic, ...] = ()
    details: tuple[Statistic, ...] = ()
    # A table is to be led by its cross-validated score, which takes longer than the picture.
    awaited: Statistic | None = None  # holds that score's place
    beside: tuple[Statistic, ...] = ()  # what that score is to be compared with


@dataclass(frozen=True)
class Cursor:
    """A place in a solver's run."""

    variant: Literal["smo", "simplified"] = "smo"
    step: int = 0
    chosen: tuple[tuple[int, int, int], ...] = ()  # after so many steps, the ids of the next pair
