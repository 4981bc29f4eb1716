"""The places at which a long formula may be broken into lines."""

import re
from dataclasses import dataclass
from enum import IntEnum

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
_RELATIONS = {"=", "<", ">", r"\approx", r"\le", r"\ge", r"\ne", r"\to"}
_GROUPING = {"{": 1, "}": -1, r"\left": 1, r"\right": -1, r"\begin": 1, r"\end": -1}
_BRACKETS = {"(": 1, ")": -1, "[": 1, "]": -1}
_BARS = {"|", r"\|"}


class Break(IntEnum):
    """From the best place to the worst."""

    CLAUSE = 0  # at a \quad
    RELATION = 1  # before =
    TERM = 2  # before + or −
    LAST_RESORT = 3  # such as after a comma, in a list that is longer than a line


@dataclass(frozen=True)
class Piece:
    latex: str
    before: Break


def pieces(latex: str) -> list[Piece]:
    """The runs that are never broken. Each is a formula by itself, and none holds a \\quad."""
    found: list[Piece] = []
    text, before = "", Break.CLAUSE
    groups = brackets = 0
    between_bars = related = False
    previous = ""

    def cut(place: Break, start: str = "") -> None:
        nonlocal text, before
        if text.strip():
            found.append(Piece(text.strip(), before))
            text, before = start, place
        else:
            before = min(before, place)

    for token in _TOKEN.findall(latex):
        groups += _GROUPING.get(token, 0)
        brackets += _BRACKETS.get(token, 0)
        between_bars ^= token in _BARS
        outermost = not (groups or brackets or between_bars)
        if token == r"\quad" and not groups:
            cut(Break.CLAUSE)
            related = False
            continue
        # The empty group stands for the left operand, so that the sign keeps its spacing.
        if outermost and token in _RELATIONS:
            # A break before the first relation would leave a name alone on its line.
            cut(Break.RELATION if related else Break.LAST_RESORT, "{} ")
            related = True
        elif outermost and token in ("+", "-") and previous not in _RELATIONS:
            cut(Break.TERM, "{} ")
        text += token
        if token == "," and not groups:
            cut(Break.LAST_RESORT)
        if not token.isspace():
            previous = token
    cut(Break.CLAUSE)
    return found
