"""Checking a typed w and b. Both are in the data's own units, as the window reports them."""

import numpy as np

from svmviz.analysis.checking.question import (
    NOT_OPTIMAL,
    TOLERANCE,
    Feedback,
    Question,
    accepted,
    show_beside,
)
from svmviz.analysis.checking.typed import TypedNumbers, read_numbers
from svmviz.analysis.scoring.summary import linear_form, standardized_note
from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.numerals import show


def _factors(typed: TypedNumbers, optimal: Floats) -> tuple[float, float] | None:
    """The least and the most k for which k times the optimal w may be the typed one."""
    used = optimal != 0
    if not used.any() or (np.abs(typed.values) > typed.radii)[~used].any():
        return None
    ends = np.sort([typed.low[used] / optimal[used], typed.high[used] / optimal[used]], axis=0)
    least, most = float(ends[0].max()), float(ends[1].min())
    return None if least > most or least <= 0 <= most else (least, most)


def _points(question: Question) -> tuple[Floats, Floats]:
    """In the data's own units, and what standardizing divided each feature by."""
    x, scaling = question.machine.x, question.fit.scene.scaling
    if scaling is None:
        return x, np.ones(x.shape[1])
    mean, spread = scaling.arrays
    return x * spread + mean, spread


def _wrong_scale(question: Question, margins: Floats, factor: float) -> Feedback:
    if factor < 0:
        detail = "f must be positive on the side of the class with y = +1."
        return Feedback(False, "The right line, but it faces the wrong way.", detail)
    headline = "The right line, but w and b have the wrong scale."
    if not question.machine.settings.hard:
        detail = "Their scale sets the margin's width, and another gives a lower ½‖w‖² + C Σξ."
        return Feedback(False, headline, detail)
    nearest = [int(margins.argmin())]
    detail = (
        f"The points nearest to the line must have y f = 1. At point {question.numbers(nearest)} "
        f"yours gives {show_beside(margins.min(), 1)}."
    )
    return question.fault(headline, detail, nearest)


def _stationarity(question: Question, margins: Floats, rounding: Floats) -> Feedback:
    """The line decides every α but those on its margin, and no choice of those will do."""
    on_margin = np.flatnonzero(np.abs(margins - 1) <= rounding)
    inside = np.flatnonzero(margins < 1 - rounding)
    y, bounds = question.y, question.bounds
    facts = []
    if len(inside):
        facts.append(f"α = C inside your margin (at {question.numbers(inside)})")
    if len(inside) + len(on_margin) < len(y):
        facts.append("α = 0 beyond your margin")
    text = f"The KKT conditions need {' and '.join(facts)}. " if facts else ""
    forced = float(bounds[inside] @ y[inside])
    rise, fall = (float(bounds[on_margin][y[on_margin] == sign].sum()) for sign in (1, -1))
    noise = TOLERANCE * float(bounds[inside].sum())
    if not -rise - noise <= forced <= fall + noise:
        condition = "Σαy = 0"
    else:
        condition = "both w = Σαyx and Σαy = 0"
    if len(on_margin):
        text += f"No α for the points on it ({question.numbers(on_margin)}) gives {condition}."
    else:
        text += f"No point lies on it, and those α do not give {condition}."
    return question.fault(NOT_OPTIMAL, text, np.concatenate([on_margin, inside]))


def _diagnosis(question: Question, w: TypedNumbers, margins: Floats, rounding: Floats) -> Feedback:
    if question.machine.settings.hard and (margins < 1 - rounding).any():
        worst = [int(np.where(margins < 1 - rounding, margins, np.inf).argmin())]
        detail = (
            f"y f ≥ 1 fails at point {question.numbers(worst)}, where yours gives "
            f"{show_beside(margins[worst[0]], 1)}."
        )
        return question.fault(NOT_OPTIMAL, detail, worst)
    found = _stationarity(question, margins, rounding)
    if question.machine.settings.hard:
        opening = "Every point has y f ≥ 1, but a wider margin exists."
    else:
        size = float(np.sum((w.values * _points(question)[1]) ** 2)) / 2
        score = show(size + float(question.bounds @ np.maximum(0, 1 - margins)))
        units = standardized_note(question.fit.scene)
        opening = f"Your ½‖w‖² + C Σξ is {score}{units}, and a lower one exists."
    return Feedback(False, found.headline, f"{opening} {found.detail}", found.ids)


def check_line(question: Question, w_text: str, b_text: str) -> Feedback:
    best_w, best_b = linear_form(question.fit)
    if best_w is None:
        raise InputError("Only the linear kernel has a w to type. Check α instead.")
    x, spread = _points(question)
    w = read_numbers("w", w_text, len(best_w), "feature")
    b = read_numbers("b", b_text, 1)
    is_rounded = bool(w.radii.any() or b.radii.any())
    w = w.widened(TOLERANCE * np.abs(best_w * spread).max() / spread)
    b = b.widened(TOLERANCE * abs(float(b.values[0])))
    b_limits = best_b + np.array(question.b_shifts)

    w_is_right = w.meets(best_w, best_w)
    if w_is_right and b.meets(*b_limits):
        return accepted(is_rounded, "No other w and b do better.")
    margins = question.y * (x @ w.values + b.values[0])
    factors = _factors(w, best_w)
    if factors and not w_is_right:
        scaled_b = np.outer(factors, b_limits)
        if b.meets(scaled_b.min(), scaled_b.max()):
            return _wrong_scale(question, margins, factors[0])
    rounding = np.abs(x) @ w.radii + b.radii[0] + question.tolerance
    if w_is_right:
        # w's rounding could excuse any b, and would leave no condition to name.
        rounding = np.full(len(x), question.tolerance)
    found = _diagnosis(question, w, margins, rounding)
    headline = "w is right, but b is not." if w_is_right else found.headline
    return Feedback(False, headline, found.detail, found.ids)
