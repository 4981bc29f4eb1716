"""Opening and saving. Reading and writing happen off the GUI thread."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from svmviz.errors import InputError
from svmviz.formats import source
from svmviz.formats.disk import SCENE_SUFFIX, FileChangedError, is_lesson, is_scene
from svmviz.formats.options import Options
from svmviz.formats.tables.questions import ChoiceNeededError
from svmviz.gui.common import dialogs, folders
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.plot_area import PlotArea
from svmviz.numerals import counted
from svmviz.scene.datasets import catalog
from svmviz.scene.drafts import Draft
from svmviz.scene.scene import Saved, Scene, empty_scene
from svmviz.scene.work import Work

_FILTERS = f"All files (*);;Scenes (*.svmviz);;Tables ({dialogs.TABLES})"
_RECENT = 8


def _write_scene(path: Path, saved: Saved, check: bool) -> str:
    from svmviz.formats.scenes import scene_file

    if check:
        return scene_file.save_if_unchanged(path, saved)
    return scene_file.save(path, saved)


def _with_test_file(scene: Scene, path: Path) -> Scene:
    from svmviz.formats.tables.held_out_file import with_test_file

    return with_test_file(scene, path, Options())


def _test_set_news(before: Scene, after: Scene, name: str) -> str:
    count = counted(len(after.points) - len(after.training_rows), "row")
    sentences = [f"The test set is {count} of {name}."]
    skipped = int(after.set_aside.test.sum())
    if skipped:
        sentences.append(f"{counted(skipped, 'row')} skipped for a missing value.")
    if before.split.share:
        sentences.append("The points that were held out are now trained on.")
    return " ".join([*sentences, *after.notes[len(before.notes) :]])


def _question(draft: Draft, earlier: bool) -> str:
    if draft.path is None:
        return f"Save your work on “{draft.latest.title}” as a scene?"
    if earlier:
        return (
            f"This earlier version of {draft.path.name} is not saved. Save it under another name?"
        )
    return f"Save your changes to {draft.path.name}?"


def recent() -> list[Path]:
    return [
        Path(name) for name in str(folders.preferences().value("recent", "")).split("\n") if name
    ]


def add_recent(path: Path) -> None:
    paths = [path.resolve(), *(each for each in recent() if each != path.resolve())]
    folders.preferences().setValue("recent", "\n".join(map(str, paths[:_RECENT])))


class Files(QObject):
    lesson_chosen = Signal(Path)  # opened or dropped like any other file

    def __init__(self, window: QWidget, area: PlotArea, runner: JobRunner) -> None:
        super().__init__(window)
        self._window, self._area, self._document = window, area, area.document
        self._runner, self._messages = runner, area.document.messages
        self._reading = LatestJob(runner)
        self.saving = False

    @property
    def reading(self) -> bool:
        return self._reading.running

    def new(self) -> None:
        self._reading.drop()
        self._messages.end_progress()
        self._document.load(Saved(empty_scene(self._document.scene.settings)))

    def open_dataset(self, name: str) -> None:
        self._read(lambda: Saved(catalog.build(name)), catalog.DATASETS[name].title)

    def ask_to_open(self) -> None:
        path = dialogs.ask_open_path(self._window, "Open", _FILTERS)
        if path:
            self.open(path)

    def open(self, path: Path) -> None:
        if is_lesson(path):
            self.lesson_chosen.emit(path)
        else:
            self._read(partial(source.open_file, path, Options()), path.name, path)

    def open_text(self, text: str) -> None:
        self._read(partial(source.open_table, text, "Pasted points", Options()), "The pasted text")

    def _read(self, reader: Callable[[], Saved], name: str, path: Path | None = None) -> None:
        self._messages.progress(f"Reading {name}…")

        def refused(error: InputError) -> None:
            self._messages.end_progress()
            if isinstance(error, ChoiceNeededError):
                self.ask_columns(error, path)
            else:
                self._messages.refuse(f"{name}: {error}")

        self._reading.start(reader, partial(self._show, path), refused)

    def _show(self, path: Path | None, saved: Saved) -> None:
        self._messages.end_progress()
        self._messages.dismiss()
        self._document.load(saved, path if path and is_scene(path) else None)
        if path:
            add_recent(path)

    def ask_columns(self, question: ChoiceNeededError, path: Path | None) -> None:
        # It imports the readers, which the launch can spare.
        from svmviz.gui.files.import_dialog import ImportDialog

        dialog = ImportDialog(self._window, question, self._area.theme.look, self._runner)
        dialog.opened.connect(partial(self._show, path))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def ask_for_test_set(self) -> None:
        path = dialogs.ask_open_path(
            self._window, "Use a file as the test set", dialogs.TABLE_FILTERS
        )
        if path:
            self.use_as_test_set(path)

    def use_as_test_set(self, path: Path) -> None:
        document = self._document
        document.end()
        before = document.scene
        self._messages.progress(f"Reading {path.name}…")

        def done(after: Scene) -> None:
            self._messages.end_progress()
            if document.scene is before:
                document.edit("Use a test set", lambda _: after)
                self._messages.say(_test_set_news(before, after, path.name))
            elif document.scene.numbering is before.numbering:
                self.use_as_test_set(path)  # An edit made during the reading must not be lost.

        def refused(error: InputError) -> None:
            self._messages.end_progress()
            self._messages.refuse(error)

        self._reading.start(partial(_with_test_file, document.shown, path), done, refused)

    def _path_for(self, draft: Draft, ask: bool, addition: str) -> Path | None:
        if draft.path and not ask:
            return draft.path
        stem = draft.path.stem + addition if draft.path else Path(draft.latest.title).stem
        return dialogs.ask_save_path(self._window, "Save the scene", stem, {"Scene": SCENE_SUFFIX})

    def save(self, ask: bool = False, addition: str = "") -> None:
        self._document.end()
        self._finish_saving()
        draft = self._document.work.draft
        path = self._path_for(draft, ask, addition)
        if path is None:
            return
        if path.resolve() == draft.path:
            self._write(draft, path)
        else:
            self.save_to(path)

    def save_to(self, path: Path) -> None:
        """Save to a file that the user has agreed to replace, whatever it holds."""
        self._finish_saving()
        self._write(self._document.work.draft, path, overwrite=True)

    def _write(self, draft: Draft, path: Path, overwrite: bool = False) -> None:
        self.saving = True
        saved = draft.saved
        # About any other file that exists, the dialog that named it has asked already.
        check = path.resolve() == draft.path and not overwrite

        def done(digest: str) -> None:
            self.saving = False
            self._document.mark_saved(draft, saved.scene, path, digest)
            add_recent(path)

        def refused(error: InputError) -> None:
            self.saving = False
            if isinstance(error, FileChangedError):
                self._ask_about_changed_file(draft, path)
                return
            self._messages.warn(
                f"{error} Your work is still here.", {"Save elsewhere…": partial(self.save, True)}
            )

        self._saver = self._runner.run(partial(_write_scene, path, saved, check), done, refused)

    def _ask_about_changed_file(self, draft: Draft, path: Path) -> None:
        self._document.mark_file_changed(draft)
        answer = dialogs.ask_about_changed_file(self._window, path.name)
        if answer is dialogs.ChangedFileAnswer.OVERWRITE:
            self._write(draft, path, overwrite=True)
        elif answer is dialogs.ChangedFileAnswer.RELOAD:
            self.open(path)
        elif answer is dialogs.ChangedFileAnswer.SAVE_AS:
            other = self._path_for(draft, ask=True, addition=" copy")
            if other:
                self._write(draft, other)

    def _finish_saving(self) -> None:
        """Two saves must not overtake each other, and closing must know how the last one ended."""
        # A save that finds its file changed may start another.
        while self.saving and not self._runner.closed:
            self._saver.join()
            self._runner.flush()

    def may_close(self) -> bool:
        """Ask about each unsaved draft, with that draft on screen. Cancel puts everything back."""
        self._finish_saving()
        document = self._document
        document.end()
        work_on_screen, unsaved = document.work, document.drafts.unsaved()
        for place, draft in enumerate(unsaved):
            earlier = draft.path is not None and document.drafts.home(draft) is None
            if draft is not document.work.draft:
                document.switch_to(Work(draft))
            remaining = len(unsaved) - place - 1
            answer = dialogs.ask_about_unsaved(self._window, _question(draft, earlier), remaining)
            if answer == dialogs.Answer.NoToAll:
                break
            if answer == dialogs.Answer.Save:
                self.save(ask=earlier, addition=" earlier" if earlier else "")
                self._finish_saving()
            if answer != dialogs.Answer.Discard and document.drafts.is_unsaved(draft):
                if document.work is not work_on_screen:
                    document.switch_to(work_on_screen)
                return False
        return True
