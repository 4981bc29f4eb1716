"""Which two of a wide table's columns are drawn, and what their slice passes through."""

from functools import partial

from PySide6.QtWidgets import QWidget

from svmviz.errors import InputError
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.widgets import Choice, label, row
from svmviz.gui.plot_area import PlotArea
from svmviz.scene.projection import shows_margin
from svmviz.scene.scene import Scene
from svmviz.scene.slicing import passes_through
from svmviz.scene.table import offered_axes, offers_components, with_axes, with_slice_through

_MOST_LISTED = 500  # columns. A longer list would take long to build, and be of no use.
_WIDEST = 190  # pixels for one list
_COMPONENT = "pca"
_MEAN, _PRESENT_ROW, _SELECTED_ROW = "mean", "row", "selected"


def _with_column(scene: Scene, axis: int, column: int) -> tuple[int, int]:
    """Choosing the column that the other axis has swaps the two."""
    mine, other = scene.plane.shown[axis], scene.plane.shown[1 - axis]
    if other == column:
        other = mine
    if other is None:
        other = next(place for place in offered_axes(scene, 1 - axis) if place != column)
    return (column, other) if axis == 0 else (other, column)


class ColumnPicker(QWidget):
    def __init__(self, area: PlotArea, runner: JobRunner) -> None:
        super().__init__()
        self.area, self.document = area, area.document
        self.job = LatestJob(runner)  # Principal components can take seconds.
        self.columns = [
            Choice(
                f"{axis.capitalize()} axis",
                f"The column, or principal component, on the {axis} axis",
                role="small",
            )
            for axis in ("horizontal", "vertical")
        ]
        for axis, choice in enumerate(self.columns):
            choice.chosen.connect(partial(self._choose, axis))
        self.through = Choice(
            "Slice through",
            "The values that the slice gives to the features that are not drawn",
            role="small",
        )
        self.through.chosen.connect(self._pass_through)
        for choice in (*self.columns, self.through):
            choice.compact = True  # The note beside them needs the room.
            choice.setMaximumWidth(_WIDEST)
        across, up = self.columns
        self.setLayout(
            row(label("Across", "muted"), across, label("Up", "muted"), up, self.through)
        )

    def display(self, scene: Scene) -> None:
        has_choice = scene.is_slice or len(offered_axes(scene, 0)) > 2
        self.setVisible(has_choice and not shows_margin(scene, self.document.view))
        if not has_choice:
            return
        for axis, choice in enumerate(self.columns):
            offered, shown = offered_axes(scene, axis)[:_MOST_LISTED], scene.plane.shown[axis]
            entries: dict[int | str, str] = {}
            if offers_components(scene):
                entries[_COMPONENT] = f"Component {axis + 1}"
            entries |= {place: scene.columns[place].name for place in offered}
            if shown is not None:
                entries[shown] = scene.columns[shown].name
            choice.offer(entries)
            choice.display(_COMPONENT if shown is None else shown)
            choice.setEnabled(len(entries) > 1)
        self._display_through(scene)

    def _display_through(self, scene: Scene) -> None:
        entries = {_MEAN: "Through the mean"}
        if scene.through_row is not None:
            entries[_PRESENT_ROW] = f"Through {passes_through(scene)}"
        self.through.offer(entries | {_SELECTED_ROW: "Through the selected row"})
        self.through.display(_MEAN if scene.through_row is None else _PRESENT_ROW)
        self.through.setVisible(scene.is_slice)

    def _pass_through(self, choice: str) -> None:
        document = self.document
        if choice == _SELECTED_ROW and len(document.selection) != 1:
            document.messages.refuse(
                InputError("Select one point, and the slice can pass through it.")
            )
        elif choice != _PRESENT_ROW:
            row_id = None if choice == _MEAN else int(document.selection[0])
            document.edit("Move the slice", lambda scene: with_slice_through(scene, row_id))
        self._display_through(document.scene)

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
