"""Cutting a formula into numbers, names and signs, in the many ways that people write them."""

import difflib
import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from svmviz.errors import FormulaError
from svmviz.svm.kernels.typed.tree import CONSTANTS, FUNCTIONS

_SPELLINGS = {"ln": "log", "π": "pi", "√": "sqrt"}
_PLAIN = str.maketrans("₀₁₂₃₄₅₆₇₈₉−–·⋅∙×÷[]{}", "0123456789--****/()()")
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_TOKEN = re.compile(
    r"""
      (?P<dot> x \s* [*.ᵀ] \s* z (?![\w]*[0-9]) | [<⟨] \s* x \s* , \s* z \s* [>⟩] )
    | (?P<dist> (?: ‖ | \|\|? ) \s* x \s* - \s* z \s* (?: ‖ | \|\|? ) )
    | (?P<number> (?: [0-9]+ \.? [0-9]* | \. [0-9]+ ) (?: [eE] [+-]? [0-9]+ )? )
    | (?P<superscript> ⁻? [⁰¹²³⁴⁵⁶⁷⁸⁹]+ )
    | (?P<word> [xz] _? [0-9]+ | [A-Za-z]+ [0-9]* | [γπ√] )
    | (?P<sign> \*\* | [-+*/^(),] )
    | (?P<space> \s+ )
    """,
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: Literal["number", "superscript", "name", "function", "sign", "end"]
    text: str  # in its one standard spelling
    start: int
    stop: int


def _unknown(word: str, variables: Mapping[str, str]) -> str:
    names = list(dict.fromkeys(variables.values()))
    close = difflib.get_close_matches(word, [*names, *FUNCTIONS], 1, cutoff=0.7)
    if close:
        return f"There is no {word}. Did you mean {close[0]}?"
    return f"There is no {word}. Use {', '.join(names)}, or a function: {', '.join(FUNCTIONS)}."


def _names(
    text: str, word: str, span: tuple[int, int], variables: Mapping[str, str]
) -> list[Token]:
    """Usually one. A word such as xy, whose every letter is a variable, is their product."""
    word = word.lower().replace("_", "")
    word = _SPELLINGS.get(word, word)
    if word in FUNCTIONS:
        return [Token("function", word, *span)]
    if word in variables or word in CONSTANTS:
        return [Token("name", variables.get(word, word), *span)]
    if all(letter in variables for letter in word):
        return [Token("name", variables[letter], *span) for letter in word]
    raise FormulaError(_unknown(word, variables), text, *span)


def tokens(text: str, variables: Mapping[str, str]) -> list[Token]:
    """`variables` maps each spelling of a variable to its name. The last token marks the end."""
    plain = text.translate(_PLAIN)  # Each character keeps its place.
    found: list[Token] = []
    place = 0
    while place < len(plain):
        match = _TOKEN.match(plain, place)
        if match is None:
            character = text[place] if text[place].isprintable() else "This character"
            hint = " For a size, write abs(…) or dist." if character in "|‖" else ""
            raise FormulaError(f"{character} has no meaning here.{hint}", text, place, place + 1)
        kind, span = match.lastgroup, match.span()
        if kind in ("dot", "dist"):
            found += _names(text, kind, span, variables)
        elif kind == "word":
            found += _names(text, match[0], span, variables)
        elif kind == "number":
            found.append(Token("number", match[0], *span))
        elif kind == "superscript":
            found.append(Token("superscript", match[0].translate(_LOWERED), *span))
        elif kind == "sign":
            found.append(Token("sign", match[0].replace("**", "^"), *span))
        place = match.end()
    return [*found, Token("end", "", len(text), len(text))]
