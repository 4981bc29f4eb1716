"""Opens the real window, and waits until it has nothing left to work out."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent

from svmviz.gui.common import jobs
from svmviz.gui.window import Window
from svmviz.scene.scene import Saved, Scene

_REST_SECONDS = 0.5  # longer than any pause that the window makes before it starts a job
_IDLE_SHARE = 0.02  # of one core, below which the background threads count as idle
_PATIENCE_SECONDS = 300  # The very first start compiles the solver.


def _background_time() -> float:
    return time.process_time() - time.thread_time()


def wait_for_rest(window: Window) -> None:
    """Each tab has jobs of its own, so this watches the threads' use of the processor."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        was_settled = window.area.settled
        used_before = _background_time()
        end = time.monotonic() + _REST_SECONDS
        while time.monotonic() < end:
            QCoreApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            time.sleep(0.02)  # Unlike qWait, it lets the other threads run.
        is_idle = _background_time() - used_before < _IDLE_SHARE * _REST_SECONDS
        if was_settled and window.area.settled and is_idle:
            return
    raise TimeoutError("The window did not come to rest.")


@contextmanager
def open_window(scene: Scene, size: tuple[int, int], **view: Any) -> Iterator[Window]:
    """The keywords are fields of `ViewState`."""
    window = Window(Saved(scene))
    try:
        window.showNormal()  # On the small offscreen screen it would start maximized.
        window.resize(*size)
        window.document.change_view(**view)
        wait_for_rest(window)
        yield window
    finally:
        window.shut_down()
        jobs.all_ended(_PATIENCE_SECONDS)
        window.hide()
        window.deleteLater()
