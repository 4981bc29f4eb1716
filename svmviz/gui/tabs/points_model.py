"""The scene's points as a table model. Cells are made on demand, so its size costs nothing."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from svmviz.arrays import Floats, Ints
from svmviz.formats.tables.pasting import write_cells
from svmviz.gui.plot.markers import class_icon
from svmviz.gui.plot_area import PlotArea
from svmviz.numerals import class_label, exact, show

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

Index: TypeAlias = QModelIndex | QPersistentModelIndex
NUMBER, X, Y, CLASS, ALPHA, VALUE, SLACK = range(7)
_DIGITS, _PRESENTING_DIGITS = 5, 3  # More would not fit a cell. Editing one shows them all.
_ROLE = Qt.ItemDataRole
_DISPLAY, _EDIT, _ICON, _ALIGN, _BACKGROUND = (
    int(role)
    for role in (
        _ROLE.DisplayRole,
        _ROLE.EditRole,
        _ROLE.DecorationRole,
        _ROLE.TextAlignmentRole,
        _ROLE.BackgroundRole,
    )
)
_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable


def model_values_of(fit: "Fit") -> Floats | None:
    """α, f and slack, a row each."""
    if fit.predictor is None or not fit.drawable:
        return None
    if fit.machine is None:
        nothing = np.full(len(fit.values), np.nan)
        return np.array([nothing, fit.values, nothing])
    return np.array([fit.alphas, fit.values, fit.slacks])


class PointsModel(QAbstractTableModel):
    """Its last row is blank, for typing a new point."""

    restyled = Signal()

    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self._area, self.scene = area, area.document.scene
        self.order: Ints = np.arange(len(self.scene.points))  # the scene's row in each of ours
        self.chosen = np.zeros(len(self.order), bool)
        self.model_values: Floats | None = None
        self._sorting = NUMBER, False
        self._pairless = False
        self.refused = False  # whether the cell that was typed last was turned down

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.order) + 1

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 7

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY and orientation == Qt.Orientation.Horizontal:
            x, y = self.scene.axes
            alpha = "α − α*" if self.scene.settings.regresses else "α"
            if not self.scene.settings.is_svm:
                alpha = "This model has no α"
            elif self._pairless:
                alpha += ": show a pair"
            return ("Point", x or "x", y or "y", "Class", alpha, "f(x)", "Slack")[section]
        return (_LEFT if section == CLASS else _RIGHT) if role == _ALIGN else None

    def ask_for_pair(self, pairless: bool) -> None:
        """With more than two classes, each pair's machine has its own α."""
        if pairless != self._pairless:
            self._pairless = pairless
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, ALPHA, ALPHA)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if X <= index.column() <= CLASS else _FIXED

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _ALIGN:
            return None if index.column() == CLASS else _RIGHT
        if role not in (_DISPLAY, _EDIT, _ICON, _BACKGROUND):
            return None
        column, points = index.column(), self.scene.points
        if index.row() >= len(self.order):
            return "new" if role == _DISPLAY and column == NUMBER else None
        row = self.order[index.row()]
        if role == _BACKGROUND:
            return QColor(self._area.theme.tab_look.wash) if self.chosen[row] else None
        if role == _ICON:
            return class_icon(int(points.labels[row])) if column == CLASS else None
        if column == NUMBER:
            return f"{row + 1}{' (test)' * int(points.test[row])}"
        if column == CLASS:
            name = self.scene.category(points.labels[row]).name
            return name if role == _EDIT else class_label(name)
        digits = _DIGITS if self._area.theme.look.scale == 1 else _PRESENTING_DIGITS
        if column < CLASS:
            return (
                exact(self.scene.xy[row, column - X])
                if role == _EDIT
                else show(self.scene.xy[row, column - X], digits)
            )
        value = np.nan if self.model_values is None else self.model_values[column - ALPHA, row]
        return (
            "" if np.isnan(value) else show(round(value, 12) if column == VALUE else value, digits)
        )

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        text = str(value)
        if not text.strip():
            self.refused = False
            return False
        self.refused = not self.write(index.row(), index.column(), [[text]])
        return not self.refused

    def write(self, first: int, column: int, cells: list[list[str]]) -> bool:
        document = self._area.document
        ids = self.scene.points.ids[self.order[first : first + len(cells)]]
        done = document.edit(
            "Type points",
            lambda scene: write_cells(scene, ids, max(column - X, 0), cells, document.brush),
        )
        if done:
            self._area.keep_in_view()
        return done

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = column, order == Qt.SortOrder.DescendingOrder
        self._arrange()
        self.repaint()

    def _arrange(self) -> None:
        (column, falling), count = self._sorting, len(self.scene.points)
        keys: Any = np.arange(count)
        if column > CLASS and self.model_values is not None:
            keys = self.model_values[column - ALPHA]
        elif X <= column <= CLASS:
            keys = self.scene.places if column == CLASS else self.scene.xy[:, column - X]
        self.order = np.argsort(-keys if falling else keys, kind="stable")

    def follow(self) -> None:
        """Rows keep their places through edits, so that typing does not chase them around."""
        old, new = self.scene, self._area.document.scene
        before, after = len(old.points), len(new.points)
        grown = (
            after >= before
            and old.numbering is new.numbering
            and (
                old.points.ids is new.points.ids
                or np.array_equal(new.points.ids[:before], old.points.ids)
            )
        )
        if not grown:
            self.beginResetModel()
        elif after > before:
            self.beginInsertRows(QModelIndex(), before + 1, after)
        self.scene = new
        if not grown or after > before:
            self.model_values, self.chosen = None, np.zeros(after, bool)
        if not grown:
            self._arrange()
            self.endResetModel()
        elif after > before:
            self.order = np.concatenate([self.order, np.arange(before, after)])
            self.endInsertRows()
        if (old.axes, old.settings.type) != (new.axes, new.settings.type):
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, SLACK)

    def repaint(self) -> None:
        self.chosen[:] = False
        self.chosen[self.scene.points.rows_of(self._area.document.selection)] = True
        self.restyled.emit()  # dataChanged would also overwrite what is being typed in a cell.
