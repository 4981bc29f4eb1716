"""What each training point costs a model, under its own loss and under the usual others."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from svmviz.analysis.scoring.summary import standardized_note
from svmviz.arrays import Floats, Ints
from svmviz.numerals import counted, show
from svmviz.svm.settings import Settings

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit


class Loss(NamedTuple):
    name: str
    formula: str
    of: Callable[[Floats], Floats]


def _hinge(values: Floats, corner: float) -> Floats:
    return np.maximum(0.0, corner - values)


def _logistic(margins: Floats) -> Floats:
    """To base 2, so that it meets the other two losses on the boundary."""
    return np.asarray(np.logaddexp(0.0, -margins) / np.log(2))


def _zero_one(margins: Floats) -> Floats:
    return (margins <= 0).astype(float)


def _insensitive(residuals: Floats, epsilon: float) -> Floats:
    return np.maximum(0.0, np.abs(residuals) - epsilon)


_OF_CLASSIFIERS = {
    "hinge": Loss("Hinge", "max(0, 1 − y f)", partial(_hinge, corner=1.0)),
    "logistic": Loss("Logistic", "log₂(1 + exp(−y f))", _logistic),
    "zero-one": Loss("0-1", "1 if y f ≤ 0", _zero_one),
}


@dataclass(frozen=True, eq=False)
class LossCurves:
    """What can be drawn without knowing the answer."""

    across: str  # the quantity that each loss is a function of
    losses: tuple[Loss, ...]  # The model's own comes first.
    corners: tuple[float, ...]  # where a loss bends or jumps
    reach: float  # how far to each side of 0 the chart goes at least


def loss_curves(settings: Settings, epsilon: float = 0.0, reach: float = 1.0) -> LossCurves:
    """Regression needs `epsilon`. It and one class also need `reach`, as their f has no unit."""
    if settings.regresses:
        losses = (
            Loss("ε-insensitive", "max(0, |y − f| − ε)", partial(_insensitive, epsilon=epsilon)),
            Loss("Absolute", "|y − f|", np.abs),
            Loss("Squared", "(y − f)²", np.square),
        )
        return LossCurves("y − f(x)", losses, (-epsilon, 0.0, epsilon), max(2 * epsilon, reach))
    if settings.finds_outliers:
        hinge = Loss("Hinge", "max(0, −f)", partial(_hinge, corner=0.0))
        return LossCurves("f(x)", (hinge,), (0.0,), reach)
    name = "hinge" if settings.is_svm else settings.type
    own = _OF_CLASSIFIERS.get(name, _OF_CLASSIFIERS["zero-one"])
    others = [loss for loss in _OF_CLASSIFIERS.values() if loss is not own]
    return LossCurves("y f(x)", (own, *others), (0.0, 1.0), 2.0)


@dataclass(frozen=True, eq=False)
class PointLosses:
    """The arrays have an entry for each training point of each machine that is shown."""

    curves: LossCurves
    rows: Ints  # in the scene's points
    across: Floats
    totals: tuple[float, ...]  # one for each loss
    measured_on: str
    objective: str  # the primal objective with its numbers, if the model has one with a C


def _objective(fit: "Fit") -> str:
    machine, settings = fit.machine, fit.scene.settings
    if machine is None or "C" not in settings.parameters or settings.kind.finds_tube:
        return ""
    if not settings.kernel_function.convex:
        return ""  # There is no w.
    size = max(0.0, machine.verdict.certificate.norm_squared) / 2
    units = standardized_note(fit.scene)
    if settings.hard:
        return f"A hard margin allows no hinge loss, so only ½‖w‖² = {show(size)}{units} is left."
    cost = float(machine.bounds @ machine.slack)
    if (machine.bounds == settings.C).all():
        symbols, numbers = "C Σξ", f"{show(settings.C)} × {show(float(machine.slack.sum()))}"
    else:
        symbols, numbers = "Σ Cᵢξᵢ", show(cost)
    return f"½‖w‖² + {symbols} = {show(size)} + {numbers} = {show(size + cost)}{units}"


def point_losses(fit: "Fit") -> PointLosses | None:
    """None if there is no model. In regression they are in the target's own units."""
    if not fit.drawable:
        return None
    scene, settings = fit.scene, fit.scene.settings
    rows = np.concatenate([fit.rows_of(each) for each in fit.shown])
    values = np.concatenate([each.values for each in fit.shown])
    targets = np.concatenate([each.targets for each in fit.shown])
    epsilon = 0.0
    if settings.regresses:
        unit = float(scene.spread[1])
        across = (targets - values) * unit
        epsilon = unit * max(fit.shown[0].margins, default=0.0)
    else:
        across = values if settings.finds_outliers else targets * values
    curves = loss_curves(settings, epsilon, float(np.abs(across).max()) or 1.0)
    totals = [float(loss.of(across).sum()) for loss in curves.losses]
    if fit.shown_machines:  # Their slack leaves out what is only the solver's error.
        slack = sum(float(machine.slack.sum()) for machine in fit.shown_machines)
        totals[0] = slack * float(scene.spread[1]) if settings.regresses else slack
    if fit.predictor:
        measured_on = counted(len(rows), "training point")
    else:
        measured_on = f"the training points of all {len(fit.shown):,} machines"
    if settings.regresses and scene.scaling:
        measured_on += ", in the target's own units"
    return PointLosses(curves, rows, across, tuple(totals), measured_on, _objective(fit))
