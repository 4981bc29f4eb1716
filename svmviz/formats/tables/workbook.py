"""Excel workbooks. A sheet is turned into text, so that it reads exactly as its CSV would."""

import csv
import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook

from svmviz.errors import InputError
from svmviz.formats.disk import MAX_BYTES
from svmviz.formats.tables.by_line.layout import Layout
from svmviz.formats.tables.delimited import read_delimited
from svmviz.formats.tables.table import MAX_CELLS, Table, check_size
from svmviz.numerals import Mark, exact


def _check_size(data: bytes) -> None:
    """Before anything is unpacked whole. The reader allocates a sheet's full rectangle."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise InputError(
                f"The workbook unpacks to more than the limit of {MAX_BYTES // 1_000_000} MB."
            )
        for name in archive.namelist():
            if re.search(r"worksheets/[^/]+\.xml$", name):
                with archive.open(name) as sheet:
                    corner = re.search(
                        rb'<dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', sheet.read(4096)
                    )
                if corner:
                    columns = sum(
                        (letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1])
                    )
                    if int(corner[2]) * columns > MAX_CELLS:
                        check_size(int(corner[2]), columns)


def _number(value: float) -> str:
    """2.125 is written 2.1250, as beside decimal commas it would pass for thousands."""
    text = exact(value)
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _as_text(rows: list[list[object]]) -> str:
    out = io.StringIO()
    cells = (
        [_number(cell) if isinstance(cell, float) else " ".join(str(cell).split()) for cell in row]
        for row in rows
    )
    csv.writer(out, delimiter="\t", lineterminator="\n").writerows(cells)
    return out.getvalue()


def read_workbook(data: bytes, decimal: Mark | None) -> dict[str, Table]:
    """Each sheet that holds a table."""
    tables, errors = {}, []
    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            check_size(sheet.height - 100)  # Titles and blank rows do not count.
            try:
                text = _as_text(sheet.to_python(skip_empty_area=False))  # type: ignore[arg-type]
                tables[name] = read_delimited(text, decimal, Layout("\t"))
            except InputError as error:
                errors.append((sheet.height, f"Sheet {name}: {error}"))
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        RuntimeError,
    ) as error:
        raise InputError("The file is not a workbook, or is damaged.") from error
    # A sheet of notes is passed over, but not the main sheet because of a mistake in it.
    if errors and (not tables or max(errors)[0] > max(map(len, tables.values())) + 20):
        raise InputError(max(errors)[1])
    if not tables:
        raise InputError("The workbook has no sheets.")
    return tables
