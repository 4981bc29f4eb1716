"""The plain records that a fit hands to whoever draws it. Importing them compiles nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from svmviz.arrays import Floats
from svmviz.errors import Remedy
from svmviz.scene.scene import Scene

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit
    from svmviz.analysis.stepping import StepReport
    from svmviz.analysis.summary import Summary


# training: far from done. refining: solved to LIBSVM's tolerance, not yet certified.
Phase: TypeAlias = Literal["training", "refining", "done"]

OVERLAYS = {
    "band": "Margin band",
    "slack": "Slack segments",
    "ruler": "w and the margin's width (linear kernel)",
    "term": "The selected support vector's own term",
    "ghost": "Ghost of the boundary before a gesture",
    "wrong": "Rings on misclassified points",
    "line": "Your line",
    "numbers": "Point numbers (up to 30 points)",
    "no-model": "Hide the answer",
    "no-legend": "Hide the legend",
}


class Role(IntEnum):
    """What a point is to the model. Stars come from α, never from a test on f."""

    PLAIN = 0
    TOUCHING = 1  # on the margin with α = 0
    FREE = 2
    BOUND = 3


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
    kind: Literal["boundary", "margin"]
    key: int | None  # the class whose colour it takes
    lines: list[Floats]


@dataclass(frozen=True, eq=False)
class Surface:
    frame: Frame
    tint: NDArray[np.uint32] | None  # 0xFFRRGGBB on a grid from edge to edge, top row first
    contours: tuple[Contour, ...]
    band: tuple[Floats, ...] = ()  # outlines of the area between the margins
    sharp: bool = True


@dataclass(frozen=True)
class Cursor:
    """A place in a solver's run."""

    variant: Literal["smo", "simplified"] = "smo"
    step: int = 0
    chosen: tuple[tuple[int, int, int], ...] = ()  # after so many steps, the ids of the next pair


@dataclass(frozen=True)
class Request:
    """What a view wants drawn. `extras` are for its open tabs; closed ones cost nothing."""

    scene: Scene
    frame: Frame
    background: str
    pair: tuple[int, int] | None = None
    band: bool = False
    cursor: Cursor | None = None  # show this moment of the solver's run, not its end
    extras: Mapping[str, Callable[["Fit"], object]] = field(default_factory=dict)
    attempt: int = 0  # raised to go on after a Stop


@dataclass(frozen=True, eq=False)
class Result:
    request: Request
    fit: "Fit"
    phase: Phase
    fraction: float
    surface: Surface | None
    summary: "Summary"
    extras: Mapping[str, Any]
    steps: "StepReport | None" = None

    @property
    def notice(self) -> Notice | None:
        """A fit in progress is no cause for a complaint."""
        unfinished = self.phase != "done" or self.steps is not None
        return None if unfinished else self.fit.notice
