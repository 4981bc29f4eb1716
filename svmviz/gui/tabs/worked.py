"""The Worked solution tab."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from svmviz.analysis.explain.prose import Block
from svmviz.analysis.requests import Result
from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.exports.typeset import as_latex, as_markdown
from svmviz.gui.common.dialogs import ask_save_path
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.math_view import MathView
from svmviz.gui.common.widgets import STRETCH, button, column, row
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.tabs.tab import Tab

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_FORMATS = {"Markdown": (as_markdown, ".md"), "LaTeX": (as_latex, ".tex")}


def _work_out(fit: "Fit") -> list[Block]:
    from svmviz.analysis.explain.worked import worked_solution

    return worked_solution(fit, every_pair=False)


class WorkedTab(Tab):
    """Its text is worked out on a thread of its own, so that a drag does not wait for it."""

    pace = 200

    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self.view = MathView("Worked solution")
        self._numbering: object = None
        self.blocks: list[Block] = []
        self._runner = JobRunner(self)
        self._working_out = LatestJob(self._runner)
        self.copy = button("Copy", "Copy the solution", role="menu")
        self.save = button("Save", "Save the solution", role="menu")
        for control, act in ((self.copy, self.copy_as), (self.save, self.save_as)):
            menu = QMenu(control)
            for name, (write, suffix) in _FORMATS.items():
                menu.addAction(f"As {name}", partial(act, write, name, suffix))
            control.setMenu(menu)
        self.setLayout(
            row(
                self.view,
                column(self.copy, self.save, STRETCH, margins=(0, 8, 8, 8)),
                margins=(8, 0, 0, 0),
            )
        )

    def display(self, result: Result) -> None:
        self._working_out.start_next(
            partial(_work_out, result.fit),
            partial(self._typeset, result),
            lambda _: self._typeset(result, []),
        )

    def _typeset(self, result: Result, blocks: list[Block]) -> None:
        self.blocks = blocks
        self.view.display(blocks, self.area.theme.tab_look)
        if self._numbering is not result.fit.scene.numbering:
            self._numbering = result.fit.scene.numbering
            self.view.verticalScrollBar().setValue(0)

    def copy_as(self, write: Callable[[Sequence[Block]], str], *_: str) -> None:
        QGuiApplication.clipboard().setText(write(self.blocks))

    def save_as(self, write: Callable[[Sequence[Block]], str], name: str, suffix: str) -> None:
        path = ask_save_path(self, "Save the worked solution", "solution", {name: suffix})
        if path:
            try:
                disk.write_bytes(path, write(self.blocks).encode())
            except InputError as error:
                self.document.messages.refuse(error)

    def shut_down(self) -> None:
        self._runner.close()


make = WorkedTab
