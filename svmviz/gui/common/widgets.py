"""The controls that the panels are made of. Each gets a tooltip and an accessible name."""

import html
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QGraphicsOpacityEffect,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QWidget,
)

from svmviz.errors import InputError
from svmviz.gui.common.theme import icon
from svmviz.numerals import parse, show

Control = TypeVar("Control", bound=QWidget)
STRETCH = 0  # in a row or a column; any other number is a gap of that many pixels
_FIELD_PADDING = 20  # a field's frame, and room for its cursor
_CHOICE_PADDING = 36  # a drop-down list's frame and arrow
_HANDLE_RADIUS = 8  # of a slider, in pixels
ARROWS = {  # across and down
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


def pinch(event: QNativeGestureEvent) -> float | None:
    """The factor by which a gesture on a trackpad zooms, if it does."""
    zooms = event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
    return max(0.2, 1 + event.value()) if zooms else None


def described(control: Control, name: str, tip: str) -> Control:
    """The tip may hold users' text, which Qt would otherwise take for markup."""
    control.setAccessibleName(name)
    control.setToolTip(f"<qt>{html.escape(tip)}</qt>")
    return control


def literal(text: str) -> str:
    """For buttons and menus, where a lone & marks a shortcut."""
    return text.replace("&", "&&")


def elided(text: str, font: QFont, width: float) -> str:
    return QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, width)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def shrinkable(control: Control) -> Control:
    """Let it be cut short, so that a long text cannot widen the window."""
    control.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return control


def menu_text(text: str) -> str:
    """With room for the arrow, and for the padding that Qt drops beside a menu."""
    return f"  {text}    "


def button(
    text: str, tip: str, act: Callable[[], object] | None = None, role: str = "", picture: str = ""
) -> QPushButton:
    """With a `picture` and the flat role, the text is only its accessible name."""
    made = described(QPushButton("" if picture and role == "flat" else text), text, tip)
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    if picture:
        made.setIcon(icon(picture))
        made.setIconSize(QSize(16, 16))
    if role == "menu":
        made.setText(menu_text(text))
    if act:
        made.clicked.connect(lambda: act())
    return made


def check_box(text: str, tip: str, act: Callable[[bool], object]) -> QCheckBox:
    made = described(QCheckBox(text), text, tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: act(made.isChecked()))
    return made


def rule(vertical: bool = False) -> QFrame:
    line = QFrame()
    line.setObjectName("rule")
    (line.setFixedWidth if vertical else line.setFixedHeight)(1)
    return line


