"""The statistics of a fit, in the data's own units, for the result panel and the command line."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.picture.drawing import Role
from svmviz.analysis.scoring.normal import normal
from svmviz.arrays import Bools, Floats
from svmviz.numerals import percent, show
from svmviz.scene.scene import Scene
from svmviz.svm.exact.machine import ExactMachine
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.settings import RANGES, Settings

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit


@dataclass(frozen=True)
class Statistic:
    label: str
    value: str
    meaning: str
    comparable: bool = True  # between kernels


@dataclass(frozen=True)
class Summary:
    headline: tuple[Statistic, ...] = ()
    details: tuple[Statistic, ...] = ()


def linear_form(fit: "Fit") -> tuple[Floats | None, float]:
    """w, with the linear kernel, and b."""
    assert fit.machine
    scene, machine = fit.scene, fit.machine
    intercept, w = machine.function.intercept, None
    if isinstance(machine, ExactMachine):
        intercept = float(machine.solution.intercept)
    if scene.settings.kernel_function.linear:
        w = normal(machine)
        d = len(w)
        w = w / scene.spread[:d]
        intercept -= float(w @ scene.mean[:d])
        w = w * scene.spread[1] if scene.settings.regresses else w
    if abs(intercept) <= 1e-13 * min(1.0, abs(fit.machine.verdict.certificate.unit)):
        intercept = 0.0
    return w, float(fit.in_data_units(np.array(intercept)))


def line_equation(
    w: Floats, b: float, regression: bool = False, write: Callable[[float], str] = show
) -> str:
    """The boundary w·x + b = 0, or the regression line, as it would be written at school."""
    if regression:
        slope, height = float(w[0]), b
    elif not w.any():
        return "none: w = 0"
    elif abs(w[1]) <= 1e-10 * abs(w[0]):
        return f"x = {write(-b / w[0])}"
    else:
        slope, height = (-w[0] / w[1] if abs(w[0]) > 1e-14 * abs(w[1]) else 0.0), -b / w[1]
    if slope == 0:
        return f"y = {write(height)}"
    factor = {write(1.0): "", write(-1.0): write(-1.0)[0]}.get(write(slope), write(slope) + " ")
    if abs(height) <= 1e-12 * abs(slope):
        return f"y = {factor}x"
    return f"y = {factor}x {'+' if height > 0 else write(-1.0)[0]} {write(abs(height))}"


def score(fit: "Fit", among: Bools) -> float:
    """Over those points: accuracy, R² for regression, or the share inside for one class."""
    if not fit.scene.settings.regresses:
        return 1 - np.count_nonzero(fit.wrong & among) / np.count_nonzero(among)
    return r_squared(fit.scene.xy[among, 1], fit.values[among])


def r_squared(y: Floats, predicted: Floats) -> float:
    error = float(np.mean((predicted - y) ** 2))
    return 1 - error / float(y.var()) if y.var() else float(error < 1e-18)


def rms_error(fit: "Fit", among: Bools) -> float:
    return math.sqrt(np.mean((fit.values[among] - fit.scene.xy[among, 1]) ** 2))


def margin_width(fit: "Fit") -> float | None:
    """2/‖w‖. With the linear kernel it is in the data's own units, as w is."""
    width = fit.machine.margin_width if fit.machine else None
    if width is None or math.isinf(width) or fit.scene.scaling is None:
        return width
    w, _ = linear_form(fit)
    return 2 / float(np.linalg.norm(w)) if w is not None and w.any() else width


def standardized_note(scene: Scene) -> str:
    """Follows a length that is measured on the plot, whose axes are equal once standardized."""
    return " in standardized units" if scene.scaling else ""


def edge_name(settings: Settings) -> str:
    """What the free support vectors lie on."""
    return "tube's edge" if settings.regresses else "margin" if settings.classifies else "boundary"


def _score_statistic(fit: "Fit", among: Bools, prefix: str) -> Statistic:
    settings, value = fit.scene.settings, score(fit, among)
    if settings.regresses:
        return Statistic(
            prefix + "R²", show(value, 3), "The share of y's variance that the curve explains"
        )
    if settings.classifies:
        return Statistic(
            prefix + "accuracy", percent(value), "The share of points on their own side"
        )
    return Statistic(prefix + "inside", percent(value), "The share of points within the boundary")


