"""Reading the command line, and handing it to a command or to the window."""

import argparse
import sys
from collections.abc import Sequence
from typing import NoReturn

from svmviz import __version__, console, source_arguments
from svmviz.cli import exercise, explain, export, fit, predict, render, tune
from svmviz.errors import InputError

# Each command is a module with SUMMARY, add_arguments(parser) and run(arguments). It imports
# anything slow inside `run`, so that --help and the window start at once. One that takes
# no SOURCE has a USAGE too.
COMMANDS = {
    "fit": fit,
    "render": render,
    "explain": explain,
    "tune": tune,
    "export": export,
    "predict": predict,
    "exercise": exercise,
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)

    def _print_message(self, message: str, file: object = None) -> None:
        """For --help and --version. argparse itself would pass over a failed write."""
        console.write(message, end="")


def build_parser(command: str | None) -> argparse.ArgumentParser:
    listing = "commands:\n" + "\n".join(
        f"  svmviz {name:<8} {'' if hasattr(module, 'USAGE') else 'SOURCE':<6}  {module.SUMMARY}"
        for name, module in COMMANDS.items()
    )
    description = (
        f"See how a support vector machine works. With no command, opens the window.\n\n{listing}"
    )
    if command:
        description = COMMANDS[command].SUMMARY
    own_usage = getattr(COMMANDS[command], "USAGE", None) if command else None
    usual_usage = "SOURCE [options]" if command else "[SOURCE] [options]"
    parser = _Parser(
        prog=f"svmviz {command or ''}".strip(),
        usage=f"%(prog)s {own_usage or usual_usage}",
        description=description,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    if command and own_usage:
        COMMANDS[command].add_arguments(parser)
        return parser
    parser.add_argument(
        "source",
        metavar="SOURCE",
        nargs=None if command else "?",
        help=f"a data file, a .svmviz scene, {'' if command else 'a .toml lesson, '}"
        "a built-in name such as two-lines, or - for stdin",
    )
    parser.add_argument("--version", action="version", version=f"svmviz {__version__}")
    if command:
        COMMANDS[command].add_arguments(parser)
    source_arguments.add_to(parser)
    return parser


def _with_pairs_joined(words: list[str]) -> list[str]:
    """argparse would take the -2,3 in `--xlim -2,3` for an option, but not in `--xlim=-2,3`."""
    joined: list[str] = []
    for word in words:
        if joined and joined[-1] in ("--xlim", "--ylim", "--point", "--formula"):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def run(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and words[0] in COMMANDS else None
    console.set_encodings()
    try:
        parser = build_parser(command)
        # Otherwise an optional second file could not follow an option.
        parse = parser.parse_intermixed_args if command == "predict" else parser.parse_args
        arguments = parse(_with_pairs_joined(words))
        if command:
            return int(COMMANDS[command].run(arguments))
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
