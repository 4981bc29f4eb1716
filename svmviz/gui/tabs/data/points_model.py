"""The scene's rows as a table model. Cells are made on demand, so its size costs nothing."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from svmviz.analysis.row_results import RowResults
from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.formats.tables.pasting import write_cells
from svmviz.gui.document import NO_IDS
from svmviz.gui.plot.layers.markers import class_icon
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.data import points_layout as layout
from svmviz.gui.tabs.data.points_layout import Heading
from svmviz.numerals import class_label, show
from svmviz.scene import rows
from svmviz.scene.points import NO_LABEL, Points
from svmviz.scene.scene import Scene

Index: TypeAlias = QModelIndex | QPersistentModelIndex
NUMBER, X, Y, CLASS = range(4)  # the first columns of a scene of two features
_DIGITS, _PRESENTING_DIGITS = 5, 3  # More would not fit a cell. Editing one shows them all.
_DECIMALS = 12  # Beyond these, f is rounding error.
_ROLE = Qt.ItemDataRole
_DISPLAY, _EDIT, _ICON, _ALIGN, _BACKGROUND, _INK = (
    int(role)
    for role in (
        _ROLE.DisplayRole,
        _ROLE.EditRole,
        _ROLE.DecorationRole,
        _ROLE.TextAlignmentRole,
        _ROLE.BackgroundRole,
        _ROLE.ForegroundRole,
    )
)
_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_FIXED = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _FIXED | Qt.ItemFlag.ItemIsEditable


def _row_of(points: Points, point_id: int) -> int | None:
    row = int(points.ids.searchsorted(point_id))
    return row if row < len(points) and points.ids[row] == point_id else None


def _layout_basis(scene: Scene) -> tuple[object, ...]:
    """All that the headings depend on. Comparing it is quick, as edits share its parts."""
    shown = None if scene.is_wide else scene.plane.shown
    roles = scene.choice, scene.name_column, scene.label_name, scene.label_place
    return scene.columns, roles, shown, scene.settings.type, len(scene.classes)


class PointsModel(QAbstractTableModel):
    """Its last row is blank, for typing a new point."""

    restyled = Signal()

    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self._area, self.scene = area, area.document.scene
        self.headings = layout.headings(self.scene)
        self.results: RowResults | None = None
        self.filter = "all"
        self.search = ""
        self._sorting: tuple[Heading, bool] = "number", False
        self.ids = self._arranged()  # of the row on each line
        self.chosen = NO_IDS  # rising. Unlike the document's selection, it may hold rows set aside.
        self.refused = False  # whether the cell that was typed last was turned down

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.ids) + 1

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.headings)

    def editable_from(self, column: int) -> int | None:
        """The first column from that one on that the user can type in."""
        columns = range(max(column, 0), len(self.headings))
        return next((k for k in columns if isinstance(self.headings[k], int)), None)

    @property
    def first_editable(self) -> int:
        return self.editable_from(0) or X

    # Cells

    def _alignment(self, heading: Heading) -> int:
        if isinstance(heading, str):
            return _LEFT if heading == "predicted" else _RIGHT
        has_words = heading == rows.LABEL or self.scene.columns[heading].has_words
        return _LEFT if has_words else _RIGHT

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        if role == _DISPLAY:
            over_pairs = self.results is not None and self.results.over_pairs
            return layout.title(self.scene, self.headings[section], over_pairs)
        return self._alignment(self.headings[section]) if role == _ALIGN else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if isinstance(self.headings[index.column()], int) else _FIXED

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        heading = self.headings[index.column()]
        if role == _ALIGN:
            return self._alignment(heading)
        if role not in (_DISPLAY, _EDIT, _ICON, _BACKGROUND, _INK):
            return None
        if index.row() >= len(self.ids):
            return "new" if role == _DISPLAY and heading == "number" else None
        point_id, look = int(self.ids[index.row()]), self._area.theme.tab_look
        if role == _BACKGROUND:
            place = self.chosen.searchsorted(point_id)
            is_chosen = place < len(self.chosen) and self.chosen[place] == point_id
            return QColor(look.wash) if is_chosen else None
        points = self.scene.points
        row = _row_of(points, point_id)
        if role == _INK:
            return QColor(look.muted) if row is None else None
        if row is None:
            points = self.scene.set_aside
            row = int(points.ids.searchsorted(point_id))
        if heading == rows.LABEL:
            return self._class_cell(self.scene, int(points.labels[row]), role)
        if heading == "predicted":
            return self._predicted_cell(point_id, role)
        if role == _ICON:
            return None
        if heading == "number":
            return self._number_cell(points, row)
        if isinstance(heading, int):
            return self._value_cell(heading, float(points.features[row, heading]), role)
        return self._result_cell(heading, point_id, self._digits)

    def shorter_texts(self, index: Index) -> Iterator[str]:
        """A cell's number with fewer and fewer digits. Other cells have no shorter text."""
        heading = self.headings[index.column()]
        if isinstance(heading, str) and heading in ("alpha", "f", "slack"):
            for digits in range(self._digits - 1, 0, -1):
                yield self._result_cell(heading, int(self.ids[index.row()]), digits)

    @property
    def _digits(self) -> int:
        return _DIGITS if self._area.theme.look.scale == 1 else _PRESENTING_DIGITS

    def _number_cell(self, points: Points, row: int) -> str:
        number = points.numbers[row]
        if points is self.scene.set_aside:
            return f"{number} (skipped)"
        return f"{number} (test)" if points.test[row] else str(number)

    def _class_cell(self, scene: Scene, key: int, role: int) -> Any:
        if key == NO_LABEL:
            return None
        if role == _ICON:
            return class_icon(key)
        name = scene.category(key).name
        return name if role == _EDIT else class_label(name)

    def _predicted_cell(self, point_id: int, role: int) -> Any:
        results = self.results
        if results is None or results.predicted is None:
            return None
        row = _row_of(results.scene.points, point_id)
        if row is None:
            return None
        key = results.scene.classes[results.predicted[row]].key
        return self._class_cell(results.scene, key, role)

    def _value_cell(self, place: int, value: float, role: int) -> str:
        column = self.scene.columns[place]
        if role == _EDIT or place == self.scene.name_column:
            return column.written(value)
        return column.show(value, self._digits)

    def _result_cell(self, heading: str, point_id: int, digits: int) -> str:
        row = None if self.results is None else _row_of(self.results.scene.points, point_id)
        value = np.nan if row is None else getattr(self.results, heading)[row]
        if np.isnan(value):
            return ""
        return show(round(value, _DECIMALS) if heading == "f" else value, digits)

    # Editing

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        text = str(value)
        clears_nothing = rows.is_plain(self.scene) or index.row() >= len(self.ids)
        if clears_nothing and not text.strip():
            self.refused = False
            return False
        self.refused = not self.write(index.row(), index.column(), [[text]])
        return not self.refused

    def write(self, first: int, column: int, cells: list[list[str]]) -> bool:
        """Fill the editable cells from that line and column on."""
        document = self._area.document
        ids = self.ids[first : first + len(cells)]
        column = self.first_editable if column <= NUMBER else column
        fields = [heading for heading in self.headings[:column] if isinstance(heading, int)]

        def edit(scene: Scene) -> Scene:
            if isinstance(self.headings[column], str):
                raise InputError("This column comes from the model, so it cannot be changed.")
            return write_cells(scene, ids, len(fields), cells, document.brush)

        before = document.scene
        done = document.edit("Type points", edit)
        if done and self._area.active.canvas.fitted:
            document.show_region(None)  # Until the user pans or zooms, the points fill the plot.
        elif done:
            self._area.keep_in_view(before)
        return done

    # Which rows are shown, and in what order

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = self.headings[column], order == Qt.SortOrder.DescendingOrder
        self._show(self._arranged())

    def _arranged(self) -> Ints:
        scene, (heading, falling) = self.scene, self._sorting
        wanted = layout.passes_filter(scene, self.filter, self.results)
        if self.search:
            wanted &= layout.matches(scene, self.search)
        keys = layout.sort_keys(scene, heading, self.results)[wanted]
        return layout.all_ids(scene)[wanted][np.argsort(-keys if falling else keys, kind="stable")]

    def refilter(self) -> None:
        self._show(self._arranged())

    def _show(self, ids: Ints) -> None:
        """A reset closes a cell that is being typed in, so it is kept for when rows go."""
        before, after = len(self.ids), len(ids)
        if before == after:
            self.ids = ids
        elif before < after and np.array_equal(ids[:before], self.ids):
            self.beginInsertRows(QModelIndex(), before + 1, after)
            self.ids = ids
            self.endInsertRows()
        else:
            self.beginResetModel()
            self.ids = ids
            self.endResetModel()
        self.restyled.emit()  # dataChanged would also overwrite what is being typed in a cell.

    def show_results(self, results: RowResults | None) -> None:
        self.results = results
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.headings) - 1)
        self.restyled.emit()

    def follow(self) -> None:
        """Rows keep their places through edits, so that typing does not chase them around."""
        old, new = self.scene, self._area.document.scene
        is_other_data = old.numbering is not new.numbering
        headings = self.headings
        if _layout_basis(old) != _layout_basis(new):
            headings = layout.headings(new)
        if not is_other_data and headings[:-1] == self.headings:
            self._append_column(headings)
        if is_other_data or headings != self.headings:
            self._start_anew(new, headings, is_other_data)
            return
        self.scene = new
        if old.points.ids is new.points.ids and old.set_aside.ids is new.set_aside.ids:
            self.restyled.emit()
            return
        before, now = layout.all_ids(old), layout.all_ids(new)
        arrived = np.sort(now[~np.isin(now, before)])
        if len(arrived) and arrived[0] < old.next_id:  # Undo has brought them back.
            self.refilter()
        else:
            self._show(np.concatenate([self.ids[np.isin(self.ids, now)], arrived]))

    def _append_column(self, headings: list[Heading]) -> None:
        """Typing a third class adds one, and a reset would take the keyboard from the table."""
        self.beginInsertColumns(QModelIndex(), len(self.headings), len(self.headings))
        self.headings = headings
        self.endInsertColumns()

    def _start_anew(self, scene: Scene, headings: list[Heading], is_other_data: bool) -> None:
        self.beginResetModel()
        self.scene, self.headings = scene, headings
        if is_other_data:
            self.results, self.chosen = None, NO_IDS
            self.filter, self.search = "all", ""
        if self._sorting[0] not in headings:
            self._sorting = "number", False
        self.ids = self._arranged()
        self.endResetModel()

    @property
    def sorted_by(self) -> tuple[int, Qt.SortOrder]:
        heading, falling = self._sorting
        order = Qt.SortOrder.DescendingOrder if falling else Qt.SortOrder.AscendingOrder
        return self.headings.index(heading), order

    def choose(self, ids: Ints) -> None:
        self.chosen = np.sort(ids)
        self.restyled.emit()
