"""The model applied to each query point: the terms, their sum, the answer and the distance."""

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
    rounded_tex,
    signed_sum,
    tex,
    vector,
)
from svmviz.analysis.explain.worked.answer import SMALL, numbered
from svmviz.analysis.explain.worked.numbers import CANCELLED, NEGLIGIBLE, Numbers, root_tex
from svmviz.analysis.fit import Fit
from svmviz.analysis.query_answers import QueryAnswer, query_answers
from svmviz.analysis.scoring.summary import linear_form
from svmviz.arrays import Floats
from svmviz.scene.queries import query_features, query_name
from svmviz.svm.exact.dual import kernel_matrix
from svmviz.svm.exact.rational import NotExactError, short_fraction

_LONGEST_PRODUCT = 4  # entries of w, up to which w·x is written out


def _exact_point(numbers: Numbers, x: Floats) -> list[Fraction] | None:
    """Its coordinates as fractions, if they and the solution are exact."""
    try:
        return [short_fraction(value) for value in x.tolist()] if numbers.solution else None
    except NotExactError:
        return None


def _kernel_values(numbers: Numbers, point: Any, support: list[int]) -> Any:
    machine, solution = numbers.machine, numbers.solution
    if solution:
        points = [point, *(solution.dual.x[k] for k in support)]
        return np.array(kernel_matrix(machine.settings, points)[0][1:])
    return machine.settings.kernel_function.row(machine.x[support], point)


def _term_by_term(fit: Fit, numbers: Numbers, point: Any) -> tuple[list[Block], Any]:
    """The table of the support vectors' terms with their sum, and that sum, which is f."""
    machine, solution, equals = numbers.machine, numbers.solution, numbers.equals
    support = machine.coefficients.nonzero()[0].tolist()
    weights = np.array(solution.coefficients if solution else machine.coefficients)[support]
    kernel = _kernel_values(numbers, point, support)
    terms = weights * kernel
    # The machine's own f is centred, and so loses fewer digits than the sum of these terms.
    f = terms.sum() + numbers.intercept if solution else machine.function(point[None])[0]

    by_size = np.argsort(-np.abs(terms), kind="stable")
    listed, others = np.sort(by_size[:SMALL]), by_size[SMALL:]
    names = numbered(fit, machine)[support]
    written_weights = numbers.coefficients([support[k] for k in listed])
    rows = [
        (str(names[k]), f"${weight}$", *(f"${numbers.write(v)}$" for v in (kernel[k], terms[k])))
        for k, weight in zip(listed, written_weights, strict=True)
    ]
    summands = [numbers.write(terms[k]) for k in listed]
    text = "Only the support vectors have a term."
    if len(others):
        text += f" These are the {SMALL} largest of {len(support):,}."
        rows.append(("the rest", "", "", f"${numbers.write(terms[others].sum())}$"))
        summands = [numbers.write(terms.sum(), CANCELLED * np.abs(terms).sum())]
    summands.append(numbers.write(numbers.intercept, NEGLIGIBLE))

    symbol = numbers.weight_symbol
    header = ("$i$", f"${symbol}$", "$K(x_i, x)$", f"${symbol} K(x_i, x)$")
    total = Formula(
        rf"f(x) = \sum_i {symbol} K(x_i, x) + b {equals} {signed_sum(summands)} "
        f"{equals} {numbers.write(f, NEGLIGIBLE)}"
    )
    return ([Paragraph(text), Grid(header, rows), total] if rows else [total]), f


def _by_the_line(w: Any, b: Any, point: Any, f: Any, numbers: Numbers | None) -> Formula:
    write = numbers.write if numbers else rounded_tex
    equals = numbers.equals if numbers else r"\approx"
    if len(w) <= _LONGEST_PRODUCT:
        pairs = zip(w, point, strict=True)
        terms = [rf"{write(weight)} \cdot {bracketed(write(value))}" for weight, value in pairs]
    else:
        terms = [write(f - b)]
    total = signed_sum([*terms, write(b)])
    return Formula(rf"f(x) = w \cdot x + b {equals} {total} {equals} {write(f)}")


def _distance(fit: Fit, numbers: Numbers | None, f: Any) -> list[Block]:
    """From the line f = 0, in the data's own units. `f` is a Fraction if the solution is exact."""
    w, _ = linear_form(fit)
    if w is None or not w.any() or not fit.scene.settings.classifies:
        return []
    start = r"\text{distance} = \frac{| f(x) |}{\| w \|}"
    norm = float(np.linalg.norm(w))
    rounded = rf"\approx {rounded_tex(abs(f) / norm)}"
    if numbers and numbers.solution:
        norm_squared = numbers.solution.norm_squared
        distance = root_tex(1 / norm_squared, abs(f))
        steps = rf"= \frac{{{numbers.write(abs(f))}}}{{{root_tex(norm_squared)}}} = {distance}"
        steps += f" {rounded}" if "sqrt" in distance else ""
    else:
        steps = rf"\approx \frac{{{rounded_tex(abs(f))}}}{{{rounded_tex(norm)}}} {rounded}"
    units = ", in the data's own units," if fit.scene.scaling else ""
    return [Paragraph(f"Its distance from $f = 0${units} is"), Formula(f"{start} {steps}")]


