"""Figures as PNG, SVG, PDF and GIF files."""

import html
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QPageSize, QPdfWriter

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.gui.export.figures import FigureContent, image, logical_size, paint

MAX_SIDE = 8000
_MIN_SIDE, _MAX_GIF_SIDE = 100, 2000  # A GIF's frames are all held in memory.
_PIECE_BYTES = 1 << 18  # An SVG is rewritten in pieces, which lets the window draw in between.
# XML allows these characters nowhere, yet Qt copies them from a name into the SVG.
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")


def _png(content: FigureContent, size: tuple[int, int], buffer: QBuffer) -> None:
    image(content, size).save(buffer, "PNG")  # type: ignore[call-overload]


def _svg(content: FigureContent, size: tuple[int, int], buffer: QBuffer) -> None:
    from PySide6.QtSvg import QSvgGenerator

    logical, drawn = logical_size(size).toSize(), QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny cannot clip.
    generator.setOutputDevice(drawn)
    generator.setResolution(96)
    generator.setSize(logical)
    generator.setViewBox(QRectF(0, 0, logical.width(), logical.height()))
    generator.setTitle("Support vector machine")
    generator.setDescription("Drawn by svmviz")
    paint(generator, QSizeF(logical), content, vector=True)
    # Qt names only this system's own font, for which a viewer elsewhere would put a serif.
    family = html.escape(content.look.font().family()).encode()
    fallback = b"font-family=\"'%s', Helvetica, Arial, sans-serif\"" % family
    drawn.close()
    drawn.open(QBuffer.OpenModeFlag.ReadOnly)
    while not drawn.atEnd():
        whole = bytes(drawn.read(_PIECE_BYTES).data()) + bytes(drawn.readLine().data())
        whole = _NOT_XML.sub("\N{REPLACEMENT CHARACTER}".encode(), whole)
        buffer.write(whole.replace(b'font-family="%s"' % family, fallback))


def _pdf(content: FigureContent, size: tuple[int, int], buffer: QBuffer) -> None:
    logical, writer = QSizeF(logical_size(size).toSize()), QPdfWriter(buffer)
    writer.setCreator("svmviz")
    writer.setResolution(72)
    writer.setPageSize(
        QPageSize(logical, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    paint(writer, logical, content, vector=True)


def _pixels(content: FigureContent, size: tuple[int, int]) -> NDArray[np.uint8]:
    drawn = image(content, size)
    return np.frombuffer(drawn.constBits(), np.uint8).reshape(size[1], -1, 4)[..., 2::-1].copy()


def gif(frames: Iterator[FigureContent], size: tuple[int, int], pause: bool = True) -> bytes:
    from svmviz.formats.exports.gif import encode

    return encode((_pixels(frame, size) for frame in frames), pause)


def export(
    content: FigureContent,
    path: Path,
    size: tuple[int, int] | None = None,
    sweep: str | None = None,
    report: Callable[[float], object] = lambda share: None,
) -> None:
    """The suffix picks the format. A .gif is the solver converging, or the sweep named.

    `report` is told the share of an animation's frames that are done.
    """
    suffix, writers = path.suffix.lower(), {".png": _png, ".svg": _svg, ".pdf": _pdf}
    if suffix not in (*writers, ".gif"):
        raise InputError(
            f"The output must end in .png, .svg, .pdf or .gif, not {suffix or path.name}."
        )
    if sweep and suffix != ".gif":
        raise InputError("A sweep is an animation, so the output must end in .gif.")
    usual = (
        (2100, 1000)
        if content.view.view == "compare" and len(content.scene.compare_settings) < 3
        else (1800, 1350)
    )
    size = size or (usual if suffix != ".gif" else (usual[0] * 2 // 5, usual[1] * 2 // 5))
    most = _MAX_GIF_SIDE if suffix == ".gif" else MAX_SIDE
    if min(size) < _MIN_SIDE or max(size) > most:
        raise InputError(f"Each side of the picture must be from {_MIN_SIDE} to {most:,} pixels.")
    if suffix == ".gif":
        from svmviz.gui.export import animations

        frames = (
            animations.sweep(content, sweep, report)
            if sweep
            else animations.convergence(content, report)
        )
        data = gif(frames, size)
    else:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        writers[suffix](content, size, buffer)
        data = bytes(buffer.data().data())
    disk.write_bytes(path, data)
