"""The training thread, and its one-slot mailbox."""

import threading
from functools import partial

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.requests import Request, Result
from svmviz.gui.common.jobs import JobRunner, reraise, start_thread


class Trainer(QObject):
    """A newer request replaces one that waits, never the one in hand: a drag keeps drawing."""

    result = Signal(object)
    progress = Signal(float)  # only during a slow fit

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._runner = JobRunner(self)
        self._changed = threading.Condition()
        self._mailbox: Request | None = None
        self._outbox: Result | None = None
        self._serving = False
        self._stop = False
        self._thread: threading.Thread | None = None

    def submit(self, request: Request) -> None:
        with self._changed:
            self._mailbox, self._stop = request, False
            self._changed.notify()
        self._thread = self._thread or start_thread(self._work)

    def stop(self) -> None:
        """End the fit in hand where it stands."""
        self._stop = True

    def close(self) -> None:
        self._runner.close()
        with self._changed:
            self._changed.notify()

    @property
    def idle(self) -> bool:
        with self._changed:
            return not (self._mailbox or self._serving or self._outbox)

    def _deliver(self) -> None:
        with self._changed:
            result, self._outbox = self._outbox, None
        if result:
            self.result.emit(result)
            if result.phase == "training":
                self.progress.emit(result.fraction)

    # The rest runs on the worker.

    def waiting(self, seconds: float = 0.0) -> Request | None:
        if seconds:
            with self._changed:
                self._changed.wait_for(lambda: self._mailbox or self._runner.closed, seconds)
        return self._mailbox

    def stop_wanted(self) -> bool:
        return self._stop or self._runner.closed

    def publish(self, result: Result) -> None:
        with self._changed:
            self._outbox = result
        self._runner.post(self._deliver)

    def _work(self) -> None:
        from svmviz.analysis.live import Live  # numba loads here, with the window already up.

        live = Live(self)
        while True:
            with self._changed:
                self._serving = False
                self._changed.wait_for(lambda: self._mailbox or self._runner.closed)
                if self._runner.closed or self._mailbox is None:
                    return
                request, self._mailbox, self._serving = self._mailbox, None, True
            try:
                live.serve(request)
            except Exception as error:
                live = Live(self)
                self._runner.post(partial(reraise, error))
