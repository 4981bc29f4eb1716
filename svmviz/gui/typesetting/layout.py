"""Turning each block of a document into a box of a given width. Any thread may do it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QImage

from svmviz.analysis.explain.prose import (
    Block,
    Formula,
    Grid,
    Heading,
    Matrices,
    MatrixImage,
    Paragraph,
)
from svmviz.arrays import Floats
from svmviz.formats.exports.formula_breaks import Break, Piece, pieces
from svmviz.gui.common.theme import Look
from svmviz.gui.typesetting.boxes import (
    Box,
    Fill,
    Placed,
    beside,
    centred,
    group,
    math_box,
    stacked,
    text_box,
    wrapped,
)
from svmviz.scene.styles import STYLES, channels

# Lengths are in ems.
HEADING_INDENT = 1.0  # room for the arrow that folds a section
_HEADING_SIZE = 0.85  # A bold sans-serif looks larger than the serif of the text.
_WORD_GAP = 0.27
_LINE_GAP = 0.22
_BLOCK_GAP = 0.55
_CLAUSE_GAP = 1.2
_COLUMN_GAP = 1.1
_AXIS = 0.26  # the height of a minus sign, on which a matrix is centred
_HEAT_MAP_SIDE = 14
_HEAT_MAP_PIXELS = 600  # A PDF reader would blur an image with one pixel for each entry.
_PLAIN_NUMBER = re.compile(r"-?[\d.]+")


@dataclass(frozen=True)
class Style:
    look: Look
    size: int  # of the text, in pixels
    width: float
    foldable: bool = False

    @property
    def block_gap(self) -> float:
        return _BLOCK_GAP * self.size


def _inline(latex: str, size: int) -> Box:
    if _PLAIN_NUMBER.fullmatch(latex):  # Most of a table's cells need no typesetting.
        return text_box(latex.replace("-", "−"), size)
    return math_box(latex, size)


def _words(text: str, size: int, names: Sequence[str] = (), heading: bool = False) -> list[Box]:
    """What lies between spaces. A formula is part of a word, with the punctuation beside it."""
    remaining = iter(names)
    words: list[list[Box]] = [[]]
    for place, part in enumerate(text.split("$")):
        if place % 2 == 1:
            words[-1].append(_inline(part, size))
            continue
        # Users' text goes in only now, so that a dollar in it starts no formula.
        filled = re.sub("@", lambda _: next(remaining, "@"), part)
        for run in re.findall(r"\s+|\S+", filled):
            if run.isspace():
                words.append([])
            else:
                words[-1].append(text_box(run, size, heading))
    return [beside(word) for word in words if word]


def _paragraph(words: list[Box], size: int, width: float) -> Box:
    return stacked(wrapped(words, width, _WORD_GAP * size), _LINE_GAP * size)


def _heading(text: str, style: Style) -> Box:
    indent = HEADING_INDENT * style.size if style.foldable else 0.0
    words = _words(text, round(_HEADING_SIZE * style.size), heading=True)
    lines = _paragraph(words, style.size, style.width - indent)
    padding = _LINE_GAP * style.size
    return group([Placed(Box(0, 0, lines.height + 2 * padding)), Placed(lines, indent, padding)])


def _split(run: list[Piece], place: Break) -> list[list[Piece]]:
    parts: list[list[Piece]] = []
    for piece in run:
        if not parts or piece.before <= place:
            parts.append([])
        parts[-1].append(piece)
    return parts


def _unbroken(run: list[Piece], place: Break, size: int, width: float) -> list[Box]:
    """The run as one box if that fits, or else in parts, cut at the best kind of place."""
    whole = beside([math_box(piece.latex, size, display=True) for piece in run])
    if whole.width <= width or place == Break.LAST_RESORT:
        return [whole]
    worse = Break(place + 1)
    return [box for part in _split(run, worse) for box in _unbroken(part, worse, size, width)]


def _formula(latex: str, size: int, width: float) -> Box:
    gap, line_gap = _CLAUSE_GAP * size, 2 * _LINE_GAP * size
    lines: list[Box] = []
    short_clauses: list[Box] = []
    for clause in _split(pieces(latex), Break.CLAUSE):
        parts = _unbroken(clause, Break.CLAUSE, size, width)
        if len(parts) == 1:
            short_clauses += parts
        else:  # A clause of several lines shares them with no other.
            lines += wrapped(short_clauses, width, gap)
            lines.append(stacked(wrapped(parts, width, 0), line_gap))
            short_clauses = []
    lines += wrapped(short_clauses, width, gap)
    return stacked([centred(line, width) for line in lines], line_gap)


def _highlighted(latex: str, style: Style) -> Box:
    padding = 0.7 * style.size
    formula = _formula(latex, style.size, style.width - 2 * padding)
    width = max(style.width, formula.width + 2 * padding)
    background = Box(width, 0, formula.height + 2 * padding, Fill("wash"))
    return group([Placed(background), Placed(formula, padding, padding)])


def _column_widths(cells: Sequence[Sequence[Box]]) -> list[float]:
    return [max(cell.width for cell in column) for column in zip(*cells, strict=True)]


def _rows(cells: Sequence[Sequence[Box]], gap: float, share_left: float) -> list[Box]:
    """Cells in columns. `share_left` of a cell's spare room lies on its left."""
    widths, rows = _column_widths(cells), []
    for row in cells:
        parts, x = [], 0.0
        for cell, width in zip(row, widths, strict=True):
            parts.append(Placed(cell, x + share_left * (width - cell.width)))
            x += width + gap
        rows.append(group(parts))
    return rows


