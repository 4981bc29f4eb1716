"""The second half of the worked solution: from α to the boundary, and the KKT check."""

import math

import numpy as np

from svmviz.analysis.fit import Fit
from svmviz.analysis.prose import (
    Block,
    Formula,
    Grid,
    Heading,
    Paragraph,
    factor,
    signed_sum,
    simple_fraction,
    tex,
    vector,
)
from svmviz.analysis.summary import line_equation, linear_form
from svmviz.analysis.uniqueness import alpha_is_unique
from svmviz.arrays import Ints
from svmviz.svm.model import Machine

SMALL = 12  # points, up to which everything is written out
_TERMS = 6  # of a longer sum


def numbered(fit: Fit, machine: Machine) -> Ints:
    """The numbers that the Points table gives the machine's points."""
    return fit.rows_of(machine) + 1


def _shortened(terms: list[str], count: int) -> str:
    return signed_sum(terms + [r"\dots"] * (count > len(terms)))


def _written_out(machine: Machine) -> Ints:
    support = machine.coefficients.nonzero()[0]
    return support if len(machine.rows) <= SMALL else support[:_TERMS]


def _multipliers(fit: Fit, machine: Machine) -> list[Block]:
    regression, count = machine.settings.regresses, np.count_nonzero(machine.coefficients)
    alphas = fit.alphas[fit.rows_of(machine)]
    symbol = r"\alpha - \alpha^{*}" if regression else r"\alpha"
    blocks: list[Block] = [Heading("The multipliers")]
    if len(alphas) <= SMALL:
        blocks.append(Formula(f"{symbol} = {vector(alphas)}"))
    elif count:
        listed = (
            f"({symbol})_{{{numbered(fit, machine)[k]}}} = {tex(alphas[k])}".replace(
                r"(\alpha)", r"\alpha"
            )
            for k in _written_out(machine)
        )
        blocks.append(Formula(r", \quad ".join(listed) + r", \quad \dots" * int(count > _TERMS)))
    text = (
        f"{count} of them {'is' if count == 1 else 'are'} not 0. "
        "Those points are the support vectors."
    )
    if machine.verdict.status == "optimal" and not regression and alpha_is_unique(machine) is False:
        text += (
            r" Here $\alpha$ is not unique: the points on the margin can share their weight in "
            r"other ways, all with the same $w$. Your $\alpha$ may differ and still be right."
        )
    return [*blocks, Paragraph(text)]


def _weights(machine: Machine) -> list[Block]:
    x, noise = machine.state.problem.x, 1e-12 * float(np.abs(machine.function.w).max())
    terms = [
        (
            rf"{tex(abs(machine.coefficients[k]))} \cdot "
            rf"{factor(np.sign(machine.coefficients[k]))} \cdot {vector(x[k])}"
        )
        for k in _written_out(machine)
    ]
    total = _shortened(terms, len(machine.function.weights))
    return [
        Heading("The weight vector"),
        Formula(
            rf"w = \sum_i \alpha_i y_i x_i = {total} = {vector(machine.function.w, noise + 1e-15)}"
        ),
    ]


def _intercept(fit: Fit, machine: Machine) -> list[Block]:
    function, b = machine.function, machine.function.intercept
    free = ((machine.coefficients != 0) & ~machine.at_bound).nonzero()[0]
    blocks: list[Block] = [Heading("The intercept")]
    if machine.verdict.status == "stopped" or (not len(free) and machine.settings.type != "c-svc"):
        return [*blocks, Paragraph(f"The solver's value is $b = {tex(b, 1e-12)}$.")]
    if not len(free):
        low, high = (
            tex(end + b - function.offset, 1e-12) for end in machine.verdict.certificate.interval
        )
        return [
            *blocks,
            Paragraph(
                "No support vector is free, so the KKT conditions fix only an interval: "
                f"$b$ lies in $[{low}, {high}]$. We take its middle, $b = {tex(b, 1e-12)}$."
            ),
        ]
    k = free[0]
    i, y = numbered(fit, machine)[k], machine.targets[k]
    rest = (
        rf"w \cdot x_{{{i}}}"
        if machine.settings.kernel == "linear"
        else rf"\sum_j \alpha_j y_j K(x_j, x_{{{i}}})"
    )
    return [
        *blocks,
        Paragraph(f"Point {i} is a free support vector, so it lies exactly on its margin."),
        Formula(
            rf"b = y_{{{i}}} - {rest} = {tex(y)} - "
            rf"{factor(machine.values[k] - b, 1e-12)} = {tex(b, 1e-12)}"
        ),
    ]


