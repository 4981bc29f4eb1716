"""Cells with two readings, between which only the user can choose."""

from collections.abc import Mapping
from typing import ClassVar

from svmviz.errors import InputError


class DoubtError(InputError):
    option: ClassVar[str]  # the argument of `typed_table` that settles it
    choices: ClassVar[Mapping[str, str]]  # each answer in words, and that argument's value

    def __init__(self, doubt: str, advice: str) -> None:
        super().__init__(f"{doubt} {advice}")
        self.doubt = doubt


class DecimalDoubtError(DoubtError):
    """A number such as 1,234 has two readings, and nothing else in the file tells which."""

    option = "decimal"
    choices: ClassVar[Mapping[str, str]] = {"Decimal point": ".", "Decimal comma": ","}

    def __init__(self, where: str, text: str) -> None:
        mark, name = (",", "comma") if "," in text else (".", "point")
        super().__init__(
            f"{where} could mean {text.replace(mark, '')} or have a decimal {name}.",
            "Say which the decimal mark is (--decimal point or comma).",
        )


class DateOrderDoubtError(DoubtError):
    """A date such as 01/02/2024 has two readings, and nothing else in its column tells which."""

    option = "date_order"
    choices: ClassVar[Mapping[str, str]] = {"Day first": "day-first", "Month first": "month-first"}

    def __init__(self, where: str, text: str) -> None:
        super().__init__(
            f"{where} could have the day or the month first.",
            "Say which (--date-order day-first or month-first).",
        )
