"""How many Chebyshev nodes a typed kernel needs, found by trying it along a few lines.

This is only an estimate. The grid checks its own error, and works f out again where it is in doubt.
"""

import math
from functools import lru_cache

import numpy as np

from svmviz.arrays import Floats
from svmviz.svm.kernels.base import GRID_ERROR, Kernel
from svmviz.svm.kernels.typed.tree import Node, Operation, parts

_CORNERED = ("abs", "min", "max")
_TRIAL_DEGREE = 512  # It is even, so one node lies in the middle, where a narrow peak would be.
_MOST_NODES = 256  # A series that has not died out by here may only seem to, by aliasing.
_SPARE_NODES = 4  # for the grid's own estimate of its error
_NODES = np.cos(np.pi * np.arange(_TRIAL_DEGREE + 1) / _TRIAL_DEGREE)


def has_corners(node: Node) -> bool:
    return any(isinstance(part, Operation) and part.operator in _CORNERED for part in parts(node))


def _trial_values(kernel: Kernel, length: float, ends: tuple[float, float]) -> Floats:
    """K along lines of that length, with z at each end of the support vectors' range.

    A kernel of distance bends most where x meets z, and a kernel of x · z where that is near 0.
    """
    steps = np.concatenate([np.outer(_NODES * length / 2, direction) for direction in np.eye(2)])
    values = []
    for end in ends:
        z = np.full(2, end)
        values.append(kernel.row(np.concatenate([z + steps, steps]), z))
    return np.reshape(values, (-1, len(_NODES)))


@lru_cache(maxsize=32)  # Most frames of a drag ask the same again.
def _term_sizes(kernel: Kernel, length: float, ends: tuple[float, float]) -> Floats:
    """The largest size of each term of the Chebyshev series. NaN where K has no value."""
    values = _trial_values(kernel, length, ends)
    # The Chebyshev series is the Fourier series of the values, taken there and back again.
    there_and_back = np.hstack([values, values[:, -2:0:-1]])
    with np.errstate(all="ignore"):
        return np.asarray(np.abs(np.fft.rfft(there_and_back)).max(axis=0) / _TRIAL_DEGREE)


def nodes_needed(kernel: Kernel, length: float, coordinates: Floats, weights: Floats) -> float:
    if not weights.any():
        return math.inf
    sizes = _term_sizes(kernel, length, (coordinates.min(), coordinates.max()))
    is_too_small_to_see = sizes <= GRID_ERROR / np.abs(weights).sum()
    needed = int(np.flatnonzero(~is_too_small_to_see).max(initial=0)) + _SPARE_NODES
    return needed if needed <= _MOST_NODES else math.inf
