"""A message that waits below the plot until it is dealt with. It never interrupts a drag."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from svmviz.gui.common.messages import Kind, Message
from svmviz.gui.common.widgets import button, empty, label, row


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
        self._refusal = False
        self.hide()

    def display(self, message: Message) -> None:
        if message.is_status:
            return
        self._refusal = message.kind is Kind.REFUSAL
        self.setProperty("trouble", message.kind is not Kind.NOTICE)
        self.style().polish(self)
        self.text.setText(message.text)
        empty(self._choices)
        for title, act in message.choices.items():
            self._choices.addWidget(button(title, title, partial(self._choose, act), "small"))
        self.setVisible(bool(message.text))

    def drop_refusal(self) -> None:
        if self._refusal:
            self._refusal = False
            self.hide()

    def _choose(self, act: Callable[[], object]) -> None:
        self.hide()
        act()
