"""The two 3-D pictures, as geometry inside the cube [−1, 1]³."""

import math
import re
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from svmviz.analysis.records import CHOOSE_A_MACHINE, Frame
from svmviz.arrays import Floats, Ints, at_most
from svmviz.numerals import counted
from svmviz.scene.scene import COORDINATES, Scene
from svmviz.scene.settings.panes import lifted
from svmviz.scene.slicing import passes_through
from svmviz.scene.view_state import FEATURE_MAPS
from svmviz.svm.kernels.feature_maps import MAP_KERNELS
from svmviz.svm.kernels.typed.parser import parse_map
from svmviz.svm.kernels.typed.writing import as_text

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

MAPS = {name: f"({', '.join(axes)})" for name, axes in FEATURE_MAPS.items()}
_MESH = 48
_FINE = 3  # contour samples for each cell of the mesh
_MOST_POINTS = 3000
_ROOM = 0.55  # from the cube's middle to each side, as a share of the data's size


class Axis(NamedTuple):
    """An edge of the cube, with the values at its two ends."""

    name: str
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Stroke:
    line: Floats
    key: int | None  # a margin's class; None for the boundary
    flat: Floats | None = None  # where it lies before the points rise


@dataclass(frozen=True, eq=False)
class Geometry3D:
    caption: str
    mesh: Floats | None = None  # (rows, columns, 3)
    values: Floats | None = None  # f at the mesh's vertices
    keys: tuple[int, int] = (0, 1)
    planes: tuple[tuple[float, Floats], ...] = ()  # a level of f, and a polygon
    normal: Floats | None = None  # the way in which f rises
    strokes: tuple[Stroke, ...] = ()
    rows: Ints | None = None  # the scene's points that are drawn
    places: Floats | None = None
    roles: Ints | None = None
    flat: tuple[Floats, Floats] | None = None  # the mesh and the points before they rise
    axes: tuple[Axis, ...] = ()
    flat_axes: tuple[Axis, ...] = ()  # the floor's two, before the points rise

    def without_answer(self) -> "Geometry3D":
        """Lifted points need no model, and stay. A graph of f has nothing left."""
        if self.flat is None or self.roles is None:
            return Geometry3D("This view is hidden with the answer.")
        return Geometry3D(
            "The points under the feature map. The SVM's plane is hidden with the answer.",
            mesh=self.mesh,
            rows=self.rows,
            places=self.places,
            roles=np.zeros_like(self.roles),
            flat=self.flat,
            axes=self.axes,
            flat_axes=self.flat_axes,
        )


def _floor_axes(scene: Scene, frame: Frame) -> tuple[Axis, Axis]:
    across, up = scene.axis_titles
    return Axis(across, frame.left, frame.right), Axis(up, frame.bottom, frame.top)


def _floor(frame: Frame, xy: Floats, z: Floats | float) -> Floats:
    low = np.array([frame.left, frame.bottom])
    size = np.array([frame.right - frame.left, frame.top - frame.bottom])
    return np.concatenate(
        [2 * (xy - low) / size - 1, np.broadcast_to(z, xy.shape[:-1])[..., None]], axis=-1
    )


def _floor_grid(fit: "Fit") -> tuple[Frame, Floats, Floats, Ints]:
    """A square around the points, a fine grid on it, and the points to draw."""
    scene = fit.scene
    low, high = scene.xy.min(axis=0), scene.xy.max(axis=0)
    half = (_ROOM * float(((high - low) / scene.spread).max()) or 1.0) * scene.spread
    (left, bottom), (right, top) = (low + high) / 2 - half, (low + high) / 2 + half
    count = _MESH * _FINE + 1
    rows = at_most(np.arange(len(scene.points)), _MOST_POINTS)
    return (
        Frame(left, right, bottom, top, count, count),
        np.linspace(left, right, count),
        np.linspace(bottom, top, count),
        rows,
    )


def _unavailable(fit: "Fit") -> Geometry3D | None:
    if fit.scene.settings.regresses:
        return Geometry3D("A regression already shows f as height, on the plane.")
    if fit.model and not fit.predictor:
        return Geometry3D(f"Each machine has its own f. {CHOOSE_A_MACHINE}")
    return None if fit.model else Geometry3D(fit.refusal.text if fit.refusal else "")


