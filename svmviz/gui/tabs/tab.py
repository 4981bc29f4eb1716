"""What every tab but Model has in common."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from svmviz.analysis.requests import Result
from svmviz.gui.plot_area import PlotArea


class Tab(QFrame):
    """`display` gets the newest result, at most once in `pace` milliseconds."""

    pace = 80

    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self.setObjectName("sheet")
        self.area, self.document = area, area.document
        self.result: Result | None = None
        self._displayed: Result | None = None
        self._rest = QTimer(self, singleShot=True, interval=self.pace)
        self._rest.timeout.connect(self._catch_up)
        area.theme.changed.connect(self.apply_look)

    def offer(self, result: Result) -> None:
        self.result = result
        if not self._rest.isActive():
            self._catch_up()

    def _catch_up(self) -> None:
        if self.result and self.result is not self._displayed:
            self._displayed = self.result
            self.display(self.result)
            self._rest.start()

    def apply_look(self) -> None:
        """The look has changed."""
        self._displayed = None

    def display(self, result: Result) -> None:
        pass

    def take_focus(self) -> None:
        """On its first control, after a shortcut has opened it."""
        controls = (each for each in self.findChildren(QWidget) if each.isVisible())
        first = next((c for c in controls if c.focusPolicy() & Qt.FocusPolicy.TabFocus), None)
        if first:
            first.setFocus()

    def enter(self) -> None:
        pass

    def leave(self) -> None:
        pass

    def shut_down(self) -> None:
        pass
