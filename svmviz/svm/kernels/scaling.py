"""Keeping the kernels that are built on x · z within the range of a float."""

import numpy as np

from svmviz.arrays import Floats
from svmviz.errors import InputError

# The solvers multiply kernel values by each other and by C, and floats end near 1e308.
LARGEST_VALUE = 1e100


def largest_product(x: Floats) -> float:
    """An upper bound on x · z, over the rows of x."""
    reach = max(float(x.max()), -float(x.min()))
    return int(x.shape[1]) * reach * reach


def refuse_overflow(largest: float, advice: str = "They are too far from 0.") -> None:
    if not largest < LARGEST_VALUE:
        raise InputError(f"The kernel overflows on these points. {advice}", "standardize")


def refuse_underflow(x: Floats, largest: float, advice: str = "They are too near to 0.") -> None:
    """Points that are all exactly 0 pass, because their kernel values are exact."""
    if largest < 1 / LARGEST_VALUE and x.any():
        raise InputError(f"The kernel underflows on these points. {advice}", "standardize")


def unit_columns(x: Floats) -> Floats:
    """The rows of x as columns, with each coordinate scaled to reach 1."""
    spread = np.abs(x).max(axis=0)
    return np.ascontiguousarray((x / np.where(spread > 0, spread, 1.0)).T)
