"""Which two of a wide table's columns are drawn."""

from functools import partial

from PySide6.QtWidgets import QWidget

from svmviz.errors import InputError
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.widgets import Choice, label, row
from svmviz.gui.plot_area import PlotArea
from svmviz.scene.scene import Scene
from svmviz.scene.table import offered_axes, with_axes

_MOST_LISTED = 500  # columns. A longer list would take long to build, and be of no use.
_COMPONENT = "pca"


def _with_column(scene: Scene, axis: int, column: int) -> tuple[int, int]:
    """Choosing the column that the other axis has swaps the two."""
    mine, other = scene.plane.shown[axis], scene.plane.shown[1 - axis]
    if other == column:
        other = mine
    if other is None:
        other = next(place for place in offered_axes(scene) if place != column)
    return (column, other) if axis == 0 else (other, column)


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
        offered = offered_axes(scene)[:_MOST_LISTED]
        self.setVisible(len(offered) > 2)
        if len(offered) <= 2:
            return
        names = {place: scene.columns[place].name for place in offered}
        for axis, choice in enumerate(self.columns):
            choice.offer({_COMPONENT: f"Principal component {axis + 1}"} | names)
            shown = scene.plane.shown[axis]
            choice.display(_COMPONENT if shown is None else shown)

    def _choose(self, axis: int, choice: int | str) -> None:
        scene, messages = self.document.scene, self.document.messages
        wanted = _with_column(scene, axis, choice) if isinstance(choice, int) else None
        if (wanted or (None, None)) == scene.plane.shown:
            self.job.drop()
            messages.end_progress()
            return
        messages.progress("Changing the axes…")

        def done(changed: Scene) -> None:
            messages.end_progress()
            self.area.active.canvas.finish_drag()
            if self.document.scene is scene:
                self.document.edit("Change columns", lambda _: changed)
            elif self.document.scene.columns is scene.columns:
                self.document.edit("Change columns", lambda now: with_axes(now, wanted))
            self.display(self.document.scene)

        def refused(error: InputError) -> None:
            messages.end_progress()
            messages.refuse(error)
            self.display(self.document.scene)

        self.job.start(partial(with_axes, scene, wanted), done, refused)
