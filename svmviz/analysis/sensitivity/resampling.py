"""The boundaries of models trained on bootstrap resamples, whose spread shows the model's variance.

A resample draws from each class, with replacement, as many training points as the class has. The
scaling and the settings, γ included, stay as they are in the scene.
"""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from svmviz.analysis.fit import Fit, training_data
from svmviz.analysis.picture.surface import surface
from svmviz.analysis.records import Frame
from svmviz.analysis.requests import RESAMPLES, Resampled
from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts
from svmviz.svm.model import Model
from svmviz.svm.train import train

# More would take minutes. A sample cannot stand in for them, as fewer points vary more.
MOST_POINTS = 5000
_MOST_CELLS = 200_000  # of the training table, of which each resample's model keeps a copy
_MOST_MACHINES = 15  # Six classes have so many pairs, and every resample trains them all.
_GRID = 200  # nodes a side, which is enough for a thin line
_UNUSED_BACKGROUND = "#ffffff"  # Only the lines of a surface are kept.

# For as long as a model lives, its resamples' models by their number. A pan trains none anew.
_trained: WeakKeyDictionary[Model, dict[int, Model | None]] = WeakKeyDictionary()


def resampled_rows(scene: Scene, number: int) -> Ints:
    """Each class has its own seed, so moving points, or adding to another class, keeps its draw."""
    rows = scene.training_rows
    keys = scene.points.labels[rows] if scene.settings.classifies else np.zeros(len(rows), int)
    drawn = []
    for key in np.unique(keys).tolist():
        members = rows[keys == key]
        shares = np.random.default_rng([number, key]).random(len(members))
        drawn.append(members[(shares * len(members)).astype(np.int64)])
    return np.sort(np.concatenate(drawn))


def _resampled_model(scene: Scene, number: int) -> Model | None:
    x, y, weights = training_data(scene, scene.training_rows)
    places = scene.training_rows.searchsorted(resampled_rows(scene, number))
    weights = None if weights is None else weights[places]
    try:
        model = train(scene.settings, x[places], y[places], weights, watch=lambda _: False)
    except InputError:
        return None
    return model if model.usable and not model.verdict.substitute else None


def _refusal(fit: Fit) -> str:
    assert fit.model
    if fit.model.size > MOST_POINTS:
        return f"Resampling takes up to {MOST_POINTS:,} training points."
    if fit.model.size * fit.scene.x.shape[1] > _MOST_CELLS:
        return f"Resampling takes a table of up to {_MOST_CELLS:,} cells."
    if len(fit.model.predictors) > _MOST_MACHINES:
        return f"Resampling takes a model of up to {_MOST_MACHINES} machines."
    if not fit.model.verdict.converged:
        return "Only a model that has finished training is resampled."
    return ""


def resampled_boundaries(fit: Fit, frame: Frame) -> Resampled:
    """For a fit that is drawable. If it is interrupted, the next call goes on where it was."""
    assert fit.model
    refusal = _refusal(fit)
    if refusal:
        return Resampled(refusal=refusal)
    models = _trained.setdefault(fit.model, {})
    grid = replace(frame, width=min(frame.width, _GRID), height=min(frame.height, _GRID))
    boundaries: list[list[Floats]] = []
    for number in range(RESAMPLES):
        interrupts.check()
        if number not in models:
            models[number] = _resampled_model(fit.scene, number)
        drawn = surface(Fit(fit.scene, models[number], pair=fit.pair), grid, _UNUSED_BACKGROUND)
        if drawn:
            boundaries.append(drawn.boundary)
    return Resampled(tuple(boundaries))
