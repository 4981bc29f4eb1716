"""The Models page: a table with a row for each model that the user has pinned."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from svmviz.analysis.scoring import model_table
from svmviz.errors import InputError
from svmviz.formats.exports.text_tables import WRITERS
from svmviz.gui.common.widgets import STRETCH, button, column, enable, label, row
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab import Tab
from svmviz.scene.settings import panes

_NOTE = (
    "Pin a model (P), change a setting, and pin again. In Compare, every pane is pinned. "
    "Margin is the width 2/‖w‖, SVs counts the support vectors, and Σξ is the total slack."
)


def pin_models(area: PlotArea) -> None:
    """Pin the model of each pane, and show the table."""
    document = area.document
    if document.view.hides_answer:
        document.messages.refuse("The answer is hidden. Show it (H) to pin the model.")
        return
    pins = []
    try:
        for index in panes.on_show(document.scene, document.view):
            pane = area.panes[index]
            result = pane.result
            if result is None or not pane.current or result.phase != "done":
                raise InputError("The model is still being trained. Pin it in a moment.")
            if result.steps:
                raise InputError("A solver's step is no finished model. Close Steps to pin it.")
            pins.append(model_table.pin_of(result.fit))
    except InputError as error:
        document.messages.refuse(error)
        return
    document.edit("Pin the model", partial(model_table.with_pins, pins=pins))
    document.change_view(tab="models")


class ModelsPage(Tab):
    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self._rows: list[list[str]] = []
        self.pin = button("Pin this model", "Add a row (P)", partial(pin_models, area), "small")
        self.restore = button("Restore", "Use the selected row's settings", self._restore, "small")
        self.remove = button("Remove", "Remove the selected rows", self._remove, "small")
        self.copies = {
            name: button(name, f"Copy the table as {name}", partial(self._copy, name), "small")
            for name in WRITERS
        }
        self.table = QTableWidget()
        self.table.setAccessibleName("Pinned models")
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setTabKeyNavigation(False)
        self.table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.verticalHeader().hide()
        self.table.itemSelectionChanged.connect(self._enable)
        actions = row(self.pin, self.restore, self.remove, STRETCH)
        copying = row(label("Copy as", "muted"), *self.copies.values(), STRETCH)
        note = label(_NOTE, "muted", wrap=True)
        self.shared = label(wrap=True)
        parts = actions, self.shared, self.table, note, copying
        self.setLayout(column(*parts, margins=(12, 8, 12, 8), grow=2))
        self.document.changed.connect(self._follow_scene)

    def enter(self) -> None:
        self._follow_scene()

    def _follow_scene(self) -> None:
        if self.document.view.tab != "models":
            return
        rows = model_table.table(self.document.scene)
        if rows != self._rows:
            self._rows = rows
            self._fill(rows[0], rows[1:])
        self._enable()

    def _fill(self, titles: list[str], rows: list[list[str]]) -> None:
        """The pane is narrow, so titles and lists are broken into lines."""
        rows = self._without_shared_settings(titles, rows)
        self.table.clear()
        self.table.setColumnCount(len(titles))
        self.table.setRowCount(len(rows))
        self.table.setHorizontalHeaderLabels([title.replace(" ", "\n") for title in titles])
        for down, cells in enumerate(rows):
            for across, text in enumerate(cells):
                item = QTableWidgetItem(text.replace(", ", ",\n"))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                self.table.setItem(down, across, item)

    def _without_shared_settings(self, titles: list[str], rows: list[list[str]]) -> list[list[str]]:
        """Those are said once, above the table."""
        place = titles.index("Model") if rows else 0
        shared, names = model_table.shortened([cells[place] for cells in rows])
        self.shared.setText(f"Every row: {shared}")
        self.shared.setVisible(bool(shared))
        named = zip(rows, names, strict=True)
        return [[*cells[:place], name, *cells[place + 1 :]] for cells, name in named]

    def _selected(self) -> list[int]:
        return [index.row() for index in self.table.selectionModel().selectedRows()]

    def _enable(self) -> None:
        enable(self.restore, len(self._selected()) == 1)
        enable(self.remove, bool(self._selected()))
        for each in self.copies.values():
            enable(each, bool(self.document.scene.pins))

    def _restore(self) -> None:
        pin = self.document.scene.pins[self._selected()[0]]
        self.document.edit("Restore the settings", partial(model_table.restored, pin=pin))

    def _remove(self) -> None:
        removal = partial(model_table.without_pins, places=self._selected())
        self.document.edit("Remove pinned models", removal)

    def _copy(self, name: str) -> None:
        QGuiApplication.clipboard().setText(WRITERS[name](self._rows))
        self.document.messages.news(f"Copied the table as {name}.")


def make(area: PlotArea) -> ModelsPage:
    return ModelsPage(area)
