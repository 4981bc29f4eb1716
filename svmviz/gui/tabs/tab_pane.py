"""The row of tabs under the plot. A tab is built when first opened, and is idle while closed."""

from functools import partial
from importlib import import_module

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from svmviz.gui.common.theme import icon
from svmviz.gui.common.widgets import STRETCH, button, holder, row, set_faded
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab import Tab

# Each tab's title and tip, by the name of its module.
TABS = {
    "points": ("Points", "Type exact coordinates, and see each point's α, f and slack"),
    "steps": ("Solver steps", "Follow SMO one pair at a time"),
    "worked": ("Worked solution", "The whole calculation, as in a textbook"),
    "scores": ("Train and test", "Scores, the confusion matrix and the ROC curve"),
    "tune": ("Tune", "Search C and γ by cross-validation"),
}


class TabPane(QStackedWidget):
    opened = Signal()

    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self.setObjectName("drawer")
        self.area = area
        self.tabs: dict[str, Tab] = {}
        self.name: str | None = None
        self._last = "points"
        self.buttons = {
            name: button(title, tip, partial(self.toggle, name), "tab")
            for name, (title, tip) in TABS.items()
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

    def toggle(self, name: str) -> None:
        self.open(None if name == self.name else name)

    def toggle_by_key(self, name: str) -> None:
        self.toggle(name)
        if self.name:
            self.tabs[name].take_focus()
        else:
            self.area.active.canvas.setFocus()

    def open(self, name: str | None) -> None:
        if name != self.name:
            if self.name:
                self.tabs[self.name].leave()
            self.name, self._last = name, name or self._last
            if name and name not in self.tabs:
                self.tabs[name] = import_module(f"svmviz.gui.tabs.{name}").make(self.area)
                self.addWidget(self.tabs[name])
            self.area.number_points(name in ("points", "steps", "worked"))
            was_hidden = self.isHidden()
            self.setVisible(name is not None)
            if name:
                self.setCurrentWidget(self.tabs[name])
                self.tabs[name].enter()
                self._pass_on()
                if was_hidden:
                    self.opened.emit()
        for key, each in self.buttons.items():
            each.setChecked(key == name)
        self._fold.setIcon(icon("down" if name else "up"))

    def _pass_on(self) -> None:
        if self.name and (result := self.area.result):
            self.tabs[self.name].offer(result)
            set_faded(self, self.area.active.picture.stale)

    def shut_down(self) -> None:
        for tab in self.tabs.values():
            tab.shut_down()
