"""The row of tabs under the plot. A tab is built when first opened, and is idle while closed."""

from functools import partial
from importlib import import_module

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from svmviz.gui.common.theme import icon
from svmviz.gui.common.widgets import STRETCH, button, holder, row, set_faded
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab import Tab
from svmviz.scene.view_state import TABS


class TabPane(QStackedWidget):
    opened = Signal()

    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self.setObjectName("drawer")
        self.area = area
        self.tabs: dict[str, Tab] = {}
        self.name: str | None = None  # of the tab on show
        self._last = next(iter(TABS))
        self.buttons = {
            name: button(entry.title, entry.tip, partial(self.toggle, name), "tab")
            for name, entry in TABS.items()
        }
        for each in self.buttons.values():
            each.setCheckable(True)
        self._fold = button(
            "Open or close the drawer",
            "Open or close the drawer",
            lambda: self.toggle(self._last),
            "flat",
            "up",
        )
        self.bar: QWidget = holder(
            row(*self.buttons.values(), STRETCH, self._fold, gap=0, margins=(6, 0, 8, 0))
        )
        self.setMinimumHeight(150)
        self.hide()
        area.answered.connect(self._pass_on)
        area.document.view_changed.connect(self.follow_view)
        area.document.restoring.connect(partial(self._show, None))  # Its tab is to start afresh.

    def toggle(self, name: str) -> None:
        self.open(None if name == self.name else name)

    def toggle_by_key(self, name: str) -> None:
        self.toggle(name)
        if self.name:
            self.tabs[name].take_focus()
        else:
            self.area.active.canvas.setFocus()

    def open(self, name: str | None) -> None:
        self.area.document.change_view(tab=name)

    def follow_view(self) -> None:
        self._show(self.area.document.view.tab)

    def _show(self, name: str | None) -> None:
        if name == self.name:
            return
        before, self.name = self.name, name
        self._check_buttons()
        if before:
            self.tabs[before].leave()
        if name is None:
            self.hide()
            return
        self._last = name
        if name not in self.tabs:
            self.tabs[name] = import_module(f"svmviz.gui.tabs.{name}").make(self.area)
            self.addWidget(self.tabs[name])
        self.show()
        self.setCurrentWidget(self.tabs[name])
        self.tabs[name].enter()
        self._pass_on()
        if before is None:
            self.opened.emit()

    def _check_buttons(self) -> None:
        for name, each in self.buttons.items():
            each.setChecked(name == self.name)
        self._fold.setIcon(icon("down" if self.name else "up"))

    def _pass_on(self) -> None:
        result = self.area.result
        if self.name in self.tabs and result:
            self.tabs[self.name].offer(result)
            set_faded(self, self.area.active.picture.stale)

    def shut_down(self) -> None:
        for tab in self.tabs.values():
            tab.shut_down()