def _height_caption(scene: Scene) -> str:
    if scene.is_slice:
        return (
            f"The surface is f on a slice through {passes_through(scene)}. "
            "Each point is at the height of its own f, so it may lie off the surface."
        )
    return (
        "Height is the decision value f(x). This is a graph of f, not the kernel's feature space."
    )


def height(fit: "Fit") -> Geometry3D:
    from svmviz.analysis.picture.contours import Tracer
    from svmviz.analysis.picture.surface import values_on

    explanation = _unavailable(fit)
    if explanation:
        return explanation
    if not fit.predictor or not fit.drawable:
        return Geometry3D(fit.notice.text if fit.notice else "")
    frame, xs, ys, rows = _floor_grid(fit)
    unit = max(fit.predictor.unit, 1e-300)
    values = values_on(fit, fit.predictor.function, xs, ys) / unit
    reach = min(
        max(1.3, float(np.abs(values).max())),
        max(4.0, 1.2 * float(np.abs(fit.values).max()) / unit),
    )
    reach = max(reach, abs(fit.threshold) / unit)
    negative, positive = fit.keys_of(fit.predictor)
    margins = {level: positive if level > 0 else negative for level in fit.predictor.margins}
    levels = dict(sorted({**margins, fit.threshold / unit: None}.items()))
    square = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
    coarse, tracer = values[::_FINE, ::_FINE], Tracer(xs, ys, values)
    return Geometry3D(
        _height_caption(fit.scene),
        mesh=_floor(
            frame,
            np.stack(np.meshgrid(xs[::_FINE], ys[::_FINE]), axis=-1),
            np.clip(coarse / reach, -1, 1),
        ),
        values=coarse,
        keys=(negative, positive) if fit.scene.settings.classifies else (8, 0),
        planes=tuple(
            (level, np.column_stack([square, np.full(4, level / reach)])) for level in levels
        ),
        strokes=tuple(
            Stroke(_floor(frame, line, level / reach), key)
            for level, key in levels.items()
            for line in tracer.lines(level)
        ),
        rows=rows,
        places=_floor(frame, fit.scene.xy[rows], np.clip(fit.values[rows] / unit / reach, -1, 1)),
        roles=fit.roles[rows],
        axes=(*_floor_axes(fit.scene, frame), Axis("f", -reach * unit, reach * unit)),
    )


def _section(normal: Floats, offset: float) -> Floats:
    """The polygon in which the plane normal·p + offset = 0 cuts the cube."""
    corners = []
    for axis, others in product(range(3), product((-1.0, 1.0), repeat=2)):
        point = np.insert(others, axis, 0.0)
        if abs(normal @ point + offset) < abs(normal[axis]):
            point[axis] = -(normal @ point + offset) / normal[axis]
            corners.append(point)
    if len(corners) < 3:
        return np.empty((0, 3))
    polygon = np.array(corners)
    spokes = polygon - polygon.mean(axis=0)
    direction = normal / math.hypot(*normal)  # NumPy's norm would underflow for a tiny normal.
    angles = np.arctan2(np.cross(spokes[0], spokes) @ direction, spokes @ spokes[0])
    return polygon[np.argsort(angles)]


def _mapped(scene: Scene, xy: Floats) -> Floats:
    """Positions on the plot, under the feature map that is the scene's kernel."""
    columns = scene.scaled(xy).reshape(-1, 2).T
    features = scene.settings.kernel_function.features(columns).T.reshape(*xy.shape[:-1], 3)
    return np.where(np.isfinite(features), features, np.nan)  # Infinities would warn in each sum.


def _feature_name(term: str, floor: tuple[Axis, Axis], standardized: bool) -> str:
    """A term such as x₁² + x₂², in the columns' own names."""
    names = {symbol: axis.name for symbol, axis in zip(COORDINATES, floor, strict=True)}
    if any(len(name) > 1 and name != symbol for symbol, name in names.items()):
        names = {symbol: f"({name})" for symbol, name in names.items()}
    text = re.sub("|".join(COORDINATES), lambda symbol: names[symbol[0]], term)
    return f"{text}, standardized" if standardized else text


