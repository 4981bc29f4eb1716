r"""A caption is plain text, with LaTeX between dollar signs. `\$` is a dollar sign itself.

As in Markdown, a formula has no space just inside its dollars and no digit just after them, so that
"from $5 to $10" is text. It stays on one line.
"""

import re
from dataclasses import dataclass

_DOLLAR = r"\$"
# The bound on the length keeps the search quick in a long text that is full of dollars.
_FORMULA = r"(?P<fence>\$\$?)(?=\S)(?P<latex>(?:[^$\\\n]|\\.){1,400}?)(?<=\S)(?P=fence)(?!\d)"
_MARKUP = re.compile(f"{re.escape(_DOLLAR)}|{_FORMULA}")


@dataclass(frozen=True)
class Latex:
    latex: str
    source: str  # as it was typed, with its dollars


def parts_of(caption: str) -> list[str | Latex]:
    parts: list[str | Latex] = []
    end = 0
    for found in _MARKUP.finditer(caption):
        parts.append(caption[end : found.start()])
        parts.append(Latex(found["latex"], found[0]) if found["latex"] else "$")
        end = found.end()
    parts.append(caption[end:])
    return parts


def from_plain_text(text: str) -> str:
    """The caption that shows this text as it is."""
    return text.replace("$", _DOLLAR)
