"""Painting the points: as marks while there is room for them, and beyond that as shares."""

import numpy as np
from PySide6.QtGui import QPainter

from svmviz.analysis.records import Role
from svmviz.arrays import Ints
from svmviz.gui.common.theme import Look
from svmviz.gui.plot.layers import markers
from svmviz.gui.plot.layers.shares import ShareImage
from svmviz.gui.plot.layers.stamped import StampedImage, stacking
from svmviz.gui.plot.viewport import Viewport
from svmviz.scene.points import Points

_FIGURE_RESOLUTION = 3  # pixels of shares to one of the figure's: about 300 dpi
_MOST_RAISED = 40  # stars that may lie on top of a crowd. So few hide next to none of it.
_RAISED_SIZE = 0.75  # of those stars, however small the other marks are


class PointLayer:
    """Keeps the image of the points from one paint to the next."""

    def __init__(self) -> None:
        self._cached: ShareImage | StampedImage | None = None
        self._style: tuple[float, markers.Crowding, Look] | None = None
        self.blurred = False  # the image is one from another view, stretched

    def paint(
        self,
        painter: QPainter,
        viewport: Viewport,
        marked: Points,
        crowding: markers.Crowding,
        look: Look,
        moving: bool,
    ) -> None:
        ratio = painter.device().devicePixelRatioF()
        style = (ratio, crowding, look)
        cached = self._cached if style == self._style else None
        moved = cached is not None and cached.viewport != viewport
        # Counting takes longer than a frame, so a pan stretches the last image until it rests.
        self.blurred = moved and moving and crowding.dense
        if cached and (self.blurred or not moved):
            cached.update(marked)
        elif crowding.dense:
            cached = ShareImage(viewport, marked, crowding.size, look, round(ratio))
        else:
            cached = StampedImage(viewport, marked, crowding, look, ratio)
        self._cached, self._style = cached, style
        if isinstance(cached, StampedImage):
            painter.drawImage(0, 0, cached.image)
        else:
            target = viewport.rect_of(cached.viewport.frame) if self.blurred else viewport.rect
            painter.drawImage(target, cached.image)


def paint_for_figure(
    painter: QPainter, viewport: Viewport, marked: Points, crowding: markers.Crowding, look: Look
) -> None:
    """Marks are outlines at their true places. Shares are an image, which keeps a file small."""
    if crowding.dense:
        shares = ShareImage(viewport, marked, crowding.size, look, _FIGURE_RESOLUTION)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(viewport.rect, shares.image.copy())
        return
    pixels = viewport.pixels(marked.features)
    middle = np.array([viewport.frame.width, viewport.frame.height]) / 2
    in_view = (np.abs(pixels - middle) < middle + markers.REACH * crowding.size).all(axis=1)
    order = stacking(marked, crowding)
    order = order[in_view[order]]
    markers.paint_marks(
        painter, pixels[order], marked.labels[order], crowding.size, look, True, crowding.star
    )


def paint_raised_stars(
    painter: QPainter, viewport: Viewport, marked: Points, last_role: Role, look: Look, exact: bool
) -> None:
    """Over a crowd, the stars of each role up to `last_role`."""
    is_raised = markers.is_star(marked.labels) & (marked.labels < markers.code(0, last_role + 1))
    rows = np.flatnonzero(is_raised)
    pixels = viewport.pixels(marked.features[rows])
    size = _RAISED_SIZE * look.scale
    markers.paint_marks(painter, pixels, marked.labels[rows], size, look, exact)


def last_raised_role(roles: Ints) -> Role:
    """All the stars are raised if they are few, or else the free ones if those are, or none."""
    stars = np.count_nonzero(roles)
    if stars <= _MOST_RAISED:
        return Role.BOUND
    is_free_few = stars - np.count_nonzero(roles == Role.BOUND) <= _MOST_RAISED
    return Role.FREE if is_free_few else Role.PLAIN
