"""Where Compare's panes stand, on the screen and in figures alike."""

import math

from PySide6.QtCore import QRect

from svmviz.gui.plot.viewport import view_around
from svmviz.scene.scene import Scene

_TRIMMINGS = (40, 64)  # about what a pane's axes and title take across and down, at a scale of 1


def data_shape(scene: Scene, equal_axes: bool) -> float:
    """The width of the drawn data over its height. Free axes look best on a square."""
    if not equal_axes or scene.settings.regresses:
        return 1.0
    left, right, bottom, top = view_around(scene)
    return float((right - left) / scene.spread[0] / ((top - bottom) / scene.spread[1]))


def pane_boxes(area: QRect, count: int, shape: float, scale: float = 1.0) -> list[QRect]:
    """The grid in which data of that shape is largest, in reading order.

    The boxes have exactly the same size, so that the panes get the same ticks.
    """

    def box_size(columns: int) -> tuple[int, int]:
        return area.width() // columns, area.height() // math.ceil(count / columns)

    def data_height(columns: int) -> float:
        width, height = box_size(columns)
        return min((width - _TRIMMINGS[0] * scale) / shape, height - _TRIMMINGS[1] * scale)

    columns = max(range(count, 0, -1), key=data_height)
    width, height = box_size(columns)
    boxes = []
    for place in range(count):
        row, column = divmod(place, columns)
        gaps = max(0, (row + 1) * columns - count)  # A last row that is not full is centred.
        left = area.left() + column * width + gaps * width // 2
        boxes.append(QRect(left, area.top() + row * height, width, height))
    return boxes
