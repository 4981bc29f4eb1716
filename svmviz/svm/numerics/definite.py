"""Whether a symmetric matrix is positive semidefinite, as far as rounding lets us tell."""

import numpy as np

from svmviz.arrays import EPS, Floats

# Rounding errors that each entry may hold. With fewer, a true kernel of low rank could fail.
_ROUNDINGS = 32


def eigenvalue_rounding(matrix: Floats) -> float:
    """An eigenvalue that is no further from 0 than this cannot be told from 0."""
    return _ROUNDINGS * EPS * len(matrix) * max(float(matrix.max()), -float(matrix.min()))


def is_semidefinite(matrix: Floats) -> bool:
    """A Cholesky factor exists only if no eigenvalue is negative, and costs far less than they.

    Only the lower half need be filled in. It is overwritten, which spares a copy.
    """
    rounding = eigenvalue_rounding(matrix)
    matrix.flat[:: len(matrix) + 1] += rounding
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        return rounding == 0  # A matrix of zeros has no factor, but is semidefinite.
    return True
