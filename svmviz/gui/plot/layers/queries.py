"""The query points: a ring with four arms for each, and a tag with the model's answer."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from svmviz.arrays import Floats, at_most
from svmviz.gui.common.theme import Look
from svmviz.gui.common.widgets import elided
from svmviz.gui.plot.layers.overlays import paint_tag
from svmviz.gui.plot.layers.surface_layer import stroke
from svmviz.gui.plot.viewport import Viewport, point
from svmviz.numerals import show
from svmviz.scene.queries import query_features, query_name, query_places
from svmviz.scene.scene import Scene

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit
    from svmviz.analysis.query_answers import QueryAnswer

# In pixels at a `Look.scale` of 1.
REACH = 11  # from the middle of a mark to the end of its arms
_RING, _DOT = 6.5, 3.5
_TAG_FONT = 12
_TAG_PADDING = np.array([7, 4])
_LONGEST_TAG = 260
_MOST_AVOIDED = 300  # points that a tag tries not to cover. Among more, no place is free.
# Where a tag may lie from its mark, on the screen. Of equally free places the first is taken.
_SIDES = np.array([(1, -1), (1, 1), (-1, -1), (-1, 1), (1, 0), (-1, 0), (0, -1.4), (0, 1.4)])


class QueryMark(NamedTuple):
    place: int  # among the scene's query points
    xy: Floats  # NaN if it has no place on this plane
    tag: str
    key: int | None = None  # of the class that is answered
    f: float | None = None


def _tag(name: str, answer: "QueryAnswer") -> str:
    parts = ["on the boundary" if answer.on_boundary else answer.name]
    if answer.f is not None:
        parts.append(f"f = {show(answer.f, 3)}")
    is_word = len(answer.name) > 1 and answer.name[0].isalpha()
    if answer.key is not None and not answer.on_boundary and not is_word:
        parts[0] = f"class {answer.name}"
    return f"{name}: {', '.join(filter(None, parts))}"


def query_marks(scene: Scene, fit: "Fit | None") -> list[QueryMark]:
    """Without a fit they show no answer. In regression an answered one lies at its prediction."""
    if not scene.queries:
        return []
    answers: list[QueryAnswer | None] = [None] * len(scene.queries)
    if fit:
        from svmviz.analysis.query_answers import query_answers  # It imports numba.

        answers = query_answers(fit, query_features(scene))
    marks = []
    for place, (xy, answer) in enumerate(zip(query_places(scene), answers, strict=True)):
        name = query_name(place)
        if answer is None:
            marks.append(QueryMark(place, xy, f"{name}: ?"))
            continue
        if scene.settings.regresses:
            xy[1] = answer.f
        key = None if answer.on_boundary else answer.key
        marks.append(QueryMark(place, xy, _tag(name, answer), key, answer.f))
    return marks


def paint_mark(painter: QPainter, at: QPointF, look: Look, size: float, key: int | None) -> None:
    """A ring with four arms. A dot inside has the colour of the class that is answered."""
    arms = [QPointF(*way) * size for way in ((1, 0), (-1, 0), (0, 1), (0, -1))]
    painter.setBrush(QColor(look.paper))
    painter.setPen(stroke(look.ink, 1.6 * size))
    painter.drawEllipse(at, _RING * size, _RING * size)
    painter.drawLines([QLineF(at + arm * _RING, at + arm * REACH) for arm in arms])
    if key is not None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(look.hues[key]))
        painter.drawEllipse(at, _DOT * size, _DOT * size)


class _Tags:
    """Each tag goes to the side of its mark where it covers least."""

    def __init__(self, painter: QPainter, area: QRectF, avoided: Floats, look: Look) -> None:
        self._painter, self._area, self._look = painter, area, look
        self._middles = avoided
        self._halves = np.full_like(avoided, REACH * look.scale)

    def paint(self, pixel: Floats, text: str) -> None:
        look, font = self._look, self._look.font(_TAG_FONT)
        text = elided(" ".join(text.split()), font, _LONGEST_TAG * look.scale)
        metrics = QFontMetricsF(font)
        half = np.array([metrics.horizontalAdvance(text), metrics.height()]) / 2 + _TAG_PADDING
        spots = pixel + _SIDES * (half + REACH * look.scale)
        overlaps = half + self._halves - np.abs(spots[:, None] - self._middles)
        covered = overlaps.clip(min=0).prod(axis=2).sum(axis=1)
        corner = np.array([self._area.width(), self._area.height()])
        sticks_out = ((spots < half) | (spots > corner - half)).any(axis=1)
        spot = spots[np.lexsort((covered, sticks_out))[0]]
        self._middles = np.vstack([self._middles, spot])
        self._halves = np.vstack([self._halves, half])
        paint_tag(self._painter, point(spot), text, look, within=self._area)


def paint_queries(
    painter: QPainter, viewport: Viewport, marks: list[QueryMark], points: Floats, look: Look
) -> None:
    """`points` are the places of the scene's points, which the tags keep clear of."""
    placed = [(mark, viewport.pixels(mark.xy)) for mark in marks]
    shown = [(mark, pixel) for mark, pixel in placed if viewport.rect.contains(*pixel)]
    shown = [(mark, pixel) for mark, pixel in shown if np.isfinite(pixel).all()]
    some = viewport.pixels(points[at_most(np.arange(len(points)), _MOST_AVOIDED)])
    tags = _Tags(painter, viewport.rect, np.vstack([some, *(pixel for _, pixel in shown)]), look)
    for mark, pixel in shown:
        tags.paint(pixel, mark.tag)
    for mark, pixel in shown:
        paint_mark(painter, point(pixel), look, look.scale, mark.key)


def paint_query_lines(
    painter: QPainter, viewport: Viewport, marks: list[QueryMark], look: Look
) -> None:
    """In the margin view a query point has a place across, its f, but no height."""
    tags = _Tags(painter, viewport.rect, np.empty((0, 2)), look)
    height = viewport.rect.height()
    for mark in marks:
        if mark.f is None:
            continue
        x = float(viewport.pixels(np.array([mark.f, 0.0]))[0])
        y = 2.5 * REACH * look.scale * (1 + mark.place)
        if 0 <= x <= viewport.rect.width():
            painter.setPen(stroke(look.ink, 1.2 * look.scale, (1, 3)))
            painter.drawLine(QLineF(x, 0, x, height))
            paint_mark(painter, QPointF(x, y), look, look.scale, mark.key)
        tags.paint(np.array([x, y]), mark.tag)
