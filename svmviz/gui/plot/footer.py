"""The strip under the axes. It holds the legend, or a problem with its remedy."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from svmviz.analysis.records import Notice
from svmviz.gui.common.theme import Theme
from svmviz.gui.common.widgets import button, label, row
from svmviz.gui.document import Document
from svmviz.gui.plot import legend
from svmviz.gui.plot.pane import Pane
from svmviz.scene.settings.remedies import REMEDIES

_LEAST_HEIGHT = 34  # A short problem fits in this, so that the plot need not make room for it.
_BANNER_INSET = 6
_WAITING = "Preparing the solver. The very first start compiles it, which takes a few seconds."


class Banner(QFrame):
    remedy_wanted = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self.text = label(wrap=True)
        self.remedy = button("Remedy", "Apply this remedy", self.remedy_wanted.emit, "primary")
        self.setLayout(row(self.text, self.remedy, gap=12, margins=(10, 0, 2, 0), grow=0))
        self.hide()

    def display(self, notice: Notice | None) -> None:
        self.setVisible(notice is not None)
        if notice:
            self.text.setText(notice.text)
            self.remedy.setVisible(notice.remedy is not None)
            self.remedy.setText(REMEDIES[notice.remedy].title if notice.remedy else "")


class Footer(QWidget):
    """Its height never changes during a gesture, as that would move the plot under the pointer."""

    def __init__(self, document: Document, theme: Theme) -> None:
        super().__init__()
        self._document, self._theme = document, theme
        self.entries: tuple[legend.Entry, ...] = ()
        self.problem: Notice | None = None
        self._troubled: Pane | None = None  # the pane that has that problem
        self.banner = Banner(self)
        self.banner.remedy_wanted.connect(self._apply_remedy)
        self.setAccessibleName("Legend")
        document.settled.connect(self._fit_height)
        theme.changed.connect(self._fit_height)
        self._fit_height()

    def follow(self, panes: list[Pane], active: Pane, order: tuple[int, ...]) -> None:
        """Show the panes' legend, or a problem of the active pane, or else one of another."""
        is_dense = active.picture.crowding(active.canvas.port).dense
        entries = legend.entries(*(pane.picture for pane in panes), dense=is_dense)
        if active.waiting:
            entries = (legend.Entry(legend.NO_MARK, _WAITING),)
        troubled = self._troubled = next((pane for pane in (active, *panes) if pane.problem), None)
        problem = troubled.problem if troubled else None
        if troubled and problem and len(panes) > 1:
            place = order.index(troubled.index) + 1
            problem = replace(problem, text=f"Pane {place}: {problem.text}")
        self._display(entries, problem)

    def _apply_remedy(self) -> None:
        if self._troubled:
            self._troubled.apply_remedy()

    def _display(self, entries: tuple[legend.Entry, ...], problem: Notice | None) -> None:
        if (entries, problem) == (self.entries, self.problem):
            return
        self.entries, self.problem = entries, problem
        self.banner.display(problem)
        self.setAccessibleDescription("; ".join(entry.text for entry in entries))
        self._fit_height()
        self.update()

    def _fit_height(self) -> None:
        if self._document.in_gesture:
            return
        if self.problem:
            needed = self.banner.heightForWidth(self.width() - 2 * _BANNER_INSET) + 2
        else:
            needed = legend.height(self.entries, self.width(), self._theme.look)
        self.setFixedHeight(max(needed, _LEAST_HEIGHT))

    def sizeHint(self) -> QSize:
        return QSize(0, _LEAST_HEIGHT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()
        self.banner.setGeometry(self.rect().adjusted(_BANNER_INSET, 0, -_BANNER_INSET, -2))

    def paintEvent(self, event: QPaintEvent) -> None:
        look = self._theme.look
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(look.card))
            if not self.problem:
                legend.paint(painter, QRectF(self.rect()), self.entries, look)
