"""The tools. Each turns pointer events, in the plot's pixels, into edits of the document."""

import time
from typing import ClassVar

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPainter

from svmviz.arrays import Bools, Floats, Ints
from svmviz.gui.common.theme import faded
from svmviz.gui.document import NO_IDS
from svmviz.gui.plot.layers.surface_layer import stroke
from svmviz.gui.plot.point_plot import PointPlot
from svmviz.gui.plot.viewport import point, polygon
from svmviz.scene import edits, queries

_SLOP = 4  # pixels that a click may wander
_SPRAY_MS = 50  # between two bursts of points while the pointer rests
_RADIUS_PER_POINT = 14  # A burst has one point for each this many pixels of the radius.


class Drag:
    """From a press to its release. The base class pans."""

    def __init__(self, canvas: PointPlot, at: Floats) -> None:
        self.canvas, self.document = canvas, canvas.document
        self.start = self.last = at
        self.travelled = False

    def move(self, at: Floats) -> None:
        self.travelled = self.travelled or bool(np.abs(at - self.start).max() > _SLOP)
        if self.travelled:
            self.follow(at)
            self.last = at

    def follow(self, at: Floats) -> None:
        self.canvas.setCursor(Qt.CursorShape.ClosedHandCursor)
        self.canvas.pan(at - self.last)

    def release(self) -> None:
        self.document.end()

    def abandon(self) -> None:
        self.document.cancel()

    def paint(self, painter: QPainter) -> None:
        pass


class AddOrPan(Drag):
    def __init__(self, canvas: PointPlot, at: Floats, key: int) -> None:
        super().__init__(canvas, at)
        self._key = key

    def release(self) -> None:
        if not self.travelled and not self.canvas.refuses_placing():
            xy = self.canvas.place(self.start)
            self.document.select(NO_IDS)
            self.document.edit("Add point", lambda scene: edits.add_points(scene, xy, self._key))


class Move(Drag):
    """Carries the point under the pointer, and the selection if it is part of one."""

    def __init__(self, canvas: PointPlot, at: Floats, row: int) -> None:
        super().__init__(canvas, at)
        points = self.document.scene.points
        self._held, self._anchor = points.ids[[row]], self.document.scene.xy[row]
        self._ids = (
            self.document.selection if self._held[0] in self.document.selection else self._held
        )
        self._home = self.document.scene.xy[points.rows_of(self._ids)]
        self._grip = canvas.port.pixels(self._anchor) - at

    def follow(self, at: Floats) -> None:
        if not self.document.in_gesture or self.last is self.start:
            self.document.begin("Move points" if len(self._ids) > 1 else "Move point")
        target = self.canvas.place(at + self._grip)
        xy = np.where(
            (self._ids == self._held)[:, None], target, self._home + (target - self._anchor)
        )
        self.document.apply(lambda scene: edits.move_points(scene, self._ids, xy))

    def release(self) -> None:
        super().release()
        if not self.travelled:
            self.document.select(self._held)


class MoveQuery(Drag):
    def __init__(self, canvas: PointPlot, at: Floats, place: int) -> None:
        super().__init__(canvas, at)
        self._place = place
        self._grip = canvas.port.pixels(canvas.picture.query_marks()[place].xy) - at
        self.document.select(NO_IDS)  # so that Delete means this point

    def follow(self, at: Floats) -> None:
        if self._place >= len(self.document.scene.queries):  # It was deleted during the drag.
            return
        if not self.document.in_gesture or self.last is self.start:
            self.document.begin("Move query point")
        xy = self.canvas.short_place(at + self._grip)
        self.document.apply(lambda scene: queries.move_query(scene, self._place, xy))


class Pick(Drag):
    """Selects the point under the pointer, in a view where it cannot be moved."""

    def __init__(self, canvas: PointPlot, at: Floats, row: int) -> None:
        super().__init__(canvas, at)
        self._held = canvas.picture.placed.points.ids[[row]]

    def follow(self, at: Floats) -> None:
        self.canvas.refuses_placing()

    def release(self) -> None:
        if not self.travelled:
            self.document.select(self._held)


