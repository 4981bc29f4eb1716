"""Writes a table in each format. A table is a dict of named columns, with the label last."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from datetime import datetime
from xml.sax.saxutils import escape

import numpy as np
import openpyxl
import scipy.io
import xlwt


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def rows_of(table):
    return [list(row) for row in zip(*table.values(), strict=True)]


def zipped(members):
    def save(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in members.items():
                archive.writestr(name, data)

    return saved(save)


def tarred(data):
    def save(file):
        with tarfile.open(fileobj=file, mode="w:gz") as archive:
            entry = tarfile.TarInfo("table")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))

    return saved(save)


def xlsx(table):
    book = openpyxl.Workbook()
    for row in [list(table), *rows_of(table)]:
        book.active.append(row)
    return saved(book.save)


def xls(table):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    date_style = xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm")
    for i, row in enumerate([list(table), *rows_of(table)]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell, *([date_style] if isinstance(cell, datetime) else []))
    return saved(book.save)


def ods_cell(cell, extra=""):
    if cell is None:
        return "<table:table-cell/>"
    if isinstance(cell, str):
        typed = 'office:value-type="string"'
    elif isinstance(cell, datetime):
        typed = f'office:value-type="date" office:date-value="{cell.isoformat()}"'
    else:
        typed = f'office:value-type="float" office:value="{cell!r}"'
    text = f"<text:p>{escape(str(cell))}</text:p>"
    return f"<table:table-cell {typed} {extra}>{text}</table:table-cell>"


def ods_of(rows):
    """Each row is its cells' XML."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": content,
        }
    )


def ods(table):
    return ods_of("".join(map(ods_cell, row)) for row in [list(table), *rows_of(table)])


def _arff_value(cell):
    if cell is None:
        return "?"
    if isinstance(cell, float):
        return repr(cell)
    return "'" + str(cell).replace("\\", "\\\\").replace("'", "\\'") + "'"


def arff(table, sparse=False):
    lines = ["% A comment", "@RELATION r"]
    for name, column in table.items():
        kind = "numeric"
        if isinstance(column[0], datetime):
            kind = 'date "yyyy-MM-dd HH:mm:ss"'
        elif isinstance(column[0], str):
            kind = "{" + ",".join(map(_arff_value, sorted(set(column)))) + "}"
        lines.append(f"@attribute {_arff_value(name)} {kind}")
    lines.append("@data")
    for row in rows_of(table):
        pairs = [f"{k} {_arff_value(cell)}" for k, cell in enumerate(row) if cell != 0]
        lines.append("{" + ", ".join(pairs) + "}" if sparse else ",".join(map(_arff_value, row)))
    return "\n".join(lines).encode()


def orange(table):
    types = [{float: "c", str: "d", datetime: "t"}[type(each[0])] for each in table.values()]
    roles = [""] * (len(table) - 1) + ["class"]
    rows = [list(table), types, roles, *rows_of(table)]
    lines = ("\t".join("?" if cell is None else str(cell) for cell in row) for row in rows)
    return "\n".join(lines).encode()


def _array(column):
    kind = {float: float, str: str, datetime: "datetime64[s]"}[type(column[0])]
    return np.array(column, kind)


def npz(table):
    return saved(lambda file: np.savez_compressed(file, **{k: _array(table[k]) for k in table}))


def npy(table):
    fields = np.rec.fromarrays([_array(column) for column in table.values()], names=list(table))
    return saved(lambda file: np.save(file, fields))


def mat_of(variables, **options):
    return saved(lambda file: scipy.io.savemat(file, variables, **options))


def mat(table, version="5", struct=False):
    *features, labels = table.values()
    variables = {
        "X": np.array(features, float).T,
        "y": np.array(labels, object if version == "5" else str),
    }
    return mat_of(
        {"data": variables} if struct else variables, format=version, do_compression=struct
    )


def libsvm(table):
    lines = []
    for *features, label in rows_of(table):
        pairs = [f"{k + 1}:{cell!r}" for k, cell in enumerate(features) if cell != 0]
        lines.append(" ".join([repr(label), *pairs]))
    return "\n".join(lines).encode()


WRITERS = {
    "xlsx": xlsx,
    "xls": xls,
    "ods": ods,
    "arff": arff,
    "sparse arff": lambda table: arff(table, sparse=True),
    "orange": orange,
    "npy": npy,
    "npz": npz,
    "mat": mat,
    "mat 4": lambda table: mat(table, "4"),
    "mat struct": lambda table: mat(table, struct=True),
    "libsvm": libsvm,
    "gz": lambda table: gzip.compress(arff(table)),
    "bz2": lambda table: bz2.compress(npy(table)),
    "xz": lambda table: lzma.compress(arff(table)),
    "zip": lambda table: zipped({"a/table.xlsx": xlsx(table), "__MACOSX/a/._table.xlsx": b"\0"}),
    "tar.gz": lambda table: tarred(arff(table)),
}
