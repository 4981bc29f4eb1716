"""New rows with the model's answers, as CSV."""

import re
from dataclasses import dataclass, replace

import numpy as np

from svmviz.analysis.fit import Fit
from svmviz.analysis.prediction import Prediction, predict
from svmviz.arrays import Floats
from svmviz.formats.tables.cells import is_number
from svmviz.formats.tables.new_rows import NewRows
from svmviz.formats.tables.spreadsheet import as_cell
from svmviz.numerals import counted

# Most rows hold only such cells, and are written without a look at each cell.
_PLAIN_CELL = r"(?:-?[0-9.]++|\w[\w .:/+-]*+|)"
_PLAIN_ROW = re.compile(rf"{_PLAIN_CELL}(?:,{_PLAIN_CELL})*+")
# A spreadsheet may split at a semicolon or a tab, whatever our delimiter is.
_NEEDS_QUOTES = re.compile(r'[,;\t"\r\n]')


@dataclass(frozen=True)
class PredictedTable:
    text: str
    answered: int  # rows
    notes: tuple[str, ...]  # sentences for the user

    @property
    def file_content(self) -> bytes:
        """Excel misreads anything but ASCII unless the file starts with a byte-order mark."""
        return self.text.encode("ascii" if self.text.isascii() else "utf-8-sig", "replace")


def _cell(text: str) -> str:
    """As it was written, unless a spreadsheet would run it as a formula."""
    guarded = as_cell(text)
    if guarded != text and not is_number(text.strip()):
        text = guarded
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _line(row: list[str]) -> str:
    joined = ",".join(row)
    if joined.count(",") == len(row) - 1 and _PLAIN_ROW.fullmatch(joined):
        return joined
    return ",".join(map(_cell, row))


def _numbers(values: Floats) -> list[str]:
    return list(map(repr, values.tolist()))


def _answer_columns(prediction: Prediction) -> dict[str, list[str]]:
    f = [] if prediction.f is None else _numbers(prediction.f)
    columns = {"predicted": f}
    if prediction.names:
        names = np.array([_cell(name) for name in prediction.names], object)
        columns["predicted"] = names[prediction.places].tolist()
    if prediction.f is not None:
        columns["f"] = f
    for name, chances in prediction.probabilities.items():
        columns[f"p_{name}"] = _numbers(chances)
    return columns


def predicted_table(fit: Fit, rows: NewRows, probability: bool = False) -> PredictedTable:
    prediction = predict(fit, rows.features, probability)
    prediction = replace(prediction, answered=prediction.answered & rows.readable)
    columns = _answer_columns(prediction)
    joined = map(",".join, zip(*columns.values(), strict=True))
    answers = {
        line: answer
        for line, answer, is_answered in zip(rows.lines, joined, prediction.answered, strict=True)
        if is_answered
    }
    no_answer = "," * (len(columns) - 1)
    output = [_line([*rows.header, *columns])]
    unanswered = []
    for line, row in rows.written():
        output.append(f"{_line(row)},{answers.get(line, no_answer)}")
        if line not in answers:
            unanswered.append(line)
    notes = rows.notes
    if unanswered:
        count = counted(len(unanswered), "row")
        first = f"The first is on line {unanswered[0]}."
        lack = f"{count} cannot be predicted, for lack of a usable value. {first}"
        notes = (lack, *notes)
    return PredictedTable("\n".join([*output, ""]), len(answers), notes)
