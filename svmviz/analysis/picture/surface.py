"""The picture of a fit within a frame: a tint, and contours to draw over it."""

import math
from dataclasses import replace

import numpy as np

from svmviz.analysis.fit import Fit
from svmviz.analysis.picture import tints
from svmviz.analysis.picture.borders import borders
from svmviz.analysis.picture.contours import Tracer, thinned
from svmviz.analysis.picture.grid import nodes_needed, sums_at_each_node
from svmviz.analysis.picture.section import grid_of, has_stripes, needs_whole_rows, on_the_plane
from svmviz.analysis.records import Contour, Frame, Surface
from svmviz.arrays import Bools, Floats
from svmviz.svm.dual.machine import KernelSum
from svmviz.svm.function import DecisionFunction
from svmviz.svm.predictor import Predictor

MOVING_GRID = 300
_MAX_GRID = 1100
_COARSEST_GRID = 40
_MOST_AT_FULL_SIZE = 3  # predictors. With more, the grid shrinks, but no further than these shares.
_LEAST_MOVING_SHARE, _LEAST_SHARP_SHARE = 0.33, 0.5
_ZERO_OFFSET = 1e-13  # By symmetry b is often 0, and its rounding must not draw a boundary.
_UNDERFLOW = 1e-125  # A smaller f is far from every support vector, and has lost its sign.
_HIGHEST_GRAPH = 1e6  # f is cut off here on a number line, far outside any view of it.
_LARGEST = 1e200  # A larger f would overflow in the tracing of its contours.
_MOVING_TERMS, _RESTING_TERMS = 12e6, 1.5e9  # kernel values that one surface may cost
_UNCOMPILED_COST = 10  # A kernel value from NumPy costs about this many compiled ones.
_NOISE_FACTOR = 4  # A constant f may vary by this many times the rounding of one value.
_SAMPLE_STRIDE = 8  # A sample this sparse shows cheaply that most surfaces are not flat.


def _with_signs_restored(values: Floats, lost: Bools) -> Floats:
    """Where f has underflowed, it takes the value of the nearest place where it has not.

    So far away the nearest support vector decides alone, and it decides that place too.
    """
    if lost.all() or not lost.any():
        return values
    from scipy.ndimage import distance_transform_edt  # Few pictures need it, and it loads slowly.

    rows, columns = distance_transform_edt(lost, return_distances=False, return_indices=True)
    return np.asarray(values[rows, columns])


def _affordable_with_whole_rows(fit: Fit, sharp: bool) -> Floats:
    """Each node then costs a sum over every feature of every support vector."""
    scene = fit.scene
    terms = sum(len(machine.function.weights) for machine in fit.shown_machines)
    cost = (terms + _UNCOMPILED_COST) * scene.x.shape[1]
    side = math.sqrt((_RESTING_TERMS if sharp else _MOVING_TERMS) / cost)
    return np.full(2, max(_COARSEST_GRID, side))


def _affordable_nodes(fit: Fit, frame: Frame, sharp: bool) -> Floats:
    """For each axis, the most grid lines to draw if each node costs a whole kernel sum."""
    functions = [machine.function for machine in fit.shown_machines]
    if not functions or has_stripes(fit.scene):
        return np.full(2, np.inf)
    if needs_whole_rows(fit.scene, functions[0]):
        return _affordable_with_whole_rows(fit, sharp)
    if not sums_at_each_node(functions[0]):
        return np.full(2, np.inf)
    on_plane = [on_the_plane(fit.scene, function) for function in functions]
    functions = [function for function in on_plane if isinstance(function, KernelSum)]
    terms = max(1, sum(len(function.weights) for function in functions))
    if not functions[0].space.compiled:
        terms *= _UNCOMPILED_COST
    affordable = max(
        _COARSEST_GRID, math.sqrt((_RESTING_TERMS if sharp else _MOVING_TERMS) / terms)
    )
    lengths = np.array([frame.right - frame.left, frame.top - frame.bottom]) / fit.scene.spread
    needed = [max(nodes_needed(f, axis, lengths[axis]) for f in functions) for axis in (0, 1)]
    return np.where(np.greater(needed, affordable), affordable, np.inf)


def _grid_size(fit: Fit, frame: Frame, sharp: bool) -> tuple[int, int]:
    size = np.minimum((frame.width, frame.height), _MAX_GRID) if sharp else np.full(2, MOVING_GRID)
    if len(fit.shown) > _MOST_AT_FULL_SIZE:  # Each pair of classes costs a grid of its own.
        least = _LEAST_SHARP_SHARE if sharp else _LEAST_MOVING_SHARE
        size = size * max(least, (_MOST_AT_FULL_SIZE / len(fit.shown)) ** 0.4)
    columns, rows = np.minimum(size, _affordable_nodes(fit, frame, sharp))
    return max(int(columns), 8), max(int(rows), 8)


def _axes(frame: Frame, columns: int, rows: int) -> tuple[Floats, Floats]:
    """Grid lines from the frame's left and top edges to its right and bottom ones."""
    return np.linspace(frame.left, frame.right, columns), np.linspace(frame.top, frame.bottom, rows)


def values_on(fit: Fit, function: DecisionFunction, xs: Floats, ys: Floats) -> Floats:
    """f on a grid given in the data's own units. It is 0 where it has no value."""
    return _values_and_gaps(fit, function, xs, ys)[0]


