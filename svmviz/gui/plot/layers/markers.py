"""The mark of one point: its class's shape, inside a star if it is a support vector."""

import math
import threading
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPainterPath, QPen, QPixmap, QPolygonF
from shiboken6 import wrapInstance

from svmviz.analysis.records import Role
from svmviz.arrays import Bools, Floats, Ints
from svmviz.gui.common.theme import Look
from svmviz.scene.scene import Scene
from svmviz.scene.slicing import remoteness
from svmviz.scene.styles import MAX_CLASSES, STYLES

# A mark's code is class key + 12·(fade + 7·variety). The varieties are the roles and these:
TEST, SELECTED, RINGED, WRONG, CONFLICT = range(len(Role), len(Role) + 5)
_VARIETIES = CONFLICT + 1
# The opacity at each fade, in eighths. The faintest mark can still be seen on its class's tint.
EIGHTHS = np.arange(8, 1, -1)
OPAQUE = 8
_FADES = len(EIGHTHS)
_FRAGMENT_FIELDS = 10
REACH = 14  # the radius of the largest mark at size 1, in pixels
BODY_RADIUS, STAR_RADIUS = 4.4, 10.0  # at size 1, in pixels
_CORE_RADIUS = 2.2  # of the class's shape inside a star
PLAIN_REACH = 7  # pixels that cover any mark but a star or a ring, at size 1
AS_PLAIN = 0.54  # the factor at which a star shows as much colour as a plain mark
_DARKER_EDGE = 170  # percent, for QColor.darker
RING_REACH = 12  # the same for a star, or a ring around one
_LEAST_EDGED = 0.4  # A smaller mark has no edge, which would leave little of its colour.

# A crowd is a number of points, scaled to what it would be on a plot of this many pixels a side.
_USUAL_SIDE = 620
# The largest crowd for each size of mark, with the stars' own factor. In a crowd a star is no
# larger than a plain mark, so that support vectors take only their share of the colour.
_SIZES = (
    (30, 1.2, 1.0),
    (120, 1.0, 0.85),
    (400, 0.9, 0.72),
    (1200, 0.8, AS_PLAIN),
    (5000, 0.62, AS_PLAIN),
    (30_000, 0.45, AS_PLAIN),
    (math.inf, 0.34, AS_PLAIN),
)
_OVERLAPPING = 400  # A larger crowd has marks on top of each other nearly everywhere.
_DENSE = 5000  # In a larger one a mark's shape cannot be made out.
_LEAST_DENSE_COUNT = 1500  # Fewer points keep their marks, however small the pane is.
_PANE_FACTORS = (0.7, 1.3)  # the least and the most by which the pane's size changes a mark's


def code(key: int | Ints, variety: int | Ints) -> Ints:
    return np.asarray(key + MAX_CLASSES * _FADES * variety)


