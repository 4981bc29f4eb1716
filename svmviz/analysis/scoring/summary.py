"""The statistics of a fit, in the data's own units, for the result panel and the command line."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.records import Role, Statistic, Summary
from svmviz.analysis.scoring.answers import answers_of, baseline_answers, baseline_name
from svmviz.analysis.scoring.metrics import ACCURACY, R2, RMSE, Metric, default_metric
from svmviz.arrays import Bools, Floats, Ints
from svmviz.numerals import percent, show
from svmviz.scene.rows import is_table
from svmviz.scene.scene import COORDINATES, Scene
from svmviz.svm.settings import Settings

if TYPE_CHECKING:  # The window imports this file before numba is loaded.
    from svmviz.analysis.fit import Fit
    from svmviz.svm.dual.machine import Machine

AWAITED = "…"  # in place of a score that is being worked out
THRESHOLD_LABEL = "Scored at threshold"
_HEADLINES = 3  # figures that are shown large
_MOST_WEIGHTS = 3  # A longer w does not fit the panel.
_ZERO_INTERCEPT = 1e-13  # of f's natural size: a smaller b is rounding error
# One of a line's numbers is taken for rounding error if it is below this share of another.
_UPRIGHT, _LEVEL, _THROUGH_ORIGIN = 1e-10, 1e-14, 1e-12
_LEAST_GAP = 1e-12  # The digits of a smaller duality gap are rounding error.


def linear_form(fit: "Fit") -> tuple[Floats | None, float]:
    """w, if f is linear, and b. Both are in the data's own units."""
    assert fit.predictor
    scene, line = fit.scene, fit.predictor.line
    w, intercept = None, fit.machine.intercept if fit.machine else math.nan
    if line:
        count = len(line.w)
        mean, spread = scene.scaling.arrays if scene.scaling else (np.zeros(count), np.ones(count))
        w = line.w / spread[:count]
        intercept = line.b - float(w @ mean[:count])
        w = w * scene.spread[1] if scene.settings.regresses else w
    if abs(intercept) <= _ZERO_INTERCEPT * min(1.0, fit.predictor.unit):
        intercept = 0.0
    return w, float(fit.in_data_units(np.array(intercept)))


def line_equation(
    w: Floats,
    b: float,
    regression: bool = False,
    write: Callable[[float], str] = show,
    coordinates: tuple[str, str] = COORDINATES,
) -> str:
    """The boundary w·x + b = 0, or the regression line, as it would be written at school."""
    across, up = ("x", "y") if regression else coordinates
    if regression:
        slope, height = w[0], b
    elif not w.any():
        return "none: w = 0"
    elif abs(w[1]) <= _UPRIGHT * abs(w[0]):
        return f"{across} = {write(-b / w[0])}"
    else:
        slope = -w[0] / w[1] if abs(w[0]) > _LEVEL * abs(w[1]) else 0.0
        height = -b / w[1]
    if slope == 0:
        return f"{up} = {write(height)}"
    factor = {write(1.0): "", write(-1.0): write(-1.0)[0]}.get(write(slope), write(slope) + " ")
    if abs(height) <= _THROUGH_ORIGIN * abs(slope):
        return f"{up} = {factor}{across}"
    sign = "+" if height > 0 else write(-1.0)[0]
    return f"{up} = {factor}{across} {sign} {write(abs(height))}"


def score(fit: "Fit", among: Bools) -> float:
    """Over those points: accuracy, R² for regression, or the share inside for one class."""
    if not fit.scene.settings.regresses:
        return 1 - np.count_nonzero(fit.wrong & among) / np.count_nonzero(among)
    return R2.measure(answers_of(fit, among))


def rms_error(fit: "Fit", among: Bools) -> float:
    return RMSE.measure(answers_of(fit, among))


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


def _score_statistic(fit: "Fit", among: Bools, part: str) -> Statistic:
    settings, value = fit.scene.settings, score(fit, among)
    if settings.finds_outliers:
        meaning = "The share of points within the boundary"
        return Statistic(f"{part} inside", percent(value), meaning)
    return metric_statistic(R2 if settings.regresses else ACCURACY, value, part)


def metric_statistic(metric: Metric, value: float, part: str) -> Statistic:
    return Statistic(f"{part} {metric.title}", metric.show(value), metric.meaning)


def validation_label(metric: Metric, method: str = "cross-validated") -> str:
    return f"{method} {metric.title}"


def _for_table(summary: Summary, fit: "Fit", metric: Metric) -> Summary:
    """With the scores that a cross-validated one is read beside, all in the same metric."""
    scene, test = fit.scene, fit.scene.points.test
    guesses = baseline_answers(scene)
    name = baseline_name(scene, guesses)
    meaning = f"The {metric.title} of giving every training point the same answer"
    label = name if metric in (ACCURACY, R2) else f"{metric.title} of {name}"
    beside = [Statistic(label, metric.show(metric.measure(guesses)), meaning)]
    if test.any():
        beside.append(metric_statistic(metric, metric.measure(answers_of(fit, test)), "test"))

    headline = list(summary.headline)
    if scene.settings.classifies and metric is not ACCURACY:
        # The training accuracy needs its own comparison, as a rare class makes it look good.
        accuracy = ACCURACY.show(ACCURACY.measure(guesses))
        meaning = "The share of the training points that have the commonest class"
        headline.insert(1, Statistic(f"accuracy of {name}", accuracy, meaning, comparable=False))
    details = (*map(_as_detail, headline[_HEADLINES:]), *summary.details)
    awaited = Statistic(validation_label(metric), AWAITED, "It is being worked out")
    return Summary(tuple(headline[:_HEADLINES]), details, awaited, tuple(beside))


