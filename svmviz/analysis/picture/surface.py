"""The picture of a fit within a frame: a tint, and contours to draw over it."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from svmviz.analysis.fit import Fit
from svmviz.analysis.picture.contours import Tracer, thinned
from svmviz.analysis.picture.drawing import Contour, Frame, Surface
from svmviz.analysis.picture.grid import nodes_needed, on_grid, sums_at_each_node
from svmviz.arrays import Floats
from svmviz.scene.styles import STYLES, channels
from svmviz.svm.model import Function, Machine
from svmviz.svm.voting import elect

MOVING_GRID = 300
_MAX_GRID = 1100
_SHADES = 1024  # tint steps for values of f from 0 to _DEEPEST
_DEEPEST = 4.0
_STRENGTH = 0.38  # the share of a class's colour in its deepest tint
_LARGEST = 1e200
_ONE_CLASS_GAIN = 20.0  # Inside the boundary f rises to only a fraction of ρ.
_MOVING_TERMS, _RESTING_TERMS = 12e6, 1.5e9  # kernel values that one surface may cost
_UNCOMPILED_COST = 10  # A kernel value from NumPy costs about this many compiled ones.


@lru_cache(maxsize=64)
def _shades(key: int, background: str) -> NDArray[np.uint32]:
    """From the background to the class's tint. A fixed scale does not flicker in a drag."""
    depth = _STRENGTH * np.tanh(1.2 * np.linspace(0, _DEEPEST, _SHADES))[:, None] ** 1.4
    mixed = (1 - depth) * channels(background) + depth * channels(STYLES[key].colour)
    return (0xFF000000 + np.rint(mixed).astype(np.int64) @ (1 << 16, 1 << 8, 1)).astype(np.uint32)


def _tint(
    values: Floats, negative: int | None, positive: int, background: str
) -> NDArray[np.uint32]:
    above = _shades(positive, background)
    below = above[:1].repeat(_SHADES) if negative is None else _shades(negative, background)
    steps = np.clip(values, -_DEEPEST, _DEEPEST)
    steps *= _SHADES / _DEEPEST
    steps += _SHADES
    return np.concatenate([below[::-1], above]).take(steps.astype(np.intp), mode="clip")


def _grid_size(fit: Fit, frame: Frame, sharp: bool) -> tuple[int, int]:
    machines = fit.shown
    size = np.minimum((frame.width, frame.height), _MAX_GRID) if sharp else np.full(2, MOVING_GRID)
    if len(machines) > 3:
        size = size * max(0.33 if not sharp else 0.5, (3 / len(machines)) ** 0.4)
    if sums_at_each_node(machines[0].function):
        lengths = np.array([frame.right - frame.left, frame.top - frame.bottom]) / fit.scene.spread
        terms = sum(len(machine.function.weights) for machine in machines)
        if not machines[0].function.space.compiled:
            terms *= _UNCOMPILED_COST
        affordable = max(40, ((_RESTING_TERMS if sharp else _MOVING_TERMS) / max(terms, 1)) ** 0.5)
        nodes = [
            max(nodes_needed(m.function, axis, lengths[axis]) for m in machines) for axis in (0, 1)
        ]
        size = np.where(np.greater(nodes, affordable), np.minimum(size, affordable), size)
    return max(int(size[0]), 8), max(int(size[1]), 8)


def _axes(frame: Frame, columns: int, rows: int) -> tuple[Floats, Floats]:
    """Grid lines from the frame's left and top edges to its right and bottom ones."""
    return np.linspace(frame.left, frame.right, columns), np.linspace(frame.top, frame.bottom, rows)


def values_on(fit: Fit, function: Function, xs: Floats, ys: Floats) -> Floats:
    """f on a grid given in the data's own units."""
    mean, spread = fit.scene.mean, fit.scene.spread
    with np.errstate(all="ignore"):
        values = on_grid(function, (xs - mean[0]) / spread[0], (ys - mean[1]) / spread[1])
    kernel = function.space.kernel
    if not (kernel.bounded or kernel.linear):  # From afar f and its contours can overflow.
        np.clip(values, -_LARGEST, _LARGEST, out=values)
        values[np.isnan(values)] = 0.0
    return values


