"""The Data tab."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from svmviz.analysis.requests import Result
from svmviz.analysis.row_results import RowResults, row_results
from svmviz.arrays import Ints
from svmviz.formats.tables.pasting import cells_for
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.widgets import column
from svmviz.gui.panels.data_bar import DataBar
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.data.features import Features
from svmviz.gui.tabs.data.points_model import NUMBER, Index, PointsModel
from svmviz.gui.tabs.data.row_filter import MODEL_FILTERS, RowFilter
from svmviz.gui.tabs.tab import Tab

_ROW_HEIGHT = 24
_COLUMN_WIDTH, _RESULT_WIDTH = 118, 84  # in a wide table, which scrolls sideways
_CELL_PADDING = 7  # pixels of a cell's width that Qt keeps free of text
_ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class _CellDelegate(QStyledItemDelegate):
    def __init__(self, model: PointsModel) -> None:
        super().__init__(model)
        self._model = model

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter ends a cell at once. Qt ends it later, when the next keys may have joined it."""
        is_enter = isinstance(event, QKeyEvent) and event.key() in _ENTER_KEYS
        if is_enter and event.type() == QEvent.Type.KeyPress:
            self.commitData.emit(watched)
            self.closeEditor.emit(watched, QAbstractItemDelegate.EndEditHint.SubmitModelCache)
            return True
        return super().eventFilter(watched, event)

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """A number too wide for its cell is rounded. Qt would cut it off, exponent and all."""
        super().initStyleOption(option, index)
        room = option.rect.width() - _CELL_PADDING
        if not option.text or option.fontMetrics.horizontalAdvance(option.text) <= room:
            return
        for text in self._model.shorter_texts(index):
            if option.fontMetrics.horizontalAdvance(text) <= room:
                option.text = text
                return