def _grab(canvas: PointPlot, at: Floats, row: int) -> Drag:
    return Move(canvas, at, row) if canvas.picture.on_plane else Pick(canvas, at, row)


class MoveLine(Drag):
    """The learner's line: by one handle, or by both."""

    def __init__(self, canvas: PointPlot, at: Floats, ends: Bools) -> None:
        super().__init__(canvas, at)
        self._ends = ends

    def follow(self, at: Floats) -> None:
        shift = (at - self.last) / self.canvas.port.zoom
        line = np.array(self.document.view.line)
        line[self._ends] += shift
        first, second = line.tolist()
        self.document.change_view(line=(tuple(first), tuple(second)))


class Spray(Drag):
    def __init__(self, canvas: PointPlot, at: Floats, key: int) -> None:
        super().__init__(canvas, at)
        self._key, self._random, self._last_burst = key, np.random.default_rng(), 0.0
        self._timer = QTimer(interval=_SPRAY_MS)
        self._timer.timeout.connect(self._burst)
        self._timer.start()
        self.document.begin("Spray")
        self._burst()

    def move(self, at: Floats) -> None:
        far = np.hypot(*(at - self.start)) > self.canvas.radius / 3
        self.last = at
        if far or time.perf_counter() - self._last_burst > _SPRAY_MS / 1000:
            self._burst()

    def _burst(self) -> None:
        self.start, self._last_burst = self.last, time.perf_counter()
        count, radius = max(1, round(self.canvas.radius / _RADIUS_PER_POINT)), self.canvas.radius
        spots = (
            radius
            * np.sqrt(self._random.random(count))
            * np.exp(2j * np.pi * self._random.random(count))
        )
        xy = np.array(
            [self.canvas.place(np.add(self.last, (spot.real, spot.imag))) for spot in spots]
        )
        self.document.apply(lambda scene: edits.add_points(scene, xy, self._key), "Spray")

    def release(self) -> None:
        self._timer.stop()
        super().release()

    def abandon(self) -> None:
        self._timer.stop()
        super().abandon()


class Erase(Drag):
    def __init__(self, canvas: PointPlot, at: Floats) -> None:
        super().__init__(canvas, at)
        self.document.begin("Erase")
        canvas.held = not canvas.picture.on_plane
        self.move(at)

    def move(self, at: Floats) -> None:
        """Along the whole stroke, so that a quick hand misses nothing."""
        placed, radius = self.canvas.picture.placed, self.canvas.radius
        near = self.canvas.rows_within(
            np.minimum(at, self.last) - radius, np.maximum(at, self.last) + radius
        )
        offsets, way = (
            self.canvas.port.pixels(placed.xy[near]) - self.last,
            at - self.last,
        )
        offsets -= np.clip(offsets @ way / max(float(way @ way), 1e-9), 0, 1)[:, None] * way
        ids, self.last = placed.points.ids[near[np.hypot(*offsets.T) <= radius]], at
        if len(ids):
            self.document.apply(lambda scene: edits.remove_points(scene, ids), "Erase")
        places = self.canvas.queries_within(at, radius)
        if places:
            self.document.apply(lambda scene: queries.remove_queries(scene, places), "Erase")


class Enclose(Drag):
    """Selects what a box or a lasso surrounds."""

    def __init__(self, canvas: PointPlot, at: Floats, lasso: bool, adding: bool) -> None:
        super().__init__(canvas, at)
        self._lasso = lasso
        self._kept = self.document.selection if adding else NO_IDS
        self._outline = [at]

    def follow(self, at: Floats) -> None:
        corners = [
            self.start,
            np.array([at[0], self.start[1]]),
            at,
            np.array([self.start[0], at[1]]),
        ]
        self._outline = [*self._outline, at] if self._lasso else corners
        self.canvas.redraw()

    def _inside(self) -> Ints:
        outline, placed = np.array(self._outline), self.canvas.picture.placed
        rows = self.canvas.rows_within(outline.min(axis=0), outline.max(axis=0))
        x, y = self.canvas.port.pixels(placed.xy[rows]).T
        inside = np.zeros(len(rows), bool)
        for (x0, y0), (x1, y1) in zip(outline, np.roll(outline, 1, axis=0), strict=True):
            if y0 != y1:  # A ray from a point inside crosses the outline an odd number of times.
                inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
        return placed.points.ids[rows[inside]]

    def release(self) -> None:
        self.document.select(np.union1d(self._kept, self._inside()))

    def paint(self, painter: QPainter) -> None:
        accent = self.canvas.picture.look.accent
        painter.setPen(stroke(accent, 1.2, (4, 3)))
        painter.setBrush(faded(accent, 0.1))
        painter.drawPolygon(polygon(np.array(self._outline)))


