"""Copying, pasting and deleting points."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from svmviz.formats.exports.point_files import points_table
from svmviz.formats.tables.pasting import split_cells, write_cells
from svmviz.gui.document import NO_IDS
from svmviz.gui.files.actions import Files
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab_pane import TabPane
from svmviz.scene import edits
from svmviz.scene.scene import Scene

_OURS = "application/x-svmviz-points"


class Clipboard:
    def __init__(self, area: PlotArea, tab_pane: TabPane, files: Files) -> None:
        self._area = area
        self._document = area.document
        self._tab_pane = tab_pane
        self._files = files

    def _in_table(self) -> bool:
        tab = self._tab_pane.tabs.get("points")
        return (
            tab is not None
            and tab.isVisible()
            and tab.isAncestorOf(tab.window().focusWidget() or tab.window())
        )

    def copy(self) -> None:
        """As cells for a spreadsheet. The table gives them in its order, with α, f and slack."""
        scene, result = self._document.scene, self._area.result
        rows, fit = scene.points.rows_of(self._document.selection), None
        if self._in_table():
            order = self._tab_pane.tabs["points"].model.order  # type: ignore[attr-defined]
            rows = order[np.isin(order, rows)]
            fit = result.fit if result and self._area.active.current else None
        if len(rows):
            data = QMimeData()
            data.setText(points_table(scene, rows, fit, "\t", header=False))
            data.setData(_OURS, b"")
            QGuiApplication.clipboard().setMimeData(data)

    def cut(self) -> None:
        if len(self._document.selection):
            self.copy()
            self.delete()

    def delete(self) -> None:
        """The selection, or else the point under the pointer."""
        ids, row = self._document.selection, self._area.active.canvas.hovered_row()
        if not len(ids) and row is not None:
            ids = self._document.scene.points.ids[[row]]
        if len(ids):
            self._document.edit("Delete", lambda scene: edits.remove_points(scene, ids))

    def paste(self) -> None:
        data = QGuiApplication.clipboard().mimeData()
        if data is None:
            return
        if self._in_table():
            self._tab_pane.tabs["points"].paste(data.text())  # type: ignore[attr-defined]
        elif data.hasFormat(_OURS):
            self._paste_points(data.text())
        else:
            self.open(data)

    def _paste_points(self, text: str) -> None:
        """Beside their originals, if those are still there, so that both can be seen."""
        before, port = self._document.scene, self._area.active.canvas.port
        cells = split_cells(text)

        def add(scene: Scene) -> Scene:
            scene = write_cells(scene, NO_IDS, 0, cells, self._document.brush)
            xy = scene.xy[len(before.points) :]
            while (before.xy == xy[0]).all(axis=1).any():
                xy = xy + np.maximum(port.grid_step(), 1e-9 * np.abs(xy[0])) * (1, -1)
            return edits.move_points(scene, scene.points.ids[len(before.points) :], xy)

        if self._document.edit("Paste", add):
            self._document.select(self._document.scene.points.ids[len(before.points) :])
            self._area.keep_in_view()

    def open(self, data: QMimeData) -> None:
        """A file or a table from another program, pasted or dropped."""
        paths = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
        if paths:
            self._files.open(Path(paths[0]))
        elif data.hasText():
            self._files.open_text(data.text())
