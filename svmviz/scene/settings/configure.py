"""Changes to a scene's settings, with the values that are worked out from its data."""

from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.errors import InputError
from svmviz.scene.inputs.components import principal_plane, spreads, uneven
from svmviz.scene.inputs.encoding import Encoding, learn
from svmviz.scene.inputs.plane import ColumnPlane, ComponentPlane, NumberLine, Plane
from svmviz.scene.scene import Scaling, Scene, Split
from svmviz.scene.settings.panes import all_settings, with_panes

MAX_TEST_SHARE = 0.9
_NEARLY_HARD_C = 1e6  # stands in for a hard margin, which only a classifier can have
REGRESSION_C = 10.0  # At LIBSVM's C = 1 a curve through standardised data falls short of its peaks.
_LEAST_VARIANCE = 1e-300  # The inverse of a smaller one might overflow.


def with_settings(scene: Scene, **changes: Any) -> Scene:
    return replace(scene, settings=replace(scene.settings, **changes))


def _gamma_for(dimensions: int, variance: float) -> float:
    return 1 / (dimensions * variance) if variance > _LEAST_VARIANCE else 1.0


def auto_gamma(scene: Scene) -> float:
    """1 / (d · variance), over all the training points' coordinates after centring each column."""
    x = scene.x.take(scene.training_rows, 0)
    variance = float((spreads(x) ** 2).sum()) * (len(x) - 1) / max(x.size - 1, 1)
    return _gamma_for(x.shape[1], variance)


def scale_gamma(scene: Scene) -> float:
    """scikit-learn's default. It is like `auto_gamma`, but does not centre each column first."""
    x = scene.x.take(scene.training_rows, 0)
    variance = float(x.var()) if len(x) else 0.0
    return _gamma_for(x.shape[1], variance)


def with_auto_gamma(scene: Scene) -> Scene:
    gamma = auto_gamma(scene)
    return replace(with_settings(scene, gamma=gamma), auto_gamma=gamma)


def _scaling(scene: Scene) -> Scaling:
    values = scene.training_variables
    is_number = scene.encoding.is_number()
    mean = values.mean(axis=0) if len(values) else np.zeros(len(is_number))
    spread = spreads(values)
    return Scaling(
        tuple(np.where(is_number, mean, 0.0).tolist()),
        tuple(np.where(is_number & (spread > 0), spread, 1.0).tolist()),
    )


def default_plane(scene: Scene) -> Plane:
    """The model's own variables if they are one or two. Otherwise a slice through their mean."""
    encoding, used = scene.encoding, scene.choice.used
    if encoding.components and encoding.choice.target is not None:
        return encoding.components.against(used[-1], scene.columns[used[-1]].name)
    if encoding.components:
        return encoding.components
    if len(used) == 1:
        return NumberLine(used[0])
    numbers = [k for k, (_, word) in enumerate(encoding.sources) if word is None]
    values = scene.training_variables.take(numbers, axis=1)
    if scene.settings.regresses or len(used) == 2 or len(numbers) < 2 or not spreads(values).any():
        return ColumnPlane(used[0], used[-1])
    places = tuple(place for place in used if not scene.columns[place].has_words)
    if len(places) == 2:
        return ColumnPlane(*places)
    units = scene.scaling.arrays[1][numbers] if scene.scaling else np.ones(len(numbers))
    return principal_plane(values, places, units)


def standardized(scene: Scene, on: bool) -> Scene:
    """Fix the means and spreads from today's training points. γ follows, as its units change."""
    changed = replace(scene, scaling=_scaling(scene) if on else None)
    if isinstance(scene.plane, ComponentPlane):  # Its directions depend on the units.
        changed = replace(changed, plane=default_plane(changed))
    changed = with_auto_gamma(changed)
    ratio = changed.settings.gamma / auto_gamma(scene) if scene.compare_settings else 1.0
    return replace(
        changed,
        compare_settings=tuple(replace(r, gamma=r.gamma * ratio) for r in scene.compare_settings),
    )


def _wants_scaling(scene: Scene) -> bool:
    """Two columns are left as they are drawn, unless their spreads differ widely."""
    values = scene.training_variables
    return scene.settings.regresses or values.shape[1] > 2 or uneven(values)


def _with_encoding(scene: Scene) -> Scene:
    """Learn it from the training rows. The scaling that belonged to the old one is dropped."""
    training = scene.points.features.take(scene.training_rows, 0)
    return replace(scene, encoding=learn(scene.columns, scene.choice, training), scaling=None)


def learned_anew(scene: Scene) -> Scene:
    """With the encoding, the scaling, γ and the plane that suit its training rows."""
    scene = replace(_with_encoding(scene), plane=ColumnPlane(), auto_gamma=None)
    scene = standardized(scene, _wants_scaling(scene))
    return replace(scene, plane=default_plane(scene))


def _with_numeric_target(scene: Scene) -> Scene:
    """Regression predicts the last feature, unless a target has been chosen or that holds words."""
    choice = scene.choice
    numbers = [place for place in choice.features if not scene.columns[place].has_words]
    if choice.target is not None or choice.pca or not numbers or scene.draws_its_inputs:
        return scene
    features = tuple(place for place in choice.features if place != numbers[-1])
    if not features or np.isnan(scene.points.features[:, numbers[-1]]).any():
        raise InputError("Regression needs a column of numbers without gaps, beside the features.")
    return replace(scene, encoding=Encoding(replace(choice, features=features, target=numbers[-1])))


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
    threshold = scene.threshold if changed.settings.classifies else 0.0
    changed = replace(changed, compare_settings=others, threshold=threshold)
    if changed.settings.regresses == scene.settings.regresses:
        return changed
    if changed.settings.regresses:
        return learned_anew(with_settings(_with_numeric_target(changed), C=REGRESSION_C))
    return learned_anew(with_settings(changed, C=1.0))


def with_test_points(scene: Scene, split: Split) -> Scene:
    """Hold out that share of each class, and change nothing else."""
    if not 0 <= split.share <= MAX_TEST_SHARE:
        raise InputError(f"The test share must be from 0 to {MAX_TEST_SHARE}, not {split.share}.")
    points = scene.points
    lots = np.random.default_rng(split.seed).random(len(points))
    test = np.zeros(len(points), bool)
    for key in np.unique(points.labels):
        rows = (points.labels == key).nonzero()[0]
        held = min(len(rows) - 1, round(split.share * len(rows)))
        test[rows[np.argsort(lots[rows])[:held]]] = True
    aside = scene.set_aside
    if aside.test.any():  # Left marked, such a row would pass for one of a test file.
        aside = replace(aside, test=np.zeros(len(aside), bool))
    return replace(scene, split=split, points=replace(points, test=test), set_aside=aside)


def without_test_file(scene: Scene) -> Scene:
    if not scene.has_test_file:
        return scene
    return replace(
        scene,
        points=scene.points.take(scene.training_rows),
        set_aside=scene.set_aside.take(np.flatnonzero(~scene.set_aside.test)),
    )


def with_split(scene: Scene, split: Split) -> Scene:
    """The rows of a test file leave, so that they are never trained on."""
    return learned_from_training_rows(with_test_points(without_test_file(scene), split))


def learned_from_training_rows(scene: Scene) -> Scene:
    """After the test points have changed, learn the encoding, the scaling and an Auto γ again."""
    changed = standardized(_with_encoding(scene), scene.scaling is not None)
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
