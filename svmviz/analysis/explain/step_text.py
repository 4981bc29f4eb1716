"""One SMO update, written out with its numbers."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.explain.prose import Block, Formula, Paragraph, bracketed, common_writer
from svmviz.numerals import counted

if TYPE_CHECKING:
    from svmviz.analysis.explain.stepping import Multipliers, StepReport, Update

_NOISE = 1e-13
_LONGEST_VECTOR = 8  # More multipliers would not fit a line, so they are listed by name.
_MOST_LISTED = 24  # Typesetting more of them would make stepping slow.


@dataclass(frozen=True)
class _Writer:
    """How one step's numbers are written: all as fractions, or all as rounded decimals."""

    number: Callable[[float], str]
    equals: str

    def operand(self, value: float) -> str:
        return bracketed(self.number(value))

    def chain(self, *forms: str) -> str:
        return f" {self.equals} ".join(forms)


def _is_midway(update: "Update", variant: str) -> bool:
    return variant != "simplified" and update.interval[0] != update.interval[1]


def _changes(update: "Update") -> tuple[float, float]:
    """Of yα, for i and for j."""
    i, j = (update.signs[k] * (update.new[k] - update.old[k]) for k in (0, 1))
    return i, j


def _pull(update: "Update") -> float:
    return update.signs[1] * (update.errors[0] - update.errors[1])


def _curvature(update: "Update") -> float:
    k_ii, k_jj, k_ij = update.kernel
    return update.eta or k_ii + k_jj - 2 * k_ij


def _numbers_of(update: "Update", variant: str) -> list[float]:
    numbers = [*update.errors, *update.kernel, _curvature(update), *update.limits, *update.bounds]
    numbers += [*update.old, *update.new, *_changes(update), *update.offsets]
    numbers += [update.old_b, update.b]
    if update.eta:
        numbers += [_pull(update), update.unclipped]
    if _is_midway(update, variant):
        numbers += update.interval
    return numbers


def _writer_for(report: "StepReport") -> _Writer:
    numbers: list[float] = np.unique(report.multipliers.values).tolist()
    if report.update:
        numbers += _numbers_of(report.update, report.cursor.variant)
    number, exact = common_writer(numbers, _NOISE)
    return _Writer(number, "=" if exact else r"\approx")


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


def _errors(update: "Update", write: _Writer) -> list[Block]:
    i, j = update.numbers
    e_i, e_j = map(write.number, update.errors)
    blocks: list[Block] = []
    target = "y"
    if update.targets != update.signs:
        target = "t"
        t_i, t_j = map(write.number, update.targets)
        blocks.append(
            Paragraph(
                f"In this model the two multipliers aim for the values $t_i {write.equals} {t_i}$ "
                f"and $t_j {write.equals} {t_j}$. $y$ is a multiplier's sign in $f$, "
                "and $C$ is its upper bound."
            )
        )
    first = write.chain(f"E_{{{i}}} = f(x_{{{i}}}) - {target}_{{{i}}}", e_i)
    k_ii, k_jj, k_ij = update.kernel
    terms = rf"{write.number(k_ii)} + {write.operand(k_jj)} - 2 \cdot {write.operand(k_ij)}"
    eta = r"\eta = K_{ii} + K_{jj} - 2 K_{ij}"
    return [
        *blocks,
        Formula(rf"{first}, \quad {write.chain(f'E_{{{j}}}', e_j)}"),
        Formula(write.chain(eta, terms, write.number(_curvature(update)))),
    ]


def _limits(update: "Update", write: _Writer) -> list[Block]:
    """L and H, between which αⱼ keeps both multipliers inside their bounds."""
    i, j = update.numbers
    a_i, a_j = rf"\alpha_{{{i}}}", rf"\alpha_{{{j}}}"
    c_i, c_j = ("C", "C") if update.bounds[0] == update.bounds[1] else (f"C_{{{i}}}", f"C_{{{j}}}")
    same_sign, hard = update.signs[0] == update.signs[1], math.isinf(update.bounds[0])

    def forms(a_i: str, a_j: str, c_i: str, c_j: str) -> tuple[str, str]:
        if same_sign and hard:
            return "0", f"{a_i} + {a_j}"
        if same_sign:
            return rf"\max(0, {a_i} + {a_j} - {c_i})", rf"\min({c_j}, {a_i} + {a_j})"
        high = r"\infty" if hard else rf"\min({c_j}, {c_i} + {a_j} - {a_i})"
        return rf"\max(0, {a_j} - {a_i})", high

    in_symbols = forms(a_i, a_j, c_i, c_j)
    in_numbers = forms(*map(write.number, (*update.old, *update.bounds)))
    relation = "=" if same_sign else r"\ne"
    margin = " and the margin is hard" if hard else ""
    blocks: list[Block] = [
        Paragraph(f"As $y_{{{i}}} {relation} y_{{{j}}}${margin}, the limits for ${a_j}$ are")
    ]
    for name, symbols, numbers, limit in zip(
        "LH", in_symbols, in_numbers, update.limits, strict=True
    ):
        worked = [] if symbols == numbers else [numbers, write.number(limit)]
        blocks.append(Formula(write.chain(f"{name} = {symbols}", *worked)))
    return blocks