class _PointsView(QTableView):
    """Typing works as in a spreadsheet."""

    typed = Signal()  # a cell's editor has closed

    def __init__(self, model: PointsModel) -> None:
        super().__init__()
        self.setModel(model)
        self.setItemDelegate(_CellDelegate(model))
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
        """Tab runs over the cells that can be edited, and then on to the next row."""
        here = self.currentIndex()
        if action != QAbstractItemView.CursorAction.MoveNext or not here.isValid():
            self._tabbed_from = None
            return super().moveCursor(action, keys)
        following = self._model.editable_from(here.column() + 1)
        if following is None:
            self._tabbed_from = self._model.first_editable
            return here.sibling(here.row() + 1, self._tabbed_from)
        if self._tabbed_from is None:
            self._tabbed_from = self._model.editable_from(here.column())
        return here.siblingAtColumn(following)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        ended_by_enter = hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache
        if ended_by_enter and not self._model.refused:
            self._start_next_row()
        self.typed.emit()

    def _start_next_row(self) -> None:
        """Go down a row, and back to the column where typing began. A new point begins at x."""
        here = self.currentIndex()
        blank_row = self._model.rowCount() - 1
        if here.row() + 1 >= blank_row:
            target = self._model.index(blank_row, self._model.first_editable)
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
        self.view = _PointsView(self.model)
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
        view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        view.horizontalHeader().setSortIndicator(NUMBER, Qt.SortOrder.AscendingOrder)
        view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        view.setSortingEnabled(True)
        view.selectionModel().currentRowChanged.connect(self._choose)
        view.typed.connect(self._follow_filter)
        self._sized: object = None  # the headings that the columns' widths were set for
        self._filtered_by: RowResults | None = None
        self.row_filter = RowFilter(self.model)
        self.row_filter.changed.connect(self._refilter)
        self._runner = JobRunner(self)
        self.features = Features(area, self._runner)
        self.data_bar = DataBar(area, self._runner, stacked=True)
        parts = self.data_bar, self.features, self.row_filter, view
        self.setLayout(column(*parts, gap=0, margins=(0, 0, 8, 0), grow=3))
        self.apply_look()
        self.document.changed.connect(self._follow_scene)
        self.document.selected.connect(self._follow_selection)
        self.document.view_changed.connect(self._follow_hiding)
        self._follow_hiding()

    def _follow_hiding(self) -> None:
        """A filter, or an order by α or f, tells as much as the columns do."""
        hidden = self.document.view.hides_answer
        if hidden == self.row_filter.hides_answer:
            return
        self.row_filter.hides_answer = hidden
        if hidden:
            self.features.forget_importance()
            self.model.show_results(None)
            if self.model.filter in MODEL_FILTERS:
                self.model.filter = "all"
            self._refilter()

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
        self.area.want("row_results", row_results)
        self._follow_scene()
        self.model.choose(self.document.selection)

    def leave(self) -> None:
        self._open = False
        self.features.stop()
        self.area.want("row_results", None)

    def _follow_scene(self) -> None:
        if self._open:
            self._keeping_cursor(self.model.follow)
            self._size_columns()
            self.row_filter.refresh()

    def _keeping_cursor(self, change: Callable[[], None]) -> None:
        """Qt forgets the cursor when rows go. It stays with its row, or else on its line."""
        model, here = self.model, self.view.currentIndex()
        line, column, ids = here.row(), here.column(), model.ids
        change()
        if line < 0 or (model.ids is ids and self.view.currentIndex().isValid()):
            return
        its_id = ids[line : line + 1]  # The blank line has none.
        lines = np.flatnonzero(np.isin(model.ids, its_id))
        line = int(lines[0]) if len(lines) else min(line, len(model.ids))
        self._put_cursor(line, min(column, model.columnCount() - 1))

    def _size_columns(self) -> None:
        headings, header = self.model.headings, self.view.horizontalHeader()
        if headings is self._sized:
            return
        self._sized = headings
        with QSignalBlocker(header):
            header.setSortIndicator(*self.model.sorted_by)
        if not self.model.scene.is_wide:
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            return
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setDefaultSectionSize(_COLUMN_WIDTH)
        for heading in ("f", "alpha"):
            header.resizeSection(headings.index(heading), _RESULT_WIDTH)

    def _put_cursor(self, row: int, column: int) -> None:
        self._quiet = True
        self.view.setCurrentIndex(self.model.index(row, column))
        self._quiet = False

    def take_focus(self) -> None:
        """Ready to type a new point. A table is there to be read, from its first row."""
        if not self.view.currentIndex().isValid():
            line = 0 if self.model.scene.is_wide else len(self.model.ids)
            self._put_cursor(line, self.model.first_editable)
        self.view.setFocus()

    def display(self, result: Result) -> None:
        if not self.document.view.hides_answer:
            self.features.display(result)
        if result.fit.scene.numbering is self.model.scene.numbering:
            answer = self.area.active.picture.answer
            self.model.show_results(result.extras.get("row_results") if answer else None)
            self.row_filter.refresh()
            self._follow_filter()

    def _follow_filter(self) -> None:
        """Errors and support vectors change with the model, but not while a cell is typed in."""
        is_typing = self.view.state() == QAbstractItemView.State.EditingState
        is_outdated = self._filtered_by is not self.model.results
        if self.model.filter in MODEL_FILTERS and is_outdated and not is_typing:
            self._refilter()

    def _refilter(self) -> None:
        self._filtered_by = self.model.results
        self._keeping_cursor(self.model.refilter)
        self.row_filter.refresh()

    def _choose(self, current: QModelIndex) -> None:
        if self._quiet or not current.isValid() or not self.view.hasFocus():
            return
        keys, row = QGuiApplication.keyboardModifiers(), current.row()
        self._anchor = self._anchor if keys & Qt.KeyboardModifier.ShiftModifier else row
        ids = self.model.ids[min(row, self._anchor) : max(row, self._anchor) + 1]
        toggling = keys == Qt.KeyboardModifier.ControlModifier and self.view.clicking
        self.model.choose(np.setxor1d(self.model.chosen, ids) if toggling else ids)
        points = self.model.scene.points
        self._own_choice = True
        self.document.select(points.ids[points.rows_of(self.model.chosen)])
        self._own_choice = False

    def chosen_ids(self) -> Ints:
        """Those of the selected rows that the filter leaves, in the table's order."""
        return self.model.ids[np.isin(self.model.ids, self.model.chosen)]

    def _follow_selection(self) -> None:
        if not self._open or self._own_choice:
            return
        self.model.choose(self.document.selection)
        lines = np.flatnonzero(np.isin(self.model.ids, self.model.chosen))
        if len(lines):
            leftmost = max(self.view.columnAt(0), NUMBER)
            self.view.scrollTo(self.model.index(int(lines[0]), leftmost))

    def paste(self, text: str) -> None:
        current = self.view.currentIndex()
        line = current.row() if current.isValid() else len(self.model.ids)
        self.model.write(line, current.column(), cells_for(self.model.scene, text))


make = PointsTab
