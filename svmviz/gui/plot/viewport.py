"""Between the data's units and the pixels of a plot."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from pyqtgraph import functions
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from svmviz.analysis.records import Frame
from svmviz.arrays import Floats
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import Region

_FAR = 30_000  # pixels; Qt's rasteriser works in 16 bits


def polygon(pixels: Floats) -> QPolygonF:
    made: QPolygonF = functions.create_qpolygonf(len(pixels))
    functions.ndarray_from_qpolygonf(made)[:] = pixels
    return made


def point(pixel: Floats) -> QPointF:
    return QPointF(float(pixel[0]), float(pixel[1]))


def _round_up(least: float, digits: tuple[float, ...]) -> float:
    decade = 10.0 ** math.floor(math.log10(least))
    return decade * next((digit for digit in digits if digit * decade >= least), 10)


def ticks(low: float, high: float, pixels: float) -> list[tuple[float, str]]:
    """Round values at least 50 pixels apart, with the digits that tell them apart."""
    step = _round_up((high - low) * 50 / max(pixels, 150), (1, 2, 5, 10))
    digits = min(15, max(6, int(math.log10(max(abs(low), abs(high), step) / step)) + 2))
    step *= 2 if digits > 7 else 1
    values = (k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [(value, f"{value:.{digits}g}".replace("-", "−")) for value in values]


def frame_around(region: Region, scene: Scene, width: int, height: int) -> Frame:
    """The whole region, widened so that both axes have one scale. Regression has free axes."""
    left, right, bottom, top = region
    x = (left + right) / 2
    y = (bottom + top) / 2
    across = (right - left) / 2
    down = (top - bottom) / 2
    if not scene.settings.regresses:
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

    def pixels(self, xy: Floats) -> Floats:
        out = np.empty(np.shape(xy))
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
        return np.array([_round_up(16 / abs(zoom), (1, 2.5, 5, 10)) for zoom in self.zoom])

    def snapped(self, xy: Floats) -> Floats:
        step = self.grid_step()
        return np.array([float(f"{value:.15g}") + 0.0 for value in np.rint(xy / step) * step])


def view_around(scene: Scene) -> Region:
    """All the points, with room to spare and a height even if they lie on a line."""
    if not len(scene.points):
        (left, bottom), (right, top) = scene.mean - 5 * scene.spread, scene.mean + 5 * scene.spread
        return left, right, bottom, top
    low, high = scene.xy.min(axis=0), scene.xy.max(axis=0)
    size = high - low
    longest = float((size / scene.spread).max()) or 8.0
    size = np.maximum(np.where(size > 0, size, 0.3 * longest * scene.spread), 1e-9 * np.abs(high))
    room = size * (0.58 if len(scene.points) > 30 else 0.8)
    (left, bottom), (right, top) = (low + high) / 2 - room, (low + high) / 2 + room
    return left, right, bottom, top
