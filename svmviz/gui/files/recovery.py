"""Unsaved work, copied to disk as it changes and offered back after a crash.

Each window has a folder with a lock. A folder whose lock nobody holds belongs to a dead process.
"""

import shutil
import threading
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QLockFile, QObject, QSysInfo, QTimer

from svmviz.errors import InputError
from svmviz.formats import lesson_copy
from svmviz.formats.scenes import recovery_copy
from svmviz.formats.scenes.recovery_copy import RecoveryCopy
from svmviz.gui.common import folders
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.document import Document
from svmviz.gui.lessons.lesson_document import LessonDocument
from svmviz.scene.lessons.lesson import FiledLesson

_DELAY_MS = 400  # A run of quick edits shares one copy, and a crash loses under half a second.
_Copies: TypeAlias = dict[Path, RecoveryCopy | FiledLesson]  # by the file that holds each


class _Restored(NamedTuple):
    copies: list[RecoveryCopy]
    lessons: dict[Path, FiledLesson]  # by the folder that holds each
    problems: list[str]
    folders_to_keep: set[Path]  # Each holds a copy that could not be taken up.


def _copies_in(folder: Path) -> list[Path]:
    return [*folder.glob("[0-9]*.svmviz"), *folder.glob(lesson_copy.NAME)]


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # However old, a lock holds while its process lives.
    return lock


def _claim(folder: Path) -> QLockFile | None:
    """The lock of a dead window's folder, or None if its window lives.

    On a full disk the lock cannot be written. It is returned all the same, though not held.
    """
    lock = _lock_of(folder)
    if lock.tryLock(0):
        return lock
    # Qt clears a dead process's lock only if it can read it, and has room for a second lock.
    # Removing it is safe, because the system refuses while a process on this computer holds it.
    _, host, _ = lock.getLockInfo()
    if host in ("", QSysInfo.machineHostName()):
        lock.removeStaleLockFile()
    if lock.tryLock(0) or not Path(lock.fileName()).exists():
        return lock
    return None


def _remove(claimed: dict[Path, QLockFile]) -> None:
    for folder, lock in claimed.items():
        lock.unlock()
        shutil.rmtree(folder, ignore_errors=True)
    claimed.clear()