def _move(update: "Update", write: _Writer) -> list[Block]:
    i, j = update.numbers
    a_i, a_j = rf"\alpha_{{{i}}}", rf"\alpha_{{{j}}}"
    old_i, old_j = map(write.number, update.old)
    new_i, new_j = map(write.number, update.new)
    blocks: list[Block] = []
    if update.eta:
        in_symbols = rf"{a_j} + \frac{{y_{{{j}}} (E_i - E_j)}}{{\eta}}"
        pull, eta = write.number(_pull(update)), write.number(update.eta)
        in_numbers = rf"{old_j} + \frac{{{pull}}}{{{eta}}}"
        blocks.append(Formula(write.chain(in_symbols, in_numbers, write.number(update.unclipped))))
    else:
        outcome = "is skipped" if update.new == update.old else "moves to an end of $[L, H]$"
        blocks.append(
            Paragraph(
                f"With no positive curvature there is no peak to aim for, so the pair {outcome}."
            )
        )
    low, high = map(write.number, update.limits)
    blocks.append(
        Formula(
            rf"\text{{Within }} [L, H] {write.equals} [{low}, {high}], \quad "
            rf"{a_j}: {old_j} \to {new_j}, \quad {a_i}: {old_i} \to {new_i}"
        )
    )
    if update.eta and update.new == update.old:
        blocks.append(
            Paragraph("Nothing moves: this pair is already as good as the box lets it be.")
        )
    return blocks


def _whole_alpha(multipliers: "Multipliers", write: _Writer, abridged: bool) -> Block:
    values = multipliers.values
    places = np.flatnonzero(values)
    if not len(places):
        return Paragraph(r"Every $\alpha$ is 0.")
    listed = places[:_MOST_LISTED] if abridged else places
    number, equals = write.number, write.equals
    if len(values) <= _LONGEST_VECTOR and not multipliers.starred.any():
        return Formula(rf"\alpha {equals} ({', '.join(map(number, values))})")
    entries = []
    for place in listed:
        star = r"^\ast" if multipliers.starred[place] else ""
        name = rf"\alpha{star}_{{{multipliers.numbers[place]}}}"
        value = float(values[place])
        entries.append(f"${name} {'=' if value.is_integer() else equals} {number(value)}$")
    text = f"Now {', '.join(entries)}"
    if len(listed) < len(places):
        text += f" and {len(places) - len(listed):,} more, which Copy includes"
    return Paragraph(text + (". All the others are 0." if len(places) < len(values) else "."))


def _intercepts(update: "Update", write: _Writer) -> list[Block]:
    """b₁ makes Eᵢ zero after the step, and b₂ does the same for Eⱼ."""
    k_ii, k_jj, k_ij = update.kernel
    change_i, change_j = map(write.operand, _changes(update))
    cases = (("i", "ii", "ij", k_ii, k_ij), ("j", "ij", "jj", k_ij, k_jj))
    blocks: list[Block] = []
    for place, (letter, first, second, k_first, k_second) in enumerate(cases):
        in_symbols = (
            rf"b_{place + 1} = b - E_{letter} - y_i \Delta\alpha_i K_{{{first}}} "
            rf"- y_j \Delta\alpha_j K_{{{second}}}"
        )
        in_numbers = (
            f"{write.number(update.old_b)} - {write.operand(update.errors[place])} "
            rf"- {change_i} \cdot {write.operand(k_first)} "
            rf"- {change_j} \cdot {write.operand(k_second)}"
        )
        result = write.number(update.offsets[place])
        blocks.append(Formula(write.chain(in_symbols, in_numbers, result)))
    return blocks


def _choice_of_b(update: "Update", variant: str, write: _Writer) -> str:
    rule = "the mean of what all the free points ask for"
    if variant == "simplified":
        rule = "that of a free one of the pair, or else their mean"
    elif _is_midway(update, variant):
        low, high = map(write.number, sorted(update.interval))
        rule = (
            f"midway between ${low}$ and ${high}$, the limits that the points set, as none is free"
        )
    i, j = update.numbers
    return (
        f"Point {i} asks for the intercept $b_1$, and point {j} for $b_2$. "
        f"The new $b {write.equals} {write.number(update.b)}$ is {rule}."
    )


def describe_step(report: "StepReport", abridged: bool = False) -> list[Block]:
    """`abridged` cuts a long list of multipliers short, for the screen."""
    update, variant = report.update, report.cursor.variant
    count = len(report.violators)
    verb = "violates" if count == 1 else "violate"
    left = (
        f"{counted(count, 'point')} {verb} the KKT conditions (ringed)."
        if count
        else "No points violate the KKT conditions."
    )
    write = _writer_for(report)
    alpha = _whole_alpha(report.multipliers, write, abridged)
    if update is None:
        start = Paragraph("The start. Press Step, or choose a pair of your own.")
        return [start, alpha, Paragraph(left)]
    return [
        Paragraph(_why(update, variant, *update.numbers)),
        *_errors(update, write),
        *_limits(update, write),
        *_move(update, write),
        alpha,
        *_intercepts(update, write),
        Paragraph(f"{_choice_of_b(update, variant, write)} {left}"),
    ]
