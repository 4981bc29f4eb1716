"""The worked solution: the current problem and its answer, set out as in a textbook."""

import numpy as np

from svmviz.analysis.explain.prose import (
    Block,
    Formula,
    Grid,
    Heading,
    Matrices,
    MatrixImage,
    Paragraph,
    common_writer,
    fraction_tex,
    rounded_tex,
    tex,
    vector,
)
from svmviz.analysis.explain.worked.answer import (
    SMALL,
    answer,
    from_alpha,
    heading,
    kernel_with_values,
    numbered,
)
from svmviz.analysis.explain.worked.features import named_variables, named_weights
from svmviz.analysis.explain.worked.numbers import Numbers
from svmviz.analysis.explain.worked.polynomial import feature_space, multiplied_out
from svmviz.analysis.explain.worked.primal import (
    class_costs,
    lagrangian,
    primal_of,
    primal_problem,
    primal_value,
)
from svmviz.analysis.explain.worked.queries import query_sections
from svmviz.analysis.fit import Fit
from svmviz.analysis.records import CHOOSE_A_MACHINE
from svmviz.analysis.scoring.summary import linear_form
from svmviz.arrays import Floats, at_most
from svmviz.numerals import show
from svmviz.scene.naming import point_titles
from svmviz.svm.dual.machine import Machine
from svmviz.svm.multiclass import REST
from svmviz.svm.solvers.stepper import Stepper
from svmviz.svm.types.base import SvmType

_NO_GAP = 1e-12  # a relative gap below this is rounding error
_HEAT_MAP = 150  # points a side
# SMO is run again for its log. More variables or steps would keep the page waiting.
_MOST_REPLAYED, _MOST_STEPS = 200, 2000
_LONGEST_LOG, _FIRST_ROWS, _LAST_ROWS = 16, 10, 3  # A longer log shows only its two ends.
_NO_OBJECTIVE = 1e-14  # A smaller objective is rounding error, and is written as 0.


def _with_symbols(message: str) -> str:
    return (
        message.replace("ρ", r"$\rho$")
        .replace("−", "$-$")
        .replace("ν", r"$\nu$")
        .replace("γ", r"$\gamma$")
    )


def _training_points(fit: Fit, numbers: Numbers) -> list[Block]:
    machine, solution = numbers.machine, numbers.solution
    scene, settings, x = fit.scene, fit.scene.settings, machine.x
    text, names = f"There are $n = {len(x)}$ training points.", ()
    if settings.classifies:
        negative = "Each of @" if REST in machine.pair else "Class @"
        text += f" {negative} has $y = -1$ and class @ has $y = +1$."
        names = fit.names_of(machine)  # type: ignore[assignment]
    if scene.scaling and not scene.draws_its_inputs:
        text += " They are standardized, and each heading names its units."
    elif scene.scaling:
        text += (
            f" They are standardized, by subtracting ${vector(scene.mean)}$ and dividing by "
            f"${vector(scene.spread)}$, and each heading names its units."
        )
    if solution:
        text += " The solution is exact, and was checked in fractions."
    else:
        text += " Decimals are rounded."
    blocks: list[Block] = [Paragraph(text, names)]
    blocks += named_variables(scene)
    if len(x) <= SMALL:
        if solution:
            points = [numbers.vector(point) for point in solution.dual.x]
            targets = [numbers.write(y) for y in solution.dual.y]
        else:
            points = [vector(point) for point in x]
            targets = [tex(y, 1e-14) for y in machine.targets]
        cells = [("$x_i$", *(f"${point}$" for point in points))]
        if not settings.finds_outliers:
            cells.append(("$y_i$", *(f"${y}$" for y in targets)))
        blocks.append(Grid(("$i$", *map(str, numbered(fit, machine))), cells))
    return blocks


def _problem(fit: Fit, numbers: Numbers) -> list[Block]:
    points, dual = _training_points(fit, numbers), _dual(numbers)
    dual_heading = heading(fit, "The dual problem", folded=False)
    if primal_of(numbers.machine.settings) is None:
        return [dual_heading, *points, *dual]
    return [
        heading(fit, "The primal problem", folded=False),
        *points,
        *primal_problem(fit, numbers),
        *lagrangian(fit, numbers),
        dual_heading,
        *dual,
    ]


