"""Text and mathematics, written so that GitHub's Markdown and pdflatex read them as meant."""

import re
import unicodedata

# GitHub reads Markdown first and typesets what is left. These commands pass through unchanged.
_GITHUB_COMMANDS = {
    r"\\": r"\cr",
    r"\|": r"\Vert",
    r"\,": r"\thinspace",
    r"\:": r"\thinspace",
    r"\;": r"\enspace",
    r"\!": r"\negthinspace",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "*": r"\ast",
    "<": r"\lt",
    ">": r"\gt",
    "|": r"\vert",
    "~": r"\space",
}
_MATH_TOKEN = re.compile(r"\\text\{[^}]*\}|\\[a-zA-Z]+|\\.|.")


def markdown_prose(text: str) -> str:
    """Our own words, in which only what Markdown would act on is escaped."""
    return re.sub(r"[\\`*_\[\]<>|~&]", r"\\\g<0>", text)


def markdown_name(name: str) -> str:
    """A user's text."""
    name = re.sub(r"[\x00-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", name)
    name = re.sub(r"[!-*/:-@\[-`{-~]", r"\\\g<0>", name)
    # An escaped dollar can still start a formula on GitHub, but not from inside a span.
    return name.replace(r"\$", r"<span>\$</span>")


def markdown_math(latex: str) -> str:
    written = ""
    for token in _MATH_TOKEN.findall(" ".join(latex.split())):
        if token in _GITHUB_COMMANDS:
            written += _GITHUB_COMMANDS[token] + " "
        elif token.startswith(r"\text{"):  # Commands do not work in text, so it is escaped.
            written += r"\text" + markdown_prose(token.removeprefix(r"\text"))
        elif re.fullmatch(r"\\[^a-zA-Z ]", token):  # such as \%, whose backslash must survive
            written += markdown_prose(token)
        elif token == "_" and not written[-1:].isalnum():
            written += "_ "  # With a space after it, it cannot start an emphasis.
        elif token == "(" and written.endswith("]"):
            written += " ("  # Otherwise it is a link.
        else:
            written += token
    return " ".join(written.split())


_GREEK_NAMES = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi "
    "Omega"
)
_GREEK = dict(zip("αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", _GREEK_NAMES.split(), strict=True))
# What pdflatex has only in mathematics.
_SYMBOLS = {letter: "\\" + name for letter, name in _GREEK.items()} | {
    "µ": r"\mu", "−": "-", "±": r"\pm", "×": r"\times", "·": r"\cdot", "≤": r"\le", "≥": r"\ge",
    "≠": r"\ne", "≈": r"\approx", "∞": r"\infty", "→": r"\to", "‖": r"\|", "°": r"{}^\circ",
    "²": "{}^2", "³": "{}^3", "<": "<", ">": ">", "|": "|",
}  # fmt: skip
_LETTERS = (
    {character: "\\" + character for character in "#$%&_{}"}
    # After the \\ that ends a table's row, a bare [ or * would be read as its option.
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "[": "{[}", "*": "{*}"}
    | {"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ı": r"\i{}"}
    | {"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "£": r"\pounds{}", "…": r"\dots{}"}
    | {"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", '"': r'\texttt{"}'}
    | dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))  # Greek that looks like Latin
)
# Combining marks, and LaTeX's commands for them.
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u",
    "\u0307": ".", "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0323": "d",
    "\u0327": "c",
}  # fmt: skip


def _latex_character(character: str) -> str:
    if character in _LETTERS:
        return _LETTERS[character]
    if character in _SYMBOLS:
        return rf"\ensuremath{{{_SYMBOLS[character]}}}"
    if character.isascii() and character.isprintable():
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if marks and all(mark in _ACCENTS for mark in marks):
        written = _latex_character(letter)
        for mark in marks:
            written = rf"\{_ACCENTS[mark]}{{{written}}}"
        return written
    # pdflatex's standard fonts lack it. Its code keeps two such names apart.
    return f"{{[}}U+{ord(character):04X}]"


def latex_text(text: str) -> str:
    """In ASCII, and with no need of a package."""
    return "".join(map(_latex_character, unicodedata.normalize("NFC", text)))


def latex_math(latex: str) -> str:
    return "".join(
        character if character.isascii() else rf"\text{{{_latex_character(character)}}}"
        for character in latex
    )
