"""The scores of a search as they stand at one moment, and the best among them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from svmviz.analysis.scoring.metrics import Metric
from svmviz.analysis.tuning.grid import Axis, SettingsGrid
from svmviz.analysis.tuning.trials import Trial
from svmviz.arrays import Bools, Floats
from svmviz.numerals import show
from svmviz.svm.parameters import PARAMETERS
from svmviz.svm.settings import Settings

Cell: TypeAlias = tuple[int, int]  # a row and a column of the map
_ROUNDING = 1e-12  # the share of a score by which two equal scores may differ


class Place(NamedTuple):
    """A value on each axis of a grid. It is None for an axis that the grid lacks."""

    across: float
    up: float | None
    tube: float | None


def values_of(axis: Axis | None) -> tuple[float | None, ...]:
    return axis.values if axis else (None,)


def setting_at(grid: SettingsGrid, place: Place) -> dict[str, float]:
    pairs = zip((grid.across, grid.up, grid.tube), place, strict=True)
    return {axis.name: value for axis, value in pairs if axis and value is not None}


@dataclass(frozen=True, eq=False)
class ScoreMap:
    """It has a row for each γ and a column for each C. In regression a cell takes its best tube."""

    grid: SettingsGrid
    metric: Metric
    trials: Mapping[Place, Trial]  # those that every fold has finished
    tie: float  # Scores that differ by no more than this count as equal.

    @property
    def shape(self) -> tuple[int, int]:
        return len(values_of(self.grid.up)), len(self.grid.across.values)

    def merit(self, place: Place) -> float:
        """The score, with the sign that makes higher better."""
        score = self.trials[place].score
        return score if self.metric.higher_is_better else -score

    def _best_of(self, places: list[Place]) -> Place | None:
        """Among equals: the fewest support vectors, the softest margin, then the least γ."""
        scored = [place for place in places if math.isfinite(self.trials[place].score)]
        if not scored:
            return None
        highest = max(map(self.merit, scored))
        enough = highest - self.tie - _ROUNDING * abs(highest)
        way = 1 if self.grid.across.name == "C" else -1  # A large ν acts as a small C does.

        def complexity(place: Place) -> tuple[float, ...]:
            return self.trials[place].support, way * place.across, place.up or 0, place.tube or 0

        return min((place for place in scored if self.merit(place) >= enough), key=complexity)

    def _places_in(self, cell: Cell) -> list[Place]:
        up, across = values_of(self.grid.up)[cell[0]], self.grid.across.values[cell[1]]
        return [Place(across, up, tube) for tube in values_of(self.grid.tube)]

    @cached_property
    def _winners(self) -> dict[Cell, Place | None]:
        """The best place in each finished cell, or None where no model could be trained."""
        winners = {}
        for row, column in np.ndindex(self.shape):
            places = self._places_in((row, column))
            if all(place in self.trials for place in places):
                winners[row, column] = self._best_of(places)
        return winners

    @cached_property
    def done(self) -> Bools:
        done = np.zeros(self.shape, bool)
        for cell in self._winners:
            done[cell] = True
        return done

    @cached_property
    def scores(self) -> Floats:
        """NaN for a cell that is not done, or has no model."""
        scores = np.full(self.shape, np.nan)
        for cell, place in self._winners.items():
            if place:
                scores[cell] = self.trials[place].score
        return scores

    @cached_property
    def best_place(self) -> Place | None:
        return self._best_of([place for place in self._winners.values() if place])

    @property
    def best(self) -> Cell | None:
        cells = (cell for cell, place in self._winners.items() if place == self.best_place)
        return next(cells) if self.best_place else None

    def cell_of(self, settings: Settings) -> Cell | None:
        """None if they are off the grid."""
        across, up = self.grid.across, self.grid.up
        if any(getattr(settings, axis.name) not in axis.values for axis in (across, up) if axis):
            return None
        row = up.values.index(settings.gamma) if up else 0
        return row, across.values.index(getattr(settings, across.name))

    def setting_in(self, cell: Cell) -> dict[str, float]:
        """A cell that has no score yet says nothing of the tube."""
        place = self._winners.get(cell) or self._places_in(cell)[0]._replace(tube=None)
        return setting_at(self.grid, place)

    def describe(self, cell: Cell) -> str:
        setting = self.setting_in(cell)
        parts = (f"{PARAMETERS[name].symbol} = {show(value)}" for name, value in setting.items())
        return f"{', '.join(parts)}: {self.metric.title} {self.metric.show(self.scores[cell])}"
