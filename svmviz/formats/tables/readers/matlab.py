"""MATLAB's .mat files, versions 4 to 7."""

import inspect
import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from svmviz.errors import InputError
from svmviz.formats.tables.readers import matlab_checks
from svmviz.formats.tables.readers.content import Content, reporting_damage
from svmviz.formats.tables.readers.variables import tables_of
from svmviz.formats.tables.records import Cells, Records

# Version 4 has no signature. It starts with five 32-bit integers (a type code below 5,000, rows,
# columns, 0 or 1 for complex, and the name's length) in either byte order, and then a name.
_VERSION_4 = re.compile(
    rb"(?s)(?:..\0\0.{8}[\0\x01]\0\0\0.\0\0\0|\0\0...{8}\0\0\0[\0\x01]\0\0\0.)[A-Za-z]\w*\0"
)
# Later versions start with 124 bytes of free text, the version, and the byte order.
_VERSION_5 = re.compile(rb"(?s)MATLAB 5\.0 |.{124}(?:\0\x01IM|\x01\0MI)")
_VERSION_7_3 = re.compile(rb"(?s)MATLAB .{117}(?:\0\x02IM|\x02\0MI)|\x89HDF\r\n")


def matches(content: Content) -> bool:
    versions = (_VERSION_4, _VERSION_5, _VERSION_7_3)
    return any(version.match(content.data) for version in versions)


def _single_values(cells: Cells) -> Cells | None:
    """A cell array's strings and numbers, or None if some cell holds more than one."""
    values = np.full(cells.shape, None, object)
    for place, cell in np.ndenumerate(cells):
        if not isinstance(cell, np.ndarray) or cell.size > 1 or cell.dtype.kind not in "Ufiub":
            return None
        if cell.size == 1:
            values[place] = cell.item() if cell.dtype.kind == "U" else float(cell.item())
    return values


def _arrays_in(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """A variable's arrays. A struct's fields are named as in MATLAB, such as `data.X`."""
    if not isinstance(value, np.ndarray):
        if hasattr(value, "check_format"):  # Wrong indices in a sparse matrix would crash scipy.
            value.check_format(full_check=True)
        if hasattr(value, "toarray"):
            yield name, value
    elif value.dtype.names:
        for field in value.dtype.names:
            inner = value[field].item() if value.size == 1 else np.asarray(value[field])
            yield from _arrays_in(f"{name}.{field}", inner)
    elif value.dtype.kind == "O":
        values = _single_values(value)
        if values is not None:
            yield name, values
    elif value.dtype.kind == "U":
        yield name, np.char.rstrip(value)  # The rows of a character matrix are padded.
    else:
        yield name, value


def _load(data: bytes) -> dict[str, Any]:
    from scipy.io import loadmat  # Slow to import, and few files need it.

    # Either kind of sparse matrix will do. SciPy has had this choice since 1.15, and is changing
    # its default, so it is made wherever it exists.
    has_choice = "spmatrix" in inspect.signature(loadmat).parameters
    options = {"spmatrix": False} if has_choice else {}
    return dict(loadmat(io.BytesIO(data), **options))


def read(content: Content) -> dict[str, Records]:
    if _VERSION_7_3.match(content.data):
        raise InputError(
            "This is an HDF5 file, as MATLAB 7.3 writes. Save it again with the option -v7."
        )
    with reporting_damage("MATLAB file"):
        if not _VERSION_4.match(content.data):
            matlab_checks.check(content.data, content.allowance)
        loaded = _load(content.data)
        variables: dict[str, Any] = {}
        for name, value in loaded.items():
            if not name.startswith("__"):
                variables.update(_arrays_in(name, value))
        # MATLAB keeps the content of its objects here, in a form that it does not publish.
        has_objects = "__function_workspace__" in loaded
        tables = tables_of(variables) if variables or not has_objects else {}
    if has_objects and all(records.label is None for records in tables.values()):
        raise InputError(
            "The file holds a MATLAB table, string array or categorical array, which only MATLAB "
            "can read. Save a table with writetable, or convert the labels with cellstr."
        )
    return tables
