"""Whether a formula has a usable value on some points, and if not, which part of it fails."""

import numpy as np

from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.numerals import show
from svmviz.svm.kernels.scaling import LARGEST_VALUE
from svmviz.svm.kernels.typed.tree import Lookup, Node, Operation, evaluate, parts
from svmviz.svm.kernels.typed.writing import as_text

_ASYMMETRY = 1e-9  # of the largest value. A smaller difference may be rounding.
_SHOWN_COORDINATES = 3


def point_text(point: Floats) -> str:
    entries = [show(value, 3) for value in point[:_SHOWN_COORDINATES]]
    return f"({', '.join(entries)}{', …' if len(point) > _SHOWN_COORDINATES else ''})"


def first_unusable(values: Floats) -> tuple[int, ...] | None:
    """The index of a value that is NaN, or too large for the solvers."""
    if max(values.max(initial=0.0), -values.min(initial=0.0)) < LARGEST_VALUE:
        return None
    return tuple(np.argwhere(~(np.abs(values) < LARGEST_VALUE))[0].tolist())


def failure(node: Node, lookup: Lookup, where: str) -> InputError:
    """Why the formula is unusable at the one place that `lookup` describes."""
    for part in parts(node):
        if not isinstance(part, Operation) or np.isfinite(evaluate(part, lookup)).all():
            continue
        first, last = (evaluate(part.operands[k], lookup).item() for k in (0, -1))
        if part.operator == "/" and last == 0:
            reason = "it divides by 0"
        elif part.operator in ("log", "sqrt", "^") and first <= 0:
            reason = f"{as_text(part.operands[0])} is {show(first, 3)} there"
        else:
            break
        return InputError(f"{as_text(part)} is not a number at {where}: {reason}.")
    return InputError(f"The formula overflows at {where}.", "standardize")


def refuse_asymmetry(matrix: Floats, x: Floats) -> None:
    """`matrix` is K on the rows of x. Values that are not finite are left to another check."""
    values = np.where(np.isfinite(matrix) & np.isfinite(matrix.T), matrix, 0.0) / 2
    differences = np.abs(values - values.T)
    i, j = np.unravel_index(differences.argmax(), differences.shape)
    if differences[i, j] > _ASYMMETRY * np.abs(values).max():
        raise InputError(
            f"A kernel must be symmetric, but K(x, z) is {show(matrix[j, i])} and K(z, x) is "
            f"{show(matrix[i, j])} at x = {point_text(x[i])}, z = {point_text(x[j])}."
        )
