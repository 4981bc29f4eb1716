"""A message that waits below the plot until it is dealt with. It never interrupts a drag."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame

from svmviz.gui.widgets import button, empty, label, row


class MessageBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("message")
        self.text, self._choices = label(wrap=True), row()
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(
            row(
                self.text,
                self._choices,
                button("Dismiss", "Dismiss this message", self.hide, "flat", "close"),
                margins=(14, 4, 8, 4),
                grow=0,
            )
        )
        self._fade = QTimer(self, singleShot=True, interval=4000)
        self._fade.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, choices: Mapping[str, Callable[[], object]] | None = None) -> None:
        self._fade.stop()
        self.text.setText(text)
        empty(self._choices)
        for title, act in (choices or {}).items():
            self._choices.addWidget(button(title, title, partial(self._choose, act), "small"))
        self.show()

    def mention(self, text: str) -> None:
        """Good news goes away by itself."""
        self.say(text)
        self._fade.start()

    def _choose(self, act: Callable[[], object]) -> None:
        self.hide()
        act()
