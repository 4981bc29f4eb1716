"""Everything inside the axes, painted in order, for the screen and for figures alike."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.checking.line_score import LineScore, score_line
from svmviz.analysis.picture.geometry import Slacks
from svmviz.analysis.picture.hulls import Hulls
from svmviz.analysis.picture.margin import MarginView, flat_scene
from svmviz.analysis.picture.margin_surface import margin_surface, slack_segments
from svmviz.analysis.records import Notice, Role, Summary, Surface
from svmviz.analysis.requests import Result
from svmviz.arrays import Floats, Ints, at_most
from svmviz.gui.common.theme import Look, faded
from svmviz.gui.plot.layers import markers, outlines, overlays, queries, slack_labels, surface_layer
from svmviz.gui.plot.layers.labels import Labels
from svmviz.gui.plot.layers.points import (
    PointLayer,
    last_raised_role,
    paint_for_figure,
    paint_raised_stars,
)
from svmviz.gui.plot.viewport import Viewport
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import HIDE_ANSWER

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_MOST_RINGS = 1500  # of one kind. More would only hide the points.
_FEW_RINGS = 3  # So few rings are kept large in a crowd, where they would be hard to find.
_LARGE_RING = 0.9  # their least size
_MOST_NUMBERED = 30
_VEIL = 0.7  # the opacity of the paper over a stale model
_ALWAYS_COUNTED = 400  # Up to so many points count as in view, so that a pan resizes no marks.
_SAMPLE = 2000  # points that are enough to estimate how many are in view


@dataclass(eq=False)
class Picture:
    scene: Scene  # the points are drawn from this, which may be newer than the result
    look: Look
    result: Result | None = None
    overlays: frozenset[str] = frozenset()
    selection: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    line: Floats | None = None  # two points on the learner's line
    ghost: Surface | None = None
    stale: bool = False  # the result has lagged behind the scene for long enough to see
    moving: bool = False
    grid: bool = False
    wants_margin: bool = False  # the margin view, whose places come with each result
    raised_limit: Role = Role.BOUND  # Compare lowers it, to give all its panes the same stars.
    layer: PointLayer = field(default_factory=PointLayer)
    _marks: tuple[tuple[object, ...], Points] | None = None
    _queries: tuple[tuple[object, ...], list[queries.QueryMark]] | None = None
    _placed: tuple[Scene, MarginView | None, Scene] | None = None

    @property
    def answer(self) -> Result | None:
        """The result, unless the learner is to guess it."""
        return None if HIDE_ANSWER in self.overlays or not self._result_suits() else self.result

    @property
    def notice(self) -> Notice | None:
        """What training found, such as that no line separates the classes, is part of an answer."""
        if self.result is None or (HIDE_ANSWER in self.overlays and self.result.fit.model):
            return None
        return self.result.notice

    def _result_suits(self) -> bool:
        """Whether the result is for this kind of view. A margin view needs the same points too."""
        result = self.result
        if result is None or result.request.margin != self.wants_margin:
            return False
        return not self.wants_margin or result.fit.scene.numbering is self.scene.numbering

    @property
    def margin(self) -> MarginView | None:
        return self.result.margin if self.result and self._result_suits() else None

    @property
    def on_plane(self) -> bool:
        """Whether the points lie on the scene's plane. Without an f they do so in any view."""
        return not self.wants_margin or (self._result_suits() and self.margin is None)

    @property
    def placed(self) -> Scene:
        """The scene whose `xy` and axes are drawn. Match its points to the scene's by id."""
        scene, margin = self.scene, self.margin
        if self.on_plane:
            return scene
        if not (self._placed and self._placed[0] is scene and self._placed[1] is margin):
            self._placed = scene, margin, margin.placed(scene) if margin else flat_scene(scene)
        return self._placed[2]

    def _surface(self, viewport: Viewport) -> Surface | None:
        result = self.answer
        if result and result.margin:
            band = "band" in self.overlays
            return margin_surface(result.margin, viewport.frame, self.look.paper, band)
        return result.surface if result else None

    @property
    def summary(self) -> Summary | None:
        return self.answer.summary if self.answer else None

    @property
    def hulls(self) -> Hulls | None:
        result = self.answer
        return result.extras.get("hulls") if result and "hulls" in self.overlays else None

    @property
    def line_score(self) -> LineScore | None:
        """It waits for the first result, by which time the solver's modules are imported."""
        if self.line is None or self.result is None:
            return None
        return score_line(self.scene, self.line)

    def marked(self) -> Points:
        """The points as drawn: x and y are their features, and their marks are their labels."""
        scene, fit = self.placed, self._starring_fit()
        sources = (scene, fit)
        if self._marks and all(map(operator.is_, self._marks[0], sources)):
            return self._marks[1]
        points = scene.points
        variety = np.zeros(len(points), np.int64)
        if fit:
            variety = fit.scene.points.carried_to(points, fit.roles)
        if points.test.any():
            variety = np.where(points.test, markers.TEST, variety)
        keys = 0 if scene.settings.regresses else points.labels
        marks = markers.faded_by_distance(markers.code(keys, variety), scene)
        marked = replace(points, features=scene.xy, labels=marks)
        self._marks = sources, marked
        return marked

    def _starring_fit(self) -> "Fit | None":
        """The fit whose support vectors are drawn as stars."""
        if self.answer is None or "no-stars" in self.overlays:
            return None
        fit = self.answer.fit
        return fit if fit.drawable and fit.scene.numbering is self.scene.numbering else None

    @property
    def raised_role(self) -> Role:
        """The last role whose stars are drawn large, on top of a crowd."""
        fit = self._starring_fit()
        return min(self.raised_limit, last_raised_role(fit.roles)) if fit else self.raised_limit

    def query_marks(self) -> list[queries.QueryMark]:
        """The scene's query points, answered by the model on show if it is for the same data."""
        scene, result = self.scene, None if self.stale else self.answer
        fit = result.fit if result and result.fit.scene.numbering is scene.numbering else None
        if fit and len(fit.scene.columns) != len(scene.columns):
            fit = None
        if not (self._queries and all(map(operator.is_, self._queries[0], (scene, fit)))):
            self._queries = (scene, fit), queries.query_marks(scene, fit)
        return self._queries[1]

    def crowding(self, viewport: Viewport) -> markers.Crowding:
        """It goes by the points in view, so that zooming into a crowd brings back their marks."""
        xy, frame = self.placed.xy, viewport.frame
        count = len(xy)
        if count > _ALWAYS_COUNTED:
            stride = max(1, count // _SAMPLE)
            x, y = xy[::stride].T
            inside = (frame.left <= x) & (x <= frame.right) & (frame.bottom <= y) & (y <= frame.top)
            count = max(_ALWAYS_COUNTED, stride * int(np.count_nonzero(inside)))
        return markers.Crowding.of(count, self.look, viewport.rect)

    def rings(self) -> list[tuple[int, str, Ints]]:
        """Each kind of ring in use, its legend and its ids."""
        result = self.answer
        if result is None or result.fit.scene.numbering is not self.scene.numbering:
            return []
        fit, ids, rings = result.fit, result.fit.scene.points.ids, []
        if fit.scene.settings.finds_outliers and fit.drawable:
            rings.append((markers.WRONG, "Outlier", ids[fit.wrong]))
        elif "wrong" in self.overlays and fit.scene.settings.classifies:
            rings.append((markers.WRONG, "Misclassified", ids[fit.wrong]))
        if result.steps:
            rings.append((markers.RINGED, "Violates KKT", ids[result.steps.violators]))
        if len(fit.conflict):
            rings.append((markers.CONFLICT, "In conflict", ids[fit.conflict]))
        return rings

    def paint(self, painter: QPainter, viewport: Viewport, exact: bool = False) -> None:
        look, result = self.look, self.answer
        surface = self._surface(viewport)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if surface is None or surface.tint is None:
            painter.fillRect(viewport.rect, QColor(look.paper))
        if surface:
            surface_layer.paint_tint(painter, viewport, surface)
            surface_layer.paint_band(painter, viewport, surface, look)
        if self.grid:
            overlays.paint_grid(painter, viewport, look)
        if self.ghost and "ghost" in self.overlays:
            surface_layer.paint_ghost(painter, viewport, self.ghost, look)
        hulls = self.hulls
        if hulls:
            outlines.paint_hulls(painter, viewport, hulls, look)
        if result and result.resampled and "resampled" in self.overlays:
            outlines.paint_resampled(painter, viewport, result.resampled, look)
        crowding = self.crowding(viewport)
        self._paint_model_and_points(painter, viewport, surface, crowding, exact)
        self._paint_rings(painter, viewport, crowding, exact)
        if result and surface and not self.stale:
            surface_layer.paint_boundary(painter, viewport, surface, look)
            if result.margin is None:
                overlays.paint_geometry(painter, viewport, result, self.overlays, look)
            elif "slack" in self.overlays:
                overlays.paint_slack(painter, viewport, slack_segments(result.margin), look)
        if hulls and hulls.segment is not None and not self.stale:
            outlines.paint_segment(painter, viewport, hulls.segment, look)
        if self.line is not None and "line" in self.overlays:
            overlays.paint_your_line(
                painter, viewport, self.scene, self.line, self.line_score, look
            )
        labels = self.labels(viewport, crowding)
        if labels:
            labels.paint(painter)
        if surface and not self.stale:
            slack_labels.paint(painter, self.labels_of_slack(viewport, crowding, labels), look)
        if self.scene.queries and self.on_plane:
            queries.paint_queries(painter, viewport, self.query_marks(), self.scene.xy, look)
        elif self.scene.queries:
            queries.paint_query_lines(painter, viewport, self.query_marks(), look)

    def _paint_model_and_points(
        self,
        painter: QPainter,
        viewport: Viewport,
        surface: Surface | None,
        crowding: markers.Crowding,
        exact: bool,
    ) -> None:
        """The margins pass under single marks, but over a crowd, which would bury them."""
        look = self.look
        margins_on_top = crowding.overlapping and not self.stale
        if surface and not margins_on_top:
            surface_layer.paint_margins(painter, viewport, surface, look)
        if self.stale:
            if surface:
                surface_layer.paint_boundary(painter, viewport, surface, look)
            painter.fillRect(viewport.rect, faded(look.paper, _VEIL))
        marked = self.marked()
        if exact:
            paint_for_figure(painter, viewport, marked, crowding, look)
        else:
            self.layer.paint(painter, viewport, marked, crowding, look, self.moving)
        if surface and margins_on_top:
            surface_layer.paint_margins(painter, viewport, surface, look, backed=crowding.dense)
        if crowding.overlapping:
            paint_raised_stars(painter, viewport, marked, self.raised_role, look, exact)

    def _pair(self) -> list[int]:
        """The rows of the two points that the solver's step has changed."""
        result = self.answer
        if not (result and result.steps and result.steps.update):
            return []
        if result.fit.scene.numbering is not self.scene.numbering:
            return []
        ids = result.fit.scene.points.ids[list(result.steps.update.rows)]
        rows = self.placed.points.rows_of(ids)
        return rows.tolist() if len(rows) == len(ids) else []

    def _paint_rings(
        self, painter: QPainter, viewport: Viewport, crowding: markers.Crowding, exact: bool
    ) -> None:
        look = self.look
        for variety, _, ids in [*self.rings(), (markers.SELECTED, "", self.selection)]:
            if not len(ids):
                continue
            rows = self.placed.points.rows_of(at_most(ids, _MOST_RINGS))
            size = crowding.size
            if variety == markers.RINGED:
                rows = np.setdiff1d(rows, np.array(self._pair(), int))  # They have their own.
            elif variety == markers.CONFLICT or len(ids) <= _FEW_RINGS:
                size = max(size, _LARGE_RING * look.scale)
            pixels = viewport.pixels(self.placed.xy[rows])
            marks = np.full(len(rows), markers.code(0, variety))
            starred = markers.is_star(self.marked().labels[rows])
            for some, star in ((starred, crowding.star), (~starred, markers.AS_PLAIN)):
                markers.paint_marks(painter, pixels[some], marks[some], size, look, exact, star)

    def labels_of_slack(
        self, viewport: Viewport, crowding: markers.Crowding, labels: Labels | None
    ) -> list[slack_labels.SlackLabel]:
        """They avoid the marks and those other `labels`. A crowd has no room for any."""
        result = self.answer
        if result is None or "slack" not in self.overlays or crowding.overlapping:
            return []
        slacks: Slacks | None = result.extras.get("slack")
        if result.margin:  # Its axes are in the units of f, so a segment is as long as its ξ.
            segments = slack_segments(result.margin)
            slacks = Slacks(segments, np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1))
        if slacks is None:
            return []
        labels = labels or self._room_taken(viewport, crowding, np.arange(len(self.placed.xy)))
        middles, radii = labels.circles
        if self.line is not None and "line" in self.overlays:
            middles = np.vstack([middles, viewport.pixels(self.line)])
            radii = np.append(radii, [overlays.HANDLE_RADIUS * self.look.scale] * 2)
        return slack_labels.place(slacks, viewport, middles, radii, self.look)

    def _room_taken(self, viewport: Viewport, crowding: markers.Crowding, rows: Ints) -> Labels:
        """The room that those rows' marks take."""
        wide = markers.is_star(self.marked().labels[rows])
        for _, _, ids in self.rings():
            wide |= np.isin(self.placed.points.ids[rows], ids)
        radii = crowding.size * np.where(wide, markers.RING_REACH, markers.PLAIN_REACH)
        return Labels(viewport.pixels(self.placed.xy[rows]), radii, viewport.rect, self.look)

    def labels(self, viewport: Viewport, crowding: markers.Crowding) -> Labels | None:
        """The numbers and letters beside the points, if there are any."""
        points, pair = self.placed.points, self._pair()
        numbered = "numbers" in self.overlays and len(points) <= _MOST_NUMBERED
        if len(points) != len(self.scene.points):  # The numbers count all of the scene's points.
            numbered = False
        if not numbered and not pair:
            return None
        # In a crowd no spot is free, and the letters need only avoid each other's points.
        rows = np.array(pair) if crowding.overlapping and not numbered else np.arange(len(points))
        labels = self._room_taken(viewport, crowding, rows)
        if pair:
            labels.add_pair([rows.tolist().index(row) for row in pair])
        if numbered:
            labels.add_numbers(points.numbers)
        return labels


def shared_raised_role(pictures: Sequence[Picture]) -> Role:
    """The `raised_limit` at which a star has the same size in all these pictures."""
    if len(pictures) == 1:
        return Role.BOUND
    return min(replace(each, raised_limit=Role.BOUND).raised_role for each in pictures)
