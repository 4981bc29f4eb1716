"""Runs a built app's commands, since a module or a file that it lacks shows only in use."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.app.places import ROOT

_TABLES = ROOT / "tests" / "inputs"
# It is not UTF-8, so its encoding has to be detected.
_OLD_TABLE = "größe;höhe;art\n1,5;2;süß\n2,5;1;süß\n4,5;5;würzig\n5,5;4;würzig\n".encode("cp1252")

# Between them, these reach each bundled library and each kind of data file.
COMMANDS = [
    ["fit", "breast-cancer", "--cv", "3", "--save", "scene.svmviz"],
    ["fit", "scene.svmviz", "--type", "logistic"],
    ["fit", "old.csv"],
    ["fit", str(_TABLES / "old-excel.xls")],
    ["fit", str(_TABLES / "cell-labels.mat")],
    ["fit", str(_TABLES / "squares.libsvm"), "--type", "svr"],
    ["export", "moons", "--kernel", "laplacian", "-o", "model.py"],
    ["render", "moons", "--sweep", "gamma", "--size", "200x150", "-o", "sweep.gif"],
    ["explain", "five-points", "-o", "solution.pdf"],
]


class TrialError(Exception):
    """The built app does not work."""


def _without_python() -> dict[str, str]:
    """The environment of a machine that has no Python to fall back on."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return {**kept, "PATH": ""}


def run(program: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "old.csv").write_bytes(_OLD_TABLE)
        for words in COMMANDS:
            print("Trying svmviz", *words, flush=True)
            result = subprocess.run(
                [program, *words],
                cwd=folder,
                env=_without_python(),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
            if result.returncode:
                raise TrialError(f"It ended with status {result.returncode}:\n{result.stderr}")


if __name__ == "__main__":
    run(Path(sys.argv[1]).resolve())
