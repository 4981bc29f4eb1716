"""The Data tab."""

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QHeaderView,
    QTableView,
    QWidget,
)

from svmviz.analysis.requests import Result
from svmviz.formats.tables.pasting import split_cells
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.widgets import column
from svmviz.gui.panels.data_bar import DataBar
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.features import Features
from svmviz.gui.tabs.points_model import CLASS, NUMBER, PointsModel, X, model_values_of
from svmviz.gui.tabs.tab import Tab

_ROW_HEIGHT = 24


class _Sheet(QTableView):
    """Typing works as in a spreadsheet."""

    def __init__(self, model: PointsModel) -> None:
        super().__init__()
        self.setModel(model)
        self._model = model
        self.clicking = False
        self._tabbed_from: int | None = None  # the column where a run of Tab presses began

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._tabbed_from = None
        self.clicking = True
        super().mousePressEvent(event)
        self.clicking = False

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            commands = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
            # The menus of macOS send the key without its text.
            writes = Qt.Key.Key_Space < event.key() < Qt.Key.Key_Escape
            if writes and not event.modifiers() & commands:
                event.accept()  # A digit or a letter is for the cell, not a tool's shortcut.
                return True
        return super().event(event)

    def moveCursor(
        self, action: QAbstractItemView.CursorAction, keys: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Tab runs over x, y and the class, and then on to the next row."""
        here = self.currentIndex()
        if action != QAbstractItemView.CursorAction.MoveNext or not here.isValid():
            self._tabbed_from = None
        elif here.column() >= CLASS:
            self._tabbed_from = X
            return here.sibling(here.row() + 1, X)
        elif self._tabbed_from is None:
            self._tabbed_from = max(here.column(), X)
        return super().moveCursor(action, keys)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        ended_by_enter = hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache
        if ended_by_enter and not self._model.refused:
            self._start_next_row()

    def _start_next_row(self) -> None:
        """Go down a row, and back to the column where typing began. A new point begins at x."""
        here = self.currentIndex()
        blank_row = self._model.rowCount() - 1
        if here.row() + 1 >= blank_row:
            target = self._model.index(blank_row, X)
        elif self._tabbed_from is None:
            target = here.siblingAtRow(here.row() + 1)
        else:
            target = here.sibling(here.row() + 1, self._tabbed_from)
        self._tabbed_from = None
        self.setCurrentIndex(target)


class PointsTab(Tab):
    """The selection is the document's. Qt's own is slow over many scattered rows."""

    pace = 150

    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self.model = PointsModel(area)
        self.view = _Sheet(self.model)
        self._anchor, self._open, self._own_choice = 0, False, False
        self._quiet = False  # the cursor is being moved, and not by the user
        view = self.view
        self.model.restyled.connect(view.viewport().update)
        view.setAccessibleName("Points")
        view.setAccessibleDescription(
            "Type in the last row to add a point. Paste fills cells from the current one."
        )
        view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        view.setWordWrap(False)
        view.verticalHeader().hide()
        view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        view.horizontalHeader().setSortIndicator(NUMBER, Qt.SortOrder.AscendingOrder)
        view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        view.setSortingEnabled(True)
        view.selectionModel().currentRowChanged.connect(self._choose)
        self._runner = JobRunner(self)
        self.features = Features(area, self._runner)
        self.data_bar = DataBar(area, self._runner, stacked=True)
        self.setLayout(
            column(self.data_bar, self.features, view, gap=0, margins=(0, 0, 8, 0), grow=2)
        )
        self.apply_look()
        self.document.changed.connect(self._follow_scene)
        self.document.selected.connect(self._follow_selection)

    def apply_look(self) -> None:
        super().apply_look()
        look = self.area.theme.tab_look
        self.view.verticalHeader().setDefaultSectionSize(round(_ROW_HEIGHT * look.scale))
        self.features.apply_look()
        self.data_bar.setVisible(look.scale == 1)  # An audience is to see the rows.

    def shut_down(self) -> None:
        self.features.stop()
        self._runner.close()

    def enter(self) -> None:
        self._open = True
        self.area.want("model_values", model_values_of)
        self.model.follow()
        self.model.repaint()

    def leave(self) -> None:
        self._open = False
        self.features.stop()
        self.area.want("model_values", None)

    def _follow_scene(self) -> None:
        if not self._open:
            return
        row, column = self.view.currentIndex().row(), self.view.currentIndex().column()
        self.model.follow()
        if row >= 0 and not self.view.currentIndex().isValid():  # Qt forgets it when rows go.
            self._put_cursor(min(row, len(self.model.order)), column)

    def _put_cursor(self, row: int, column: int) -> None:
        self._quiet = True
        self.view.setCurrentIndex(self.model.index(row, column))
        self._quiet = False

    def take_focus(self) -> None:
        """Ready to type a new point."""
        if not self.view.currentIndex().isValid():
            self._put_cursor(len(self.model.order), X)
        self.view.setFocus()

    def display(self, result: Result) -> None:
        self.features.display(result)
        if result.fit.scene.points.ids is self.model.scene.points.ids:
            answer = self.area.active.picture.answer
            self.model.model_values = result.extras.get("model_values") if answer else None
        self.model.ask_for_pair(result.fit.model is not None and result.fit.predictor is None)
        self.model.repaint()

    def _choose(self, current: QModelIndex) -> None:
        if self._quiet or not current.isValid() or not self.view.hasFocus():
            return
        keys, row = QGuiApplication.keyboardModifiers(), current.row()
        self._anchor = self._anchor if keys & Qt.KeyboardModifier.ShiftModifier else row
        rows = self.model.order[min(row, self._anchor) : max(row, self._anchor) + 1]
        ids = np.sort(self.model.scene.points.ids[rows])
        self._own_choice = True
        toggling = keys == Qt.KeyboardModifier.ControlModifier and self.view.clicking
        self.document.select(np.setxor1d(self.document.selection, ids) if toggling else ids)
        self._own_choice = False

    def _follow_selection(self) -> None:
        if self._open:
            self.model.repaint()
            if self._own_choice:
                return
            rows = self.model.chosen[self.model.order].nonzero()[0]
            if len(rows):
                self.view.scrollTo(self.model.index(int(rows[0]), NUMBER))

    def paste(self, text: str) -> None:
        current = self.view.currentIndex()
        self.model.write(
            current.row() if current.isValid() else len(self.model.order),
            current.column(),
            split_cells(text),
        )


make = PointsTab