class Tool:
    title: ClassVar[str]
    key: ClassVar[str]
    tip: ClassVar[str]
    help: ClassVar[str]  # {0} and {1} are the two classes that the buttons add
    margin_help: ClassVar[str] = "Choose Slice to add or move points     Wheel: zoom"
    cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.CrossCursor
    has_radius: ClassVar[bool] = False
    selects: ClassVar[bool] = False

    def press(self, canvas: PointPlot, at: Floats, other: bool, shift: bool) -> Drag | None:
        """`other` is the right button."""
        raise NotImplementedError

    def outline(self, canvas: PointPlot, at: Floats) -> QRectF:
        return QRectF(point(at - canvas.radius), point(at + canvas.radius))


def _class_for(canvas: PointPlot, other: bool) -> int:
    return (
        canvas.document.other_brush()
        if other and canvas.document.scene.settings.classifies
        else canvas.document.brush
    )


class AddTool(Tool):
    title, key, tip = "Add", "A", "Click to add a point; drag a point to move it"
    help = "Click: add {0}     Right-click: add {1}     Drag: move a point, or pan     Wheel: zoom"

    def press(self, canvas: PointPlot, at: Floats, other: bool, shift: bool) -> Drag:
        row = None if other or shift else canvas.row_at(at)
        return (
            AddOrPan(canvas, at, _class_for(canvas, other))
            if row is None
            else _grab(canvas, at, row)
        )


class SprayTool(Tool):
    title, key, tip = "Spray", "S", "Scatter points while the button is down"
    has_radius = True
    help = "Drag: spray {0}     Right-drag: spray {1}     [ and ]: radius     Alt-drag: pan"

    def press(self, canvas: PointPlot, at: Floats, other: bool, shift: bool) -> Drag | None:
        if canvas.refuses_placing():
            return None
        return Spray(canvas, at, _class_for(canvas, other))


class SelectTool(Tool):
    title, key, tip = "Select", "V", "Select points with a click or a box"
    help = "Shift: add to the selection     Arrows: nudge     Class chip: relabel     Alt-drag: pan"
    margin_help = "Shift: add to the selection     Class chip: relabel     Alt-drag: pan"
    cursor, selects = Qt.CursorShape.ArrowCursor, True

    def press(self, canvas: PointPlot, at: Floats, other: bool, shift: bool) -> Drag | None:
        document, row = canvas.document, canvas.row_at(at)
        if row is None or other:
            return Enclose(canvas, at, isinstance(self, LassoTool), shift)
        if shift:
            document.select(
                np.setxor1d(document.selection, canvas.picture.placed.points.ids[[row]])
            )
            return None
        return _grab(canvas, at, row)


class LassoTool(SelectTool):
    title, key, tip = "Lasso", "L", "Select points by drawing around them"
    cursor = Qt.CursorShape.CrossCursor


class EraseTool(Tool):
    title, key, tip = "Erase", "E", "Remove the points that the circle passes over"
    has_radius = True
    help = margin_help = "Drag: erase     [ and ]: radius     Alt-drag: pan"
    cursor = Qt.CursorShape.BlankCursor

    def press(self, canvas: PointPlot, at: Floats, other: bool, shift: bool) -> Drag:
        return Erase(canvas, at)


TOOLS: dict[str, Tool] = {
    tool.title: tool for tool in (AddTool(), SprayTool(), SelectTool(), LassoTool(), EraseTool())
}
