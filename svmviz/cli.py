"""The command line: opens the window, or runs a subcommand without one."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from svmviz import __version__, console, render_arguments, source_arguments
from svmviz.errors import InputError
from svmviz.scene.view_state import ViewState

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit
    from svmviz.scene.scene import Saved, Scene

COMMANDS = {
    "fit": "train, and print the result",
    "render": "draw the picture to a .png, .svg, .pdf or .gif file",
    "explain": "print the worked solution as Markdown, or write it to a .md, .tex or .pdf file",
    "tune": "search C and γ by cross-validation",
    "export": "write the points as .csv or .libsvm, or the model as a scikit-learn .py script",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)

    def _print_message(self, message: str, file: object = None) -> None:
        """For --help and --version. argparse itself would pass over a failed write."""
        console.write(message, end="")


def build_parser(command: str | None) -> argparse.ArgumentParser:
    listing = "commands:\n" + "\n".join(
        f"  svmviz {name:<8} SOURCE  {text}" for name, text in COMMANDS.items()
    )
    parser = _Parser(
        prog=f"svmviz {command or ''}".strip(),
        usage=f"%(prog)s {'SOURCE' if command else '[SOURCE]'} [options]",
        description=COMMANDS.get(
            command or "",
            "See how a support vector machine works. With no command, "
            f"opens the window.\n\n{listing}",
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "source",
        metavar="SOURCE",
        nargs=None if command else "?",
        help="a data file, a .svmviz scene, a built-in name such as two-lines, or - for stdin",
    )
    parser.add_argument("--version", action="version", version=f"svmviz {__version__}")
    if command in ("fit", "tune"):
        parser.add_argument("--json", action="store_true", help="print one JSON object")
    if command == "fit":
        parser.add_argument("--save", type=Path, metavar="SCENE", help="also save the scene")
    if command == "explain":
        parser.add_argument("--latex", action="store_true", help="print a LaTeX document")
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=".md, .tex or .pdf")
    if command == "tune":
        parser.add_argument(
            "--folds", type=source_arguments.whole_number, default=5, help="default: 5"
        )
    if command in ("render", "export"):
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    if command == "render":
        render_arguments.add_to(parser)
    source_arguments.add_to(parser)
    return parser


def _trained(scene: "Scene") -> "Fit":
    from svmviz.analysis.fit import fit_scene

    fit = fit_scene(scene)
    if fit.refusal and fit.refusal.hint:
        raise InputError(
            "A classifier needs points of two classes."
            if len(scene.points)
            else "There are no points."
        )
    if fit.refusal:
        raise InputError(fit.refusal.text)
    return fit


def _tune(scene: "Scene", arguments: argparse.Namespace) -> int:
    with console.progress("Tuning") as report:
        from svmviz.analysis.scoring import tuning, tuning_report

        search = tuning.Search(scene, arguments.folds)
        search.run(lambda: report(search.fraction))
    console.write(
        json.dumps(tuning_report.as_json(search))
        if arguments.json
        else tuning_report.as_text(search)
    )
    return 0


def _write_files(files: dict[Path, bytes], source: Path) -> None:
    from svmviz.formats import disk

    for path in files:
        if os.path.realpath(path) == os.path.realpath(source):
            raise InputError(f"The export would replace its source, {path}. Choose another name.")
    for path, data in files.items():
        disk.write_bytes(path, data)


def _export(scene: "Scene", source: Path, output: Path) -> int:
    from svmviz.formats.exports import point_files
    from svmviz.formats.exports.script import sklearn_script

    suffix = output.suffix.lower()
    if suffix == ".libsvm":  # It holds only points, so nothing is trained.
        files = point_files.libsvm_files(scene, output)
        _write_files(files, source)
        for path in files.keys() - {output}:
            print(f"svmviz: The test points are in {path}.", file=sys.stderr)
        return 0
    writers = {".csv": point_files.points_csv, ".py": sklearn_script}
    if suffix not in writers:
        raise InputError(
            f"The output must end in .csv, .libsvm or .py, not {suffix or output.name}."
        )
    fit = _trained(scene)
    _write_files({output: writers[suffix](fit)}, source)
    if fit.notice:
        print(f"svmviz: {fit.notice.text}", file=sys.stderr)
    return _exit_status(fit)


def _explain(scene: "Scene", arguments: argparse.Namespace) -> int:
    from svmviz.analysis.explain.worked import worked_solution
    from svmviz.formats.exports.typeset import as_latex, as_markdown

    output = arguments.output
    suffix = ".tex" if arguments.latex else ".md"
    if output:
        suffix = output.suffix.lower()
    if suffix not in (".md", ".tex", ".pdf"):
        raise InputError(f"The output must end in .md, .tex or .pdf, not {suffix or output.name}.")
    if arguments.latex and suffix != ".tex":
        raise InputError(f"--latex writes LaTeX, so the output must end in .tex, not {suffix}.")
    fit = _trained(scene)
    blocks = worked_solution(fit)
    if suffix == ".pdf":
        from svmviz.gui.launch import typeset_pdf

        _write_files({output: typeset_pdf(blocks)}, Path(arguments.source))
        return _exit_status(fit)
    text = as_latex(blocks) if suffix == ".tex" else as_markdown(blocks)
    if output:
        _write_files({output: f"{text}\n".encode()}, Path(arguments.source))
    else:
        console.write(text)
    return _exit_status(fit)


def _exit_status(fit: "Fit") -> int:
    assert fit.model
    return 0 if fit.model.verdict.solved else 1


def _render(saved: "Saved", arguments: argparse.Namespace) -> int:
    options = render_arguments.figure_options(arguments)
    view = saved.view_after(ViewState())
    view = replace(view, view=arguments.view or view.view)
    with console.progress("Drawing") as report:
        from svmviz.gui.launch import render
        from svmviz.scene.settings import panes

        fit = _trained(panes.shown_in(saved.scene, view, 0))
        render(fit, view, options, arguments, report)
    if fit.notice:
        print(f"svmviz: {fit.notice.text}", file=sys.stderr)
    return _exit_status(fit)


def _run(command: str, arguments: argparse.Namespace) -> int:
    from svmviz.formats.disk import is_scene
    from svmviz.formats.source import open_source

    if command == "fit" and arguments.save and not is_scene(arguments.save):
        raise InputError(
            f"--save writes a scene, so its name must end in .svmviz, not {arguments.save}."
        )
    saved = open_source(arguments.source, source_arguments.options(arguments))
    if command == "tune":
        return _tune(saved.scene, arguments)
    if command == "export":
        return _export(saved.scene, Path(arguments.source), arguments.output)
    if command == "render":
        return _render(saved, arguments)
    if command == "explain":
        return _explain(saved.scene, arguments)
    fit = _trained(saved.scene)
    from svmviz.analysis.scoring import report

    if arguments.save:
        from svmviz.formats.scenes import scene_file

        scene_file.save(arguments.save, saved)
    console.write(
        json.dumps(report.as_json(fit), allow_nan=False) if arguments.json else report.as_text(fit)
    )
    return _exit_status(fit)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and words[0] in COMMANDS else None
    # Our own threads use the cores. Idle BLAS threads would spin on them, and slow each frame.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")
    console.set_encodings()
    try:
        arguments = build_parser(command).parse_args(render_arguments.with_limits_joined(words))
        if command:
            return _run(command, arguments)
        from svmviz.gui.launch import open_window

        return open_window(arguments.source, source_arguments.options(arguments))
    except InputError as error:
        if sys.stderr is None:  # Started as svmviz-window on Windows, with no console to tell.
            from svmviz.gui.launch import complain

            complain(str(error))
        else:
            print("svmviz:", " ".join(str(error).splitlines()), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except console.ReaderGoneError:
        return 1
