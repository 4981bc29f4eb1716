"""Choosing the simplest α that meets some linear equations and stays within its bounds.

Such α form a polytope, and the one with fewest entries above 0 is one of its corners. Floats sift
through all the corners at once. Only the best few are then worked out in fractions.
"""

import math
from fractions import Fraction
from itertools import combinations

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.exact.dual import Limit, Vector
from svmviz.svm.exact.rational import NotExactError, dot, row_reduce, solve

ZERO, FREE, AT_BOUND = 0, 1, 2
_MOST_CORNERS = 130_000  # enough for any 12 variables, and few enough to sift during a drag
_MOST_COMPARED = 12  # corners of equal support, whose fractions are worked out and compared
_SINGULAR = 1e-12  # a determinant below this is rounding error
_CLOSE = 1e-9  # relative to the equations' right-hand side, an α this near a bound is on it


def simplest(equations: list[Vector], bounds: list[Limit]) -> Vector:
    """The solution with fewest entries above 0, and of those the one with smallest denominators."""
    independent = list(row_reduce(equations).values())
    if len(independent) == len(bounds):
        return [equation[-1] for equation in independent]
    corners = _sparsest_corners(np.array(independent, float), np.array(bounds, float))
    solutions = []
    for places in corners.tolist():
        try:
            alphas = _corner(independent, bounds, places)
        except NotExactError:
            continue  # Rounding made it look like a corner.
        if all(0 <= alpha <= bound for alpha, bound in zip(alphas, bounds, strict=True)):
            solutions.append(alphas)
    if not solutions:
        raise NotExactError
    return min(solutions, key=_complexity)


def _complexity(alphas: Vector) -> tuple[int, int, int]:
    support = [alpha for alpha in alphas if alpha]
    denominators = sum(alpha.denominator for alpha in support)
    return len(support), denominators, sum(alpha.numerator for alpha in support)


def _corner(equations: list[Vector], bounds: list[Limit], places: list[int]) -> Vector:
    """α, given whether each entry is ZERO, FREE or AT_BOUND."""
    alphas = [
        Fraction(bound if place == AT_BOUND else 0)
        for bound, place in zip(bounds, places, strict=True)
    ]
    free = [k for k, place in enumerate(places) if place == FREE]
    remaining = [[*(row[k] for k in free), row[-1] - dot(row[:-1], alphas)] for row in equations]
    for k, alpha in zip(free, solve(remaining), strict=True):
        alphas[k] = alpha
    return alphas


def _sparsest_corners(equations: Floats, bounds: Floats) -> Ints:
    """One row a corner, which says whether each α is ZERO, FREE or AT_BOUND there.

    At a corner the equations fix as many α as there are equations, which are called its basis.
    Each of the others is 0 or at its bound.
    """
    matrix, right = equations[:, :-1], equations[:, -1]
    rank, count = matrix.shape
    finite = bool(np.isfinite(bounds).all())
    choices = 2 ** (count - rank) if finite else 1
    if math.comb(count, rank) * choices > _MOST_CORNERS:
        raise NotExactError
    # Each row is one choice of which α outside the basis are at their bound.
    raised = (np.arange(choices)[:, None] >> np.arange(count - rank)) & 1
    bases = np.array(list(combinations(range(count), rank)))
    # Taking complements reverses the order in which combinations come.
    others = np.array(list(combinations(range(count), count - rank)))[::-1]
    squares = matrix[:, bases].transpose(1, 0, 2)
    regular = np.abs(np.linalg.det(squares)) > _SINGULAR
    bases, others, inverses = bases[regular], others[regular], np.linalg.inv(squares[regular])

    # `alphas` runs over the bases, each one's entries, and the choices.
    alphas = (inverses @ right)[:, :, None]
    if finite:
        falls = inverses @ (matrix * bounds)[:, others].transpose(1, 0, 2)
        alphas = alphas - falls @ raised.T.astype(float)
    close = _CLOSE * np.abs(right).max()
    in_box = (alphas >= -close) & (alphas <= bounds[bases][:, :, None] + close)
    basis, choice = in_box.all(axis=1).nonzero()
    if not len(basis):
        raise NotExactError

    found = alphas[basis, :, choice]
    support = (found > close).sum(axis=1) + raised.sum(axis=1)[choice]
    fewest = support == support.min()
    basis, choice, found = basis[fewest], choice[fewest], found[fewest]
    in_basis = np.where(found >= bounds[bases[basis]] - close, AT_BOUND, FREE)
    places = np.empty((len(basis), count), np.int64)
    np.put_along_axis(places, bases[basis], np.where(found > close, in_basis, ZERO), axis=1)
    np.put_along_axis(places, others[basis], AT_BOUND * raised[choice], axis=1)

    # Several bases can give one corner. Read as a number in base 3, each corner has one name.
    names = places @ 3.0 ** np.arange(count)
    distinct: Ints = places[np.unique(names, return_index=True)[1]]
    return distinct[:_MOST_COMPARED]
