"""What a search says of its result, in the Tune tab and from `svmviz tune`."""

import math
from typing import Any

import numpy as np

from svmviz.analysis.scoring.metrics import BALANCED_ACCURACY, default_metric
from svmviz.analysis.tuning.score_map import Cell, ScoreMap
from svmviz.analysis.tuning.search import Search
from svmviz.errors import InputError
from svmviz.numerals import show
from svmviz.scene.settings.threshold import threshold_of

_NO_MODEL = "No setting in the grid gives a model. Standardize the data, or choose another kernel."


def _sample_note(search: Search) -> str | None:
    used, whole = len(search.searched.training_rows), len(search.scene.training_rows)
    if used == whole:
        return None
    kind = "stratified" if search.scene.settings.classifies else "random"
    return f"Tuned on a {kind} sample of {used:,} of the {whole:,} training points."


def needs_class_weights(search: Search) -> bool:
    scene = search.scene
    weighted = scene.balanced or len({category.weight for category in scene.classes}) > 1
    uneven = default_metric(scene) is BALANCED_ACCURACY
    return scene.settings.kind.takes_weights and uneven and not weighted


def cautions(search: Search, scores: ScoreMap) -> list[str]:
    """What to know before trusting the best score."""
    sample = _sample_note(search)
    notes = [sample] if sample else []
    if scores.best:
        notes.append(
            f"The best of {len(scores.trials)} scores is optimistic, as it is partly luck. "
            "Judge the chosen model on test points."
        )
    if threshold_of(search.scene):
        notes.append(f"Every setting is scored at the threshold {show(search.scene.threshold)}.")
    if needs_class_weights(search):
        notes.append("The classes are uneven. Balanced class weights find more of a rare one.")
    return notes


def progress(search: Search, scores: ScoreMap) -> str:
    """How far the search has got, and its best setting so far."""
    best = f"Best: {scores.describe(scores.best)}." if scores.best else ""
    if scores.done.all():
        return best or _NO_MODEL
    state = "Cancelled" if search.cancelled else "Searching"
    return f"{state}: {np.count_nonzero(scores.done)} of {scores.done.size}. {best}"


def _best(scores: ScoreMap) -> Cell:
    if scores.best is None:
        raise InputError(_NO_MODEL)
    return scores.best


def as_json(search: Search) -> dict[str, Any]:
    scores = search.score_map()
    best = _best(scores)
    found = scores.setting_in(best) | {"score": float(scores.scores[best])}
    axes = {axis.name: list(axis.values) for axis in scores.grid.axes}
    return {
        "best": {"C": None, "gamma": None, **found},
        "metric": search.metric.name,
        "gamma": None,
        **axes,
        "scores": [
            [value if math.isfinite(value) else None for value in row]
            for row in scores.scores.tolist()
        ],
        "folds": search.fold_count,
        "points": len(search.searched.training_rows),
        "sampled": search.searched is not search.scene,
        "seed": search.scene.split.seed,
        "standardize": search.scene.scaling is not None,
    }


def _table(scores: ScoreMap) -> str:
    across, up = scores.grid.across, scores.grid.up
    corner = f"{up.symbol} \\ {across.symbol}" if up else across.symbol
    names = [show(gamma, 3) for gamma in up.values] if up else [""]
    rows = [[corner, *(show(value, 3) for value in across.values)]]
    for name, row in zip(reversed(names), np.flipud(scores.scores), strict=True):
        rows.append([name, *map(scores.metric.show, row)])
    width = max(len(cell) for row in rows for cell in row) + 2
    return "\n".join("".join(cell.rjust(width) for cell in row) for row in rows)


def as_text(search: Search) -> str:
    scores = search.score_map()
    method = f"{search.fold_count}-fold cross-validation"
    if search.scene.scaling:
        method += ", standardized"
    lines = [_table(scores), ""]
    tube = scores.grid.tube
    if tube:
        tried = ", ".join(map(show, tube.values))
        lines.append(f"Each cell has the best of {tube.symbol} = {tried}.")
    lines.append(f"Best by {method}: {scores.describe(_best(scores))}")
    return "\n".join([*lines, *cautions(search, scores)])
