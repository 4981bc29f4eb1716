"""The scene: one immutable record of everything that decides the model."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.inputs.encoding import Encoding
from svmviz.scene.inputs.plane import ColumnPlane, NumberLine, Plane
from svmviz.scene.points import NO_LABEL, NO_POINTS, Points
from svmviz.scene.styles import MAX_CLASSES
from svmviz.scene.view_state import ViewState
from svmviz.svm.settings import Settings

# A value for each of the scene's columns. A gap is None, as NaN would not equal itself.
Query: TypeAlias = tuple[float | None, ...]


@dataclass(frozen=True)
class Category:
    """A class. Its key is what points carry, and picks its colour and shape for life."""

    key: int
    name: str
    weight: float = 1.0


_FIRST_TWO, _TWO_NUMBERS = ColumnPlane(), Encoding()
COORDINATES = ("x₁", "x₂")  # across and up, wherever y is the label
SIGNS = (Category(0, "-1"), Category(1, "+1"))


@dataclass(frozen=True)
class Scaling:
    """For each of the encoding's variables. Those of a category keep their 0 and 1."""

    mean: tuple[float, ...]
    spread: tuple[float, ...]

    @cached_property
    def arrays(self) -> tuple[Floats, Floats]:
        return np.array(self.mean), np.array(self.spread)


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


MAX_PINS = 100  # More would no longer be a table that anyone reads.


@dataclass(frozen=True)
class Pin:
    """A row of the table of models: settings, and the figures as they were when pinned."""

    settings: Settings
    standardized: bool
    balanced: bool
    weights: tuple[float, ...]  # of the classes, in their order
    threshold: float
    data: str  # a digest of the points that it was trained and tested on
    cells: tuple[tuple[str, str], ...]  # each column's title and text


