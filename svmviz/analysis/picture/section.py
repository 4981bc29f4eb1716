"""A model's f along the plane that is drawn, where that is not the model's own two inputs.

On a plane most models are again a model of two or three features, which the fast grid can draw.

- An RBF kernel splits into a factor along the plane and one across it. So each support vector is
  projected on the plane, and its weight is multiplied by exp(−γ · its squared distance from it).
  The Laplacian kernel splits likewise if the axes are two of the inputs.
- A linear f stays linear.
- A kernel of x · z needs three products of each support vector: with the plane's two directions,
  and with a point on it.

Any other f is given whole rows, a few at a time.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from svmviz.analysis.picture.grid import on_grid
from svmviz.arrays import Floats
from svmviz.scene.scene import Scene
from svmviz.scene.slicing import Flat, flat_of
from svmviz.svm import interrupts
from svmviz.svm.dual.machine import KernelSum
from svmviz.svm.function import DecisionFunction, LinearFunction
from svmviz.svm.kernels.pieces import Measure
from svmviz.svm.kernels.space import Space

_CELLS_AT_ONCE = 500_000  # values in the rows that are built for one call of f

Reduction: TypeAlias = Callable[[KernelSum, Flat], DecisionFunction]


def _in_batches(
    function: DecisionFunction, inputs: Callable[[Floats], Floats], xy: Floats, width: int
) -> Floats:
    values = np.empty(len(xy))
    step = max(1, _CELLS_AT_ONCE // width)
    for start in range(0, len(xy), step):
        interrupts.check()
        values[start : start + step] = function(inputs(xy[start : start + step]))
    return values


@dataclass(frozen=True, eq=False)
class _WholeRows(DecisionFunction):
    """Any f on a flat."""

    function: DecisionFunction
    flat: Flat

    def __call__(self, x: Floats) -> Floats:
        return _in_batches(self.function, self.flat.inputs, x, len(self.flat.origin))


@dataclass(frozen=True, eq=False)
class _SumOnFlat(KernelSum):
    """A kernel sum of a few inputs, which takes places on a flat among them."""

    flat: Flat

    def __call__(self, x: Floats) -> Floats:
        return super().__call__(self.flat.inputs(x))


def _linear(w: Floats, at_origin: float, flat: Flat) -> LinearFunction:
    slopes = flat.directions @ w
    return LinearFunction(slopes, at_origin - float(slopes @ flat.place))


def _of_linear_kernel(function: KernelSum, flat: Flat) -> DecisionFunction:
    return _linear(function.w, float(function(flat.origin[None])[0]), flat)


def _of_explicit_features(function: KernelSum, flat: Flat) -> DecisionFunction:
    """A place costs only one term already."""
    return _SumOnFlat(function.space, function.support, function.weights, function.offset, flat)


def _of_distances(function: KernelSum, flat: Flat) -> DecisionFunction:
    kernel = function.space.kernel
    offsets = function.support - function.space.embed(flat.origin[None])
    along = flat.directions @ offsets
    offsets -= flat.directions.T @ along  # What is left points across the flat.
    across = kernel.row(offsets.T, np.zeros(len(offsets)))
    space = Space(kernel, explicit=False, wide=False, centre=None)
    return KernelSum(space, along + flat.place[:, None], function.weights * across, function.offset)


def _of_products(function: KernelSum, flat: Flat) -> DecisionFunction:
    """s · (origin + a·u + b·v) is the product of (s·u, s·v, s·origin) with (a, b, 1)."""
    support = np.vstack([flat.directions, flat.origin]) @ function.support
    space = Space(function.space.kernel, explicit=False, wide=False, centre=None)
    at_height_one = Flat(np.array([0.0, 0.0, 1.0]), flat.place, np.eye(2, 3))
    return _SumOnFlat(space, support, function.weights, function.offset, at_height_one)


def _reduction(function: KernelSum, flat: Flat) -> Reduction | None:
    kernel = function.space.kernel
    measure = kernel.pieces[0] if kernel.pieces else None
    if kernel.linear:
        return _of_linear_kernel
    if function.space.explicit:
        return _of_explicit_features if kernel.polynomial else None
    if measure == Measure.INNER_PRODUCT:
        return _of_products
    splits = measure == Measure.SQUARED_DISTANCE or flat.follows_inputs
    if kernel.local and kernel.factors and flat.is_orthonormal and splits:
        return _of_distances
    return None


def _on_flat(function: DecisionFunction, flat: Flat) -> DecisionFunction:
    if isinstance(function, LinearFunction):
        return _linear(function.w, float(function(flat.origin[None])[0]), flat)
    if isinstance(function, KernelSum):
        reduction = _reduction(function, flat)
        if reduction:
            return reduction(function, flat)
    return _WholeRows(function, flat)


def grid_of(function: DecisionFunction, xs: Floats, ys: Floats) -> Floats:
    """An f of two features at evenly spaced xs (columns) and ys (rows), by its fastest way."""
    if isinstance(function, KernelSum):
        return on_grid(function, xs, ys)
    return function.on_grid(xs, ys)


@dataclass(frozen=True, eq=False)
class _Stripes(DecisionFunction):
    """f where an axis is no number of its own: one of words, or the upright one of a curve."""

    function: DecisionFunction
    scene: Scene

    def __call__(self, x: Floats) -> Floats:
        scene = self.scene
        xy = x * scene.spread + scene.mean
        return _in_batches(self.function, scene.inputs, xy, len(scene.columns))

    def _levels(self, axis: int, places: Floats) -> Floats:
        """For each place on that axis, the one that stands for its whole stripe."""
        column, flat = self.scene.axis_columns[axis], flat_of(self.scene)
        if column.has_words:
            return np.clip(np.rint(places), 0, len(column.words) - 1)
        return np.full(len(places), flat.place[axis])

    def _along_stripe(self, axis: int, level: float, places: Floats) -> Floats:
        """f at those places on the axis of numbers, with the other axis at that level."""
        scene, flat = self.scene, flat_of(self.scene)
        start = flat.place.copy()
        start[1 - axis] = level
        origin = scene.inputs(start[None] * scene.spread + scene.mean)[0]
        on_line = _on_flat(self.function, replace(flat, origin=origin, place=start))
        lines = [places, np.array([level])]
        return grid_of(on_line, lines[axis], lines[1 - axis]).ravel()

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        across_is_number, up_is_number = flat_of(self.scene).varies
        x_levels, columns = np.unique(self._levels(0, xs), return_inverse=True)
        y_levels, rows = np.unique(self._levels(1, ys), return_inverse=True)
        if across_is_number:
            return np.array([self._along_stripe(0, level, xs) for level in y_levels])[rows]
        if up_is_number:
            stripes = [self._along_stripe(1, level, ys) for level in x_levels]
            return np.column_stack(stripes).take(columns, axis=1)
        return super().on_grid(x_levels, y_levels)[np.ix_(rows, columns)]


def has_stripes(scene: Scene) -> bool:
    return not scene.draws_its_inputs and not all(flat_of(scene).varies)


def needs_whole_rows(scene: Scene, function: KernelSum) -> bool:
    """Whether each place on the plot costs a sum over all the features."""
    return not scene.draws_its_inputs and _reduction(function, flat_of(scene)) is None


def on_the_plane(scene: Scene, function: DecisionFunction) -> DecisionFunction:
    """f at places on the plot, which are scaled as `Scene.scaled` does it."""
    if scene.draws_its_inputs:
        return function
    if has_stripes(scene):
        return _Stripes(function, scene)
    return _on_flat(function, flat_of(scene))
