"""The four calls. Each starts its child process first, and only then imports what is slow."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from svmviz import render_arguments, source_arguments
from svmviz.errors import InputError
from svmviz.notebook.keywords import check_names, naming_keywords
from svmviz.notebook.outputs import Figure, Solution
from svmviz.notebook.processes import PAINTER, Child
from svmviz.notebook.requests import Left

if TYPE_CHECKING:
    from svmviz.notebook.opening import Opened
    from svmviz.notebook.record import Record


def _opened(X: Any, y: Any, model: Any, options: dict[str, Any]) -> "Opened":
    from svmviz.notebook.opening import opened  # It imports pandas.

    return opened(X, y, model, options)


def plot(X: Any, y: Any = None, model: Any = None, **options: Any) -> Figure:
    """Train a model and draw it. The figure shows in a notebook, and has `save(path)`.

    X is an array, a DataFrame, a record, a file, or the name of a built-in dataset. y holds the
    labels or the target, or names their column. `model` is an SVM, alone or after a scaler in a
    Pipeline, whose settings are taken over. The keywords are the options of `svmviz render`:

        svmviz.plot(X, y, kernel="linear", C=10, title="A soft margin")
    """
    check_names("plot", options)
    PAINTER.start()
    with naming_keywords():
        opened = _opened(X, y, model, options)
        return Figure(opened.saved, opened.arguments)


def explain(X: Any, y: Any = None, model: Any = None, **options: Any) -> Solution:
    """Train a model and work out its solution, which a notebook typesets.

    The arguments are those of `plot`, and the keywords are the options of `svmviz explain`:

        svmviz.explain(X, y, kernel="linear", C=float("inf"), point=(3, 2))
    """
    check_names("explain", options)
    from svmviz.analysis.explain.worked import worked_solution
    from svmviz.cli.common import trained
    from svmviz.formats.tables.new_rows import typed_query
    from svmviz.scene.queries import add_query
    from svmviz.svm.numerics.blas import one_blas_thread

    with naming_keywords(), one_blas_thread():
        opened = _opened(X, y, model, options)
        scene, reading = opened.saved.scene, source_arguments.options(opened.arguments)
        for point in opened.arguments.point:
            scene = add_query(scene, typed_query(scene, point, reading))
        return Solution(worked_solution(trained(scene)))


def show(X: Any = None, y: Any = None, model: Any = None, **options: Any) -> "Record":
    """Open the window, and on closing return a record with `X`, `y` and `model` as they were left.

    The arguments are those of `plot`. With none, the plot is empty, for drawing a dataset.
    """
    check_names("show", options)
    window = Child("show")
    try:
        with naming_keywords():
            opened = _opened(X, y, model, options)
            view = render_arguments.view_state(opened.saved, opened.arguments)
        from svmviz.notebook.frames import Origin
        from svmviz.notebook.record import Record

        left: Left = window.ask(replace(opened.saved, view=view))
    finally:
        window.release()
    return Record(left.saved, opened.origin if left.is_same_data else Origin())


def load(path: str | os.PathLike[str]) -> "Record":
    """The record of a .svmviz scene, with `X`, `y`, and a `model` that takes raw features."""
    from svmviz.formats.disk import is_scene
    from svmviz.formats.scenes import scene_file
    from svmviz.notebook.frames import Origin
    from svmviz.notebook.record import Record

    file = Path(path).expanduser()
    if not is_scene(file):
        raise InputError(f"load() opens a .svmviz scene, and {file.name} is not one.")
    return Record(scene_file.load(file), Origin())
