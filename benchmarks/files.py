"""Import beside pandas, and how each step other than the fit grows with ten times the points."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measure import heading, in_turns, line, ms
from svmviz.analysis.explain.worked import worked_solution
from svmviz.analysis.fit import Fit, fit_scene
from svmviz.analysis.live import finished
from svmviz.analysis.records import Frame
from svmviz.analysis.requests import Request
from svmviz.formats.exports import point_files
from svmviz.formats.options import Options
from svmviz.formats.scenes import scene_file
from svmviz.formats.source import open_source
from svmviz.formats.tables.columns.typed import typed_table
from svmviz.formats.tables.text import delimited
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.history import UndoStep
from svmviz.scene.scene import Saved

folder = Path(tempfile.mkdtemp())


def table(count: int, labels: tuple[str, str], **dialect: str) -> str:
    points, path = catalog.build("two-lines", count).points, folder / f"{count}.csv"
    frame = pd.DataFrame(
        {
            "x": points.features[:, 0],
            "y": points.features[:, 1],
            "class": [labels[k] for k in points.labels],
        }
    )
    frame.to_csv(path, index=False, **dialect)
    return str(path)


heading(
    "Loading 100,000 rows",
    "File",
    "pandas.read_csv",
    "Ours",
    "Ours on 200 rows",
    "Ratio, less that constant",
)
for title, labels, dialect in (
    ("Numbers", ("0", "1"), {}),
    ("Text labels", ("cat", "dog"), {}),
    ("Decimal commas", ("0", "1"), {"sep": ";", "decimal": ","}),
):
    small, large = (table(count, labels, **dialect) for count in (200, 100_000))
    theirs, ours, constant = in_turns(
        partial(pd.read_csv, large, **dialect),
        partial(open_source, large, Options()),
        partial(open_source, small, Options()),
    )
    line(title, ms(theirs), ms(ours), ms(constant), f"{(ours - constant) / theirs:.1f}×")

wide = folder / "wide.csv"
pd.DataFrame(np.random.default_rng(0).normal(size=(80, 20_000)).round(4)).add_prefix(
    "gene "
).to_csv(wide, index=False)
heading("Reading and typing 80 rows of 20,000 columns", "pandas.read_csv", "Ours")
theirs, ours = in_turns(
    partial(pd.read_csv, wide), lambda: typed_table(delimited.read(wide.read_bytes())), rounds=3
)
line(ms(theirs), ms(ours))


def steps(count: int) -> dict[str, Callable[[], object]]:
    scene, path = catalog.build("two-lines", count), table(count, ("0", "1"))
    fit, saved = fit_scene(scene), scene_file.encode(Saved(scene))
    request = Request(scene, Frame(-6, 7, -4, 8, 1000, 700), "#ffffff")

    def command(*words: str) -> None:
        subprocess.run([sys.executable, "-m", "svmviz", *words], check=True, capture_output=True)

    return {
        "Edit and undo step": lambda: UndoStep.between(
            "", edits.remove_points(scene, scene.points.ids[:1]), scene
        ),
        "Sharp surface and scores": lambda: finished(Fit(scene, fit.model), request),
        "Worked solution": lambda: worked_solution(fit),
        "Import": lambda: open_source(path, Options()),
        "Save": lambda: scene_file.encode(Saved(scene)),
        "Open": lambda: scene_file.decode(saved),
        "Export CSV": lambda: point_files.points_csv(fit),
        "The fit, certified": lambda: fit_scene(scene),
        "`svmviz fit FILE`": lambda: command("fit", path),
        "`svmviz render FILE`": lambda: command("render", path, "-o", str(folder / "figure.png")),
    }


small, large = steps(10_000), steps(100_000)
heading("Growth", "Step", "10,000 points", "100,000 points", "Factor")
for title in small:
    few, many = in_turns(small[title], large[title], rounds=5 if "svmviz" in title else 25)
    line(title, ms(few), ms(many), f"{many / few:.1f}")
