"""The program that a child process runs: it draws figures, or it is one window."""

import os
import pickle
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NoReturn

from svmviz import render_arguments
from svmviz.cli.render import prepared
from svmviz.errors import InputError
from svmviz.gui import launch
from svmviz.notebook import pickling
from svmviz.notebook.requests import Drawing, Left


class _Caller:
    """The two pipes to the process that started this one."""

    def __init__(self, on_leaving: Callable[[], object]) -> None:
        self.on_leaving = on_leaving
        self.requests: SimpleQueue[Any] = SimpleQueue()
        self._answers = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # Whatever a library prints must not get among the answers.
        self._incoming = os.fdopen(os.dup(0), "rb")
        # SciPy's libraries inspect standard input as they load. On Windows that would wait
        # for ever behind the listener's read of the same pipe.
        with Path(os.devnull).open("rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError), self._incoming as pipe:
            while True:
                self.requests.put(pickle.load(pipe))
        self.on_leaving()

    def answer(self, value: object) -> None:
        with suppress(OSError):
            self._answers.write(pickling.dumps(value))
            self._answers.flush()


def _end() -> NoReturn:
    """At once, because numba cannot be interrupted while it compiles."""
    os._exit(0)


class _Figures:
    def __init__(self) -> None:
        self._figure = ""
        self._fit_and_view: Any = None

    def draw(self, drawing: Drawing) -> bytes:
        arguments = drawing.arguments
        if drawing.figure != self._figure:
            self._fit_and_view = prepared(drawing.saved, arguments)
            self._figure = drawing.figure
        fit, view = self._fit_and_view
        options = render_arguments.figure_options(arguments)
        with tempfile.TemporaryDirectory() as folder:
            output = arguments.output = Path(folder, "figure" + drawing.suffix)
            launch.render(fit, view, options, arguments, lambda share: None)
            return output.read_bytes()


def _paint(caller: _Caller) -> None:
    launch.start_without_display()
    import svmviz.analysis.fit  # noqa: F401 (It loads while the caller still prepares the data.)

    figures = _Figures()
    while True:
        request = caller.requests.get()
        try:
            is_figure = isinstance(request, Drawing)
            caller.answer(figures.draw(request) if is_figure else launch.typeset_pdf(request))
        except InputError as error:
            caller.answer(InputError(str(error)))
        except Exception:
            caller.answer(RuntimeError(traceback.format_exc()))


def _show(caller: _Caller) -> None:
    application = launch.start_qt(drawing_example="svmviz.plot(X, y)")
    from svmviz.gui import session
    from svmviz.gui.returning_window import ReturningWindow

    saved = caller.requests.get()
    window = session.start(saved, kind=ReturningWindow)
    assert isinstance(window, ReturningWindow)
    caller.on_leaving = lambda: window.runner.post(window.abandon)
    application.exec()
    caller.answer(Left(window.left, window.left.scene.numbering is saved.scene.numbering))


def main() -> None:
    caller = _Caller(on_leaving=_end)
    try:
        {"paint": _paint, "show": _show}[sys.argv[1]](caller)
    except InputError as error:
        caller.answer(InputError(str(error)))
    _end()


if __name__ == "__main__":
    main()
