"""From named arrays, as MATLAB and NumPy save them, to tables."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from svmviz.errors import InputError
from svmviz.formats.tables.records import Cells, Records, check_size

# Each value is a NumPy array or a sparse one.
Variables = Mapping[str, Any]


def _cells(values: Cells) -> Cells:
    kind = values.dtype.kind
    if kind in "fiu":
        return values.astype(float)
    if kind == "M":
        return values.astype("datetime64[us]").astype(object)
    if kind == "S":
        return np.char.decode(values, "utf-8", "replace").astype(object)
    if kind == "U":  # Decoding refuses damaged characters, which NumPy would let through.
        values.astype(values.dtype.newbyteorder("<")).tobytes().decode("utf-32-le")
    if kind in "bUO":
        return values.astype(object)
    what = "complex numbers" if kind == "c" else f"values of the type {values.dtype}"
    raise InputError(f"The file holds {what}, which cannot be used.")


def _columns(array: Any) -> list[Cells]:
    """A sparse array is filled in only once its full size is known to be within the limits."""
    if _is_vector(array):
        array = array.reshape(-1, 1)
    check_size(*array.shape)
    dense = array.toarray() if sparse.issparse(array) else array
    return [_cells(column) for column in dense.T]


def _is_vector(array: Any) -> bool:
    return bool(array.ndim == 1 or min(array.shape) == 1)


def _records(columns: list[Cells], names: list[str], label: int | None = None) -> Records:
    check_size(len(columns[0]), len(columns))
    return Records(columns, names, np.arange(1, len(columns[0]) + 1), label, decimal=".")


def _short(name: str) -> str:
    """A field's name without that of its struct."""
    return name.rpartition(".")[2]


def _numbered(name: str, count: int) -> list[str]:
    if count == 1 or not name:
        return [_short(name)] * count
    return [f"{_short(name)}{k + 1}" for k in range(count)]


def _unlabelled(name: str, matrix: Any) -> Records:
    columns = _columns(matrix)
    records = _records(columns, _numbered(name, len(columns)))
    may_hold_header = matrix.dtype.kind in "OSU"
    return replace(records, names=None) if may_hold_header else records


def _labelled(variables: Variables, points_name: str, labels_name: str) -> Records:
    [labels] = _columns(variables[labels_name])
    points = variables[points_name]
    columns = _columns(points if points.shape[0] == len(labels) else points.T)
    names = [*_numbered(points_name, len(columns)), _short(labels_name)]
    return _records([*columns, labels], names, len(columns))


def _side_by_side(vectors: Variables) -> dict[str, Records]:
    """Vectors of one length are the columns of one table."""
    by_length: dict[int, list[str]] = {}
    for name, vector in vectors.items():
        by_length.setdefault(max(vector.shape), []).append(name)
    tables = {}
    for names in by_length.values():
        columns = [_columns(vectors[name])[0] for name in names]
        short_names = [_short(name) for name in names]
        is_x_and_y = [name.lower() for name in short_names] == ["x", "y"]
        tables[", ".join(names)] = _records(columns, short_names, 1 if is_x_and_y else None)
    return tables


def _listing(variables: Variables) -> str:
    shown = [f"{name} ({'×'.join(map(str, each.shape))})" for name, each in variables.items()]
    return ", ".join(each.strip() for each in shown) or "none"


def _x_and_y(variables: Variables, x: str, y: str) -> Records:
    if not _is_vector(variables[y]) or max(variables[y].shape) not in variables[x].shape:
        raise InputError(
            f"{y} must hold one label for each point of {x}. "
            f"The file's variables are: {_listing(variables)}."
        )
    records = _labelled(variables, x, y)
    others = [name for name in variables if name not in (x, y)]
    if not others:
        return records
    return replace(records, notes=[f"Read {x} and {y}, and left out {', '.join(others)}."])


def tables_of(variables: Variables) -> dict[str, Records]:
    """X with y if the file has them. Otherwise each matrix with each vector that fits it."""
    usable = {
        name: array
        for name, array in variables.items()
        if array.ndim in (1, 2) and min(array.shape) > 0 and max(array.shape) > 1
    }
    if not usable:
        raise InputError(
            "The file holds no matrix or vector. Save the points as X and their labels as y. "
            f"Its variables are: {_listing(variables)}."
        )
    vectors = {name: array for name, array in usable.items() if _is_vector(array)}
    matrices = [name for name in usable if name not in vectors]
    if not matrices:
        return _side_by_side(vectors)
    xs = [name for name in matrices if _short(name).lower() == "x"]
    ys = [name for name in usable if _short(name).lower() == "y"]
    if len(xs) == len(ys) == 1:
        return {"": _x_and_y(usable, xs[0], ys[0])}
    for axis in (0, 1):  # Points are usually rows, but some courses store them as columns.
        pairs = [
            (matrix, vector)
            for matrix in matrices
            for vector in vectors
            if usable[matrix].shape[axis] == max(usable[vector].shape)
        ]
        if pairs:
            return {", ".join(pair): _labelled(usable, *pair) for pair in pairs}
    return {name: _unlabelled(name, usable[name]) for name in matrices}
