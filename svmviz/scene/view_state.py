"""How a scene is shown. The window, figures, lessons and scene files all use this one record.

It is no part of the scene, so changing it trains nothing anew, and Undo leaves it alone.
"""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from svmviz.errors import InputError
from svmviz.scene.points import MAX_COORDINATE
from svmviz.svm.kernels.typed.parser import parse_map

Region: TypeAlias = tuple[float, float, float, float]  # left, right, bottom, top
Line: TypeAlias = tuple[tuple[float, float], tuple[float, float]]  # two points on it

# Each view, and the title of the button under which the window offers it.
VIEWS = {"plane": "Plane", "compare": "Compare", "height": "3-D", "lift": "3-D"}

# The two pictures of a model of many features, and the title of each one's button.
PROJECTIONS = {"margin": "Margin", "slice": "Slice"}

OVERLAYS = {
    "band": "Margin band",
    "slack": "Slack segments",
    "ruler": "w and the margin's width (linear kernel)",
    "term": "The selected support vector's own term",
    "ghost": "Ghost of the boundary before a gesture",
    "hulls": "Convex hulls",
    "resampled": "Resampled boundaries",
    "wrong": "Rings on misclassified points",
    "probability": "Probability",
    "line": "Your line",
    "numbers": "Point numbers (up to 30 points)",
    "no-stars": "Hide the stars",
    "no-model": "Hide the answer",
    "no-legend": "Hide the legend",
}

HIDE_ANSWER = "no-model"
# Only these are shown while the answer is hidden, so that a new overlay or tab cannot give it away.
_OVERLAYS_WITHOUT_ANSWER = frozenset({HIDE_ANSWER, "line", "numbers", "no-legend"})
_TABS_WITHOUT_ANSWER = frozenset({None, "points", "check", "loss"})


class TabEntry(NamedTuple):
    module: str  # in gui/tabs
    title: str
    tip: str
    numbers_points: bool = False  # It speaks of points by number, so the plot shows the numbers.
    under: str | None = None  # the tab of which it is a further page


TABS = {
    "points": TabEntry(
        "data.points", "Data", "Type exact coordinates, and see each point's α, f and slack", True
    ),
    "steps": TabEntry("steps", "Steps", "Follow SMO one pair at a time", True),
    "worked": TabEntry(
        "solution.worked", "Worked solution", "The whole calculation, as in a textbook", True
    ),
    "check": TabEntry(
        "solution.check", "Check my answer", "Type w and b, or α", True, under="worked"
    ),
    "matrix": TabEntry(
        "solution.matrix", "Kernel matrix", "The kernel matrix and its eigenvalues", under="worked"
    ),
    "scores": TabEntry(
        "scoring.scores", "Scores", "Scores, the confusion matrix and the ROC curve"
    ),
    "loss": TabEntry("scoring.loss", "Loss", "What each point costs the model", under="scores"),
    "models": TabEntry("scoring.models", "Models", "A table of pinned models", under="scores"),
    "tune": TabEntry("tune", "Tune", "Search C, γ and ε by cross-validation"),
    "paths": TabEntry("alpha_paths", "Paths of α", "Each point's α as C rises", True, under="tune"),
}

# Those with a button of their own in the row of tabs.
MAIN_TABS = {name: entry for name, entry in TABS.items() if entry.under is None}

# The three coordinates to which each feature map lifts a point.
FEATURE_MAPS = {"bowl": ("x₁", "x₂", "x₁² + x₂²"), "products": ("x₁²", "√2·x₁x₂", "x₂²")}

MIN_PITCH, MAX_PITCH = 0.03, 1.57  # from just above the floor to straight down
MIN_ZOOM, MAX_ZOOM = 0.5, 4.0
# In a smaller region, beside its distance from the origin or in all, doubles run out of digits.
_LEAST_SHARE, _LEAST_EXTENT = 1e-11, 1e-100
_FURTHEST_EDGE = 10 * MAX_COORDINATE


