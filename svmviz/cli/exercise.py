"""svmviz exercise"""

import argparse
from pathlib import Path

from svmviz import console
from svmviz.analysis.exercises.kinds import DEFAULT_COUNT, KINDS, MOST_PROBLEMS

SUMMARY = "write a sheet of homework problems, its key, and a scene for each problem"
USAGE = f"--kind {'|'.join(KINDS)} [--seed K] [--count N] -o FOLDER"  # It takes no SOURCE.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = "; ".join(f"{name}: {title}" for name, title in KINDS.items())
    parser.add_argument("--kind", required=True, choices=KINDS, help=kinds)
    parser.add_argument(
        "--seed", type=int, default=1, metavar="K", help="each gives other problems; 1 by default"
    )
    parser.add_argument(
        "--count",
        type=int,
        default=DEFAULT_COUNT,
        metavar="N",
        help=f"problems on the sheet, up to {MOST_PROBLEMS}; {DEFAULT_COUNT} by default",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FOLDER",
        help="it is made if need be, and no file in it is replaced",
    )


def run(arguments: argparse.Namespace) -> int:
    from svmviz.gui.launch import start_without_display

    start_without_display()
    from svmviz.gui.export.exercise_files import write_exercises

    names = write_exercises(arguments.kind, arguments.seed, arguments.count, arguments.output)
    console.write("\n".join(str(arguments.output / name) for name in names))
    return 0