def _dual(numbers: Numbers) -> list[Block]:
    machine, solution, settings = numbers.machine, numbers.solution, numbers.machine.settings
    assert isinstance(settings.kind, SvmType)
    objective, constraints = settings.kind.objective, settings.kind.constraints
    costs = class_costs(numbers)
    if settings.hard:
        constraints = constraints.replace(r"0 \le \alpha_i \le C", r"\alpha_i \ge 0")
    elif costs:
        constraints = constraints.replace(r"\le C", r"\le C_{y_i}") + rf", \quad {costs}"
    blocks: list[Block] = [
        Formula(r"\text{maximise} \quad " + objective),
        Formula(r"\text{subject to} \quad " + constraints),
    ]
    blocks.append(Formula(kernel_with_values(numbers, settings.parameters)))
    if settings.kind.finds_margin and machine.verdict.usable:
        height = numbers.write(1 / (solution.scale if solution else machine.scale))
        blocks.append(
            Paragraph(
                r"It is solved with $\rho = 1$, and then divided by the margin's "
                rf"height, $\rho {numbers.equals} {height}$."
            )
        )
    return blocks


def _cells(values: Floats) -> list[list[str]]:
    if values.dtype == object:  # It holds Fractions.
        return [[fraction_tex(value) for value in row] for row in values]
    noise = 1e-13 * float(np.abs(values).max())
    # One matrix is all fractions or all decimals, so that its entries can be compared.
    write, _ = common_writer(values.flat, noise)
    return [[write(value) for value in row] for row in np.atleast_2d(values)]


def _matrices(fit: Fit, numbers: Numbers) -> list[Block]:
    machine, solution = numbers.machine, numbers.solution
    problem, settings = machine.problem, machine.settings
    n = len(problem.x)
    shown = np.arange(n)
    if n > SMALL:
        shown = at_most(np.argsort(machine.targets, kind="stable"), _HEAT_MAP)
    space, points = problem.space.around(settings.kernel_function, problem.x[shown], centred=False)
    k, y = space.matrix(points, points), machine.targets[shown]
    bounds = problem.bound
    if solution:
        k, bounds = np.array(solution.dual.kernel), np.array(solution.dual.bound)
    blocks: list[Block] = [heading(fit, "The kernel matrix")]
    if n > SMALL:
        sample = "" if len(shown) == n else f", for an even sample of {len(shown)} points"
        blocks += [
            Paragraph(
                f"$K_{{ij}} = K(x_i, x_j)$ is {n:,} by {n:,}. "
                f"Its rows are ordered by $y$ here{sample}."
            ),
            MatrixImage("K", k),
        ]
    else:
        blocks.append(Matrices((("K", _cells(k)),)))
    if not settings.has_fixed_margin:
        return blocks
    blocks += [
        heading(fit, "As a standard quadratic program"),
        Formula(
            r"\text{minimise} \quad \frac{1}{2} \alpha^T P \alpha + q^T \alpha \quad "
            r"\text{subject to} \quad G \alpha \le h, \quad A \alpha = 0"
        ),
    ]
    box = (
        r"$G = -I$ and $h = 0$"
        if settings.hard
        else r"$G$ stacks $-I$ on $I$, and $h$ stacks $0$ on $C$"
    )
    blocks.append(Paragraph(f"Here $P_{{ij}} = y_i y_j K_{{ij}}$, $q = -1$, $A = y^T$, {box}."))
    p = k * np.outer(y, y).astype(int)
    if n > SMALL:
        return [*blocks, MatrixImage("P", p)]
    g = -np.eye(n) if settings.hard else np.vstack([-np.eye(n), np.eye(n)])
    h = np.zeros(n) if settings.hard else np.concatenate([np.zeros(n, int), bounds])
    return [
        *blocks,
        Matrices((("P", _cells(p)), ("q", _cells(-np.ones((n, 1)))))),
        Matrices((("G", _cells(g)), ("h", _cells(h[:, None])))),
        Matrices((("A", _cells(y)),)),
    ]


