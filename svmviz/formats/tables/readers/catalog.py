"""The list of file formats. A file's content decides its format, not its name."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Protocol

from svmviz.errors import InputError
from svmviz.formats.tables import cells
from svmviz.formats.tables.readers import (
    arff,
    compressed,
    libsvm,
    matlab,
    numpy_arrays,
    orange,
    tar_archive,
    workbook,
    zip_archive,
)
from svmviz.formats.tables.readers.content import Content, LimitError
from svmviz.formats.tables.records import Records
from svmviz.formats.tables.text import delimited
from svmviz.scene.inputs.encoding import MAX_CELLS


class Format(Protocol):
    def matches(self, content: Content) -> bool: ...

    def read(self, content: Content) -> Mapping[str, Records | bytes]:
        """The file's parts by name. Bytes are a packed file, whose format is found in turn."""


# The first that matches reads the file. If none does, it is read as delimited text.
FORMATS: tuple[Format, ...] = (
    compressed,
    workbook,
    numpy_arrays,
    zip_archive,
    tar_archive,
    matlab,
    arff,
    orange,
    libsvm,
)

# Enough for a compressed file in a .tar.gz. It stops an archive that contains itself.
_MAX_DEPTH = 3
# How many cells of a column are looked at to tell a table from a page of notes
_SAMPLE_CELLS = 200
_TABLE_SUFFIX = re.compile(r"(?i)\.(csv|tsv|tab|data?|arff|libsvm|xls[xb]?|ods|mat|np[yz])$")


TextReader = Callable[[bytes, str | None], Records]


def read_records(
    data: bytes, encoding: str | None = None, read_text: TextReader = delimited.read
) -> dict[str, Records]:
    """A file's tables by sheet, set of variables or archive member. A lone one is named ""."""
    tables = _read(Content(data, encoding), read_text, depth=0)
    if len(tables) > 1:
        tables = {name: each for name, each in tables.items() if _has_numbers(each)} or tables
    if len(tables) == 1:
        return {"": next(iter(tables.values()))}
    return tables


def _has_numbers(records: Records) -> bool:
    """Whether some column holds two numbers, which a sheet of notes or a README does not."""
    for column in records.columns:
        texts = map(cells.written, column[:_SAMPLE_CELLS])
        if sum(map(cells.is_number, texts)) >= 2:
            return True
    return False


def _read(content: Content, read_text: TextReader, depth: int) -> dict[str, Records]:
    if depth > _MAX_DEPTH:
        raise LimitError("The file is packed too many times over. Unpack it first.")
    reader = next((each for each in FORMATS if each.matches(content)), None)
    if reader is None:
        return {"": read_text(content.data, content.encoding)}
    tables = {}
    failures = []
    for name, part in reader.read(content).items():
        if isinstance(part, Records):
            tables[name] = part
            continue
        try:
            inner = _read(replace(content, data=part), read_text, depth + 1)
        except LimitError:
            raise
        except InputError as error:
            message = f"{name}: {error}" if name else str(error)
            # A README or a picture is passed over, but not a table with a mistake in it.
            if _TABLE_SUFFIX.search(name):
                raise InputError(message) from error
            failures.append((len(part), message))
            continue
        for inner_name, records in inner.items():
            path = [name, inner_name] if len(inner) > 1 else [name]
            tables[": ".join(filter(None, path))] = records
        _check_total_size(tables)
    if not tables:
        raise InputError(max(failures)[1] if failures else "The archive is empty.")
    if not any(len(records.lines) for records in tables.values()):
        raise InputError("The file has no rows of data.")
    return tables


def _check_total_size(tables: dict[str, Records]) -> None:
    if sum(len(each.lines) * len(each.columns) for each in tables.values()) > MAX_CELLS:
        raise LimitError(f"The archive's tables have more than the limit of {MAX_CELLS:,} cells.")
