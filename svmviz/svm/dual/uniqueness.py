"""Whether another α gives the same optimum."""

import numpy as np
from scipy import linalg, optimize

from svmviz.arrays import Floats
from svmviz.svm.dual.machine import Machine
from svmviz.svm.dual.state import Subproblem

_MOST_ON_MARGIN = 200  # More would make the linear program below too slow for a live view.
_RANK_TOLERANCE = 1e-11  # A singular value below this share of the largest is rounding.
_LEAST_MOVE = 1e-6  # The linear program cannot tell a smaller move from none.


def alpha_is_unique(machine: Machine) -> bool | None:
    """Only multipliers on the margin can move, and w must stay. None if we cannot tell."""
    state = machine.state
    by_point = np.abs(machine.overshoot) <= machine.precision
    on_margin = np.flatnonzero(by_point[state.problem.owner])
    if len(on_margin) > _MOST_ON_MARGIN:
        return None
    if len(on_margin) < 2:
        return True
    part = state.part(on_margin)
    if state.space.explicit:
        return _cannot_move(part, _scaled_features(part.points))
    # Points on one spot can trade weight with any kernel. That no other trade exists is known
    # only if the kernel says that distinct points are independent.
    unique = _cannot_move(part, _spots(part.points))
    if unique and not state.space.kernel.strictly_positive:
        return None
    return unique


def _scaled_features(points: Floats) -> Floats:
    largest = np.abs(points).max(axis=1, keepdims=True)
    scaled: Floats = points / np.where(largest > 0, largest, 1.0)
    return scaled


def _spots(points: Floats) -> Floats:
    """A row for each distinct spot, with 1 for the points that lie on it."""
    spots = np.unique(points.T, axis=0, return_inverse=True)[1].ravel()
    return np.asarray(np.equal.outer(np.arange(spots.max() + 1), spots), float)


def _cannot_move(part: Subproblem, features: Floats) -> bool | None:
    """Whether no feasible change of β keeps both `features @ β` and each group's sum."""
    in_first_group = np.arange(part.size) < part.split
    fixed = np.vstack([features, in_first_group, ~in_first_group])
    if len(fixed) > _MOST_ON_MARGIN:
        # R states the same conditions in a row for each point, however many features there are.
        fixed = linalg.qr(fixed, mode="economic")[1]
    # The way in which a variable can leave its bound: +1 or −1, and 0 if it is free.
    inward = (part.beta == part.lower).astype(float) - (part.beta == part.upper)
    free = inward == 0
    if free.any() and linalg.null_space(fixed[:, free], rcond=_RANK_TOLERANCE).size:
        return False
    limits_by_way = {1: (0, 1), -1: (-1, 0), 0: (None, None)}
    limits = [limits_by_way[int(way)] for way in inward]
    best = optimize.linprog(-inward, A_eq=fixed, b_eq=np.zeros(len(fixed)), bounds=limits)
    if not best.success:
        return None
    return bool(-best.fun < _LEAST_MOVE)
