"""The manual's pictures of the window. A new one is one more entry in `DRAWINGS`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from scripts.figures.driver import open_window, wait_for_rest
from scripts.figures.images import small_png
from svmviz.gui.files.import_dialog import ImportDialog
from svmviz.gui.tabs.scoring.models import pin_models
from svmviz.gui.window import Window
from svmviz.scene import edits, queries
from svmviz.scene.datasets import catalog
from svmviz.scene.lessons.lesson import BUILT_IN
from svmviz.scene.scene import Scene, Split, empty_scene
from svmviz.scene.settings import configure, panes
from svmviz.svm.settings import Settings

_SIZE = (1200, 720)

# It works the window, and may return the dialog or the part to picture in place of the whole.
Action = Callable[[Window], QWidget | None]

_DOUBTFUL_TABLE = """\
plant,height,width,watered,soil,flowered
P-01,12.5,3.1,2024-03-02,clay,no
P-02,18.0,4.4,2024-03-02,loam,yes
P-03,9.5,2.2,2024-03-05,sand,no
P-04,21.5,5.0,2024-03-05,loam,yes
P-05,15.0,3.9,2024-03-09,clay,yes
P-06,11.0,2.8,2024-03-09,sand,no
P-07,19.5,4.1,2024-03-12,clay,yes
P-08,13.5,3.0,2024-03-12,loam,no
P-09,17.0,4.6,2024-03-16,sand,yes
P-10,10.5,2.5,2024-03-16,clay,no
"""


def _screenshot(
    data: str | Scene,
    action: Action | None = None,
    settings: dict[str, Any] | None = None,
    **view: Any,
) -> Callable[[], bytes]:
    def draw() -> bytes:
        scene = catalog.build(data) if isinstance(data, str) else data
        scene = configure.with_settings(scene, **(settings or {}))
        with open_window(scene, _SIZE, **view) as window:
            part = action(window) if action else None
            wait_for_rest(window)
            return small_png((part or window).grab().toImage())

    return draw


def _editing(edit: Callable[[Scene], Scene]) -> Action:
    def act(window: Window) -> None:
        window.document.edit("Edit", edit)

    return act


def _with_test_set(scene: Scene) -> Scene:
    return configure.with_split(scene, Split(0.3))


def _textbook_exercise() -> Scene:
    """Exercise 3 of ISLR's chapter 9, with a query point."""
    scene = edits.rename_class(edits.rename_class(empty_scene(Settings()), 0, "Blue"), 1, "Red")
    scene = edits.add_points(scene, np.array([(3, 4), (2, 2), (4, 4), (1, 4)], float), 1)
    scene = edits.add_points(scene, np.array([(2, 1), (4, 3), (4, 1)], float), 0)
    return queries.add_query(scene, (3, 2))


def _four_corners() -> Scene:
    scene = edits.add_points(empty_scene(Settings()), np.array([(1, 1), (-1, -1)], float), 0)
    return edits.add_points(scene, np.array([(1, -1), (-1, 1)], float), 1)


def _with_four_kernels(scene: Scene) -> Scene:
    return panes.with_panes(scene, panes.PRESETS["Four kernels"](scene.settings, None))


def _open_gallery(window: Window) -> QWidget | None:
    window.open_gallery()
    return window.gallery


def _check_a_wrong_answer(window: Window) -> None:
    page = window.tab_pane.tabs["check"]
    page.vectors["line"].setText("1, -1")
    page.b.setText("0")
    page.check()


def _pin_three_costs(window: Window) -> None:
    for cost in (0.1, 1.0, 100.0):
        window.document.edit("C", lambda scene, cost=cost: configure.with_settings(scene, C=cost))
        wait_for_rest(window)
        pin_models(window.area)


def _present_a_lesson(window: Window) -> None:
    window.lessons.open(BUILT_IN[3])
    wait_for_rest(window)
    window.lessons.turn(2)
    window.toggle_presenting()
    # The offscreen screen is smaller than any projector.
    window.presenting = False
    window.showNormal()
    window.resize(1280, 720)


def _make_a_lesson(window: Window) -> None:
    window.teaching.made.begin()
    editor = window.teaching.editor
    editor.title.setText("The widest street")
    editor.title.textEdited.emit(editor.title.text())
    editor.add.click()
    editor.caption.setPlainText("Many lines separate these points.")
    window.document.toggle_overlay("band")
    wait_for_rest(window)
    editor.add.click()
    editor.caption.setPlainText(r"The SVM makes $2 / \|w\|$ as large as it can.")


def _export_a_figure(window: Window) -> QWidget | None:
    window.exporter.figure()
    return window.exporter.dialog


def _import_a_table(window: Window) -> QWidget | None:
    window.files.open_text(_DOUBTFUL_TABLE)
    wait_for_rest(window)
    dialog = window.findChild(ImportDialog)
    if dialog is None:
        raise RuntimeError("The table opened without a preview.")
    return dialog


def _overlays(*names: str) -> frozenset[str]:
    return frozenset(names)


_LINEAR = {"kernel": "linear"}
_HARD_LINEAR = {"kernel": "linear", "C": np.inf}
_HARD_QUADRATIC = {"kernel": "formula", "formula": "(dot + 1)^2", "C": np.inf}

DRAWINGS = {
    "window.png": _screenshot("two-lines"),
    "datasets.png": _screenshot("two-lines", _open_gallery),
    "linear.png": _screenshot("two-lines", settings=_LINEAR, overlays=_overlays("band")),
    "overlays.png": _screenshot(
        "outlier", settings={"C": 0.3}, overlays=_overlays("band", "slack", "ruler")
    ),
    "your-line.png": _screenshot("blobs", overlays=_overlays("line", "no-model")),
    "compare.png": _screenshot("moons", _editing(_with_four_kernels), view="compare"),
    "height.png": _screenshot("circles", view="height"),
    "feature-map.png": _screenshot("circles", view="lift"),
    "classes.png": _screenshot("three-classes"),
    "regression.png": _screenshot("sine"),
    "margin.png": _screenshot("breast-cancer"),
    "margin-classes.png": _screenshot("wine"),
    "slice.png": _screenshot("wine", projection="slice"),
    "data.png": _screenshot(_textbook_exercise(), settings=_HARD_LINEAR, tab="points"),
    "data-table.png": _screenshot("breast-cancer", tab="points"),
    "steps.png": _screenshot("five-points", tab="steps", solver_step=1),
    "worked.png": _screenshot(_textbook_exercise(), settings=_HARD_LINEAR, tab="worked"),
    "check.png": _screenshot(
        "five-points", _check_a_wrong_answer, tab="check", overlays=_overlays("no-model")
    ),
    "matrix.png": _screenshot(_four_corners(), settings=_HARD_QUADRATIC, tab="matrix"),
    "scores.png": _screenshot("breast-cancer", _editing(_with_test_set), tab="scores"),
    "loss.png": _screenshot("outlier", settings={"C": 0.3}, tab="loss"),
    "models.png": _screenshot("outlier", _pin_three_costs, tab="models"),
    "tune.png": _screenshot("moons", tab="tune"),
    "paths.png": _screenshot("outlier", tab="paths"),
    "present.png": _screenshot("two-lines", _present_a_lesson),
    "lesson-editor.png": _screenshot("blobs", _make_a_lesson),
    "export.png": _screenshot("moons", _export_a_figure),
    "import.png": _screenshot("two-lines", _import_a_table),
}