def _one_machine(
    fit: Fit, machine: Machine, frame: Frame, xs: Floats, ys: Floats, background: str, band: bool
) -> Surface:
    function = machine.function
    if abs(function.offset) < 1e-13:  # By symmetry b is 0; its rounding must not draw a boundary.
        function = replace(function, offset=0.0)
    values = values_on(fit, function, xs, ys)
    levels: list[tuple[float, int | None]] = [(0.0, None)]
    if fit.scene.settings.classifies:
        negative, positive = fit.keys_of(machine)
        levels += [(-1.0, negative), (1.0, positive)]
        tint = _tint(values, negative, positive, background)
    else:
        rho = max(machine.verdict.certificate.unit, 1e3 * machine.precision, 1e-300)
        tint = _tint(values * (_ONE_CLASS_GAIN / rho), None, 0, background)
    if (
        np.ptp(values[::8, ::8]) <= 4 * abs(machine.scale) * machine.verdict.certificate.rounding
        and np.ptp(values) <= machine.precision
    ):
        return Surface(frame, tint, ())  # f is flat, and its level lines would be noise.
    underflows = function.offset == 0 and function.space.kernel.local
    tracer = Tracer(xs, ys, values, np.abs(values) < 1e-125 if underflows else None)
    contours = tuple(
        Contour("margin" if level else "boundary", key, tracer.lines(level))
        for level, key in levels
    )
    return Surface(frame, tint, contours, tracer.between(-1, 1) if band and len(levels) > 1 else ())


def _regions(fit: Fit, frame: Frame, xs: Floats, ys: Floats, background: str) -> Surface:
    assert fit.model
    values = np.empty((len(fit.shown), len(ys) * len(xs)))
    for row, machine in zip(values, fit.shown, strict=True):
        row[:] = values_on(fit, machine.function, xs, ys).ravel()
    winners, leads = (
        each.reshape(len(ys), len(xs)) for each in elect(values, len(fit.model.classes))
    )
    keys = [fit.scene.classes[place].key for place in fit.model.classes]
    depth = (np.fmin(leads + 0.25, _DEEPEST) * ((_SHADES - 1) / _DEEPEST)).astype(np.intp)
    tint = np.concatenate([_shades(key, background) for key in keys]).take(
        winners * _SHADES + depth, mode="clip"
    )
    borders = []
    for place in range(len(keys) - 1):  # Each border is some earlier class's outline.
        won = winners == place
        rows, columns = (won.any(axis=axis).nonzero()[0] for axis in (1, 0))
        if len(rows):
            down, across = (slice(max(each[0] - 1, 0), each[-1] + 2) for each in (rows, columns))
            lead = leads[down, across] + 1e-300
            borders += Tracer(xs[across], ys[down], np.where(won[down, across], lead, -lead)).lines(
                0.0
            )
    return Surface(frame, tint, (Contour("boundary", None, borders),))


def _curve(fit: Fit, machine: Machine, frame: Frame, sharp: bool) -> Surface:
    xs = np.linspace(frame.left, frame.right, 2 * frame.width if sharp else 2 * MOVING_GRID)
    with np.errstate(all="ignore"):
        heights = np.nan_to_num(fit.decide(np.column_stack([xs, xs])))
    reach, half = frame.top - frame.bottom, machine.epsilon * fit.scene.spread[1]
    cell = np.array([frame.right - frame.left, reach]) / (frame.width / 2, frame.height / 2)
    corner = np.array([frame.left, frame.bottom])

    def line(shift: float) -> Floats:
        ys = np.clip(heights + shift, frame.bottom - reach, frame.top + reach)
        return corner + cell * thinned(  # type: ignore[no-any-return]
            (np.column_stack([xs, ys]) - corner) / cell
        )

    above, below = line(half), line(-half)
    contours = (Contour("boundary", None, [line(0.0)]), Contour("margin", 0, [above, below]))
    return Surface(frame, None, contours, (np.concatenate([above, below[::-1]]),))


def surface(
    fit: Fit, frame: Frame, background: str, sharp: bool = True, band: bool = False
) -> Surface | None:
    """A sharp surface has a sample for each pixel. The other kind is for things in motion."""
    if not fit.drawable:
        return None
    if fit.machine and fit.scene.settings.regresses:
        drawn = _curve(fit, fit.machine, frame, sharp)
    else:
        xs, ys = _axes(frame, *_grid_size(fit, frame, sharp))
        drawn = (
            _one_machine(fit, fit.machine, frame, xs, ys, background, band)
            if fit.machine
            else _regions(fit, frame, xs, ys, background)
        )
    return replace(drawn, sharp=sharp)
