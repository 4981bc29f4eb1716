"""The rules that build kernels from kernels, which prove a formula positive semidefinite.

A formula that no rule covers may still be a kernel. Its matrix on the points then decides.
"""

from svmviz.svm.kernels.typed.tree import (
    DIST,
    DOT,
    SQUARED_DIST,
    Name,
    Node,
    Operation,
    constant,
)


def _at_least_0(node: Node, gamma: float) -> bool:
    value = constant(node, gamma)
    return value is not None and value >= 0


def _slope(node: Node, of: Node, gamma: float) -> tuple[float, float] | None:
    """a and b, if the node is a·`of` + b."""
    if node == of:
        return 1.0, 0.0
    value = constant(node, gamma)
    if value is not None:
        return 0.0, value
    if not isinstance(node, Operation):
        return None
    first = _slope(node.operands[0], of, gamma)
    last = _slope(node.operands[-1], of, gamma)
    if first is None or last is None:
        return None
    (a, b), (c, d) = first, last
    match node.operator:
        case "negate":
            return -a, -b
        case "+":
            return a + c, b + d
        case "-":
            return a - c, b - d
        case "*" if a == 0 or c == 0:
            return a * d + b * c, b * d
        case "/" if c == 0 and d != 0:
            return a / d, b / d
    return None


def _along_distance(node: Node, gamma: float) -> tuple[float, float] | None:
    return _slope(node, SQUARED_DIST, gamma) or _slope(node, DIST, gamma)


def _has_kernel_reciprocal(node: Node, gamma: float) -> bool:
    """1 / (b + a·dist²) is a mixture of Gaussians, and so is each positive power of it."""
    if isinstance(node, Operation) and node.operator == "sqrt":
        return _has_kernel_reciprocal(node.operands[0], gamma)
    line = _along_distance(node, gamma)
    return line is not None and line[0] >= 0 and line[1] > 0


def _has_kernel_exponential(node: Node, gamma: float) -> bool:
    line = _along_distance(node, gamma)
    return (line is not None and line[0] <= 0) or is_kernel(node, gamma)


def is_kernel(node: Node, gamma: float) -> bool:
    """Whether the rules prove it positive semidefinite on any points."""
    if node == DOT or _at_least_0(node, gamma):
        return True
    match node:
        case Operation("+" | "*", (left, right)):
            return is_kernel(left, gamma) and is_kernel(right, gamma)
        case Operation("/", (top, bottom)):
            return is_kernel(top, gamma) and _has_kernel_reciprocal(bottom, gamma)
        case Operation("exp", (exponent,)) | Operation("^", (Name("e"), exponent)):
            return _has_kernel_exponential(exponent, gamma)
        case Operation("^", (base, exponent)):
            power = constant(exponent, gamma)
            if power is not None and power < 0:
                return _has_kernel_reciprocal(base, gamma)
            return power is not None and power.is_integer() and is_kernel(base, gamma)
    return False


def power_of_dot(node: Node, gamma: float) -> tuple[float, float, int] | None:
    """a, b and d, if the formula is (a·dot + b)ᵈ with a above 0."""
    degree = 1.0
    if isinstance(node, Operation) and node.operator == "^":
        node, exponent = node.operands
        degree = exponent if isinstance(exponent, float) else 0.0
    line = _slope(node, DOT, gamma)
    if line is None or not line[0] > 0 or degree < 1 or not degree.is_integer():
        return None
    return *line, int(degree)
