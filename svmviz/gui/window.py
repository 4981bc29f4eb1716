"""The main window, which only lays out its parts and ties them together."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QResizeEvent,
    QWindowStateChangeEvent,
)
from PySide6.QtWidgets import QApplication, QBoxLayout, QMainWindow, QScrollArea, QSplitter

from svmviz.gui.common import focus_ring, folders
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.messages import Kind, Message
from svmviz.gui.common.theme import Theme, icon
from svmviz.gui.common.widgets import STRETCH, column, holder, row, rule
from svmviz.gui.document import NO_IDS, Document
from svmviz.gui.export.exporter import Exporter
from svmviz.gui.files.actions import Files
from svmviz.gui.files.clipboard import Clipboard
from svmviz.gui.files.recovery import Recovery
from svmviz.gui.lesson_bar import LessonBar
from svmviz.gui.menus import Menus, MenuTargets
from svmviz.gui.panels.data_bar import DataBar
from svmviz.gui.panels.gallery import Gallery
from svmviz.gui.panels.message_bar import MessageBar
from svmviz.gui.panels.model_panel import ModelPanel
from svmviz.gui.panels.result_panel import ResultPanel
from svmviz.gui.panels.status_bar import StatusBar
from svmviz.gui.panels.toolbar import Toolbar
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab_pane import TabPane
from svmviz.scene.scene import Saved

_SIDE = 304  # the side panel's width
_DRAWER = 265  # an open tab's height
_LESSON = 340  # a lesson's width, where it stands beside the plot
_SCREEN_SHARE = 0.88  # The rest of the screen is for the window's frame.
_SHORT_SCREEN = 720  # On a screen with less room, the window starts maximized.
_SHORT_WINDOW = 850  # A shorter one has no room for a lesson, the plot and a tab in one column.
_PRESENTING_SIDE = 1.36  # how much wider the side panel's large type makes it
_FIRST_SIZE = QSize(1360, 860)
_PRESENTING_SCALE = 1.5


class Window(QMainWindow):
    def __init__(self, saved: Saved, path: Path | None = None) -> None:
        super().__init__()
        preferences = folders.preferences()
        self.presenting = False
        self.theme = Theme(self)
        self.document = Document(saved, path, self)
        self.area = PlotArea(self.document, self.theme)
        self.runner = JobRunner(self)
        self.message_bar, self.offer = MessageBar(), MessageBar()
        self.status = StatusBar(self.area)
        self.tab_pane = TabPane(self.area)
        self.files = Files(self, self.area, self.runner)
        self.exporter = Exporter(self, self.area, self.runner)
        self.clipboard = Clipboard(self.area, self.tab_pane, self.files)
        self.recovery = Recovery(self.document, self.runner)
        self.lessons = LessonBar(self.document, self.runner)
        self.toolbar = Toolbar(
            self.area, self.open_gallery, self.lessons.menu, self.toggle_presenting
        )
        self.data_bar = DataBar(self.area, self.runner)
        self.model, self.result = ModelPanel(self.document), ResultPanel(self.area)
        self.gallery: Gallery | None = None
        self.menus = Menus(
            self,
            MenuTargets(
                area=self.area,
                tab_pane=self.tab_pane,
                chips=self.toolbar.chips,
                files=self.files,
                exporter=self.exporter,
                clipboard=self.clipboard,
                lessons=self.lessons,
                open_gallery=self.open_gallery,
                toggle_presenting=self.toggle_presenting,
                escape=self.escape,
            ),
        )
        self._lay_out()

        self.document.settled.connect(self._retitle)
        self.document.messages.posted.connect(self.message_bar.display)
        self.document.changed.connect(self.message_bar.drop_refusal)
        self.area.rearranged.connect(self.model.refresh)
        self.area.rearranged.connect(self._place_lesson)
        self.theme.changed.connect(self._place_lesson)
        self.tab_pane.opened.connect(
            lambda: self._split.setSizes(
                [max(self._split.height() - _DRAWER, _DRAWER // 2), _DRAWER]
            )
        )
        QApplication.setWindowIcon(icon("app"))
        self.setAcceptDrops(True)
        geometry = preferences.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self._take_first_size()
        self._retitle()
        self.tab_pane.follow_view()
        self.area.active.canvas.setFocus()
        self._offer_recovery()

    def _take_first_size(self) -> None:
        room = self.screen().availableSize() * _SCREEN_SHARE
        self.resize(_FIRST_SIZE.boundedTo(room))
        if room.height() < _SHORT_SCREEN:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _lay_out(self) -> None:
        self._split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._top = column(self.lessons, self.area, gap=0, grow=1)
        self._split.addWidget(holder(self._top))
        self._split.addWidget(self.tab_pane)
        self._split.setStretchFactor(0, 1)
        self._side = QScrollArea(widgetResizable=True)
        self._side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._side.setWidget(
            holder(
                column(self.model, rule(), self.result, STRETCH, gap=10, margins=(16, 10, 16, 6)),
                "side",
            )
        )
        self._side.setFixedWidth(_SIDE)
        middle = column(self.data_bar, rule(), self._split, rule(), self.tab_pane.bar, gap=0)
        middle.setStretchFactor(self._split, 1)
        whole = column(
            self.toolbar,
            row(middle, rule(vertical=True), self._side, gap=0),
            self.offer,
            self.message_bar,
            gap=0,
        )
        whole.setStretch(1, 1)
        self.setCentralWidget(holder(whole))
        self.setStatusBar(self.status)

    def _place_lesson(self) -> None:
        """Above a drawer on a short screen the plot has width to spare, but no height."""
        scale = self.theme.look.scale**0.5
        beside = self.document.view.tab is not None and self.height() < _SHORT_WINDOW * scale
        way = QBoxLayout.Direction
        self._top.setDirection(way.LeftToRight if beside else way.TopToBottom)
        self.lessons.stand(round(_LESSON * scale) if beside else None)

    def focusNextPrevChild(self, forward: bool) -> bool:
        moved = super().focusNextPrevChild(forward)
        focus_ring.ring(self.focusWidget())
        return moved

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_lesson()

    def _retitle(self) -> None:
        draft = self.document.work.draft
        name = draft.path.name if draft.path else self.document.scene.title
        self.setWindowTitle(name.replace("[*]", "[*][*]") + "[*] – svmviz")
        self.setWindowModified(self.document.drafts.is_unsaved(draft))

    def _offer_recovery(self) -> None:
        """In a bar of its own, so that no later message can take its place."""
        if self.recovery.claim_orphans():
            choices = {"Restore": self.recovery.restore, "Discard": self.recovery.discard_orphans}
            text = "svmviz ended without saving some of your work."
            self.offer.display(Message(Kind.NOTICE, text, choices))

    def open_gallery(self) -> None:
        others = {"Empty plot": self.files.new, "Open a file…": self.files.ask_to_open}
        self.gallery = self.gallery or Gallery(self, self.runner, self.files.open_dataset, others)
        self.gallery.drop_from(self.toolbar.dataset, self.theme.look)

    def toggle_presenting(self) -> None:
        on = self.presenting = not self.presenting
        if not on:  # Large type together with every control would widen the window.
            self.theme.enlarge(1.0)
        self._side.setFixedWidth(round(_SIDE * (_PRESENTING_SIDE if on else 1)))
        for part in (self.menuBar(), self.data_bar):
            part.setVisible(not on)
        self.toolbar.set_presenting(on)
        self.model.present(on)
        self.result.statistics.brief = on
        if on:
            self.theme.enlarge(_PRESENTING_SCALE)
        full, state = Qt.WindowState.WindowFullScreen, self.windowState()
        self.setWindowState(state | full if on else state & ~full)

    def changeEvent(self, event: QEvent) -> None:
        """The system has its own ways out of full screen, such as the green button of macOS."""
        super().changeEvent(event)
        if isinstance(event, QWindowStateChangeEvent):
            was_full = event.oldState() & Qt.WindowState.WindowFullScreen
            if self.presenting and was_full and not self.isFullScreen():
                self.toggle_presenting()

    def escape(self) -> None:
        """Back out of the innermost thing."""
        canvas = self.area.active.canvas
        if canvas.drag:
            canvas.finish_drag(keep=False)
        elif self.status.offers_stop:
            self.area.stop()
        elif len(self.document.selection):
            self.document.select(NO_IDS)
        elif self.message_bar.isVisible():
            self.message_bar.hide()
        elif self.presenting:
            self.toggle_presenting()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        # A move would let the source delete the file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.clipboard.open(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.runner.closed:
            return
        if not (self.exporter.may_close() and self.files.may_close()):
            event.ignore()
            return
        preferences = folders.preferences()
        if not self.presenting:
            preferences.setValue("geometry", self.saveGeometry())
        preferences.sync()
        self.shut_down()

    def shut_down(self) -> None:
        self.tab_pane.shut_down()
        self.area.shut_down()
        self.recovery.close()
        self.runner.close()
