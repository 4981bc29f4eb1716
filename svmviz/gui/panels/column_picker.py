"""Which two of a wide table's columns are drawn."""

from functools import partial

from PySide6.QtWidgets import QWidget

from svmviz.errors import InputError
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.widgets import Choice, label, row
from svmviz.gui.plot_area import PlotArea
from svmviz.scene.plane import ColumnPlane, Plane
from svmviz.scene.projection import Axes, plane_for, with_plane
from svmviz.scene.scene import Scene

_MOST_LISTED = 500  # columns. A longer list would take long to build, and be of no use.


def _axes_of(scene: Scene) -> Axes:
    return scene.plane if isinstance(scene.plane, ColumnPlane) else "pca"


def _with_column(axes: Axes, axis: int, column: int) -> ColumnPlane:
    """Choosing the column that the other axis has swaps the two."""
    old = (0, 1) if axes == "pca" else (axes.x, axes.y)
    other = old[axis] if old[1 - axis] == column else old[1 - axis]
    return ColumnPlane(column, other) if axis == 0 else ColumnPlane(other, column)


class ColumnPicker(QWidget):
    def __init__(self, area: PlotArea, runner: JobRunner) -> None:
        super().__init__()
        self.area, self.document, self._runner = area, area.document, runner
        self.wanted: Axes | None = None  # while its plane is being worked out
        self.columns = [
            Choice(f"{axis} column", f"The column on the {axis} axis", role="small")
            for axis in "xy"
        ]
        for axis, choice in enumerate(self.columns):
            choice.setMaximumWidth(190)
            choice.chosen.connect(partial(self._choose, axis))
        self.setLayout(
            row(label("x", "muted"), self.columns[0], label("y", "muted"), self.columns[1])
        )

    def display(self, scene: Scene) -> None:
        self.setVisible(scene.is_wide)
        if not scene.is_wide:
            return
        names, axes = dict(enumerate(scene.feature_names[:_MOST_LISTED])), _axes_of(scene)
        for axis, choice in enumerate(self.columns):
            choice.offer({"pca": f"Principal component {axis + 1}"} | names)
            choice.display("pca" if axes == "pca" else (axes.x, axes.y)[axis])

    def _choose(self, axis: int, choice: int | str) -> None:
        scene = self.document.scene
        wanted: Axes = "pca"
        if isinstance(choice, int):
            wanted = _with_column(_axes_of(scene), axis, choice)
        self.wanted = None if wanted == _axes_of(scene) else wanted
        if self.wanted is None:
            return
        self.area.pointed.emit("Changing the axes…")

        def finish(outcome: Plane | InputError) -> None:
            if self.wanted is not wanted:
                return
            self.wanted = None
            self.area.pointed.emit("")
            if isinstance(outcome, InputError):
                self.document.refused.emit(str(outcome))
            elif self.document.scene.feature_names is scene.feature_names:
                self.document.loading.emit()
                self.document.edit("Change columns", lambda now: with_plane(now, outcome))
                self.area.show_region(None)
            self.display(self.document.scene)

        self._runner.run(partial(plane_for, scene, wanted), finish, finish)
