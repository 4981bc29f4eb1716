"""What the user may choose about a figure, and the page that follows from it."""

import math
import re
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from svmviz.errors import InputError
from svmviz.numerals import parse
from svmviz.scene.points import MAX_COORDINATE

Limits: TypeAlias = tuple[float, float]

MM_PER_INCH = 25.4
MIN_SIDE, MAX_SIDE = 100, 8000  # pixels
MIN_DPI, MAX_DPI = 30, 2400
MIN_FONT, MAX_FONT = 4, 72  # points
PRINT_DPI, PRINT_FONT = 300, 8.0  # what journals commonly ask for
_SCREEN_DPI, _SCREEN_FONT = 96, 9.0
_LABEL_UNITS = 12  # The painters write an axis's label this many units high.
_POINTS_PER_INCH = 72
# A figure that is sized in pixels alone is laid out as a window of about this area would be.
_SMALLEST_AREA, _LARGEST_AREA = 900 * 675 / 2, 900 * 675
_LEAST_SHARE = 1e-11  # Between limits that are closer for their size, doubles run out of digits.
_SIZE = re.compile(r"(\d+(?:\.\d*)?)(?:mm|px)?[x×](\d+(?:\.\d*)?)(mm|px)?")


class Size(NamedTuple):
    width: float
    height: float
    unit: str = "px"  # or "mm"


def parse_size(text: str) -> Size:
    found = _SIZE.fullmatch(text.lower().replace(" ", ""))
    if not found or ("mm" in text.lower() and found[3] != "mm"):
        raise InputError("Give the size in pixels, such as 1600x1200, or such as 85x60mm.")
    return Size(float(found[1]), float(found[2]), found[3] or "px")


def parse_limits(text: str) -> Limits:
    ends = text.split(",")
    if len(ends) != 2:
        raise InputError("Give the limits as two numbers with a comma between, such as -2,3.")
    low, high = (parse(end.strip()) for end in ends)
    largest = max(abs(low), abs(high))
    if not (low < high and largest <= MAX_COORDINATE):
        raise InputError("The limits must be finite, and the first must be the smaller.")
    if high - low < max(_LEAST_SHARE * largest, 1 / MAX_COORDINATE):
        raise InputError("The limits are too close together to draw.")
    return low, high


@dataclass(frozen=True)
class Page:
    """Painters work in units, which are a screen's pixels. The page says how large they print."""

    pixels: tuple[int, int]
    mm: tuple[float, float]
    units: tuple[float, float]

    @property
    def pixels_per_unit(self) -> float:
        return self.pixels[0] / self.units[0]


def page_of_widget(width: int, height: int, pixels_per_unit: int) -> Page:
    mm = MM_PER_INCH / _SCREEN_DPI
    pixels = width * pixels_per_unit, height * pixels_per_unit
    return Page(pixels, (width * mm, height * mm), (width, height))


@dataclass(frozen=True)
class FigureOptions:
    """None leaves a choice to the scene and its view."""

    size: Size | None = None
    dpi: float | None = None
    font_size: float | None = None  # of the axes' labels, in points
    title: str = ""
    x_label: str | None = None
    y_label: str | None = None
    x_limits: Limits | None = None
    y_limits: Limits | None = None
    legend: bool | None = None
    caption: bool = False  # a line that states the kernel and its settings
    grey: bool = False

    def __post_init__(self) -> None:
        if self.dpi is not None and not MIN_DPI <= self.dpi <= MAX_DPI:
            raise InputError(f"The dpi must be from {MIN_DPI} to {MAX_DPI:,}.")
        if self.font_size is not None and not MIN_FONT <= self.font_size <= MAX_FONT:
            raise InputError(f"The font size must be from {MIN_FONT} to {MAX_FONT} points.")

    def page(self, usual: Size, longest_side: int = MAX_SIDE) -> Page:
        width, height, unit = self.size or usual
        dpi = self.dpi or PRINT_DPI
        if unit == "mm":
            width, height = width / MM_PER_INCH * dpi, height / MM_PER_INCH * dpi
        if min(width, height) < MIN_SIDE or max(width, height) > longest_side:
            raise InputError(
                f"Each side of the picture must be from {MIN_SIDE} to {longest_side:,} pixels, "
                f"and this one is {width:,.0f} by {height:,.0f}."
            )
        font_size = self.font_size or PRINT_FONT
        if unit == "px" and self.dpi is None:
            area = min(_LARGEST_AREA, max(width * height, _SMALLEST_AREA))
            dpi = _SCREEN_DPI * math.sqrt(width * height / area)
            font_size = self.font_size or _SCREEN_FONT
        units_per_inch = _LABEL_UNITS * _POINTS_PER_INCH / font_size
        across, down = width / dpi, height / dpi  # inches
        return Page(
            (round(width), round(height)),
            (across * MM_PER_INCH, down * MM_PER_INCH),
            (across * units_per_inch, down * units_per_inch),
        )
