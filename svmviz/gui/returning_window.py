"""The window of `svmviz.show`, whose work goes back to the caller when it closes."""

from pathlib import Path

from PySide6.QtGui import QCloseEvent

from svmviz.gui.window import Window
from svmviz.scene.scene import Saved


class ReturningWindow(Window):
    def __init__(self, saved: Saved, path: Path | None = None) -> None:
        super().__init__(saved, path)
        self.left = saved  # what it held when it closed
        self._caller_waits = True
        self.document.messages.say("Close the window to return the data and the model to Python.")

    def abandon(self) -> None:
        """The caller was interrupted or has ended, so unsaved work is asked about after all."""
        self._caller_waits = False
        self.document.messages.say("Python has stopped waiting. Save your work to keep it.")
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        """The work that is returned needs no question, unless it has a file that is out of date."""
        if self.runner.closed:
            return
        self.lessons.finish()  # The user's own work waits behind a lesson.
        self.document.end()
        draft = self.document.work.draft
        self.left = draft.saved
        was_throwaway = draft.throwaway
        draft.throwaway = was_throwaway or (self._caller_waits and draft.path is None)
        super().closeEvent(event)
        draft.throwaway = was_throwaway
