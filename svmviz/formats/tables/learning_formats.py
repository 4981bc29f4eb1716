"""The formats of machine-learning tools: LIBSVM, ARFF and MATLAB."""

import io
import re
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.errors import InputError
from svmviz.formats.tables.by_line.layout import Layout
from svmviz.formats.tables.delimited import read_delimited
from svmviz.formats.tables.table import Column, Table, check_size

_NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
_LIBSVM_LINE = re.compile(rf"\s*{_NUMBER}(?:\s+qid:\d+)?(?:\s+\d+:{_NUMBER})*\s*")
_ATTRIBUTE = re.compile(r"""(?im)^\s*@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))\s*(\{)?""")


def is_libsvm(text: str) -> bool:
    lines = [line.partition("#")[0] for line in text[:100_000].split("\n")[:30]]
    return any(
        re.match(rf"\s*{_NUMBER}\s+(qid:\d+\s+)?\d+:{_NUMBER}(\s|$)", line) for line in lines
    )


def read_libsvm(text: str) -> Table:
    from sklearn.datasets import load_svmlight_file  # A second to import.

    lines = [line.partition("#")[0] for line in text.split("\n")]
    numbers = np.array([k + 1 for k, line in enumerate(lines) if line.strip()])
    check_size(len(numbers))
    try:
        x, y = load_svmlight_file(io.BytesIO(text.encode()))
    except (ValueError, OverflowError) as error:
        for number in numbers:
            line = lines[number - 1]
            indices = [int(index) for index in re.findall(r"(\d{1,18}):", line)]
            if not _LIBSVM_LINE.fullmatch(line) or indices != sorted(set(indices)):
                raise InputError(
                    f"Line {number} is not a label followed by index:value pairs in rising order."
                ) from error
        raise InputError(f"The file is not in LIBSVM format: {error}.") from error
    check_size(*x.shape)
    columns = [Column(f"feature {k + 1}", values) for k, values in enumerate(x.T.toarray())]
    signed = {1.0: "+1"} if re.search(r"(?m)^\s*\+1\s", text[:100_000]) else {}
    return Table((*columns, Column("label", y, spellings=signed)), numbers, len(columns))


def is_arff(text: str) -> bool:
    head = text[:200_000]
    return "@" in head and bool(_ATTRIBUTE.search(head))


def read_arff(text: str) -> Table:
    """scipy's reader refuses the @inputs and ranges of KEEL's files; the rows are plain CSV."""
    data = re.search(r"(?im)^\s*@data\b.*\n?", text)
    if not data:
        raise InputError("The ARFF file has no @data line.")
    attributes = _ATTRIBUTE.findall(text[: data.start()])
    names = ["".join(found[:3]) for found in attributes]
    first_line = text.count("\n", 0, data.end()) + 1
    body = re.sub(r"(?m)^[ \t]*%.*", "", text[data.end() :])
    if re.match(r"\s*\{", body):
        raise InputError("Sparse ARFF is not supported. Save the data as plain ARFF or as CSV.")
    body = re.sub(r"""(?m)(^|,)\s*'([^'"\n]*)'""", r'\1"\2"', body) if '"' in body else body
    delimiter = "," if "," in body[:10_000] else " "
    table = read_delimited(
        body, ".", Layout(delimiter, '"' if '"' in body else "'"), names, first_line
    )
    output = re.search(r"(?im)^\s*@outputs?\s+(\S+)", text[: data.start()])
    label = None
    if output and output[1] in names:
        label = names.index(output[1])
    elif attributes and attributes[-1][3]:  # The last attribute lists its values.
        label = len(names) - 1
    return replace(table, label=label if label is not None and label < len(table.columns) else None)


def _pick_variables(shapes: dict[str, tuple[int, ...]]) -> tuple[str, str | None]:
    matrices = [name for name, shape in shapes.items() if min(shape) > 1]
    vectors = [name for name, shape in shapes.items() if min(shape) == 1 and max(shape) > 1]
    pairs = [(x, y) for x in matrices for y in vectors if max(shapes[y]) in shapes[x]]
    usual = [
        (x, y)
        for x in shapes
        for y in vectors
        if (x.lower(), y.lower()) == ("x", "y") and max(shapes[y]) in shapes[x]
    ]
    if len(usual or pairs) == 1:
        return (usual or pairs)[0]
    if not pairs and len(matrices) == 1:
        return matrices[0], None
    listing = ", ".join(f"{name} ({'×'.join(map(str, shape))})" for name, shape in shapes.items())
    raise InputError(
        "Save the points as X and their labels as y. "
        f"The file's numeric variables are: {listing or 'none'}."
    )


def read_matlab(data: bytes) -> Table:
    from scipy import io as matlab
    from scipy import sparse

    def call(reader: Any, **options: Any) -> Any:
        try:
            return reader(io.BytesIO(data), **options)
        except NotImplementedError as error:
            raise InputError(
                "This is a MATLAB 7.3 file. Save it again with the option -v7."
            ) from error
        except Exception as error:  # scipy raises a dozen kinds on a damaged file.
            raise InputError("The MATLAB file is damaged.") from error

    kinds = ("double", "single", "int", "uint", "logical", "sparse")
    shapes = {
        name: shape
        for name, shape, kind in call(matlab.whosmat)
        if len(shape) == 2 and kind.startswith(kinds)
    }
    x_name, y_name = _pick_variables(shapes)
    rows = max(shapes[y_name or x_name])
    check_size(rows, int(np.prod(shapes[x_name])) // rows)
    loaded = call(matlab.loadmat, variable_names=[x_name, y_name or x_name], spmatrix=False)
    arrays = [
        loaded[name].toarray() if sparse.issparse(loaded[name]) else loaded[name]
        for name in (x_name, y_name or x_name)
    ]
    if any(map(np.iscomplexobj, arrays)):
        raise InputError("The MATLAB file holds complex numbers.")
    x = np.array(arrays[0].T if len(arrays[0]) == rows else arrays[0], float, order="C")
    columns = [Column(f"{x_name}{k + 1}", values) for k, values in enumerate(x)]
    if y_name is None:
        return Table(tuple(columns), np.arange(1, rows + 1))
    return Table(
        (*columns, Column(y_name, arrays[1].astype(float).ravel())),
        np.arange(1, rows + 1),
        len(columns),
    )
