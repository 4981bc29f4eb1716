"""A document with mathematics as a PDF."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter

from svmviz.analysis.explain.paper import Figure, Item, PageBreak, PaperBlock
from svmviz.analysis.explain.prose import Heading, Paragraph
from svmviz.gui.common.theme import LIGHT
from svmviz.gui.typesetting.boxes import Box, Placed, centred, group, paint, stacked, text_box
from svmviz.gui.typesetting.grid_figure import figure_box
from svmviz.gui.typesetting.layout import Style, block_box
from svmviz.svm import interrupts

_DPI = 144  # A font's size is a whole number of dots, so this allows half points.
_TEXT_SIZE = 22  # dots, which is 11 points
_TITLE_SIZE = 32
_BLOCK_GAP = 18  # Paper has more room than a pane.
_MARGIN_MM = 20
_FOOTER = 2 * _TEXT_SIZE  # room for the page number
_ITEM_INDENT = 1.7 * _TEXT_SIZE
_FIGURE_SHARE = 0.44  # of the text's width


def paginate(
    blocks: Sequence[PaperBlock], heights: Sequence[float], page_height: float
) -> list[list[int]]:
    """The numbers of each page's blocks. None is cut, and a heading stays with what follows."""
    pages: list[list[int]] = [[]]
    together: list[int] = []
    for number, block in enumerate(blocks):
        if isinstance(block, PageBreak):
            pages.append([])
            continue
        together.append(number)
        if isinstance(block, Heading) and number < len(blocks) - 1:
            continue
        if pages[-1] and sum(heights[each] for each in pages[-1] + together) > page_height:
            pages.append([])
        pages[-1] += together
        together = []
    return pages


def _scale_to_fit(box: Box, width: float, height: float) -> float:
    return min(width / max(box.width, width), height / max(box.height, height))


def _with_figure(figure: Figure, style: Style) -> Box:
    drawn = figure_box(figure, _FIGURE_SHARE * style.width)
    narrow = replace(style, width=style.width - drawn.width - _BLOCK_GAP)
    above = [_box(block, style) for block in figure.above]
    text = stacked([_box(block, narrow) for block in figure.beside], _BLOCK_GAP)
    side_by_side = group(
        [Placed(text, 0, _BLOCK_GAP / 2), Placed(drawn, style.width - drawn.width)]
    )
    return stacked([*above, side_by_side], _BLOCK_GAP)


def _box(block: PaperBlock, style: Style) -> Box:
    interrupts.check()
    match block:
        case PageBreak():
            return Box(0)
        case Figure():
            return _with_figure(block, style)
        case Item(label, text):
            body = block_box(Paragraph(text), replace(style, width=style.width - _ITEM_INDENT))
            return group(
                [
                    Placed(text_box(label, style.size), 0, _first_baseline(body)),
                    Placed(body, _ITEM_INDENT),
                ]
            )
    return block_box(block, style)


def _first_baseline(paragraph: Box) -> float:
    """A fraction in the first line lowers it."""
    assert isinstance(paragraph.content, tuple)
    return paragraph.content[0].y


def as_pdf(blocks: Sequence[PaperBlock], title: str = "Worked solution", footer: str = "") -> bytes:
    """On A4 paper, with every section open. A block too large for a page is scaled down.

    `footer` stands before each page's number.
    """
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("svmviz")
    writer.setTitle(title)
    writer.setResolution(_DPI)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(*[_MARGIN_MM] * 4), QPageLayout.Unit.Millimeter)
    style = Style(LIGHT, _TEXT_SIZE, writer.width())
    page_height = writer.height() - _FOOTER

    boxes = [text_box(title, _TITLE_SIZE, heading=True)]
    boxes += [_box(block, style) for block in blocks]
    tallest = page_height - 3 * _TITLE_SIZE  # It leaves room for the headings above a block.
    scales = [_scale_to_fit(box, style.width, tallest) for box in boxes]
    heights = [box.height * s + _BLOCK_GAP for box, s in zip(boxes, scales, strict=True)]

    with QPainter(writer) as painter:
        for page_number, page in enumerate(
            paginate([Heading(title), *blocks], heights, page_height), start=1
        ):
            if page_number > 1:
                writer.newPage()
            interrupts.check()
            top = 0.0
            for number in page:
                painter.save()
                painter.translate(0, top)
                painter.scale(scales[number], scales[number])
                paint(painter, Placed(boxes[number], 0, boxes[number].ascent), LIGHT)
                painter.restore()
                top += heights[number]
            words = f"{footer}, page {page_number}" if footer else str(page_number)
            foot = centred(text_box(words, _TEXT_SIZE), style.width)
            paint(painter, Placed(foot, 0, writer.height() - foot.descent), LIGHT)
    return bytes(buffer.data().data())
