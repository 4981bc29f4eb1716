"""Proof that no hard margin exists: a few points whose classes overlap in feature space."""

import numpy as np

from svmviz.arrays import EPS, Floats, Ints
from svmviz.svm.kernels import Kernel
from svmviz.svm.space import feature_count, features

_MAX_ENTRIES = 20_000_000


def _coincident(x: Floats, y: Floats) -> Ints:
    """The points that share their spot with one of the other class."""
    order = np.lexsort(x.T)
    spot = np.empty(len(x), np.int64)
    spot[order] = np.concatenate([[0], (np.diff(x[order], axis=0) != 0).any(axis=1).cumsum()])
    mixed = np.abs(np.bincount(spot, y)) < np.bincount(spot)
    return np.flatnonzero(mixed[spot])


def _hulls_meet(kernel: Kernel, x: Floats, y: Floats) -> Ints:
    """Points of which a mixture from one class equals a mixture from the other, to rounding."""
    from scipy.optimize import nnls  # Slow to import, and only a hard margin needs it.

    # What these kernels can separate does not change with each axis's scale, nor, if the
    # polynomial has its lower terms, with the origin.
    if kernel.name == "linear" or kernel.coef0 > 0:
        x = x - x.mean(axis=0)
    spread = np.abs(x).max(axis=0)
    plain = Kernel(kernel.name, float(kernel.gamma > 0), kernel.degree, float(kernel.coef0 > 0))
    terms = features(plain, (x / np.where(spread > 0, spread, 1.0)).T)
    system = np.vstack([terms * y, y, np.ones(len(y))])
    wanted = np.zeros(len(system))
    wanted[-1] = 1.0
    try:
        mixture, _ = nnls(system, wanted, maxiter=50 * len(system))
    except RuntimeError:  # No proof either way; the solver will tell.
        return np.empty(0, np.int64)
    meet = np.abs(system @ mixture - wanted).max() <= 16 * EPS * (np.abs(system) @ mixture).max()
    return np.flatnonzero((mixture > 1e-12) & meet)


def conflict(kernel: Kernel, x: Floats, y: Floats) -> Ints:
    """Points that no boundary of this kernel separates; none if there is no such proof."""
    found = _coincident(x, y)
    count = feature_count(kernel, x.shape[1])
    if not len(found) and count <= 2000 and count * len(x) <= _MAX_ENTRIES:
        return _hulls_meet(kernel, x, y)
    return found
