"""Starting Qt, with a remedy in place of the abort that it gives when it cannot start."""

import argparse
import ctypes
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from svmviz.errors import InputError
from svmviz.formats.disk import is_lesson
from svmviz.formats.exports.figure_options import FigureOptions
from svmviz.formats.options import Options
from svmviz.formats.source import open_source
from svmviz.formats.tables.questions import ChoiceNeededError
from svmviz.scene.settings import panes
from svmviz.scene.view_state import ViewState

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from svmviz.analysis.explain.prose import Block
    from svmviz.analysis.fit import Fit

_RENDER = "svmviz render two-lines -o picture.png"


def _missing_library(cause: object) -> str:
    if sys.platform != "linux":
        return f"Qt cannot be loaded ({cause}). Install svmviz again."
    packages = " ".join(Path(__file__).with_name("debian-packages.txt").read_text().split())
    return (
        f"Qt lacks a system library ({cause}). On Debian or Ubuntu: sudo apt-get install {packages}"
    )


def _why_no_platform(drawing_example: str) -> str:
    from PySide6.QtCore import QLibraryInfo

    plugin = Path(
        QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so"
    )
    if plugin.exists() and os.environ.get("DISPLAY"):
        try:
            ctypes.CDLL(str(plugin))
        except OSError as error:
            return _missing_library(error)
    return (
        "There is no display to open the window on. Run it from a desktop or over ssh -X, "
        f"or draw a figure: {drawing_example}"
    )


def start_qt(platform: str | None = None, drawing_example: str = _RENDER) -> "QApplication":
    """With no display, the error offers `drawing_example` in place of a window."""
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(_missing_library(error)) from error
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running

    def explain(kind: QtMsgType, _context: object, _message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts as soon as this returns.
            print("svmviz:", _why_no_platform(drawing_example), file=sys.stderr, flush=True)
            os._exit(2)

    if sys.platform == "win32":  # Otherwise the taskbar shows Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("svmviz")
    qInstallMessageHandler(explain)
    application = QApplication(["svmviz", *(["-platform", platform] if platform else [])])
    qInstallMessageHandler(None)  # type: ignore[arg-type, unused-ignore]
    application.setOrganizationName("svmviz")
    application.setApplicationName("svmviz")
    application.setStyle("Fusion")
    return application


def complain(text: str) -> None:
    start_qt()
    from svmviz.gui.common.dialogs import tell

    tell(text)


def start_without_display() -> None:
    # Windows always has a desktop, and its offscreen platform has no fonts.
    start_qt(None if sys.platform == "win32" else "offscreen")


def typeset_pdf(blocks: "list[Block]") -> bytes:
    start_without_display()
    from svmviz.gui.typesetting.pdf import as_pdf

    return as_pdf(blocks)


def _check_lesson(path: Path, options: Options) -> None:
    """A fault in it is told in the terminal, as one in any other file is."""
    from svmviz.formats.lesson_file import load

    if options != Options():
        raise InputError("A lesson sets its own data and model, so it takes no options.")
    try:
        load(path)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def open_window(source: str | None, options: Options) -> int:
    question = None
    lesson = Path(source) if source and is_lesson(Path(source)) else None
    if lesson:
        _check_lesson(lesson, options)
        source = None
    try:
        saved = open_source(source or "two-lines", options)
    except ChoiceNeededError as error:
        saved, question = open_source("two-lines", Options()), error
    application = start_qt()
    from svmviz.gui.session import run

    return run(application, saved, source, question, options, lesson)


def render(
    fit: "Fit",
    view: ViewState,
    options: FigureOptions,
    arguments: argparse.Namespace,
    report: Callable[[float], object],
) -> None:
    start_without_display()
    from svmviz.gui.common import theme
    from svmviz.gui.export import animations, figure_files, figures

    look = theme.DARK if arguments.dark else theme.LIGHT
    view = panes.view_for(fit.scene, view)
    content = figures.FigureContent(fit.scene, look, view, fits={0: fit}, options=options)
    content = animations.at_saved_step(content)
    figure_files.export(content, arguments.output, arguments.sweep, report)