def _matrix(name: str, entries: list[list[str]], size: int) -> Box:
    cells = [[_inline(entry, size) for entry in row] for row in entries]
    body = stacked(_rows(cells, 0.8 * size, share_left=1.0), _LINE_GAP * size)
    stroke, serif, inset = size / 16, 0.3 * size, 0.45 * size
    width, height = body.width + 2 * inset, body.height + serif
    top = -height / 2 - _AXIS * size
    upright, tick = Box(stroke, 0, height, Fill("ink")), Box(serif, 0, stroke, Fill("ink"))
    parts = [Placed(body, inset, top + serif / 2)]
    parts += [Placed(upright, x, top) for x in (0, width - stroke)]
    parts += [Placed(tick, x, y) for x in (0, width - serif) for y in (top, top + height - stroke)]
    return beside([math_box(name + " = {}", size), group(parts)], size / 8)


def _grid(grid: Grid, style: Style) -> Box:
    """A table that is too wide continues below, with its first column repeated."""
    size, gap = style.size, _COLUMN_GAP * style.size
    cells = [
        [beside(_words(cell, size), _WORD_GAP * size) for cell in row]
        for row in (grid.header, *grid.rows)
    ]
    widths = _column_widths(cells)
    parts = [[0]]
    for column in range(1, len(widths)):
        needed = sum(widths[each] + gap for each in parts[-1]) + widths[column]
        if needed > style.width and len(parts[-1]) > 1:
            parts.append([0])
        parts[-1].append(column)
    tables = []
    for columns in parts:
        header, *rows = _rows([[row[each] for each in columns] for row in cells], gap, 0.5)
        rule = Box(max(row.width for row in (header, *rows)), 0, size / 24, Fill("muted"))
        tables.append(stacked([header, rule, *rows], _LINE_GAP * size))
    return centred(stacked(tables, 2 * style.block_gap), style.width)


def heat_map(values: Floats, look: Look) -> QImage:
    depth = (np.abs(values) / (np.abs(values).max() or 1.0))[..., None]
    hues = np.array([channels(STYLES[key].colour) for key in (0, 1)])[(values > 0).astype(int)]
    pixels = (depth * hues + (1 - depth) * channels(look.window)).astype(np.uint8).tobytes()
    side = len(values)
    image = QImage(pixels, side, side, 3 * side, QImage.Format.Format_RGB888)
    return image.copy().scaled(_HEAT_MAP_PIXELS, _HEAT_MAP_PIXELS)


def block_box(block: Block, style: Style) -> Box:
    """Its baseline is its top edge. It is wider than the style only if it cannot be broken."""
    size, width = style.size, style.width
    match block:
        case Heading(text):
            return _heading(text, style)
        case Paragraph(text, names):
            return _paragraph(_words(text, size, names), size, width)
        case Formula(latex, highlighted):
            return _highlighted(latex, style) if highlighted else _formula(latex, size, width)
        case Matrices(named):
            matrices = [_matrix(name, entries, size) for name, entries in named]
            lines = wrapped(matrices, width, _CLAUSE_GAP * size)
            return stacked([centred(line, width) for line in lines], style.block_gap)
        case MatrixImage(_, values):
            side = min(_HEAT_MAP_SIDE * size, width)
            picture = Box(side, 0, side, heat_map(values, style.look))
            caption = _paragraph(_words(block.caption, size), size, width)
            return stacked([centred(picture, width), centred(caption, width)], style.block_gap)
        case Grid():
            return _grid(block, style)
