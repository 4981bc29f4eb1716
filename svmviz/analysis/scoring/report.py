"""What `svmviz fit` prints."""

import math
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from svmviz.analysis.fit import Fit, class_weights
from svmviz.analysis.records import Statistic
from svmviz.analysis.scoring.answers import answers_of, baseline_answers
from svmviz.analysis.scoring.captions import describe_settings
from svmviz.analysis.scoring.cross_validation import Validation
from svmviz.analysis.scoring.metrics import ACCURACY, R2, Metric, default_metric
from svmviz.analysis.scoring.summary import (
    capitalized,
    linear_form,
    margin_width,
    metric_statistic,
    rms_error,
    score,
    summarize,
)
from svmviz.arrays import Bools
from svmviz.scene.naming import (
    describe_features,
    feature_names,
    point_titles,
    predicted_name,
    skipped_rows,
)
from svmviz.scene.scene import Scene
from svmviz.scene.settings.threshold import takes_threshold


def _finite(value: float | None) -> float | str | None:
    """JSON has no infinity."""
    return "inf" if value is not None and math.isinf(value) else value


def _settings(scene: Scene) -> dict[str, Any]:
    used = {
        **asdict(scene.settings),
        "C": _finite(scene.settings.C),
        "standardize": scene.scaling is not None,
    }
    if takes_threshold(scene):
        used["threshold"] = scene.threshold
    if not scene.settings.is_svm:
        used |= {"kernel": None, "solver": None, "multiclass": None}
    if scene.settings.kind.takes_weights:
        weights = class_weights(scene, scene.places[scene.training_rows])
        used["class_weight"] = {
            c.name: w for c, w in zip(scene.classes, weights.tolist(), strict=True)
        }
    return used


def _known(value: float | None) -> float | None:
    """JSON has no NaN."""
    return None if value is None or math.isnan(value) else value


def _baseline(scene: Scene) -> float | None:
    if scene.settings.finds_outliers:
        return None
    return (R2 if scene.settings.regresses else ACCURACY).measure(baseline_answers(scene))


def _parts(fit: Fit) -> dict[str, Bools]:
    """The training points, and the test points if there are any."""
    test = fit.scene.points.test
    return {"train": ~test, "test": test} if test.any() else {"train": ~test}


def _metric_keys(fit: Fit, metric: Metric, validation: Validation | None) -> dict[str, Any]:
    assert fit.model
    keys: dict[str, Any] = {
        "metric": metric.name,
        "baseline_score": metric.measure(baseline_answers(fit.scene)),
    }
    for part, among in _parts(fit).items():
        value = metric.measure(answers_of(fit, among)) if fit.model.usable else None
        keys[f"{part}_score"] = _known(value)
    keys["cv_score"] = _known(validation.score(metric)) if validation else None
    keys["cv_spread"] = _known(validation.spread(metric)) if validation else None
    return keys


def as_json(
    fit: Fit, metric: Metric | None = None, validation: Validation | None = None
) -> dict[str, Any]:
    """A figure that does not exist for this fit is null."""
    assert fit.model
    scene, model = fit.scene, fit.model
    settings, usable = scene.settings, model.usable
    counts = np.bincount(scene.places, minlength=len(scene.classes)).tolist()
    support = scene.training_rows[model.support].tolist() if usable else []
    solved = model.machines if usable else ()
    report: dict[str, Any] = {
        "status": model.verdict.status,
        "message": fit.notice.text if fit.notice else model.verdict.message,
        "n_points": len(scene.points),
        "n_skipped": scene.skipped,
        "classes": {
            c.name: n
            for c, n in zip(scene.classes, counts, strict=True)
            if n and not settings.regresses
        },
        "features": feature_names(scene),
        "label": predicted_name(scene) or None,
        "axes": list(scene.axes),
        "settings": _settings(scene),
        "support": support if model.machines else None,
        "support_rows": scene.points.numbers[support].tolist() if model.machines else None,
        "n_support": len(support) if model.machines else None,
        "dual_objective": sum(m.dual_objective for m in solved) if solved else None,
        "duality_gap": max(m.verdict.gap for m in solved) if solved else None,
        "steps": sum(m.steps for m in model.machines or model.predictors[:1]),
    }
    measure = "accuracy" if settings.classifies else "r2" if settings.regresses else "inside"
    for part, among in _parts(fit).items():
        report[f"{part}_{measure}"] = score(fit, among) if usable else None
        if settings.regresses:
            report[f"{part}_rmse"] = rms_error(fit, among) if usable else None
    report["baseline"] = _baseline(scene)
    if metric:
        report |= _metric_keys(fit, metric, validation)
    if fit.predictor:
        w, intercept = linear_form(fit) if usable else (None, None)
        report["intercept"] = None if intercept is None or math.isnan(intercept) else intercept
        report["w"] = None if w is None else w.tolist()
        report["alpha"] = fit.alphas[support].tolist() if fit.machine else None
        report["margin_width"] = _finite(margin_width(fit)) if usable else None
    if settings.finds_outliers:
        report["outliers"] = fit.wrong.nonzero()[0].tolist()
        report["outlier_rows"] = scene.points.numbers[fit.wrong].tolist()
    if len(fit.conflict):
        report["conflict"] = fit.conflict.tolist()
        report["conflict_rows"] = scene.points.numbers[fit.conflict].tolist()
    return report


def _data_rows(scene: Scene) -> list[tuple[str, str]]:
    data = f"{scene.title}: {len(scene.points):,} points"
    if scene.skipped:
        data += f"; {skipped_rows(scene)}"
    rows = [("Data", data)]
    label = predicted_name(scene)
    if label:
        rows.append(("Target" if scene.settings.regresses else "Label", label))
    if any(feature_names(scene)):
        rows.append(("Features", describe_features(scene)))
    return rows + [("Note", note) for note in scene.notes]


def _statistics(fit: Fit, metric: Metric | None, validation: Validation | None) -> list[Statistic]:
    """The scores, from the most telling on, and then the other figures."""
    summary = summarize(fit, metric)
    if summary.awaited is None:
        return [*summary.headline, *summary.details]
    metric = metric or default_metric(fit.scene)
    value = metric.measure(answers_of(fit, ~fit.scene.points.test))
    training = metric_statistic(metric, value, "training")
    leading = [*summary.beside, training]
    if validation:
        statistic = validation.statistic(metric)
        leading.insert(0, replace(statistic, value=f"{statistic.value} ({validation.brief})"))
    everything = [*leading, *summary.headline, *summary.details]
    return list({capitalized(each.label): each for each in everything}.values())


def as_text(fit: Fit, metric: Metric | None = None, validation: Validation | None = None) -> str:
    assert fit.model
    scene = fit.scene
    rows = [
        *_data_rows(scene),
        ("Model", f"{scene.settings.kind.title}, {describe_settings(scene)}".rstrip(", ")),
    ]
    verdict = fit.model.verdict
    reason = fit.notice.text if fit.notice else verdict.message
    rows.append(("Status", f"{verdict.status}. {reason}" if reason else verdict.status))
    if len(fit.conflict):
        rows.append(("In conflict", f"points {point_titles(scene, fit.conflict[:20])}"))
    rows += [(capitalized(f.label), f.value) for f in _statistics(fit, metric, validation)]
    width = max(len(label) for label, _ in rows) + 2
    return "\n".join(f"{label:<{width}}{value}" for label, value in rows)
