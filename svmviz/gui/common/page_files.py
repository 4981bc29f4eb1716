"""Any painting as PNG, SVG or PDF, at the page's true size."""

import html
import re
from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPaintDevice, QPdfWriter

from svmviz.formats.exports.figure_options import MM_PER_INCH, Page

# It paints on a device in the page's units, once it has scaled its painter by the number given.
Painting: TypeAlias = Callable[[QPaintDevice, float], None]

KINDS = {"PNG": ".png", "SVG": ".svg", "PDF": ".pdf"}
_SVG_DOTS_PER_MM = 100  # Qt takes an SVG's size in whole dots.
_PDF_DPI = 96
_PIECE_BYTES = 1 << 18  # An SVG is rewritten in pieces, which lets the window draw in between.
# XML allows these characters nowhere, yet Qt copies them from a name into the SVG.
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


def image(page: Page, painting: Painting) -> QImage:
    made = QImage(*page.pixels, QImage.Format.Format_RGB32)
    ratio = max(1.0, page.pixels_per_unit)  # Qt ignores a ratio below 1.
    made.setDevicePixelRatio(ratio)
    painting(made, page.pixels_per_unit / ratio)
    made.setDevicePixelRatio(1)
    dots_per_metre = round(1000 * page.pixels[0] / page.mm[0])
    made.setDotsPerMeterX(dots_per_metre)
    made.setDotsPerMeterY(dots_per_metre)
    return made


def _png(page: Page, painting: Painting, buffer: QBuffer) -> None:
    image(page, painting).save(buffer, "PNG")  # type: ignore[call-overload]


def _svg(page: Page, painting: Painting, buffer: QBuffer) -> None:
    from PySide6.QtSvg import QSvgGenerator

    drawn = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny cannot clip.
    generator.setOutputDevice(drawn)
    generator.setResolution(round(_SVG_DOTS_PER_MM * MM_PER_INCH))
    generator.setSize(QSize(*(round(_SVG_DOTS_PER_MM * side) for side in page.mm)))
    generator.setViewBox(QRectF(0, 0, *page.units))
    generator.setTitle("Support vector machine")
    generator.setDescription("Drawn by svmviz")
    painting(generator, 1.0)
    # Qt names only this system's own font, for which a viewer elsewhere would put a serif.
    family = html.escape(QGuiApplication.font().family()).encode()
    fallback = b"font-family=\"'%s', Helvetica, Arial, sans-serif\"" % family
    drawn.close()
    drawn.open(QBuffer.OpenModeFlag.ReadOnly)
    while not drawn.atEnd():
        whole = bytes(drawn.read(_PIECE_BYTES).data()) + bytes(drawn.readLine().data())
        whole = _NOT_XML.sub("\N{REPLACEMENT CHARACTER}".encode(), whole)
        buffer.write(whole.replace(b'font-family="%s"' % family, fallback))


def _pdf(page: Page, painting: Painting, buffer: QBuffer) -> None:
    writer = QPdfWriter(buffer)
    writer.setCreator("svmviz")
    writer.setResolution(_PDF_DPI)
    exactly = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(QSizeF(*page.mm), QPageSize.Unit.Millimeter, "", exactly))
    writer.setPageMargins(QMarginsF())
    painting(writer, page.mm[0] / MM_PER_INCH * _PDF_DPI / page.units[0])


def encode(page: Page, painting: Painting, suffix: str) -> bytes:
    """The suffix is one of `KINDS`."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    {".png": _png, ".svg": _svg, ".pdf": _pdf}[suffix](page, painting, buffer)
    return bytes(buffer.data().data())
