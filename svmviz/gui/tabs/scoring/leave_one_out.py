"""The line about leave-one-out in the Scores tab."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from svmviz.gui.common.widgets import column, described, label
from svmviz.gui.plot.idle.job import IdleJob
from svmviz.gui.plot.idle.validator import is_solved, scores_alike
from svmviz.gui.plot_area import PlotArea
from svmviz.scene.scene import Scene

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

PENDING = "Leave-one-out: working it out…"
_MEANING = "Each training point is left out in turn, and predicted by a model of all the others"


def _describe(fit: "Fit") -> str:
    from svmviz.analysis.sensitivity.support_bound import describe_leave_one_out

    return describe_leave_one_out(fit)


class LeaveOneOutLine(QWidget):
    """It works only while it is on show, and never shows the figure of an older scene."""

    def __init__(self, area: PlotArea) -> None:
        super().__init__()
        self._area = area
        self._job = IdleJob(area.panes, self)
        self._scene: Scene | None = None  # whose figure is on show, or on its way
        self.text = described(label(wrap=True), "Leave-one-out", _MEANING)
        self.setLayout(column(self.text))
        area.answered.connect(self._follow)

    def _follow(self) -> None:
        pane = self._area.active
        scene, result = pane.picture.scene, pane.picture.answer
        if not self.isVisible() or (result and scores_alike(scene, self._scene)):
            return
        self._forget()
        if result is None or scene.settings.finds_outliers:
            self._show("")
        elif not pane.current or result.phase != "done":
            self._show(PENDING)
        elif not is_solved(result):
            self._show("")
        else:
            self._show(PENDING)
            self._scene = scene
            job = partial(_describe, result.fit)
            self._job.start(job, self._show, lambda error: self._show(str(error)))

    def _show(self, text: str) -> None:
        """While it waits it keeps its height, so that a drag does not shift what lies below."""
        replaces_text = text == PENDING and bool(self.text.text())
        self.text.setMinimumHeight(self.text.height() if replaces_text else 0)
        self.text.setText(text)

    def _forget(self) -> None:
        self._job.cancel()
        self._scene = None

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._forget()

    def shut_down(self) -> None:
        self._job.shut_down()
