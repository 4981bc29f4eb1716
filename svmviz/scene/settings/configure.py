"""Changes to a scene's settings, with the values that are worked out from its data."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.arrays import EPS, Floats
from svmviz.errors import InputError
from svmviz.scene.scene import Scaling, Scene, Split
from svmviz.scene.settings.panes import all_settings, with_panes

MAX_TEST_SHARE = 0.9
_NEARLY_HARD_C = 1e6  # stands in for a hard margin, which only a classifier can have
_UNEVEN = 10  # spreads this many times apart call for standardising
REGRESSION_C = 10.0  # At LIBSVM's C = 1 a curve through standardised data falls short of its peaks.


def with_settings(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, settings=replace(scene.settings, **changes))


def spreads(x: Floats) -> Floats:
    """Each column's standard deviation; 0 if it varies by no more than rounding."""
    if len(x) < 2:
        return np.zeros(x.shape[1])
    deviation = np.array([(column - column[0]).std(ddof=1) for column in x.T])
    return np.where(deviation > EPS * np.abs(x[0]), deviation, 0.0)


def uneven(x: Floats) -> bool:
    varying = spreads(x)
    varying = varying[varying > 0]
    return len(varying) > 1 and bool(varying.max() > _UNEVEN * varying.min())


def auto_gamma(scene: Scene) -> float:
    """1 / (d · variance), over all the training points' coordinates after centring each column."""
    x = scene.inputs(scene.training_xy)
    variance = float((spreads(x) ** 2).sum()) * (len(x) - 1) / max(x.size - 1, 1)
    return 1 / (x.shape[1] * variance) if variance > 1e-300 else 1.0


def with_auto_gamma(scene: Scene) -> Scene:
    gamma = auto_gamma(scene)
    return replace(with_settings(scene, gamma=gamma), auto_gamma=gamma)


def standardized(scene: Scene, on: bool) -> Scene:
    """Fix the means and spreads from today's training points. γ follows, as its units change."""
    scaling = None
    if on:
        xy = scene.training_xy
        mean = xy.mean(axis=0) if len(xy) else np.zeros(2)
        spread = [float(each) or 1.0 for each in spreads(xy)]
        scaling = Scaling((float(mean[0]), float(mean[1])), (spread[0], spread[1]))
    changed = with_auto_gamma(replace(scene, scaling=scaling))
    ratio = changed.settings.gamma / auto_gamma(scene) if scene.compare_settings else 1.0
    return replace(
        changed,
        compare_settings=tuple(replace(r, gamma=r.gamma * ratio) for r in scene.compare_settings),
    )


def with_default_scaling(scene: Scene) -> Scene:
    return standardized(scene, scene.settings.regresses or uneven(scene.training_xy))


def with_type(scene: Scene, kind: str) -> Scene:
    """Panes may differ in type but not in task, so the others follow this one to a new task.

    Between regression and the rest the kernel sees other inputs, so scaling and γ start anew.
    """
    changed = with_settings(scene, type=kind)
    if scene.settings.hard and not changed.settings.hard and "C" in changed.settings.parameters:
        changed = with_settings(changed, C=1.0)
    others = tuple(
        each
        if each.kind.task == changed.settings.kind.task
        else replace(each, type=kind, C=min(each.C, _NEARLY_HARD_C))
        for each in scene.compare_settings
    )
    changed = replace(changed, compare_settings=others)
    if changed.settings.regresses == scene.settings.regresses:
        return changed
    return with_default_scaling(
        with_settings(changed, C=REGRESSION_C if changed.settings.regresses else 1.0)
    )


def with_split(scene: Scene, split: Split) -> Scene:
    """Hold out that share of each class. Scaling and an Auto γ then come from the rest alone."""
    if not 0 <= split.share <= MAX_TEST_SHARE:
        raise InputError(f"The test share must be from 0 to {MAX_TEST_SHARE}, not {split.share}.")
    points = scene.points
    lots = np.random.default_rng(split.seed).random(len(points))
    test = np.zeros(len(points), bool)
    for key in np.unique(points.labels):
        rows = (points.labels == key).nonzero()[0]
        held = min(len(rows) - 1, round(split.share * len(rows)))
        test[rows[np.argsort(lots[rows])[:held]]] = True
    changed = replace(scene, split=split, points=replace(points, test=test))
    changed = standardized(changed, scene.scaling is not None)
    if scene.auto_gamma is None:
        return replace(
            changed,
            settings=scene.settings,
            compare_settings=scene.compare_settings,
            auto_gamma=None,
        )
    return with_panes(
        changed,
        tuple(
            replace(each, gamma=changed.settings.gamma) if each.gamma == scene.auto_gamma else each
            for each in all_settings(scene)
        ),
    )
