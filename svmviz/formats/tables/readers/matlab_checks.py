"""Checks on a MATLAB file of version 5 to 7, made before scipy reads it.

scipy trusts the sizes and type codes in the file: it allocates whatever is declared, and a wrong
type code can crash the process. The file is a tree of elements, each with a type and a size.
"""

import math
import struct
import zlib
from collections.abc import Iterator

from svmviz.formats.tables.readers.content import Allowance

_HEADER_BYTES = 128
_TAG_BYTES = 8

# The types of element
_MATRIX = 14
_COMPRESSED = 15
_PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}

# The classes of matrix
_CELL = 1
_SPARSE = 5
_CLASSES_OF_VALUES = range(4, 16)  # characters, sparse, and the kinds of number
_OPAQUE = 17  # has no shape

_COMPLEX_FLAG = 0x800


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    place = 0
    while place + _TAG_BYTES <= len(data):
        kind, size = struct.unpack_from(order + "II", data, place)
        if kind >> 16:  # A small element keeps its size, its type and its data within the tag.
            kind, size = kind & 0xFFFF, kind >> 16
            start = place + 4
            place += _TAG_BYTES
        else:
            start = place + _TAG_BYTES
            padding = 0 if kind == _COMPRESSED else -size % 8
            place = start + size + padding
        if start + size > len(data):
            raise ValueError("An element is longer than what holds it.")
        yield kind, data[start : start + size]


def _check_matrix(data: memoryview, order: str) -> None:
    if not data:
        return
    parts = list(_elements(data, order))
    [flags] = struct.unpack_from(order + "I", parts[0][1])
    matrix_class = flags & 0xFF
    if matrix_class in _CLASSES_OF_VALUES:
        # Flags, shape, name and values. A sparse matrix also has two lists of indices.
        expected = 6 if matrix_class == _SPARSE else 4
        if flags & _COMPLEX_FLAG:
            expected += 1
        if len(parts) != expected or any(kind == _MATRIX for kind, _ in parts):
            raise ValueError("A matrix does not have the parts of its class.")
    if matrix_class not in (_SPARSE, _OPAQUE):
        shape = [length for (length,) in struct.iter_unpack(order + "i", parts[1][1])]
        room = len(parts) if matrix_class == _CELL else len(data)
        if not shape or min(shape) < 0 or math.prod(shape) > room:
            raise ValueError("A matrix declares more values than it holds.")
    for kind, part in parts:
        if kind == _MATRIX:
            _check_matrix(part, order)
        elif kind not in _PLAIN_TYPES:
            raise ValueError("An element has an unknown type.")


def check(data: bytes, allowance: Allowance) -> None:
    """Raises ValueError if the file is damaged, and InputError if it unpacks to too much."""
    order = "<" if data[_HEADER_BYTES - 2 : _HEADER_BYTES] == b"IM" else ">"
    for kind, variable in _elements(memoryview(data)[_HEADER_BYTES:], order):
        if kind != _COMPRESSED:
            _check_matrix(variable, order)
            continue
        unpacked = zlib.decompressobj().decompress(variable, allowance.left + 1)
        allowance.spend(len(unpacked))
        for _, matrix in _elements(memoryview(unpacked), order):
            _check_matrix(matrix, order)
