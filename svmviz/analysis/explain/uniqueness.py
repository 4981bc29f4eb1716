"""Whether another α gives the same optimum."""

import numpy as np
from scipy import linalg, optimize

from svmviz.svm.model import Machine

_MOST_ON_MARGIN = 200


def alpha_is_unique(machine: Machine) -> bool | None:
    """Only multipliers on the margin can move, and w must stay. None if they are too many."""
    state = machine.state
    on_margin = (np.abs(machine.overshoot) <= machine.precision)[state.problem.owner].nonzero()[0]
    if len(on_margin) > _MOST_ON_MARGIN:
        return None
    if len(on_margin) < 2:
        return True
    part = state.part(on_margin)
    if state.space.explicit:
        features = part.points / np.maximum(np.abs(part.points).max(axis=1, keepdims=True), 1e-300)
    else:  # Different points are independent in the RBF kernel's space.
        spots = np.unique(part.points.T, axis=0, return_inverse=True)[1].ravel()
        features = np.equal.outer(np.arange(spots.max() + 1), spots).astype(float)
    first = np.arange(part.size) < part.split
    fixed = np.vstack([features, first, ~first])
    inward = (part.beta == part.lower).astype(float) - (part.beta == part.upper)
    if (inward == 0).any() and linalg.null_space(fixed[:, inward == 0], rcond=1e-11).size:
        return False
    limits = [(0, 1) if way > 0 else (-1, 0) if way < 0 else (None, None) for way in inward]
    best = optimize.linprog(-inward, A_eq=fixed, b_eq=np.zeros(len(fixed)), bounds=limits)
    return bool(best.fun > -1e-6) if best.success else None