def _typed_names(scene: Scene) -> list[str]:
    """The terms of a typed map, in the columns' own names where they have any."""
    columns = zip(("x1", "x2"), scene.axes, strict=True)
    names = {name: title if len(title) == 1 else f"({title})" for name, title in columns if title}
    remark = ", standardized" if scene.scaling else ""
    return [as_text(term, names) + remark for term in parse_map(scene.settings.formula)]


def _map_text(name: str) -> str:
    return MAPS.get(name) or f"({', '.join(map(as_text, parse_map(name)))})"


def _lifted_axes(scene: Scene, frame: Frame, low: Floats, high: Floats) -> tuple[Axis, ...]:
    """A feature that is a column itself keeps the column's axis."""
    if scene.settings.kernel not in FEATURE_MAPS:
        return tuple(map(Axis, _typed_names(scene), low, high))
    floor = _floor_axes(scene, frame)
    columns = dict(zip(COORDINATES, floor, strict=True))
    return tuple(
        columns.get(term)
        or Axis(_feature_name(term, floor, scene.scaling is not None), low[k], high[k])
        for k, term in enumerate(FEATURE_MAPS[scene.settings.kernel])
    )


def lift(fit: "Fit", name: str) -> Geometry3D:
    """The points under an explicit map, with the plane of the SVM whose kernel is that map."""
    from svmviz.analysis.fit import fit_scene
    from svmviz.analysis.picture.contours import Tracer

    if not fit.scene.draws_its_inputs:
        return Geometry3D("A feature map takes two numbers. Train on two such columns to see one.")
    scene = lifted(fit.scene, name)
    if scene.settings.kernel not in MAP_KERNELS:
        return Geometry3D(
            "The feature map shows how an SVM parts two classes. Choose C-SVC or ν-SVC."
        )
    if scene is not fit.scene:
        fit = fit_scene(scene).focused(fit.pair)
    explanation = _unavailable(fit)
    if explanation:
        return explanation
    machine = fit.machine
    assert machine
    frame, xs, ys, rows = _floor_grid(fit)
    grid = np.stack(np.meshgrid(xs, ys), axis=-1)
    features = _mapped(scene, scene.xy[rows])
    low, high = np.nanmin(features, axis=0), np.nanmax(features, axis=0)
    middle = (low + high) / 2
    half = np.where(high > low, _ROOM * (high - low), np.maximum(1.0, np.abs(middle)))
    if name == "bowl":
        middle[:2] = scene.scaled(grid[[0, -1], [0, -1]]).mean(axis=0)
        half[:2] = (xs[-1] - xs[0]) / 2 / scene.spread[0]

    def raised(xy: Floats) -> Floats:
        inside_cube: Floats = (_mapped(scene, xy) - middle) / half
        return inside_cube

    caption = f"Each point is mapped to {_map_text(name)}. "
    geometry = Geometry3D(
        caption + (fit.notice.text if fit.notice else ""),
        mesh=raised(grid[::_FINE, ::_FINE]),
        keys=fit.keys_of(machine),
        rows=rows,
        places=raised(scene.xy[rows]),
        roles=fit.roles[rows],
        flat=(
            _floor(frame, grid[::_FINE, ::_FINE], -1.0),
            _floor(frame, scene.xy[rows], -1.0),
        ),
        axes=_lifted_axes(scene, frame, middle - half, middle + half),
        flat_axes=_floor_axes(scene, frame),
    )
    if not fit.drawable:
        return geometry
    # f is linear in the features, so its value at any one point gives b.
    w = machine.coefficients @ _mapped(scene, scene.xy[fit.rows_of(machine)])
    trained_on = scene.xy[fit.rows_of(machine)[:1]]
    b = float(fit.decide(trained_on)[0] - w @ _mapped(scene, trained_on)[0])
    b -= fit.threshold
    errors = int(fit.wrong[fit.rows_of(machine)].sum())
    outcome = f"with {counted(errors, 'error')}" if errors else "with no errors"
    return replace(
        geometry,
        caption=f"{caption}The SVM finds this plane there, {outcome}. Its trace is the boundary.",
        planes=((0.0, _section(w * half, float(w @ middle) + b)),),
        normal=w * half,
        strokes=tuple(
            Stroke(raised(line), None, _floor(frame, line, -1.0))
            for line in Tracer(xs, ys, _mapped(scene, grid) @ w + b).lines(0.0)
        ),
    )
