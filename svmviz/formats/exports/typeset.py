"""A document with mathematics as Markdown, as LaTeX or as plain text."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from svmviz.analysis.explain.prose import (
    Block,
    Formula,
    Grid,
    Heading,
    Matrices,
    MatrixImage,
    Paragraph,
)
from svmviz.formats.exports.escaping import (
    latex_math,
    latex_text,
    markdown_math,
    markdown_name,
    markdown_prose,
)
from svmviz.formats.exports.formulas import plain_formula
from svmviz.numerals import show

_SHADES = " ░▒▓█"
_LATEX = r"""\documentclass{article}
\usepackage{amsmath}
\usepackage{xcolor}
\usepackage[margin=2cm]{geometry}
\setcounter{MaxMatrixCols}{12}
\setlength{\parindent}{0pt}
\begin{document}

BODY

\end{document}"""


def with_names(text: str, names: Sequence[str], escape: Callable[[str], str]) -> str:
    remaining = iter(names)
    return re.sub("@", lambda _: escape(" ".join(next(remaining).split())), text)


def _matrices(block: Matrices) -> str:
    parts = (
        name
        + r" = \begin{bmatrix} "
        + r" \\ ".join(" & ".join(row) for row in cells)
        + r" \end{bmatrix}"
        for name, cells in block.named
    )
    return r", \quad ".join(parts)


def _coarse(block: MatrixImage, side: int) -> tuple[list[list[float]], str]:
    """Shades from 0 to 1 on a small grid, and what they mean."""
    picks = np.linspace(0, len(block.values) - 1, min(side, len(block.values))).round().astype(int)
    low, high = block.values.min(), block.values.max()
    shades = (block.values[np.ix_(picks, picks)] - low) / ((high - low) or 1.0)
    return (
        shades.tolist(),
        f"${block.name}$, from {show(low, 3)} (light) to {show(high, 3)} (dark):".replace("−", "-"),
    )


def _markdown_line(text: str) -> str:
    """Words, with mathematics between dollar signs."""
    written = ""
    for place, part in enumerate(text.split("$")):
        if place % 2 == 1:
            # GitHub takes a dollar as a formula's start only after a space or a bracket,
            gap = " " if written and written[-1] not in " (" else ""
            written += f"{gap}${markdown_math(part)}$"
        else:
            # and as its end only if no letter or digit follows.
            gap = " " if written and part[:1].isalnum() else ""
            written += gap + markdown_prose(part)
    return written


def _latex_line(text: str) -> str:
    return "$".join(
        latex_math(part) if place % 2 == 1 else latex_text(part)
        for place, part in enumerate(text.split("$"))
    )


def _markdown(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {_markdown_line(text)}"
        case Paragraph(text, names):
            return with_names(_markdown_line(text), names, markdown_name)
        case Formula(latex):
            return f"$${markdown_math(latex)}$$"
        case Matrices():
            return f"$${markdown_math(_matrices(block))}$$"
        case MatrixImage():
            shades, caption = _coarse(block, 24)
            return "\n".join(
                [
                    _markdown_line(caption),
                    "",
                    "```",
                    *("".join(2 * _SHADES[round(4 * s)] for s in row) for row in shades),
                    "```",
                ]
            )
        case Grid(header, rows):
            lines = (header, ("---",) * len(header), *rows)
            return "\n".join("| " + " | ".join(map(_markdown_line, line)) + " |" for line in lines)


def _latex(block: Block) -> str:
    match block:
        case Heading(text):
            return rf"\subsection*{{{_latex_line(text)}}}"
        case Paragraph(text, names):
            return with_names(_latex_line(text), names, latex_text)
        case Formula(latex):
            # Unlike displayed mathematics, this can wrap.
            return rf"\begin{{center}}$\displaystyle {latex_math(latex)}$\end{{center}}"
        case Matrices():
            return rf"\[ {latex_math(_matrices(block))} \]"
        case MatrixImage():
            shades, caption = _coarse(block, 30)
            lines = (
                r"\hbox{"
                + "".join(
                    rf"\textcolor{{black!{round(100 * s)}}}{{\rule{{4pt}}{{4pt}}}}" for s in row
                )
                + "}"
                for row in shades
            )
            return "\n".join([_latex_line(caption), r"\[ \vbox{\offinterlineskip", *lines, r"} \]"])
        case Grid(header, rows):
            body = "\n".join(" & ".join(map(_latex_line, row)) + r" \\" for row in rows)
            titles = " & ".join(map(_latex_line, header))
            return (
                f"\\[ \\begin{{tabular}}{{{'c' * len(header)}}}\n{titles} \\\\ "
                f"\\hline\n{body}\n\\end{{tabular}} \\]"
            )


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(["# Worked solution", *map(_markdown, blocks)])


def as_latex(blocks: Sequence[Block]) -> str:
    return _LATEX.replace("BODY", "\n\n".join(map(_latex, blocks)))


def _plain_line(text: str) -> str:
    parts = enumerate(text.split("$"))
    return "".join(plain_formula(part) if place % 2 == 1 else part for place, part in parts)


def _plain(block: Block) -> str:
    match block:
        case Heading(text):
            return _plain_line(text)
        case Paragraph(text, names):
            return with_names(_plain_line(text), names, str)
        case Formula(latex):
            return plain_formula(latex)
        case Matrices(named):
            lines = []
            for name, cells in named:
                lines.append(f"{name} =")
                lines += ["\t".join(map(plain_formula, row)) for row in cells]
            return "\n".join(lines)
        case MatrixImage():
            return _plain_line(block.caption)
        case Grid(header, rows):
            return "\n".join("\t".join(map(_plain_line, row)) for row in (header, *rows))


def as_text(blocks: Sequence[Block]) -> str:
    return "\n".join(map(_plain, blocks))
