"""Turns Qt's images into small files."""

import io

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtGui import QImage

from svmviz.formats.exports import gif


def to_pillow(image: QImage) -> Image.Image:
    return ImageQt.fromqimage(image).convert("RGB")


def small_png(image: QImage) -> bytes:
    """In the 255 colours that a GIF export would choose, which keep both tints and marks true."""
    still = gif.encode([np.asarray(to_pillow(image))], pause=False)
    out = io.BytesIO()
    with Image.open(io.BytesIO(still)) as paletted:
        paletted.save(out, "PNG", optimize=True)
    return out.getvalue()


def small_gif(frames: list[QImage], colours: int, milliseconds: int) -> bytes:
    """All frames share one palette, so a pixel that has not changed is not stored again."""
    stills = [to_pillow(frame) for frame in frames]
    palette = stills[0].quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = [still.quantize(palette=palette, dither=Image.Dither.NONE) for still in stills]
    out = io.BytesIO()
    first.save(out, "GIF", save_all=True, append_images=rest, loop=0, duration=milliseconds)
    return out.getvalue()
