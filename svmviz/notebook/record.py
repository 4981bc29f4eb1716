"""What `show` and `load` return: a scene's data and its model."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from svmviz.arrays import Bools
from svmviz.errors import InputError
from svmviz.formats.disk import is_scene
from svmviz.notebook import restoring
from svmviz.notebook.frames import Origin
from svmviz.numerals import counted
from svmviz.scene.points import Points
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.settings import panes

if TYPE_CHECKING:
    from svmviz.notebook.model import SceneModel


def _feature_places(scene: Scene) -> list[int]:
    """The columns of X, in the order in which a table without names is matched to the scene."""
    is_whole_table = len(scene.choice.used) == len(scene.columns)
    return sorted(scene.input_columns) if is_whole_table else list(scene.input_columns)


class Record:
    """Each part is worked out on first use, so no failure can come between a user and the work."""

    def __init__(self, saved: Saved, origin: Origin) -> None:
        self.saved, self.origin = saved, origin
        view = saved.view
        self._scene = panes.shown_in(saved.scene, view, view.pane) if view else saved.scene

    def __repr__(self) -> str:
        scene = self._scene
        points = counted(len(scene.points), "point")
        features = counted(len(scene.input_columns), "feature")
        return f"<svmviz record: {points}, {features}, {scene.settings.kind.short_title}>"

    def _frame(self, rows: Points, places: list[int]) -> Any:
        columns = self._scene.columns
        series = {
            k: restoring.column_series(columns[k], rows.features[:, k], self.origin) for k in places
        }
        names = [restoring.own_name(columns[k].name or f"x{k + 1}", self.origin) for k in places]
        frame = pd.DataFrame(series).set_axis(names, axis=1)
        return frame.set_axis(restoring.index_for(rows.ids, self.origin))

    def _labels(self, rows: Points) -> Any:
        series = restoring.label_series(self._scene, rows.labels, self.origin)
        name = restoring.own_name(self._scene.label_name or "class", self.origin)
        return series.set_axis(restoring.index_for(rows.ids, self.origin)).rename(name)

    def _in_given_form(self, data: Any) -> Any:
        wants_array = self.origin.is_array or not any(self._scene.column_names)
        return data.to_numpy(copy=True) if wants_array else data

    @cached_property
    def X(self) -> Any:
        """The raw features of every point: a DataFrame if they have names, or else an array."""
        return self._in_given_form(self._frame(self._scene.points, _feature_places(self._scene)))

    @cached_property
    def y(self) -> Any:
        """The labels, or the target in regression."""
        scene, points = self._scene, self._scene.points
        if not scene.settings.regresses:
            return self._in_given_form(self._labels(points))
        last = scene.choice.used[-1]
        if last in scene.input_columns:  # The second principal component is what is predicted.
            index = restoring.index_for(points.ids, self.origin)
            return self._in_given_form(pd.Series(scene.variables[:, -1], index))
        return self._in_given_form(self._frame(points, [last]).iloc[:, 0])

    @property
    def test(self) -> Bools:
        """Which rows of X are held out of training."""
        return self._scene.points.test.copy()

    @cached_property
    def table(self) -> Any:
        """A DataFrame of every row and column, even those that the model does not use."""
        scene, rows = self._scene, self._scene.all_rows
        table = self._frame(rows, list(range(len(scene.columns))))
        if scene.settings.classifies or scene.label_name:
            labels = self._labels(rows)
            place = len(scene.columns) if scene.label_place is None else scene.label_place
            table.insert(place, labels.name, labels.array, allow_duplicates=True)
        return table

    @cached_property
    def model(self) -> "SceneModel | None":
        """None where the window has no model either. The reason is printed."""
        from svmviz.analysis.fit import fit_scene  # It imports numba.
        from svmviz.cli.common import note
        from svmviz.notebook.model import SceneModel
        from svmviz.svm.numerics.blas import one_blas_thread

        with one_blas_thread():
            fit = fit_scene(self._scene)
        if fit.notice:
            note("There are too few points for a model." if fit.notice.hint else fit.notice.text)
        return SceneModel(fit, self.origin) if fit.model and fit.model.usable else None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the scene, which the window and `svmviz.load` can open."""
        from svmviz.formats.scenes import scene_file

        target = Path(path).expanduser()
        if not is_scene(target):
            raise InputError(f"A scene's name must end in .svmviz, and {target.name} does not.")
        scene_file.save(target, self.saved)
