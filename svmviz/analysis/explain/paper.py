"""The blocks that only a printed page has, beside those of `prose.py`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from svmviz.analysis.explain.prose import Block
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import Region

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit


@dataclass(frozen=True)
class Item:
    """An entry of a list, with its label hanging to the left. The text is a paragraph's."""

    label: str
    text: str


@dataclass(frozen=True, eq=False)
class Figure:
    """Numbered points on a grid of whole numbers, with text above it and to its left."""

    scene: Scene
    region: Region
    fit: "Fit | None" = None  # Without one, the figure is left for the reader to draw on.
    above: tuple[Block, ...] = ()  # It stays on the figure's page.
    beside: tuple[Item, ...] = ()


@dataclass(frozen=True)
class PageBreak:
    pass


PaperBlock: TypeAlias = Block | Item | Figure | PageBreak
