"""What `plot` and `explain` return: things that a notebook shows, and that can be saved."""

import argparse
import base64
import os
import struct
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Any

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.exports.figure_options import Size
from svmviz.notebook.keywords import naming_keywords
from svmviz.notebook.processes import PAINTER
from svmviz.notebook.requests import Drawing
from svmviz.scene.scene import Saved

if TYPE_CHECKING:
    from svmviz.analysis.explain.prose import Block

# A figure of no given size is drawn at twice the size at which it is shown, for dense screens.
_DENSITY = 2
_IN_A_CELL, _COMPARE_IN_A_CELL = Size(1280, 960), Size(1800, 960)
_CELL_DPI, _CELL_FONT = 96 * _DENSITY, 9.0
_PNG_WIDTH_AT = 16  # bytes into the file


def _target(path: str | os.PathLike[str], suffixes: tuple[str, ...]) -> tuple[Path, str]:
    target = Path(path).expanduser()
    suffix = target.suffix.lower()
    if suffix not in suffixes:
        raise InputError(f"The name must end in one of {', '.join(suffixes)}, not {target.name}.")
    return target, suffix


class Figure:
    """A picture of a model. A notebook shows it, and `save` writes it."""

    def __init__(self, saved: Saved, arguments: argparse.Namespace) -> None:
        self._saved, self._arguments, self._id = saved, arguments, uuid.uuid4().hex
        self._is_sized = arguments.size is not None or arguments.dpi is not None
        self._png = self._drawn(".png", sweep=None, **self._cell_options())
        self._gif = self._drawn(".gif") if arguments.sweep else None

    def _cell_options(self) -> dict[str, Any]:
        if self._is_sized:
            return {}
        view = self._arguments.view or (self._saved.view and self._saved.view.view)
        size = _COMPARE_IN_A_CELL if view == "compare" else _IN_A_CELL
        font_size = self._arguments.font_size or _CELL_FONT
        return {"size": size, "dpi": _CELL_DPI, "font_size": font_size}

    def _drawn(self, suffix: str, **changes: Any) -> bytes:
        arguments = argparse.Namespace(**vars(self._arguments) | changes)
        content: bytes = PAINTER.ask(Drawing(self._id, self._saved, arguments, suffix))
        return content

    def __repr__(self) -> str:
        return f"<svmviz figure: {self._saved.scene.title}>"

    def _repr_png_(self) -> bytes:
        return self._png

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, Any]]:
        bundle = {"image/png": base64.b64encode(self._png).decode(), "text/plain": repr(self)}
        if self._gif:
            address = f"data:image/gif;base64,{base64.b64encode(self._gif).decode()}"
            bundle["text/html"] = f'<img src="{address}" alt="A sweep of the model">'
        [width] = struct.unpack_from(">I", self._png, _PNG_WIDTH_AT)
        return bundle, {} if self._is_sized else {"image/png": {"width": width // _DENSITY}}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .png, .svg, .pdf or .gif file, as `svmviz render` does."""
        target, suffix = _target(path, (".png", ".svg", ".pdf", ".gif"))
        with naming_keywords():
            content = self._gif if self._gif and suffix == ".gif" else self._drawn(suffix)
        disk.write_bytes(target, content)


class Solution:
    """A worked solution. A notebook typesets it, `str` gives its Markdown, and `save` writes it."""

    def __init__(self, blocks: "list[Block]") -> None:
        self._blocks = blocks

    def __repr__(self) -> str:
        return self._repr_markdown_()

    def _repr_markdown_(self) -> str:
        from svmviz.formats.exports.typeset import as_markdown

        return as_markdown(self._blocks)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .md, .tex or .pdf file, as `svmviz explain` does."""
        from svmviz.formats.exports.typeset import as_latex

        target, suffix = _target(path, (".md", ".tex", ".pdf"))
        if suffix == ".pdf":
            disk.write_bytes(target, PAINTER.ask(self._blocks))
            return
        text = as_latex(self._blocks) if suffix == ".tex" else self._repr_markdown_()
        disk.write_bytes(target, f"{text}\n".encode())
