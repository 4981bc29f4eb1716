"""LaTeX that a user typed. It may be anything, so it is measured before it is typeset."""

import re
from functools import lru_cache
from xml.etree import ElementTree

from svmviz.formats.exports.formulas import Outline, outline

# Besides these, a formula may name any symbol. Macros are left out, as they can expand without end.
_COMMANDS = frozenset(
    """
    frac dfrac tfrac binom sqrt left right big Big bigl bigr Bigl Bigr begin end
    text textrm textbf textit mathrm mathbf mathit mathbb mathcal mathsf mathtt boldsymbol
    operatorname hat widehat bar tilde vec dot ddot overline underline
    overset underset underbrace overbrace quad qquad limits displaystyle not
    max min sup inf lim exp log ln sin cos tan sinh cosh tanh det dim dots
    """.split()  # noqa: SIM905
)
# ziamath's work about doubles with each level of nesting. This much takes it under a second.
_MOST_WORK = 6000
_WIDEST, _TALLEST = 80, 8  # ems


def _names_only_known_commands(latex: str) -> bool:
    from latex2mathml.symbols_parser import convert_symbol

    names = re.findall(r"\\([a-zA-Z]+)", latex)
    return all(name in _COMMANDS or convert_symbol(f"\\{name}") for name in names)


def _braces_match(latex: str) -> bool:
    """latex2mathml would close an open brace by itself, and hide the mistake."""
    depth = 0
    for token in re.findall(r"\\.|[{}]", latex):
        depth += {"{": 1, "}": -1}.get(token, 0)
        if depth < 0:
            return False
    return depth == 0


def _work(element: ElementTree.Element) -> int:
    return 1 + 2 * sum(_work(child) for child in element)


@lru_cache(maxsize=1024)
def typed_outline(latex: str) -> Outline | None:
    """None if the LaTeX is malformed, or would be slow to typeset or too large to show."""
    from latex2mathml.converter import convert

    if not (_braces_match(latex) and _names_only_known_commands(latex)):
        return None
    try:
        if _work(ElementTree.fromstring(convert(latex))) > _MOST_WORK:
            return None
        drawn = outline(latex, False)
    except Exception:  # Given malformed LaTeX, both libraries raise errors of every kind.
        return None
    fits = 0 < drawn.width <= _WIDEST and drawn.ascent + drawn.descent <= _TALLEST
    return drawn if fits else None
