"""The strip above the plot, or in the Data tab: the points' source, and the test share."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.widgets import Choice, button, column, row
from svmviz.gui.panels.column_picker import ColumnPicker
from svmviz.gui.panels.data_note import DataNote
from svmviz.gui.panels.generator_strip import GeneratorStrip
from svmviz.gui.panels.pane_menu import PaneMenu
from svmviz.gui.plot_area import PlotArea
from svmviz.scene import edits
from svmviz.scene.settings import configure

_SHARES = (0.0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5)
_TEST_FILE = -1.0  # stands for a share in the list


class DataBar(QWidget):
    def __init__(self, area: PlotArea, runner: JobRunner, stacked: bool = False) -> None:
        super().__init__()
        self.area, self.document = area, area.document
        self._shown: object = None
        self.generator, self.picker = GeneratorStrip(area), ColumnPicker(area, runner)
        self.note = DataNote()
        self.share = Choice(
            "Test share",
            "Hold out a share of each class. Those points are hollow, and never trained on",
            role="small",
        )
        self.share.chosen.connect(self._split)
        self.presets = button("Panes", "Choose what to compare", role="menu")
        self.presets.setStyleSheet("padding-top: 2px; padding-bottom: 2px")
        self.presets.setMenu(PaneMenu(area, self))
        self.clear = button(
            "Clear", "Remove every point", lambda: self.document.edit("Clear", edits.clear), "small"
        )
        source = row(self.generator, self.picker, gap=8)
        rest = row(self.note, self.presets, self.share, self.clear, gap=8, grow=0)
        if stacked:
            source.addStretch(1)
            self.setLayout(column(source, rest, margins=(12, 8, 12, 6)))
        else:
            self.setLayout(row(source, rest, gap=8, margins=(12, 0, 8, 6), grow=1))
        self.document.changed.connect(self.refresh)
        area.rearranged.connect(self.refresh)
        self.refresh()

    def _split(self, share: float) -> None:
        if share == _TEST_FILE:
            return
        self.document.edit(
            "Change the test share",
            lambda scene: configure.with_split(scene, replace(scene.split, share=share)),
        )

    def refresh(self) -> None:
        scene, comparing = self.document.scene, self.area.mode == "Compare"
        self.note.display(scene)
        slice_state = scene.plane, scene.choice, scene.through, scene.through_row is None
        state = scene.recipe, scene.columns, slice_state, scene.split, self.area.mode
        if (state, scene.has_test_file) != self._shown:
            self._shown = state, scene.has_test_file
            self.generator.display(scene.recipe)
            self.picker.display(scene)
            shares = sorted({*_SHARES, scene.split.share})
            entries = {s: f"Test on {s:.0%}" if s else "No test set" for s in shares}
            if scene.has_test_file:
                entries[_TEST_FILE] = "Test on a file"
            self.share.offer(entries)
            self.share.display(_TEST_FILE if scene.has_test_file else scene.split.share)
            self.presets.setVisible(comparing)
