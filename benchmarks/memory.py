"""The window's peak memory, and what a long undo history adds."""

import resource
from functools import partial

import numpy as np

from benchmarks.driver import Driver, two_lines
from benchmarks.measure import heading, line
from svmviz.scene import edits


def peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000


driver = Driver()
heading("WarmStart", "After", "Peak of the process")
line("Starting", f"{peak()} MB")
for count in (10_000, 20_000, 100_000):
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
driver.close()
