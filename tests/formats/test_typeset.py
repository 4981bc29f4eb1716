"""The worked solution as GitHub and pdflatex read it."""

import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from svmviz.analysis.explain.prose import Formula, Grid, Heading, Paragraph
from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.fit import fit_scene
from svmviz.formats.exports.typeset import as_latex, as_markdown
from svmviz.scene import edits
from tests.support import built

SCENES = [
    built("five-points"),
    built("xor", kernel="linear", C=float("inf")),
    built("moons", kernel="poly"),
    *(built("moons", type=kind) for kind in ("nu-svc", "one-class", "svr", "nu-svr")),
]
NAMES = ["α-type", "猫", "🙂", "a\x01\x7f\x85b", "Käfer ą Ж ά ệ", r"$\input{x}$ %#&_^~[*<|"]


def after_markdown(text):
    """The text of each paragraph and cell once Markdown has been read. No markup may be in it."""
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
    lines = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for line in lines for part in line} == {"text"}
    return ["".join(part.content for part in line) for line in lines]


@pytest.mark.parametrize("scene", SCENES)
def test_markdown_leaves_each_formula_as_it_was_written(scene):
    text = as_markdown(worked_solution(fit_scene(scene)))
    formulas = r"\$\$?[^$]+\$\$?"
    assert re.findall(formulas, "\n".join(after_markdown(text))) == re.findall(formulas, text)


@pytest.mark.parametrize(
    ("latex", "seen"),
    [
        (r"\|w\| \, a^* b^* \\ c", r"\Vert w\Vert \thinspace a^\ast b^\ast \cr c"),
        (r"(a)_{1} + (b)_{2}", r"(a)_ {1} + (b)_ {2}"),
        (r"a<b>|c|", r"a\lt b\gt \vert c\vert"),
        (r"\{1\} [0, 1](x) 5\%", r"\lbrace 1\rbrace [0, 1] (x) 5\%"),
        (r"\text{*a* | <b>}", r"\text{*a* | <b>}"),
    ],
)
def test_mathematics_survives_in_a_formula_a_paragraph_and_a_cell(latex, seen):
    blocks = [Formula(latex), Paragraph(f"So ${latex}$."), Grid(("a",), [(f"${latex}$",)])]
    assert after_markdown(as_markdown(blocks))[1:] == [
        f"$${seen}$$",
        f"So ${seen}$.",
        "a",
        f"${seen}$",
    ]


def test_a_formula_is_set_off_from_the_letters_beside_it():
    assert as_markdown([Paragraph("non-$x$ and ($i$th)")]).endswith("non- $x$ and ($i$ th)")


def test_a_dollar_in_a_name_cannot_start_a_formula():
    text = as_markdown([Paragraph("Class @ has $y$.", ("$5",))])
    assert "Class <span>$</span>5 has $y$." in MarkdownIt().render(text)


def test_latex_spells_greek_and_accents_and_gives_codes_for_the_rest():
    text = as_latex([Paragraph("@", ("α-type Käfer 猫",))])
    assert r"\ensuremath{\alpha}-type K\"{a}fer {[}U+732B]" in text and text.isascii()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_the_names(tmp_path):
    scenes = [*SCENES, *(edits.rename_class(SCENES[0], 0, name) for name in NAMES)]
    blocks = [block for scene in scenes for block in worked_solution(fit_scene(scene))]
    codes = [*range(0x500), *range(0x1E00, 0x2300)]
    blocks += [Paragraph("@", (chr(code),)) for code in codes]
    blocks += [Heading("ν at 5%"), Formula("γ ≤ −1"), Grid(("a & b",), [("ε",), ("[1]",)])]
    (tmp_path / "worked.tex").write_text(as_latex(blocks), encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "worked.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout[-1000:]
    assert b"Missing character" not in (tmp_path / "worked.log").read_bytes()