def _log(fit: Fit, numbers: Numbers) -> list[Block]:
    machine, solution = numbers.machine, numbers.solution
    solver = machine.settings.solver
    log, intro = (
        list(machine.log),
        "The interior-point method closes the gap between the two objectives.",
    )
    if solver != "qp" and machine.problem.size <= _MOST_REPLAYED:
        stepper = Stepper(machine.problem, "simplified" if solver == "simplified" else "smo")
        while not stepper.ended and stepper.length < _MOST_STEPS:
            stepper.explore()
        log = stepper.curve
        intro = "SMO, run from its start, improves two multipliers in each step."
    rows = [
        (
            str(each.step),
            *(f"${rounded_tex(value * machine.scale**2, _NO_OBJECTIVE)}$" for value in each[1:3]),
            f"${rounded_tex(each.gap, _NO_GAP)}$",
        )
        for each in log
    ]
    if len(rows) > _LONGEST_LOG:
        rows = [*rows[:_FIRST_ROWS], (r"$\dots$", "", "", ""), *rows[-_LAST_ROWS:]]
    now = machine.verdict.certificate
    blocks: list[Block] = [heading(fit, "The solver's log")]
    if rows:
        intro += " The table's figures are rounded."
        blocks += [Paragraph(intro), Grid(("step", "primal", "dual", "relative gap"), rows)]
    objective = numbers.write(solution.dual_objective if solution else machine.dual_objective)
    gap = numbers.write(0 if solution else now.gap, _NO_GAP)
    about = numbers.about
    ending = f"The result has dual objective ${about}{objective}$ and relative gap ${about}{gap}$."
    return [
        *blocks,
        Paragraph(_with_symbols(f"{ending} {machine.verdict.message}".strip())),
    ]


def _one_machine(fit: Fit, machine: Machine) -> list[Block]:
    numbers = Numbers.of(machine)
    problem = _problem(fit, numbers) + _matrices(fit, numbers)
    message = Paragraph(_with_symbols(machine.verdict.message))
    if machine.verdict.usable:
        result = answer(fit, numbers) + multiplied_out(numbers)
        if machine.verdict.status != "optimal" and message.text:
            result.append(message)
        return [
            *result,
            *query_sections(fit, numbers),
            *problem,
            *_log(fit, numbers),
            *from_alpha(fit, numbers),
            *primal_value(fit, numbers),
            *feature_space(fit, numbers),
        ]
    blocks: list[Block] = [Heading("There is no solution"), message]
    if len(fit.conflict):
        points = point_titles(fit.scene, fit.conflict[:SMALL])
        blocks.append(
            Paragraph(
                "Among points @, a mixture of one class equals a mixture of the other "
                "in feature space, so the dual grows without bound.",
                (points,),
            )
        )
    return blocks + problem


def _without_alpha(fit: Fit) -> list[Block]:
    text = r"This model has no $\alpha$ and no dual problem. Choose an SVM to see them worked out."
    w, b = linear_form(fit) if fit.predictor and fit.drawable else (None, 0.0)
    if w is None:
        return [Paragraph(text)]
    line = Formula(rf"w \approx {vector(w, rounded_tex)}, \quad b \approx {rounded_tex(b)}")
    return [Paragraph(text), line, *named_weights(fit)]


def worked_solution(fit: Fit, every_pair: bool = True) -> list[Block]:
    if fit.model is None:
        return [Paragraph("@", (fit.refusal.text if fit.refusal else "",))]
    if not fit.model.machines:
        return _without_alpha(fit) + query_sections(fit)
    if fit.machine and fit.threshold:
        note = "This works out the boundary $f = 0$. The plot has it at your threshold, f = @."
        return [Paragraph(note, (show(fit.threshold),)), *_one_machine(fit, fit.machine)]
    if fit.machine:
        return _one_machine(fit, fit.machine)
    if not every_pair:
        return [
            Paragraph(f"Each machine has its own problem. {CHOOSE_A_MACHINE}"),
            *query_sections(fit),
        ]
    return [
        block for m in fit.model.machines for block in _one_machine(fit.focused(fit.keys_of(m)), m)
    ]
