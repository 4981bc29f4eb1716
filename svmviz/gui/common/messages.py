"""The one channel for all that the window tells the user. Any thread may post to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias

from PySide6.QtCore import QObject, Signal

Choices: TypeAlias = Mapping[str, Callable[[], object]]  # what each button does, by its title


class Kind(Enum):
    # The status bar shows these. They need no answer, and a bar of their own would move the plot.
    NEWS = auto()  # It fades after a few seconds.
    PROGRESS = auto()  # It stays until the next one.
    # The message bar shows these, until they are dealt with.
    NOTICE = auto()
    WARNING = auto()
    REFUSAL = auto()  # Why something was not done. The next edit makes it out of date.


@dataclass(frozen=True)
class Message:
    kind: Kind
    text: str  # An empty text takes back what is on show.
    choices: Choices = field(default_factory=dict)

    @property
    def is_status(self) -> bool:
        return self.kind in (Kind.NEWS, Kind.PROGRESS)


class Messages(QObject):
    posted = Signal(object)

    def news(self, text: str) -> None:
        self.posted.emit(Message(Kind.NEWS, text))

    def progress(self, text: str) -> None:
        self.posted.emit(Message(Kind.PROGRESS, text))

    def end_progress(self) -> None:
        self.progress("")

    def say(self, text: str, choices: Choices | None = None) -> None:
        self.posted.emit(Message(Kind.NOTICE, text, choices or {}))

    def warn(self, problem: str | Exception, choices: Choices | None = None) -> None:
        self.posted.emit(Message(Kind.WARNING, str(problem), choices or {}))

    def refuse(self, reason: str | Exception) -> None:
        self.posted.emit(Message(Kind.REFUSAL, str(reason)))

    def dismiss(self) -> None:
        self.say("")
