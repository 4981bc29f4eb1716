"""Which two of a wide table's columns are drawn."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from svmviz.errors import InputError
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.widgets import Choice, label, row
from svmviz.gui.plot.plot_area import PlotArea
from svmviz.scene.projection import Coordinates, coordinates, projected
from svmviz.scene.scene import Features, Pick

_MOST_LISTED = 500
_LEFT_BEHIND = "The points are made anew from the data. Undo brings back your edited ones."


class ColumnPicker(QWidget):
    def __init__(self, area: PlotArea, runner: JobRunner) -> None:
        super().__init__()
        self.area, self.document, self._runner = area, area.document, runner
        self.wanted: Features | None = None  # while its coordinates are being worked out
        tip = "The column on the {} axis. The points are made anew from the data"
        self.columns = [Choice(f"{axis} column", tip.format(axis), role="small") for axis in "xy"]
        for axis, choice in enumerate(self.columns):
            choice.setMaximumWidth(190)
            choice.chosen.connect(partial(self._choose, axis))
        self.setLayout(
            row(label("x", "muted"), self.columns[0], label("y", "muted"), self.columns[1])
        )

    def display(self, features: Features | None) -> None:
        self.setVisible(features is not None)
        for axis, choice in enumerate(self.columns if features else ()):
            assert features
            names = dict(enumerate(features.names[:_MOST_LISTED]))
            choice.offer({"pca": f"Principal component {axis + 1}"} | names)
            choice.display("pca" if features.pick == "pca" else features.pick[axis])

    def _choose(self, axis: int, choice: int | str) -> None:
        """Principal components can take seconds, so the points are made on another thread."""
        features = self.document.scene.features
        assert features
        pick: Pick = "pca"
        if isinstance(choice, int):
            old = features.pair
            other = old[axis] if old[1 - axis] == choice else old[1 - axis]
            pick = (other, choice) if axis else (choice, other)
        self.wanted = wanted = None if pick == features.pick else replace(features, pick=pick)
        if wanted is None:
            return
        self.area.pointed.emit("Making the points anew…")

        def finish(outcome: Coordinates | InputError) -> None:
            if self.wanted is not wanted:
                return
            self.wanted = None
            self.area.pointed.emit("")
            if isinstance(outcome, InputError):
                self.document.refused.emit(str(outcome))
            elif self.document.scene.features is features:
                self.document.loading.emit()
                edited = self.document.unsaved_work.work.edited
                self.document.edit("Change columns", lambda now: projected(now, wanted, outcome))
                self.area.show_region(None)
                if edited:
                    self.document.refused.emit(_LEFT_BEHIND)
            self.display(self.document.scene.features)

        self._runner.run(partial(coordinates, wanted), finish, finish)
