"""The plane that is drawn: the map between a point's features and its place on the plot.

Points hold any number of features. Whatever draws a point asks the plane where it is, and whatever
adds or moves one asks the plane which features that place stands for.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.arrays import Bools, Floats


class Plane(ABC):
    @abstractmethod
    def project(self, features: Floats) -> Floats:
        """The x and y of each row of features."""

    @abstractmethod
    def moved(self, features: Floats, xy: Floats) -> Floats:
        """Those rows, changed along the plane only, so that they lie at `xy`."""

    @abstractmethod
    def features_at(self, xy: Floats, count: int) -> Floats:
        """The `count` features of new points at `xy`. One that the plane leaves open is NaN."""

    @abstractmethod
    def can_show(self, features: Floats) -> Bools:
        """For each row, whether it has every feature that its place depends on."""

    @abstractmethod
    def axis_names(self, feature_names: tuple[str, ...]) -> tuple[str, str]: ...


@dataclass(frozen=True)
class ColumnPlane(Plane):
    """Two of the features, as they are."""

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

    def features_at(self, xy: Floats, count: int) -> Floats:
        return self.moved(np.full((len(xy), count), np.nan), xy)

    def can_show(self, features: Floats) -> Bools:
        return ~(np.isnan(features[:, self.x]) | np.isnan(features[:, self.y]))

    def axis_names(self, feature_names: tuple[str, ...]) -> tuple[str, str]:
        return feature_names[self.x], feature_names[self.y]


@dataclass(frozen=True)
class ComponentPlane(Plane):
    """Two perpendicular directions through `centre`, after dividing each feature by its unit."""

    centre: tuple[float, ...]
    units: tuple[float, ...]
    directions: tuple[tuple[float, ...], tuple[float, ...]]
    names: tuple[str, str]

    @cached_property
    def _centre(self) -> Floats:
        return np.array(self.centre)

    @cached_property
    def _to_plot(self) -> Floats:
        return np.divide(self.directions, self.units)

    @cached_property
    def _to_features(self) -> Floats:
        return np.multiply(self.directions, self.units)

    def project(self, features: Floats) -> Floats:
        return (features - self._centre) @ self._to_plot.T

    def moved(self, features: Floats, xy: Floats) -> Floats:
        change: Floats = (xy - self.project(features)) @ self._to_features
        return features + change

    def features_at(self, xy: Floats, count: int) -> Floats:
        offsets: Floats = xy @ self._to_features
        return self._centre + offsets

    def can_show(self, features: Floats) -> Bools:
        return np.count_nonzero(np.isnan(features), axis=1) == 0  # type: ignore[no-any-return]

    def axis_names(self, feature_names: tuple[str, ...]) -> tuple[str, str]:
        return self.names
