"""The worked solution: the current problem and its answer, set out as in a textbook."""

import numpy as np

from svmviz.analysis import worked_answer
from svmviz.analysis.fit import Fit
from svmviz.analysis.prose import (
    Block,
    Formula,
    Grid,
    Heading,
    HeatMap,
    Matrices,
    Paragraph,
    tex,
    vector,
)
from svmviz.analysis.worked_answer import SMALL, numbered
from svmviz.arrays import Floats, at_most
from svmviz.numerals import class_label
from svmviz.svm.kernels import KERNELS
from svmviz.svm.model import Machine
from svmviz.svm.settings import Settings
from svmviz.svm.stepper import Stepper

_HEAT_MAP = 150  # points a side
_QUADRATIC = r"\frac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j K(x_i, x_j)"
_TUBE = (
    r"\sum_i y_i (\alpha_i - \alpha_i^{*}) - \frac{1}{2} \sum_{i,j} (\alpha_i - "
    r"\alpha_i^{*}) (\alpha_j - \alpha_j^{*}) K(x_i, x_j)"
)
_TUBE_BOX = r"0 \le \alpha_i, \alpha_i^{*} \le C, \quad \sum_i (\alpha_i - \alpha_i^{*}) = 0"
_DUALS = {
    "c-svc": (
        rf"\sum_i \alpha_i - {_QUADRATIC}",
        r"0 \le \alpha_i \le C, \quad \sum_i \alpha_i y_i = 0",
    ),
    "nu-svc": (
        f"- {_QUADRATIC}",
        r"0 \le \alpha_i \le 1 / \rho, \quad \sum_i \alpha_i y_i = 0, "
        r"\quad \sum_i \alpha_i = \nu n / \rho",
    ),
    "one-class": (
        r"- \frac{1}{2} \sum_{i,j} \alpha_i \alpha_j K(x_i, x_j)",
        r"0 \le \alpha_i \le 1, \quad \sum_i \alpha_i = \nu n",
    ),
    "svr": (_TUBE + r" - \varepsilon \sum_i (\alpha_i + \alpha_i^{*})", _TUBE_BOX),
    "nu-svr": (_TUBE, _TUBE_BOX + r", \quad \sum_i (\alpha_i + \alpha_i^{*}) = C \nu n"),
}
_SYMBOLS = {
    "C": "C",
    "gamma": r"\gamma",
    "degree": "d",
    "coef0": "r",
    "nu": r"\nu",
    "epsilon": r"\varepsilon",
}


def _with_symbols(message: str) -> str:
    return message.replace("ν", r"$\nu$").replace("γ", r"$\gamma$")


def _values(settings: Settings) -> str:
    return "".join(
        rf", \quad {_SYMBOLS[name]} = {tex(getattr(settings, name))}"
        for name in settings.parameters
    )


def _problem(fit: Fit, machine: Machine) -> list[Block]:
    scene, settings, x = fit.scene, fit.scene.settings, machine.state.problem.x
    text, names = f"There are $n = {len(x)}$ training points.", ()
    if settings.classifies:
        text += " Class @ has $y = -1$ and class @ has $y = +1$."
        names = tuple(class_label(scene.classes[place].name) for place in machine.pair)  # type: ignore[assignment]
    if scene.scaling:
        text += (
            f" They are standardized, by subtracting ${vector(scene.mean)}$ and dividing by "
            f"${vector(scene.spread)}$, and all that follows is in those units."
        )
    blocks: list[Block] = [Heading("The dual problem"), Paragraph(text, names)]
    if len(x) <= SMALL:
        cells = [("$x_i$", *(f"${vector(point)}$" for point in x))]
        if settings.type != "one-class":
            cells.append(("$y_i$", *(f"${tex(y, 1e-14)}$" for y in machine.targets)))
        blocks.append(Grid(("$i$", *map(str, numbered(fit, machine))), cells))
    objective, constraints = _DUALS[settings.type]
    bounds = machine.state.problem.bound
    if settings.hard:
        constraints = constraints.replace(r"0 \le \alpha_i \le C", r"\alpha_i \ge 0")
    elif settings.type == "c-svc" and (bounds != settings.C).any():
        sides = ", ".join(tex(bounds[machine.targets == y][0]) for y in (-1, 1))
        constraints = (
            constraints.replace(r"\le C", r"\le C_{y_i}")
            + rf", \quad (C_{{-1}}, C_{{+1}}) = ({sides})"
        )
    blocks += [
        Formula(r"\text{maximise} \quad " + objective),
        Formula(r"\text{subject to} \quad " + constraints),
    ]
    blocks.append(Formula(f"K(x, z) = {KERNELS[settings.kernel].latex}{_values(settings)}"))
    if settings.type == "nu-svc" and machine.verdict.usable:
        blocks.append(
            Paragraph(
                r"It is solved with $\rho = 1$, and then divided by the margin's "
                rf"height, $\rho = {tex(1 / machine.scale)}$."
            )
        )
    return blocks


