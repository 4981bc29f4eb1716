"""Every point's mark on one image, of which an edit repaints only the tiles that it touches."""

import math

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QRegion

from svmviz.arrays import Bools, Floats, Ints
from svmviz.gui.common.theme import Look
from svmviz.gui.plot.layers import markers
from svmviz.gui.plot.viewport import Viewport
from svmviz.scene.points import Points

_HASH_FACTOR = 2654435761  # Knuth's: it scatters consecutive ids evenly over 32 bits.
_HASH_RANGE = 1 << 32
_MOST_SHARE_PATCHED = 0.25  # of the points. If more have changed, nearly every tile has too.
_BORDER = 2  # tiles around the view: one for marks that reach into it, and one for all beyond


def stacking(marked: Points, crowding: markers.Crowding) -> Ints:
    """The order to draw in. It is shuffled, so that each class is on top as often as it occurs.

    Stars go on top only where there is room, as in a crowd they would hide the majority.
    In a slice, a point lies on top of those that are further from it.
    """
    height = marked.ids * _HASH_FACTOR % _HASH_RANGE
    if not crowding.overlapping:
        height += _HASH_RANGE * markers.is_star(marked.labels)
    height -= 2 * _HASH_RANGE * markers.fade_of(marked.labels)
    return np.argsort(height)


class StampedImage:
    """`ratio` is the number of the screen's pixels to one of the viewport's."""

    def __init__(
        self,
        viewport: Viewport,
        marked: Points,
        crowding: markers.Crowding,
        look: Look,
        ratio: float,
    ) -> None:
        self.viewport = viewport
        self._marked, self._crowding, self._look = marked, crowding, look
        width, height = viewport.frame.width, viewport.frame.height
        self.image = QImage(
            math.ceil(width * ratio),
            math.ceil(height * ratio),
            QImage.Format.Format_ARGB32_Premultiplied,
        )
        self.image.setDevicePixelRatio(ratio)
        self._tile = math.ceil(markers.REACH * crowding.size) + 1  # pixels
        self._rows = height // self._tile + 1 + 2 * _BORDER
        self._columns = width // self._tile + 1 + 2 * _BORDER
        self._repaint(np.ones((self._rows, self._columns), bool))

    def update(self, marked: Points) -> None:
        old, self._marked = self._marked, marked
        if marked is old:
            return
        spots = np.concatenate([points.features for points in old.changes_to(marked)])
        if not len(spots):
            return
        everywhere = len(spots) > _MOST_SHARE_PATCHED * len(marked)
        dirty = np.full((self._rows, self._columns), everywhere)
        dirty.ravel()[self._tiles_at(self.viewport.pixels(spots))] = True
        self._repaint(_grown(dirty))

    def _tiles_at(self, pixels: Floats) -> Ints:
        """The tile under each, counted along the rows."""
        columns = np.clip(pixels[:, 0] / self._tile + _BORDER, 0, self._columns - 1)
        rows = np.clip(pixels[:, 1] / self._tile + _BORDER, 0, self._rows - 1)
        return rows.astype(np.int64) * self._columns + columns.astype(np.int64)

    def _repaint(self, dirty: Bools) -> None:
        in_view = dirty[_BORDER:-_BORDER, _BORDER:-_BORDER]
        reaching = np.zeros_like(dirty)
        reaching[_BORDER:-_BORDER, _BORDER:-_BORDER] = in_view
        reaching = _grown(reaching)
        pixels = self.viewport.pixels(self._marked.features)
        rows = np.flatnonzero(reaching.ravel()[self._tiles_at(pixels)])
        rows = rows[stacking(self._marked.take(rows), self._crowding)]

        painter = QPainter(self.image)
        painter.setClipRegion(_region(in_view, self._tile))
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        painter.fillRect(self.image.rect(), Qt.GlobalColor.transparent)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        size, star = self._crowding.size, self._crowding.star
        marks = self._marked.labels[rows]
        markers.paint_marks(painter, pixels[rows], marks, size, self._look, False, star)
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


def _region(tiles: Bools, tile: int) -> QRegion:
    """The pixels of those tiles, as a rectangle for each run of them in a row."""
    region = QRegion()
    ys, xs = np.diff(tiles, axis=1, prepend=False, append=False).nonzero()
    for y, start, stop in zip(ys[::2].tolist(), xs[::2].tolist(), xs[1::2].tolist(), strict=True):
        region += QRect(start * tile, y * tile, (stop - start) * tile, tile)
    return region
