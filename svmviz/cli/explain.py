"""svmviz explain"""

import argparse
from pathlib import Path

from svmviz import console, source_arguments
from svmviz.cli.common import exit_status, opened, trained, write_files
from svmviz.errors import InputError

SUMMARY = "print the worked solution as Markdown, or write it to a .md, .tex or .pdf file"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--latex", action="store_true", help="print a LaTeX document")
    parser.add_argument(
        "--point",
        action="append",
        default=[],
        metavar="VALUES",
        help="work out the answer for this point, such as 3,2; it may be given several times",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=".md, .tex or .pdf")


def run(arguments: argparse.Namespace) -> int:
    from svmviz.analysis.explain.worked import worked_solution
    from svmviz.formats.exports.typeset import as_latex, as_markdown
    from svmviz.formats.tables.new_rows import typed_query
    from svmviz.scene.queries import add_query

    scene = opened(arguments).scene
    for point in arguments.point:
        scene = add_query(scene, typed_query(scene, point, source_arguments.options(arguments)))
    output = arguments.output
    suffix = ".tex" if arguments.latex else ".md"
    if output:
        suffix = output.suffix.lower()
    if suffix not in (".md", ".tex", ".pdf"):
        raise InputError(f"The output must end in .md, .tex or .pdf, not {suffix or output.name}.")
    if arguments.latex and suffix != ".tex":
        raise InputError(f"--latex writes LaTeX, so the output must end in .tex, not {suffix}.")
    fit = trained(scene)
    blocks = worked_solution(fit)
    if suffix == ".pdf":
        from svmviz.gui.launch import typeset_pdf

        write_files({output: typeset_pdf(blocks)}, arguments)
        return exit_status(fit)
    text = as_latex(blocks) if suffix == ".tex" else as_markdown(blocks)
    if output:
        write_files({output: f"{text}\n".encode()}, arguments)
    else:
        console.write(text)
    return exit_status(fit)
