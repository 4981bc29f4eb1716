"""Names for the array types used throughout."""

from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]

EPS = float(np.finfo(np.float64).eps)
Element = TypeVar("Element", bound=np.generic)


def at_most(values: NDArray[Element], most: int) -> NDArray[Element]:
    """Evenly spaced rows, no more than `most`."""
    return values[:: max(1, -(-len(values) // most))]
