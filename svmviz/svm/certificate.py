"""How good a feasible β is: its offset, both objectives, and whether the gap proves it optimal."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.arrays import EPS, Floats
from svmviz.svm import smo
from svmviz.svm.jit import compiled_sum
from svmviz.svm.simd import span
from svmviz.svm.state import State

CERTIFIED_GAP = 1e-6


@dataclass(frozen=True)
class Certificate:
    offsets: tuple[float, ...]  # each group's multiplier; for one group, b
    interval: tuple[float, float]  # where the first offset may lie; one point if any α is free
    norm_squared: float  # ‖w‖²
    dual: float
    absolute_gap: float
    gap: float  # relative to the primal
    worst_gap: float  # the same, if every residual's rounding went against us
    violation: float
    unit: float  # the natural size of f: the margin's height, ρ, or the spread of y
    rounding: float

    @property
    def primal(self) -> float:
        return self.dual + self.absolute_gap

    @property
    def optimal(self) -> bool:
        return self.worst_gap <= CERTIFIED_GAP


@compiled_sum
def _slackness(
    table: Floats, start: int, stop: int, offset: float, errors: Floats
) -> tuple[float, float]:
    """Primal minus dual: each variable's pull times its room to follow it. Also its worst case."""
    gap, worst = 0.0, 0.0
    for k in span(start, stop):
        pull = table[smo.RESIDUAL, k] - offset
        above, below = (
            table[smo.UPPER, k] - table[smo.BETA, k],
            table[smo.BETA, k] - table[smo.LOWER, k],
        )
        gap += above * pull if pull > 0.0 else -below * pull
        worst += max(above * (pull + errors[k]), below * (errors[k] - pull))
    return gap, worst


def unit_of(state: State) -> float:
    """The size of f that tolerances are relative to. It is 0 or less while there is no margin."""
    return _unit(state, [smo.offset(state.table, g.start, g.stop)[0] for g in state.problem.groups])


def _unit(state: State, offsets: list[float]) -> float:
    settings = state.problem.settings
    if settings.type == "nu-svc":
        return (offsets[1] - offsets[0]) / 2
    if settings.type == "one-class":
        return abs(offsets[0])
    return float(np.abs(state.problem.target).max()) if settings.regresses else 1.0


def _stretched_primal(
    state: State, offset: float, norm_squared: float, errors: Floats | float
) -> float:
    """½‖w‖² after scaling f until the smallest y·f is 1: a primal point with no slack at all."""
    least = float((1 - state.problem.sign * (state.residual - offset) - errors).min())
    return 0.5 * norm_squared / least**2 if least > 0 else math.inf


def _relative(gap: float, dual: float, floor: float) -> float:
    if math.isinf(gap):
        return 1.0
    return max(gap, 0.0) / max(abs(dual + gap), floor, 1e-300)


def certify(state: State, doubt: float = 1.0) -> Certificate:
    """`doubt` multiplies the rounding allowed for, where residuals were patched many times."""
    problem = state.problem
    found = [smo.offset(state.table, group.start, group.stop) for group in problem.groups]
    offsets = [each[0] for each in found]
    if state.own_offset is not None and len(offsets) == 1:
        offsets = [state.own_offset]
    unit = _unit(state, offsets)
    errors = doubt * state.roundings()
    linear = float((state.beta * problem.target).sum())
    norm_squared = linear - float((state.beta * state.residual).sum())
    dual = linear - 0.5 * norm_squared
    blur = float((np.abs(state.beta) * errors).sum())

    gap = worst = math.inf
    if not problem.settings.hard:
        gaps = [
            _slackness(state.table, g.start, g.stop, b, errors)
            for g, b in zip(problem.groups, offsets, strict=True)
        ]
        gap, worst = sum(each[0] for each in gaps), sum(each[1] for each in gaps)
    if problem.settings.type == "c-svc" and not worst <= 1e-9 * dual:
        gap = min(gap, _stretched_primal(state, offsets[0], norm_squared, 0.0) - dual)
        worst = min(worst, _stretched_primal(state, offsets[0], norm_squared + blur, errors) - dual)

    # An objective of 0 has no relative gap. It is legitimate where w = 0 is an answer, and there
    # the gap is measured against what rounding alone would leave.
    floor = 0.0
    if problem.settings.regresses:
        floor = 1e-9 * (unit + EPS * abs(problem.level)) * float(np.abs(state.beta).sum())
    elif problem.settings.type == "one-class" and abs(norm_squared) <= 16 * blur:
        floor = 1e8 * float((problem.bound * errors).sum())
    return Certificate(
        offsets=tuple(offsets),
        interval=found[0][1:],
        norm_squared=norm_squared,
        dual=dual,
        gap=_relative(gap, dual, floor),
        worst_gap=_relative(worst, dual, floor),
        violation=max(state.violation(), 0.0),
        unit=unit,
        rounding=state.rounding(),
        absolute_gap=max(gap, 0.0),
    )