@dataclass(frozen=True)
class Scene:
    points: Points = NO_POINTS
    classes: tuple[Category, ...] = SIGNS  # of two, the last is positive
    settings: Settings = field(default_factory=Settings)
    compare_settings: tuple[Settings, ...] = ()  # of the other panes in the Compare view
    auto_gamma: float | None = None  # as last worked out; a pane with another γ has chosen it
    balanced: bool = False  # weigh each class by the inverse of its size
    threshold: float = 0.0  # Of two classes, the positive one is answered where f is above it.
    scaling: Scaling | None = None  # fixed when asked for; edits leave it alone
    split: Split = Split()
    title: str = "Empty"
    columns: tuple[Column, ...] = (Column(), Column())  # all of the data's, except the class label
    label_name: str = ""
    label_place: int | None = None  # of the class label among the file's columns
    name_column: int | None = None  # the column that names the rows
    notes: tuple[str, ...] = ()  # what the user should know about how the data was read
    encoding: Encoding = _TWO_NUMBERS  # what is trained on. Like `scaling`, edits leave it alone.
    plane: Plane = _FIRST_TWO  # what is drawn
    through: int | None = None  # the id of the row that a slice passes through; None for the mean
    queries: tuple[Query, ...] = ()  # points that the model answers for, and never trains on
    pins: tuple[Pin, ...] = ()  # the rows of the table of models
    recipe: Recipe | None = None
    set_aside: Points = NO_POINTS  # rows that lack their class, or a value which the model needs
    dropped: int = 0  # rows that were skipped and not kept, in a scene of format 1
    next_id: int = 0
    # Two scenes have the same numbering if an id means the same point in both.
    numbering: object = field(default_factory=object)

    # The data

    @property
    def choice(self) -> Choice:
        return self.encoding.choice

    @property
    def input_columns(self) -> tuple[int, ...]:
        """The columns that the model reads to answer for a row."""
        choice = self.choice
        # Regression predicts its last variable. That is a column, or else the second component.
        predicts_a_column = self.settings.regresses and not (choice.pca and choice.target is None)
        return choice.used[:-1] if predicts_a_column else choice.used

    @cached_property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def is_wide(self) -> bool:
        """Whether the data has more columns than a plot has axes."""
        return len(self.columns) > 2

    @property
    def all_rows(self) -> Points:
        return self.points.joined(self.set_aside) if len(self.set_aside) else self.points

    @property
    def has_test_file(self) -> bool:
        """Whether its test points came from another file, and are no share of its own rows."""
        return not self.split.share and bool(self.points.test.any() or self.set_aside.test.any())

    @property
    def skipped(self) -> int:
        """How many rows of the data are left out for a missing value."""
        return self.dropped + len(self.set_aside)

    @property
    def skipped_by_column(self) -> dict[str, int]:
        """The same, by the column that lacks the value. A row may count under several."""
        unlabelled = self.dropped + int(np.count_nonzero(self.set_aside.labels == NO_LABEL))
        counts = {self.label_name or "the label": unlabelled} if unlabelled else {}
        if len(self.set_aside):
            gaps = np.isnan(self.set_aside.features).sum(axis=0)
            counts |= {self.columns[k].name: int(gaps[k]) for k in self.choice.required if gaps[k]}
        return counts

    @cached_property
    def training_rows(self) -> Ints:
        return (~self.points.test).nonzero()[0]

    @cached_property
    def places(self) -> Ints:
        """Each point's class, as its place in `classes`."""
        place_of = np.zeros(MAX_CLASSES, np.int64)
        place_of[[category.key for category in self.classes]] = np.arange(len(self.classes))
        return place_of[self.points.labels]

    def category(self, key: int) -> Category:
        return next(category for category in self.classes if category.key == key)

    # What the model sees

    @property
    def variables(self) -> Floats:
        """Each point's encoded values, before they are scaled."""
        return self.points.derived("variables", (self.encoding,), self.encoding.variables)

    @property
    def training_variables(self) -> Floats:
        values = self.variables
        return values.take(self.training_rows, 0) if self.points.test.any() else values

    def _standardized(self, variables: Floats) -> Floats:
        if self.scaling is None:
            return variables
        mean, spread = self.scaling.arrays
        return (variables - mean) / spread

    def _without_target(self, values: Floats) -> Floats:
        return values[:, :-1] if self.settings.regresses else values

    @property
    def _scaled_variables(self) -> Floats:
        basis = self.encoding, self.scaling
        return self.points.derived("scaled", basis, lambda _: self._standardized(self.variables))

    @property
    def x(self) -> Floats:
        """What the model sees of each point."""
        return self._without_target(self._scaled_variables)

    @property
    def targets(self) -> Floats:
        """In regression, what the model is trained to give for each point. It is scaled too."""
        return self._scaled_variables[:, -1]

    def inputs_of(self, features: Floats) -> Floats:
        """What the model sees of any rows, such as those of another file."""
        return self._without_target(self._standardized(self.encoding.variables(features)))

    # What is drawn

    @property
    def xy(self) -> Floats:
        """Each point's place on the plot."""
        return self.points.derived(
            "xy",
            (self.plane, self.encoding),
            lambda features: self.plane.project(self.encoding.filled(features)),
        )

    @property
    def axis_columns(self) -> tuple[Column, Column]:
        return self.plane.axes(self.columns)

    @property
    def axes(self) -> tuple[str, str]:
        across, up = self.axis_columns
        return across.name, up.name

    @property
    def coordinates(self) -> tuple[str, str]:
        """The symbols for across and up. Only in regression is the height y."""
        return ("x", "y") if self.settings.regresses else COORDINATES

    @property
    def axis_titles(self) -> tuple[str, str]:
        """The axes' names, or else their symbols."""
        return self.axes if any(self.axes) else self.coordinates

    @property
    def is_number_line(self) -> bool:
        return isinstance(self.plane, NumberLine)

    @cached_property
    def draws_its_inputs(self) -> bool:
        """Whether the plot's two axes are the model's two variables, so that it shows all of f."""
        encoding = self.encoding
        if encoding.components:
            return self.plane == encoding.components
        return not encoding.categories and self.plane.shown == encoding.choice.used

    @property
    def is_slice(self) -> bool:
        """Whether the model also depends on directions that the plane does not show."""
        return len(self.choice.used) > 2 and not self.draws_its_inputs

    @cached_property
    def through_row(self) -> int | None:
        """Where `through` is among the points. If it has gone, the slice is through the mean."""
        if self.through is None or not self.is_slice:
            return None
        rows = self.points.rows_of(np.array([self.through]))
        return int(rows[0]) if len(rows) else None

    @cached_property
    def anchor(self) -> Floats:
        """The features that the plane passes through. Columns that are not in use are missing."""
        used = list(self.choice.used)
        row = np.full(len(self.columns), np.nan)
        row[used] = 0.0
        if self.through_row is not None:
            row[used] = self.encoding.filled(self.points.features[[self.through_row]])[0, used]
        elif self.encoding.typical:
            row[list(self.choice.features)] = self.encoding.typical
        return row

    @cached_property
    def _axis_scaling(self) -> tuple[Floats, Floats]:
        """Each axis's mean and spread: those of the variable that it shows, or else 0 and 1."""
        mean, spread = np.zeros(2), np.ones(2)
        if self.scaling is None:
            return mean, spread
        if self.draws_its_inputs:
            return self.scaling.arrays
        sources = self.encoding.sources
        for axis, column in enumerate(self.plane.shown):
            if axis == 1 and self.settings.regresses:
                mean[axis], spread[axis] = self.scaling.mean[-1], self.scaling.spread[-1]
            elif column is not None and (column, None) in sources:
                variable = sources.index((column, None))
                mean[axis], spread[axis] = (
                    self.scaling.mean[variable],
                    self.scaling.spread[variable],
                )
        return mean, spread

    @property
    def mean(self) -> Floats:
        return self._axis_scaling[0]

    @property
    def spread(self) -> Floats:
        return self._axis_scaling[1]

    def scaled(self, xy: Floats) -> Floats:
        """Places on the plot, with each axis in the units that the model sees."""
        return (xy - self.mean) / self.spread if self.scaling else xy

    def moved(self, features: Floats, xy: Floats) -> Floats:
        """Those rows at other places. On an axis of words they go to the nearest word."""
        xy = np.array(xy, float)
        for axis, column in enumerate(self.axis_columns):
            if column.has_words:
                xy[:, axis] = np.clip(np.rint(xy[:, axis]), 0, len(column.words) - 1)
        filled = self.encoding.filled(features)
        changed = self.plane.moved(filled, xy)
        return np.where(changed == filled, features, changed)  # A gap that did not move stays one.

    def features_at(self, xy: Floats) -> Floats:
        """New rows at those places. What the plot does not show is as in `anchor`."""
        return self.moved(np.tile(self.anchor, (len(xy), 1)), xy)

    def inputs(self, xy: Floats) -> Floats:
        """What the model sees of places on the plot."""
        if self.draws_its_inputs:
            return self._without_target(self.scaled(xy))
        return self.inputs_of(self.features_at(xy))


_EMPTY_PLOT_GAMMA = 0.5  # There are no points to work it out from. It suits the first region.


def empty_scene(settings: Settings) -> Scene:
    return Scene(settings=replace(settings, gamma=_EMPTY_PLOT_GAMMA), title="My points")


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
