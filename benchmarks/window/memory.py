"""The window's peak memory, and what a long undo history adds."""

import resource
from functools import partial

import numpy as np

from benchmarks.measure import heading, line
from benchmarks.window.driver import Driver, two_lines
from svmviz.scene import edits
from svmviz.scene.points import MAX_POINTS
from svmviz.scene.scene import Category, Scene
from svmviz.scene.settings import configure
from svmviz.scene.styles import MAX_CLASSES
from svmviz.scene.view_state import OVERLAYS, TABS

SECONDS_IN_A_TAB = 3  # Solver steps would go on for minutes on so many points.


def peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000


def most_classes() -> Scene:
    """The most points in the most classes, as clouds in rows of four that just overlap."""
    keys = np.arange(MAX_POINTS) % MAX_CLASSES
    centres = 4.0 * np.column_stack([keys % 4, keys // 4])
    xy = np.random.default_rng(1).normal(centres, 0.7)
    classes = tuple(Category(key, str(key)) for key in range(MAX_CLASSES))
    scene = edits.add_points(Scene(classes=classes), xy, keys)
    return configure.with_settings(scene, kernel="rbf", gamma=0.1)


def open_everything() -> None:
    """All the overlays, then each tab in turn, then a refit."""
    shown = frozenset(name for name in OVERLAYS if not name.startswith("no-"))
    driver.document.change_view(overlays=shown)
    for tab in TABS:
        driver.document.change_view(tab=tab)
        driver.pause(SECONDS_IN_A_TAB)
    driver.document.change_view(tab=None)
    driver.document.edit("C", partial(configure.with_settings, C=1.2))
    driver.settle()


driver = Driver()
heading("Memory", "After", "Peak of the process")
line("Starting", f"{peak()} MB")
for count in (10_000, 20_000, 100_000, MAX_POINTS):
    driver.load(two_lines(count))
    driver.drag_support()
    line(f"Training and dragging {count:,} points", f"{peak()} MB")
    if count == 20_000:
        before = peak()
        for step in range(1000):
            ids = np.arange(step * 19, step * 19 + 500)
            driver.document.edit(
                "Move",
                partial(edits.move_points, ids=ids, xy=driver.document.scene.xy[ids] + 0.001),
            )
            driver.app.processEvents()
        driver.settle()
        assert len(driver.document.work.history.past) > 1000
        line("1,000 undo steps there, each moving 500 points", f"{peak() - before} MB more")
open_everything()
line(f"Every overlay and tab on {MAX_POINTS:,} points", f"{peak()} MB")
driver.load(most_classes())
open_everything()
line(f"The same in {MAX_CLASSES} classes", f"{peak()} MB")
driver.close()
