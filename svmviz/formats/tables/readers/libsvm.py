"""LIBSVM's text format: on each line a label, and then index:value pairs."""

import io
import re

import numpy as np

from svmviz.errors import InputError
from svmviz.formats.tables.readers.content import Content
from svmviz.formats.tables.records import Records, check_size

_NUMBER = r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"
_LINE = re.compile(rf"{_NUMBER}(?:\s+qid:\d+)?(?:\s+\d+:{_NUMBER})*")
_INDEX_ZERO = re.compile(r"\S+(?:\s+qid:\d+)?\s+0+:")
_SAMPLE_LINES = 30
# Of a very long line only so many cells are looked at, as the sample may cut off its end.
_SAMPLE_CELLS = 20


def _rows(text: str) -> dict[int, str]:
    """The lines that hold a point, without their comments, by line number."""
    lines = (line.partition("#")[0].strip() for line in text.split("\n"))
    return {number: line for number, line in enumerate(lines, 1) if line}


def matches(content: Content) -> bool:
    """A table with a column of times, such as 10:30, has a header or other cells beside them."""
    if ":" not in content.head:
        return False
    rows = list(_rows(content.head).values())[:_SAMPLE_LINES]
    starts = [" ".join(row.split()[:_SAMPLE_CELLS]) for row in rows]
    fitting = [start for start in starts if _LINE.fullmatch(start)]
    has_pairs = any(":" in start for start in fitting)
    return has_pairs and 2 * len(fitting) >= len(rows) and bool(re.match(_NUMBER, rows[0]))


def _mistake(rows: dict[int, str]) -> str:
    for number, row in rows.items():
        indices = [int(index) for index in re.findall(r"(\d{1,18}):", row)]
        if not _LINE.fullmatch(row) or indices != sorted(set(indices)):
            return f"Line {number} is not a label followed by index:value pairs in rising order."
    return "The file is not in LIBSVM format, or an index in it is too large."


def read(content: Content) -> dict[str, Records]:
    from sklearn.datasets import load_svmlight_file  # It takes a second to import.

    rows = _rows(content.text)
    check_size(len(rows))
    try:
        points, labels = load_svmlight_file(io.BytesIO("\n".join(rows.values()).encode()))
    except (ValueError, OverflowError) as error:
        raise InputError(_mistake(rows)) from error
    check_size(*points.shape)
    if any(row.startswith("+") for row in rows.values()):  # The class +1 keeps its sign.
        labels = np.array([row.split(None, 1)[0] for row in rows.values()], object)
    features = list(points.T.toarray())
    # A name holds the file's own index, so that it means the same feature in a second file.
    first_index = 0 if any(map(_INDEX_ZERO.match, rows.values())) else 1
    names = [f"feature {first_index + k}" for k in range(len(features))]
    lines = np.array(list(rows))
    columns, label = [*features, labels], len(features)
    return {"": Records(columns, [*names, "label"], lines, label, decimal=".", sparse=True)}
