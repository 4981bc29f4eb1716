"""The two pictures that stand side by side at the top of the README."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from scripts.figures.driver import open_window, wait_for_rest
from scripts.figures.images import small_gif, small_png
from svmviz.gui.window import Window
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.settings import configure

_WINDOW_SIZE = (940, 620)  # It gives a plot that is legible at half the README's width.
_FRAMES, _MILLISECONDS = 48, 80
_COLOURS = 96  # More give a smoother tint and a larger file.
_POINTER = [(0, 0), (0, 19), (4.5, 15), (8, 22), (11, 20.5), (7.5, 14), (13.5, 14)]


def _with_pointer(window: Window, xy: np.ndarray) -> QImage:
    """A grab leaves the mouse pointer out, so one is drawn at the dragged point."""
    canvas = window.area.active.canvas
    tip = canvas.mapTo(window.area, QPointF(canvas.corner) + QPointF(*canvas.port.pixels(xy)))
    image = window.area.grab().toImage()
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(Qt.GlobalColor.black, 1.2))
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawPolygon([tip + QPointF(x + 3, y + 3) for x, y in _POINTER])
    return image


def drag() -> bytes:
    turns = np.linspace(0, 2 * np.pi, _FRAMES, endpoint=False)
    path = np.column_stack([0.5 + 1.15 * np.sin(turns), 0.3 + 0.42 * np.sin(2 * turns + 1)])
    scene = configure.with_settings(catalog.build("moons", 70, 0.13), gamma=1.5, C=30.0)
    scene = edits.add_points(scene, path[0], 0)
    dragged = scene.points.ids[-1:]
    frames = []
    with open_window(scene, _WINDOW_SIZE, region=(-1.4, 2.4, -0.85, 1.35)) as window:
        for xy in path:
            window.document.edit("Move", lambda now, xy=xy: edits.move_points(now, dragged, xy))
            wait_for_rest(window)
            frames.append(_with_pointer(window, xy))
    return small_gif(frames, _COLOURS, _MILLISECONDS)


def wide_table() -> bytes:
    with open_window(catalog.build("breast-cancer"), _WINDOW_SIZE) as window:
        return small_png(window.area.grab().toImage())


DRAWINGS = {"drag.gif": drag, "wide-table.png": wide_table}
