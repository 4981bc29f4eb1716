"""A scene's values as the caller's own types again."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from svmviz.arrays import Floats, Ints
from svmviz.notebook.frames import Origin, Original
from svmviz.scene.inputs.columns import SECONDS_PER_DAY, Column
from svmviz.scene.scene import Scene

_WHOLE = re.compile(r"[+-]?(0|[1-9][0-9]{0,17})")  # 007 is a name, and a longer one is no int64.
_DECIMAL = re.compile(r"[+-]?(0|[1-9][0-9]*)\.[0-9]+")
_TRUTHS = {"True": True, "False": False}


def _evident_value(word: str) -> Any:
    if _WHOLE.fullmatch(word):
        return int(word)
    return float(word) if _DECIMAL.fullmatch(word) else _TRUTHS.get(word, word)


def _values_of(words: Sequence[str], original: Original | None) -> list[Any]:
    """A word that the caller did not give becomes a number if the others are no text either."""
    known = original.values if original else {}
    values = [known.get(word, _evident_value(word)) for word in words]
    others = known.values() if known else values
    if any(isinstance(each, str) for each in others) or len(set(values)) < len(values):
        return [known.get(word, word) for word in words]
    return values


def class_values(scene: Scene, origin: Origin) -> Any:
    """An array of the labels, in the order of the scene's classes."""
    names = [category.name for category in scene.classes]
    values = _values_of(names, origin.columns.get(scene.label_name))
    return pd.Series(values).to_numpy()


def _with_dtype(series: Any, original: Original | None) -> Any:
    """In the caller's type, if that can hold what the user has made of the values."""
    if original is None or series.dtype == original.dtype:
        return series
    dtype = original.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        new = [each for each in series.dropna().unique() if each not in dtype.categories]
        return series.astype(pd.CategoricalDtype([*dtype.categories, *new], dtype.ordered))
    try:
        with np.errstate(all="ignore"):
            changed = series.astype(dtype)
    except (TypeError, ValueError, OverflowError):
        return series
    present = series.notna()
    is_whole = (changed[present] == series[present]).all() and changed[~present].isna().all()
    return changed if is_whole else series


def _picked(values: Any, places: Ints) -> Any:
    """A place of −1 gives a missing value."""
    return pd.Series(values).reindex(places).reset_index(drop=True)


def label_series(scene: Scene, keys: Ints, origin: Origin) -> Any:
    places = pd.Index([category.key for category in scene.classes]).get_indexer(keys)
    series = _picked(class_values(scene, origin), places)
    return _with_dtype(series, origin.columns.get(scene.label_name))


def column_series(column: Column, values: Floats, origin: Origin) -> Any:
    original = origin.columns.get(column.name)
    if column.has_words:
        places = np.nan_to_num(values, nan=-1).astype(np.int64)
        return _with_dtype(_picked(_values_of(column.words, original), places), original)
    if column.kind != "date":
        return _with_dtype(pd.Series(values), original)
    moments = pd.Series(np.rint(values * SECONDS_PER_DAY).astype("datetime64[s]"))
    zone = getattr(original.dtype, "tz", None) if original else None
    if zone is not None:
        moments = moments.dt.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
    return _with_dtype(moments, original)


def own_name(name: str, origin: Origin) -> Any:
    original = origin.columns.get(name)
    return name if original is None or original.name is None else original.name


def index_for(ids: Ints, origin: Origin) -> Any:
    """The caller's index, which goes on past its end for the points that were added."""
    index = origin.index
    if index is None:
        return pd.Index(ids)
    added = int(ids.max(initial=-1)) + 1 - len(index)
    if added > 0 and index.dtype.kind in "iu":
        index = index.append(pd.RangeIndex(added) + int(index.max()) + 1)
    elif added > 0:
        index = index.to_flat_index().append(pd.Index([f"new {k + 1}" for k in range(added)]))
    return index.take(ids)