def summarize(fit: "Fit") -> Summary:
    if not fit.model or not fit.drawable:
        return Summary()
    scene, machine, settings = fit.scene, fit.machine, fit.scene.settings
    counts = np.bincount(fit.roles, minlength=len(Role))
    free, bound, test = int(counts[Role.FREE]), int(counts[Role.BOUND]), scene.points.test
    statistics = []
    if fit.model.usable:
        statistics.append(_score_statistic(fit, ~test, "train " if test.any() else ""))
        if test.any():
            statistics.append(_score_statistic(fit, test, "test "))
    statistics.append(
        Statistic(
            "support vectors", f"{free + bound:,}", "The points with α above 0. Only they shape f"
        )
    )
    if (width := margin_width(fit)) is not None:
        where = (
            "the axes' units" if settings.kernel_function.linear else "the kernel's feature space"
        )
        statistics.append(
            Statistic("margin width", show(width, 3), f"2/‖w‖, measured in {where}", False)
        )
    elif settings.regresses and machine:
        statistics.append(
            Statistic(
                "RMS error", show(rms_error(fit, ~test), 3), "Root mean square error, in y's units"
            )
        )
    elif settings.type == "one-class":
        statistics.append(
            Statistic("outliers", f"{np.count_nonzero(fit.wrong):,}", "The points with f below 0")
        )
    elif not machine:
        statistics.append(
            Statistic("machines", str(len(fit.shown)), "One for each pair of classes. They vote")
        )

    ended = fit.model.verdict.converged  # Until then, a free point can lie anywhere.
    details = [
        Statistic(f.label[0].upper() + f.label[1:], f.value, f.meaning) for f in statistics[3:]
    ]
    details += [
        Statistic(
            "Free" + f", on the {edge_name(settings)}" * ended,
            f"{free:,}",
            "Support vectors whose α lies between its bounds",
        ),
        Statistic(
            "At the bound" + " C" * ("C" in settings.parameters),
            f"{bound:,}",
            "Support vectors whose α is as large as it may be",
        ),
    ]
    if machine:
        w, b = linear_form(fit)
        if settings.regresses:
            details.append(
                Statistic(
                    "Tube half-width", show(machine.epsilon * scene.spread[1]), "ε, in y's units"
                )
            )
        details.append(Statistic("Intercept b", show(b), "The constant term of f"))
        if w is not None:
            details.append(
                Statistic("w", "(" + ", ".join(show(each) for each in w) + ")", "f(x) = w·x + b")
            )
            details.append(
                Statistic("Line", line_equation(w, b, settings.regresses), "The solid line")
            )
    dual = sum(each.dual_objective for each in fit.shown)
    gap = max(each.verdict.certificate.gap for each in fit.shown)
    details.append(
        Statistic(
            "Dual objective",
            show(dual, 6),
            "What the solver maximises" + ", summed over the machines" * (not machine),
        )
    )
    details.append(
        Statistic(
            "Relative gap",
            show(gap, 2) if gap > 1e-12 else "< 1e−12",
            "The duality gap: how far from optimal this can be, as a share of the primal",
        )
    )
    return Summary(tuple(statistics[:3]), tuple(details))


def describe_settings(scene: Scene, with_scaling: bool = True) -> str:
    settings = scene.settings
    symbols = {"degree": "degree", "coef0": "r"}
    parts = [f"{KERNELS[settings.kernel].title} kernel"]
    for name in settings.parameters:
        if name == "C" and settings.hard:
            parts.append("hard margin")
        else:
            symbol = symbols.get(name, RANGES[name].symbol)
            parts.append(f"{symbol} = {show(getattr(settings, name))}")
    return ", ".join(parts + ["standardized"] * (with_scaling and scene.scaling is not None))


def caption(scene: Scene, summary: Summary | None, brief: bool = False) -> str:
    """A model and its scores in two lines, to stand above its plot. None hides the scores."""
    title = describe_settings(scene, with_scaling=False)
    title = title.replace(" kernel", "") if brief else title
    if summary is None:
        return title + "\n"
    short = {"train accuracy": "train", "test accuracy": "test", "support vectors": "SVs"}
    crowded = brief or scene.points.test.any() or len(scene.compare_settings) > 1
    scores = ", ".join(
        f"{each.value} {short.get(each.label, each.label) if crowded else each.label}"
        for each in summary.headline
        if each.comparable
    )
    return f"{title}\n{scores or 'no model'}"
