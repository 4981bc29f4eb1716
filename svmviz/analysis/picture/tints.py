"""The colours behind the points: each class's own, deeper where the model is surer."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from svmviz.arrays import Floats, Ints
from svmviz.scene.styles import channels, colour_of
from svmviz.svm.predictor import Predictor

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_SHADES = 1024  # tint steps for values of f from 0 to _DEEPEST
_DEEPEST = 4.0
_TINTED_AT_ONCE = 24_000  # places, whose working arrays then stay in the processor's cache
# The share of a class's colour in its tint. The faintest still names the class where f is nearly 0.
_FAINTEST, _STRONGEST = 0.15, 0.4
_ONE_CLASS_GAIN = 20.0  # Inside the boundary f rises to only a fraction of ρ.
PROBABILITY_DEPTH = 0.45  # the share of a class's colour where it is certain; at a tie, none
# Coupling the pairs' probabilities is slow, and its result smooth, so it takes every second node.
_COUPLING_STRIDE = 2


@lru_cache(maxsize=64)
def _shades(key: int, background: str) -> NDArray[np.uint32]:
    """The class's tints, from faint to strong. A fixed scale does not flicker in a drag."""
    # It rises slowly inside the margin, and has nearly all of its strength at f = 2.
    rise = np.tanh(1.2 * np.linspace(0, _DEEPEST, _SHADES)) ** 1.4
    depth = _FAINTEST + (_STRONGEST - _FAINTEST) * rise[:, None]
    return _opaque((1 - depth) * channels(background) + depth * channels(colour_of(key)))


def _opaque(colours: Floats) -> NDArray[np.uint32]:
    """0xFFRRGGBB for each row of red, green and blue."""
    packed = np.rint(colours).astype(np.int64) @ (1 << 16, 1 << 8, 1)
    return np.asarray(0xFF000000 + packed, np.uint32)


@lru_cache(maxsize=64)
def _scale(negative: int | None, positive: int, background: str) -> NDArray[np.uint32]:
    """The tints from the lowest f to the highest. With no negative class, that side is bare."""
    if negative is None:
        below = _opaque(np.tile(channels(background), (_SHADES, 1)))
    else:
        below = _shades(negative, background)
    return np.concatenate([below[::-1], _shades(positive, background)])


def of_two_sides(
    values: Floats, negative: int | None, positive: int, background: str
) -> NDArray[np.uint32]:
    scale = _scale(negative, positive, background)
    tint = np.empty(values.shape, np.uint32)
    rows_at_once = max(1, _TINTED_AT_ONCE // values.shape[1])
    for start in range(0, len(values), rows_at_once):
        rows = slice(start, start + rows_at_once)
        steps = values[rows].clip(-_DEEPEST, _DEEPEST)
        steps *= _SHADES / _DEEPEST
        np.ceil(steps, out=steps)  # Rounding up keeps even the tiniest f on its own side of 0.
        places = steps.astype(np.intp)
        places += _SHADES - 1
        scale.take(places, mode="clip", out=tint[rows])
    return tint


def of_one_class(values: Floats, predictor: Predictor, background: str) -> NDArray[np.uint32]:
    rho = max(predictor.unit, 1e3 * predictor.precision, 1e-300)
    return of_two_sides(values * (_ONE_CLASS_GAIN / rho), None, 0, background)


def of_winners(
    winners: Ints, leads: Floats, keys: list[int], background: str
) -> NDArray[np.uint32]:
    """`winners` are places in `keys`, and `leads` say how clearly each has won."""
    depth = (np.fmin(leads, _DEEPEST) * ((_SHADES - 1) / _DEEPEST)).astype(np.intp)
    shades = np.concatenate([_shades(key, background) for key in keys])
    return shades.take(winners * _SHADES + depth, mode="clip")


@lru_cache(maxsize=16)
def _probability_shades(keys: tuple[int, ...], background: str) -> NDArray[np.uint32]:
    """A row for each class, from a tie to certainty."""
    depth = np.linspace(0, PROBABILITY_DEPTH, _SHADES)[:, None]
    paper = (1 - depth) * channels(background)
    return np.array([_opaque(paper + depth * channels(colour_of(key))) for key in keys])


def _of_likeliest(
    likeliest: Ints, lead: Floats, keys: tuple[int, ...], background: str
) -> NDArray[np.uint32]:
    """`lead` is the probability of the likeliest class, less that of the next."""
    steps = np.rint(np.nan_to_num(lead) * (_SHADES - 1)).astype(np.intp)
    return _probability_shades(keys, background).take(likeliest * _SHADES + steps, mode="clip")


def of_classifier(fit: "Fit", values: Floats, background: str) -> NDArray[np.uint32]:
    """For a grid of f from the one predictor on show. A calibrated fit shows its probability."""
    assert fit.predictor
    keys = fit.keys_of(fit.predictor)
    if fit.calibration is None:
        past_boundary = values - fit.threshold if fit.threshold else values
        return of_two_sides(past_boundary, *keys, background)
    positive = fit.calibration.sigmoid_of(fit.predictor)(values)
    likeliest = (positive > 0.5).astype(np.int64)
    return _of_likeliest(likeliest, np.abs(2 * positive - 1), keys, background)


def of_probabilities(fit: "Fit", grids: Floats, background: str) -> NDArray[np.uint32]:
    """For a grid of f from each predictor. The tint is coarser, but has the same edges."""
    assert fit.calibration
    rows, columns = (
        np.rint(np.linspace(0, size - 1, size // _COUPLING_STRIDE)).astype(np.intp)
        for size in grids.shape[1:]
    )
    coarse = grids[:, rows[:, None], columns]
    chances = fit.calibration.from_values(coarse.reshape(len(grids), -1))
    ranked = np.sort(chances, axis=1)
    keys = tuple(fit.scene.classes[place].key for place in fit.calibration.classes)
    tint = _of_likeliest(chances.argmax(axis=1), ranked[:, -1] - ranked[:, -2], keys, background)
    return tint.reshape(len(rows), len(columns))
