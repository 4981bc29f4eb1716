"""A table of plain text, whose first row holds the titles, as Markdown, LaTeX or CSV."""

import csv
import io
import re

from svmviz.formats.exports.escaping import latex_text, markdown_name
from svmviz.formats.tables.spreadsheet import as_cell

_NUMBER = re.compile(r"-?[\d.]+(e[-+]?\d+)?")
_PLAIN = re.compile(r"[\w ,.()=−-]*")  # Markdown acts on none of these, but for the underscore.


def _markdown_cell(text: str) -> str:
    return text if _PLAIN.fullmatch(text) and "_" not in text else markdown_name(text)


def _markdown(rows: list[list[str]]) -> str:
    lines = ["| " + " | ".join(map(_markdown_cell, row)) + " |" for row in rows]
    lines.insert(1, "|" + " --- |" * len(rows[0]))
    return "\n".join(lines) + "\n"


def _latex(rows: list[list[str]]) -> str:
    lines = [" & ".join(map(latex_text, row)) + r" \\" for row in rows]
    lines.insert(1, r"\hline")
    return "\n".join([rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}", *lines, r"\end{tabular}", ""])


def _csv_cell(text: str) -> str:
    text = text.replace("−", "-")  # A spreadsheet knows only this minus.
    return text if _NUMBER.fullmatch(text) else as_cell(text)


def _csv(rows: list[list[str]]) -> str:
    written = io.StringIO()
    csv.writer(written, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return written.getvalue()


WRITERS = {"Markdown": _markdown, "LaTeX": _latex, "CSV": _csv}
