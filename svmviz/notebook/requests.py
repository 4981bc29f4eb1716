"""What the caller's process and its children say to each other."""

import argparse
from dataclasses import dataclass

from svmviz.scene.scene import Saved


@dataclass(frozen=True)
class Drawing:
    """The answer is the content of a file."""

    figure: str  # The same figure in another format needs no second fit.
    saved: Saved
    arguments: argparse.Namespace
    suffix: str


@dataclass(frozen=True)
class Left:
    """What a window held when it was closed."""

    saved: Saved
    is_same_data: bool  # Its rows are those that the caller gave, perhaps edited.
