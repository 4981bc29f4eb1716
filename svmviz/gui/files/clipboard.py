"""Copying, pasting and deleting points."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.formats.exports.point_files import points_table
from svmviz.formats.tables.pasting import cells_for, write_cells
from svmviz.gui.document import NO_IDS
from svmviz.gui.files.actions import Files
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab_pane import TabPane
from svmviz.scene import edits, rows
from svmviz.scene.scene import Scene

if TYPE_CHECKING:
    from svmviz.gui.tabs.data.points import PointsTab

_OURS = "application/x-svmviz-points"


def _signature(scene: Scene) -> bytes:
    """Rows can be pasted among scenes that have the same. Any x and y stand for any other."""
    if rows.is_plain(scene):
        return b"x and y"
    names = [rows.field_name(scene, field) for field in rows.copied_fields(scene)]
    return repr(names).encode()


class Clipboard:
    def __init__(self, area: PlotArea, tab_pane: TabPane, files: Files) -> None:
        self._area = area
        self._document = area.document
        self._tab_pane = tab_pane
        self._files = files

    def _table(self) -> "PointsTab | None":
        """The Data tab, if its rows have the focus."""
        tab = self._tab_pane.tabs.get("points")
        if tab is None or not tab.isVisible():
            return None
        table = cast("PointsTab", tab)
        focus = tab.window().focusWidget()
        return table if focus is table.view or table.view.isAncestorOf(focus or tab) else None

    def _chosen(self) -> Ints:
        """The table also has the rows that are set aside, and an order of its own."""
        table = self._table()
        return table.chosen_ids() if table else self._document.selection

    def copy(self) -> None:
        """As cells for a spreadsheet. The table gives them in its order, with α, f and slack."""
        scene, result, ids = self._document.scene, self._area.active.picture.answer, self._chosen()
        if not len(ids):
            return
        has_results = self._table() and self._area.active.current
        fit = result.fit if result and has_results else None
        data = QMimeData()
        data.setText(points_table(scene, ids, rows.copied_fields(scene), fit, "\t", header=False))
        data.setData(_OURS, _signature(scene))
        QGuiApplication.clipboard().setMimeData(data)

    def cut(self) -> None:
        if len(self._chosen()):
            self.copy()
            self.delete()

    def delete(self) -> None:
        """The selection, or else the point under the pointer."""
        canvas = self._area.active.canvas
        ids, row, query = self._chosen(), canvas.hovered_row(), canvas.query_at(canvas.pointer)
        if not len(ids) and query is not None:
            canvas.finish_drag()
            canvas.remove_query(query)
        elif not len(ids) and row is not None:
            ids = canvas.picture.placed.points.ids[[row]]
        if len(ids):
            self._document.edit("Delete", lambda scene: edits.remove_points(scene, ids))

    def paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData()
        if data is None:
            return
        table, is_ours = self._table(), data.hasFormat(_OURS)
        if is_ours and data.data(_OURS).data() != _signature(self._document.scene):
            error = InputError("The copied rows have other columns than this data has.")
            self._document.messages.refuse(error)
        elif table:
            table.paste(data.text())
        elif is_ours:
            self._paste_points(data.text())
        else:
            self.open(data)

    def _paste_points(self, text: str) -> None:
        before = self._document.scene

        def add(scene: Scene) -> Scene:
            scene = write_cells(scene, NO_IDS, 0, cells_for(scene, text), self._document.brush)
            return self._beside_originals(before, scene) if rows.is_plain(scene) else scene

        if self._document.edit("Paste", add):
            self._document.select(self._document.scene.points.ids[len(before.points) :])
            self._area.keep_in_view(before)

    def _beside_originals(self, before: Scene, scene: Scene) -> Scene:
        """So that both can be seen. A table's rows are observations, and are never shifted."""
        step = self._area.active.canvas.port.grid_step()
        xy = scene.xy[len(before.points) :]
        while (before.xy == xy[0]).all(axis=1).any():
            xy = xy + np.maximum(step, 1e-9 * np.abs(xy[0])) * (1, -1)
        return edits.move_points(scene, scene.points.ids[len(before.points) :], xy)

    def open(self, data: QMimeData) -> None:
        """A file or a table from another program, pasted or dropped."""
        paths = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
        if paths:
            self._files.open(Path(paths[0]))
        elif data.hasText():
            self._files.open_text(data.text())
