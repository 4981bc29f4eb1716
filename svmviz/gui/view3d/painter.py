"""The 3-D pictures, projected with numpy and painted back to front. No OpenGL is needed."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmviz.analysis.picture.view3d import Geometry3D
from svmviz.arrays import Floats, Ints
from svmviz.gui.common.theme import Look, faded
from svmviz.gui.plot.layers import markers
from svmviz.gui.plot.layers.surface_layer import contour_pen, stroke
from svmviz.gui.plot.viewport import polygon
from svmviz.gui.view3d.cube import CubePainter, room_inside
from svmviz.gui.view3d.projection import TALL, Projection
from svmviz.numerals import show
from svmviz.scene.scene import Scene
from svmviz.scene.styles import channels, colour_of
from svmviz.scene.view_state import Camera

_RIGHT = np.array([1.0, 0.0])
_CUBE_EDGE = 1.001  # A place on the cube's face counts as inside, whatever its rounding.
_HALF_RISEN = 0.5  # Here the axes change from the plane's to the feature map's.


class Painter3D:
    def __init__(
        self,
        painter: QPainter,
        area: QRectF,
        camera: Camera,
        look: Look,
        exact: bool,
        risen: float = 1.0,
    ) -> None:
        self.painter = painter
        self.area = area
        self.camera = camera
        self.look = look
        self.exact = exact
        self.risen = risen  # how far the feature map has lifted the points, from 0 to 1
        self._screen = Projection(camera, area)  # `paint` leaves room for the labels.

    def _line(self, places: Floats, inside_only: bool = False) -> None:
        # This way round, a place where a typed map has no value is outside too.
        outside = ~(np.abs(places) <= _CUBE_EDGE).all(axis=1) & inside_only
        for k, piece in enumerate(np.split(self._screen(places), np.flatnonzero(outside))):
            inside = piece[1:] if k > 0 else piece  # Each later piece starts with a place outside.
            if len(inside) > 1:
                self.painter.drawPolyline(polygon(inside))

    def _plane(self, outline: Floats, opacity: float) -> None:
        self.painter.setPen(stroke(faded(self.look.muted, min(1.0, 4 * opacity)), 1))
        self.painter.setBrush(faded(self.look.muted, opacity))
        self.painter.drawPolygon(polygon(self._screen(outline)))

    def _points(self, geometry: Geometry3D, scene: Scene, places: Floats, among: Ints) -> None:
        assert geometry.rows is not None and geometry.roles is not None
        among = among[np.argsort(places[among] @ self._screen.towards_viewer)]
        rows = geometry.rows[among]
        marks = markers.code(
            scene.points.labels[rows],
            np.maximum(geometry.roles[among], scene.points.test[rows] * markers.TEST),
        )
        markers.paint_marks(
            self.painter,
            self._screen(places[among]),
            markers.faded_by_distance(marks, scene, rows),
            0.85 * markers.size_for(len(places), self.look, self.area),
            self.look,
            self.exact,
        )

    def _facets(
        self, geometry: Geometry3D, coarse: bool
    ) -> tuple[list[list[QPointF]], list[int], Floats, Ints]:
        """Each cell's corners, lit colour and value of f, and the order from back to front."""
        assert geometry.mesh is not None and geometry.values is not None
        mesh, values = (
            (geometry.mesh[::2, ::2], geometry.values[::2, ::2])
            if coarse
            else (geometry.mesh, geometry.values)
        )
        side = len(mesh)
        first = (np.arange(side - 1)[:, None] * side + np.arange(side - 1)).ravel()
        cells = first[:, None] + (0, 1, side + 1, side)
        corners, levels = mesh.reshape(-1, 3)[cells], values.ravel()[cells].mean(axis=1)
        normals = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]) * (
            TALL,
            TALL,
            1,
        )
        light = 0.86 + 0.14 * normals @ (-0.45, -0.35, 0.82) / np.linalg.norm(normals, axis=1)
        hues = np.array([channels(colour_of(key)) for key in geometry.keys])[
            (levels > 0).astype(int)
        ]
        depth = 0.62 * np.abs(np.tanh(levels))[:, None]
        colours = (light[:, None] * (depth * hues + (1 - depth) * channels(self.look.card))).astype(
            np.int64
        ) @ (1 << 16, 1 << 8, 1)
        vertices = [QPointF(x, y) for x, y in self._screen(mesh.reshape(-1, 3)).tolist()]
        quads = [
            [vertices[a], vertices[b], vertices[c], vertices[d]] for a, b, c, d in cells.tolist()
        ]
        return (
            quads,
            colours.tolist(),
            levels,
            np.argsort(corners[:, 0, :2] @ self._screen.towards_viewer[:2]),
        )

    def _height(self, geometry: Geometry3D, scene: Scene, coarse: bool) -> None:
        """Slab by slab from the bottom, so that each plane veils just what lies below it."""
        assert geometry.places is not None
        painter = self.painter
        quads, colours, levels, order = self._facets(geometry, coarse)
        slabs = np.searchsorted([level for level, _ in geometry.planes], levels[order])
        for slab in range(len(geometry.planes) + 1):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.exact)
            painter.setPen(Qt.PenStyle.NoPen)
            for cell in order[slabs == slab].tolist():
                colour = QColor(colours[cell])
                if self.exact:  # Smooth edges would leave hairlines between the cells.
                    painter.setPen(stroke(colour, 0.6))
                painter.setBrush(colour)
                painter.drawConvexPolygon(quads[cell])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if slab < len(geometry.planes):
                self._plane(geometry.planes[slab][1], 0.07)
        for each in geometry.strokes:
            painter.setPen(contour_pen(each.key, self.look))
            self._line(each.line)
        self._points(geometry, scene, geometry.places, np.arange(len(geometry.places)))

    def _shadows(self, geometry: Geometry3D, scene: Scene, opacity: float) -> None:
        """The boundary and the points, where they lie on the floor."""
        assert geometry.flat
        self.painter.setPen(stroke(faded(self.look.ink, opacity), 2.2 * self.look.scale))
        for each in geometry.strokes:
            assert each.flat is not None
            self._line(each.flat)
        self.painter.setOpacity(0.4)
        markers.paint_marks(
            self.painter,
            self._screen(geometry.flat[1]),
            markers.code(scene.points.labels[geometry.rows], 0),
            0.4 * markers.size_for(len(geometry.flat[1]), self.look, self.area),
            self.look,
            self.exact,
        )
        self.painter.setOpacity(1.0)

    def _lift(self, geometry: Geometry3D, scene: Scene) -> None:
        assert geometry.flat and geometry.mesh is not None and geometry.places is not None
        risen, painter = self.risen, self.painter
        shown = max(0.0, 5 * risen - 4)  # The plane arrives once the points are nearly there.
        mesh, places = (
            flat + risen * (high - flat)
            for flat, high in zip(geometry.flat, (geometry.mesh, geometry.places), strict=True)
        )
        if geometry.axes[:2] == geometry.flat_axes:  # The floor is still the plane of the data.
            self._shadows(geometry, scene, shown)
        painter.setPen(stroke(faded(self.look.muted, 0.3), 1))
        for wire in (*mesh[::4], *mesh[:, ::4].swapaxes(0, 1)):
            self._line(wire, inside_only=True)
        behind = np.zeros(len(places), bool)
        if shown and geometry.normal is not None and len(geometry.planes[0][1]):
            outline = geometry.planes[0][1]
            behind = (places - outline[0]) @ geometry.normal * (
                geometry.normal @ self._screen.towards_viewer
            ) < 0
            self._points(geometry, scene, places, behind.nonzero()[0])
            self._plane(outline, 0.22 * shown)
            painter.setPen(stroke(faded(self.look.ink, shown), 1.6 * self.look.scale))
            for each in geometry.strokes:
                self._line(each.line, inside_only=True)
        self._points(geometry, scene, places, (~behind).nonzero()[0])

    def paint(self, geometry: Geometry3D, scene: Scene, coarse: bool = False) -> None:
        self.painter.fillRect(self.area, QColor(self.look.paper))
        if geometry.mesh is None:
            return
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        levels = [] if geometry.flat else geometry.planes
        names = [f"f = {show(level)}" for level, _ in levels]
        inside = room_inside(self.area, geometry.axes, self.look, max(names, key=len, default=""))
        self._screen = Projection(self.camera, inside)
        cube = CubePainter(self.painter, self._screen, self.look)
        cube.paint(
            geometry.flat_axes if geometry.flat and self.risen < _HALF_RISEN else geometry.axes
        )
        if geometry.flat:
            self._lift(geometry, scene)
        else:
            self._height(geometry, scene, coarse)
        for level, outline in sorted(levels, key=lambda plane: abs(plane[0])):
            corners = self._screen(outline)
            cube.label(corners[corners[:, 0].argmax()], _RIGHT, f"f = {show(level)}")