def _box(
    direction: QBoxLayout.Direction,
    *parts: QWidget | QLayout | int,
    gap: int = 6,
    margins: tuple[int, int, int, int] = (0, 0, 0, 0),
    grow: int | None = None,
) -> QBoxLayout:
    """`grow` is the place of the part that takes the spare room."""
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(*margins)
    for part in parts:
        if isinstance(part, QWidget):
            box.addWidget(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        elif part == STRETCH:
            box.addStretch(1)
        else:
            box.addSpacing(part)
    if grow is not None:
        box.setStretch(grow, 1)
    return box


row = partial(_box, QBoxLayout.Direction.LeftToRight)
column = partial(_box, QBoxLayout.Direction.TopToBottom)


def holder(layout: QLayout, name: str = "") -> QWidget:
    widget = QWidget()
    widget.setObjectName(name)
    widget.setLayout(layout)
    return widget


def set_faded(widget: QWidget, stale: bool) -> None:
    """Fade what belongs to older data."""
    if stale != (widget.graphicsEffect() is not None):
        widget.setGraphicsEffect(QGraphicsOpacityEffect(widget, opacity=0.3) if stale else None)  # type: ignore[arg-type, unused-ignore]


def enable(control: QPushButton, on: bool) -> None:
    """For a bare icon. On a dark window, Qt's grey for a disabled one is the brighter."""
    control.setEnabled(on)
    set_faded(control, not on)


def empty(layout: QLayout) -> None:
    while layout.count():
        item = layout.takeAt(0)
        assert item
        widget = item.widget()
        if widget:
            widget.hide()
            widget.deleteLater()


class Segments(QFrame):
    """One choice among a few, all in view. `choices` maps a key to its text and tip."""

    chosen = Signal(str)

    def __init__(self, choices: Mapping[Any, tuple[str, str]]) -> None:
        super().__init__()
        self.setObjectName("segments")
        self.buttons = {key: button(text, tip) for key, (text, tip) in choices.items()}
        group = QButtonGroup(self)
        for key, each in self.buttons.items():
            each.setCheckable(True)
            each.clicked.connect(lambda _=False, key=key: self.chosen.emit(key))
            group.addButton(each)
        self.setLayout(row(*self.buttons.values(), gap=0, margins=(1, 1, 1, 1)))
        self.display(next(iter(choices)))

    def display(self, key: str) -> None:
        self.value: Any = key
        self.buttons[key].setChecked(True)


class Choice(QComboBox):
    """A drop-down list of keyed entries. Only the user's own choice is signalled."""

    chosen = Signal(object)

    def __init__(
        self, name: str, tip: str, entries: Mapping[Any, str] | None = None, role: str = ""
    ) -> None:
        super().__init__()
        described(self, name, tip).setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMaxVisibleItems(16)
        self.compact = role == "compact"
        self._entries: dict[Any, str] = {}
        self.offer(entries or {})
        self.currentIndexChanged.connect(self.updateGeometry)
        self.activated.connect(lambda: self.chosen.emit(self.value))

    def sizeHint(self) -> QSize:
        """A compact list is only as wide as its chosen entry."""
        size = super().sizeHint()
        if self.compact:
            size.setWidth(
                self.fontMetrics().horizontalAdvance(self.currentText()) + _CHOICE_PADDING
            )
        return size

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(super().sizeHint().width())
        super().showPopup()

    def offer(self, entries: Mapping[Any, str]) -> None:
        if list(entries.items()) != list(self._entries.items()):
            self._entries = dict(entries)
            self.clear()
            self.addItems(list(entries.values()))

    def display(self, key: object) -> None:
        self.setCurrentIndex(list(self._entries).index(key) if key in self._entries else -1)

    @property
    def value(self) -> Any:
        return list(self._entries)[self.currentIndex()] if self.currentIndex() >= 0 else None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the panel must not change the model.


class Slider(QSlider):
    """A click anywhere on the groove takes the handle there, and the drag goes on."""

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        described(self, name, tip)

    @property
    def _travel(self) -> int:
        """How many pixels the handle can move."""
        return self.width() - 2 * _HANDLE_RADIUS

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setFocus()
            self.setSliderDown(True)
            handle = _HANDLE_RADIUS + QStyle.sliderPositionFromValue(
                self.minimum(), self.maximum(), self.value(), self._travel
            )
            if abs(event.position().x() - handle) > _HANDLE_RADIUS:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            place = round(event.position().x()) - _HANDLE_RADIUS
            self.setValue(
                QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), place, self._travel)
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def display(self, value: int) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)


class NumberField(QLineEdit):
    """A typed number. If `accept` raises, the reason appears in `complaint` and nothing changes."""

    def __init__(
        self,
        name: str,
        tip: str,
        accept: Callable[[float], object],
        complaint: QLabel,
        digits: int = 8,
        whole: bool = False,
    ) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight)
        described(self, name, tip).setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._digits = digits
        self._widest = ""  # It only grows, so that a slider beside it keeps its length.
        self._accept, self._complaint, self._whole, self._shown = accept, complaint, whole, ""
        complaint.hide()
        self.editingFinished.connect(self._commit)

    def sizeHint(self) -> QSize:
        width_of = self.fontMetrics().horizontalAdvance
        text_width = max(width_of("0" * self._digits), width_of(self._widest))
        return QSize(text_width + _FIELD_PADDING, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def display(self, value: float) -> None:
        text = f"{value:.0f}" if self._whole else show(value)
        if text != self._shown:
            self._shown = text
            if len(text) >= len(self._widest):
                self._widest = text
                self.updateGeometry()
            self._reset()

    def _reset(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)
        self._complain("")

    def _complain(self, text: str) -> None:
        if text or self.property("invalid"):
            self._complaint.setText(text)
            self._complaint.setVisible(bool(text))
            self.setProperty("invalid", bool(text))
            self.style().polish(self)

    def _commit(self) -> None:
        try:
            if self.text() != self._shown:
                self._accept(parse(self.text(), self._whole))
        except InputError as error:
            self._complain(str(error))
        else:
            self._reset()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._reset()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._commit()
        else:
            super().keyPressEvent(event)
            return
        if not self.property("invalid"):
            self.clearFocus()  # so that the tool keys and Undo reach the plot again
