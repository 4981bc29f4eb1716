"""Leave-one-out beside scikit-learn's, and resampled boundaries beside it and matplotlib."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the svmviz command does
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PySide6.QtWidgets import QApplication
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.measure import heading, line, ms, typical
from svmviz.analysis.requests import RESAMPLES
from svmviz.analysis.scoring.cross_validation import leave_one_out
from svmviz.analysis.sensitivity.resampling import resampled_rows
from svmviz.formats.exports.figure_options import page_of_widget
from svmviz.gui.common.theme import LIGHT
from svmviz.gui.export import figures
from svmviz.scene.datasets import catalog
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.scene.view_state import ViewState

LEAVE_ONE_OUT_TARGET, RESAMPLING_TARGET = 25, 20
GRID = 200  # nodes a side, as in the overlay


def moons(count: int, **settings: object) -> Scene:
    return configure.with_settings(catalog.build("moons", count, 0.25), **settings)


def compare_leave_one_out(name: str, scene: Scene, peer: object) -> None:
    def their_answers() -> object:
        return cross_val_predict(peer, scene.variables, scene.places, cv=LeaveOneOut())

    # scikit-learn stops at a tolerance of 0.001, so it may differ on a row whose f is nearer to 0.
    differing = np.count_nonzero(leave_one_out(scene).pooled.predicted != their_answers())
    theirs, ours = typical(their_answers, budget=4), typical(lambda: leave_one_out(scene))
    line(name, ms(theirs), ms(ours), f"{theirs / ours:.1f}×", f"{LEAVE_ONE_OUT_TARGET}×", differing)


def their_figure(scene: Scene) -> None:
    settings, x, y = scene.settings, scene.x, scene.places
    canvas = FigureCanvasAgg(Figure(figsize=(10, 7), dpi=100))
    axes = canvas.figure.subplots()
    xs, ys = np.linspace(x.min(axis=0) - 0.5, x.max(axis=0) + 0.5, GRID).T
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    for number in range(RESAMPLES):
        rows = resampled_rows(scene, number)
        model = SVC(kernel=settings.kernel, C=settings.C, gamma=settings.gamma)
        values = model.fit(x[rows], y[rows]).decision_function(grid).reshape(GRID, GRID)
        axes.contour(xs, ys, values, [0], colors="k", alpha=0.2, linewidths=1)
    axes.scatter(*x.T, c=y, s=16)
    canvas.draw()


def our_figure(scene: Scene) -> None:
    """From nothing to pixels. It also has the model itself, with its tint and margins."""
    content = figures.FigureContent(scene, LIGHT, ViewState(overlays=frozenset({"resampled"})))
    figures.image(content, page_of_widget(1000, 700, 1))


def compare_resampling(name: str, scene: Scene) -> None:
    our_figure(scene)
    theirs, ours = typical(lambda: their_figure(scene), 4), typical(lambda: our_figure(scene), 2)
    line(name, ms(theirs), ms(ours), f"{theirs / ours:.1f}×", f"{RESAMPLING_TARGET}×")


application = QApplication([])
heading(
    "Leave-one-out on 500 points",
    *("Model", "scikit-learn", "Ours", "Ratio", "Target", "Answers that differ"),
)
compare_leave_one_out("RBF, γ = 1", moons(500, gamma=1.0), SVC(gamma=1.0))
compare_leave_one_out("Linear", moons(500, kernel="linear"), SVC(kernel="linear"))
compare_leave_one_out("RBF, γ from each fold", configure.with_auto_gamma(moons(500)), SVC())
compare_leave_one_out(
    "RBF, scaling and γ from each fold",
    configure.standardized(moons(500), True),
    make_pipeline(StandardScaler(), SVC()),
)

heading(
    f"{RESAMPLES} resampled boundaries on 200 points",
    *("Model", "scikit-learn and matplotlib", "Ours", "Ratio", "Target"),
)
compare_resampling("RBF, γ = 1", moons(200, gamma=1.0))
compare_resampling("Linear", moons(200, kernel="linear"))