def _check_name(kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise InputError(f"There is no {kind} {name}. There are: {', '.join(known)}.")


def _check_finite(what: str, numbers: Iterable[float]) -> None:
    if not all(math.isfinite(number) for number in numbers):
        raise InputError(f"The {what} must be given in finite numbers.")


@dataclass(frozen=True)
class Camera:
    """From where the 3-D views are seen. The angles are in radians."""

    yaw: float = -0.5
    pitch: float = 0.5
    zoom: float = 1.0

    def __post_init__(self) -> None:
        _check_finite("camera", [self.yaw])
        if not (MIN_PITCH <= self.pitch <= MAX_PITCH and MIN_ZOOM <= self.zoom <= MAX_ZOOM):
            raise InputError("The camera's pitch or zoom is out of range.")


@dataclass(frozen=True)
class ViewState:
    """Every field is plain data and has a default, so a file may leave any of them out."""

    view: str = "plane"
    pane: int = 0  # the pane whose settings the controls edit
    pane_order: tuple[int, ...] = ()  # Compare's panes as they stand; empty sorts them by setting
    overlays: frozenset[str] = frozenset()
    pair: tuple[int, int] | None = None  # the keys of the two classes whose machine is shown
    tab: str | None = None  # None is the Model tab
    solver_step: int = 0  # the step that the Steps tab shows
    region: Region | None = None  # None fits the data
    equal_axes: bool = True  # one scale across and up, so that distances and angles are true
    line: Line | None = None  # the learner's line; None lays it across the region
    camera: Camera | None = None  # None takes the angle that shows the separation
    feature_map: str = "bowl"  # one of FEATURE_MAPS, or three typed terms with commas
    projection: str = "margin"  # It matters only for a model of more than two features.

    def __post_init__(self) -> None:
        _check_name("view", self.view, VIEWS)
        if "," in self.feature_map:
            parse_map(self.feature_map)
        else:
            _check_name("feature map", self.feature_map, FEATURE_MAPS)
        _check_name("projection", self.projection, PROJECTIONS)
        for overlay in sorted(self.overlays):
            _check_name("overlay", overlay, OVERLAYS)
        if self.tab is not None:
            _check_name("tab", self.tab, TABS)
        if self.pane < 0 or self.solver_step < 0:
            raise InputError("A pane or a solver step cannot be negative.")
        if self.pair is not None and self.pair[0] == self.pair[1]:
            raise InputError("A pair must be of two different classes.")
        if self.line is not None:
            _check_finite("line", [*self.line[0], *self.line[1]])
        if self.region is not None:
            _check_finite("region", self.region)
            left, right, bottom, top = self.region
            if left >= right or bottom >= top:
                raise InputError("The region in view is empty.")

    @property
    def is_3d(self) -> bool:
        return VIEWS[self.view] == "3-D"

    @property
    def hides_answer(self) -> bool:
        return HIDE_ANSWER in self.overlays

    @property
    def hides_tab(self) -> bool:
        """Whether the open tab would give a hidden answer away."""
        return self.hides_answer and self.tab not in _TABS_WITHOUT_ANSWER

    def for_other_data(self) -> "ViewState":
        """Without the parts that belong to the data that was on show."""
        return replace(
            self,
            pane=0,
            pane_order=(),
            pair=None,
            solver_step=0,
            region=None,
            line=None,
            projection="margin",
        )

    def showing(self, name: str) -> "ViewState":
        """With one of the `VIEWS`, or with one plot in one of the `PROJECTIONS`."""
        if name not in PROJECTIONS:
            return replace(self, view=name)
        region = self.region if name == self.projection and not self.is_3d else None
        return replace(self, view="plane", projection=name, region=region)

    def overlays_in(self, pane: int) -> frozenset[str]:
        """What a pane draws: the chosen overlays, and those that the tab implies."""
        overlays = self.overlays
        if self.tab is not None and TABS[self.tab].numbers_points:
            overlays |= {"numbers"}
        return overlays & _OVERLAYS_WITHOUT_ANSWER if self.hides_answer else overlays


def can_show(region: Region) -> bool:
    left, right, bottom, top = region
    for low, high in ((left, right), (bottom, top)):
        distance = max(abs(low), abs(high))
        if distance > _FURTHEST_EDGE or high - low < max(_LEAST_SHARE * distance, _LEAST_EXTENT):
            return False
    return True


def line_across(region: Region) -> Line:
    """Where the learner's line starts: level, through the middle half of the region."""
    left, right, bottom, top = region
    quarter = (right - left) / 4
    middle = (bottom + top) / 2
    return (left + quarter, middle), (right - quarter, middle)
