"""Long jobs off the GUI thread, with their answers delivered on it.

These are Python threads: compiling overflows the small stack of a Qt thread on macOS.
"""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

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


class LatestJob:
    """A place for one background job, where only the newest request counts."""

    def __init__(self, runner: JobRunner) -> None:
        self._runner = runner
        self._current: object | None = None  # stands for the job whose answer is awaited
        self._next: Callable[[], None] | None = None

    @property
    def running(self) -> bool:
        return self._current is not None

    def drop(self) -> None:
        """The job's thread runs on, but its answer will not be delivered."""
        self._current = self._next = None

    def start(
        self,
        job: Callable[[], Answer],
        done: Callable[[Answer], object],
        refused: Callable[[InputError], object],
    ) -> None:
        """Start at once, and drop the job that is running."""
        this_job = object()
        self._current, self._next = this_job, None

        def deliver(receive: Callable[[Any], object], outcome: object) -> None:
            if self._current is not this_job:
                return
            start_next = self._next
            self.drop()
            receive(outcome)
            if start_next:
                start_next()

        self._runner.run(job, partial(deliver, done), partial(deliver, refused))

    def start_next(
        self,
        job: Callable[[], Answer],
        done: Callable[[Answer], object],
        refused: Callable[[InputError], object],
    ) -> None:
        """Start once the running job has answered, in place of any other that waits.

        For a stream of requests, in which `start` would drop every answer.
        """
        if self.running:
            self._next = partial(self.start, job, done, refused)
        else:
            self.start(job, done, refused)
