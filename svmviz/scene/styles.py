"""Each class's colour and shape. The shape alone tells classes apart, in greyscale too."""

from typing import NamedTuple

from svmviz.svm.multiclass import REST


class Style(NamedTuple):
    colour: str
    shape: str


STYLES = (
    Style("#1f6fc5", "circle"),
    Style("#e07b12", "square"),
    Style("#0f9d76", "triangle"),
    Style("#c9559b", "diamond"),
    Style("#7a5bd0", "wedge"),
    Style("#b3a114", "plus"),
    Style("#35aee2", "cross"),
    Style("#cf3f32", "pentagon"),
    Style("#6f7b8a", "left"),
    Style("#96602f", "right"),
    Style("#6fae2f", "bowtie"),
    Style("#0e7f8c", "bar"),
)
MAX_CLASSES = len(STYLES)
_REST_COLOUR = "#8a8a8a"  # It has no hue, as it stands for several classes.


def colour_of(key: int) -> str:
    """Of a class, or of the rest that one class is set against."""
    return _REST_COLOUR if key == REST else STYLES[key].colour


def channels(colour: str) -> tuple[int, int, int]:
    return int(colour[1:3], 16), int(colour[3:5], 16), int(colour[5:7], 16)
