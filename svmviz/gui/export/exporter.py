"""The window's exports: figures of what it shows, and the points and model for other programs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMessageBox, QWidget

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.exports import point_files
from svmviz.formats.exports.figure_options import FigureOptions, Size
from svmviz.formats.exports.script import sklearn_script
from svmviz.formats.options import Options
from svmviz.gui.common import dialogs, page_files
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.export import figure_files, figures
from svmviz.gui.export.figure_dialog import FigureDialog
from svmviz.gui.hidden_answer import refuse_if_hidden
from svmviz.gui.plot_area import PlotArea
from svmviz.numerals import counted

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_FIGURE_WIDTH, _GIF_WIDTH = 1800, 800  # pixels
_FLATTEST = 0.4  # a figure's least height, as a share of its width
_LIBSVM_ENTRY = "Points in LIBSVM format…"
# By menu entry: the kind of file, and its suffix.
DATA_FORMATS = {
    "Points as CSV…": ("CSV", ".csv"),
    _LIBSVM_ENTRY: ("LIBSVM", ".txt"),
    "scikit-learn script…": ("Python", ".py"),
}
_FIT_WRITERS = {".csv": point_files.points_csv, ".py": sklearn_script}


def _write_predictions(get_fit: Callable[[], "Fit"], new: Path, path: Path) -> str:
    """Returns what to tell the user. The imports are late, as the launch can spare them."""
    from svmviz.analysis.prediction import usable_model
    from svmviz.formats.exports.predictions import predicted_table
    from svmviz.formats.tables.new_rows import rows_in_file

    fit = get_fit()
    usable_model(fit)
    table = predicted_table(fit, rows_in_file(fit.scene, new, Options()))
    disk.write_bytes(path, table.file_content)
    news = f"Predicted {counted(table.answered, 'row')} of {new.name}, and saved {path.name}."
    return " ".join([news, *table.notes])


class Exporter:
    def __init__(self, window: QWidget, area: PlotArea, runner: JobRunner) -> None:
        self._window, self._area, self._runner = window, area, runner
        self._messages = area.document.messages
        self._writing: list[Path] = []
        self._close_afterwards = False
        self.dialog: FigureDialog | None = None  # made when it is first asked for

    def content(self) -> figures.FigureContent:
        """What is on screen. A fit that is not final is trained again for the figure."""
        area = self._area
        final = {
            pane.index: pane.result
            for pane in area.panes
            if pane.result and pane.current and pane.result.phase == "done"
        }
        return figures.FigureContent(
            scene=area.document.scene,
            look=area.theme.look,
            view=replace(
                area.document.view,
                region=area.region,
                camera=area.view3d.canvas.camera,
            ),
            selection=area.document.selection,
            fits={index: result.fit for index, result in final.items()},
            margins={pane.index: pane.picture.margin for pane in area.panes},
            steps=final[0].steps if 0 in final else None,
            cursor=area.request.cursor,
        )

    def _sized(self, width: int) -> figures.FigureContent:
        """The content, in the shape of what is on screen."""
        shown = self._area.view3d if self._area.document.view.is_3d else self._area
        height = round(width * min(1.0, max(_FLATTEST, shown.height() / shown.width())))
        return replace(self.content(), options=FigureOptions(Size(width, height)))

    def _ask(self, title: str, kinds: dict[str, str]) -> Path | None:
        return dialogs.ask_save_path(
            self.dialog if self.dialog and self.dialog.isVisible() else self._window,
            title,
            Path(self._area.document.scene.title).stem + " export",
            kinds,
        )

    def _run(
        self,
        path: Path,
        job: Callable[[], object],
        remark: str = "",
        then: Callable[[Any], object] | None = None,
    ) -> None:
        """`then` is given the job's result."""
        self._messages.dismiss()  # It may say that the last attempt failed.
        self._messages.progress(f"Writing {path.name}…")
        self._writing.append(path)

        def done(result: object) -> None:
            self._writing.remove(path)
            self._messages.news(f"Saved {path.name}. {remark}".strip())
            if then:
                then(result)
            if self._close_afterwards and not self._writing:
                self._window.close()

        def refused(error: InputError) -> None:
            self._writing.remove(path)
            self._close_afterwards = False
            self._messages.end_progress()
            self._messages.warn(error)

        self._runner.run(job, done, refused)

    def may_close(self) -> bool:
        """A first attempt waits for the files being written. A second gives them up."""
        self._close_afterwards = bool(self._writing) and not self._close_afterwards
        if self._close_afterwards:
            self._messages.say(
                f"svmviz will close once {self._writing[-1].name} is written.",
                {"Close now": self._window.close},
            )
        return not self._close_afterwards

    def copy_figure(self) -> None:
        self._copy(self._sized(_FIGURE_WIDTH))

    def _copy(self, content: figures.FigureContent) -> None:
        def done(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._messages.news("The figure is on the clipboard.")

        if self.dialog:
            self.dialog.accept()
        page = figure_files.page_for(content)
        self._runner.run(partial(figures.image, content, page), done, self._messages.warn)

    def _save(self, content: figures.FigureContent) -> None:
        assert self.dialog
        path = self._ask("Export the figure", page_files.KINDS)
        if path:
            self.dialog.accept()
            self._run(path, partial(figure_files.export, content, path))

    def figure(self) -> None:
        if self.dialog is None:
            self.dialog = FigureDialog(self._window, self._runner)
            self.dialog.save_wanted.connect(self._save)
            self.dialog.copy_wanted.connect(self._copy)
        self.dialog.offer(self._sized(_FIGURE_WIDTH))

    def animation(self, sweep: str | None) -> None:
        if refuse_if_hidden(self._area.document, "An animation"):
            return
        path = self._ask("Export the animation", {"GIF": ".gif"})
        if path:

            def report(share: float) -> None:
                text = f"Writing {path.name}… {share:.0%}"
                self._runner.post(partial(self._messages.progress, text))

            content = self._sized(_GIF_WIDTH)
            self._run(path, partial(figure_files.export, content, path, sweep, report))

    def data(self, entry: str) -> None:
        kind, suffix = DATA_FORMATS[entry]
        if entry != _LIBSVM_ENTRY and refuse_if_hidden(self._area.document, "This export"):
            return
        path = self._ask("Export", {kind: suffix})
        if path is None:
            return
        if entry == _LIBSVM_ENTRY:
            self._libsvm(path)
            return
        get_fit = self._final_fit()
        self._run(path, lambda: disk.write_bytes(path, _FIT_WRITERS[suffix](get_fit())))

    def _final_fit(self) -> Callable[[], "Fit"]:
        """A call that gives the model on screen. It may train, so it belongs on another thread."""
        content = self.content()
        if content.cursor:  # The plot shows one of the solver's steps, which is no model.
            content.fits.clear()
        return partial(content.fit, self._area.document.view.pane)

    def predictions(self) -> None:
        """Ask for a file of rows, and write them to another with the model's answers."""
        if refuse_if_hidden(self._area.document, "Predictions"):
            return
        new = dialogs.ask_open_path(
            self._window, "Apply the model to a file", dialogs.TABLE_FILTERS
        )
        if new is None:
            return
        stem = f"{new.stem} predicted"
        path = dialogs.ask_save_path(self._window, "Save the predictions", stem, {"CSV": ".csv"})
        if path is None:
            return
        if disk.is_same_file(path, new):
            self._messages.warn(f"The predictions would replace {new.name}. Choose another name.")
            return
        job = partial(_write_predictions, self._final_fit(), new, path)
        self._run(path, job, then=self._messages.say)

    def _libsvm(self, path: Path) -> None:
        scene, remark = self._area.document.scene, ""
        # The file dialog has asked about `path`, but it does not know of the second file.
        for test_path in point_files.libsvm_rows(scene, path).keys() - {path}:
            question = f"The test points go to {test_path.name}, which exists. Replace it?"
            if test_path.exists() and not self._agrees(question):
                self._messages.news("Nothing was exported.")
                return
            remark = f"The test points are in {test_path.name}."

        def write() -> None:
            for file, data in point_files.libsvm_files(scene, path).items():
                disk.write_bytes(file, data)

        self._run(path, write, remark)

    def _agrees(self, question: str) -> bool:
        yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
        return QMessageBox.warning(self._window, "svmviz", question, yes | no, no) == yes
