"""LaTeX as outlines to paint, or as plain text. ziamath does the typesetting, with no TeX."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

_EM = 100  # SVG units. ziamath keeps three decimals, so this size loses nothing.
_CACHED = 4096  # formulas, of a few kilobytes each
_CLOSING = set(")]}|‖…")
_SPACED = set("=≈≠≤≥<>→+−·×")
_LARGE_OPERATORS = set("∑∏")
_INLINE_OPERATOR_SIZE = 0.75 * _EM  # At full size they push the lines of a paragraph apart.
_LOCK = threading.Lock()  # ziamath reads all glyphs through one open font file.


@dataclass(frozen=True)
class Outline:
    """A typeset formula in black. Lengths are in ems, from the left end of its baseline."""

    svg: bytes
    view: tuple[float, float, float, float]  # the picture's left, top, width and height
    width: float
    ascent: float
    descent: float


def font_file() -> Path:
    """The formulas' typeface, for the words around them. This does not import ziamath."""
    package = find_spec("ziamath")
    assert package and package.origin
    return Path(package.origin).parent / "fonts" / "STIXTwoMath-Regular.ttf"


def _mathml(latex: str, display: bool) -> ElementTree.Element:
    from latex2mathml.converter import convert

    root = ElementTree.fromstring(convert(latex, display="block" if display else "inline"))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    for row in root.iter("mrow"):
        _mark_signs(row)
    for operator in root.iter("mo"):
        if operator.text == ",":  # TeX's thin space, also where the comma ends a piece
            operator.set("rspace", "0.2em")
        elif operator.text in _LARGE_OPERATORS and not display:
            operator.set("mathsize", f"{_INLINE_OPERATOR_SIZE}px")
    return root


def _mark_signs(row: ElementTree.Element) -> None:
    """TeX sets the minus of (1, −1) close to its number. ziamath would space it as a difference."""
    after_value = False
    for element in row:
        if element.text in ("+", "−") and not after_value:
            element.attrib.update(form="prefix", lspace="0", rspace="0")
        is_operator = element.tag == "mo" and element.text not in _CLOSING
        after_value = not is_operator and element.tag != "mspace"


def _without_spare_rows(root: ElementTree.Element) -> ElementTree.Element:
    """ziamath lays out the inside of each row twice, so every level of rows doubles its work."""
    for parent in list(root.iter()):
        for place, child in enumerate(parent):
            if child.tag == "mrow" and len(child) == 1 and child[0].tag in ("mi", "mn"):
                parent[place] = child[0]
    if len(root[0]) > 1:  # The root is a row too, but a lone symbol is spaced by its own.
        root[:] = root[0]
    return root


@lru_cache(maxsize=_CACHED)
def outline(latex: str, display: bool) -> Outline:
    """In display style, fractions are full size and a sum has its limits above and below."""
    with _LOCK:
        from ziamath.config import config
        from ziamath.zmath import Math

        config.svg2 = False  # Qt cannot read SVG 2's symbols.
        formula = Math(_without_spare_rows(_mathml(latex, display)), size=_EM)
        svg = formula.svgxml()
    left, top, width, height = (float(each) / _EM for each in svg.attrib["viewBox"].split())
    return Outline(
        ElementTree.tostring(svg),
        (left, top, width, height),
        width=formula.node.xadvance() / _EM,
        ascent=-top,
        descent=top + height,
    )


def _operand(element: ElementTree.Element) -> str:
    text = _plain(element)
    return f"({text})" if " " in text or "/" in text else text


def _plain(element: ElementTree.Element) -> str:
    text = element.text or ""
    match element.tag, list(element):
        case "mfrac", [top, bottom]:
            return f"{_operand(top)}/{_operand(bottom)}"
        case "msqrt", [inside]:
            return f"√{_operand(inside)}"
        case "msup", [base, power]:
            return f"{_plain(base)}^{_operand(power)}"
        case "msubsup", [base, index, power]:
            return f"{_plain(base)}{_plain(index)}^{_operand(power)}"
        case "mspace", _:
            return " "
        case "mo", _ if text in _SPACED and element.get("form") != "prefix":
            return f" {text} "
        case "mo", _ if text == ",":
            return ", "
    return text + "".join(map(_plain, element))


@lru_cache(maxsize=_CACHED)
def plain_formula(latex: str) -> str:
    """On one line, for a screen reader or the clipboard."""
    return " ".join(_plain(_mathml(latex, display=False)).split())
