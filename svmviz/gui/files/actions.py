"""Opening and saving. Reading and writing happen off the GUI thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from svmviz.errors import InputError
from svmviz.formats import source
from svmviz.formats.disk import FileChangedError
from svmviz.formats.source import SCENE_SUFFIX, ChoiceNeededError, Options
from svmviz.formats.tables.columns import DecimalDoubtError, Reading, to_scene
from svmviz.gui.common import dialogs, folders
from svmviz.gui.common.jobs import JobRunner
from svmviz.gui.files.import_dialog import ImportDialog
from svmviz.gui.panels.message_bar import MessageBar
from svmviz.gui.plot_area import PlotArea
from svmviz.scene.datasets import catalog
from svmviz.scene.history import History
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.view_state import Region, ViewState
from svmviz.scene.work import Work

_FILTERS = "All files (*);;Scenes (*.svmviz);;Tables (*.csv *.tsv *.txt *.dat *.xlsx *.arff *.mat)"
_RECENT = 8
Reader = Callable[[Options], Saved]


def _read_text(text: str, options: Options) -> Saved:
    from svmviz.formats.tables.readers import read_text

    return Saved(
        source.from_tables({"": read_text(text, options.decimal)}, "Pasted points", options)
    )


def _write_scene(path: Path, saved: Saved, check: bool) -> str:
    from svmviz.formats.scenes import scene_file

    if check:
        return scene_file.save_if_unchanged(path, saved)
    return scene_file.save(path, saved)


def _question(work: Work, earlier: bool) -> str:
    if work.path is None:
        return f"Save your work on “{work.latest.title}” as a scene?"
    if earlier:
        return f"This earlier version of {work.path.name} is not saved. Save it under another name?"
    return f"Save your changes to {work.path.name}?"


def recent() -> list[Path]:
    return [
        Path(name) for name in str(folders.preferences().value("recent", "")).split("\n") if name
    ]


def add_recent(path: Path) -> None:
    paths = [path.resolve(), *(each for each in recent() if each != path.resolve())]
    folders.preferences().setValue("recent", "\n".join(map(str, paths[:_RECENT])))


class Files(QObject):
    def __init__(
        self, window: QWidget, area: PlotArea, runner: JobRunner, messages: MessageBar
    ) -> None:
        super().__init__(window)
        self._window, self._area, self._document = window, area, area.document
        self._runner, self._messages = runner, messages
        self._ticket = 0  # Only the latest thing asked for is opened.
        self.reading = self.saving = False

    def new(self) -> None:
        self._ticket, self.reading = self._ticket + 1, False
        settings = replace(self._document.scene.settings, gamma=0.5)
        self._document.load(Saved(Scene(settings=settings, title="My points")))

    def open_dataset(self, name: str) -> None:
        self._read(lambda _: Saved(catalog.build(name)), catalog.DATASETS[name].title)

    def ask_to_open(self) -> None:
        if path := dialogs.ask_open_path(self._window, "Open", _FILTERS):
            self.open(path)

    def open(self, path: Path, options: Options | None = None) -> None:
        self._read(partial(source.open_file, path), path.name, path, options)

    def open_text(self, text: str) -> None:
        self._read(partial(_read_text, text), "The pasted text")

    def _read(
        self, reader: Reader, name: str, path: Path | None = None, options: Options | None = None
    ) -> None:
        self._ticket += 1
        ticket, asked, self.reading = self._ticket, options or Options(), True
        self._area.pointed.emit(f"Reading {name}…")

        def done(saved: Saved) -> None:
            if self._finish_reading(ticket):
                self._messages.hide()
                self._document.load(saved, path if path and source.is_scene(path) else None)
                if path:
                    add_recent(path)

        def refused(error: InputError) -> None:
            if not self._finish_reading(ticket):
                return
            if isinstance(error, ChoiceNeededError):
                self.ask_columns(error, asked, path, reader)
            elif isinstance(error, DecimalDoubtError):
                again = partial(self._read, reader, name, path)
                choices = {
                    "Decimal point": partial(again, replace(asked, decimal=".")),
                    "Decimal comma": partial(again, replace(asked, decimal=",")),
                }
                self._messages.say(f"{name}: {error.doubt}", choices)
            else:
                self._messages.refuse(f"{name}: {error}")

        self._runner.run(partial(reader, asked), done, refused)

    def _finish_reading(self, ticket: int) -> bool:
        if ticket == self._ticket:
            self.reading = False
            self._area.pointed.emit("")
        return ticket == self._ticket

    def ask_columns(
        self, question: ChoiceNeededError, options: Options, path: Path | None, reader: Reader
    ) -> None:
        dialog = ImportDialog(self._window, question, self._area.theme.look)

        def chosen(sheet: str, reading: Reading, now: Options) -> Saved:
            """Read again only if the decimal mark has been settled since."""
            tables = question.tables
            try:
                if now.decimal != options.decimal:
                    reader(now)
            except ChoiceNeededError as again:
                tables = again.tables
            scene = to_scene(tables[sheet], reading, question.title)
            return Saved(source.configured(scene, replace(now, type=reading.type)))

        def accept() -> None:
            self._read(
                partial(chosen, dialog.sheet.value, dialog.reading), question.title, path, options
            )

        dialog.accepted.connect(accept)
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _path_for(self, work: Work, ask: bool, addition: str) -> Path | None:
        if work.path and not ask:
            return work.path
        stem = work.path.stem + addition if work.path else Path(work.latest.title).stem
        return dialogs.ask_save_path(self._window, "Save the scene", stem, {"Scene": SCENE_SUFFIX})

    def save(self, ask: bool = False, addition: str = "") -> None:
        self._document.end()
        self._finish_saving()
        work = self._document.unsaved_work.work
        path = self._path_for(work, ask, addition)
        if path is None:
            return
        if path.resolve() == work.path:
            self._write(work, self._area.view, path)
        else:
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        """Save to a file that the user has agreed to replace, whatever it holds."""
        self._finish_saving()
        self._write(self._document.unsaved_work.work, self._area.view, path, overwrite=True)

    def _write(self, work: Work, view: Region | None, path: Path, overwrite: bool = False) -> None:
        self.saving = True
        saved = Saved(work.latest, ViewState(region=view), work.digest)
        # About any other file that exists, the dialog that named it has asked already.
        check = path.resolve() == work.path and not overwrite

        def done(digest: str) -> None:
            self.saving = False
            self._document.mark_saved(work, saved.scene, path, digest)
            add_recent(path)

        def refused(error: InputError) -> None:
            self.saving = False
            if isinstance(error, FileChangedError):
                self._ask_about_changed_file(work, view, path)
                return
            self._messages.warn(
                f"{error} Your work is still here.", {"Save elsewhere…": partial(self.save, True)}
            )

        self._saver = self._runner.run(partial(_write_scene, path, saved, check), done, refused)

    def _ask_about_changed_file(self, work: Work, view: Region | None, path: Path) -> None:
        self._document.mark_file_changed(work)
        answer = dialogs.ask_about_changed_file(self._window, path.name)
        if answer is dialogs.ChangedFileAnswer.OVERWRITE:
            self._write(work, view, path, overwrite=True)
        elif answer is dialogs.ChangedFileAnswer.RELOAD:
            self.open(path)
        elif answer is dialogs.ChangedFileAnswer.SAVE_AS:
            other = self._path_for(work, ask=True, addition=" copy")
            if other:
                self._write(work, view, other)

    def _finish_saving(self) -> None:
        """Two saves must not overtake each other, and closing must know how the last one ended."""
        # A save that finds its file changed may start another.
        while self.saving and not self._runner.closed:
            self._saver.join()
            self._runner.flush()

    def may_close(self) -> bool:
        """Ask about each unsaved work, with that work on screen. Cancel puts everything back."""
        self._finish_saving()
        document, area, unsaved_work = self._document, self._area, self._document.unsaved_work
        document.end()
        works, first, history = unsaved_work.unsaved(), unsaved_work.work, document.history
        here, mode = Saved(document.scene, ViewState(region=area.view)), area.mode
        for number, work in enumerate(works):
            earlier = work.path is not None and unsaved_work.home(work) is None
            if work is not first:
                document.swap(Saved(work.latest), History())
            answer = dialogs.ask_about_unsaved(
                self._window, _question(work, earlier), len(works) - number - 1
            )
            if answer == dialogs.Answer.NoToAll:
                break
            if answer == dialogs.Answer.Save:
                self.save(earlier, " earlier" * earlier)
                self._finish_saving()
            if answer != dialogs.Answer.Discard and unsaved_work.is_unsaved(work):
                if work is not first:
                    document.swap(here, history)
                    area.set_mode(mode)
                return False
        return True