def _values_and_gaps(
    fit: Fit, function: DecisionFunction, xs: Floats, ys: Floats
) -> tuple[Floats, Bools | None]:
    """The same, with the places where f has no value, as a typed kernel may not."""
    mean, spread = fit.scene.mean, fit.scene.spread
    xs, ys = (xs - mean[0]) / spread[0], (ys - mean[1]) / spread[1]
    with np.errstate(all="ignore"):
        values = grid_of(on_the_plane(fit.scene, function), xs, ys)
    if not isinstance(function, KernelSum):
        return values, None
    kernel = function.space.kernel
    if kernel.bounded or kernel.linear:
        return values, None
    # From afar f can overflow. A sum of squares finds that in one quick pass, NaN included.
    with np.errstate(all="ignore"):
        overflows = not np.isfinite(np.vdot(values, values))
    if not overflows:
        return values, None
    np.clip(values, -_LARGEST, _LARGEST, out=values)
    gaps = np.isnan(values)
    values[gaps] = 0.0
    return values, gaps


def curve_on(fit: Fit, function: DecisionFunction, xs: Floats) -> Floats:
    """A regression's f at evenly spaced places across the plot, all in the data's own units."""
    scene = fit.scene
    if scene.draws_its_inputs:
        return fit.in_data_units(function(scene.inputs(np.column_stack([xs, xs]))))
    return fit.in_data_units(values_on(fit, function, xs, np.zeros(1))[0])


def _is_flat(values: Floats, predictor: Predictor) -> bool:
    """Whether f is constant but for rounding, so that its level lines would be noise."""
    noise = _NOISE_FACTOR * predictor.rounding
    sample = values[::_SAMPLE_STRIDE, ::_SAMPLE_STRIDE]
    return bool(np.ptp(sample) <= noise and np.ptp(values) <= predictor.precision)


def _two_sides(
    fit: Fit,
    predictor: Predictor,
    frame: Frame,
    xs: Floats,
    ys: Floats,
    background: str,
    band: bool,
) -> Surface:
    function, fades_to_zero = predictor.function, False
    if isinstance(function, KernelSum) and abs(function.offset) < _ZERO_OFFSET:
        function, fades_to_zero = replace(function, offset=0.0), function.space.kernel.local
    values, gaps = _values_and_gaps(fit, function, xs, ys)
    negative, positive = fit.keys_of(predictor)
    lost = np.abs(values) < _UNDERFLOW if fades_to_zero else None
    if fit.scene.settings.classifies:
        signed = values if lost is None else _with_signs_restored(values, lost)
        tint = tints.of_classifier(fit, signed, background)
    else:
        tint = tints.of_one_class(values, predictor, background)
    if _is_flat(values, predictor):
        return Surface(frame, tint, ())
    tracer = Tracer(xs, ys, values, gaps if lost is None else lost)
    contours = [Contour("boundary", None, tracer.lines(fit.threshold))]
    for level in predictor.margins:
        contours.append(Contour("margin", positive if level > 0 else negative, tracer.lines(level)))
    if fit.scene.is_number_line:
        graph = np.column_stack([xs, np.clip(values[0], -_HIGHEST_GRAPH, _HIGHEST_GRAPH)])
        contours.append(Contour("graph", None, [graph]))
    between = tracer.between(*predictor.margins) if band and predictor.margins else ()
    return Surface(frame, tint, tuple(contours), between)


def _regions(fit: Fit, frame: Frame, xs: Floats, ys: Floats, background: str) -> Surface:
    assert fit.model
    values = np.empty((len(fit.shown), len(ys) * len(xs)))
    for row, predictor in zip(values, fit.shown, strict=True):
        row[:] = values_on(fit, predictor.function, xs, ys).ravel()
    winners, leads = fit.model.scheme.elect(values, len(fit.model.classes))
    winners, leads = winners.reshape(len(ys), len(xs)), leads.reshape(len(ys), len(xs))
    keys = [fit.scene.classes[place].key for place in fit.model.classes]
    if fit.calibration:
        tint = tints.of_probabilities(fit, values.reshape(-1, len(ys), len(xs)), background)
    else:
        tint = tints.of_winners(winners, leads, keys, background)
    lines = borders(xs, ys, values, winners, len(keys), fit.model.scheme)
    return Surface(frame, tint, (Contour("boundary", None, lines),))


def _curve(fit: Fit, predictor: Predictor, frame: Frame, sharp: bool) -> Surface:
    xs = np.linspace(frame.left, frame.right, 2 * frame.width if sharp else 2 * MOVING_GRID)
    with np.errstate(all="ignore"):
        heights = np.nan_to_num(curve_on(fit, predictor.function, xs))
    reach = frame.top - frame.bottom
    cell = np.array([frame.right - frame.left, reach]) / (frame.width / 2, frame.height / 2)
    corner = np.array([frame.left, frame.bottom])

    def line(shift: float) -> Floats:
        ys = np.clip(heights + shift, frame.bottom - reach, frame.top + reach)
        in_cells = (np.column_stack([xs, ys]) - corner) / cell
        return np.asarray(corner + cell * thinned(in_cells))

    prediction = Contour("boundary", None, [line(0.0)])
    if not predictor.margins:
        return Surface(frame, None, (prediction,))
    below, above = (line(margin * fit.scene.spread[1]) for margin in predictor.margins)
    contours = (prediction, Contour("margin", 0, [above, below]))
    return Surface(frame, None, contours, (np.concatenate([above, below[::-1]]),))


def surface(
    fit: Fit, frame: Frame, background: str, sharp: bool = True, band: bool = False
) -> Surface | None:
    """A sharp surface has a sample for each pixel. The other kind is for things in motion."""
    if not fit.drawable:
        return None
    if fit.predictor and fit.scene.settings.regresses:
        drawn = _curve(fit, fit.predictor, frame, sharp)
    else:
        xs, ys = _axes(frame, *_grid_size(fit, frame, sharp))
        drawn = (
            _two_sides(fit, fit.predictor, frame, xs, ys, background, band)
            if fit.predictor
            else _regions(fit, frame, xs, ys, background)
        )
    return replace(drawn, sharp=sharp)
