"""The little LaTeX of our documents, as the HTML that Qt can show."""

import html
import re
from functools import lru_cache

_LETTERS = {"alpha": "α", "gamma": "γ", "eta": "η", "nu": "ν", "rho": "ρ", "xi": "ξ"}
_SYMBOLS = {name: f"<i>{letter}</i>" for name, letter in _LETTERS.items()} | {
    "varepsilon": "<i>ε</i>", "sum": "&nbsp;<big>∑</big>", "cdot": "·", "le": " ≤ ", "ge": " ≥ ",
    "to": " → ", "approx": " ≈ ", "infty": "∞", "dots": "…", "quad": "&nbsp;&nbsp;&nbsp; ",
    ",": "&thinsp;", "|": "‖", "exp": "exp", "tanh": "tanh",
}  # fmt: skip
_TOKEN = re.compile(r"\\text\{[^}]*\}|\\[a-z]+|\\.|\S")


def _atom(tokens: list[str], after_value: bool = False) -> str:
    """Takes one symbol or {group} off the end of the reversed list."""
    token = tokens.pop()
    if token == "{":
        return _run(tokens)
    if token in ("_", "^"):
        tag = "sub" if token == "_" else "sup"
        return f"<{tag}>{_atom(tokens).replace(' ', '')}</{tag}>"
    if token == r"\frac":
        return f"<sup>{_atom(tokens)}</sup>⁄<sub>{_atom(tokens)}</sub>"
    if token == r"\sqrt":
        return f'√<span style="text-decoration: overline">{_atom(tokens)}</span>'
    if token.startswith(r"\text"):
        return token[6:-1]
    if token.startswith("\\"):
        return _SYMBOLS[token[1:]]
    if token in "+-=":
        sign = token.replace("-", "−")
        return f" {sign} " if after_value or token == "=" else sign
    return (
        f"<i>{token}</i>"
        if token.isalpha()
        else {",": ", ", ":": ": ", "/": " / ", "*": "∗"}.get(token, html.escape(token))
    )


def _run(tokens: list[str]) -> str:
    parts: list[str] = []
    while tokens and tokens[-1] != "}":
        part = _atom(tokens, bool(parts) and not parts[-1].endswith((" ", "(", "[")))
        parts.append(" · " if part == "·" else part)
    del tokens[-1:]
    return "".join(parts)


@lru_cache(maxsize=4096)
def math_html(latex: str) -> str:
    return _run(_TOKEN.findall(latex)[::-1])


def text_html(text: str) -> str:
    """Mathematics stands between dollar signs."""
    return "".join(
        math_html(part) if k % 2 else html.escape(part) for k, part in enumerate(text.split("$"))
    )
