"""A parsed formula, and its value on arrays of numbers."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from svmviz.arrays import Floats

CONSTANTS = {"pi": math.pi, "e": math.e}
FUNCTIONS: dict[str, np.ufunc] = {
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "tanh": np.tanh,
    "sin": np.sin,
    "cos": np.cos,
    "min": np.minimum,
    "max": np.maximum,
}
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "negate": np.negative,
    **FUNCTIONS,
}


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Operation:
    operator: str  # one of + - * / ^, "negate", or a function
    operands: tuple["Node", ...]


Node: TypeAlias = float | Name | Operation
Lookup: TypeAlias = Callable[[str], Floats | float]

DOT = Name("dot")
DIST = Name("dist")
SQUARED_DIST = Operation("^", (DIST, 2.0))


def parts(node: Node) -> Iterator[Node]:
    """Every part of the formula, each after the parts that it is made of."""
    if isinstance(node, Operation):
        for operand in node.operands:
            yield from parts(operand)
    yield node


def names_in(node: Node) -> set[str]:
    """The variables that it uses."""
    return {part.name for part in parts(node) if isinstance(part, Name)} - CONSTANTS.keys()


def _value(node: Node, lookup: Lookup) -> Any:
    if isinstance(node, float):
        return node
    if isinstance(node, Name):
        return CONSTANTS.get(node.name) or lookup(node.name)
    if node == SQUARED_DIST:  # This saves taking a root only to square it.
        return lookup("squared_dist")
    operands = [_value(operand, lookup) for operand in node.operands]
    return _OPERATORS[node.operator](*operands)


def evaluate(node: Node, lookup: Lookup) -> Floats:
    """Its value, which is NaN or infinite where it has none. `lookup` gives each variable."""
    with np.errstate(all="ignore"):
        return np.asarray(_value(node, lookup), float)


def constant(node: Node, gamma: float) -> float | None:
    """Its value, if it is the same for all points."""
    if names_in(node) - {"gamma"}:
        return None
    return float(evaluate(node, lambda _: gamma))
