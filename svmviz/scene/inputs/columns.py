"""The columns of the data, and which of them the model uses.

A point holds one float for each column: a number as it is, a date as days since 1970-01-01, and a
word as its place in the column's `words`. NaN is a missing value.
"""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, TypeAlias

from svmviz.numerals import exact, show

Kind: TypeAlias = Literal["number", "category", "date", "text"]

EPOCH = datetime(1970, 1, 1)
FIRST_DAY, LAST_DAY = (datetime.min - EPOCH).days, (datetime.max - EPOCH).days
SECONDS_PER_DAY = 86_400


@dataclass(frozen=True)
class Column:
    name: str = ""
    kind: Kind = "number"
    words: tuple[str, ...] = ()

    @property
    def has_words(self) -> bool:
        return self.kind in ("category", "text")

    def show(self, value: float, digits: int = 4) -> str:
        """A value as the user knows it. Between two words, the nearer one."""
        if math.isnan(value):
            return ""
        if self.has_words:
            return self.words[min(max(round(value), 0), len(self.words) - 1)]
        if self.kind == "date" and FIRST_DAY <= value <= LAST_DAY:
            moment = EPOCH + timedelta(seconds=round(value * SECONDS_PER_DAY))
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        return show(value, digits)

    def written(self, value: float) -> str:
        """The same with all of a number's digits, so that it reads back as it is."""
        return exact(value) if self.kind == "number" and not math.isnan(value) else self.show(value)


@dataclass(frozen=True)
class Choice:
    """What the user has chosen to train on. Columns are given by their place."""

    features: tuple[int, ...] = (0, 1)
    target: int | None = None  # Without one, regression predicts the last feature from the rest.
    pca: bool = False  # Train on the features' first two principal components.
    fill: bool = False  # Fill a feature's gaps. Otherwise a row that has one is set aside.

    @property
    def used(self) -> tuple[int, ...]:
        return self.features if self.target is None else (*self.features, self.target)

    @property
    def required(self) -> tuple[int, ...]:
        """The columns in which a row needs a value to be a point."""
        return self.used[len(self.features) :] if self.fill else self.used
