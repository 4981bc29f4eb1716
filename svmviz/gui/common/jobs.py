"""Long jobs off the GUI thread, with their answers delivered on it.

These are Python threads: compiling overflows the small stack of a Qt thread on macOS.
"""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal

from svmviz.errors import InputError

Answer = TypeVar("Answer")
_PREFIX = "svmviz-job"


def start_thread(job: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=job, name=_PREFIX, daemon=True)
    thread.start()
    return thread


def all_ended(seconds: float = 1.0) -> bool:
    threads = [thread for thread in threading.enumerate() if thread.name == _PREFIX]
    deadline = time.monotonic() + seconds
    for thread in threads:
        thread.join(max(0.0, deadline - time.monotonic()))
    return not any(thread.is_alive() for thread in threads)


def reraise(error: BaseException) -> None:
    raise error


class JobRunner(QObject):
    """Runs calls on the GUI thread for any other, until it is closed."""

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.closed = False
        self._lock = threading.Lock()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], object]) -> None:
        with self._lock:
            if not self.closed:
                self._posted.emit(call)

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self.closed:
            call()

    def flush(self) -> None:
        """Deliver now what has been posted."""
        QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    def close(self) -> None:
        with self._lock:
            self.closed = True

    def run(
        self,
        job: Callable[[], Answer],
        done: Callable[[Answer], object],
        refused: Callable[[InputError], object],
    ) -> threading.Thread:
        def work() -> None:
            try:
                self.post(partial(done, job()))
            except InputError as error:
                self.post(partial(refused, error))
            except Exception as error:
                self.post(partial(refused, InputError("It could not be done.")))
                self.post(partial(reraise, error))

        return start_thread(work)
