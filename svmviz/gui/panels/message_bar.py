"""A message that waits below the plot until it is dealt with. It never interrupts a drag."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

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

    def say(self, text: str, choices: Mapping[str, Callable[[], object]] | None = None) -> None:
        self._refusal = False
        self._apply_look(trouble=False)
        self.text.setText(text)
        empty(self._choices)
        for title, act in (choices or {}).items():
            self._choices.addWidget(button(title, title, partial(self._choose, act), "small"))
        self.show()

    def warn(self, text: str, choices: Mapping[str, Callable[[], object]] | None = None) -> None:
        self.say(text, choices)
        self._apply_look(trouble=True)

    def refuse(self, text: str) -> None:
        """Why something was not done. It is out of date once the user has gone on."""
        self.warn(text)
        self._refusal = True

    def drop_refusal(self) -> None:
        if self._refusal:
            self._refusal = False
            self.hide()

    def _apply_look(self, trouble: bool) -> None:
        self.setProperty("trouble", trouble)
        self.style().polish(self)

    def _choose(self, act: Callable[[], object]) -> None:
        self.hide()
        act()
