"""The worked solution's answer, the way from α to it, and the KKT check."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

from svmviz.analysis.explain.prose import (
    Block,
    Formula,
    Grid,
    Heading,
    Paragraph,
    bracketed,
    fraction_tex,
    rounded_tex,
    signed_sum,
    tex,
    vector,
)
from svmviz.analysis.explain.worked.features import named_weights
from svmviz.analysis.explain.worked.numbers import NEGLIGIBLE, Numbers
from svmviz.analysis.fit import Fit
from svmviz.analysis.scoring.summary import line_equation, linear_form
from svmviz.arrays import Ints
from svmviz.svm.dual.machine import Machine
from svmviz.svm.dual.uniqueness import alpha_is_unique
from svmviz.svm.exact.machine import MOST_POINTS
from svmviz.svm.exact.rational import short_fraction
from svmviz.svm.parameters import PARAMETERS

SMALL = MOST_POINTS  # points, up to which everything is written out
_TERMS = 6  # of a longer sum
_WIDTH_DIGITS = 5


def numbered(fit: Fit, machine: Machine) -> Ints:
    """The numbers that the Data tab gives the machine's points."""
    return fit.scene.points.numbers[fit.rows_of(machine)]


def heading(fit: Fit, title: str, folded: bool = True) -> Heading:
    """The heading of a section whose figures are in the units that the solver sees."""
    return Heading(f"{title}, in standardized units" if fit.scene.scaling else title, folded)


def written_parameter(numbers: Numbers, name: str) -> str:
    """A setting's value. It is in full if the solution is exact."""
    value = getattr(numbers.machine.settings, name)
    is_exact = numbers.solution and math.isfinite(value)
    return fraction_tex(short_fraction(value)) if is_exact else tex(value)


def kernel_with_values(numbers: Numbers, parameters: Iterable[str]) -> str:
    """The kernel's formula, and those settings."""
    settings = numbers.machine.settings
    parts = [f"K(x, z) = {settings.kernel_function.latex}"]
    parts += [
        f"{PARAMETERS[name].latex} = {written_parameter(numbers, name)}" for name in parameters
    ]
    return r", \quad ".join(parts)


def _shortened(terms: list[str], count: int) -> str:
    return signed_sum([*terms, r"\dots"] if count > len(terms) else terms)


def _written_out(machine: Machine) -> list[int]:
    support: list[int] = machine.coefficients.nonzero()[0].tolist()
    return support if len(machine.rows) <= SMALL else support[:_TERMS]


def _multipliers(fit: Fit, numbers: Numbers) -> list[Block]:
    machine = numbers.machine
    regression, count = machine.settings.regresses, np.count_nonzero(machine.coefficients)
    symbol = r"\alpha - \alpha^{*}" if regression else r"\alpha"
    blocks: list[Block] = [heading(fit, "The multipliers", folded=False)]
    if len(machine.rows) <= SMALL:
        alphas = ", ".join(numbers.alphas(range(len(machine.rows))))
        blocks.append(Formula(f"{symbol} {numbers.equals} ({alphas})"))
    elif count:
        places, name = _written_out(machine), f"({symbol})" if regression else symbol
        listed = [
            f"{name}_{{{numbered(fit, machine)[k]}}} {numbers.equals} {alpha}"
            for k, alpha in zip(places, numbers.alphas(places), strict=True)
        ]
        if count > _TERMS:
            listed.append(r"\dots")
        blocks.append(Formula(r", \quad ".join(listed)))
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


def _weights(fit: Fit, numbers: Numbers) -> list[Block]:
    machine, solution = numbers.machine, numbers.solution
    places, terms = _written_out(machine), []
    for k, alpha in zip(places, numbers.alphas(places), strict=True):
        point = numbers.vector(solution.dual.x[k]) if solution else vector(machine.x[k])
        sign = "1" if machine.targets[k] > 0 else "(-1)"
        terms.append(rf"{alpha} \cdot {sign} \cdot {point}")
    total = _shortened(terms, len(machine.function.weights))
    assert machine.line
    w = numbers.vector(solution.w if solution else machine.line.w)
    return [
        heading(fit, "The weight vector"),
        Formula(rf"w = \sum_i \alpha_i y_i x_i {numbers.equals} {total} {numbers.equals} {w}"),
    ]


