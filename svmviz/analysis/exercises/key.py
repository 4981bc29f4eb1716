"""The key: short answers beside a figure, and then the working that the window shows too."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from svmviz.analysis.exercises.exercise import Exercise
from svmviz.analysis.exercises.sheet import lettered, points_table, problem_title
from svmviz.analysis.explain.paper import Figure, PageBreak, PaperBlock
from svmviz.analysis.explain.prose import (
    Block,
    Formula,
    Heading,
    Paragraph,
    fraction_tex,
    signed_sum,
)
from svmviz.analysis.explain.step_text import describe_step
from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.explain.worked.numbers import root_tex
from svmviz.analysis.explain.worked.queries import query_title
from svmviz.analysis.fit import Fit, fit_scene
from svmviz.analysis.records import Cursor
from svmviz.scene.queries import query_name
from svmviz.svm import interrupts

# The sections of the worked solution that each kind of problem needs, in the order of solving it.
# The derivation of the dual is left out, as it is the same for every problem.
_EQUATIONS = "The equations for the multipliers"
_TO_ALPHA = ("The kernel matrix", _EQUATIONS, "The multipliers")
_TO_LINE = (*_TO_ALPHA, "The weight vector", "The intercept")
_CHECK, _QUERY = "The KKT conditions", query_title(0)
_SECTIONS = {
    "hard": (*_TO_LINE, "The margin", _CHECK, _QUERY),
    "soft": (*_TO_LINE, _CHECK, "The primal objective", _QUERY),
    "kernel": (*_TO_ALPHA, "The intercept", _CHECK, "In feature space", _QUERY),
}
_ENOUGH_SECONDS = 60.0  # for a run of two steps, even if the solver has yet to be compiled


def _listed(values: Iterable[Fraction]) -> str:
    return "(" + ", ".join(map(fraction_tex, values)) + ")"


def _named(rows: Sequence[int]) -> str:
    *first, last = (str(row + 1) for row in rows)
    return f"Points {', '.join(first)} and {last}" if first else f"Point {last}"


def _classified(exercise: Exercise) -> str:
    assert exercise.query
    f = exercise.decide(exercise.query)
    y = "+1" if f > 0 else "-1"
    return f"At {query_name(0)}, $f = {fraction_tex(f)}$, so its class is ${y}$."


def _answers(kind: str, exercise: Exercise) -> list[str]:
    """One for each of the sheet's questions."""
    solution = exercise.solution
    alpha = rf"$\alpha = {_listed(exercise.alphas)}$"
    w, b = f"$w = {_listed(solution.w)}$", f"$b = {fraction_tex(solution.intercept)}$"
    heights = f"$y_i f(x_i)$ is ${_listed(exercise.heights)}$"
    match kind:
        case "hard":
            width = root_tex(4 / solution.norm_squared)
            return [
                f"{_named(exercise.on_margin)} are the support vectors.",
                rf"{w} and {b}. The width is ${width}$.",
                f"{alpha}.",
                _classified(exercise),
            ]
        case "soft":
            (violator,) = exercise.violators
            slack = fraction_tex(1 - exercise.heights[violator])
            return [
                rf"{_named(exercise.on_margin)} lie on a margin, and $\xi_{violator + 1} > 0$.",
                f"{alpha}, {w} and {b}.",
                rf"$\xi_{violator + 1} = {slack}$, and the objective is "
                f"${fraction_tex(solution.dual_objective)}$.",
                _classified(exercise),
            ]
        case "kernel":
            return [
                "The kernel matrix is below.",
                f"{alpha} and {b}.",
                f"{heights}.",
                _classified(exercise),
            ]
    steps = [
        rf"$\alpha = {_listed(step.alphas)}$ and $b = {fraction_tex(step.b)}$."
        for step in exercise.steps
    ]
    optimal = (
        rf"No. {heights}: at least 1 where $\alpha_i = 0$, at most 1 where $\alpha_i = C$, "
        "and exactly 1 elsewhere."
    )
    return [*steps, f"{w}.", optimal]


def _weighted_sum(factors: dict[int, Fraction]) -> list[str]:
    """The terms factor · αⱼ, as they are written by hand."""
    written = {1: "", -1: "-"}
    return [
        rf"{written.get(int(factor), factor)} \alpha_{j + 1}".strip()
        for j, factor in factors.items()
        if factor
    ]


def _equations(exercise: Exercise) -> list[Block]:
    """The way to α on paper, which the worked solution leaves to the solver."""
    dual, on_margin = exercise.solution.dual, exercise.on_margin
    support = sorted(on_margin + exercise.violators)
    text = f"{_named(on_margin)} lie on a margin, so each has $f(x_i) = y_i$. "
    for k in exercise.violators:
        text += rf"Point {k + 1} has $\xi > 0$, so $\alpha_{k + 1} = C$. "
    if len(support) < len(exercise.examples):
        text += r"Every other point has $\alpha = 0$. "
    text += r"With $f(x_i) = \sum_j \alpha_j y_j K_{ij} + b$ "
    text += r"and $\sum_j \alpha_j y_j = 0$, that gives"
    blocks: list[Block] = [Heading(_EQUATIONS), Paragraph(text)]
    for i in on_margin:
        terms = _weighted_sum({j: dual.y[j] * dual.kernel[i][j] for j in support})
        blocks.append(Formula(f"{signed_sum([*terms, 'b'])} = {dual.y[i]}"))
    balance = _weighted_sum({j: dual.y[j] for j in support})
    return [
        *blocks,
        Formula(f"{signed_sum(balance)} = 0"),
        Paragraph("They have one solution, and the KKT conditions below show it to be optimal."),
    ]


def _working(kind: str, fit: Fit, exercise: Exercise) -> list[Block]:
    sections = {_EQUATIONS: _equations(exercise)}
    section: list[Block] = []
    for block in worked_solution(fit):
        if isinstance(block, Heading):
            section = sections[block.section] = []
        section.append(block)
    return [block for title in _SECTIONS[kind] for block in sections[title]]


def _without_rings(block: Block) -> Block:
    """The Steps tab rings points in its plot, but the key's figure shows only the end."""
    if isinstance(block, Paragraph):
        return replace(block, text=block.text.replace(" (ringed)", ""))
    return block


def _steps(fit: Fit, count: int) -> list[Block]:
    run, blocks = SceneSteps(fit.scene), list[Block]()
    for step in range(1, count + 1):
        _, report = run.at(Cursor(step=step), _ENOUGH_SECONDS)
        assert report
        blocks += [Heading(f"Step {step}"), *map(_without_rings, describe_step(report))]
    return blocks


def answer_key(kind: str, seed: int, exercises: Sequence[Exercise]) -> list[PaperBlock]:
    blocks: list[PaperBlock] = [Paragraph(f"Version {seed}. Each answer is exact and unique.")]
    for number, exercise in enumerate(exercises, start=1):
        interrupts.check()
        title = problem_title(number)
        fit = fit_scene(exercise.scene(title))
        above = (points_table(exercise),)
        beside = lettered(_answers(kind, exercise))
        if number > 1:
            blocks.append(PageBreak())
        blocks += [Heading(title), Figure(fit.scene, exercise.setup.region, fit, above, beside)]
        blocks += (
            _steps(fit, len(exercise.steps)) if exercise.steps else _working(kind, fit, exercise)
        )
    return blocks
