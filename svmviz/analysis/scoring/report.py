"""What `svmviz fit` prints."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np

from svmviz.analysis.fit import Fit, class_weights
from svmviz.analysis.scoring.captions import describe_settings
from svmviz.analysis.scoring.summary import (
    capitalized,
    linear_form,
    margin_width,
    rms_error,
    score,
    summarize,
)
from svmviz.scene.naming import describe_features, feature_names, predicted_name, skipped_rows
from svmviz.scene.scene import Scene


def _finite(value: float | None) -> float | str | None:
    """JSON has no infinity."""
    return "inf" if value is not None and math.isinf(value) else value


def _settings(scene: Scene) -> dict[str, Any]:
    used = {
        **asdict(scene.settings),
        "C": _finite(scene.settings.C),
        "standardize": scene.scaling is not None,
    }
    if not scene.settings.is_svm:
        used |= {"kernel": None, "solver": None}
    if scene.settings.kind.takes_weights:
        weights = class_weights(scene, scene.places[scene.training_rows])
        used["class_weight"] = {
            c.name: w for c, w in zip(scene.classes, weights.tolist(), strict=True)
        }
    return used


def as_json(fit: Fit) -> dict[str, Any]:
    """A figure that does not exist for this fit is null."""
    assert fit.model
    scene, model, test = fit.scene, fit.model, fit.scene.points.test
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
        "n_support": len(support) if model.machines else None,
        "dual_objective": sum(m.dual_objective for m in solved) if solved else None,
        "duality_gap": max(m.verdict.gap for m in solved) if solved else None,
        "steps": sum(m.steps for m in model.machines or model.predictors[:1]),
    }
    measure = "accuracy" if settings.classifies else "r2" if settings.regresses else "inside"
    for part, among in (("train", ~test), ("test", test)):
        if among.any():
            report[f"{part}_{measure}"] = score(fit, among) if usable else None
            if settings.regresses:
                report[f"{part}_rmse"] = rms_error(fit, among) if usable else None
    if fit.predictor:
        w, intercept = linear_form(fit) if usable else (None, None)
        report["intercept"] = None if intercept is None or math.isnan(intercept) else intercept
        report["w"] = None if w is None else w.tolist()
        report["alpha"] = fit.alphas[support].tolist() if fit.machine else None
        report["margin_width"] = _finite(margin_width(fit)) if usable else None
    if settings.finds_outliers:
        report["outliers"] = fit.wrong.nonzero()[0].tolist()
    if len(fit.conflict):
        report["conflict"] = fit.conflict.tolist()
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


def as_text(fit: Fit) -> str:
    assert fit.model
    scene, summary = fit.scene, summarize(fit)
    rows = [
        *_data_rows(scene),
        ("Model", f"{scene.settings.kind.title}, {describe_settings(scene)}".rstrip(", ")),
    ]
    rows.append(
        ("Status", fit.model.verdict.status + (f". {fit.notice.text}" if fit.notice else ""))
    )
    if len(fit.conflict):
        rows.append(
            ("In conflict", "points " + ", ".join(str(row + 1) for row in fit.conflict[:20]))
        )
    rows += [(capitalized(f.label), f.value) for f in summary.headline + summary.details]
    width = max(len(label) for label, _ in rows) + 2
    return "\n".join(f"{label:<{width}}{value}" for label, value in rows)
