"""A scrolling view of a document with mathematics, whose sections fold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QGuiApplication, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QFrame, QScrollArea, QWidget

from svmviz.analysis.explain.prose import Block, Heading
from svmviz.formats.exports.typeset import as_text
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.theme import LIGHT, Look
from svmviz.gui.common.widgets import STRETCH, column, label
from svmviz.gui.typesetting.boxes import Placed, paint, serif_family
from svmviz.gui.typesetting.layout import Style, block_box

_MARGIN = 8  # pixels
_SERIF_SCALE = 1.25  # The serif's letters are small for its size, beside the window's own font.
_OUTDATED_OPACITY = 0.4
_SLOW_MS = 250  # A note about a shorter wait would only flicker.


@dataclass(frozen=True)
class _Layout:
    style: Style
    blocks: Sequence[Block] = ()
    places: list[Placed] = field(default_factory=list)
    text: str = ""


def _lay_out(blocks: Sequence[Block], style: Style) -> _Layout:
    places, top = [], float(_MARGIN)
    for block in blocks:
        box = block_box(block, style)
        places.append(Placed(box, _MARGIN, top))
        top += box.height + style.block_gap
    return _Layout(style, blocks, places, as_text(blocks))


class _Page(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.laid_out = _Layout(Style(LIGHT, 0, 0))
        self.outdated = False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setOpacity(_OUTDATED_OPACITY if self.outdated else 1.0)
            for placed in self.laid_out.places:
                paint(painter, placed, self.laid_out.style.look, QRectF(event.rect()))


class _FoldButton(QAbstractButton):
    """It lies over a heading, and is checked while the section is open."""

    def __init__(self, page: _Page) -> None:
        super().__init__(page)
        self._page = page
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip("Fold or unfold this section")

    def paintEvent(self, event: QPaintEvent) -> None:
        style = self._page.laid_out.style
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(style.look.accent))
            painter.translate(0.4 * style.size, 0.63 * style.size)
            painter.scale(style.size / 4, style.size / 4)
            painter.rotate(90 if self.isChecked() else 0)
            painter.drawPolygon([QPointF(-0.7, -1), QPointF(0.9, 0), QPointF(-0.7, 1)])


class MathView(QScrollArea):
    """Typesetting is slow, so it is done on another thread, and only for the open sections."""

    typeset = Signal()

    def __init__(self, name: str, size: float = 14) -> None:
        super().__init__()
        serif_family()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._page = _Page()
        self.setWidget(self._page)
        self._page.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self._size, self._look = size, LIGHT
        self._blocks: Sequence[Block] = ()
        self._asked: tuple[list[Block], Style] | None = None
        self._chosen: dict[str, bool] = {}  # by section, whether the user left it open
        self.fold_buttons: dict[str, _FoldButton] = {}
        self.waiting_note = label(
            "Working it out. The first time takes a few seconds.", "muted", wrap=True
        )
        self.viewport().setLayout(column(self.waiting_note, STRETCH, margins=(_MARGIN,) * 4))
        self.waiting_note.hide()
        self._is_waiting = False
        self._slow = QTimer(self, singleShot=True, interval=_SLOW_MS)
        self._slow.timeout.connect(self._explain_blank_page)
        self._runner = JobRunner(self)
        self._job = LatestJob(self._runner)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        copy = self.addAction("Copy the text")
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self._copy)

    @property
    def busy(self) -> bool:
        return self._job.running

    @property
    def all_open(self) -> bool:
        return all(self._is_open(block) for block in self._blocks if isinstance(block, Heading))

    def display(self, blocks: Sequence[Block], look: Look) -> None:
        self._blocks, self._look = blocks, look
        self._is_waiting = False
        self._refresh()
        self._watch_blank_page()
        if not self.busy:
            self._set_outdated(False)

    def await_blocks(self) -> None:
        """There is nothing to show yet. If that lasts, a note says why the page is blank."""
        self.display((), self._look)
        self._is_waiting = True
        self._watch_blank_page()

    def mark_outdated(self) -> None:
        """Fade the text until the next `display`."""
        self._job.drop()
        self._asked = None
        self._set_outdated(True)

    def open_all(self, is_open: bool) -> None:
        """Folding all leaves the first section open."""
        headings = [block for block in self._blocks if isinstance(block, Heading)]
        for place, heading in enumerate(headings):
            self._chosen[heading.section] = is_open or place == 0
        self._refresh()

    def toPlainText(self) -> str:
        """What is on the page, as a screen reader gets it."""
        return self._page.laid_out.text

    def shut_down(self) -> None:
        self._runner.close()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._asked:
            self._refresh()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.toPlainText())

    @property
    def _is_blank_for_now(self) -> bool:
        is_typesetting = self.busy and bool(self._blocks)
        return not self._page.laid_out.places and (self._is_waiting or is_typesetting)

    def _watch_blank_page(self) -> None:
        if not self._is_blank_for_now:
            self.waiting_note.hide()
        elif not self._slow.isActive():
            self._slow.start()

    def _explain_blank_page(self) -> None:
        self.waiting_note.setVisible(self._is_blank_for_now)

    def _set_outdated(self, outdated: bool) -> None:
        if outdated != self._page.outdated:
            self._page.outdated = outdated
            self._page.update()

    def _is_open(self, heading: Heading) -> bool:
        return self._chosen.get(heading.section, not heading.folded)

    def _choose(self, section: str) -> None:
        self._chosen[section] = self.fold_buttons[section].isChecked()
        self._refresh()

    def _refresh(self) -> None:
        shown: list[Block] = []
        is_open = True
        for block in self._blocks:
            if isinstance(block, Heading):
                is_open = self._is_open(block)
            if is_open or isinstance(block, Heading):
                shown.append(block)
        # The scroll bar's room is always left, so that its coming and going moves no line.
        width = self.width() - self.verticalScrollBar().sizeHint().width() - 2 * _MARGIN
        size = round(self._size * _SERIF_SCALE * self._look.scale)
        style = Style(self._look, size, max(width, size), foldable=True)
        if (shown, style) != self._asked:
            self._asked = shown, style
            self._job.start_next(
                partial(_lay_out, shown, style), self._show, lambda _: self._show(_Layout(style))
            )

    def _show(self, layout: _Layout) -> None:
        self._page.laid_out, self._page.outdated = layout, False
        right = max((placed.x + placed.box.width for placed in layout.places), default=0)
        bottom = max((placed.y + placed.box.height for placed in layout.places), default=0)
        width = max(right, _MARGIN + layout.style.width)
        self._page.resize(math.ceil(width), math.ceil(bottom) + _MARGIN)
        self._page.update()
        self._place_buttons(layout)
        self._watch_blank_page()
        self.setAccessibleDescription(layout.text)
        self.typeset.emit()

    def _place_buttons(self, layout: _Layout) -> None:
        in_order: list[QWidget] = [self]
        for block, placed in zip(layout.blocks, layout.places, strict=True):
            if not isinstance(block, Heading):
                continue
            if block.section not in self.fold_buttons:
                self.fold_buttons[block.section] = _FoldButton(self._page)
                self.fold_buttons[block.section].clicked.connect(
                    partial(self._choose, block.section)
                )
            button = self.fold_buttons[block.section]
            button.setAccessibleName(block.text)
            button.setChecked(self._is_open(block))
            area = QRectF(placed.x, placed.y, layout.style.width, placed.box.height)
            button.setGeometry(area.toRect())
            in_order.append(button)
        for button in self.fold_buttons.values():
            button.setVisible(button in in_order)
        for earlier, later in pairwise(in_order):
            QWidget.setTabOrder(earlier, later)
