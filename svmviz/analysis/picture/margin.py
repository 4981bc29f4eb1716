"""The margin view: each point lies at its own f, which is true with any number of features."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.picture.margin_height import Basis, heights
from svmviz.arrays import Floats, Ints
from svmviz.numerals import class_label
from svmviz.scene.inputs.columns import Column
from svmviz.scene.points import NO_POINTS, Points
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import Region
from svmviz.svm.multiclass import sides

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_LANE_REACH = 0.42  # from the middle of a class's lane, whose edge is at 0.5
_LANE_SPREADS = 2.0  # standard deviations of height that take up most of a lane
# Between the outermost point and the plot's edge, as a share of the points' extent. Within this
# range the edge stays, so that most moves of a slider shift the points and not the axes.
_LEAST_ROOM, _FIRST_ROOM, _MOST_ROOM = 0.03, 0.07, 0.25
_NO_EXTENT = 1e-9  # of the distance from 0. A smaller extent is rounding error.


@dataclass(frozen=True, eq=False)
class MarginView:
    """Where a fit's points lie. A pair of classes leaves out the points of the others."""

    fit: "Fit"
    ids: Ints
    xy: Floats
    axes: tuple[Column, Column]
    basis: Basis | None = None
    direction: Floats | None = None  # of the upward axis, among the features

    @property
    def has_lanes(self) -> bool:
        """Whether it shows many classes at once, each in a lane of its own."""
        return self.fit.predictor is None

    @property
    def boundary(self) -> float:
        """The place across at which the answer changes."""
        return self.fit.threshold

    @property
    def margins(self) -> tuple[float, ...]:
        """Their places across. In regression, their distances from the diagonal."""
        levels, scene = self.fit.shown[0].margins, self.fit.scene
        if scene.settings.regresses:
            return tuple(level * float(scene.spread[1]) for level in levels)
        if not self.has_lanes:
            return levels
        # A lead that is the difference of two machines' f has no margin.
        return () if _compares_machines(self.fit) else tuple(each for each in levels if each > 0)

    def placed(self, scene: Scene) -> Scene:
        """That scene, which may be newer than the fit, with these places as its two features."""
        points = scene.points
        if points.ids is self.ids:
            return flat_scene(scene, replace(points, features=self.xy), self.axes)
        rows, known = points.locate(self.ids)
        rows = rows[known]
        kept = Points(self.ids[known], self.xy[known], points.labels[rows], points.test[rows])
        return flat_scene(scene, kept, self.axes)

    @cached_property
    def _extents(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """Across and up, the least and the most that must be in view."""
        across, up = ((float(each.min()), float(each.max())) for each in self.xy.T)
        if self.fit.scene.settings.regresses:
            both = min(*across, *up), max(*across, *up)
            return both, both
        levels = (*across, self.boundary, *self.margins)
        return (min(levels), max(levels)), up

    def region(self, before: Region | None = None) -> Region:
        """All the points and lines, with each edge as near as it can be to where it was before."""
        across, up = self._extents
        left, right = _edges(*across, before[:2] if before else None)
        if self.has_lanes:
            return left, right, -0.5, len(self.fit.scene.classes) - 0.5
        return left, right, *_edges(*up, before[2:] if before else None)


def _edges(low: float, high: float, before: tuple[float, float] | None) -> tuple[float, float]:
    size = high - low
    if size <= _NO_EXTENT * max(abs(low), abs(high)):
        size = max(abs(low), 1.0)
    if before is None:
        return low - _FIRST_ROOM * size, high + _FIRST_ROOM * size
    least, most = _LEAST_ROOM * size, _MOST_ROOM * size
    return min(max(before[0], low - most), low - least), max(
        min(before[1], high + most), high + least
    )


def flat_scene(
    scene: Scene, points: Points = NO_POINTS, axes: tuple[Column, Column] = (Column(), Column())
) -> Scene:
    """A stand-in of two features, so that axes, marks and tools need not know of this view."""
    return Scene(points, scene.classes, scene.settings, columns=axes, numbering=scene.numbering)


def class_leads(fit: "Fit") -> Floats:
    """For each point, its lowest y·f in the shown machines, or infinity if it is in none."""
    scene = fit.scene
    leads = np.full(len(scene.points), np.inf)
    held_out = np.flatnonzero(scene.points.test)
    for predictor in fit.shown:
        rows, values = fit.rows_of(predictor), predictor.values
        tested = held_out[sides(predictor.pair, scene.places[held_out]) != 0]
        if len(tested):
            rows = np.concatenate([rows, tested])
            values = np.concatenate([values, predictor.function(scene.x[tested])])
        signs = np.where(scene.places[rows] == predictor.pair[1], 1.0, -1.0)
        leads[rows] = np.minimum(leads[rows], signs * values)
    return leads


def _compares_machines(fit: "Fit") -> bool:
    return fit.model is not None and fit.model.scheme.one_f_for_each_class


def _leads_over_other_machines(fit: "Fit") -> Floats:
    """For each point, its own class's f less the largest other. It is −∞ for an unknown class."""
    assert fit.model
    values = np.array([fit.focused(fit.keys_of(each)).values for each in fit.shown])
    is_own = fit.model.classes[:, None] == fit.scene.places
    own = np.where(is_own, values, -np.inf).max(axis=0)
    return np.asarray(own - np.where(is_own, -np.inf, values).max(axis=0))


def _across(fit: "Fit") -> Floats:
    """Each point's place across. It is not finite for a point that the view leaves out."""
    scene = fit.scene
    if fit.predictor is None:
        return _leads_over_other_machines(fit) if _compares_machines(fit) else class_leads(fit)
    if not scene.settings.classifies or len(scene.classes) == 2:
        return fit.values
    return np.where(scene.places == fit.predictor.pair[1], 1.0, -1.0) * class_leads(fit)


def _in_lanes(up: Floats, places: Ints) -> Floats:
    """Each class's heights, squeezed in their order into a lane about the class's place."""
    means = np.bincount(places, up) / np.maximum(np.bincount(places), 1)
    offsets = up - means[places]
    spread = _LANE_SPREADS * float(offsets.std()) or 1.0
    return np.asarray(places + _LANE_REACH * np.tanh(offsets / spread))


def _axes(fit: "Fit") -> tuple[Column, Column]:
    scene = fit.scene
    count = len(scene.choice.used) - scene.settings.regresses
    source = f"from {count:,} features"
    if scene.settings.regresses:
        target = scene.columns[scene.choice.used[-1]]
        name = target.name or "target"
        return replace(target, name=f"predicted {name}, {source}"), replace(target, name=name)
    if fit.predictor is None:
        names = tuple(class_label(category.name) for category in scene.classes)
        lead = Column(f"lead of its class over the nearest rival, {source}")
        return lead, Column(scene.label_name or "class", "category", names)
    return Column(f"decision value f, {source}"), Column("largest remaining direction")


def _goes_on_from(earlier: MarginView, fit: "Fit") -> bool:
    before, scene = earlier.fit.scene, fit.scene
    return (
        before.numbering is scene.numbering
        and earlier.fit.pair == fit.pair
        and before.choice == scene.choice
        and earlier.direction is not None
        and len(earlier.direction) == scene.x.shape[1]
    )


def margin_view(fit: "Fit", earlier: MarginView | None = None) -> MarginView | None:
    """None if there is no f to draw. The upward axis stays close to that of `earlier`."""
    if not fit.drawable:
        return None
    if earlier and earlier.fit is fit:
        return earlier
    scene, across = fit.scene, _across(fit)
    shown = np.isfinite(across)
    if not shown.any():
        return None
    has_all = bool(shown.all())
    rows = slice(None) if has_all else shown
    ids = scene.points.ids if has_all else scene.points.ids[shown]
    if scene.settings.regresses:
        xy = np.column_stack([across[rows], scene.variables[rows, -1]])
        return MarginView(fit, ids, xy, _axes(fit))

    basis = Basis.of(scene, earlier.basis if earlier else None)
    centred = basis.coordinates[rows]
    if not has_all:
        centred = centred - centred.mean(axis=0)
    before = None
    if earlier and earlier.direction is not None and _goes_on_from(earlier, fit):
        before = basis.from_features(earlier.direction)
    up, direction = heights(centred, across[rows], before)
    if fit.predictor is None:
        up = _in_lanes(up, scene.places[rows])
    xy = np.column_stack([across[rows], up])
    return MarginView(fit, ids, xy, _axes(fit), basis, basis.to_features(direction))
