"""Draws the README's pictures with the app itself."""

import os
import tempfile
import time
from pathlib import Path

os.environ |= {"QT_QPA_PLATFORM": "offscreen", "SVMVIZ_HOME": tempfile.mkdtemp()}

import numpy as np
from PySide6.QtCore import QCoreApplication

from svmviz.formats.exports.figure_options import FigureOptions, Size
from svmviz.gui.common import jobs, theme
from svmviz.gui.export import figure_files, figures
from svmviz.gui.launch import start_qt
from svmviz.gui.window import Window
from svmviz.scene import edits
from svmviz.scene.datasets import catalog
from svmviz.scene.scene import Saved
from svmviz.scene.settings import configure
from svmviz.scene.view_state import ViewState

ASSETS = Path(__file__).parents[1] / "assets"
start_qt()

window = Window(Saved(catalog.build("two-lines")))
window.showNormal()  # On the small offscreen screen it would start maximized.
window.resize(1280, 800)
while not window.area.settled:
    QCoreApplication.processEvents()
    time.sleep(0.05)  # Unlike qWait, it lets the training thread run.
window.grab().save(str(ASSETS / "window.png"))
window.shut_down()
jobs.all_ended(60)

scene = configure.with_settings(catalog.build("moons", 70, 0.13), gamma=1.5, C=30.0)
path = [
    (0.5 + 1.15 * np.sin(t), 0.3 + 0.42 * np.sin(2 * t + 1))
    for t in np.linspace(0, 2 * np.pi, 44, endpoint=False)
]
scenes = (edits.add_points(scene, np.array(xy), 0) for xy in path)
contents = (
    figures.FigureContent(
        each,
        theme.LIGHT,
        ViewState(region=(-1.6, 2.6, -0.85, 1.35), overlays=frozenset({"no-legend"})),
    )
    for each in scenes
)
page = FigureOptions().page(Size(760, 380))
(ASSETS / "drag.gif").write_bytes(figure_files.gif(contents, page, pause=False))
