"""The kernel matrix of the training points, its eigenvalues, and what they say of the kernel."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.explain.prose import (
    Block,
    Formula,
    Matrices,
    MatrixImage,
    Paragraph,
    common_writer,
    rounded_tex,
    vector,
)
from svmviz.arrays import Floats, Ints, at_most
from svmviz.errors import InputError
from svmviz.numerals import counted
from svmviz.svm.numerics.definite import eigenvalue_rounding

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

MOST_POINTS = 200  # The picture has about a pixel for each, and the eigenvalues take milliseconds.
_MOST_WRITTEN = 6  # points whose matrix is written in numbers. A wider one would not fit the tab.


@dataclass(frozen=True, eq=False)
class KernelMatrix:
    blocks: list[Block]
    # From the largest down. One that cannot be told from 0 is exactly 0.
    eigenvalues: Floats = field(default_factory=lambda: np.empty(0))
    picture: Floats | None = None  # the matrix, if it is too large to be written in the blocks


def _shown_rows(fit: "Fit", rows: Ints) -> Ints:
    """In a picture, sorting by class shows whether the kernel finds each class alike."""
    if len(rows) <= _MOST_WRITTEN or not fit.scene.settings.classifies:
        return at_most(rows, MOST_POINTS)
    order = np.lexsort((fit.scene.x[rows, 0], fit.scene.places[rows]))
    return at_most(rows[order], MOST_POINTS)


def _about_the_points(fit: "Fit", shown: int, total: int) -> Paragraph:
    points = f"the {counted(total, 'training point')}"
    if shown < total:
        points = f"a sample of {shown}, taken evenly from {points}"
    if fit.scene.scaling:
        points += ", standardized"
    is_sorted = shown > _MOST_WRITTEN and fit.scene.settings.classifies
    order = ", sorted by class and then by the first feature" if is_sorted else ""
    return Paragraph(f"$K$ holds the kernel's value for each pair of {points}{order}.")


def _finding(eigenvalues: Floats) -> str:
    negative = np.count_nonzero(eigenvalues < 0)
    if negative:
        return (
            f"This matrix is not positive semidefinite: it has "
            f"{counted(int(negative), 'negative eigenvalue')}, down to "
            f"${rounded_tex(eigenvalues[-1])}$. So the kernel is no inner product of features, "
            "in general the problem is not convex, and a model is at best a local optimum."
        )
    return (
        "This matrix is positive semidefinite: no eigenvalue is negative. "
        f"Its rank, to within rounding, is {np.count_nonzero(eigenvalues)}."
    )


def _beyond_the_matrix(fit: "Fit") -> str:
    """What a matrix that is positive semidefinite does and does not prove."""
    if fit.scene.settings.kernel_function.convex:
        return "That holds for this kernel on any points, so the problem is convex."
    doubts = [machine.problem.why_not_convex for machine in fit.shown_machines]
    if any(doubts):
        return f"That proves nothing of other points. {max(doubts)}"
    if doubts:
        return (
            "The problem on the training points is convex. Other points could give another answer."
        )
    return "That proves nothing of other points."


def kernel_matrix(fit: "Fit") -> KernelMatrix:
    """It needs no model, so it can explain why a hard margin has been refused."""
    scene = fit.scene
    if not scene.settings.is_svm:
        return KernelMatrix([Paragraph("This model has no kernel. Choose an SVM to see one.")])
    training = scene.training_rows
    if not len(training):
        return KernelMatrix([Paragraph("Add points to see their kernel matrix.")])
    kernel = scene.settings.kernel_function
    x = scene.x[_shown_rows(fit, training)]
    try:
        kernel.check_points(x)
    except InputError as error:
        return KernelMatrix([Paragraph("@", (str(error),))])
    matrix = kernel.matrix(x, x)
    if not np.isfinite(matrix).all():
        return KernelMatrix([Paragraph("The kernel is not a finite number on these points.")])

    rounding = eigenvalue_rounding(matrix)
    eigenvalues = np.asarray(np.linalg.eigvalsh(matrix), float)[::-1]
    eigenvalues = np.where(np.abs(eigenvalues) <= rounding, 0.0, eigenvalues)
    finding = _finding(eigenvalues)
    if eigenvalues[-1] >= 0:
        finding += " " + _beyond_the_matrix(fit)
    write, _ = common_writer(eigenvalues, rounding)
    blocks: list[Block] = [
        Formula(f"K(x, z) = {kernel.latex}"),
        Paragraph(finding),
        Formula(rf"\lambda = {vector(eigenvalues, write)}"),
        _about_the_points(fit, len(x), len(training)),
    ]
    if len(x) > _MOST_WRITTEN:
        return KernelMatrix(
            [*blocks, Paragraph(MatrixImage("K", matrix).caption)], eigenvalues, matrix
        )
    write_entry, _ = common_writer(matrix.ravel(), rounding)
    blocks.insert(1, Matrices((("K", [list(map(write_entry, row)) for row in matrix]),)))
    return KernelMatrix(blocks, eigenvalues)
