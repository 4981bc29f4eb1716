"""The explicit features of a formula that is a small polynomial.

Multiplied out, it is m(x)ᵀ A m(z), where m lists some products of the coordinates. If A = BᵀB, then
φ = B m. With features a sum over the support vectors costs one term, and a hard margin that does
not exist can be ruled out.
"""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.kernels.typed.tree import SQUARED_DIST, Name, Node, Operation, constant

# Multiplying out is plain Python, so it is given up beyond these.
_MOST_DIMENSIONS = 4
_MOST_TERMS = 120
_HIGHEST_POWER = 10
_ROUNDING = 1e-13  # in an eigenvalue of A, once its diagonal is scaled to 1

# The coefficient of each term, by the powers of x's coordinates and then of z's.
_Terms: TypeAlias = dict[tuple[int, ...], float]


class _NoSmallPolynomialError(Exception):
    pass


class Features(NamedTuple):
    powers: Ints  # m, with a row for each product and a column for each coordinate
    mixture: Floats  # B

    def of(self, columns: Floats) -> Floats:
        products = np.ones((len(self.powers), columns.shape[1]))
        for product, powers in zip(products, self.powers.tolist(), strict=True):
            for column, power in zip(columns, powers, strict=True):
                for _ in range(power):  # NumPy's general power is many times slower.
                    product *= column
        return self.mixture @ products


def _sum(*polynomials: _Terms) -> _Terms:
    total: _Terms = defaultdict(float)
    for terms in polynomials:
        for powers, coefficient in terms.items():
            total[powers] += coefficient
    if len(total) > _MOST_TERMS:
        raise _NoSmallPolynomialError
    return {powers: coefficient for powers, coefficient in total.items() if coefficient}


def _scaled(terms: _Terms, factor: float) -> _Terms:
    return {powers: factor * coefficient for powers, coefficient in terms.items()}


def _product(left: _Terms, right: _Terms) -> _Terms:
    def times_right(powers: tuple[int, ...], coefficient: float) -> _Terms:
        return {
            tuple(a + b for a, b in zip(powers, others, strict=True)): coefficient * other
            for others, other in right.items()
        }

    return _sum(*(times_right(*term) for term in left.items()))


def _multiplied_out(node: Node, gamma: float, dimensions: int) -> _Terms:
    def expand(part: Node) -> _Terms:
        return _multiplied_out(part, gamma, dimensions)

    def coordinate(place: int) -> _Terms:
        return {tuple(int(k == place) for k in range(2 * dimensions)): 1.0}

    value = constant(node, gamma)
    if value is not None:
        return {(0,) * (2 * dimensions): value}
    pairs = [(coordinate(k), coordinate(dimensions + k)) for k in range(dimensions)]
    if node == SQUARED_DIST:
        differences = [_sum(x, _scaled(z, -1)) for x, z in pairs]
        return _sum(*(_product(each, each) for each in differences))
    match node:
        case Name("dot"):
            return _sum(*(_product(x, z) for x, z in pairs))
        case Name("x1" | "x2" | "z1" | "z2" as name) if int(name[1]) <= dimensions:
            return pairs[int(name[1]) - 1]["xz".index(name[0])]
        case Operation("negate", (operand,)):
            return _scaled(expand(operand), -1)
        case Operation("+", (left, right)):
            return _sum(expand(left), expand(right))
        case Operation("-", (left, right)):
            return _sum(expand(left), _scaled(expand(right), -1))
        case Operation("*", (left, right)):
            return _product(expand(left), expand(right))
        case Operation("/", (top, bottom)):
            divisor = constant(bottom, gamma)
            if divisor:
                return _scaled(expand(top), 1 / divisor)
        case Operation("^", (base, float(power))) if power in range(_HIGHEST_POWER + 1):
            factor, total = expand(base), expand(1.0)
            for _ in range(int(power)):
                total = _product(total, factor)
            if max(map(max, total), default=0) <= _HIGHEST_POWER:
                return total
    raise _NoSmallPolynomialError


def _square_root(matrix: Floats) -> Floats | None:
    """B with BᵀB = A, if there is one."""
    diagonal = matrix.diagonal()
    if not np.isfinite(matrix).all() or not (diagonal > 0).all():
        return None
    sizes = np.sqrt(diagonal)
    scaled = matrix / sizes / sizes[:, None]
    if not np.abs(scaled - scaled.T).max() <= _ROUNDING:
        return None
    values, vectors = np.linalg.eigh(scaled)
    if values[0] < -_ROUNDING:
        return None
    kept = values > _ROUNDING
    return np.asarray((vectors[:, kept] * np.sqrt(values[kept])).T * sizes)


@lru_cache(maxsize=64)
def explicit_features(node: Node, gamma: float, dimensions: int) -> Features | None:
    """None unless the formula is a small polynomial that is positive semidefinite."""
    if dimensions > _MOST_DIMENSIONS:
        return None
    try:
        terms = _multiplied_out(node, gamma, dimensions)
    except _NoSmallPolynomialError:
        return None
    sides = [(powers[:dimensions], powers[dimensions:]) for powers in terms]
    products = sorted({product for pair in sides for product in pair})
    matrix = np.zeros((len(products), len(products)))
    for (of_x, of_z), coefficient in zip(sides, terms.values(), strict=True):
        matrix[products.index(of_x), products.index(of_z)] = coefficient
    mixture = _square_root(matrix) if terms else None
    return None if mixture is None else Features(np.array(products), mixture)
