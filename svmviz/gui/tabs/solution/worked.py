"""The Worked solution tab."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from svmviz.analysis.explain.prose import Block, Heading
from svmviz.analysis.requests import Result
from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.exports.typeset import as_latex, as_markdown
from svmviz.gui.common.dialogs import ask_save_path
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.common.widgets import button, column, row
from svmviz.gui.plot_area import PlotArea
from svmviz.gui.query_controls import QueryField
from svmviz.gui.tabs.tab import Tab
from svmviz.gui.typesetting.math_view import MathView
from svmviz.gui.typesetting.pdf import as_pdf

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_TEXT_FORMATS = {"Markdown": (as_markdown, ".md"), "LaTeX": (as_latex, ".tex")}
_REST_MS = 250  # A drag has paused once no result has come for this long.


def _encoded(write: Callable[[Sequence[Block]], str], blocks: Sequence[Block]) -> bytes:
    return write(blocks).encode()


def _work_out(fit: "Fit") -> list[Block]:
    from svmviz.analysis.explain.worked import worked_solution

    return worked_solution(fit, every_pair=False)


class WorkedTab(Tab):
    """Working out and typesetting would compete with a drag, so they wait for it to rest."""

    def __init__(self, area: PlotArea) -> None:
        super().__init__(area)
        self.view = MathView("Worked solution")
        self._numbering: object = None
        self.blocks: list[Block] = []
        self._runner = JobRunner(self)
        self._working_out = LatestJob(self._runner)
        self._drag_rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._drag_rest.timeout.connect(self._start)
        self.document.settled.connect(self._end_wait)
        self.fold = button("Unfold all", "Unfold or fold every section", self._fold_all, "flat")
        self.view.typeset.connect(self._name_fold_button)
        self.copy = button("Copy", "Copy the solution", role="menu")
        self.save = button("Save", "Save the solution", role="menu")
        copy_menu, save_menu = QMenu(self.copy), QMenu(self.save)
        for name, (write, suffix) in _TEXT_FORMATS.items():
            copy_menu.addAction(f"As {name}", partial(self.copy_as, write))
            encode = partial(_encoded, write)
            save_menu.addAction(f"As {name}", partial(self.save_as, encode, name, suffix))
        save_menu.addAction("As PDF", partial(self.save_as, as_pdf, "PDF", ".pdf"))
        self.copy.setMenu(copy_menu)
        self.save.setMenu(save_menu)
        self.query = QueryField(area)
        self.query.added.connect(self._expect_query)
        self._awaited_section: str | None = None
        self.view.typeset.connect(self._scroll_to_query)
        buttons = row(self.query, self.fold, self.copy, self.save, margins=(8, 0, 12, 4))
        complaint = row(self.query.complaint, margins=(8, 0, 12, 0))
        self.setLayout(column(buttons, complaint, self.view, gap=0, margins=(8, 6, 0, 0)))

    def take_focus(self) -> None:
        self.view.setFocus()

    def enter(self) -> None:
        """If the model changed while the tab was closed, the old text must not pass for its own."""
        if self.area.result is not self.result:
            self.view.mark_outdated()

    def display(self, result: Result) -> None:
        if self.document.in_gesture:
            self._working_out.drop()
            self.view.mark_outdated()
            self._drag_rest.start()
        else:
            self._start()

    def _end_wait(self) -> None:
        if self._drag_rest.isActive() and not self.document.in_gesture:
            self._start()

    def _start(self) -> None:
        self._drag_rest.stop()
        result = self.result
        assert result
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

    def _expect_query(self) -> None:
        from svmviz.analysis.explain.worked.queries import query_title

        self._awaited_section = query_title(len(self.document.scene.queries) - 1)
        self.view.setFocus()

    def _scroll_to_query(self) -> None:
        """Once the section of the point that was typed is on the page."""
        heading = self.view.fold_buttons.get(self._awaited_section or "")
        if heading and heading.isVisibleTo(self.view):
            self._awaited_section = None
            self.view.verticalScrollBar().setValue(heading.y())

    def _fold_all(self) -> None:
        self.view.open_all(not self.view.all_open)

    def _name_fold_button(self) -> None:
        self.fold.setText("Fold all" if self.view.all_open else "Unfold all")
        self.fold.setAccessibleName(self.fold.text())
        self.fold.setEnabled(any(isinstance(block, Heading) for block in self.blocks))

    def copy_as(self, write: Callable[[Sequence[Block]], str]) -> None:
        QGuiApplication.clipboard().setText(write(self.blocks))

    def save_as(self, encode: Callable[[Sequence[Block]], bytes], name: str, suffix: str) -> None:
        path = ask_save_path(self, "Save the worked solution", "solution", {name: suffix})
        if path:
            try:
                disk.write_bytes(path, encode(self.blocks))
            except InputError as error:
                self.document.messages.refuse(error)

    def shut_down(self) -> None:
        self._drag_rest.stop()
        self._runner.close()
        self.view.shut_down()


make = WorkedTab
