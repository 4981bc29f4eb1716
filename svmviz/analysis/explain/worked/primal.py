"""The primal problem with the scene's numbers, its Lagrangian, and the step to the dual."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from svmviz.analysis.explain.prose import Block, Formula, Paragraph, signed_sum, tex
from svmviz.analysis.explain.worked.answer import (
    SMALL,
    heading,
    measures_and_slacks,
    norm_squared_of,
    numbered,
    times,
    written_parameter,
)
from svmviz.analysis.explain.worked.numbers import Numbers
from svmviz.analysis.fit import Fit
from svmviz.svm.exact.rational import short_fraction
from svmviz.svm.parameters import PARAMETERS
from svmviz.svm.settings import Settings
from svmviz.svm.types.base import SvmType
from svmviz.svm.types.primal import HALF_NORM, POINT, Primal

_MOST_WEIGHTS = 4  # With more, a constraint that is written out no longer fits a line.
_COST_OF_SLACK = r"«C» \sum_i"
_RUN_OF_PARAMETERS = re.compile(r"«\w+»(?: «\w+»)*")


def primal_of(settings: Settings) -> Primal | None:
    assert isinstance(settings.kind, SvmType)
    return settings.kind.hard_primal if settings.hard else settings.kind.primal


def class_costs(numbers: Numbers) -> str | None:
    """The two classes' own values of C, if class weights make them differ from the setting."""
    machine, solution, settings = numbers.machine, numbers.solution, numbers.machine.settings
    if settings.hard or not settings.kind.takes_weights or (machine.bounds == settings.C).all():
        return None
    firsts = [int(np.argmax(machine.targets == y)) for y in (-1, 1)]
    costs = [
        numbers.write(solution.dual.bound[k]) if solution else tex(machine.bounds[k])
        for k in firsts
    ]
    return f"(C_{{-1}}, C_{{+1}}) = ({', '.join(costs)})"


def _filled(latex: str, numbers: Numbers, write: Callable[[list[str]], str]) -> str:
    """`write` gets the names of each run of parameters, which are factors of one product."""
    if class_costs(numbers):
        latex = latex.replace(_COST_OF_SLACK, r"\sum_i «C»").replace("«C»", "C_{y_i}")
    is_linear = numbers.machine.settings.kernel_function.linear
    latex = latex.replace(POINT, "x_i" if is_linear else r"\varphi(x_i)")
    return _RUN_OF_PARAMETERS.sub(lambda run: write(re.findall(r"\w+", run[0])), latex)


def _in_symbols(latex: str, numbers: Numbers) -> str:
    def symbols(names: list[str]) -> str:
        return " ".join(name if name == "n" else PARAMETERS[name].latex for name in names)

    return _filled(latex, numbers, symbols)


def _in_values(latex: str, numbers: Numbers) -> str:
    def value(name: str) -> str:
        return str(len(numbers.machine.x)) if name == "n" else written_parameter(numbers, name)

    return _filled(latex, numbers, lambda names: r" \cdot ".join([*map(value, names), ""]))


def _is_written_out(numbers: Numbers) -> bool:
    """Whether it is small enough, and of the kind, to be set out as on an exam paper."""
    settings = numbers.machine.settings
    count, width = numbers.machine.x.shape
    is_small = count <= SMALL and width <= _MOST_WEIGHTS
    is_plain_classifier = settings.classifies and settings.has_fixed_margin
    return is_small and is_plain_classifier and settings.kernel_function.linear


def _objective(primal: Primal, numbers: Numbers) -> str:
    in_symbols = _in_symbols(primal.objective, numbers)
    in_values = _in_values(primal.objective, numbers)
    if _is_written_out(numbers):
        squares = " + ".join(f"w_{k + 1}^2" for k in range(numbers.machine.x.shape[1]))
        in_values = in_values.replace(r"\| w \|^2", f"({squares})")
    return in_symbols if in_values == in_symbols else f"{in_symbols} = {in_values}"


def _constraints_by_point(fit: Fit, numbers: Numbers) -> list[Block]:
    machine, solution = numbers.machine, numbers.solution
    blocks: list[Block] = [Paragraph("Point by point, the constraints read:")]
    for k, i in enumerate(numbered(fit, machine)):
        values = map(numbers.write, solution.dual.x[k]) if solution else map(tex, machine.x[k])
        terms = [times(value, f"w_{axis + 1}") for axis, value in enumerate(values) if value != "0"]
        left = signed_sum([*terms, "b"])
        if machine.targets[k] < 0:
            left = f"-({left})" if terms else "-b"
        right = "1" if machine.settings.hard else rf"1 - \xi_{{{i}}}"
        blocks.append(Formula(rf"i = {i}: \quad {left} \ge {right}"))
    return blocks


