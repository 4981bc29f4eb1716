"""How good a feasible β is: its offset, both objectives, and whether the gap proves it optimal."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.arrays import EPS, Floats
from svmviz.svm.dual.state import State, sizes_of
from svmviz.svm.dual.table import BETA, DIAGONAL, LOWER, RESIDUAL, UPPER, group_offset
from svmviz.svm.numerics.jit import compiled, compiled_sum
from svmviz.svm.numerics.simd import span

CERTIFIED_GAP = 1e-6
_CLEARLY_OPTIMAL = 1e-9  # Below this gap it is not worth looking for a better primal point.
_FEASIBLE = 1e-9  # the share of Σα by which a group's sum may be off
_FLAT_OBJECTIVE = 1e-9  # of f's size times Σα: an objective below this counts as 0
_FLAT_NORM = 1e-12  # of the squared size of w's terms: a ‖w‖² below this may be 0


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
    flat: bool  # a one-class model whose f is 0 everywhere

    @property
    def primal(self) -> float:
        return self.dual + self.absolute_gap

    @property
    def optimal(self) -> bool:
        return self.worst_gap <= CERTIFIED_GAP


@compiled_sum
def _sums(
    table: Floats, target: Floats, start: int, stop: int, offset: float, blur: float
) -> tuple[float, float, float, float]:
    """tᵀβ, βᵀKβ, the duality gap, and the gap if each residual is off by blur·‖φ(x)‖.

    The gap, primal minus dual, is the sum of each variable's pull times its room to follow it.
    """
    linear, quadratic, gap, worst = 0.0, 0.0, 0.0, 0.0
    for k in span(start, stop):
        beta, residual = table[BETA, k], table[RESIDUAL, k]
        linear += beta * target[k]
        quadratic += beta * (target[k] - residual)
        pull, error = residual - offset, blur * np.sqrt(abs(table[DIAGONAL, k]))
        above, below = table[UPPER, k] - beta, beta - table[LOWER, k]
        gap += above * pull if pull > 0.0 else -below * pull
        worst += max(above * (pull + error), below * (error - pull))
    return linear, quadratic, gap, worst


@compiled_sum
def _least_margins(table: Floats, sign: Floats, offset: float, blur: float) -> tuple[float, float]:
    """The smallest y·f, and the same at worst."""
    least, worst = np.inf, np.inf
    for k in range(len(sign)):
        margin = 1.0 - sign[k] * (table[RESIDUAL, k] - offset)
        least = min(least, margin)
        worst = min(worst, margin - blur * np.sqrt(abs(table[DIAGONAL, k])))
    return least, worst


@compiled_sum
def _strays(table: Floats, start: int, stop: int, wanted: float) -> bool:
    """Whether a group's sum is off by more than rounding."""
    total, size = 0.0, 0.0
    for k in span(start, stop):
        total, size = total + table[BETA, k], size + abs(table[BETA, k])
    return abs(total - wanted) > _FEASIBLE * size


def unit_of(state: State) -> float:
    """The size of f that tolerances are relative to. It is 0 or less while there is no margin."""
    return _unit(
        state, [group_offset(state.table, g.start, g.stop)[0] for g in state.problem.groups]
    )


def _unit(state: State, offsets: list[float]) -> float:
    settings = state.problem.settings
    if settings.kind.finds_margin:
        return (offsets[1] - offsets[0]) / 2
    if settings.finds_outliers:
        return abs(offsets[0])
    spread = float(np.abs(state.problem.target).max()) if settings.regresses else 1.0
    return spread if spread > 4 * EPS * abs(state.problem.level) else 1.0  # y may be constant.


@compiled
def _stretched_primal(norm_squared: float, least: float) -> float:
    """½‖w‖² after scaling f until the smallest y·f is 1: a primal point with no slack at all."""
    return 0.5 * norm_squared / least**2 if least > 1e-100 and norm_squared > 0 else math.inf


@compiled
def relative_gap(gap: float, dual: float, floor: float) -> float:
    if not abs(gap) < math.inf:
        return 1.0
    return max(gap, 0.0) / max(abs(dual + gap), floor, 1e-300)


@compiled
def objectives(
    table: Floats,
    target: Floats,
    sign: Floats,
    split: int,
    offsets: tuple[float, float],
    totals: tuple[float, float],
    doubt: float,
    hard: bool,
    fixed_margin: bool,
) -> tuple[float, float, float, float]:
    """‖w‖², the dual objective, the gap, and the gap at worst. The second group may be empty."""
    magnitude = sizes_of(table)[1]
    blur = doubt * 0.5 * EPS * magnitude
    groups = ((0, split), (split, table.shape[1]))
    linear, norm_squared, gap, worst = 0.0, 0.0, 0.0, 0.0
    feasible = True
    for group, (start, stop) in enumerate(groups):
        if start < stop:
            sums = _sums(table, target, start, stop, offsets[group], blur)
            linear += sums[0]
            norm_squared += sums[1]
            gap += sums[2]
            worst += sums[3]
            feasible &= not _strays(table, start, stop, totals[group])
    dual = linear - 0.5 * norm_squared
    if hard:
        gap = worst = math.inf
    if fixed_margin and not worst <= _CLEARLY_OPTIMAL * dual:
        least, least_at_worst = _least_margins(table, sign, offsets[0], blur)
        gap = min(gap, _stretched_primal(norm_squared, least) - dual)
        worst = min(
            worst, _stretched_primal(norm_squared + blur * magnitude, least_at_worst) - dual
        )
    if not feasible:
        worst = math.inf  # The gap proves nothing about an infeasible point.
    return norm_squared, dual, gap, worst


def certify(state: State, doubt: float = 1.0) -> Certificate:
    """`doubt` multiplies the rounding allowed for, where residuals were patched many times."""
    problem = state.problem
    found = [group_offset(state.table, group.start, group.stop) for group in problem.groups]
    offsets = list(state.own_offsets) or [each[0] for each in found]
    unit = _unit(state, offsets)
    magnitude = state.magnitude()
    norm_squared, dual, gap, worst = objectives(
        state.table,
        problem.target,
        problem.sign,
        problem.split,
        (float(offsets[0]), float(offsets[-1])),
        (float(problem.totals[0]), float(problem.totals[-1])),
        doubt,
        problem.settings.hard,
        problem.settings.has_fixed_margin,
    )

    # An objective of 0 has no relative gap. It is legitimate for a flat regression, and there
    # the gap is measured against what rounding alone would leave.
    floor = 0.0
    if problem.settings.regresses:
        floor = (
            _FLAT_OBJECTIVE * (unit + EPS * abs(problem.level)) * float(np.abs(state.beta).sum())
        )
    # One class has w = 0 if its points surround the origin. No dual value lies above 0.
    flat = (
        problem.settings.finds_outliers
        and abs(norm_squared) <= _FLAT_NORM * magnitude**2
        and state.w_vanishes()
    )
    if flat:
        offsets, norm_squared, dual, gap, worst = [0.0], 0.0, 0.0, 0.0, 0.0
    return Certificate(
        offsets=tuple(offsets),
        interval=found[0][1:],
        norm_squared=norm_squared,
        dual=dual,
        gap=relative_gap(gap, dual, floor),
        worst_gap=relative_gap(worst, dual, floor),
        violation=max(state.violation(), 0.0),
        unit=unit,
        rounding=state.rounding(),
        flat=flat,
        absolute_gap=max(gap, 0.0),
    )
