"""Points too many for marks of their own. A pixel mixes the colours of all that lie on it.

The image is made from counts, so no drawing order can favour a class, and an edit changes only
the counts under the points that it touches. A point that is faded in a slice counts for less.
"""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from svmviz.arrays import Floats, Ints
from svmviz.gui.common.theme import Look
from svmviz.gui.plot.layers import markers
from svmviz.gui.plot.viewport import Viewport
from svmviz.scene.points import Points
from svmviz.scene.styles import MAX_CLASSES, channels

_LEAST_DOT = 3  # pixels across. A smaller dot is lost when it stands alone.
_LONE_OPACITY = 0.7  # of one point. More points are more opaque, which shows their density.
_SUPPORT_SHADE = 0.78  # the brightness of a pixel whose points are all support vectors
_MOST_PATCHED = 4000  # changed points. With more, counting all of them afresh is quicker.
_SUPPORT = 0  # the row of counts for support vectors of any class. Class k has the row k + 1.


def _dot(diameter: int) -> Ints:
    """The steps down and across from a dot's top left corner to each of its pixels."""
    steps = np.argwhere(np.ones((diameter, diameter)))
    from_middle = np.hypot(*(steps - (diameter - 1) / 2).T)
    return np.asarray(steps[from_middle <= diameter / 2])


def _strips(dot: Ints) -> list[tuple[int, int]]:
    """The length and the first step of each of a dot's rows of pixels, with the shortest first."""
    strips = np.split(dot, np.flatnonzero(np.diff(dot) > 1) + 1)
    return sorted((len(strip), int(strip[0])) for strip in strips)


def _covered(starting: NDArray[np.int32], dot: Ints) -> NDArray[np.int32]:
    """The counts when a whole dot is laid at each corner that `starting` counts.

    A dot is added strip by strip, and each strip is the one before it made longer. So the passes
    over the image grow with the dot's diameter and not with its area, which matters in a figure.
    """
    area = len(starting)
    covering, strip = np.zeros_like(starting), np.zeros_like(starting)
    length_so_far = 0
    for length, first in _strips(dot):
        for step in range(length_so_far, length):
            strip[step:] += starting[: area - step]
        length_so_far = length
        covering[first:] += strip[: area - first]
    return covering


class ShareImage:
    """`resolution` is the number of the image's pixels to one of the viewport's."""

    def __init__(
        self, viewport: Viewport, marked: Points, size: float, look: Look, resolution: int = 1
    ) -> None:
        self.viewport = viewport
        self._marked = marked
        self._resolution = resolution
        self._hues = np.array([channels(hue) for hue in look.hues], np.float32)
        self._diameter = max(_LEAST_DOT, round(2 * markers.BODY_RADIUS * size * resolution))
        # A border as wide as a dot holds the dots that are only partly in view.
        self._width = viewport.frame.width * resolution + 2 * self._diameter
        self._height = viewport.frame.height * resolution + 2 * self._diameter
        self._dot = _dot(self._diameter) @ (self._width, 1)
        self._colours = np.zeros(self._height * self._width, np.uint32)
        self._counts = self._count_all()
        self._colour_all()

    @property
    def image(self) -> QImage:
        """The part in view. It shares this object's memory."""
        border = self._diameter
        from_corner = self._colours[border * self._width + border :]
        return QImage(
            from_corner.data,
            self._width - 2 * border,
            self._height - 2 * border,
            self._width * from_corner.itemsize,
            QImage.Format.Format_ARGB32_Premultiplied,
        )

    def update(self, marked: Points) -> None:
        old, self._marked = self._marked, marked
        if marked is old:
            return
        went, came = old.changes_to(marked)
        has_new_class = _rows_for(came) > len(self._counts)
        if has_new_class or len(came) + len(went) > _MOST_PATCHED:
            self._counts = self._count_all()
            self._colour_all()
            return
        for points, change in ((came, 1), (went, -1)):
            rows, corners, weights = self._entries(points)
            places = corners[:, None] + self._dot
            np.add.at(self._counts, (rows[:, None], places), change * weights[:, None])
            self._colour(places.ravel())

    def _entries(self, points: Points) -> tuple[Ints, Ints, NDArray[np.int32]]:
        """Each row of counts that a point in view adds to, its dot's corner, and what it adds."""
        diameter = self._diameter
        pixels = self.viewport.pixels(points.features) * self._resolution
        left, top = np.rint(pixels + diameter / 2).astype(np.int64).T
        in_view = (left >= 0) & (left <= self._width - diameter)
        in_view &= (top >= 0) & (top <= self._height - diameter)
        corners = (top * self._width + left)[in_view]
        marks = points.labels[in_view]
        weights = markers.EIGHTHS.astype(np.int32)[markers.fade_of(marks)]
        support = np.flatnonzero(markers.is_support(marks))
        rows = np.concatenate([marks % MAX_CLASSES + 1, np.full(len(support), _SUPPORT)])
        return rows, np.append(corners, corners[support]), np.append(weights, weights[support])

    def _count_all(self) -> NDArray[np.int32]:
        """How many eighths of a dot cover each pixel, with a row for each class."""
        rows, corners, weights = self._entries(self._marked)
        area = len(self._colours)
        counts = np.zeros((_rows_for(self._marked), area), np.int32)
        for row in range(len(counts)):
            own = rows == row
            starting = np.bincount(corners[own], weights[own], minlength=area).astype(np.int32)
            counts[row] = _covered(starting, self._dot)
        return counts

    def _colour_all(self) -> None:
        self._colours[:] = 0
        self._colour(np.flatnonzero(self._counts.any(axis=0)))

    def _colour(self, places: Ints) -> None:
        counts = self._counts.take(places, axis=1).astype(np.float32)
        by_class = counts[_SUPPORT + 1 :]
        total = np.maximum(by_class.sum(axis=0), 1)
        mixed = self._hues[: len(by_class)].T @ by_class / total
        # Shading dims the three channels alike, and so leaves the mixture's hue as it is.
        brightness = 1 - (1 - _SUPPORT_SHADE) * counts[_SUPPORT] / total
        dots = by_class.sum(axis=0) / markers.OPAQUE
        piled = 1 - (1 - _LONE_OPACITY) / np.sqrt(np.maximum(dots, 1))
        opacity = piled * np.minimum(dots, 1)
        self._colours[places] = _premultiplied(mixed * brightness, opacity)


def _rows_for(marked: Points) -> int:
    """How many rows of counts those points need."""
    return int((marked.labels % MAX_CLASSES).max(initial=0)) + 2


def _premultiplied(colours: Floats, opacity: Floats) -> NDArray[np.uint32]:
    """Qt's 0xAARRGGBB, from a row each of red, green and blue."""
    red, green, blue = (colours * opacity).astype(np.uint32)
    alpha = (255 * opacity).astype(np.uint32)
    return np.asarray(alpha << 24 | red << 16 | green << 8 | blue, np.uint32)
