"""Workbooks: Excel's .xlsx, .xlsb and .xls, and OpenDocument's .ods."""

import io
import re
from datetime import date, datetime, time, timedelta
from xml.etree import ElementTree

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from svmviz.errors import InputError
from svmviz.formats.tables.readers import zip_archive
from svmviz.formats.tables.readers.content import Content, reporting_damage
from svmviz.formats.tables.records import Records, check_size
from svmviz.scene.inputs.encoding import MAX_CELLS

_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ODS_CELLS = "content.xml"
_MAIN_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", _ODS_CELLS}
_FILLED_XLSX_CELL = re.compile(rb'<(?:\w+:)?c (?:[^>]* )?r="([A-Z]{1,3})(\d{1,10})"[^>/]*>')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# Titles and blank rows do not count towards the limit on rows.
_TITLE_ROWS = 100

# The first and the last cell of a merged range, each as a row and a column from 0
Merge = tuple[tuple[int, int], tuple[int, int]]


def matches(content: Content) -> bool:
    is_zipped_workbook = not _MAIN_MEMBERS.isdisjoint(zip_archive.member_names(content))
    return is_zipped_workbook or content.data.startswith(_XLS_SIGNATURE)


def _check_extent(rows: int, columns: int) -> None:
    """calamine allocates a sheet's whole rectangle, however few of its cells are filled."""
    if rows * columns > MAX_CELLS:
        check_size(rows, columns)


def _check_xlsx_sheet(xml: bytes) -> None:
    rows = 0
    column_names = set()
    for cell in _FILLED_XLSX_CELL.finditer(xml):
        column_names.add(cell[1])
        rows = max(rows, int(cell[2]))
    columns = 0
    for letter in max(column_names, key=lambda name: (len(name), name), default=b""):
        columns = 26 * columns + letter - ord("A") + 1
    _check_extent(rows, columns)


def _ods_merges(xml: bytes) -> dict[str, list[Merge]]:
    """By sheet. calamine does not report them for this format. Also checks each sheet's extent."""
    by_sheet = {}
    merges: list[Merge] = []
    row = width = 0
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag == _ODS + "table":
            by_sheet[element.get(_ODS + "name", "")] = merges
            merges = []
            row = width = 0
        elif element.tag == _ODS + "table-row":
            row_count = int(element.get(_ODS + "number-rows-repeated", 1))
            column = 0
            for cell in element:
                span = int(cell.get(_ODS + "number-rows-spanned", 1))
                if span > 1:
                    merges.append(((row, column), (row + span - 1, column)))
                column += int(cell.get(_ODS + "number-columns-repeated", 1))
                if any(key.endswith("value-type") for key in cell.attrib):
                    width = max(width, column)
                    _check_extent(row + row_count, width)
            row += row_count
            element.clear()
    return by_sheet


def _cell(value: object) -> object:
    """calamine gives an empty string for an empty cell, and for an error such as #DIV/0!."""
    if isinstance(value, str):
        return " ".join(value.split()) or None
    if isinstance(value, bool | float | datetime):
        return value
    if isinstance(value, int):
        return float(value)
    if isinstance(value, date):
        return datetime.combine(value, time())
    if isinstance(value, time | timedelta):
        return str(value)
    return None


def _records(sheet: CalamineSheet, merges: list[Merge]) -> Records | None:
    if sheet.start is None:
        return None
    check_size(sheet.height - _TITLE_ROWS, sheet.width)
    top, left = sheet.start
    grid = np.array([[_cell(value) for value in row] for row in sheet.to_python()], object)
    for (first_row, column), (last_row, _) in merges:
        if 0 <= first_row - top < sheet.height and 0 <= column - left < sheet.width:
            cells = grid[first_row - top : last_row - top + 1, column - left]
            cells[1:] = cells[0]
    return Records(list(grid.T), None, top + 1 + np.arange(len(grid)))


def read(content: Content) -> dict[str, Records]:
    """Each visible sheet that is not empty."""
    members = zip_archive.read(content) if zip_archive.matches(content) else {}
    sheets = {}
    with reporting_damage("workbook"):
        for name, xml in members.items():
            if "worksheets/" in name:
                _check_xlsx_sheet(xml)
        is_ods = _ODS_CELLS in members
        ods_merges = _ods_merges(members[_ODS_CELLS]) if is_ods else {}
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(content.data))
        except PasswordError as error:
            raise InputError("The workbook has a password. Save a copy without one.") from error
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
            merges = ods_merges.get(about.name, []) if is_ods else sheet.merged_cell_ranges
            records = _records(sheet, merges)
            if records is not None:
                sheets[about.name] = records
    if not sheets:
        raise InputError("The workbook's visible sheets are empty.")
    return sheets
