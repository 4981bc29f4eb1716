"""One run of the window: from showing it to a clean exit, with no error going unseen."""

import gc
import logging
import os
import signal
import sys
import threading
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from svmviz.formats.disk import is_scene
from svmviz.formats.options import Options
from svmviz.formats.tables.questions import ChoiceNeededError
from svmviz.gui.common import folders, jobs
from svmviz.gui.files import actions
from svmviz.gui.window import Window
from svmviz.scene.scene import Saved

_MODULES_OF_A_LIBRARY = 10  # More new modules than this mean that a library has been imported.
_COLLECTION_LIMITS = (700, 10, 100)  # as in `gc.set_threshold`; a full collection is slow, so rare
_COLLECTION_MS = 300


def report_errors_in(window: Window) -> None:
    """An unexpected error is logged and shown. The scene is immutable, so the work survives it."""
    log, path = logging.getLogger("svmviz"), folders.state() / "svmviz.log"

    def report(
        kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if not log.handlers:
            log.addHandler(logging.StreamHandler())
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                handler = RotatingFileHandler(path, "a", 1_000_000, 1, "utf-8")
                handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
                log.addHandler(handler)
        log.error("Unexpected error", exc_info=error)
        window.document.messages.warn(
            f"Something went wrong ({kind.__name__}: {error}). "
            f"Your work is unharmed. The details are in {path}."
        )

    sys.excepthook = report
    threading.excepthook = lambda failure: report(*failure[:3])


def _collect_on_this_thread(owner: Window) -> None:
    """Left alone, the collector may run on a worker and destroy a Qt object there."""

    modules = 0

    def collect() -> None:
        nonlocal modules
        if len(sys.modules) > modules + _MODULES_OF_A_LIBRARY:
            # What a library makes on import lives for ever, and would lengthen each collection.
            modules = len(sys.modules)
            gc.freeze()
        due = [
            count > limit for count, limit in zip(gc.get_count(), _COLLECTION_LIMITS, strict=True)
        ]
        if due[0]:
            gc.collect(2 if all(due) else int(due[1]))

    timer = QTimer(owner)
    timer.timeout.connect(collect)  # Its ticks also let Python notice Ctrl-C.
    timer.start(_COLLECTION_MS)


class _DockDrops(QObject):
    """macOS hands over a file dropped on the Dock icon as an event."""

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            path = Path(event.file())  # The command line's own words arrive this way too.
            if path.resolve() not in (Path(word).resolve() for word in sys.argv):
                self._window.files.open(path)
        return False


def start(saved: Saved, path: Path | None = None, kind: type[Window] = Window) -> Window:
    sys.setswitchinterval(0.0005)  # so that the window never waits long for the GIL
    gc.disable()
    window = kind(saved, path)
    report_errors_in(window)
    _collect_on_this_thread(window)
    window.show()
    return window


def run(
    application: QApplication,
    saved: Saved,
    source: str | None,
    question: ChoiceNeededError | None,
    options: Options,
    lesson: Path | None,
) -> int:
    window = start(
        saved, Path(source) if source and is_scene(Path(source)) and options == Options() else None
    )
    signal.signal(signal.SIGINT, lambda *_: window.close())
    if sys.platform == "darwin":  # A filter on the application sees every event, which has a cost.
        application.installEventFilter(_DockDrops(window))
    path = Path(source) if source and Path(source).is_file() else None
    if lesson:
        window.files.open(lesson)
    elif question:
        window.files.ask_columns(question, path)
    elif path:
        actions.add_recent(path)
    status = application.exec()
    if not jobs.all_ended():  # numba cannot be interrupted while it compiles.
        logging.shutdown()
        os._exit(status)
    return status
