"""Figures as PNG, SVG, PDF and GIF files."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.exports.figure_options import Page, Size
from svmviz.gui.common import page_files
from svmviz.gui.export.figures import FigureContent, image, paint

_MAX_GIF_SIDE = 2000  # A GIF's frames are all held in memory.
_USUAL, _USUAL_ROW_OF_PANES = Size(1800, 1350), Size(2100, 1000)
_GIF_SHARE = 0.4  # of the usual size


def page_for(content: FigureContent, animated: bool = False) -> Page:
    in_a_row = content.view.view == "compare" and len(content.scene.compare_settings) < 3
    usual = _USUAL_ROW_OF_PANES if in_a_row else _USUAL
    if not animated:
        return content.options.page(usual)
    smaller = Size(_GIF_SHARE * usual.width, _GIF_SHARE * usual.height)
    return content.options.page(smaller, _MAX_GIF_SIDE)


def _pixels(content: FigureContent, page: Page) -> NDArray[np.uint8]:
    drawn = image(content, page)
    return (
        np.frombuffer(drawn.constBits(), np.uint8).reshape(drawn.height(), -1, 4)[..., 2::-1].copy()
    )


def gif(frames: Iterator[FigureContent], page: Page, pause: bool = True) -> bytes:
    from svmviz.formats.exports.gif import encode

    return encode((_pixels(frame, page) for frame in frames), pause)


def export(
    content: FigureContent,
    path: Path,
    sweep: str | None = None,
    report: Callable[[float], object] = lambda share: None,
) -> None:
    """The suffix picks the format. A .gif is the solver converging, or the sweep named.

    `report` is told the share of an animation's frames that are done.
    """
    suffix = path.suffix.lower()
    if suffix not in (*page_files.KINDS.values(), ".gif"):
        raise InputError(
            f"The output must end in .png, .svg, .pdf or .gif, not {suffix or path.name}."
        )
    if sweep and suffix != ".gif":
        raise InputError("A sweep is an animation, so the output must end in .gif.")
    if suffix == ".gif":
        from svmviz.gui.export import animations

        page = page_for(content, animated=True)
        frames = (
            animations.sweep(content, sweep, report)
            if sweep
            else animations.convergence(content, report)
        )
        data = gif(frames, page)
    else:
        page = page_for(content)
        data = page_files.encode(page, partial(paint, content, page), suffix)
    disk.write_bytes(path, data)
