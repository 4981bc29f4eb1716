"""Setting a document with mathematics in Qt's rich text."""

import html
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QTextBrowser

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
from svmviz.formats.exports.tex_html import math_html, text_html
from svmviz.formats.exports.typeset import with_names
from svmviz.gui.common.theme import Look
from svmviz.numerals import show
from svmviz.scene.styles import STYLES, channels

_CELL = "white-space: pre; padding: 1px 7px"
_SERIF = "font-family: 'STIX Two Text', Cambria, 'Times New Roman', 'DejaVu Serif', serif"


def _matrix(name: str, cells: list[list[str]], look: Look) -> str:
    body = "".join(
        "<tr>"
        + "".join(f'<td align="right" style="{_CELL}">{math_html(cell)}</td>' for cell in row)
        + "</tr>"
        for row in cells
    )
    edge = f"1px solid {look.ink}"
    return (
        f'<td valign="middle">&nbsp;&nbsp;&nbsp;&nbsp;<i>{name}</i>&nbsp;=&nbsp;</td><td '
        'valign="middle"><table cellspacing="0" style="border-collapse: collapse"><tr>'
        f'<td style="border-left: {edge}; border-top: {edge}; border-bottom: '
        f'{edge}" width="4"></td><td><table cellspacing="2">{body}</table></td>'
        f'<td style="border-right: {edge}; border-top: {edge}; border-bottom: '
        f'{edge}" width="4"></td></tr></table></td>'
    )


def _heat_map(values: Floats, look: Look) -> QImage:
    depth = (np.abs(values) / (np.abs(values).max() or 1.0))[..., None]
    hues = np.array([channels(STYLES[key].colour) for key in (0, 1)])[(values > 0).astype(int)]
    pixels = (depth * hues + (1 - depth) * channels(look.window)).astype(np.uint8)
    return QImage(
        pixels.tobytes(), len(values), len(values), 3 * len(values), QImage.Format.Format_RGB888
    ).scaled(240, 240)


class MathView(QTextBrowser):
    def __init__(self, name: str, size: float = 14, gap: int = 6) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(8)
        self.document().setUndoRedoEnabled(False)
        self._size, self._gap, self._html = size, gap, ""

    def _block(self, block: Block, look: Look) -> str:
        spacing = f"margin-top: {self._gap}px; margin-bottom: {self._gap}px"
        match block:
            case Heading(text):
                return (
                    '<p style="margin-top: 14px; margin-bottom: 2px; color: '
                    f'{look.accent}"><b>{text}</b></p>'
                )
            case Paragraph(text, names):
                return f'<p style="{spacing}">{with_names(text_html(text), names, html.escape)}</p>'
            case Formula(latex):
                return (
                    f'<p style="{spacing}; margin-left: {4 * self._gap}px">{math_html(latex)}</p>'
                )
            case Matrices(named):
                return (
                    f'<table style="{spacing}"><tr>'
                    f"{''.join(_matrix(name, cells, look) for name, cells in named)}</tr>"
                    "</table>"
                )
            case MatrixImage(name, values):
                address = f"{name}-{hash(values.tobytes())}-{look.window[1:]}"
                self._images[address] = _heat_map(values, look)
                key = (
                    f"<i>{name}</i> runs from {show(values.min(), 3)} to "
                    f"{show(values.max(), 3)}.<br>Orange is positive and blue negative."
                )
                return (
                    f'<table style="{spacing}; margin-left: 24px"><tr><td><img src="{address}">'
                    f'</td><td valign="middle" style="padding-left: 12px">{key}</td></tr></table>'
                )
            case Grid(header, rows):
                head = "".join(
                    (
                        f'<td align="center" style="{_CELL}; border-bottom: '
                        f'1px solid {look.muted}">{text_html(cell)}</td>'
                    )
                    for cell in header
                )
                body = "".join(
                    "<tr>"
                    + "".join(
                        f'<td align="center" style="{_CELL}">{text_html(cell)}</td>' for cell in row
                    )
                    + "</tr>"
                    for row in rows
                )
                return (
                    f'<table cellpadding="2" style="{spacing}; margin-left: 24px; '
                    f'border-collapse: collapse"><tr>{head}</tr>{body}</table>'
                )

    def display(self, blocks: Sequence[Block], look: Look) -> None:
        self._images: dict[str, QImage] = {}
        body = "".join(self._block(block, look) for block in blocks)
        text = (
            f'<body style="{_SERIF}; font-size: {round(self._size * look.scale)}px">{body}</body>'
        )
        if text != self._html:
            self._html, place = text, self.verticalScrollBar().value()
            self.document().clear()  # It forgets the last images, too.
            for address, image in self._images.items():
                self.document().addResource(
                    QTextDocument.ResourceType.ImageResource, QUrl(address), image
                )
            self.setHtml(text)
            self.verticalScrollBar().setValue(place)