def with_validation(summary: Summary, validated: Statistic) -> Summary:
    """Led by that score and what it is compared with. The training scores become details."""
    headline = (validated, *summary.beside)
    leading = {capitalized(each.label) for each in headline}
    others = (*map(_as_detail, summary.headline), *summary.details)
    details = tuple(each for each in others if each.label not in leading)
    return replace(summary, headline=headline, details=details)


def without_validation(summary: Summary, reason: str) -> Summary:
    """For a table that cannot be cross-validated. Its training scores lead."""
    lacking = Statistic("Cross-validated", "not possible", reason)
    baseline = _as_detail(summary.beside[0])
    return Summary(summary.headline, (lacking, baseline, *summary.details))


def _as_detail(statistic: Statistic) -> Statistic:
    return replace(statistic, label=capitalized(statistic.label))


def _third_headline(fit: "Fit") -> list[Statistic]:
    """The figure that says most about this kind of model, after its score and support vectors."""
    settings, width = fit.scene.settings, margin_width(fit)
    if width is not None:
        linear = settings.kernel_function.linear
        where = "the axes' units" if linear else "the kernel's feature space"
        meaning = f"2/‖w‖, measured in {where}"
        return [Statistic("margin width", show(width, 3), meaning, comparable=False)]
    if settings.regresses:
        error = rms_error(fit, ~fit.scene.points.test)
        return [metric_statistic(RMSE, error, "training")]
    if settings.finds_outliers:
        count = np.count_nonzero(fit.wrong)
        return [Statistic("outliers", f"{count:,}", "The points with f below 0")]
    if fit.model and len(fit.shown_machines) > 1:
        return [Statistic("machines", str(len(fit.shown)), fit.model.scheme.about_machines)]
    return []


def _support_details(fit: "Fit", counts: Ints) -> list[Statistic]:
    assert fit.model
    settings = fit.scene.settings
    # Until the solver ends, a free point can lie anywhere.
    free = f"Free, on the {edge_name(settings)}" if fit.model.verdict.converged else "Free"
    bound = "At the bound C" if "C" in settings.parameters else "At the bound"
    details = [
        Statistic(
            free, f"{counts[Role.FREE]:,}", "Support vectors whose α lies between its bounds"
        ),
        Statistic(
            bound, f"{counts[Role.BOUND]:,}", "Support vectors whose α is as large as it may be"
        ),
    ]
    if fit.machine and settings.regresses:
        half_width = fit.machine.epsilon * fit.scene.spread[1]
        details.append(Statistic("Tube half-width", show(half_width), "ε, in y's units"))
    return details


def _function_details(fit: "Fit") -> list[Statistic]:
    w, b = linear_form(fit)
    details = [] if math.isnan(b) else [Statistic("Intercept b", show(b), "The constant term of f")]
    if w is not None and len(w) <= _MOST_WEIGHTS:
        details.append(Statistic("w", f"({', '.join(map(show, w))})", "f(x) = w·x + b"))
    if w is not None and fit.scene.draws_its_inputs:
        equation = line_equation(w, b - fit.threshold, fit.scene.settings.regresses)
        across, up = fit.scene.coordinates
        meaning = f"The solid line, with {across} across and {up} up"
        details.append(Statistic("Line", equation, meaning))
    return details


def _objective_details(machines: list["Machine"]) -> list[Statistic]:
    dual = sum(machine.dual_objective for machine in machines)
    gap = max(machine.verdict.gap for machine in machines)
    summed = ", summed over the machines" if len(machines) > 1 else ""
    return [
        Statistic("Dual objective", show(dual, 6), f"What the solver maximises{summed}"),
        Statistic(
            "Relative gap",
            show(gap, 2) if gap > _LEAST_GAP else "< 1e−12",
            "The duality gap: how far from optimal this can be, as a share of the primal",
        ),
    ]


def summarize(fit: "Fit", metric: Metric | None = None) -> Summary:
    """With a metric, it is summed up as a table is, for a score in that metric."""
    if not fit.model or not fit.drawable:
        return Summary()
    test, machines = fit.scene.points.test, fit.shown_machines
    counts = np.bincount(fit.roles[fit.roles != Role.PLAIN.value], minlength=len(Role))
    leading = []
    if fit.model.usable:
        leading.append(_score_statistic(fit, ~test, "training"))
    if fit.model.usable and test.any():
        leading.append(_score_statistic(fit, test, "test"))
    if machines:
        count = counts[Role.FREE] + counts[Role.BOUND]
        meaning = "The points with α above 0. Only they shape f"
        leading.append(Statistic("support vectors", f"{count:,}", meaning))
    leading += _third_headline(fit)

    details = [_as_detail(each) for each in leading[_HEADLINES:]]
    if fit.threshold:
        meaning = "The scores count a point as positive where f is above this, and not above 0"
        details.insert(0, Statistic(THRESHOLD_LABEL, show(fit.threshold), meaning))
    if machines:
        details += _support_details(fit, counts)
    if fit.predictor:
        details += _function_details(fit)
    if machines:
        details += _objective_details(machines)
    summary = Summary(tuple(leading[:_HEADLINES]), tuple(details))
    has_score = fit.model.usable and not fit.scene.settings.finds_outliers
    if has_score and (metric or is_table(fit.scene)):
        return _for_table(summary, fit, metric or default_metric(fit.scene))
    return summary


def capitalized(label: str) -> str:
    """A symbol of one letter, such as w, stays as it is."""
    return label[0].upper() + label[1:] if len(label) > 1 else label
