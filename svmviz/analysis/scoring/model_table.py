"""The table of pinned models: making a row from a fit, and going back to a row's settings."""

import hashlib
import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.scoring.captions import describe_settings
from svmviz.analysis.scoring.summary import linear_form, margin_width, rms_error
from svmviz.errors import InputError
from svmviz.numerals import show
from svmviz.scene.scene import MAX_PINS, Pin, Scene
from svmviz.scene.settings import configure
from svmviz.scene.settings.threshold import takes_threshold

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_LONGEST_W = 4  # entries that fit a cell
_COLUMNS = (
    "Model", "w", "b", "Margin", "SVs", "Σξ", "Training errors", "Test errors", "Training RMSE",
    "Test RMSE", "Training outliers", "Test outliers", "Status",
)  # fmt: skip


def data_digest(scene: Scene) -> str:
    """It changes with any point, class, feature or test point, and survives saving."""
    points = scene.points
    digest = hashlib.sha256(repr((scene.choice.used, scene.choice.pca)).encode())
    # A gap is made infinite, as NaN has many bit patterns.
    features = np.nan_to_num(points.features[:, list(scene.choice.used)], nan=np.inf)
    for values in (features, scene.places, points.test):
        digest.update(values.tobytes())
    return digest.hexdigest()


def _name(scene: Scene) -> str:
    parts = [scene.settings.kind.short_title, describe_settings(scene)]
    if scene.settings.kind.takes_weights and scene.balanced:
        parts.append("balanced")
    elif scene.settings.kind.takes_weights and any(each.weight != 1 for each in scene.classes):
        parts.append("weights " + " : ".join(show(each.weight) for each in scene.classes))
    return ", ".join(filter(None, parts))


def _errors(fit: "Fit") -> dict[str, str]:
    settings, test = fit.scene.settings, fit.scene.points.test
    cells = {}
    for part, among in (("Training", ~test), ("Test", test)):
        if among.any() and settings.regresses:
            cells[f"{part} RMSE"] = show(rms_error(fit, among))
        elif among.any():
            counted = "errors" if settings.classifies else "outliers"
            cells[f"{part} {counted}"] = f"{fit.wrong[among].sum():,} of {among.sum():,}"
    return cells


def pin_of(fit: "Fit") -> Pin:
    """The whole model's figures, whichever of its machines is on show."""
    fit = fit.focused(None)
    scene, model = fit.scene, fit.model
    if model is None or not model.usable:
        raise InputError("There is no model to pin.")
    cells = {"Model": _name(scene), **_errors(fit)}
    if fit.predictor:
        w, b = linear_form(fit)
        if w is not None:
            ending = ", …)" if len(w) > _LONGEST_W else ")"
            cells["w"] = "(" + ", ".join(map(show, w[:_LONGEST_W])) + ending
        if not math.isnan(b):
            cells["b"] = show(b)
    width = margin_width(fit)
    if width is not None:
        cells["Margin"] = show(width)
    if model.machines:
        cells["SVs"] = f"{len(model.support):,}"
        slack = np.nansum(fit.slacks) if fit.machine else sum(m.slack.sum() for m in model.machines)
        cells["Σξ"] = show(float(slack))
    if model.verdict.status != "optimal":
        cells["Status"] = model.verdict.status
    return Pin(
        scene.settings,
        standardized=scene.scaling is not None,
        balanced=scene.balanced,
        weights=tuple(each.weight for each in scene.classes),
        threshold=fit.threshold,
        data=data_digest(scene),
        cells=tuple(cells.items()),
    )


def with_pins(scene: Scene, pins: list[Pin]) -> Scene:
    """A model that is pinned already gets no second row."""
    joined = tuple(dict.fromkeys((*scene.pins, *pins)))
    if len(joined) > MAX_PINS:
        raise InputError(f"The table holds up to {MAX_PINS} models. Remove some first.")
    return replace(scene, pins=joined)


def without_pins(scene: Scene, places: list[int]) -> Scene:
    return replace(scene, pins=tuple(pin for k, pin in enumerate(scene.pins) if k not in places))


def restored(scene: Scene, pin: Pin) -> Scene:
    """The scene's own points, under that row's settings."""
    scene = configure.with_type(scene, pin.settings.type)
    if pin.standardized != (scene.scaling is not None):
        scene = configure.standardized(scene, pin.standardized)
    if len(pin.weights) == len(scene.classes):
        weighted = zip(scene.classes, pin.weights, strict=True)
        scene = replace(scene, classes=tuple(replace(c, weight=w) for c, w in weighted))
    threshold = pin.threshold if takes_threshold(scene) else 0.0
    return replace(scene, settings=pin.settings, balanced=pin.balanced, threshold=threshold)


def table(scene: Scene) -> list[list[str]]:
    """The titles, then a row for each pin. A column that no row fills is left out."""
    rows = [dict(pin.cells) for pin in scene.pins]
    titles = [title for title in _COLUMNS if any(title in row for row in rows)]
    current = data_digest(scene) if rows else ""
    if any(pin.data != current for pin in scene.pins):
        titles.insert(0, "Pinned on")
        for row, pin in zip(rows, scene.pins, strict=True):
            row["Pinned on"] = "this data" if pin.data == current else "other data"
    return [titles, *([row.get(title, "") for title in titles] for row in rows)]


def shortened(names: list[str]) -> tuple[str, list[str]]:
    """What all the models' names have in common, and then what is left of each."""
    parts = [name.split(", ") for name in names]
    shared = [part for part in parts[0] if all(part in each for each in parts)] if parts else []
    own = [", ".join(part for part in each if part not in shared) for each in parts]
    has_formula = any("(" in name for name in names)  # Its commas do not part two settings.
    return (", ".join(shared), own) if all(own) and not has_formula else ("", names)
