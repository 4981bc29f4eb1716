"""Slow work on the model on screen, in the time that the pictures leave over."""

import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer

from svmviz.errors import InputError
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.plot.pane import Pane
from svmviz.svm import interrupts

Answer = TypeVar("Answer")

REST_MS = 150  # without a change, so that a moving slider starts no work
_PAUSE = 0.02  # seconds between two looks at whether the pictures are done


class IdleJob(QObject):
    """One job at a time, on a thread of its own. It pauses while any pane is at work."""

    def __init__(self, panes: list[Pane], parent: QObject) -> None:
        super().__init__(parent)
        self._panes = panes
        self._runner = JobRunner(self)
        self._job = LatestJob(self._runner)
        self._cancelled = threading.Event()  # of the job in hand
        self._begin: Callable[[], None] | None = None
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._end_rest)

    def start(
        self,
        job: Callable[[], Answer],
        done: Callable[[Answer], object],
        refused: Callable[[InputError], object],
        rest_ms: int = REST_MS,
    ) -> None:
        """Cancel the job in hand, and begin this one unless it too is cancelled within the rest."""
        self.cancel()
        cancelled = self._cancelled = threading.Event()

        def wait_for_pictures() -> bool:
            while not cancelled.is_set() and not all(pane.trainer.idle for pane in self._panes):
                cancelled.wait(_PAUSE)
            return cancelled.is_set()

        def work() -> Callable[[], object]:
            """Returns what is then to be called on the GUI thread."""
            with interrupts.stop_when(wait_for_pictures):
                return partial(done, job())
            return lambda: None

        self._begin = lambda: self._job.start(work, lambda deliver: deliver(), refused)
        self._rest.start(rest_ms)

    def _end_rest(self) -> None:
        begin, self._begin = self._begin, None
        if begin:
            begin()

    def cancel(self) -> None:
        self._rest.stop()
        self._begin = None
        self._cancelled.set()
        self._job.drop()

    def shut_down(self) -> None:
        self.cancel()
        self._runner.close()
