"""The menus on the line of controls, which stand in for the panels that are out of sight."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from svmviz.gui.common.widgets import button, elided, literal, menu_text
from svmviz.gui.menus import EQUAL_AXES, QUERY_ACTIONS, Menus, MenuTargets
from svmviz.gui.panels.model.panel import ModelPanel
from svmviz.gui.panels.model.result_panel import ResultPanel
from svmviz.gui.panels.pane_menu import PaneMenu
from svmviz.gui.plot.tools import TOOLS
from svmviz.numerals import class_label
from svmviz.scene.view_state import OVERLAYS
from svmviz.svm.multiclass import SCHEMES

_LONGEST_TITLE = 130  # pixels


def _menu_button(text: str, tip: str, fill: Callable[[QMenu], None]) -> QPushButton:
    """Its menu is filled each time that it opens, and so is never out of date."""
    made = button(text, tip, role="menu")
    menu = QMenu(made)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(partial(fill, menu))
    made.setMenu(menu)
    return made


def _add_tick(menu: QMenu, text: str, ticked: bool, act: Callable[[], object]) -> None:
    action = menu.addAction(literal(text))
    action.setCheckable(True)
    action.setChecked(ticked)
    action.triggered.connect(lambda: act())


class LineMenus:
    """Each entry works a control or a menu action that the window has anyway."""

    def __init__(
        self, menus: Menus, targets: MenuTargets, model: ModelPanel, result: ResultPanel
    ) -> None:
        self._menus, self._targets = menus, targets
        self._model, self._result = model, result
        self._area, self._document = targets.area, targets.area.document
        self.dataset = button("Dataset", "Choose a dataset", targets.open_gallery, "menu")
        self.tool = _menu_button("Tool", "Choose a tool, or the class that it adds", self._tools)
        self.overlays = _menu_button("Overlays", "Choose what is drawn", self._overlays)
        self.more = _menu_button("More", "Views, tabs, panes and other settings", self._more)
        self.leave = button("Leave", "Leave Present (Esc)", targets.toggle_presenting)
        self._panes = PaneMenu(self._area, self.more)
        self._document.settled.connect(self._name_buttons)
        self._area.rearranged.connect(self._name_buttons)
        self.set_presenting(False)

    def set_presenting(self, on: bool) -> None:
        self._presenting = on
        for control in (self.dataset, self.tool, self.leave):
            control.setVisible(on)
        self._name_buttons()

    def _name_buttons(self) -> None:
        if self._presenting:
            title = elided(self._document.scene.title, self.dataset.font(), _LONGEST_TITLE)
            self.dataset.setText(menu_text(literal(title)))
            self.tool.setText(menu_text(self._area.tool))

    def _tools(self, menu: QMenu) -> None:
        document, chips = self._document, self._targets.chips
        self._menus.lend(menu, *TOOLS)
        if not document.scene.settings.regresses:
            menu.addSeparator()
            for each in document.scene.classes:
                text = f"Class {class_label(each.name)}"
                _add_tick(menu, text, each.key == document.brush, partial(chips.choose, each.key))
            self._menus.lend(menu, "Add a class")
        menu.addSeparator()
        self._menus.lend(menu, *QUERY_ACTIONS)
        menu.addSeparator()
        self._menus.lend(menu, "Undo", "Redo", "Clear the plot")

    def _overlays(self, menu: QMenu) -> None:
        self._menus.lend(menu, *OVERLAYS.values())
        menu.addSeparator()
        self._menus.lend(menu, EQUAL_AXES, "Fit to data")

    def _more(self, menu: QMenu) -> None:
        if self._presenting:
            self._menus.lend(menu, *self._area.modes)
            menu.addMenu(self._menus.tabs)
            menu.addMenu(self._targets.lessons.menu)
        if self._area.mode == "Compare":
            menu.addMenu(self._panes)
        menu.addSeparator()
        for box in (self._model.hard, self._model.standardize):
            if not box.isHidden():
                _add_tick(menu, box.text(), box.isChecked(), box.click)
        if "gamma" in self._document.shown.settings.parameters:
            menu.addAction("Auto γ", self._model.auto.click)
        if not self._model.scheme_row.isHidden():
            menu.addSection("Many classes")
            for name, scheme in SCHEMES.items():
                ticked = name == self._document.shown.settings.multiclass
                _add_tick(menu, scheme.title, ticked, partial(self._model.choose_scheme, name))
        if self._result.pairs:
            menu.addSection("Show")
        for pair, text in self._result.pairs.items():
            ticked = pair == self._document.view.pair
            _add_tick(menu, text, ticked, partial(self._area.focus_pair, pair))
