"""The pane of tabs beside the plot. A tab is built when first opened, and is idle while closed."""

from functools import partial
from importlib import import_module

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea, QStackedWidget, QWidget

from svmviz.gui.common.widgets import (
    STRETCH,
    Segments,
    button,
    column,
    holder,
    row,
    rule,
    set_faded,
)
from svmviz.gui.hidden_answer import hidden_line, hidden_page
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab import Tab
from svmviz.scene.view_state import MAIN_TABS, TABS


def _scrolling(page: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page)
    return area


def _main_tab_of(name: str | None) -> str | None:
    return TABS[name].under or name if name else None


def _pages_of(main_tab: str) -> dict[str, tuple[str, str]]:
    """The title and tip of each page, starting with the tab's own."""
    entries = TABS.items()
    return {name: (e.title, e.tip) for name, e in entries if _main_tab_of(name) == main_tab}


class TabPane(QFrame):
    """The Model tab shows whenever no other is open, so its name is None."""

    switched = Signal()

    def __init__(self, area: PlotArea, model_page: QWidget) -> None:
        super().__init__()
        self.setObjectName("sheet")
        self.area = area
        self.tabs: dict[str, Tab] = {}
        self.name: str | None = None  # of the tab on show
        self.buttons: dict[str | None, QPushButton] = {
            None: button(
                "Model", "The model's settings and result", partial(self.open, None), "tab"
            ),
        }
        for name, entry in MAIN_TABS.items():
            self.buttons[name] = button(entry.title, entry.tip, partial(self.toggle, name), "tab")
        for each in self.buttons.values():
            each.setCheckable(True)
            each.clicked.connect(self._check_buttons)
        self._pages: dict[str | None, QScrollArea] = {None: _scrolling(model_page)}
        self._stack = QStackedWidget()
        self._stack.addWidget(self._pages[None])
        self._cover = hidden_page(area.document)
        self._stack.addWidget(self._cover)
        self._hidden_line = hidden_line(area.document, "The answer is hidden.")
        self._hidden_line.setContentsMargins(12, 6, 12, 2)
        bar = holder(row(*self.buttons.values(), gap=0, margins=(6, 0, 6, 0)), "tabs")
        self.page_choices = {
            name: Segments(_pages_of(name)) for name in MAIN_TABS if len(_pages_of(name)) > 1
        }
        for choice in self.page_choices.values():
            choice.chosen.connect(self.open)
        self._page_bar = holder(row(*self.page_choices.values(), STRETCH, margins=(12, 8, 12, 0)))
        parts = bar, rule(), self._page_bar, self._hidden_line, self._stack
        self.setLayout(column(*parts, gap=0, grow=4))
        self._check_buttons()
        area.answered.connect(self._pass_on)
        area.document.view_changed.connect(self.follow_view)
        area.document.restoring.connect(partial(self._show, None))  # Its tab is to start afresh.

    def toggle(self, name: str) -> None:
        self.open(None if name == self.name else name)

    def toggle_by_key(self, name: str) -> None:
        self.toggle(name)
        if self.name:
            self.tabs[self.name].take_focus()
        else:
            self.area.active.canvas.setFocus()

    def open(self, name: str | None) -> None:
        self.area.document.change_view(tab=name)

    def follow_view(self) -> None:
        self._show(self.area.document.view.tab)
        self._raise_page()

    def _raise_page(self) -> None:
        """A tab goes on under the cover, so that showing the answer finds it as it was left."""
        view = self.area.document.view
        self._stack.setCurrentWidget(self._cover if view.hides_tab else self._pages[self.name])
        self._hidden_line.setVisible(view.hides_answer and bool(self.name) and not view.hides_tab)

    def _show(self, name: str | None) -> None:
        if name == self.name:
            return
        before, self.name = self.name, name
        self._check_buttons()
        if before:
            self.tabs[before].leave()
        if name and name not in self.tabs:
            self.tabs[name] = import_module(f"svmviz.gui.tabs.{TABS[name].module}").make(self.area)
            self._pages[name] = _scrolling(self.tabs[name])
            self._stack.addWidget(self._pages[name])
        self._raise_page()
        self.switched.emit()
        if name:
            self.tabs[name].enter()
            self._pass_on()

    def _check_buttons(self) -> None:
        main_tab = _main_tab_of(self.name)
        for name, each in self.buttons.items():
            each.setChecked(name == main_tab)
        self._page_bar.setVisible(main_tab in self.page_choices)
        for name, choice in self.page_choices.items():
            choice.setVisible(name == main_tab)
            if self.name and name == main_tab:
                choice.display(self.name)

    def _pass_on(self) -> None:
        result = self.area.result
        if self.name in self.tabs and result:
            self.tabs[self.name].offer(result)
            set_faded(self.tabs[self.name], self.area.active.picture.stale)

    def shut_down(self) -> None:
        for tab in self.tabs.values():
            tab.shut_down()