def _machine_by_machine(fit: Fit, x: Floats) -> list[Block]:
    """Each machine's f, and the rule that makes one answer of them. Many are not listed."""
    assert fit.model
    if not fit.model.machines or len(fit.model.machines) > SMALL:
        return []
    scheme = fit.model.scheme
    blocks: list[Block] = []
    for machine in fit.model.machines:
        f = float(machine.function(x[None])[0])
        text, names = rf"@: $f(x) \approx {rounded_tex(f)}$", [fit.title_of(machine)]
        if not scheme.one_f_for_each_class:
            text += ", a vote for @"
            names.append(fit.names_of(machine)[f > 0])
        blocks.append(Paragraph(f"{text}.", tuple(names)))
    if scheme.one_f_for_each_class:
        blocks.append(Paragraph("The largest $f$ wins."))
    return blocks


def _conclusion(fit: Fit, answer: QueryAnswer, written_f: str) -> Paragraph:
    scene, predictor = fit.scene, fit.predictor
    if predictor is None or answer.f is None:
        return Paragraph("All the machines together answer class @.", (answer.name,))
    if scene.settings.regresses:
        units = ", in the target's own units," if scene.scaling else ""
        return Paragraph(f"The prediction{units} is ${written_f}$.")
    if scene.settings.finds_outliers:
        if answer.name == "inside":
            return Paragraph(r"$f(x) \ge 0$, so the point is inside the boundary.")
        return Paragraph("$f(x) < 0$, so the point is an outlier.")
    level = rounded_tex(fit.threshold)
    if answer.on_boundary:
        return Paragraph(f"$f(x) = {level}$, so it is on the boundary, and neither class wins.")
    is_positive = answer.f > fit.threshold
    sign = ">" if is_positive else "<" if answer.f < fit.threshold else "="
    assert fit.model
    if len(fit.model.predictors) == 1:
        return Paragraph(f"$f(x) {sign} {level}$, so its class is @.", (answer.name,))
    favoured = fit.names_of(predictor)[is_positive]
    return Paragraph(
        f"$f(x) {sign} 0$, so this machine favours @. All of them together answer class @.",
        (favoured, answer.name),
    )


def _worked(fit: Fit, numbers: Numbers | None, row: Floats, answer: QueryAnswer) -> list[Block]:
    scene = fit.scene
    x = scene.inputs_of(row[None])[0]
    raw = scene.encoding.variables(row[None])[0, : len(x)]
    exact = _exact_point(numbers, x) if numbers and not scene.scaling else None
    if numbers and exact is None:
        numbers = Numbers(numbers.machine, None)
    place = f"x = {numbers.vector(exact) if numbers and exact else vector(raw, tex)}"
    blocks: list[Block] = [Formula(place)]
    if fit.predictor is None or answer.f is None:
        return [*blocks, *_machine_by_machine(fit, x), _conclusion(fit, answer, "")]

    f: Any = answer.f
    if numbers:
        if scene.scaling:
            blocks.append(Paragraph(rf"Standardized, it is $x \approx {vector(x, rounded_tex)}$."))
        steps, total = _term_by_term(fit, numbers, exact or x)
        blocks += steps
        f = total if exact else f
    w, b = linear_form(fit)
    if w is not None and exact and numbers and numbers.solution:
        blocks.append(_by_the_line(numbers.solution.w, numbers.intercept, exact, f, numbers))
    elif w is not None:
        blocks += [Paragraph("In the data's own units,")] if scene.scaling else []
        blocks.append(_by_the_line(w, b, raw, f, numbers))
    written_f = numbers.about + numbers.write(f) if numbers else rf"\approx {rounded_tex(f)}"
    return [*blocks, _conclusion(fit, answer, written_f), *_distance(fit, numbers, f)]


def query_title(place: int) -> str:
    return f"Query point {query_name(place)}"


def query_sections(fit: Fit, numbers: Numbers | None = None) -> list[Block]:
    """A section for each query point. `numbers` are those of the fit's machine, if it has one."""
    features = query_features(fit.scene)
    blocks: list[Block] = []
    for place, answer in enumerate(query_answers(fit, features)):
        blocks.append(Heading(query_title(place)))
        if answer:
            blocks += _worked(fit, numbers, features[place], answer)
        elif fit.model and fit.model.usable:
            text = "It has no answer, as it lacks a value that the model needs or lies too far out."
            blocks.append(Paragraph(text))
        else:
            blocks.append(Paragraph("There is no model to answer for it."))
    return blocks
