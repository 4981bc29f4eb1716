"""Where an axis has its labels, and what they say."""

import math
from typing import TypeAlias

import numpy as np

from svmviz.gui.plot.viewport import round_up
from svmviz.scene.inputs.columns import FIRST_DAY, LAST_DAY, Column

Ticks: TypeAlias = list[tuple[float, str]]

_SPACING = 50  # pixels between two numbers, at least
_DATE_SPACING = 95
_TIME_FACTOR = 1.5  # on that spacing, for the longer labels that have a time of day
_SHORTEST_AXIS = 150  # A shorter one gets the ticks of this length, so that it still has some.
_FEWEST_DIGITS, _MOST_DIGITS = 6, 15  # 6 writes 100000 in full, and a double holds 15
_LONG_LABEL = 7  # With more digits than this, labels need twice the spacing.
_LONGEST_WORD = 14  # letters
_LETTER = 8  # pixels, about
# The round spans of time, each as NumPy's unit, a count of them, and about how many days that is.
_SPANS = [
    (unit, count, count * days)
    for unit, days, counts in (
        ("m", 1 / 1440, (1, 5, 15, 60, 180, 360, 720)),
        ("D", 1, (1, 2, 7, 14)),
        ("M", 30.4, (1, 2, 3, 6)),
        ("Y", 365, (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)),
    )
    for count in counts
]


def ticks(low: float, high: float, pixels: float) -> Ticks:
    """Round values with their labels, which have the digits that tell them apart."""
    step = round_up((high - low) * _SPACING / max(pixels, _SHORTEST_AXIS), (1, 2, 5, 10))
    largest = max(abs(low), abs(high), step)
    digits = min(_MOST_DIGITS, max(_FEWEST_DIGITS, int(math.log10(largest / step)) + 2))
    if digits > _LONG_LABEL:
        step *= 2
    values = (k * step for k in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [(value, f"{value:.{digits}g}".replace("-", "−")) for value in values]


def _word_ticks(words: tuple[str, ...], low: float, high: float, pixels: float) -> Ticks:
    places = range(max(0, math.ceil(low)), min(len(words), math.floor(high) + 1))
    longest = min(_LONGEST_WORD, max((len(words[k]) for k in places[:100]), default=0))
    stride = math.ceil((high - low) * _LETTER * (longest + 1) / max(pixels, _SHORTEST_AXIS))
    return [
        (k, words[k] if len(words[k]) <= _LONGEST_WORD else words[k][: _LONGEST_WORD - 1] + "…")
        for k in places[:: max(1, stride)]
    ]


def _date_ticks(low: float, high: float, pixels: float) -> Ticks:
    least = (high - low) * _DATE_SPACING / max(pixels, _SHORTEST_AXIS)
    unit, count, _ = next((span for span in _SPANS if span[2] >= least), _SPANS[-1])
    if unit == "m":
        unit, count, _ = next(span for span in _SPANS if span[2] >= _TIME_FACTOR * least)
    ends = (np.array([low, high]) * 1440).astype("datetime64[m]").astype(f"datetime64[{unit}]")
    first, last = ends.astype(np.int64) + (1970 if unit == "Y" else 0)
    steps = np.arange(first // count * count, last + 1, count) - (1970 if unit == "Y" else 0)
    moments = steps.astype(f"datetime64[{unit}]")
    days = moments.astype("datetime64[m]").astype(np.int64) / 1440
    labelled = zip(days.tolist(), moments.astype(str).tolist(), strict=True)
    return [(day, text.replace("T", " ")) for day, text in labelled if low <= day <= high]


def ticks_for(column: Column, low: float, high: float, pixels: float) -> Ticks:
    if column.has_words:
        return _word_ticks(column.words, low, high, pixels)
    if column.kind == "date" and low >= FIRST_DAY and high <= LAST_DAY:
        return _date_ticks(low, high, pixels)
    return ticks(low, high, pixels)
