"""The rows of a text table, through pandas, with its errors in our words."""

import io
import re
import warnings
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import pandas as pd

from svmviz.errors import InputError
from svmviz.formats.tables.by_line import cells
from svmviz.formats.tables.by_line.cells import Mark
from svmviz.formats.tables.by_line.layout import Layout
from svmviz.scene.points import MAX_POINTS
from svmviz.svm.numerics.threads import CORES

_MOST_INSPECTED = 200  # columns
_LEAST_PIECE = 500_000  # characters that are worth a thread


def _word_types(samples: list[list[str]]) -> dict[int, Any]:
    """Words stay as they are written, and a few of them read faster as categories."""
    return {
        k: "category" if 4 * len(set(sample)) < len(sample) else object
        for k, sample in enumerate(samples[:_MOST_INSPECTED])
        if any(map(cells.is_word, sample[:3]))
    }


def _cuts(body: str, layout: Layout, width: int) -> list[int]:
    """Where the text can be cut into pieces of whole rows, one for each core."""
    count = 1 if layout.quote in body else min(CORES, len(body) // _LEAST_PIECE)
    starts = {body.find("\n", k * len(body) // count) + 1 for k in range(1, count)}
    # pandas would take a first row's extra cells for an index, and not report them.
    sound = (
        start
        for start in starts
        if 0 < start < len(body)
        and len(layout.split(body[start : start + 100_000].partition("\n")[0])) == width
    )
    return [0, *sorted(sound), len(body)]


def _joined(pieces: list[pd.DataFrame]) -> pd.DataFrame:
    """Categories stay categories only if every piece lists the same ones."""
    for k in pieces[0].select_dtypes("category") if len(pieces) > 1 else ():
        words = sorted({word for piece in pieces for word in piece[k].cat.categories})
        for piece in pieces:
            piece[k] = piece[k].cat.set_categories(words)
    return pd.concat(pieces, ignore_index=True)


def _is_mixed(series: "pd.Series[Any]") -> bool:
    """Whether it was converted to numbers in some pieces of a long table, but not in others."""
    return bool(series.dtype == object and "mixed" in pd.api.types.infer_dtype(series))


def _explained(error: Exception, first_line: int) -> str:
    if found := re.search(r"line (\d+), saw (\d+)", str(error)):
        line = first_line + int(found[1]) - 1
        return f"Line {line} has {found[2]} cells, more than the lines before it."
    if found := re.search(r"inside string starting at row (\d+)", str(error)):
        return f"Line {first_line + int(found[1])} opens a quotation that is never closed."
    return "The file cannot be read as a table."


def parse(
    body: str, layout: Layout, samples: list[list[str]], mark: Mark | None, first_line: int
) -> pd.DataFrame:
    """`samples` has some cells of each column. With no `mark`, every cell stays text."""
    types = _word_types(samples) if mark else object

    def piece(span: tuple[int, int]) -> pd.DataFrame:
        try:
            return pd.read_csv(
                io.BytesIO(body[slice(*span)].encode()),
                sep=r"\s+" if layout.delimiter == " " else layout.delimiter,
                quotechar=layout.quote,
                header=None,
                names=range(len(samples)),
                nrows=2 * MAX_POINTS + 2,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=list(cells.MISSING),
                decimal="," if mark == "," and layout.delimiter != "," else ".",
                dtype=types,
            )
        except pd.errors.ParserError as error:
            line = first_line + body.count("\n", 0, span[0])
            raise InputError(_explained(error, line)) from error

    first, *others = pairwise(_cuts(body, layout, len(samples)))
    with warnings.catch_warnings(), ThreadPoolExecutor(CORES) as pool:
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)  # It is read again, as text.
        later = pool.map(piece, others)
        frame = _joined([piece(first), *later])
    if mark and any(_is_mixed(frame[k]) for k in frame):
        return parse(body, layout, samples, None, first_line)
    return frame
