"""Which two of a wide table's columns are drawn."""

from functools import partial

from PySide6.QtWidgets import QWidget

from svmviz.errors import InputError
from svmviz.gui.common.jobs import JobRunner, LatestJob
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
        self.area, self.document = area, area.document
        self.job = LatestJob(runner)  # Principal components can take seconds.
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
        messages = self.document.messages
        if wanted == _axes_of(scene):
            self.job.drop()
            messages.end_progress()
            return
        messages.progress("Changing the axes…")

        def done(plane: Plane) -> None:
            messages.end_progress()
            same_data = self.document.scene.feature_names is scene.feature_names
            if same_data:
                self.area.active.canvas.finish_drag()
                self.document.edit("Change columns", lambda now: with_plane(now, plane))
            self.display(self.document.scene)

        def refused(error: InputError) -> None:
            messages.end_progress()
            messages.refuse(error)
            self.display(self.document.scene)

        self.job.start(partial(plane_for, scene, wanted), done, refused)
