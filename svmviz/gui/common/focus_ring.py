"""A clear mark on the control that the Tab key has reached."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QSlider, QWidget


class _Ring(QFrame):
    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self.setObjectName("ring")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.resize(control.size())
        control.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        elif event.type() == QEvent.Type.FocusOut:
            self.deleteLater()
        return False


def ring(control: QWidget | None) -> None:
    """Until it loses the focus. Check boxes and sliders have no border, and a mark of their own."""
    if control and not isinstance(control, QCheckBox | QSlider) and not control.findChild(_Ring):
        _Ring(control).show()
