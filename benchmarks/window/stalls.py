"""The longest time that the GUI thread is deaf during each long job, at 20,000 points."""

import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from benchmarks.measure import heading, line, ms
from benchmarks.window.driver import Driver, two_lines
from svmviz.formats import disk
from svmviz.formats.exports import point_files
from svmviz.gui.export import figure_files
from svmviz.scene.rows import LABEL
from svmviz.scene.settings.configure import with_settings

driver = Driver()
window, area, document = driver.window, driver.area, driver.document
folder = Path(tempfile.mkdtemp())
driver.load(two_lines(20_000))
plain = driver.drag_support()


def report(title: str, start, done) -> None:
    beats = [time.perf_counter()]
    pulse = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    pulse.start()
    start()
    driver.until(lambda: len(beats) > 3 and done() and area.settled)
    pulse.stop()
    longest = max(b - a for a, b in pairwise(beats))
    line(title, ms(beats[-1] - beats[0]), ms(longest), f"{longest / plain:.1f}")


def job(title: str, work) -> None:
    finished = []
    report(title, lambda: window.runner.run(work, finished.append, print), lambda: finished)


heading(
    "Stalls at 20,000 points", "Job", "It takes", "Longest stall", f"In plain frames of {ms(plain)}"
)
for title, changes in (("Train, C = 1e6", {"C": 1e6}), ("Train, QP", {"solver": "qp"})):
    report(title, partial(document.edit, title, partial(with_settings, **changes)), lambda: True)
    driver.load(two_lines(20_000))
job(
    "Export CSV",
    lambda: disk.write_bytes(folder / "all.csv", point_files.points_csv(area.result.fit)),
)
for suffix in ("png", "svg", "pdf", "gif"):
    job(
        f"Export {suffix.upper()}",
        partial(figure_files.export, window.exporter.content(), folder / f"figure.{suffix}"),
    )
report(
    "Save", partial(window.files.save_to, folder / "scene.svmviz"), lambda: not window.files.saving
)
report(
    "Open the scene",
    partial(window.files.open, folder / "scene.svmviz"),
    lambda: not window.files.reading,
)
(folder / "points.csv").write_text(
    point_files.points_table(document.scene, document.scene.points.ids, [0, 1, LABEL])
)
report(
    "Import CSV",
    partial(window.files.open, folder / "points.csv"),
    lambda: not window.files.reading,
)
report(
    "Tune", partial(window.tab_pane.open, "tune"), lambda: not window.tab_pane.tabs["tune"].running
)
driver.close()
