"""A table's columns, each with a check box and a bar for how much it matters."""

from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from svmviz.gui.common.theme import Look, faded

_Index = QModelIndex | QPersistentModelIndex
_SHARE = Qt.ItemDataRole.UserRole
_NAME_WIDTH = 0.5  # of the list's, beside the bars
_BAR_HEIGHT = 0.55  # of a line's


class FeatureModel(QAbstractListModel):
    toggled = Signal(int, bool)  # a column, and whether it is wanted

    def __init__(self) -> None:
        super().__init__()
        self.order: list[int] = []  # the columns, from the top down
        self.names: tuple[str, ...] = ()
        self.checked: frozenset[int] = frozenset()
        self.shares: dict[int, float] = {}  # of the largest importance

    def offer(self, order: list[int], names: tuple[str, ...]) -> None:
        self.beginResetModel()
        self.order, self.names = order, names
        self.endResetModel()

    def redraw(self) -> None:
        self.dataChanged.emit(self.index(0), self.index(len(self.order) - 1))

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.order)

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        column = self.order[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return self.names[column]
        if role == Qt.ItemDataRole.CheckStateRole:
            return Qt.CheckState.Checked if column in self.checked else Qt.CheckState.Unchecked
        if role == _SHARE:
            return self.shares.get(column, 0.0)
        return None

    def setData(self, index: _Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        self.toggled.emit(self.order[index.row()], Qt.CheckState(value) == Qt.CheckState.Checked)
        return True


class _Bars(QStyledItemDelegate):
    colour = QColor()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        line = QRectF(option.rect)
        named = QStyleOptionViewItem(option)
        named.rect.setWidth(round(_NAME_WIDTH * line.width()))
        super().paint(painter, named, index)
        length = index.data(_SHARE) * (line.width() - named.rect.width())
        bar = QRectF(named.rect.right(), 0, length, _BAR_HEIGHT * line.height())
        bar.moveTop(line.center().y() - bar.height() / 2)
        painter.fillRect(bar, self.colour)


class FeatureList(QListView):
    def __init__(self, model: FeatureModel) -> None:
        super().__init__()
        self._bars = _Bars(self)
        self.setModel(model)
        self.setItemDelegate(self._bars)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setObjectName("features")
        self.setAccessibleName("Features")

    def apply_look(self, look: Look) -> None:
        self._bars.colour = faded(look.accent, 0.55)
        self.viewport().update()
