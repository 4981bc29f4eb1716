"""Between the data's units and the pixels of a plot."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF
from shiboken6 import VoidPtr

from svmviz.analysis.records import Frame
from svmviz.arrays import Floats
from svmviz.scene.queries import query_places
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import Region

_FAR = 30_000  # pixels; Qt's rasteriser works in 16 bits
_LEAST_LENGTH = 1e-9  # pixels, which keeps a division from being by 0
_POINT_BYTES = 16  # A QPointF is two doubles.
_LEAST_GRID_GAP = 16  # pixels
_EMPTY_REACH = 5  # An empty plot shows this many units, or standard deviations, to each side.
_VALUE_REACH = 3.0  # of f above and below a number line, so that the margins at ±1 show well
_LONE_POINT_SIZE = 8.0  # what stands in for the size of points that all lie in one place
_FLAT_SHARE = 0.3  # Points on a level or upright line get this share of its length across it.
_LEAST_SHARE = 1e-9  # of the distance from the origin, so that the ticks can be told apart
_FEW_POINTS = 30  # Around so few, the user is likely to add more, and gets more room to do so.
_ROOM, _ROOM_AROUND_FEW = 0.58, 0.8  # from the middle to each edge, as a share of the data's size


def polygon(pixels: Floats) -> QPolygonF:
    """Written straight into Qt's memory, as a Python loop over the points would be slow."""
    made = QPolygonF()
    made.resize(len(pixels))
    if len(pixels):
        memory = VoidPtr(made.data(), len(pixels) * _POINT_BYTES, True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = pixels  # type: ignore[call-overload]
    return made


def point(pixel: Floats) -> QPointF:
    return QPointF(float(pixel[0]), float(pixel[1]))


def direction(start: Floats, end: Floats) -> Floats:
    """A step of one pixel from `start` towards `end`, or no step if they are the same."""
    return (end - start) / max(float(np.hypot(*(end - start))), _LEAST_LENGTH)


def round_up(least: float, digits: tuple[float, ...]) -> float:
    decade = 10.0 ** math.floor(math.log10(least))
    return decade * next((digit for digit in digits if digit * decade >= least), 10)


def frame_around(
    region: Region, scene: Scene, width: int, height: int, equal_axes: bool = True
) -> Frame:
    """The whole region, widened if the axes are to have one scale. Regression has free axes."""
    left, right, bottom, top = region
    x = (left + right) / 2
    y = (bottom + top) / 2
    across = (right - left) / 2
    down = (top - bottom) / 2
    both_numbers = all(column.kind == "number" for column in scene.axis_columns)
    if equal_axes and both_numbers and not (scene.settings.regresses or scene.is_number_line):
        slope = float(scene.spread[1] / scene.spread[0]) * height / width
        across = max(across, down / slope)
        down = across * slope
    return Frame(x - across, x + across, y - down, y + down, width, height)


@dataclass(frozen=True)
class Viewport:
    frame: Frame

    @cached_property
    def corner(self) -> Floats:
        return np.array([self.frame.left, self.frame.top])

    @cached_property
    def zoom(self) -> Floats:
        """Pixels for each unit, along x and y."""
        frame = self.frame
        return np.array(
            [frame.width / (frame.right - frame.left), frame.height / (frame.bottom - frame.top)]
        )

    @property
    def rect(self) -> QRectF:
        return QRectF(0, 0, self.frame.width, self.frame.height)

    @property
    def centre(self) -> Floats:
        """In pixels."""
        return np.array([self.frame.width / 2, self.frame.height / 2])

    def pixels(self, xy: Floats) -> Floats:
        out = np.empty(np.shape(xy))
        with np.errstate(over="ignore"):  # An infinity is clipped like any other far place.
            for axis in (0, 1):  # Broadcasting over rows of two is several times slower.
                out[..., axis] = (xy[..., axis] - self.corner[axis]) * self.zoom[axis]
        return np.clip(out, -_FAR, _FAR, out=out)

    def units(self, pixels: Floats) -> Floats:
        return self.corner + pixels / self.zoom

    def rect_of(self, frame: Frame) -> QRectF:
        corners = (
            np.array([[frame.left, frame.top], [frame.right, frame.bottom]]) - self.corner
        ) * self.zoom
        return QRectF(point(corners[0]), point(corners[1]))

    def grid_step(self) -> Floats:
        """A round distance along each axis that spans 16 to 40 pixels."""
        return np.array(
            [round_up(_LEAST_GRID_GAP / abs(zoom), (1, 2.5, 5, 10)) for zoom in self.zoom]
        )

    def snapped(self, xy: Floats) -> Floats:
        step = self.grid_step()
        return np.array([float(f"{value:.15g}") + 0.0 for value in np.rint(xy / step) * step])


def _region_about(middle: Floats, reach: Floats) -> Region:
    left, bottom = (middle - reach).tolist()
    right, top = (middle + reach).tolist()
    return left, right, bottom, top


def view_around(scene: Scene) -> Region:
    """All the points, with room to spare and a height even if they lie on a line."""
    if not len(scene.points):
        return _region_about(scene.mean, _EMPTY_REACH * scene.spread)
    low, high = scene.xy.min(axis=0), scene.xy.max(axis=0)
    for place in query_places(scene) if scene.queries else ():
        low, high = np.fmin(low, place), np.fmax(high, place)
    size = high - low
    longest = float((size / scene.spread).max()) or _LONE_POINT_SIZE
    size = np.where(size > 0, size, _FLAT_SHARE * longest * scene.spread)
    size = np.maximum(size, _LEAST_SHARE * np.abs(high))
    room = _ROOM if len(scene.points) > _FEW_POINTS else _ROOM_AROUND_FEW
    reach = room * size
    if scene.is_number_line:
        reach[1] = _VALUE_REACH
    return _region_about((low + high) / 2, reach)