def _written_intercept(numbers: Numbers) -> str:
    return numbers.write(numbers.intercept, NEGLIGIBLE)


def _intercept(fit: Fit, numbers: Numbers) -> list[Block]:
    machine, solution, equals = numbers.machine, numbers.solution, numbers.equals
    function, b = machine.function, _written_intercept(numbers)
    free = ((machine.coefficients != 0) & ~machine.at_bound).nonzero()[0]
    blocks: list[Block] = [heading(fit, "The intercept")]
    if machine.verdict.status == "stopped" or (
        not len(free) and not machine.settings.has_fixed_margin
    ):
        return [*blocks, Paragraph(f"The solver's value is $b {equals} {b}$.")]
    if not len(free):
        shift = function.intercept - function.offset
        rough = [end + shift for end in machine.verdict.certificate.interval]
        low, high = (
            numbers.write(end, NEGLIGIBLE) for end in (solution.interval if solution else rough)
        )
        return [
            *blocks,
            Paragraph(
                "No support vector is free, so the KKT conditions fix only an interval: "
                f"$b$ lies in $[{low}, {high}]$. We take its middle, $b {equals} {b}$."
            ),
        ]
    k = free[0]
    i, y = numbered(fit, machine)[k], int(machine.targets[k])
    rest = (
        rf"w \cdot x^{{({i})}}"
        if machine.settings.kernel_function.linear
        else rf"\sum_j \alpha_j y_j K(x_j, x^{{({i})}})"
    )
    if solution:
        value = numbers.write(solution.values[k] - solution.intercept)
    else:
        value = numbers.write(machine.values[k] - function.intercept, machine.precision)
    return [
        *blocks,
        Paragraph(f"Point {i} is a free support vector, so it lies exactly on its margin."),
        Formula(rf"b = y_{{{i}}} - {rest} {equals} {y} - {bracketed(value)} {equals} {b}"),
    ]


def _width(norm_squared: Fraction | float) -> str:
    """2/‖w‖ after its sign of equality. It is exact if ‖w‖² is a Fraction."""
    rounded = r"\approx " + rounded_tex(2 / math.sqrt(norm_squared), digits=_WIDTH_DIGITS)
    if not isinstance(norm_squared, Fraction):
        return rounded
    squared = 4 / norm_squared
    root = Fraction(math.isqrt(squared.numerator), math.isqrt(squared.denominator))
    if root**2 == squared:
        return f"= {fraction_tex(root)}"
    return rf"= \sqrt{{{fraction_tex(squared)}}} {rounded}"


def norm_squared_of(numbers: Numbers) -> Fraction | float | None:
    width = numbers.machine.margin_width
    if width is None:
        return None
    return numbers.solution.norm_squared if numbers.solution else 4 / width**2


def _margin(fit: Fit, numbers: Numbers) -> list[Block]:
    norm_squared, title = norm_squared_of(numbers), heading(fit, "The margin")
    if norm_squared is None:
        return []
    if norm_squared == 0:
        return [title, Paragraph("$w = 0$, so $f$ is constant and there is no boundary.")]
    return [
        title,
        Formula(
            rf"\| w \|^2 {numbers.equals} {numbers.write(norm_squared)}, "
            rf"\quad \text{{width}} = \frac{{2}}{{\| w \|}} {_width(norm_squared)}"
        ),
    ]


def measures_and_slacks(numbers: Numbers) -> tuple[Any, Any]:
    """By point, what its KKT condition is about, and its slack."""
    machine, solution, settings = numbers.machine, numbers.solution, numbers.machine.settings
    y, f = machine.targets, machine.values
    if solution:
        y, f = np.array(solution.dual.y), np.array(solution.values)
    if settings.regresses:
        measures = np.abs(y - f)
        overshoot = measures - (solution.epsilon if solution else machine.epsilon)
    elif settings.finds_outliers:
        measures, overshoot = f, -f
    else:
        measures = y * f
        overshoot = 1 - measures
    return measures, np.maximum(overshoot, 0) if solution else machine.slack


