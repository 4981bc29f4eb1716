"""The question sheet. Of each answer it tells only how many points play each role."""

from collections.abc import Sequence
from fractions import Fraction
from string import ascii_lowercase

from svmviz.analysis.exercises.exercise import Exercise
from svmviz.analysis.explain.paper import Figure, Item, PaperBlock
from svmviz.analysis.explain.prose import (
    Block,
    Formula,
    Grid,
    Heading,
    Paragraph,
    fraction_tex,
    vector,
)
from svmviz.scene.queries import query_name

_PRIMAL = r"\text{minimise} \quad \frac{1}{2} {\| w \|}^2"
_DUAL = (
    r"\text{maximise} \quad \sum_i \alpha_i - \frac{1}{2} \sum_i \sum_j "
    r"\alpha_i \alpha_j y_i y_j K(x_i, x_j) \quad \text{subject to} \quad "
    r"\sum_i \alpha_i y_i = 0, \quad "
)
_LINE = r"The classifier is the sign of $f(x) = w \cdot x + b$, where $w$ and $b$"
_SUM = r"The classifier is the sign of $f(x) = \sum_i \alpha_i y_i K(x_i, x) + b$"
_SETTING: dict[str, list[Block]] = {
    "hard": [
        Paragraph(_LINE),
        Formula(_PRIMAL + r" \quad \text{subject to} \quad y_i f(x_i) \ge 1."),
        Paragraph(r"The multiplier of the constraint for point $i$ is $\alpha_i$."),
    ],
    "soft": [
        Paragraph(_LINE),
        Formula(
            _PRIMAL + r" + C \sum_i \xi_i \quad \text{subject to} \quad "
            r"y_i f(x_i) \ge 1 - \xi_i, \quad \xi_i \ge 0."
        ),
        Paragraph(r"The multiplier of the first constraint for point $i$ is $\alpha_i$."),
    ],
    "kernel": [
        Paragraph(_SUM + r", with $K(x, z) = (x \cdot z + 1)^2$. The multipliers"),
        Formula(_DUAL + r"\alpha_i \ge 0."),
    ],
    "smo": [
        Paragraph(_SUM + r", with $K(x, z) = x \cdot z$. The multipliers"),
        Formula(_DUAL + r"0 \le \alpha_i \le C."),
        Paragraph(
            r"SMO improves two of them in each step. A point's error is $E_i = f(x_i) - y_i$."
        ),
    ],
}
_NUMBER_WORDS = {2: "two", 3: "three", 4: "all four"}


def problem_title(number: int) -> str:
    return f"Problem {number}"


def lettered(texts: Sequence[str]) -> tuple[Item, ...]:
    return tuple(
        Item(f"({letter})", text) for letter, text in zip(ascii_lowercase, texts, strict=False)
    )


def points_table(exercise: Exercise) -> Grid:
    rows = [
        (str(number), f"${vector(place, str)}$", f"${y:+}$")
        for number, (place, y) in enumerate(exercise.examples, start=1)
    ]
    header, *others = zip(("$i$", "$x_i$", "$y_i$"), *rows, strict=True)
    return Grid(header, others)


def _cost(exercise: Exercise) -> str:
    return f"$C = {fraction_tex(Fraction(exercise.setup.bound))}$"


def _statement(kind: str, exercise: Exercise) -> str:
    count = _NUMBER_WORDS.get(len(exercise.on_margin))
    match kind:
        case "hard":
            return "Find the line that separates these points with the widest margin."
        case "soft":
            return (
                f"Let {_cost(exercise)}. At the optimum, {count} of these points lie on a margin, "
                r"and one other has $\xi_i > 0$."
            )
        case "kernel":
            return f"No line separates these points. With the kernel, {count} are support vectors."
    return (
        rf"Let {_cost(exercise)}. Start SMO on these points with every $\alpha_i = 0$ and $b = 0$."
    )


def _questions(kind: str, exercise: Exercise) -> list[str]:
    if kind == "smo":
        first, second = (f"$i = {step.i + 1}$ and $j = {step.j + 1}$" for step in exercise.steps)
        return [
            rf"Take a step with {first}. Find $E_i$, $E_j$, the curvature $\eta$, and the "
            r"limits $L$ and $H$ of $\alpha_j$. Then give the new $\alpha$ and $b$.",
            f"Do the same for a second step, with {second}.",
            "Find $w$, and draw the boundary and both margins.",
            "Use the KKT conditions to decide whether a third step is needed.",
        ]
    assert exercise.query
    classify = f"Classify the new point {query_name(0)}, at ${vector(exercise.query, str)}$."
    multipliers = r"Find every $\alpha_i$."
    match kind:
        case "hard":
            return [
                "Draw the boundary and both margins, and ring the support vectors.",
                "Find $w$, $b$ and the width of the margin.",
                multipliers,
                classify,
            ]
        case "soft":
            return [
                r"Which points lie on a margin, and which has $\xi_i > 0$?",
                r"Find every $\alpha_i$, then $w$ and $b$. Draw the boundary and both margins.",
                r"Find that point's $\xi_i$, and the value of the objective.",
                classify,
            ]
    return [
        "Write down the kernel matrix.",
        r"Find every $\alpha_i$ and $b$.",
        "Find $y_i f(x_i)$ for each point, and sketch the boundary $f(x) = 0$.",
        classify,
    ]


def question_sheet(kind: str, seed: int, exercises: Sequence[Exercise]) -> list[PaperBlock]:
    blocks: list[PaperBlock] = [
        Paragraph(f"Version {seed}. Name: {'_' * 40}"),
        *_SETTING[kind],
        Paragraph(
            "Show your working, and give exact answers. To check problem 1, open the file "
            "1.svmviz in svmviz and type in your answer, and likewise for the others."
        ),
    ]
    for number, exercise in enumerate(exercises, start=1):
        title = problem_title(number)
        above = Paragraph(_statement(kind, exercise)), points_table(exercise)
        beside = lettered(_questions(kind, exercise))
        blocks += [
            Heading(title),
            Figure(exercise.scene(title), exercise.setup.region, None, above, beside),
        ]
    return blocks