def variety_of(marks: int | Ints) -> Ints:
    return np.asarray(marks // (MAX_CLASSES * _FADES))


def fade_of(marks: int | Ints) -> Ints:
    return np.asarray(marks // MAX_CLASSES % _FADES)


def faded_by_distance(marks: Ints, scene: Scene, rows: Ints | slice = slice(None)) -> Ints:
    """The marks of those rows, each the fainter the further its point is from the slice."""
    if not scene.is_slice:
        return marks
    nearness = np.exp(-remoteness(scene)[rows])
    fades = np.rint((1 - nearness) * (_FADES - 1)).astype(np.int64)
    return np.asarray(marks + MAX_CLASSES * fades)


def is_star(marks: Ints) -> Bools:
    return (marks >= code(0, Role.TOUCHING)) & (marks < code(0, TEST))


def is_support(marks: Ints) -> Bools:
    return (marks >= code(0, Role.FREE)) & (marks < code(0, TEST))


@dataclass(frozen=True)
class Crowding:
    """How to draw a number of points in the room that there is."""

    size: float
    star: float  # a further factor on the size of stars
    overlapping: bool
    dense: bool  # The points are drawn as shares of colour, not as marks.

    @staticmethod
    def of(count: int, look: Look, area: QRectF) -> "Crowding":
        """Sizes go by steps, so that one more point or pixel seldom changes them."""
        side = math.sqrt(max(1.0, area.width() * area.height()))
        room = side / (_USUAL_SIDE * look.scale)
        pane_factor = round(float(np.clip(math.sqrt(room), *_PANE_FACTORS)), 1)
        crowd = count * (pane_factor / room) ** 2
        size, star = next((size, star) for most, size, star in _SIZES if crowd <= most)
        return Crowding(
            size=look.scale * pane_factor * size,
            star=star,
            overlapping=crowd > _OVERLAPPING,
            dense=crowd > _DENSE and count > _LEAST_DENSE_COUNT,
        )


def size_for(count: int, look: Look, area: QRectF) -> float:
    return Crowding.of(count, look, area).size


def _ring(corners: int, radii: tuple[float, ...], turn: float = 0.0) -> list[tuple[float, float]]:
    angles = [2 * math.pi * (k / corners + turn) for k in range(corners)]
    return [
        (radii[k % len(radii)] * math.sin(a), -radii[k % len(radii)] * math.cos(a))
        for k, a in enumerate(angles)
    ]


def _plus(turn: float) -> list[tuple[float, float]]:
    arm = [(-0.42, -1.2), (0.42, -1.2), (0.42, -0.42)]
    spins = (complex(math.cos(a), math.sin(a)) for a in (turn + k * math.pi / 2 for k in range(4)))
    return [((complex(*p) * spin).real, (complex(*p) * spin).imag) for spin in spins for p in arm]


_OUTLINES: dict[str, list[tuple[float, float]]] = {
    "square": _ring(4, (1.25,), 1 / 8),
    "triangle": _ring(3, (1.38,)),
    "diamond": _ring(4, (1.35, 1.05)),
    "wedge": _ring(3, (1.38,), 1 / 2),
    "plus": _plus(0),
    "cross": _plus(math.pi / 4),
    "pentagon": [(0, -1.3), (1, -0.2), (1, 0.95), (-1, 0.95), (-1, -0.2)],
    "left": _ring(3, (1.38,), -1 / 4),
    "right": _ring(3, (1.38,), 1 / 4),
    "bowtie": [(-1.1, -1), (0, -0.25), (1.1, -1), (1.1, 1), (0, 0.25), (-1.1, 1)],
    "bar": [(-1.3, -0.55), (1.3, -0.55), (1.3, 0.55), (-1.3, 0.55)],
    "star": _ring(10, (1.0, 0.52)),
}


@cache
def _shape(name: str, radius: float) -> QPainterPath:
    path = QPainterPath()
    if name == "circle":
        path.addEllipse(QPointF(), radius, radius)
    else:
        path.addPolygon(QPolygonF([QPointF(radius * x, radius * y) for x, y in _OUTLINES[name]]))
        path.closeSubpath()
    return path


def _draw(
    painter: QPainter, path: QPainterPath, fill: str | None, edge: str | None, width: float = 1.0
) -> None:
    pen = (
        QPen(QColor(edge), width, j=Qt.PenJoinStyle.RoundJoin) if edge else QPen(Qt.PenStyle.NoPen)
    )
    painter.setPen(pen)
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawPath(path)


def paint_mark(
    painter: QPainter,
    at: QPointF,
    mark: int,
    size: float,
    look: Look,
    colour: str | None = None,
    star: float = 1.0,
) -> None:
    variety, style = int(variety_of(mark)), STYLES[mark % MAX_CLASSES]
    colour = colour or look.hues[mark % MAX_CLASSES]
    outline = _shape("star", STAR_RADIUS * star)
    core = _shape(style.shape, _CORE_RADIUS * star**2)  # A small star needs its colour more.
    painter.save()
    painter.setOpacity(painter.opacity() * int(EIGHTHS[fade_of(mark)]) / OPAQUE)
    painter.translate(at)
    painter.scale(size, size)
    if variety == Role.BOUND:
        # In a crowd, outlines of ink would add up to a colour of their own.
        rim = look.ink if star > AS_PLAIN else QColor(colour).darker(_DARKER_EDGE).name()
        _draw(painter, outline, colour, rim, 1.5 * star**2)
        _draw(painter, core, "#ffffff", None)
    elif variety == Role.FREE:
        _draw(painter, outline, colour, look.paper, star)
        _draw(painter, core, "#ffffff", None)
    elif variety == Role.TOUCHING:
        _draw(painter, outline, look.paper, colour, 1.0)
        _draw(painter, core, colour, None)
    elif variety == Role.PLAIN:
        edge = look.paper if size > _LEAST_EDGED else None
        _draw(painter, _shape(style.shape, BODY_RADIUS), colour, edge, 0.9)
    elif variety == TEST:
        _draw(painter, _shape(style.shape, 3.9), look.paper, colour, 1.5)
    else:
        edge, width, radius = {
            SELECTED: (look.accent, 2.0, 12.0),
            # Early in a run nearly every point has this one, so it is thin and tight.
            RINGED: (look.hues[4], 1.0, STAR_RADIUS * star + 1.5),
            WRONG: (look.bad, 1.6, 10.8),
            CONFLICT: (look.bad, 2.6, 12.0),
        }[variety]
        _draw(painter, _shape("circle", radius), None, edge, width)
    painter.restore()


def _sheet(width: int, height: int) -> tuple[QPixmap, QPainter]:
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    painter = QPainter(pixmap)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    return pixmap, painter


@cache
def class_icon(key: int) -> QIcon:
    pixmap, painter = _sheet(48, 48)
    painter.translate(24, 24)
    _draw(painter, _shape(STYLES[key].shape, 17.0), STYLES[key].colour, None)
    painter.end()
    return QIcon(pixmap)


class Atlas:
    """Every mark at one size on one pixmap, so that thousands can be stamped in one call."""

    def __init__(self, size: float, look: Look, star: float) -> None:
        self.size, self.look, self.star = size, look, star
        self.cell = 2 * math.ceil(REACH * size)
        self._pixmap, painter = _sheet(self.cell * MAX_CLASSES, self.cell * _VARIETIES)
        painter.end()
        self._drawn = np.zeros(MAX_CLASSES * _VARIETIES, bool)

    def stamp(self, painter: QPainter, pixels: Floats, marks: Ints) -> None:
        """`pixels` are device pixels, and later marks cover earlier ones."""
        if not len(marks):
            return
        keys, variety = marks % MAX_CLASSES, variety_of(marks)
        cells = keys + MAX_CLASSES * variety
        for cell in np.unique(cells[~self._drawn[cells]]).tolist():
            row, column = divmod(cell, MAX_CLASSES)
            sheet = QPainter(self._pixmap)
            sheet.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_mark(
                sheet,
                QPointF(column + 0.5, row + 0.5) * self.cell,
                int(code(column, row)),
                self.size,
                self.look,
                star=self.star,
            )
            sheet.end()
            self._drawn[cell] = True
        small = (variety == Role.PLAIN) | (variety == TEST)
        side = np.where(small, 2 * math.ceil(PLAIN_REACH * self.size), self.cell)
        # Each row is laid out as a QPainter.PixmapFragment, so Qt reads the table as it stands.
        table = np.empty((len(marks), _FRAGMENT_FIELDS))
        table[:, :2] = np.rint(pixels)
        table[:, 2] = (keys + 0.5) * self.cell - side / 2
        table[:, 3] = (variety + 0.5) * self.cell - side / 2
        table[:, 4] = table[:, 5] = side
        table[:, 6:9] = 1.0, 1.0, 0.0  # scale and rotation
        table[:, 9] = EIGHTHS[fade_of(marks)] / OPAQUE
        first = wrapInstance(table.ctypes.data, QPainter.PixmapFragment)
        painter.drawPixmapFragments(first, len(table), self._pixmap)  # type: ignore[arg-type]


@lru_cache(maxsize=12)
def _atlas(size: float, look: Look, star: float, _thread: int) -> Atlas:
    """One for each thread, as figures are painted in the background."""
    return Atlas(size, look, star)


def paint_marks(
    painter: QPainter,
    pixels: Floats,
    marks: Ints,
    size: float,
    look: Look,
    exact: bool,
    star: float = 1.0,
) -> None:
    """`exact` draws outlines at their true places, for figures. Otherwise sprites are stamped."""
    if exact:
        for (x, y), mark in zip(pixels.tolist(), marks.tolist(), strict=True):
            paint_mark(painter, QPointF(x, y), mark, size, look, star=star)
        return
    ratio = painter.device().devicePixelRatioF()
    painter.save()
    painter.scale(1 / ratio, 1 / ratio)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    _atlas(size * ratio, look, star, threading.get_ident()).stamp(painter, pixels * ratio, marks)
    painter.restore()