def _kkt(fit: Fit, numbers: Numbers) -> list[Block]:
    machine = numbers.machine
    settings, close = machine.settings, max(machine.precision, NEGLIGIBLE)
    alphas, x = machine.coefficients, machine.overshoot
    values, slacks = measures_and_slacks(numbers)
    measure, edge = "y_i f(x_i)", "1"
    if settings.regresses:
        measure, edge = "|y_i - f(x_i)|", r"\varepsilon"
    elif settings.finds_outliers:
        measure, edge = "f(x_i)", "0"
    safe, unsafe = (r"\le", r"\ge") if settings.regresses else (r"\ge", r"\le")
    if machine.scale < 0:  # Dividing by a negative ρ turns each inequality round.
        safe, unsafe, x = unsafe, safe, -x
    relation = np.where(alphas == 0, safe, np.where(machine.at_bound, unsafe, "="))
    tolerance = max(close, 1e-5 * machine.unit)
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
            f"${alpha}$",
            f"${numbers.write(values[k], close)}$",
            f"${numbers.write(slacks[k])}$",
            f"${relation[k]} {edge}$",
            "yes" if holds[k] else "no",
        )
        for k, alpha in zip(order, numbers.alphas(order.tolist()), strict=True)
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
        heading(fit, "The KKT conditions"),
        Paragraph(rule),
        Grid(("$i$", r"$\alpha_i$", f"${measure}$", r"$\xi_i$", "needs", "holds"), rows),
        Paragraph(f"{ending} The table lists {SMALL} of them." if len(x) > SMALL else ending),
    ]


def times(coefficient: str, term: str) -> str:
    if coefficient in ("1", "-1"):
        return coefficient.removesuffix("1") + term
    return rf"{coefficient} \, {term}"


def _kernel_sum(fit: Fit, numbers: Numbers) -> list[Block]:
    machine = numbers.machine
    places = _written_out(machine)
    terms = [
        times(coefficient, f"K(x^{{({numbered(fit, machine)[k]})}}, x)")
        for k, coefficient in zip(places, numbers.coefficients(places), strict=True)
    ]
    terms = [_shortened(terms, len(machine.function.weights)), _written_intercept(numbers)]
    terms = [term for term in terms if term != "0"]
    blocks: list[Block] = [
        heading(fit, "The answer", folded=False),
        Formula(f"f(x) {numbers.equals} {signed_sum(terms)}", highlighted=True),
    ]
    facts = [kernel_with_values(numbers, machine.settings.kernel_function.parameters)]
    norm_squared = norm_squared_of(numbers)
    if machine.settings.classifies and norm_squared:
        facts.append(rf"\text{{width}} {_width(norm_squared)}")
    return [*blocks, Formula(r", \quad ".join(facts))]


def answer(fit: Fit, numbers: Numbers) -> list[Block]:
    settings = numbers.machine.settings
    rough_w, rough_b = linear_form(fit)
    if rough_w is None or settings.finds_outliers:
        return _kernel_sum(fit, numbers)
    if fit.scene.scaling:  # The means and spreads are floats, so nothing exact survives them.
        numbers = Numbers(numbers.machine, None)
    w, equals = np.array(numbers.solution.w) if numbers.solution else rough_w, numbers.equals
    b: Any = numbers.solution.intercept if numbers.solution else rough_b
    parts = [f"w {equals} {numbers.vector(w)}", f"b {equals} {numbers.write(b)}"]
    if fit.scene.draws_its_inputs and (settings.regresses or w.any()):
        equation = line_equation(w, b, settings.regresses, numbers.write, ("x_1", "x_2"))
        parts.append(equation.replace("=", equals))
    norm_squared = float(w @ w) if fit.scene.scaling else norm_squared_of(numbers)
    if settings.classifies and norm_squared:
        parts.append(rf"\text{{width}} {_width(norm_squared)}")
    title = "The answer, in the data's own units" if fit.scene.scaling else "The answer"
    return [Heading(title), Formula(r", \quad ".join(parts), highlighted=True), *named_weights(fit)]


def from_alpha(fit: Fit, numbers: Numbers) -> list[Block]:
    settings = numbers.machine.settings
    blocks = _multipliers(fit, numbers)
    if settings.classifies:
        blocks += _weights(fit, numbers) if settings.kernel_function.linear else []
        blocks += _intercept(fit, numbers) + _margin(fit, numbers)
    return blocks + _kkt(fit, numbers)
