"""A field for a formula, which takes effect as it is typed and underlines a mistake."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLineEdit

from svmviz.errors import FormulaError, InputError
from svmviz.gui.common.widgets import described, label

_PAUSE_MS = 400  # without a key, after which the text is tried. Sooner would nag in mid-word.
_WAVE = 2  # pixels from a crest of the underline to a trough
_LEAST_MARK = 8  # pixels, so that something missing at the end can be marked too


class FormulaField(QLineEdit):
    """If `accept` raises, the reason appears in `complaint`, which the owner must lay out."""

    def __init__(self, name: str, tip: str, accept: Callable[[str], object]) -> None:
        super().__init__()
        described(self, name, tip)
        self.complaint = label(role="error", wrap=True)
        self.complaint.hide()
        self.mistake: tuple[int, int] | None = None  # its first character, and the one after it
        self._accept = accept
        self._accepted = ""
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._try)
        self.textEdited.connect(self._edited)
        self.editingFinished.connect(self._try)

    def display(self, text: str) -> None:
        """What the user is typing stays, unless the formula has been changed from elsewhere."""
        if text != self._accepted:
            self._accepted = text
            self.reset()

    def reset(self) -> None:
        self._pause.stop()
        self.setText(self._accepted)
        self.setCursorPosition(0)
        self._complain("")

    def _edited(self) -> None:
        self.mistake = None
        self._pause.start()

    def _complain(self, text: str, mistake: tuple[int, int] | None = None) -> None:
        self.mistake = mistake
        self.complaint.setText(text)
        self.complaint.setVisible(bool(text))
        self.setAccessibleDescription(text)
        self.setProperty("invalid", bool(text))
        self.style().polish(self)
        self.update()

    def _try(self) -> None:
        self._pause.stop()
        if not self.isVisible():  # Another kernel or view has been chosen meanwhile.
            self.reset()
            return
        before, self._accepted = self._accepted, self.text()
        try:
            if self.text() != before:
                self._accept(self.text())
        except InputError as error:
            self._accepted = before
            if isinstance(error, FormulaError):
                self._complain(error.problem, (error.start, error.stop))
            else:
                self._complain(str(error))
        else:
            self._complain("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.reset()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._try()
        else:
            super().keyPressEvent(event)
            return
        if self.mistake:
            self.setCursorPosition(self.mistake[0])
        if not self.property("invalid"):
            self.clearFocus()  # so that the tool keys and Undo reach the plot again

    def _left_of(self, place: int) -> int:
        """Where that character starts. It is measured from the cursor, as long text scrolls."""
        width_of, text = self.fontMetrics().horizontalAdvance, self.text()
        cursor = self.cursorRect().center().x() + 1
        return cursor + width_of(text[:place]) - width_of(text[: self.cursorPosition()])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.mistake is None:
            return
        left, right = map(self._left_of, self.mistake)
        right = min(max(right, left + _LEAST_MARK), self.width())
        base = self.cursorRect().bottom() - 1
        places = enumerate(range(max(left, 0), right + 1, _WAVE))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(self.complaint.palette().windowText(), 1.5))
            painter.drawPolyline([QPointF(x, base + k % 2 * _WAVE) for k, x in places])
