"""Arrays and DataFrames as the records of a table, and what is needed to give them back."""

import unicodedata
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from svmviz.errors import InputError
from svmviz.formats.tables import cells
from svmviz.formats.tables.records import Cells, Kind, Records, check_size

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")  # pandas' names


@dataclass(frozen=True, eq=False)
class Original:
    """What a scene does not keep of one of the caller's columns."""

    name: Hashable
    dtype: Any
    values: dict[str, Any] = field(default_factory=dict)  # by the word that stands for each


@dataclass(frozen=True, eq=False)
class Origin:
    """The form in which the caller gave the data."""

    columns: dict[str, Original] = field(default_factory=dict)  # by their names in the scene
    index: Any = None  # a DataFrame's
    is_array: bool = False


@dataclass(frozen=True, eq=False)
class Converted:
    name: str
    cells: Cells
    original: Original
    kind: Kind | None = None  # None lets the words decide between a category and free text.


def as_frame(X: Any) -> tuple[Any, bool]:
    """X as a pandas DataFrame, and whether it came with names for its columns."""
    if isinstance(X, pd.Series):
        X = X.to_frame() if X.name is not None else X.to_numpy()
    if hasattr(X, "columns") and not isinstance(X, pd.DataFrame):  # such as that of Polars
        X = pd.DataFrame({name: np.asarray(X[name]) for name in X.columns})
    if isinstance(X, pd.DataFrame):
        check_size(*X.shape)
        return X, True
    if hasattr(X, "toarray"):  # A sparse matrix may be far too large to fill in.
        check_size(*X.shape)
        X = X.toarray()
    if np.ma.isMaskedArray(X):
        X = np.ma.filled(X.astype(float), np.nan)
    # As objects, the numbers in a list stay numbers beside a word.
    array = np.asarray(X, None if hasattr(X, "dtype") else object)
    if array.ndim == 1 and not any(map(np.ndim, array[:1])):
        array = array[:, None]
    if array.ndim != 2:
        raise InputError(
            "X needs a row for each point, all of the same length. "
            f"This {type(X).__name__} has the shape {array.shape}."
        )
    check_size(*array.shape)
    names = [f"x{place + 1}" for place in range(array.shape[1])]
    return pd.DataFrame(array, columns=names, copy=False).infer_objects(), False


def as_series(y: Any, frame: Any) -> Any:
    """Its values go with the frame's rows by position, as in scikit-learn."""
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if not isinstance(y, pd.Series):
        values = y if isinstance(y, pd.Categorical) else np.asarray(y, getattr(y, "dtype", object))
        if values.ndim == 2 and values.shape[1] == 1:
            values = values[:, 0]
        if values.ndim != 1:
            raise InputError(f"y needs one value for each row, and has the shape {values.shape}.")
        y = pd.Series(values).infer_objects()
    if len(y) != len(frame):
        raise InputError(f"X has {len(frame):,} rows, but y has {len(y):,}.")
    return y


def word_for(value: object) -> str:
    return unicodedata.normalize("NFC", cells.written(value))


def _as_words(name: str, series: Any, kind: Kind | None) -> Converted:
    try:
        codes, found = pd.factorize(series, sort=True)
    except TypeError as error:
        raise InputError(f"{name} holds values that are neither numbers nor words.") from error
    words, values = [], dict[str, Any]()
    for value in found.tolist():
        word = word_for(value)
        if word in values:
            raise InputError(f"{name} holds both {values[word]!r} and {value!r}, which read alike.")
        words.append(word)
        if word:
            values[word] = value
    texts = np.array([*words, None], object)[codes]  # The code of a missing value is −1.
    return Converted(name, texts, Original(series.name, series.dtype, values), kind)


def converted(name: str, series: Any, is_label: bool = False) -> Converted:
    """The column's type is the caller's. Nothing is guessed from its text, as it is for a file."""
    dtype = series.dtype
    original = Original(series.name, dtype)
    if dtype.kind == "c":
        raise InputError(f"{name} holds complex numbers.")
    if is_label or dtype.kind == "b" or isinstance(dtype, pd.CategoricalDtype):
        return _as_words(name, series, "category")
    if dtype.kind in "iuf" or pd.api.types.infer_dtype(series) in _NUMBERS:
        return Converted(name, series.to_numpy(float, na_value=np.nan), original, "number")
    if dtype.kind == "M":
        moments = series.dt.tz_localize(None).dt.round("s").to_numpy("datetime64[s]")
        return Converted(name, moments.astype(object), original, "date")
    if dtype.kind == "m":
        raise InputError(f"{name} holds durations. Give them as numbers, such as seconds.")
    return _as_words(name, series, None)


def columns_of(frame: Any, label: Hashable = None) -> list[Converted]:
    """`label` names the column that holds the classes, if one does."""
    if not frame.size:
        raise InputError(f"X holds no data. Its shape is {frame.shape}.")
    names = [word_for(name) or f"column {k + 1}" for k, name in enumerate(frame.columns)]
    repeated = pd.Index(names).duplicated()
    if repeated.any():
        raise InputError(f"Several columns are called {names[repeated.argmax()]}.")
    return [
        converted(name, series, is_label=label is not None and name == word_for(label))
        for name, (_, series) in zip(names, frame.items(), strict=True)
    ]


def as_records(columns: list[Converted], label: int | None = None) -> Records:
    return Records(
        [column.cells for column in columns],
        [column.name for column in columns],
        np.arange(len(columns[0].cells)) + 1,
        label,
        kinds={k: column.kind for k, column in enumerate(columns) if column.kind},
        orders={k: tuple(column.original.values) for k, column in enumerate(columns)},
        decimal=".",
    )
