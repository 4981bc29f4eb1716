"""The two 3-D pictures, as geometry inside the cube [−1, 1]³."""

from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.records import Frame, Role
from svmviz.arrays import Floats, Ints, at_most
from svmviz.errors import InputError
from svmviz.numerals import counted
from svmviz.scene.view_state import FEATURE_MAPS
from svmviz.svm.kernels.base import Kernel
from svmviz.svm.settings import Settings

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

MAPS = {name: f"({', '.join(axes)})" for name, axes in FEATURE_MAPS.items()}
_MESH = 48
_FINE = 3  # contour samples for each cell of the mesh
_MOST_POINTS = 3000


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
    axes: tuple[str, str, str] = ("x", "y", "f")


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
    half = (0.58 * float(((high - low) / scene.spread).max()) or 1.0) * scene.spread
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
        return Geometry3D(
            "Each pair of classes has its own f. Choose a pair under Show, in the result panel."
        )
    return None if fit.model else Geometry3D(fit.refusal.text if fit.refusal else "")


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
    negative, positive = fit.keys_of(fit.predictor)
    margins = {level: positive if level > 0 else negative for level in fit.predictor.margins}
    levels = dict(sorted({0.0: None, **margins}.items()))
    square = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
    coarse, tracer = values[::_FINE, ::_FINE], Tracer(xs, ys, values)
    return Geometry3D(
        "Height is the decision value f(x). This is a graph of f, not the kernel's feature space.",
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
    )


def feature_map(name: str, xy: Floats) -> Floats:
    x, y = xy[..., 0], xy[..., 1]
    return np.stack(
        [x, y, x * x + y * y] if name == "bowl" else [x * x, np.sqrt(2) * x * y, y * y], axis=-1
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
    return polygon[
        np.argsort(
            np.arctan2(
                np.cross(spokes[0], spokes) @ normal / np.linalg.norm(normal), spokes @ spokes[0]
            )
        )
    ]


def _own_space_remark(kernel: Kernel) -> str:
    """Any number of distinct points can be independent only in infinitely many dimensions."""
    if not kernel.strictly_positive:
        return ""
    return f" The {kernel.title} kernel's own space has infinitely many dimensions."


def _linear_svm(settings: Settings) -> Settings:
    kind = settings.type if settings.is_svm else Settings().type
    return replace(settings, type=kind, kernel="linear", solver="auto", tol=None, max_iter=None)


def lift(fit: "Fit", name: str) -> Geometry3D:
    """The points under an explicit map, with the plane that a linear SVM finds among them."""
    from svmviz.analysis.fit import Fit, training_data
    from svmviz.analysis.picture.contours import Tracer
    from svmviz.svm.train import train

    scene = fit.scene
    if not scene.settings.classifies:
        return Geometry3D("The feature map shows how two classes come apart. Choose a classifier.")
    explanation = _unavailable(fit)
    if explanation:
        return explanation
    assert fit.predictor
    frame, xs, ys, rows = _floor_grid(fit)
    used = fit.rows_of(fit.predictor)
    x, y, weights = training_data(scene, used)
    try:
        model = train(
            _linear_svm(scene.settings),
            feature_map(name, x),
            y,
            weights,
        )
    except InputError as error:
        return Geometry3D(str(error))
    machine = replace(model.machines[0], rows=fit.predictor.rows)
    grid = np.stack(np.meshgrid(xs, ys), axis=-1)
    lifted = feature_map(name, scene.scaled(scene.xy[rows]))
    low, high = lifted.min(axis=0), lifted.max(axis=0)
    middle, half = (low + high) / 2, np.where(high > low, 0.58 * (high - low), 1.0)
    if name == "bowl":
        middle[:2] = scene.scaled(grid[[0, -1], [0, -1]]).mean(axis=0)
        half[:2] = (xs[-1] - xs[0]) / 2 / scene.spread[0]

    def raised(xy: Floats) -> Floats:
        inside_cube: Floats = (feature_map(name, scene.scaled(xy)) - middle) / half
        return inside_cube

    caption = f"Each point is mapped to {MAPS[name]}. "
    geometry = Geometry3D(
        caption + "No plane separates the classes there.",
        mesh=raised(grid[::_FINE, ::_FINE]),
        keys=fit.keys_of(machine),
        rows=rows,
        places=raised(scene.xy[rows]),
        roles=np.full(len(rows), Role.PLAIN),
        flat=(
            _floor(frame, grid[::_FINE, ::_FINE], -1.0),
            _floor(frame, scene.xy[rows], -1.0),
        ),
        axes=FEATURE_MAPS[name],
    )
    if not machine.verdict.usable:
        return geometry
    f = machine.function
    values = f(feature_map(name, scene.scaled(grid.reshape(-1, 2)))).reshape(grid.shape[:2])
    errors = len(machine.errors)
    outcome = f"with {counted(errors, 'error')}" if errors else "with no errors"
    return replace(
        geometry,
        caption=caption
        + (
            f"A linear SVM of its own finds this plane there, {outcome}; "
            "its trace is the curve below."
        )
        + (_own_space_remark(scene.settings.kernel_function) if scene.settings.is_svm else ""),
        planes=((0.0, _section(f.w * half, float(f.w @ middle) + f.intercept)),),
        normal=f.w * half,
        strokes=tuple(
            Stroke(raised(line), None, _floor(frame, line, -1.0))
            for line in Tracer(xs, ys, values).lines(0.0)
        ),
        roles=Fit(scene, replace(model, predictors=(machine,))).roles[rows],
    )
