"""A document with mathematics as a PDF."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter

from svmviz.analysis.explain.prose import Block, Heading
from svmviz.gui.common.theme import LIGHT
from svmviz.gui.typesetting.boxes import Box, Placed, centred, paint, text_box
from svmviz.gui.typesetting.layout import Style, block_box

_DPI = 144  # A font's size is a whole number of dots, so this allows half points.
_TEXT_SIZE = 22  # dots, which is 11 points
_TITLE_SIZE = 32
_BLOCK_GAP = 18  # Paper has more room than a pane.
_MARGIN_MM = 20
_FOOTER = 2 * _TEXT_SIZE  # room for the page number


def paginate(
    blocks: Sequence[Block], heights: Sequence[float], page_height: float
) -> list[list[int]]:
    """The numbers of each page's blocks. None is cut, and a heading stays with what follows."""
    pages: list[list[int]] = [[]]
    together: list[int] = []
    for number, block in enumerate(blocks):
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


def as_pdf(blocks: Sequence[Block], title: str = "Worked solution") -> bytes:
    """On A4 paper, with every section open. A block too large for a page is scaled down."""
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
    boxes += [block_box(block, style) for block in blocks]
    tallest = page_height - 3 * _TITLE_SIZE  # It leaves room for the headings above a block.
    scales = [_scale_to_fit(box, style.width, tallest) for box in boxes]
    heights = [box.height * s + _BLOCK_GAP for box, s in zip(boxes, scales, strict=True)]

    with QPainter(writer) as painter:
        for page_number, page in enumerate(
            paginate([Heading(title), *blocks], heights, page_height), start=1
        ):
            if page_number > 1:
                writer.newPage()
            top = 0.0
            for number in page:
                painter.save()
                painter.translate(0, top)
                painter.scale(scales[number], scales[number])
                paint(painter, Placed(boxes[number], 0, boxes[number].ascent), LIGHT)
                painter.restore()
                top += heights[number]
            footer = centred(text_box(str(page_number), _TEXT_SIZE), style.width)
            paint(painter, Placed(footer, 0, writer.height() - footer.descent), LIGHT)
    return bytes(buffer.data().data())
