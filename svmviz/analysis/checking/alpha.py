"""Checking a typed α. It need not be the solver's, as the optimum may be a whole family."""

from dataclasses import replace

import numpy as np
from scipy import optimize

from svmviz.analysis.checking.question import (
    NOT_OPTIMAL,
    TOLERANCE,
    Feedback,
    Question,
    accepted,
    limits_on_b,
    show_beside,
)
from svmviz.analysis.checking.typed import TypedNumbers, read_numbers
from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.numerals import show

MOST_POINTS = 300  # Nobody types more, and the check's time grows with their cube.


def read_alpha(text: str, count: int) -> TypedNumbers:
    if count > MOST_POINTS:
        raise InputError(f"α can be checked for up to {MOST_POINTS} points, not {count:,}.")
    return read_numbers("α", text, count, "training point")


def _holds_an_optimum(question: Question, kernel: Floats, alpha: TypedNumbers) -> bool:
    """Whether some optimal α rounds to the typed one, which is a linear program.

    The optimal α are those that give the solver's w, with Σαy = 0, α = 0 beyond its margin and
    α = C inside it. The unknowns are their differences from the solver's, in units of its largest.
    """
    best, y, unit = question.alpha, question.y, float(question.alpha.max())
    on_margin = np.abs(question.margins - 1) <= question.tolerance
    alpha = alpha.widened(TOLERANCE * best)
    low = np.maximum(alpha.low, np.where(on_margin, 0.0, best))
    high = np.minimum(alpha.high, np.where(on_margin, question.bounds, best))
    if (low > high).any():
        return False
    effects = np.vstack([unit * kernel * y, y])
    # The least that any of these α can change f or Σαy: one more unknown, which bounds each change.
    ones = np.ones((len(effects), 1))
    found = optimize.linprog(
        np.append(np.zeros(len(y)), 1.0),
        A_ub=np.block([[effects, -ones], [-effects, -ones]]),
        b_ub=np.zeros(2 * len(effects)),
        bounds=[*zip((low - best) / unit, (high - best) / unit, strict=True), (0, None)],
    )
    return bool(found.success and found.fun <= question.tolerance)


def _broken_constraint(question: Question, alpha: TypedNumbers) -> Feedback | None:
    values, bounds = alpha.values, question.bounds
    if (alpha.high < 0).any():
        worst = [int(values.argmin())]
        detail = f"α ≥ 0 fails at point {question.numbers(worst)}. Type α itself, not αy."
        return question.fault(NOT_OPTIMAL, detail, worst)
    excess = alpha.low - bounds * (1 + TOLERANCE)
    if (excess > 0).any():
        place = int(excess.argmax())
        detail = (
            f"α ≤ C fails at point {question.numbers([place])}: "
            f"{show_beside(values[place], bounds[place])} is above {show(bounds[place])}."
        )
        return question.fault(NOT_OPTIMAL, detail, [place])
    total = float(values @ question.y)
    if abs(total) > alpha.radii.sum() + TOLERANCE * np.abs(values).max():
        return Feedback(False, NOT_OPTIMAL, f"Σαy = 0 fails: yours sum to {show(total)}.")
    return None


def _condition(above_0: bool, below_c: bool, hard: bool) -> str:
    if above_0 and below_c:
        return f"{'α > 0' if hard else '0 < α < C'} needs y f = 1"
    return "α = C needs y f ≤ 1" if above_0 else "α = 0 needs y f ≥ 1"


def _broken_kkt(
    question: Question, kernel: Floats, alpha: TypedNumbers, b: TypedNumbers | None
) -> Feedback | None:
    """A condition that fails whatever the rounding of the typed numbers was."""
    y, hard = question.y, question.machine.settings.hard
    sums = kernel @ (alpha.values * y)
    rounding = np.abs(kernel) @ alpha.radii + question.tolerance
    above_0, below_c = alpha.low > 0, alpha.high < question.bounds * (1 - TOLERANCE)
    floors, ceilings = limits_on_b(y, sums, above_0, below_c)

    def condition_at(place: int) -> str:
        condition = _condition(above_0[place], below_c[place], hard)
        return f"At point {question.numbers([place])}, {condition}"

    if b is not None:
        misses = np.maximum(floors - b.high[0], b.low[0] - ceilings) - rounding
        place = int(misses.argmax())
        if misses[place] <= 0:
            return None
        margin = y[place] * (sums[place] + b.values[0])
        detail = f"{condition_at(place)}, but yours gives {show_beside(_tidy(margin), 1)}."
        return question.fault(NOT_OPTIMAL, detail, [place])
    first, second = int((floors - rounding).argmax()), int((ceilings + rounding).argmin())
    floor, ceiling = _tidy(floors[first]), _tidy(ceilings[second])
    if floor - rounding[first] <= ceiling + rounding[second]:
        return None
    detail = (
        "No b meets the KKT conditions with this α. "
        f"{condition_at(first)}, so b ≥ {show_beside(floor, ceiling)}. "
        f"{condition_at(second)}, so b ≤ {show_beside(ceiling, floor)}."
    )
    return question.fault(NOT_OPTIMAL, detail, [first, second])


def _tidy(value: float) -> float:
    """Without the rounding error that would show as a tiny number in place of 0."""
    return 0.0 if abs(value) < TOLERANCE**2 else float(value)


def _diagnosis(
    question: Question, kernel: Floats, alpha: TypedNumbers, b: TypedNumbers | None
) -> Feedback:
    found = _broken_constraint(question, alpha) or _broken_kkt(question, kernel, alpha, b)
    if found:
        return found
    # Rounding could excuse each condition alone, but not all of them together.
    alpha, b = alpha.exactly(), b.exactly() if b else None
    found = _broken_constraint(question, alpha) or _broken_kkt(question, kernel, alpha, b)
    detail = f"{found.detail} " if found else ""
    detail += "If you rounded, check the last digits, or type more of them."
    return replace(found or Feedback(False, NOT_OPTIMAL), detail=detail)


def check_alpha(question: Question, alpha_text: str, b_text: str = "") -> Feedback:
    """b is optional. It is the one in f = ΣαyK + b, for the features as the model sees them."""
    machine = question.machine
    alpha = read_alpha(alpha_text, len(question.y))
    b = read_numbers("b", b_text, 1) if b_text.strip() else None
    kernel = machine.settings.kernel_function.matrix(machine.x, machine.x)
    # The solver's own space is centred, which keeps the digits of points far from the origin.
    points = machine.problem.points
    centred = machine.problem.space.matrix(points, points)

    if _holds_an_optimum(question, centred, alpha):
        b_limits = machine.intercept + np.array(question.b_shifts)
        if b and not b.widened(TOLERANCE * abs(machine.intercept)).meets(*b_limits):
            found = _diagnosis(question, kernel, alpha, b)
            return replace(found, headline="α is optimal, but b is not.")
        is_rounded = bool(alpha.radii.any() or (b and b.radii.any()))
        return accepted(is_rounded, "The constraints and the KKT conditions all hold.")

    found = _diagnosis(question, kernel, alpha, b)
    total = float(alpha.values.sum())
    if total > alpha.radii.sum():
        factor = float(question.alpha.sum()) / total  # Every optimal α has the same sum.
        doubt = float(alpha.radii.sum()) / total  # the share by which that factor may be out
        rescaled = alpha.scaled(factor).widened(doubt * factor * np.abs(alpha.values))
        if abs(factor - 1) > 2 * doubt + TOLERANCE and _holds_an_optimum(
            question, centred, rescaled
        ):
            return replace(found, headline="The right proportions, but α has the wrong scale.")
    return found
