"""Dates in their usual spellings, as days since 1 January 1970."""

import re
from datetime import UTC, datetime, timedelta
from typing import Literal, TypeAlias

from svmviz.scene.inputs.columns import EPOCH

DateOrder: TypeAlias = Literal["day-first", "month-first"]

_ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first")
_DAY = timedelta(days=1)
_FIRST_SHORT_YEAR = 1969  # As in POSIX, 69 is 1969 and 68 is 2068.
# The standard library's month names follow the locale, and a file's meaning must not.
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_TIME = re.compile(r"(?i),?[ T](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?$")
_WEEKDAY = re.compile(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FULL_YEAR = r"(?P<year>(?:1[89]|20)\d\d)"
_NAMED_MONTH = r"(?P<month>[A-Za-z]{3,9})\.?"
_ORDINAL = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_EITHER_ORDER = re.compile(rf"(\d\d?)(?P<gap>[-/]|\. ?)(\d\d?)(?P=gap){_YEAR}")
_ONE_ORDER = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
        rf"{_FULL_YEAR}[-/](?P<month>\d\d?)",
        rf"(?P<month>\d\d?)[-/]{_FULL_YEAR}",
        rf"{_ORDINAL}[-/ ]?{_NAMED_MONTH},?[-/ ]?{_YEAR}",
        rf"{_NAMED_MONTH}[- ]{_ORDINAL},?[- ]{_YEAR}",
        rf"{_NAMED_MONTH}[- ]{_FULL_YEAR}",
    )
]


def days(moment: datetime) -> float:
    if moment.tzinfo is not None:
        return (moment - EPOCH.replace(tzinfo=UTC)) / _DAY
    return (moment - EPOCH) / _DAY


def _month_number(month: str) -> int:
    """0 for a word that names no month."""
    if month.isdecimal():
        return int(month)
    return next((k for k, name in enumerate(_MONTHS, 1) if name.startswith(month.lower())), 0)


def _calendar_day(year: str, month: str, day: str) -> float | None:
    full_year = int(year)
    if len(year) == 2:
        full_year = _FIRST_SHORT_YEAR + (full_year - _FIRST_SHORT_YEAR) % 100
    try:
        return days(datetime(full_year, _month_number(month), int(day)))
    except ValueError:
        return None


def _split_time(text: str) -> tuple[str, float]:
    """The date alone, and the time of day as a share of a day."""
    time = _TIME.search(text)
    if time is None:
        return text, 0.0
    hours = int(time[1])
    if time[4]:
        hours = hours % 12 + (12 if time[4].lower() == "pm" else 0)
    since_midnight = timedelta(hours=hours, minutes=int(time[2]), seconds=float(time[3] or 0))
    return text[: time.start()], since_midnight / _DAY


def readings(text: str) -> dict[DateOrder, float]:
    """The text's value under each order of day and month that makes it a date."""
    if _ISO.match(text):
        try:
            return dict.fromkeys(_ORDERS, days(datetime.fromisoformat(text)))
        except ValueError:
            pass  # Its time may be in another spelling, such as 2:30 PM.
    date, time = _split_time(_WEEKDAY.sub("", text))
    found: dict[DateOrder, float | None] = {}
    either = _EITHER_ORDER.fullmatch(date)
    if either:
        first, _, second, year = either.groups()
        found["day-first"] = _calendar_day(year, second, first)
        if "." not in date:  # Nobody who writes dates with points puts the month first.
            found["month-first"] = _calendar_day(year, first, second)
    for pattern in _ONE_ORDER:
        match = pattern.fullmatch(date)
        if match:
            day = match.groupdict().get("day", "1")
            found = dict.fromkeys(_ORDERS, _calendar_day(match["year"], match["month"], day))
    return {order: day + time for order, day in found.items() if day is not None}
