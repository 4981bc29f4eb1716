"""The main window, which only lays out its parts and ties them together."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QWindowStateChangeEvent,
)
from PySide6.QtWidgets import QApplication, QMainWindow

from svmviz.gui.common import focus_ring, folders
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.common.messages import Kind, Message
from svmviz.gui.common.theme import Theme, icon
from svmviz.gui.common.widgets import STRETCH, column, holder, rule
from svmviz.gui.document import NO_IDS, Document
from svmviz.gui.export.exporter import Exporter
from svmviz.gui.files.actions import Files
from svmviz.gui.files.clipboard import Clipboard
from svmviz.gui.files.recovery import Recovery
from svmviz.gui.lessons.lessons import Lessons
from svmviz.gui.line_menus import LineMenus
from svmviz.gui.menus import Menus, MenuTargets
from svmviz.gui.panels.data_bar import DataBar
from svmviz.gui.panels.gallery import Gallery
from svmviz.gui.panels.message_bar import MessageBar
from svmviz.gui.panels.model.line import ModelLine
from svmviz.gui.panels.model.panel import ModelPanel
from svmviz.gui.panels.model.result_panel import ResultPanel
from svmviz.gui.panels.status_bar import StatusBar
from svmviz.gui.panels.toolbar import Toolbar
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab_pane import TabPane
from svmviz.gui.window_body import WindowBody
from svmviz.scene.scene import Saved

_SCREEN_SHARE = 0.88  # The rest of the screen is for the window's frame.
_SHORT_SCREEN = 720  # On a screen with less room, the window starts maximized.
_FIRST_SIZE = QSize(1360, 860)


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
        self.model, self.result = ModelPanel(self.document), ResultPanel(self.area)
        page = column(self.model, rule(), self.result, STRETCH, gap=10, margins=(16, 12, 16, 6))
        self.tab_pane = TabPane(self.area, holder(page, "side"))
        self.files = Files(self, self.area, self.runner)
        self.exporter = Exporter(self, self.area, self.runner)
        self.clipboard = Clipboard(self.area, self.tab_pane, self.files)
        self.teaching = Lessons(self, self.document, self.runner, self.toggle_presenting)
        self.lessons = self.teaching.bar
        self.recovery = Recovery(self.document, self.teaching.made, self.runner)
        self.toolbar = Toolbar(
            self.area, self.open_gallery, self.lessons.menu, self.toggle_presenting
        )
        self.data_bar = DataBar(self.area, self.runner)
        self.gallery: Gallery | None = None
        targets = MenuTargets(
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
        )
        self.menus = Menus(self, targets)
        self.line_menus = line_menus = LineMenus(self.menus, targets, self.model, self.result)
        self.line = ModelLine(
            self.area,
            before=(line_menus.dataset, line_menus.tool),
            after=(line_menus.overlays, line_menus.more, line_menus.leave),
        )
        self.body = WindowBody(self.area, self.tab_pane, self.teaching, self.data_bar, self.line)
        whole = column(self.toolbar, self.body, self.offer, self.message_bar, gap=0, grow=1)
        self.setCentralWidget(holder(whole))
        self.setStatusBar(self.status)

        self.files.lesson_chosen.connect(self.lessons.open)
        self.document.settled.connect(self._retitle)
        self.document.messages.posted.connect(self.message_bar.display)
        self.document.changed.connect(self.message_bar.drop_refusal)
        self.area.rearranged.connect(self.model.refresh)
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

    def focusNextPrevChild(self, forward: bool) -> bool:
        moved = super().focusNextPrevChild(forward)
        focus_ring.ring(self.focusWidget())
        return moved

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
        opener = self.line_menus.dataset if self.presenting else self.toolbar.dataset
        self.gallery.drop_from(opener, self.theme.look)

    def toggle_presenting(self) -> None:
        on = self.presenting = not self.presenting
        if not on:  # Large type together with every control would widen the window.
            self.theme.present(False)
        for part in (self.menuBar(), self.toolbar):
            part.setVisible(not on)
        self.line_menus.set_presenting(on)
        self.body.set_presenting(on)
        self.teaching.set_presenting(on)
        if on:
            self.theme.present(True)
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
        questions = self.exporter.may_close, self.teaching.made.may_leave, self.files.may_close
        if not all(may_close() for may_close in questions):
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
