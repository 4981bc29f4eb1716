"""What a view asks of its worker, and what it gets back. Importing them compiles nothing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from svmviz.analysis.records import Cursor, Frame, Notice, Summary, Surface
from svmviz.arrays import Floats
from svmviz.scene.scene import Scene

if TYPE_CHECKING:
    from svmviz.analysis.explain.stepping import StepReport
    from svmviz.analysis.fit import Fit
    from svmviz.analysis.picture.margin import MarginView

# training: far from done. refining: solved to LIBSVM's tolerance, not yet certified.
Phase: TypeAlias = Literal["training", "refining", "done"]
Extra: TypeAlias = Callable[["Fit"], object]

RESAMPLES = 50  # enough to show the spread of the boundary, and few enough to tell apart


@dataclass(frozen=True, eq=False)
class Resampled:
    """The lines of each resample that gave a model, in the data's units."""

    boundaries: tuple[list[Floats], ...] = ()
    refusal: str = ""  # why there are none


@dataclass(frozen=True)
class Request:
    """What a view wants drawn. `extras` are for its open tabs; closed ones cost nothing."""

    scene: Scene
    frame: Frame
    background: str
    pair: tuple[int, int] | None = None
    band: bool = False
    cursor: Cursor | None = None  # show this moment of the solver's run, not its end
    extras: Mapping[str, Extra] = field(default_factory=dict)
    probability: bool = False  # tint by it, once the model is at rest and calibrated
    margin: bool = False  # the margin view, in place of a surface on the scene's plane
    resample: bool = False  # add resampled boundaries, once the model is at rest


@dataclass(frozen=True, eq=False)
class Result:
    request: Request
    fit: "Fit"
    phase: Phase
    fraction: float
    surface: Surface | None
    summary: Summary
    extras: Mapping[str, Any]  # It lacks those that were stopped.
    steps: "StepReport | None" = None
    margin: "MarginView | None" = None
    resampled: Resampled | None = None

    @property
    def notice(self) -> Notice | None:
        """A fit in progress is no cause for a complaint."""
        unfinished = self.phase != "done" or self.steps is not None
        return None if unfinished else self.fit.notice
