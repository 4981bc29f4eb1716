"""A figure on squared paper, for a printed page."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QRect, QRectF
from PySide6.QtGui import QPainter

from svmviz.analysis.explain.paper import Figure
from svmviz.analysis.requests import Request, Result
from svmviz.gui.common.theme import LIGHT, faded
from svmviz.gui.plot import axes, legend
from svmviz.gui.plot.layers.surface_layer import stroke
from svmviz.gui.plot.picture import Picture
from svmviz.gui.plot.viewport import Viewport, point
from svmviz.gui.typesetting.boxes import Box, Drawing

_SIDE = 330  # in a screen's pixels. A smaller side makes the marks and the type print larger.
_SAMPLES = 600  # of f along each side, which keep a curve smooth in print
_GRID_INK, _AXIS_INK = 0.2, 0.55  # dark enough to survive a photocopier
_ON_GRID = replace(LIGHT, paper="#00ffffff")  # a clear white, which leaves the grid in sight


def _paint_grid(painter: QPainter, port: Viewport) -> None:
    frame = port.frame
    lines = [
        (x, [[x, frame.bottom], [x, frame.top]])
        for x in range(math.ceil(frame.left), math.floor(frame.right) + 1)
    ]
    lines += [
        (y, [[frame.left, y], [frame.right, y]])
        for y in range(math.ceil(frame.bottom), math.floor(frame.top) + 1)
    ]
    for value, ends in lines:
        start, end = port.pixels(np.array(ends, float))
        painter.setPen(stroke(faded(LIGHT.ink, _GRID_INK if value else _AXIS_INK), 0.7))
        painter.drawLine(QLineF(point(start), point(end)))


def _untinted_result(figure: Figure, port: Viewport) -> Result | None:
    from svmviz.analysis.live import finished

    if figure.fit is None:
        return None
    frame = replace(port.frame, width=_SAMPLES, height=_SAMPLES)
    result = finished(figure.fit, Request(figure.scene, frame, LIGHT.card))
    return replace(result, surface=result.surface and replace(result.surface, tint=None))


def figure_box(figure: Figure, width: float) -> Box:
    scene = replace(figure.scene, queries=())  # Their tags would cover points in so small a plot.
    layout = axes.lay_out(QRect(0, 0, _SIDE, _SIDE), figure.region, scene, LIGHT)
    result = _untinted_result(figure, layout.port)
    picture = Picture(scene, _ON_GRID, result, frozenset({"numbers"}))
    entries = legend.entries(picture)
    legend_row = QRectF(0, _SIDE, _SIDE, legend.height(entries, _SIDE, LIGHT))
    scale = width / _SIDE
    drawing = Drawing(partial(_paint, picture, layout, legend_row, scale))
    return Box(width, 0, scale * legend_row.bottom(), drawing)


def _paint(
    picture: Picture, layout: axes.Layout, legend_row: QRectF, scale: float, painter: QPainter
) -> None:
    painter.scale(scale, scale)
    legend.paint(painter, legend_row, legend.entries(picture), LIGHT)
    axes.paint_axes(painter, layout, picture.scene, LIGHT)
    painter.translate(layout.corner)
    painter.setClipRect(layout.port.rect)
    _paint_grid(painter, layout.port)
    picture.paint(painter, layout.port, exact=True)
