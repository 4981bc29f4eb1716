"""Each command and each notebook call, on a small table and on a large one."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.datasets import make_classification

import svmviz
from benchmarks.measure import heading, line, ms, seconds

SIZES = ((180, 5), (24_000, 14))  # rows and features
COMMANDS = (
    "fit table.csv",
    "fit table.csv --cv 5",
    "fit table.csv --multiclass ovr",
    "fit table.csv --formula (gamma*dot+1)^2",
    "render table.csv -o figure.png",
    "render table.csv --view slice -o figure.pdf",
    "explain table.csv",
    "export table.csv -o script.py",
    "predict table.csv table.csv -o predicted.csv",
    "tune table.csv",
)
CALLS = {
    "SVC().fit(X, y)": lambda x, y: svmviz.SVC().fit(x, y),
    "plot(X, y)": lambda x, y: svmviz.plot(x, y)._repr_png_(),
    "explain(X, y)": lambda x, y: svmviz.explain(x, y)._repr_markdown_(),
}


def table(rows: int, features: int) -> tuple[pd.DataFrame, pd.Series]:
    x, y = make_classification(
        rows, features, n_informative=3, n_classes=3, class_sep=1.5, random_state=7
    )
    names = [f"feature {k + 1}" for k in range(features)]
    return pd.DataFrame(x, columns=names), pd.Series(y, name="class")


def run(command: str, folder: Path) -> None:
    words = [sys.executable, "-m", "svmviz", *command.split()]
    subprocess.run(words, cwd=folder, check=True, capture_output=True)


def quicker_of_two(job) -> float:
    """The first run may compile, or load a library."""
    return min(seconds(job), seconds(job))


if __name__ == "__main__":
    tables = [table(*size) for size in SIZES]
    heading("Commands and calls", "Job", *(f"{rows:,} × {width}" for rows, width in SIZES))
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        folders = [Path(small), Path(large)]
        for folder, (x, y) in zip(folders, tables, strict=True):
            x.join(y).to_csv(folder / "table.csv", index=False)
        for command in COMMANDS:
            times = (quicker_of_two(partial(run, command, folder)) for folder in folders)
            line(f"`svmviz {command}`", *map(ms, times))
    for title, call in CALLS.items():
        line(f"`{title}`", *(ms(quicker_of_two(partial(call, x, y))) for x, y in tables))
