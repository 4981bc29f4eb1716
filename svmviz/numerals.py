"""Numbers as people read and type them, the same under every locale."""

import math
import re

from svmviz.errors import InputError

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")


def show(value: float, digits: int = 4) -> str:
    """For display: a true minus sign, and no exponent where the digits are few enough."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10**digits <= abs(value) < 1e7:
        return f"{value:.0f}".replace("-", "−")
    text = f"{value + 0.0:.{digits}g}"
    return re.sub(r"e\+?(-?)0*(\d)", r"e\1\2", text).replace("-", "−")


def percent(share: float) -> str:
    """Never 100% while anything is wrong, nor 0% while anything is right."""
    for places in range(5):
        text = f"{100 * share:.{places}f}"
        if math.isclose(float(text), 100 * share, abs_tol=1e-9) or (
            places and 0 < float(text) < 100
        ):
            break
    return text + "%"


def exact(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def parse(text: str, whole: bool = False) -> float:
    """Takes a decimal point or comma, a true minus sign, and a fraction such as 1/3."""
    cleaned = "".join(text.split()).replace("−", "-").replace("∞", "inf")
    if _THOUSANDS.fullmatch(cleaned):
        if not whole and cleaned.count(",") == 1:
            plain, decimal = cleaned.replace(",", ""), cleaned.replace(",", ".")
            raise InputError(f"{text.strip()} could mean {plain} or {decimal}. Type one of those.")
        cleaned = cleaned.replace(",", "")
    top, slash, bottom = cleaned.replace(",", ".").partition("/")
    try:
        value = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        value = math.nan
    if math.isnan(value):
        raise InputError(f"“{text.strip()}” is not a number." if cleaned else "Type a number.")
    if whole and not value.is_integer():
        raise InputError("Type a whole number.")
    return value


def class_label(name: str) -> str:
    """A class's name with a true minus sign, if it is a negative number."""
    return "−" + name[1:] if re.fullmatch(r"-[\d.]*", name) else name


def counted(count: int, noun: str) -> str:
    """Such as "1 point" or "1,200 points"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
