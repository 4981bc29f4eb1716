"""From the cube [−1, 1]³ to the screen, and the angle from which a picture is first seen."""

import math
from itertools import product

import numpy as np
from PySide6.QtCore import QRectF

from svmviz.analysis.picture.view3d import Geometry3D
from svmviz.arrays import Floats
from svmviz.scene.view_state import Camera

TALL = 0.62  # the cube's height beside its width
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_MOST_STRETCH = 2.2  # A picture fills a tall pane by growing this much more up than across.
_MOST_WIDENING = 1.5  # The same for a wide pane. More would make a square floor look oblong.

# Angles are in radians.
_YAWS = np.radians(np.arange(-180, 180, 2))
_PITCHES = np.radians(np.arange(5, 32, 1))
_GLANCE = math.radians(4)  # From this far off edge-on, a plane still looks like a plane.
_HEIGHT_PITCH = 0.24  # low enough to tell above from below f = 0
_SIDEWAYS = math.radians(60)  # between the viewer and the foot of the slope of f
_END_ON = math.radians(20)  # Nearer than this to the line of sight, an axis has no room for ticks.
# What each radian costs, beside a radian of missing the angle that shows the separation.
_COST_OF_END_ON, _COST_OF_TURNING = 0.3, 0.02
_COST_OF_MISSING_THE_SLOPE = 0.05  # It is low, as f is seldom one even slope.


def axes_of(camera: Camera) -> Floats:
    """Rows: right, down, and towards the viewer."""
    c = math.cos(camera.yaw)
    s = math.sin(camera.yaw)
    up = math.sin(camera.pitch)
    flat = math.cos(camera.pitch)
    return np.array(
        [[c, -s, 0], [-s * up, -c * up, -flat * TALL], [-s * flat, -c * flat, up / TALL]]
    )


class Projection:
    """At a zoom of 1 the cube fills the area."""

    def __init__(self, camera: Camera, area: QRectF) -> None:
        axes = axes_of(camera)
        self.towards_viewer: Floats = axes[2]
        width, height = np.ptp(_CORNERS @ axes[:2].T, axis=0)
        across, down = max(area.width(), 1) / width, max(area.height(), 1) / height
        sizes = min(across, _MOST_WIDENING * down), min(down, _MOST_STRETCH * across)
        self._matrix: Floats = axes[:2].T * sizes * camera.zoom
        self._centre = np.array([area.center().x(), area.center().y()])

    def __call__(self, places: Floats) -> Floats:
        pixels: Floats = places @ self._matrix + self._centre
        return pixels


def _cost_of_yaw(yaw: Floats) -> Floats:
    """Of two angles that show as much, prefer one that shows both axes, and then the usual one."""
    from_an_axis = np.abs((yaw + math.pi / 4) % (math.pi / 2) - math.pi / 4)
    end_on = np.maximum(0, _END_ON - from_an_axis)
    cost: Floats = _COST_OF_END_ON * end_on + _COST_OF_TURNING * np.abs(yaw - Camera().yaw)
    return cost


def _nearly_edge_on(normal: Floats) -> Camera:
    yaw, pitch = (each.ravel() for each in np.meshgrid(_YAWS, _PITCHES))
    sight = np.column_stack(
        [-np.sin(yaw) * np.cos(pitch), -np.cos(yaw) * np.cos(pitch), np.sin(pitch)]
    )
    normal = normal / (1, 1, TALL)
    glance = np.abs(sight @ normal) / math.hypot(*normal)
    best = (np.abs(glance - _GLANCE) + _cost_of_yaw(yaw)).argmin()
    return Camera(float(yaw[best]), float(pitch[best]))


def _across_the_slope(values: Floats) -> Camera:
    """From the low side and well to one side of it, so that neither class hides the other."""
    rise_y, rise_x = (float(each.mean()) for each in np.gradient(values))
    from_foot = np.abs((_YAWS - math.atan2(rise_x, rise_y) + math.pi) % math.tau - math.pi)
    miss = np.abs(from_foot - _SIDEWAYS)
    best = (_COST_OF_MISSING_THE_SLOPE * miss + _cost_of_yaw(_YAWS)).argmin()
    return Camera(float(_YAWS[best]), _HEIGHT_PITCH)


def opening_camera(geometry: Geometry3D) -> Camera:
    """The angle that shows the separation, for a picture that the user has not turned."""
    if geometry.normal is not None and geometry.normal.any():
        return _nearly_edge_on(geometry.normal)
    if geometry.values is not None:
        return _across_the_slope(geometry.values)
    return Camera()
