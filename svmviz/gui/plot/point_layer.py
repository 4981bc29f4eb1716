"""All the points on one cached image, of which an edit repaints only the tiles that it touches."""

import math

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QRegion

from svmviz.arrays import Bools, Floats, Ints
from svmviz.gui.common.theme import Look
from svmviz.gui.plot import markers
from svmviz.gui.plot.viewport import Viewport
from svmviz.scene.points import NO_POINTS, Points

_QUICK = 6000  # points that can be stamped afresh in every frame of a pan


def stacking(ids: Ints, marks: Ints) -> Ints:
    """Stars on top. Below them the classes are shuffled together, so that none hides another."""
    variety = markers.variety_of(marks)
    height = np.where(variety == markers.TEST, 0, variety) * 4096 + (ids * 2654435761 >> 7) % 4096
    return np.argsort(height.astype(np.uint16), kind="stable")


class PointLayer:
    def __init__(self) -> None:
        self._image = QImage()
        self._viewport: Viewport | None = None
        self._style: tuple[float, float, Look] | None = None
        self._marked = NO_POINTS  # as drawn, with each point's mark as its label
        self._pixels: Floats = np.empty((0, 2))
        self.blurred = False  # the image is one from another view, stretched

    def paint(
        self,
        painter: QPainter,
        viewport: Viewport,
        marked: Points,
        size: float,
        look: Look,
        moving: bool,
    ) -> None:
        style = (painter.device().devicePixelRatioF(), size, look)
        self.blurred = False
        if style == self._style and self._viewport:
            self.blurred = viewport != self._viewport and moving and len(marked) > _QUICK
            if self.blurred or viewport == self._viewport:
                self._update(marked)
                painter.drawImage(
                    viewport.rect_of(self._viewport.frame)
                    if self.blurred
                    else viewport.rect.topLeft(),
                    self._image,
                )  # type: ignore[call-overload, unused-ignore]
                return
        ratio = style[0]
        self._style, self._viewport, self._marked = style, viewport, marked
        self._pixels = viewport.pixels(marked.features)
        width = math.ceil(viewport.frame.width * ratio)
        height = math.ceil(viewport.frame.height * ratio)
        self._image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        self._image.setDevicePixelRatio(ratio)
        self._repaint(None)
        painter.drawImage(0, 0, self._image)

    def _update(self, marked: Points) -> None:
        old = self._marked
        if marked is old or self._viewport is None:
            return
        fresh = marked.unlike(old)
        gone = fresh if marked.ids is old.ids else old.unlike(marked)
        spots = np.concatenate([self._pixels[gone], self._viewport.pixels(marked.features[fresh])])
        if marked.ids is old.ids:
            self._pixels[fresh] = spots[len(gone) :]
        else:
            self._pixels = self._viewport.pixels(marked.features)
        self._marked = marked
        if len(spots):
            self._repaint(spots if len(spots) < len(marked) / 4 else None)

    def _repaint(self, spots: Floats | None) -> None:
        """Around those spots, or everywhere."""
        assert self._style and self._viewport
        _, size, look = self._style
        tile = math.ceil(markers.REACH * size) + 1
        shape = np.array([self._viewport.frame.width, self._viewport.frame.height]) // tile + 5

        def tiles(pixels: Floats) -> Ints:
            x, y = (
                np.clip(pixels[:, k] / tile + 2, 0, shape[k] - 1).astype(np.int64) for k in (0, 1)
            )
            return y * shape[0] + x  # type: ignore[no-any-return]

        dirty = np.full(shape[::-1], spots is None)
        if spots is not None:
            dirty.ravel()[tiles(spots)] = True
            dirty = _grown(dirty)
        dirty[:2] = dirty[-2:] = dirty[:, :2] = dirty[:, -2:] = False  # These lie outside the view.
        rows = _grown(dirty).ravel()[tiles(self._pixels)].nonzero()[0]
        rows = rows[stacking(self._marked.ids[rows], self._marked.labels[rows])]
        rows = rows[_uncovered(self._pixels[rows], self._marked.labels[rows])]

        painter = QPainter(self._image)
        if spots is not None:
            painter.setClipRegion(_region(dirty[2:, 2:], tile))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        painter.fillRect(self._image.rect(), Qt.GlobalColor.transparent)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        markers.paint_marks(
            painter, self._pixels[rows], self._marked.labels[rows], size, look, exact=False
        )
        painter.end()


def _grown(tiles: Bools) -> Bools:
    """With their neighbours, which a mark's edge can reach."""
    tall = tiles.copy()
    tall[1:] |= tiles[:-1]
    tall[:-1] |= tiles[1:]
    wide = tall.copy()
    wide[:, 1:] |= tall[:, :-1]
    wide[:, :-1] |= tall[:, 1:]
    return wide


def _uncovered(pixels: Floats, marks: Ints) -> Ints:
    """In a crowd, only the last mark on each pixel need be stamped."""
    if len(marks) < _QUICK:
        return np.arange(len(marks))
    x, y = (np.rint(pixels[:, k] - np.floor(pixels[:, k].min())).astype(np.int64) for k in (0, 1))
    spot = y * (x.max() + 1) + x
    last = np.empty(spot.max() + 1, np.int32)
    last[spot] = np.arange(len(spot))
    return np.flatnonzero(last[spot] == np.arange(len(spot)))


def _region(tiles: Bools, tile: int) -> QRegion:
    region = QRegion()
    ys, xs = np.diff(tiles, axis=1, prepend=False, append=False).nonzero()
    for y, start, stop in zip(ys[::2].tolist(), xs[::2].tolist(), xs[1::2].tolist(), strict=True):
        region += QRect(start * tile, y * tile, (stop - start) * tile, tile)
    return region
