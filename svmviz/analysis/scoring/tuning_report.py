"""What `svmviz tune` prints."""

import math
from typing import Any

from svmviz.analysis.scoring.tuning import Search
from svmviz.errors import InputError
from svmviz.numerals import show
from svmviz.svm.parameters import PARAMETERS


def _best(search: Search) -> tuple[int, int]:
    if search.best is None:
        raise InputError(
            "No setting in the grid gives a model. Standardize the data, or choose another kernel."
        )
    return search.best


def as_json(search: Search) -> dict[str, Any]:
    best = _best(search)
    found = search.settings_at(*best) | {"score": float(search.scores[best])}
    return {
        "best": {"C": None, "gamma": None, **found},
        search.parameter: search.values,
        "gamma": search.gammas if len(search.gammas) > 1 else None,
        "scores": [
            [value if math.isfinite(value) else None for value in row]
            for row in search.scores.tolist()
        ],
        "folds": len(search.folds),
        "seed": search.scene.split.seed,
        "standardize": search.scene.scaling is not None,
    }


def as_text(search: Search) -> str:
    symbol, several = PARAMETERS[search.parameter].symbol, len(search.gammas) > 1
    rows = [[f"γ \\ {symbol}" if several else symbol, *(show(value, 3) for value in search.values)]]
    for gamma, scores in zip(search.gammas[::-1], search.scores[::-1], strict=True):
        rows.append([show(gamma, 3) if several else "", *map(search.shown, scores)])
    table = "\n".join(" " + "".join(f"{cell:>8}" for cell in row) for row in rows)
    method = f"{len(search.folds)}-fold cross-validation"
    if search.scene.scaling:
        method += ", standardized"
    return f"{table}\n\nBest by {method}: {search.describe(*_best(search))}"
