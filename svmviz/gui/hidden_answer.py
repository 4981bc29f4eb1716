"""What stands in for a hidden answer, with the one click that shows it."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from svmviz.gui.common.widgets import STRETCH, button, column, holder, label, row
from svmviz.gui.document import Document
from svmviz.scene.view_state import HIDE_ANSWER

SHOW = "Show the answer"


def _show_answer(document: Document) -> None:
    document.change_view(overlays=document.view.overlays - {HIDE_ANSWER})


def show_button(document: Document, role: str = "small") -> QPushButton:
    return button(SHOW, "Stop hiding the answer (H)", partial(_show_answer, document), role)


def hidden_line(document: Document, text: str) -> QWidget:
    """For a place that keeps its other contents."""
    return holder(row(label(text, "muted", wrap=True), show_button(document), grow=0))


def hidden_page(document: Document) -> QWidget:
    """It takes the place of a whole tab."""
    text = label("This page would give the answer away.", "muted")
    lines = [row(STRETCH, part, STRETCH) for part in (text, show_button(document, "primary"))]
    return holder(column(STRETCH, *lines, STRETCH, gap=12), "sheet")


def refuse_if_hidden(document: Document, what: str) -> bool:
    """Whether the answer is hidden. If it is, the user is told why `what` is withheld."""
    if document.view.hides_answer:
        choices = {SHOW: partial(_show_answer, document)}
        document.messages.say(f"{what} would give the hidden answer away.", choices)
    return document.view.hides_answer
