"""Proof that no hard margin exists: a few points whose classes overlap in feature space."""

import numpy as np

from svmviz.arrays import EPS, Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.kernels.base import Kernel

# A larger search for a proof would cost more than the fit that it is meant to spare.
_MAX_FEATURES = 2000
_MAX_ENTRIES = 20_000_000  # features × points: 160 MB

_LEAST_SIZE = 1e-100  # avoids dividing by a feature that is 0 at every point
_LEAST_WEIGHT = 1e-14  # The weights add up to 1, so a smaller one is rounding.
_LEAST_TOTAL = 0.5  # Weights that add up to less have balanced the features by vanishing.
_ROUNDING = 256 * EPS  # of a feature's terms, within which their sum counts as 0


def _coincident(x: Floats, y: Floats) -> Ints:
    """The points that share their spot with one of the other class."""
    order = np.arange(len(x))
    for column in x.T:  # This is np.lexsort, with a check for Stop after each column.
        order = order[column[order].argsort(kind="stable")]
        interrupts.check()
    spot = np.empty(len(x), np.int64)
    differs_from_last = (np.diff(x[order], axis=0) != 0).any(axis=1)
    spot[order] = np.concatenate([[0], differs_from_last.cumsum()])
    mixed = np.abs(np.bincount(spot, y)) < np.bincount(spot)
    return np.flatnonzero(mixed[spot])


def _mixture(system: Floats) -> Floats:
    """Weights ≥ 0 that bring each row of `system` as near to 0 as they can, and the last to 1."""
    from svmviz.svm.numerics.nonnegative import least_squares  # It loads LAPACK, which is slow.

    wanted = np.zeros(len(system))
    wanted[-1] = 1.0
    return least_squares(system, wanted)


def _signed_features(kernel: Kernel, x: Floats, y: Floats, origin: Floats) -> Floats:
    """y·φ(x) with a row for each feature, then y, and then a row of ones for the weights' sum."""
    interrupts.check()
    unsigned = kernel.separating_features(x, origin)
    system = np.empty((len(unsigned) + 2, len(y)))
    for row, feature in zip(system, unsigned, strict=False):
        np.multiply(feature, y, out=row)
        interrupts.check()
    system[-2], system[-1] = y, 1.0
    return system


def _hulls_meet(kernel: Kernel, x: Floats, y: Floats) -> Ints:
    """Points of which a mixture from one class equals a mixture from the other, to rounding."""
    rough = _mixture(_signed_features(kernel, x, y, np.median(x, axis=0)))
    few = rough.nonzero()[0]
    if not len(few):
        return few
    # A far outlier can shrink the deciding terms to nothing. So the few are tried again alone,
    # with each feature measured against its own terms.
    system = _signed_features(kernel, x[few], y[few], x[rough.argmax()])[:-1]
    sizes = np.maximum(np.abs(system) @ rough[few], _LEAST_SIZE)
    rescaled = np.vstack([system / sizes[:, None], np.ones(len(few))])
    for found in (rough[few], _mixture(rescaled)):
        weights = np.where(found > _LEAST_WEIGHT, found, 0.0)
        balanced = np.abs(system @ weights) <= _ROUNDING * (np.abs(system) @ weights)
        if weights.sum() > _LEAST_TOTAL and balanced.all():
            return few[weights > 0]
    return few[:0]


def conflict(kernel: Kernel, x: Floats, y: Floats) -> Ints:
    """Points that no boundary of this kernel separates; none if there is no such proof."""
    found = _coincident(x, y)
    count = kernel.feature_count(x.shape[1])
    if not len(found) and count <= _MAX_FEATURES and count * len(x) <= _MAX_ENTRIES:
        return _hulls_meet(kernel, x, y)
    return found
