"""Numbers as people read and type them, the same under every locale."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, TypeAlias

from svmviz.errors import InputError

Mark: TypeAlias = Literal[".", ","]

_LARGEST_IN_FULL = 1e7  # A longer row of digits is harder to read than an exponent.
# Currency and per cent signs, a spreadsheet's apostrophe, and spaces or ' between thousands.
# Spaces are matched only from the start of their run, or a long run would take quadratic time.
_DECORATION = re.compile(r"^[$€£¥']\s*|(?<=^-)[$€£¥]|(?<!\s)\s*[%$€£¥]$|(?<=\d)[\s'’](?=\d{3}\b)")
# Accountants write a negative number as (4.5) or as 4.5-.
_ACCOUNTING = re.compile(r"^\(([$€£¥]?[\d.,]+)\)$|^(\d[\d.,]*[.,]\d+)-$")
_UNDECORATED = re.compile(r"-?[0-9.,]+")
_INFINITY = re.compile(r"(?i)[+-]?inf(inity)?")
_EXPONENT = r"(?:[eE][+-]?\d+)?"
_FORMS: dict[Mark, re.Pattern[str]] = {
    ".": re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:,\d{{2,3}})*,\d{{3}}|\d+)(?:\.\d*)?|\.\d+){_EXPONENT}"
    ),
    ",": re.compile(rf"[+-]?(?:(?:[1-9]\d{{0,2}}(?:\.\d{{3}})+|\d+)(?:,\d*)?|,\d+){_EXPONENT}"),
}


def show(value: float, digits: int = 4) -> str:
    """For display: a true minus sign, and no exponent where the digits are few enough."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10**digits <= abs(value) < _LARGEST_IN_FULL:
        return f"{value:.0f}".replace("-", "−")
    text = f"{value + 0.0:.{digits}g}"
    return re.sub(r"e\+?(-?)0*(\d)", r"e\1\2", text).replace("-", "−")


def percent(share: float) -> str:
    """Never 100% while anything is wrong, nor 0% while anything is right."""
    for places in range(5):
        text = f"{100 * share:.{places}f}"
        is_exact = math.isclose(float(text), 100 * share, abs_tol=1e-9)
        if is_exact or (places and 0 < float(text) < 100):
            break
    return text + "%"


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def _undecorated(text: str) -> str:
    """With plain digits and a plain minus sign, and nothing else around them."""
    if _UNDECORATED.fullmatch(text):
        return text
    # Unicode's plain forms of 10² and 1½ would run the digits together.
    if any(unicodedata.category(character) == "No" for character in text):
        return text
    plain = unicodedata.normalize("NFKC", text).strip()
    plain = plain.replace("−", "-").replace("–", "-").replace("∞", "inf")
    plain = re.sub(r"^([+-])\s+", r"\1", plain)
    plain = _ACCOUNTING.sub(r"-\1\2", plain)
    return _DECORATION.sub("", plain)


def _decimal_readings(text: str) -> dict[Mark, float]:
    plain = _undecorated(text)
    if _INFINITY.fullmatch(plain) and plain.isascii():
        return dict.fromkeys(_FORMS, float(plain))
    found = {}
    for mark, form in _FORMS.items():
        if form.fullmatch(plain):
            thousands = "," if mark == "." else "."
            found[mark] = float(plain.replace(thousands, "").replace(",", "."))
    return found


def readings(text: str) -> dict[Mark, float]:
    """The text's value under each decimal mark that makes it a number. A word has none.

    This is the one grammar of numbers, for files, pasted cells and typing.
    """
    top, slash, bottom = text.partition("/")
    tops = _decimal_readings(top)
    if not slash:
        return tops
    bottoms = _decimal_readings(bottom)
    quotients = {mark: value / bottoms[mark] for mark, value in tops.items() if bottoms.get(mark)}
    return {mark: value for mark, value in quotients.items() if not math.isnan(value)}  # not ∞/∞


def parse(text: str, whole: bool = False) -> float:
    """A typed number. In 1.234 the point is a decimal point, but 1,234 has two readings."""
    text = text.strip()
    found = readings(text)
    if not found:
        raise InputError(f"“{text}” is not a number." if text else "Type a number.")
    if "," in text and len(set(found.values())) > 1 and not whole:
        plain, decimal = text.replace(",", ""), text.replace(",", ".")
        raise InputError(f"{text} could mean {plain} or {decimal}. Type one of those.")
    value = found["."] if "." in found else found[","]
    if whole and not value.is_integer():
        raise InputError("Type a whole number.")
    return value


def class_label(name: str) -> str:
    """A class's name with a true minus sign, if it is a negative number."""
    return "−" + name[1:] if re.fullmatch(r"-[\d.]*", name) else name


def counted(count: int, noun: str) -> str:
    """Such as "1 point" or "1,200 points"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Sequence[str], most: int = 8) -> str:
    """The names with commas. Those after the first `most` are only counted."""
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
