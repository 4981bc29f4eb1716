"""A slider move or a relabelling on a whole table, beside scikit-learn with matplotlib."""

import os
import statistics
from functools import partial

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the svmviz command does, before NumPy loads

import numpy as np
from sklearn.datasets import make_classification

from benchmarks import peer
from benchmarks.measure import heading, line, ms
from benchmarks.window.driver import Driver
from svmviz.scene.datasets import catalog
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.scene import Scene
from svmviz.scene.table import with_table

RUNS = 5
RELABELLINGS, MOVES = 9, 15  # in each run


def generated(rows: int, features: int) -> Scene:
    x, y = make_classification(rows, features, n_informative=10, random_state=0)
    columns = tuple(Column(f"x{k + 1}") for k in range(features))
    return with_table(Scene(), columns, x, y, Choice(tuple(range(features))))


def relabel(driver: Driver) -> float:
    """Random rows get the other class, which nearly always makes them support vectors."""
    times = []
    for _ in range(RELABELLINGS):
        points = driver.document.scene.points
        row = driver.random.integers(len(points))
        driver.document.select(points.ids[[row]])
        other = int(np.setdiff1d(points.labels, points.labels[row])[0])
        times.append(driver.frame(partial(driver.window.toolbar.chips.relabel, other)))
        driver.settle()
    return statistics.median(times)


def one_run(driver: Driver, scene: Scene) -> list[float]:
    """The peer's time and ours, taken in turns so that all meet the same noise."""
    times = [peer.frame_time(scene, budget=0.5)]
    for name in ("C", "gamma"):
        driver.load(scene)
        times.append(driver.slide(name, MOVES))
    driver.load(scene)
    assert driver.area.result.margin
    return [*times, relabel(driver)]


def main() -> None:
    driver = Driver()
    heading(
        "The margin view, from the gesture to the paint",
        *("Table", "Peer", "C slider", "Ratio", "γ slider", "Ratio", "Relabel", "Ratio"),
    )
    for scene in (catalog.build("breast-cancer"), generated(20_000, 20)):
        runs = [one_run(driver, scene) for _ in range(RUNS)]
        theirs, *ours = map(statistics.median, zip(*runs, strict=True))
        cells = [cell for taken in ours for cell in (ms(taken), f"{theirs / taken:.1f}×")]
        rows, features = scene.x.shape
        line(f"{rows:,} × {features}", ms(theirs), *cells)
    driver.close()


if __name__ == "__main__":
    main()