def _margin(machine: Machine) -> list[Block]:
    if (width := machine.margin_width) is None:
        return []
    if math.isinf(width):
        return [
            Heading("The margin"),
            Paragraph("$w = 0$, so $f$ is constant and there is no boundary."),
        ]
    value = tex(width)
    if simple_fraction(width) is None and simple_fraction(width**2):
        value = rf"\sqrt{{{tex(width**2)}}} \approx {value}"
    return [
        Heading("The margin"),
        Formula(rf"\| w \|^2 = {tex(4 / width**2)}, \quad \text{{width}} = 2 / \| w \| = {value}"),
    ]


def _kkt(fit: Fit, machine: Machine) -> list[Block]:
    settings, close = machine.settings, max(machine.precision, 1e-12)
    alphas, x = fit.alphas[fit.rows_of(machine)], machine.overshoot
    measure, edge, values = "y_i f(x_i)", "1", machine.targets * machine.values
    if settings.regresses:
        measure, edge, values = "|y_i - f(x_i)|", r"\varepsilon", x + machine.epsilon
    elif settings.type == "one-class":
        measure, edge, values = "f(x_i)", "0", machine.values
    safe, unsafe = (r"\le", r"\ge") if settings.regresses else (r"\ge", r"\le")
    relation = np.where(alphas == 0, safe, np.where(machine.at_bound, unsafe, "="))
    tolerance = max(close, 1e-5 * machine.scale * abs(machine.verdict.certificate.unit))
    holds = np.where(
        alphas == 0,
        x <= tolerance,
        np.where(machine.at_bound, x >= -tolerance, np.abs(x) <= tolerance),
    )
    order = (
        np.arange(len(x)) if len(x) <= SMALL else np.sort(np.lexsort((alphas == 0, holds))[:SMALL])
    )
    rows = [
        (
            str(numbered(fit, machine)[k]),
            f"${tex(alphas[k])}$",
            f"${tex(values[k], close)}$",
            f"${tex(machine.slack[k])}$",
            f"${relation[k]} {edge}$",
            "yes" if holds[k] else "no",
        )
        for k in order
    ]
    rule = (
        rf"A point with $\alpha_i = 0$ needs ${measure} {safe} {edge}$, "
        rf"and a free one ${measure} = {edge}$."
    )
    if not settings.hard:
        rule += (
            rf" One at its bound needs ${measure} {unsafe} {edge}$; "
            r"only such a point may have slack $\xi_i$."
        )
    failed = int((~holds).sum())
    ending = (
        f"They fail at {failed:,} of the {len(x):,} points."
        if failed
        else f"They hold at all {len(x):,} points."
    )
    return [
        Heading("The KKT conditions"),
        Paragraph(rule),
        Grid(("$i$", r"$\alpha_i$", f"${measure}$", r"$\xi_i$", "needs", "holds"), rows),
        Paragraph(ending + f" The table lists {SMALL} of them." * (len(x) > SMALL)),
    ]


def _result(fit: Fit, machine: Machine) -> list[Block]:
    w, b = linear_form(fit)
    if w is None or machine.settings.type == "one-class":
        terms = [
            rf"{tex(machine.coefficients[k])} \, K(x_{{{numbered(fit, machine)[k]}}}, x)"
            for k in _written_out(machine)
        ]
        total = signed_sum(
            [
                _shortened(terms, len(machine.function.weights)),
                tex(machine.function.intercept, 1e-12),
            ]
        )
        return [Heading("The result"), Formula(f"f(x) = {total}")]
    blocks: list[Block] = [Heading("The result")]
    if fit.scene.scaling:
        blocks.append(Paragraph("Back in the data's own units:"))
    line = (
        rf", \quad {line_equation(w, b, machine.settings.regresses, tex)}"
        if w.any() or machine.settings.regresses
        else ""
    )
    return [
        *blocks,
        Formula(f"w = {vector(w, 1e-12 * float(np.abs(w).max()))}, \\quad b = {tex(b)}{line}"),
    ]


def answer(fit: Fit, machine: Machine) -> list[Block]:
    blocks = _multipliers(fit, machine)
    if machine.settings.classifies:
        blocks += _weights(machine) if machine.settings.kernel == "linear" else []
        blocks += _intercept(fit, machine) + _margin(machine)
    return blocks + _kkt(fit, machine) + _result(fit, machine)
