"""From a file's content and the options on how to read it, to one table of typed columns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.options import Options
from svmviz.formats.tables.columns.typed import (
    TypedTable,
    looks_transposed,
    transposed,
    typed_table,
)
from svmviz.formats.tables.readers import matlab, numpy_arrays, workbook
from svmviz.formats.tables.readers.catalog import TextReader, read_records
from svmviz.formats.tables.readers.content import Content
from svmviz.formats.tables.readers.labels import with_labels
from svmviz.formats.tables.records import Records
from svmviz.formats.tables.text import delimited


@dataclass(frozen=True, eq=False)
class Loaded:
    sheets: tuple[str, ...]  # those that hold a table. A file without sheets has one, called ""
    sheet: str
    records: Records
    table: TypedTable
    seems_turned: bool  # Its rows look like features, and its columns like points.


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Where two files are read, an error says which it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


def takes_encoding(content: bytes | str) -> bool:
    """Pasted text is decoded already, and a binary format states its own encoding."""
    if isinstance(content, str):
        return False
    return not any(each.matches(Content(content)) for each in (workbook, matlab, numpy_arrays))


def _sheets(
    content: bytes | str, encoding: str | None, read_text: TextReader
) -> dict[str, Records]:
    if isinstance(content, str):
        return {"": delimited.read_text(content)}
    return read_records(content, encoding, read_text)


def _sheet_name(sheets: dict[str, Records], wanted: str | None) -> str:
    if wanted is None:
        return next(iter(sheets))
    if "" in sheets:
        raise InputError("--sheet applies only to a file with sheets, such as a workbook.")
    if wanted not in sheets:
        raise InputError(f"No sheet called {wanted} holds a table. These do: {', '.join(sheets)}.")
    return wanted


def load_table(
    content: bytes | str, options: Options, read_text: TextReader = delimited.read
) -> Loaded:
    """`content` is a file's bytes, or pasted text. Of several sheets the first is the default."""
    if options.encoding is not None and not takes_encoding(content):
        raise InputError("--encoding applies only to a text file.")
    sheets = _sheets(content, options.encoding, read_text)
    sheet = _sheet_name(sheets, options.sheet)
    records = sheets[sheet]
    seems_turned = not options.transpose and looks_transposed(records)
    if options.transpose:
        records = transposed(records)
    table = typed_table(records, options.decimal, options.date_order)
    if options.labels is not None:
        with naming(options.labels):
            table = with_labels(table, disk.read_bytes(options.labels), options.encoding)
    return Loaded(tuple(sheets), sheet, records, table, seems_turned)


def load_second_file(
    path: Path, options: Options, read_text: TextReader = delimited.read
) -> Loaded:
    """A file that goes with the source, such as its test set, and is written in the same way."""
    options = replace(options, sheet=None, labels=None)
    loaded = load_table(disk.read_bytes(path), options, read_text)
    if len(loaded.sheets) > 1:
        raise InputError(f"Several sheets hold a table, not one: {', '.join(loaded.sheets)}.")
    return loaded