def _cells(values: Floats) -> list[list[str]]:
    noise = 1e-13 * float(np.abs(values).max())
    return [[tex(value, noise) for value in row] for row in np.atleast_2d(values)]


def _matrices(machine: Machine) -> list[Block]:
    problem, settings = machine.state.problem, machine.settings
    n = len(problem.x)
    shown = np.arange(n)
    if n > SMALL:
        shown = at_most(np.argsort(machine.targets, kind="stable"), _HEAT_MAP)
    space, points = problem.space.around(settings.kernel_function, problem.x[shown], centred=False)
    k, y = space.matrix(points, points), machine.targets[shown]
    blocks: list[Block] = [Heading("The kernel matrix")]
    if n > SMALL:
        sample = "" if len(shown) == n else f", for an even sample of {len(shown)} points"
        blocks += [
            Paragraph(
                f"$K_{{ij}} = K(x_i, x_j)$ is {n:,} by {n:,}. "
                f"Its rows are ordered by $y$ here{sample}."
            ),
            HeatMap("K", k),
        ]
    else:
        blocks.append(Matrices((("K", _cells(k)),)))
    if settings.type != "c-svc":
        return blocks
    blocks += [
        Heading("As a standard quadratic program"),
        Formula(
            r"\text{minimise} \quad \frac{1}{2} \alpha^T P \alpha + q^T \alpha \quad "
            r"\text{subject to} \quad G \alpha \le h, \quad A \alpha = b"
        ),
    ]
    box = (
        r"$G = -I$ and $h = 0$"
        if settings.hard
        else r"$G$ stacks $-I$ on $I$, $h$ stacks $0$ on $C$"
    )
    blocks.append(
        Paragraph(
            f"Here $P_{{ij}} = y_i y_j K_{{ij}}$, $q = -1$, {box}, $A = y^T$, "
            "and $b = 0$ (which is not the intercept)."
        )
    )
    p = k * np.outer(y, y)
    if n > SMALL:
        return [*blocks, HeatMap("P", p)]
    g = -np.eye(n) if settings.hard else np.vstack([-np.eye(n), np.eye(n)])
    h = np.zeros(n) if settings.hard else np.concatenate([np.zeros(n), problem.bound])
    return [
        *blocks,
        Matrices((("P", _cells(p)), ("q", _cells(-np.ones((n, 1)))))),
        Matrices((("G", _cells(g)), ("h", _cells(h[:, None])))),
        Matrices((("A", _cells(y)), ("b", [["0"]]))),
    ]


def _log(machine: Machine) -> list[Block]:
    state, solver = machine.state, machine.settings.solver
    log, intro = state.log, "The interior-point method closes the gap between the two objectives."
    if solver != "qp" and state.size <= 200:
        stepper = Stepper(state.problem, "simplified" if solver == "simplified" else "smo")
        while not stepper.ended and stepper.length < 2000:
            stepper.explore()
        log = stepper.curve
        intro = "SMO, run from its start, improves two multipliers in each step."
    rows = [
        (
            str(each.step),
            *(f"${tex(value * machine.scale**2, 1e-14)}$" for value in each[1:3]),
            f"${tex(each.gap, 1e-14)}$",
        )
        for each in log
    ]
    if len(rows) > 16:
        rows = [*rows[:10], (r"$\dots$", "", "", ""), *rows[-3:]]
    now = machine.verdict.certificate
    blocks: list[Block] = [Heading("The solver's log")]
    if rows:
        blocks += [Paragraph(intro), Grid(("step", "primal", "dual", "relative gap"), rows)]
    ending = (
        f"The result has dual objective ${tex(machine.dual_objective)}$ and "
        f"relative gap ${tex(now.gap, 1e-12)}$."
    )
    return [
        *blocks,
        Paragraph(_with_symbols(f"{ending} {machine.verdict.message}".strip())),
    ]


def _one_machine(fit: Fit, machine: Machine) -> list[Block]:
    blocks = _problem(fit, machine) + _matrices(machine)
    if machine.verdict.usable:
        return blocks + _log(machine) + worked_answer.answer(fit, machine)
    blocks += [
        Heading("There is no solution"),
        Paragraph(_with_symbols(machine.verdict.message)),
    ]
    if len(fit.conflict):
        points = ", ".join(str(row + 1) for row in fit.conflict[:SMALL])
        blocks.append(
            Paragraph(
                f"Among points {points}, a mixture of one class equals a mixture of the other "
                "in feature space, so the dual grows without bound."
            )
        )
    return blocks


def worked_solution(fit: Fit, every_pair: bool = True) -> list[Block]:
    if fit.model is None:
        return [Paragraph("@", (fit.refusal.text if fit.refusal else "",))]
    if fit.machine:
        return _one_machine(fit, fit.machine)
    if not every_pair:
        return [
            Paragraph(
                "Each pair of classes has its own problem. "
                "Choose a pair under Show, in the result panel."
            )
        ]
    return [
        block for m in fit.model.machines for block in _one_machine(fit.focused(fit.keys_of(m)), m)
    ]
