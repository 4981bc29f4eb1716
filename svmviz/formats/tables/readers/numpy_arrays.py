"""NumPy's .npy and .npz files. Nothing is unpickled, as that would run code from the file."""

import io
import math

import numpy as np
from numpy.lib import format as npy

from svmviz.errors import InputError
from svmviz.formats.tables.readers import zip_archive
from svmviz.formats.tables.readers.content import Content, reporting_damage
from svmviz.formats.tables.readers.variables import tables_of
from svmviz.formats.tables.records import Cells, Records


def matches(content: Content) -> bool:
    names = zip_archive.member_names(content)
    is_npz = bool(names) and all(name.endswith(".npy") for name in names)
    return is_npz or content.data.startswith(npy.MAGIC_PREFIX)


def _load(data: bytes) -> Cells:
    """NumPy allocates the declared shape before it reads, so the header is checked first."""
    file = io.BytesIO(data)
    is_version_1 = npy.read_magic(file) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_version_1 else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.hasobject:
        raise InputError(
            "The file holds pickled Python objects, which are not safe to open. "
            "Save the arrays as numbers or text, for example with astype(float) or astype(str)."
        )
    if math.prod(shape) * max(dtype.itemsize, 1) > len(data):
        raise InputError("The NumPy file is cut short: it declares more values than it holds.")
    return npy.read_array(io.BytesIO(data), allow_pickle=False)


def read(content: Content) -> dict[str, Records]:
    files = zip_archive.read(content) if zip_archive.matches(content) else {"": content.data}
    variables = {}
    with reporting_damage("NumPy file"):
        for file_name, data in files.items():
            name = file_name.removesuffix(".npy")
            array = _load(data)
            if array.dtype.names is None:
                variables[name] = array
                continue
            for field in array.dtype.names:
                variables[f"{name}.{field}" if name else field] = np.asarray(array[field])
        return tables_of(variables)
