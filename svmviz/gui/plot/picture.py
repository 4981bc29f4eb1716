"""Everything inside the axes, painted in order, for the screen and for figures alike."""

from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.records import Summary, Surface
from svmviz.analysis.requests import Result
from svmviz.arrays import Floats, Ints, at_most
from svmviz.gui.common.theme import Look, faded
from svmviz.gui.plot import legend, markers, overlays, surface_layer
from svmviz.gui.plot.point_layer import PointLayer, stacking
from svmviz.gui.plot.viewport import Viewport
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene

_MOST_RINGS = 1500
_CROWD = 800
_MOST_NUMBERED = 30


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
    waiting: str = ""  # said until there is a result
    corner: int = 0
    layer: PointLayer = field(default_factory=PointLayer)
    _marks: tuple[Scene, Result | None, Points] | None = None

    @property
    def answer(self) -> Result | None:
        """The result, unless the learner is to guess it."""
        return None if "no-model" in self.overlays else self.result

    @property
    def summary(self) -> Summary | None:
        return self.answer.summary if self.answer else None

    def marked(self) -> Points:
        """The points as drawn: x and y are their features, and their marks are their labels."""
        result = self.answer
        if self._marks and self._marks[0] is self.scene and self._marks[1] is result:
            return self._marks[2]
        points = self.scene.points
        variety = points.test * markers.TEST
        if result and (fit := result.fit).scene.numbering is self.scene.numbering and fit.drawable:
            roles = fit.roles
            if fit.scene.points.ids is not points.ids:
                rows, known = fit.scene.points.locate(points.ids)
                roles = roles[rows] * known
            variety = np.maximum(variety, roles)
        marked = replace(
            points,
            features=self.scene.xy,
            labels=markers.code(points.labels * (not self.scene.settings.regresses), variety),
        )
        self._marks = self.scene, result, marked
        return marked

    def _rings(self) -> list[tuple[int, str, Ints]]:
        """Each kind of ring in use, its legend and its ids."""
        if (
            result := self.answer
        ) is None or result.fit.scene.numbering is not self.scene.numbering:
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
        surface = result.surface if result else None
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if surface is None or surface.tint is None:
            painter.fillRect(viewport.rect, QColor(look.paper))
        if surface:
            surface_layer.paint_tint(painter, viewport, surface)
            surface_layer.paint_band(painter, viewport, surface, look)
        if self.grid:
            overlays.paint_grid(painter, viewport, look)
        if self.ghost and "ghost" in self.overlays:
            lines = [line for c in self.ghost.contours if c.kind == "boundary" for line in c.lines]
            surface_layer.paint_lines(
                painter,
                viewport,
                lines,
                surface_layer.stroke(faded(look.ink, 0.3), 2.4 * look.scale, (1, 1.2)),
            )
        rings, crowded = self._rings(), len(self.scene.points) > _CROWD
        if crowded and not self.stale:  # Thousands of stars would bury the lines.
            self._paint_points(painter, viewport, rings, exact)
        if result and surface:
            surface_layer.paint_contours(painter, viewport, surface, look)
            overlays.paint_geometry(painter, viewport, result, self.overlays, look)
        if self.stale:
            painter.fillRect(viewport.rect, faded(look.paper, 0.7))
        if self.stale or not crowded:
            self._paint_points(painter, viewport, rings, exact)
        if "numbers" in self.overlays and len(self.scene.points) <= _MOST_NUMBERED:
            overlays.paint_numbers(painter, viewport.pixels(self.scene.xy), look)
        if result and result.steps and (update := result.steps.update):
            pair = viewport.pixels(result.fit.scene.xy[list(update.rows)])
            overlays.paint_pair(painter, pair, look)
        if self.line is not None and "line" in self.overlays:
            overlays.paint_your_line(
                painter,
                viewport,
                self.scene,
                self.line,
                self.result.extras.get("line") if self.result else None,
                look,
            )
        if "no-legend" not in self.overlays:
            entries = legend.entries(
                self.scene,
                result.fit if result else None,
                [ring[:2] for ring in rings],
            )
            legend.paint_legend(painter, viewport.rect, self.corner, entries, look, exact)
        self._paint_hint(painter, viewport)

    def _paint_points(
        self, painter: QPainter, viewport: Viewport, rings: list[tuple[int, str, Ints]], exact: bool
    ) -> None:
        marked, look = self.marked(), self.look
        size = markers.size_for(len(marked), look, viewport.rect)
        if exact:
            pixels = viewport.pixels(marked.features)
            middle = np.array([viewport.frame.width, viewport.frame.height]) / 2
            order = stacking(marked.ids, marked.labels)
            order = order[
                (np.abs(pixels[order] - middle) < middle + markers.REACH * size).all(axis=1)
            ]
            markers.paint_marks(painter, pixels[order], marked.labels[order], size, look, exact)
        else:
            self.layer.paint(painter, viewport, marked, size, look, self.moving)
        for variety, _, ids in [*rings, (markers.SELECTED, "", self.selection)]:
            rows = marked.rows_of(at_most(ids, _MOST_RINGS))
            ring = (
                max(size, 0.9 * look.scale) if variety == markers.CONFLICT or len(ids) < 4 else size
            )
            markers.paint_marks(
                painter,
                viewport.pixels(marked.features[rows]),
                markers.code(0 * rows, variety),
                ring,
                look,
                exact,
            )

    def _paint_hint(self, painter: QPainter, viewport: Viewport) -> None:
        notice = self.result.notice if self.result else None
        text = notice.text if notice and notice.hint else "" if self.result else self.waiting
        if text:
            at = (
                viewport.rect.center()
                if not len(self.scene.points)
                else QPointF(viewport.frame.width / 2, viewport.frame.height - 34)
            )
            overlays.paint_tag(
                painter,
                at,
                text,
                replace(self.look, scale=1.15 * self.look.scale),
                within=viewport.rect,
            )
