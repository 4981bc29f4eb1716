"""From a file's bytes to its tables. The content decides the format, not the name."""

import io

import chardet

from svmviz.errors import InputError
from svmviz.formats.tables import learning_formats
from svmviz.formats.tables.delimited import read_delimited
from svmviz.formats.tables.table import Table, check_size
from svmviz.formats.tables.workbook import read_workbook
from svmviz.numerals import Mark


def read_text(text: str, decimal: Mark | None = None) -> Table:
    text = io.IncrementalNewlineDecoder(None, True).decode(text, True)
    text = text.replace("\0", "") if "\0" in text else text
    if not text or text.isspace():
        raise InputError("The file is empty.")
    if len(text) > 10_000_000:
        # Refuse early what would be slow, even if every other line is blank.
        check_size(text.count("\n") // 2 - 100)
    if learning_formats.is_arff(text):
        return learning_formats.read_arff(text)
    if learning_formats.is_libsvm(text):
        return learning_formats.read_libsvm(text)
    return read_delimited(text, decimal)


def read_tables(data: bytes, decimal: Mark | None = None) -> dict[str, Table]:
    """By sheet name, which is empty for all but a workbook."""
    if data.startswith(b"PK\x03\x04"):
        return read_workbook(data, decimal)
    if data.startswith(b"MATLAB "):
        return {"": learning_formats.read_matlab(data)}
    evidence = 100_000 if data.isascii() else len(data)  # The first accent may be on the last line.
    encoding = chardet.detect(data, max_bytes=evidence, prefer_superset=False)["encoding"]
    if encoding is None:
        raise InputError("The file is not text, an .xlsx workbook or a MATLAB file.")
    return {"": read_text(data.decode(encoding, "replace"), decimal)}
