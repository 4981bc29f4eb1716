"""The scene: one immutable record of everything that decides the model."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.scene.plane import ColumnPlane, Plane
from svmviz.scene.points import NO_POINTS, Points
from svmviz.scene.styles import MAX_CLASSES
from svmviz.scene.view_state import ViewState
from svmviz.svm.settings import Settings


@dataclass(frozen=True)
class Category:
    """A class. Its key is what points carry, and picks its colour and shape for life."""

    key: int
    name: str
    weight: float = 1.0


_FIRST_TWO = ColumnPlane()
SIGNS = (Category(0, "-1"), Category(1, "+1"))


@dataclass(frozen=True)
class Scaling:
    mean: tuple[float, float]
    spread: tuple[float, float]


@dataclass(frozen=True)
class Recipe:
    """How a built-in dataset was generated."""

    name: str
    count: int = 100
    noise: float = 0.0
    seed: int = 1


@dataclass(frozen=True)
class Split:
    share: float = 0.0  # of the points held out for testing
    seed: int = 1


@dataclass(frozen=True)
class Scene:
    points: Points = NO_POINTS
    classes: tuple[Category, ...] = SIGNS  # of two, the last is positive
    settings: Settings = field(default_factory=Settings)
    compare_settings: tuple[Settings, ...] = ()  # of the other panes in the Compare view
    auto_gamma: float | None = None  # as last worked out; a pane with another γ has chosen it
    balanced: bool = False  # weigh each class by the inverse of its size
    scaling: Scaling | None = None  # fixed when asked for; edits leave it alone
    split: Split = Split()
    title: str = "Empty"
    feature_names: tuple[str, ...] = ("", "")
    plane: Plane = _FIRST_TWO  # what is drawn, and trained on
    recipe: Recipe | None = None
    set_aside: Points = NO_POINTS  # rows that lack a feature which the plane needs
    dropped: int = 0  # rows of the data that could never be points, and were not kept
    next_id: int = 0
    # Two scenes have the same numbering if an id means the same point in both.
    numbering: object = field(default_factory=object)

    @property
    def xy(self) -> Floats:
        """Each point's place on the plot."""
        return self.points.placed_on(self.plane)

    @property
    def axes(self) -> tuple[str, str]:
        return self.plane.axis_names(self.feature_names)

    @property
    def is_wide(self) -> bool:
        """Whether the points have more features than a plot has axes."""
        return len(self.feature_names) > 2

    @property
    def all_rows(self) -> Points:
        return self.points.joined(self.set_aside) if len(self.set_aside) else self.points

    @property
    def skipped(self) -> int:
        """How many rows of the data are left out for a missing value."""
        return self.dropped + len(self.set_aside)

    @cached_property
    def training_rows(self) -> Ints:
        return (~self.points.test).nonzero()[0]

    @property
    def training_xy(self) -> Floats:
        return self.xy.take(self.training_rows, 0) if self.points.test.any() else self.xy

    @cached_property
    def places(self) -> Ints:
        """Each point's class, as its place in `classes`."""
        place_of = np.zeros(MAX_CLASSES, np.int64)
        place_of[[category.key for category in self.classes]] = np.arange(len(self.classes))
        return place_of[self.points.labels]

    def category(self, key: int) -> Category:
        return next(category for category in self.classes if category.key == key)

    @property
    def mean(self) -> Floats:
        return np.array(self.scaling.mean if self.scaling else (0.0, 0.0))

    @property
    def spread(self) -> Floats:
        return np.array(self.scaling.spread if self.scaling else (1.0, 1.0))

    def scaled(self, xy: Floats) -> Floats:
        return (xy - self.mean) / self.spread if self.scaling else xy

    def inputs(self, xy: Floats) -> Floats:
        """What the kernel sees of positions on the plot."""
        return self.scaled(xy)[:, : 1 if self.settings.regresses else 2]


@dataclass(frozen=True)
class Saved:
    """What a scene file holds. The view is no part of the scene, so undo leaves it alone."""

    scene: Scene
    view: ViewState | None = None  # None, as for a table, leaves the window as it is
    digest: str | None = field(default=None, compare=False)  # of the file that it was read from

    def view_after(self, before: ViewState) -> ViewState:
        """Its own view, or else the one before. A table's columns seldom share a unit."""
        is_table = self.scene.recipe is None and len(self.scene.points) > 0
        return self.view or replace(before.for_other_data(), equal_axes=not is_table)
