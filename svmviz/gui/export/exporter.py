"""The window's exports: figures of what it shows, and the points and model for other programs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.formats.exports import point_files
from svmviz.formats.exports.script import sklearn_script
from svmviz.gui.common import dialogs
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.export import figure_files, figures
from svmviz.gui.panels.message_bar import MessageBar
from svmviz.gui.panels.status_bar import StatusBar
from svmviz.gui.plot_area import PlotArea

_LIBSVM_ENTRY = "Points in LIBSVM format…"
# By menu entry: the kind of file, and its suffix.
DATA_FORMATS = {
    "Points as CSV…": ("CSV", ".csv"),
    _LIBSVM_ENTRY: ("LIBSVM", ".txt"),
    "scikit-learn script…": ("Python", ".py"),
}
_FIT_WRITERS = {".csv": point_files.points_csv, ".py": sklearn_script}


class Exporter:
    def __init__(
        self,
        window: QWidget,
        area: PlotArea,
        runner: JobRunner,
        messages: MessageBar,
        status: StatusBar,
    ) -> None:
        self._window, self._area, self._runner, self._messages = window, area, runner, messages
        self._status = status
        self._writing: list[Path] = []
        self._close_afterwards = False

    def content(self) -> figures.FigureContent:
        """What is on screen. A fit that is not final is trained again for the figure."""
        area, first = self._area, self._area.panes[0]
        final = {
            pane.index: pane.result
            for pane in area.panes
            if pane.result and pane.current and pane.result.phase == "done"
        }
        return figures.FigureContent(
            scene=area.document.scene,
            look=area.theme.look,
            region=first.canvas.region,
            view=area.picture,
            overlays=area.overlays,
            pair=area.request.pair,
            selection=area.document.selection,
            line=first.picture.line,
            camera=area.view3d.canvas.camera,
            feature_map=area.view3d.map.value,
            fits={index: result.fit for index, result in final.items()},
            steps=final[0].steps if 0 in final else None,
            cursor=area.request.cursor,
        )

    def _size(self, width: int) -> tuple[int, int]:
        """In the shape of what is on screen."""
        shown = self._area.view3d if self._area.mode == "3-D" else self._area
        return width, round(width * min(1.0, max(0.4, shown.height() / shown.width())))

    def _ask(self, title: str, kinds: dict[str, str]) -> Path | None:
        return dialogs.ask_save_path(
            self._window, title, Path(self._area.document.scene.title).stem + " export", kinds
        )

    def _run(self, path: Path, job: Callable[[], object], remark: str = "") -> None:
        self._messages.hide()  # It may say that the last attempt failed.
        self._status.mention(f"Writing {path.name}…", lasting=True)
        self._writing.append(path)

        def done(_: object) -> None:
            self._writing.remove(path)
            self._status.mention(f"Saved {path.name}. {remark}".strip())
            if self._close_afterwards and not self._writing:
                self._window.close()

        def refused(error: InputError) -> None:
            self._writing.remove(path)
            self._close_afterwards = False
            self._status.mention("")
            self._messages.warn(str(error))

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
        def done(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._status.mention("The figure is on the clipboard.")

        self._runner.run(
            partial(figures.image, self.content(), self._size(1800)),
            done,
            lambda error: self._messages.warn(str(error)),
        )

    def figure(self) -> None:
        width, accepted = 1800, True
        path = self._ask("Export the figure", {"PNG": ".png", "SVG": ".svg", "PDF": ".pdf"})
        if path and path.suffix.lower() == ".png":
            width, accepted = QInputDialog.getInt(
                self._window,
                "Export the figure",
                "Width in pixels:",
                width,
                300,
                figure_files.MAX_SIDE,
                100,
            )
        if path and accepted:
            self._run(path, partial(figure_files.export, self.content(), path, self._size(width)))

    def animation(self, sweep: str | None) -> None:
        if path := self._ask("Export the animation", {"GIF": ".gif"}):

            def report(share: float) -> None:
                text = f"Writing {path.name}… {share:.0%}"
                self._runner.post(partial(self._status.mention, text, lasting=True))

            size = self._size(800)
            self._run(path, partial(figure_files.export, self.content(), path, size, sweep, report))

    def data(self, entry: str) -> None:
        kind, suffix = DATA_FORMATS[entry]
        path = self._ask("Export", {kind: suffix})
        if path is None:
            return
        if entry == _LIBSVM_ENTRY:
            self._libsvm(path)
            return
        content, pane = self.content(), self._area.document.pane
        if content.cursor:  # The plot shows one of the solver's steps, which is no model.
            content.fits.clear()
        self._run(path, lambda: disk.write_bytes(path, _FIT_WRITERS[suffix](content.fit(pane))))

    def _libsvm(self, path: Path) -> None:
        scene, remark = self._area.document.scene, ""
        # The file dialog has asked about `path`, but it does not know of the second file.
        for test_path in point_files.libsvm_rows(scene, path).keys() - {path}:
            question = f"The test points go to {test_path.name}, which exists. Replace it?"
            if test_path.exists() and not self._agrees(question):
                self._status.mention("Nothing was exported.")
                return
            remark = f"The test points are in {test_path.name}."

        def write() -> None:
            for file, data in point_files.libsvm_files(scene, path).items():
                disk.write_bytes(file, data)

        self._run(path, write, remark)

    def _agrees(self, question: str) -> bool:
        yes, no = QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No
        return QMessageBox.warning(self._window, "svmviz", question, yes | no, no) == yes
