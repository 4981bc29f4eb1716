"""The child processes in which Qt runs.

A process has one QApplication for life, on one platform, and on macOS only on its main thread. In
the caller's process, a figure drawn without a display would rule out any later window, whether
ours or the caller's.
"""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from svmviz.errors import InputError
from svmviz.notebook import pickling

_WAKE_SECONDS = 0.2  # On Windows, a wait without an end does not hear Ctrl-C.
_LOG_TAIL = 2000  # characters of a child's last output that an error quotes
_CANNOT_START = 2  # the exit status of a child that has said why Qt cannot start
_ENDED = object()


def _environment() -> dict[str, str]:
    """The child imports the same packages as the caller, wherever those were found."""
    paths = [str(Path(each).absolute()) for each in sys.path if each]
    package_folder = str(Path(__file__).parents[2])
    if package_folder not in paths:
        paths.insert(0, package_folder)
    environment = {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1", **os.environ}
    # Importing OpenCV points these at the plugins and fonts of its own Qt 5.
    for name in ("QT_QPA_PLATFORM_PLUGIN_PATH", "QT_QPA_FONTDIR"):
        if "cv2" in Path(environment.get(name, "")).parts:
            del environment[name]
    return environment | {"PYTHONPATH": os.pathsep.join(paths), "PYQTGRAPH_QT_LIB": "PySide6"}


class Child:
    """It starts at once, and imports its libraries while the caller prepares the data."""

    def __init__(self, job: str) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (It lives as long as the child.)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "svmviz.notebook.child", job],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=_environment(),
            # An interrupt is for the caller, who decides what becomes of the child.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._owner = os.getpid()
        self._answers: SimpleQueue[Any] = SimpleQueue()
        self._last_words = ""
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def usable(self) -> bool:
        """A fork of the caller has no listener, and must not write to the same pipe."""
        return self._owner == os.getpid() and self._listener.is_alive()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._log, self._process.stdout as answers:
            with suppress(Exception):  # Any broken answer means that the child has ended.
                while True:
                    self._answers.put(pickle.load(answers))
            self.release()
            self._process.wait()
            self._log.seek(0)
            self._last_words = self._log.read().decode(errors="replace")[-_LOG_TAIL:].strip()
        self._answers.put(_ENDED)

    def _next_answer(self) -> Any:
        while True:
            with suppress(Empty):
                return self._answers.get(timeout=_WAKE_SECONDS)

    def ask(self, request: object) -> Any:
        assert self._process.stdin
        data = pickling.dumps(request)
        with suppress(OSError, ValueError):  # If the child has ended, the listener says why.
            self._process.stdin.write(data)
            self._process.stdin.flush()
        answer = self._next_answer()
        if isinstance(answer, Exception):
            raise answer
        if answer is not _ENDED:
            return answer
        status = self._process.returncode
        if status == _CANNOT_START:
            raise InputError(self._last_words.rpartition("svmviz: ")[2])
        raise RuntimeError(f"The process of svmviz ended with status {status}. {self._last_words}")

    def release(self) -> None:
        """Tell the child that nobody waits for it. A window then asks about its unsaved work."""
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def stop(self) -> None:
        if self._owner == os.getpid():
            self._process.kill()
            self._listener.join()


class _Painter:
    """One child draws all figures, so that only the first waits for Qt and numba to load."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._lock = threading.RLock()
        atexit.register(self.stop)

    def start(self) -> Child:
        with self._lock:
            if self._child is None or not self._child.usable:
                self._child = Child("paint")
            return self._child

    def ask(self, request: object) -> Any:
        with self._lock:
            try:
                return self.start().ask(request)
            except InputError:
                raise
            except BaseException:  # After an interrupt, a late answer would pass for the next one.
                self.stop()
                raise

    def stop(self) -> None:
        if self._child:
            self._child.stop()


PAINTER = _Painter()
