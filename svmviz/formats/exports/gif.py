"""Animated GIFs whose tint stays smooth and whose marks keep their colours."""

import io
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

_COMMON, _RARE = 175, 80  # colours. The writer needs the 256th for transparency.
_VISIBLE = 8  # levels of red, green or blue


def _quantized(pixels: NDArray[np.uint8], colours: int) -> Image.Image:
    return Image.fromarray(pixels).quantize(colours, Image.Quantize.MEDIANCUT)


def _paletted(pixels: NDArray[np.uint8]) -> Image.Image:
    """Median cut spends its colours on the large tints. The pixels that it misses get their own."""
    still = _quantized(pixels, _COMMON)
    missed = np.abs(np.asarray(still.convert("RGB"), np.int16) - pixels) > _VISIBLE
    missed = missed[..., 0] | missed[..., 1] | missed[..., 2]
    if missed.any():
        rare, palette = _quantized(pixels[missed][None], _RARE), still.getpalette() or []
        indices = np.array(still)
        indices[missed] = np.asarray(rare)[0] + len(palette) // 3
        still = Image.fromarray(indices)
        still.putpalette(palette + (rare.getpalette() or []))
    return still


def encode(frames: Iterable[NDArray[np.uint8]], pause: bool) -> bytes:
    """Frames are rows × columns × RGB. With a `pause` it rests on the last before it loops."""
    stills = [_paletted(frame) for frame in frames]
    out, pace = io.BytesIO(), max(90, min(700, 4000 // len(stills)))
    stills[0].save(
        out,
        "GIF",
        save_all=True,
        append_images=stills[1:],
        loop=0,
        duration=[pace] * (len(stills) - 1) + [1800 if pause else pace],
    )
    return out.getvalue()
