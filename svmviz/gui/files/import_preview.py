"""A table's first rows, under each column's type and role, which a click changes."""

from functools import partial
from typing import Any, get_args

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QMenu, QTableView

from svmviz.formats.tables.choosing.roles import Role, Roles
from svmviz.formats.tables.columns.typed import TypedTable
from svmviz.formats.tables.records import Kind
from svmviz.gui.common.theme import Look

TYPE_ROW, ROLE_ROW = 0, 1
_HEADINGS = ("Type", "Role")
_SHOWN_ROWS = 30
_SHOWN_CHARACTERS = 60
_COLUMN_WIDTH, _ROW_HEIGHT = 112, 22
_NO_PARENT = QModelIndex()
Index = QModelIndex | QPersistentModelIndex


class _PreviewModel(QAbstractTableModel):
    """Qt asks only for the cells in view, so the number of columns costs nothing."""

    def __init__(self, table: TypedTable, look: Look) -> None:
        super().__init__()
        self.table, self.roles, self._look = table, Roles(), look

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return len(_HEADINGS) + min(len(self.table.lines), _SHOWN_ROWS)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.table.name(section)
        if section < len(_HEADINGS):
            return _HEADINGS[section]
        return str(self.table.lines[section - len(_HEADINGS)])

    def _text(self, row: int, place: int) -> str:
        column = self.table.columns[place]
        if row == TYPE_ROW:
            return f"{column.kind.capitalize()} ▾"
        if row == ROLE_ROW:
            return f"{self.roles.role_of(place).capitalize()} ▾"
        return " ".join(column.cell(row - len(_HEADINGS))[:_SHOWN_CHARACTERS].split())

    def data(self, index: Index, role: int = 0) -> Any:
        look, use = self._look, self.roles.role_of(index.column())
        if role == Qt.ItemDataRole.DisplayRole:
            return self._text(index.row(), index.column())
        if role == Qt.ItemDataRole.BackgroundRole:
            return QColor(look.wash if use in ("label", "target") else look.card)
        if role == Qt.ItemDataRole.ForegroundRole:
            if use in ("unused", "row name"):
                return QColor(look.muted)
            if index.row() < len(_HEADINGS):
                return QColor(look.accent)
        return None


class ImportPreview(QTableView):
    kind_chosen = Signal(list, str)  # the columns' places, and their new type
    role_chosen = Signal(list, str)

    def __init__(self, table: TypedTable, look: Look) -> None:
        super().__init__()
        self._model = _PreviewModel(table, look)
        self._model.setParent(self)
        self.setModel(self._model)
        self.setAccessibleName("Each column's type, role and first rows")
        self.setTabKeyNavigation(False)
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setDefaultSectionSize(_COLUMN_WIDTH)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._selected_before_click: list[int] = []
        header.sectionClicked.connect(self._remember_selection)
        header.sectionEntered.connect(self._remember_selection)
        self.clicked.connect(self._offer)

    def display(self, table: TypedTable, roles: Roles) -> None:
        model = self._model
        if table is model.table:
            model.roles = roles
            self.viewport().update()
            return
        model.beginResetModel()
        model.table, model.roles = table, roles
        model.endResetModel()
        self._selected_before_click = []

    def _remember_selection(self) -> None:
        """Columns selected by their headings change together, but a click ends the selection."""
        self._selected_before_click = [
            place
            for block in self.selectionModel().selection()  # type: ignore[attr-defined]
            for place in range(block.left(), block.right() + 1)
        ]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._offer(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _offer(self, index: QModelIndex) -> None:
        selected, self._selected_before_click = self._selected_before_click, []
        if index.row() not in (TYPE_ROW, ROLE_ROW):
            return
        places = selected if index.column() in selected else [index.column()]
        is_type = index.row() == TYPE_ROW
        chosen = self.kind_chosen if is_type else self.role_chosen
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name in get_args(Kind if is_type else Role):
            menu.addAction(name.capitalize(), partial(chosen.emit, places, name))
        menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))
