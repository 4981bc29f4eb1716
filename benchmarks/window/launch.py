"""From starting the process to the first painted surface, beside a bare pyqtgraph window."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks.measure import heading, line, ms

BARE = """
import os, time, pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        print(time.time(), flush=True)
        os._exit(0)
app = pg.mkQApp()
plot = Plot()
plot.resize(1360, 860)
plot.plot([0, 1], [0, 1])
plot.show()
app.exec()
"""

# The svmviz command itself, with a probe on the paint. It prints when the surface and the window
# first showed, and the longest that the GUI thread was deaf in between.
OURS = """
import os, sys, time
from svmviz import cli
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
from svmviz.gui import session
from PySide6.QtCore import QTimer
start, beats = session.start, []
def probed(*arguments):
    window = start(*arguments)
    def painted():
        beats.append(time.time())
        if window.area.result:
            stall = max([b - a for a, b in zip(beats, beats[1:])] or [0])
            print(beats[-1], beats[0], stall, flush=True)
            os._exit(0)
    window.area.active.canvas.painted.connect(painted)
    pulse = QTimer(window, interval=10)
    pulse.timeout.connect(lambda: beats and beats.append(time.time()))
    pulse.start()
    return window
session.start = probed
cli.main([])
"""


def run(code: str, **environment: str) -> list[float]:
    start = time.time()
    done = subprocess.run(
        [sys.executable, "-c", code],
        capture_output=True,
        text=True,
        check=True,
        env=os.environ | environment,
    )
    surface, *rest = map(float, done.stdout.split())
    return [surface - start, *([rest[0] - start, rest[1]] if rest else [])]


run(OURS)
pairs = [(run(BARE)[0], run(OURS)) for _ in range(7)]
bare, ours = statistics.median(p[0] for p in pairs), sorted(p[1] for p in pairs)[3]
with tempfile.TemporaryDirectory() as empty:
    first = run(OURS, NUMBA_CACHE_DIR=empty)
heading(
    "Launch",
    "Start",
    "Window",
    "First surface",
    "Longest stall",
    f"Times a bare window's {ms(bare)}",
)
for title, (surface, window, stall) in (("Usual", ours), ("Very first, compiling", first)):
    line(title, ms(window), ms(surface), ms(stall), f"{surface / bare:.1f}×")
