"""One SMO update, written out with its numbers."""

from typing import TYPE_CHECKING

from svmviz.analysis.explain.prose import Block, Formula, Paragraph, bracketed, common_writer
from svmviz.numerals import counted

if TYPE_CHECKING:
    from svmviz.analysis.explain.stepping import StepReport, Update

_NOISE = 1e-13


def _why(update: "Update", variant: str, i: int, j: int) -> str:
    if update.chosen:
        return f"You chose points $i = {i}$ and $j = {j}$."
    if variant == "simplified":
        return (
            f"The sweep reached point $i = {i}$, which violates the KKT conditions. "
            f"Point $j = {j}$ was drawn at random."
        )
    return (
        f"Point $i = {i}$ has the lowest $E$ of those whose $y \\alpha$ can rise. "
        f"With it, point $j = {j}$ promises the largest gain, $(E_i - E_j)^2 / 2 \\eta$."
    )


def describe_step(report: "StepReport") -> list[Block]:
    update, variant = report.update, report.cursor.variant
    count = len(report.violators)
    verb = "violates" if count == 1 else "violate"
    left = Paragraph(
        f"{counted(count, 'point')} {verb} the KKT conditions (ringed)."
        if count
        else "No points violate the KKT conditions."
    )
    if update is None:
        return [Paragraph("The start. Press Step, or choose a pair of your own."), left]
    i, j = update.numbers
    ai, aj = rf"\alpha_{{{i}}}", rf"\alpha_{{{j}}}"
    e_i, e_j = update.errors
    k_ii, k_jj, k_ij = update.kernel
    eta = update.eta or k_ii + k_jj - 2 * k_ij
    pull = update.signs[1] * (e_i - e_j)
    numbers = [*update.errors, *update.kernel, eta, *update.limits, *update.old, *update.new]
    numbers += [*update.offsets, update.b]
    if update.eta:
        numbers += [pull, update.unclipped]
    midway = variant != "simplified" and update.interval[0] != update.interval[1]
    if midway:
        numbers += update.interval
    tex, exact = common_writer(numbers, _NOISE)
    equals = "=" if exact else r"\approx"
    errors = rf"E_{{{i}}} = f(x_{{{i}}}) - y_{{{i}}} {equals} {tex(e_i)}, \quad "
    terms = rf"{tex(k_ii)} + {bracketed(tex(k_jj))} - 2 \cdot {bracketed(tex(k_ij))}"
    curvature = rf"\eta = K_{{ii}} + K_{{jj}} - 2 K_{{ij}} {equals} {terms} {equals} {tex(eta)}"
    blocks: list[Block] = [
        Paragraph(_why(update, variant, i, j)),
        Formula(rf"{errors}E_{{{j}}} {equals} {tex(e_j)}"),
        Formula(curvature),
    ]
    limits = rf"[L, H] {equals} [{tex(update.limits[0])}, {tex(update.limits[1])}]"
    if update.eta:
        in_symbols = rf"{aj} + \frac{{y_{{{j}}} (E_i - E_j)}}{{\eta}}"
        in_numbers = rf"{tex(update.old[1])} + \frac{{{tex(pull)}}}{{{tex(eta)}}}"
        peak = tex(update.unclipped)
        blocks.append(Formula(f"{in_symbols} {equals} {in_numbers} {equals} {peak}"))
    else:
        outcome = "is skipped" if update.new == update.old else f"moves to an end of ${limits}$"
        blocks.append(
            Paragraph(
                f"With no positive curvature there is no peak to aim for, so the pair {outcome}."
            )
        )
    blocks.append(
        Formula(
            rf"\text{{Within }} {limits}, \quad "
            rf"{aj}: {tex(update.old[1])} \to {tex(update.new[1])}, \quad {ai}: "
            rf"{tex(update.old[0])} \to {tex(update.new[0])}"
        )
    )
    rule = "the mean of what all the free points ask for"
    if variant == "simplified":
        rule = "that of a free one of the pair, or else their mean"
    elif midway:
        low, high = (tex(each) for each in sorted(update.interval))
        rule = (
            f"midway between ${low}$ and ${high}$, the limits that the points set, as none is free"
        )
    if update.eta and update.new == update.old:
        blocks.append(
            Paragraph("Nothing moves: this pair is already as good as the box lets it be.")
        )
    b1, b2 = (tex(each) for each in update.offsets)
    blocks.append(
        Paragraph(
            f"Point {i} asks for the intercept $b_1 {equals} {b1}$, and point {j} for "
            f"$b_2 {equals} {b2}$. $b {equals} {tex(update.b)}$ is {rule}. {left.text}"
        )
    )
    return blocks