def _about_features(settings: Settings) -> str:
    kernel = settings.kernel_function
    if kernel.linear:
        return r"The model is $f(x) = w \cdot x + b$."
    text = (
        r"The model is $f(x) = w \cdot \varphi(x) + b$, where the features $\varphi$ "
        r"are such that $K(x, z) = \varphi(x) \cdot \varphi(z)$."
    )
    if not kernel.convex:
        text += r" This kernel need not have such a $\varphi$, so the primal is only a guide."
    return text


def primal_problem(fit: Fit, numbers: Numbers) -> list[Block]:
    """It follows the list of the points, under the same heading."""
    settings = numbers.machine.settings
    primal = primal_of(settings)
    assert primal
    given = [class_costs(numbers)]
    if "epsilon" in settings.parameters:
        given.append(rf"\varepsilon = {written_parameter(numbers, 'epsilon')}")
    constraints = r", \quad ".join([_in_symbols(primal.constraints, numbers), *filter(None, given)])
    blocks: list[Block] = [
        Paragraph(f"{_about_features(settings)} {primal.aim}"),
        Formula(r"\text{minimise} \quad " + _objective(primal, numbers)),
        Formula(r"\text{subject to} \quad " + constraints),
    ]
    return blocks + _constraints_by_point(fit, numbers) if _is_written_out(numbers) else blocks


def lagrangian(fit: Fit, numbers: Numbers) -> list[Block]:
    settings = numbers.machine.settings
    primal = primal_of(settings)
    assert primal
    conditions = [
        rf"\frac{{\partial L}}{{\partial {variable}}} = 0: \quad {result}"
        for variable, result in primal.stationary
    ]
    product = (
        r"x_i \cdot x_j" if settings.kernel_function.linear else r"\varphi(x_i) \cdot \varphi(x_j)"
    )
    rescaling = r" From here on, $\alpha$, $w$ and $b$ are divided by the margin's height $\rho$."
    return [
        heading(fit, "The Lagrangian"),
        Paragraph(rf"Each constraint gets a multiplier: ${primal.multipliers} \ge 0$."),
        Formula(_in_symbols(f"L = {primal.objective} {primal.penalties}", numbers)),
        Paragraph("Where $L$ is least, its derivative by each of the primal's variables is 0."),
        *(Formula(_in_symbols(condition, numbers)) for condition in conditions),
        Paragraph(
            "Put this $w$ into $L$. By the other conditions, the terms in the other variables "
            f"cancel. The points then appear only in ${product} = K(x_i, x_j)$, "
            r"and what is left is the dual, a function of $\alpha$ alone."
            + (rescaling if settings.kind.finds_margin else "")
        ),
    ]


def primal_value(fit: Fit, numbers: Numbers) -> list[Block]:
    """The objective at the solution, for a classifier whose margin is at ±1 from the start."""
    machine, solution, settings = numbers.machine, numbers.solution, numbers.machine.settings
    norm_squared = norm_squared_of(numbers)
    if norm_squared is None or not settings.has_fixed_margin:
        return []
    symbols, terms = HALF_NORM, rf"\frac{{1}}{{2}} \cdot {numbers.write(norm_squared)}"
    value: Any = norm_squared / 2
    if not settings.hard:
        _, slacks = measures_and_slacks(numbers)
        cost = np.dot(np.array(solution.dual.bound) if solution else machine.bounds, slacks)
        value += cost
        if class_costs(numbers):
            symbols += r" + \sum_i C_{y_i} \xi_i"
            terms += f" + {numbers.write(cost)}"
        else:
            c = short_fraction(settings.C) if solution else settings.C
            symbols += r" + C \sum_i \xi_i"
            terms += rf" + {numbers.write(c)} \cdot {numbers.write(slacks.sum())}"
    dual = numbers.write(solution.dual_objective if solution else machine.dual_objective)
    return [
        heading(fit, "The primal objective"),
        Formula(f"{symbols} {numbers.equals} {terms} {numbers.equals} {numbers.write(value)}"),
        Paragraph(
            f"The dual objective is ${numbers.about}{dual}$. The two are equal only at the optimum."
        ),
    ]
