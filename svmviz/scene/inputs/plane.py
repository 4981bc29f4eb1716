"""The plane that is drawn: the map between a point's features and its place on the plot.

Points hold any number of features. Whatever draws a point asks the plane where it is, and whatever
adds or moves one asks the plane which features that place stands for.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.arrays import Floats
from svmviz.scene.inputs.columns import Column


class Plane(ABC):
    @abstractmethod
    def project(self, features: Floats) -> Floats:
        """The x and y of each row of features."""

    @abstractmethod
    def moved(self, features: Floats, xy: Floats) -> Floats:
        """Those rows, changed along the plane only, so that they lie at `xy`."""

    @abstractmethod
    def axes(self, columns: tuple[Column, ...]) -> tuple[Column, Column]:
        """The name of each axis, and the kind of value along it."""

    def steps(self, width: int) -> Floats:
        """For each axis, how a row of that many features changes with a step of 1 along it."""
        return self.moved(np.zeros((2, width)), np.eye(2))

    @property
    def shown(self) -> tuple[int | None, int | None]:
        """For each axis, the column that it shows as it is, if there is one."""
        return None, None


@dataclass(frozen=True)
class ColumnPlane(Plane):
    """Two of the columns, as they are."""

    x: int = 0
    y: int = 1

    def project(self, features: Floats) -> Floats:
        if (self.x, self.y, features.shape[1]) == (0, 1, 2):
            return features
        return features.take((self.x, self.y), axis=1)

    def moved(self, features: Floats, xy: Floats) -> Floats:
        changed = features.copy()
        changed[:, (self.x, self.y)] = xy
        return changed

    def axes(self, columns: tuple[Column, ...]) -> tuple[Column, Column]:
        return columns[self.x], columns[self.y]

    @property
    def shown(self) -> tuple[int, int]:
        return self.x, self.y


@dataclass(frozen=True)
class NumberLine(Plane):
    """One column. The points lie at height 0, and f is drawn above and below them."""

    column: int

    def project(self, features: Floats) -> Floats:
        return np.column_stack([features[:, self.column], np.zeros(len(features))])

    def moved(self, features: Floats, xy: Floats) -> Floats:
        changed = features.copy()
        changed[:, self.column] = xy[:, 0]
        return changed

    def axes(self, columns: tuple[Column, ...]) -> tuple[Column, Column]:
        return columns[self.column], Column("decision value f")

    @property
    def shown(self) -> tuple[int, None]:
        return self.column, None


@dataclass(frozen=True)
class ComponentPlane(Plane):
    """Two perpendicular directions through `centre`, after dividing each column by its unit."""

    columns: tuple[int, ...]
    centre: tuple[float, ...]
    units: tuple[float, ...]
    directions: tuple[tuple[float, ...], tuple[float, ...]]
    names: tuple[str, str]

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats, Floats]:
        """The centre, and the matrices from a change in the columns to one on the plot and back."""
        to_plot = np.divide(self.directions, self.units)
        return np.array(self.centre), to_plot.T, np.multiply(self.directions, self.units)

    def project(self, features: Floats) -> Floats:
        centre, to_plot, _ = self._arrays
        return (features.take(self.columns, axis=1) - centre) @ to_plot

    def moved(self, features: Floats, xy: Floats) -> Floats:
        _, _, to_columns = self._arrays
        changed = features.copy()
        changed[:, self.columns] += (xy - self.project(features)) @ to_columns
        return changed

    def axes(self, columns: tuple[Column, ...]) -> tuple[Column, Column]:
        return Column(self.names[0]), Column(self.names[1])

    def steps(self, width: int) -> Floats:
        _, _, to_columns = self._arrays
        steps = np.zeros((2, width))
        steps[:, self.columns] = to_columns
        return steps

    def against(self, column: int, name: str) -> "ComponentPlane":
        """The first direction across, and another column upward."""
        across, up = (*self.directions[0], 0.0), (0.0,) * len(self.columns) + (1.0,)
        return ComponentPlane(
            columns=(*self.columns, column),
            centre=(*self.centre, 0.0),
            units=(*self.units, 1.0),
            directions=(across, up),
            names=(self.names[0], name),
        )