class Recovery(QObject):
    def __init__(self, document: Document, lesson: LessonDocument, runner: JobRunner) -> None:
        super().__init__(document)
        self._document, self._lesson, self._runner = document, lesson, runner
        self._backing_up = LatestJob(runner)
        self._folder = folders.state() / "recovery" / uuid.uuid4().hex
        self._own_lock = _lock_of(self._folder)
        self._orphans: dict[Path, QLockFile] = {}
        self._restored: dict[Path, QLockFile] = {}  # kept until their work is in our own folder
        self._written: _Copies = {}
        self._writing = threading.Lock()
        self._closed = self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._back_up)
        self._document.settled.connect(self._soon)
        self._document.view_changed.connect(self._soon)
        self._lesson.changed.connect(self._soon)

    def _soon(self) -> None:
        if not self._timer.isActive():  # Steady editing must not put it off for ever.
            self._timer.start()

    def _is_written(self, path: Path, copy: RecoveryCopy | FiledLesson) -> bool:
        written = self._written.get(path)
        if isinstance(copy, RecoveryCopy) and isinstance(written, RecoveryCopy):
            return copy.same_as(written)
        return copy == written

    def _back_up(self) -> None:
        if self._backing_up.running:  # What is left to write depends on how that one ends.
            self._soon()
            return
        drafts = self._document.drafts
        wanted: _Copies = {
            self._folder / f"{draft.number}.svmviz": RecoveryCopy(draft.saved, drafts.home(draft))
            for draft in drafts.unsaved()
        }
        if self._lesson.is_unsaved:
            wanted[self._folder / lesson_copy.NAME] = self._lesson.filed
        up_to_date = wanted.keys() == self._written.keys() and all(
            self._is_written(path, copy) for path, copy in wanted.items()
        )
        if self._restored or not up_to_date:
            done = partial(self._done, list(self._restored))
            self._backing_up.start(partial(self._write, wanted), done, self._failed)

    def _lock_own_folder(self) -> None:
        try:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise InputError(f"Cannot write to {folders.state()}: {error.strerror}.") from error
        # Another window would take copies without a lock for a dead window's.
        if not (self._own_lock.isLocked() or self._own_lock.tryLock(0)):
            raise InputError(f"Cannot write to {folders.state()}. The disk may be full.")

    def _write(self, wanted: _Copies) -> _Copies:
        with self._writing:
            if self._closed:
                return wanted
            for path, copy in wanted.items():
                if self._is_written(path, copy):
                    continue
                self._lock_own_folder()
                if isinstance(copy, RecoveryCopy):
                    recovery_copy.write(path, copy)
                else:
                    lesson_copy.write(path, copy)
            stems = {path.stem for path in wanted}
            for path in self._folder.glob("[0-9]*"):
                if path.stem not in stems:
                    # Windows may hold it open. The next backup tries again.
                    with suppress(OSError):
                        path.unlink()
        return wanted

    def _done(self, replaced: list[Path], written: _Copies) -> None:
        self._written = written
        _remove({folder: self._restored.pop(folder) for folder in replaced})

    def _failed(self, error: InputError) -> None:
        if not self._warned:
            self._warned = True
            self._document.messages.warn(
                f"Unsaved work is not being backed up, so save it yourself. {error}"
            )

    def claim_orphans(self) -> list[Path]:
        """The copies that dead windows left, oldest first. No other window will be offered them."""
        ours = {self._folder, *self._orphans, *self._restored}
        for folder in self._folder.parent.glob("*/"):
            if folder not in ours and _copies_in(folder):
                lock = _claim(folder)
                if lock is not None:
                    self._orphans[folder] = lock
        return sorted(
            (path for folder in self._orphans for path in _copies_in(folder)),
            key=lambda path: path.stat().st_mtime,
        )

    def restore(self) -> None:
        """Open what dead windows left. This needs no room on the disk."""
        self._runner.run(partial(self._read, self.claim_orphans()), self._take_up, self._failed)

    def _read(self, paths: list[Path]) -> _Restored:
        restored = _Restored([], {}, [], set())
        for path in paths:
            is_lesson = path.name == lesson_copy.NAME
            try:
                if is_lesson:
                    restored.lessons[path.parent] = lesson_copy.read(path)
                else:
                    restored.copies.append(recovery_copy.read(path))
            except InputError as error:
                try:
                    kept = path.replace(folders.state() / f"damaged-{path.name}")
                except OSError:
                    kept = path
                    restored.folders_to_keep.add(path.parent)
                kind = "lesson" if is_lesson else "scene"
                restored.problems.append(
                    f"One {kind} could not be restored, and is kept as {kept}. {error}"
                )
        return restored

    def _take_up(self, restored: _Restored) -> None:
        copies, lessons, problems, folders_to_keep = restored
        for copy in copies:
            self._document.load(copy.saved, copy.home, recovered=True)
        for folder, lesson in lessons.items():
            if not self._lesson.restore(lesson):
                folders_to_keep.add(folder)
                problems.append("Another lesson is kept, and will be offered at the next start.")
        for folder in set(self._orphans) - folders_to_keep:
            self._restored[folder] = self._orphans.pop(folder)
        self._back_up()
        if len(copies) > 1:
            problems.append(
                f"{len(copies)} scenes were restored. Undo goes back through the others."
            )
        if problems:
            self._document.messages.warn(" ".join(problems))

    def discard_orphans(self) -> None:
        _remove(self._orphans)

    def close(self) -> None:
        """The user has dealt with this window's work. Orphans left over are offered again."""
        self._timer.stop()
        with self._writing:
            self._closed = True
            for lock in self._orphans.values():
                lock.unlock()
            _remove({**self._restored, self._folder: self._own_lock})
