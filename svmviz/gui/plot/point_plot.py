"""A plot that knows which points lie under the pointer. This is all that a tool needs of it."""

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.gui.common.theme import Look
from svmviz.gui.document import Document
from svmviz.gui.plot.layers import markers, queries
from svmviz.gui.plot.picture import Picture
from svmviz.gui.plot.plot import Plot

_NO_PLACING = "Here the model places the points. Choose Slice to add or move one."
_FIRST_RADIUS = 28.0  # pixels
_STAR_RADIUS, _MARK_RADIUS = 9, 6  # within which a mark of size 1 is hit, in pixels
_PIXELS_PER_DIGIT = 2  # A query point's last decimal is worth at most this many pixels.
_SLACK = 1.5  # pixels by which a click may miss a mark of any size


class PointPlot(Plot):
    def __init__(self, document: Document, look: Look) -> None:
        super().__init__(Picture(document.scene, look))
        self.document = document
        self.radius = _FIRST_RADIUS  # of Spray and Erase
        self.held = False  # No new model is wanted, as its points would move under the eraser.

    def place(self, at: Floats) -> Floats:
        """Where a point put at that pixel goes."""
        xy = self.port.units(at)
        return self.port.snapped(xy) if self.picture.grid else xy

    def short_place(self, at: Floats) -> Floats:
        """The same with no more decimals than a pixel needs, so that it can be used on paper."""
        if self.picture.grid:
            return self.place(at)
        decimals = np.ceil(np.log10(np.abs(self.port.zoom) / _PIXELS_PER_DIGIT)).astype(int)
        pairs = zip(self.place(at).tolist(), decimals.tolist(), strict=True)
        return np.array([round(value, places) + 0.0 for value, places in pairs])

    def queries_within(self, at: Floats, reach: float) -> list[int]:
        """The query points that near to a pixel, the nearest first."""
        marks = self.picture.query_marks() if self.picture.on_plane else []
        distances = [np.hypot(*(self.port.pixels(mark.xy) - at)) for mark in marks]
        return [int(place) for place in np.argsort(distances) if distances[place] <= reach]

    def query_at(self, at: Floats | None) -> int | None:
        """The query point under the pointer. It is drawn above the points, so it wins."""
        if at is None or not self.port.rect.contains(*at):
            return None
        return next(iter(self.queries_within(at, queries.REACH * self.picture.look.scale)), None)

    def refuses_placing(self) -> bool:
        """Say why not, where a place on the plot stands for no values of the features."""
        if not self.picture.on_plane:
            self.document.messages.news(_NO_PLACING)
        return not self.picture.on_plane

    def rows_within(self, low: Floats, high: Floats) -> Ints:
        """The points in a rectangle of pixels, as rows of the picture's `placed`."""
        (left, top) = self.port.units(low)
        (right, bottom) = self.port.units(high)
        xy = self.picture.placed.xy
        rows = ((xy[:, 0] >= left) & (xy[:, 0] <= right)).nonzero()[0]
        return rows[(xy[rows, 1] >= bottom) & (xy[rows, 1] <= top)]  # type: ignore[no-any-return]

    def row_at(self, at: Floats) -> int | None:
        """The point under the pointer. A star is drawn on top, so it wins."""
        marked = self.picture.marked()
        size = self.picture.crowding(self.port).size
        reach = _STAR_RADIUS * size + _SLACK
        rows = self.rows_within(at - reach, at + reach)
        starred = markers.is_star(marked.labels[rows])
        distances = np.hypot(*(self.port.pixels(marked.features[rows]) - at).T)
        past_edge = distances - np.where(starred, _STAR_RADIUS, _MARK_RADIUS) * size
        if not len(rows) or past_edge.min() > _SLACK:
            return None
        return int(rows[past_edge.argmin()])
