"""Where the plot, the tabs, the lesson and the controls stand in the window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QSplitter, QWidget

from svmviz.gui.common.widgets import column, holder, row, rule
from svmviz.gui.lessons.lessons import Lessons
from svmviz.gui.panels.data_bar import DataBar
from svmviz.gui.panels.model.line import ModelLine
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab_pane import TabPane

_MODEL_WIDTH = 340  # of the pane while it shows the Model tab
_TAB_SHARE = 0.46  # of the width for any other tab, which leaves the plot about square
_SHARE_BELOW = 0.42  # of the height, for the pane in a window that is taller than wide


def _put(widget: QWidget, box: QBoxLayout, place: int) -> None:
    if box.indexOf(widget) < 0:
        hidden = widget.isHidden()
        box.insertWidget(place, widget)
        widget.setHidden(hidden)


class WindowBody(QWidget):
    def __init__(
        self,
        area: PlotArea,
        tab_pane: TabPane,
        lessons: Lessons,
        data_bar: DataBar,
        line: ModelLine,
    ) -> None:
        super().__init__()
        self._tab_pane, self._lessons = tab_pane, lessons.bar
        self._editor = lessons.editor
        self._data_bar, self._line = data_bar, line
        self._presenting = False
        self._shared_for: object = None
        plot_row = row(lessons.editor, area, gap=0, grow=1)
        self._plot_column = column(data_bar, line, rule(), plot_row, gap=0, grow=3)
        self._tab_column = column(tab_pane, gap=0, grow=0)
        self._tab_side = holder(self._tab_column)
        self._split = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._split.addWidget(holder(self._plot_column))
        self._split.addWidget(self._tab_side)
        self._whole = column(lessons.bar, self._split, gap=0, grow=1)
        self.setLayout(self._whole)
        tab_pane.switched.connect(self._arrange)
        lessons.rearranged.connect(self._arrange)
        self._arrange()

    def set_presenting(self, on: bool) -> None:
        self._presenting = on
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        tab_is_open = self._tab_pane.name is not None
        tall = self.window().height() > self.window().width()
        self._tab_side.setVisible(tab_is_open or not self._presenting)
        self._data_bar.setVisible(not (tab_is_open or self._presenting))
        if self._presenting:
            _put(self._line, self._whole, -1)
        else:
            _put(self._line, self._plot_column, 1)
        if self._line.isHidden() == (tab_is_open or self._presenting):
            self._line.setVisible(tab_is_open or self._presenting)
        # Above an open tab, the lesson takes none of the plot's height.
        above_tab = tab_is_open and not tall
        _put(self._lessons, self._tab_column if above_tab else self._whole, 0)
        self._lessons.set_narrow(above_tab)
        self._share_room(tab_is_open, tall)

    def _share_room(self, tab_is_open: bool, tall: bool) -> None:
        """Only when the arrangement changes, so that the divider stays where the user drags it."""
        editor_width = 0 if self._editor.isHidden() else self._editor.width()
        arrangement = tab_is_open, tall, self._presenting, self.window().size(), editor_width
        if arrangement == self._shared_for:
            return
        self._shared_for = arrangement
        self._split.setOrientation(Qt.Orientation.Vertical if tall else Qt.Orientation.Horizontal)
        if tall:
            room, pane = self.height(), round(_SHARE_BELOW * self.height())
        else:
            room = self.width()
            pane = round(_TAB_SHARE * (room - editor_width)) if tab_is_open else _MODEL_WIDTH
        self._split.setSizes([room - pane, pane])
