"""Unsaved work, copied to disk as it changes and offered back after a crash.

Each window has a folder with a lock. A folder whose lock can be taken belongs to a dead process.
"""

import shutil
import threading
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from svmviz.errors import InputError
from svmviz.gui import folders
from svmviz.gui.background import Courier
from svmviz.gui.stage import Stage
from svmviz.scene.scene import Saved


def _lock(folder: Path) -> QLockFile | None:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # However old, a lock holds while its process lives.
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    def __init__(self, stage: Stage, courier: Courier) -> None:
        super().__init__(stage)
        self._stage, self._document, self._courier = stage, stage.document, courier
        self._folder = folders.state() / "recovery" / uuid.uuid4().hex
        self._own_lock: QLockFile | None = None
        self._orphans: dict[Path, QLockFile] = {}
        self._written: list[Saved] = []
        self._writing = threading.Lock()
        self._busy = self._closed = self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=400)
        self._timer.timeout.connect(self._back_up)
        self._document.settled.connect(self._soon)

    def _soon(self) -> None:
        if not self._timer.isActive():  # Steady editing must not put it off for ever.
            self._timer.start()

    def _back_up(self) -> None:
        view = self._stage.active.canvas.region
        unsaved = [
            Saved(work.latest, view if work is self._document.work else None)
            for work in self._document.unsaved_works()
        ]
        if self._busy:
            self._soon()
        elif [s.scene for s in unsaved] != [s.scene for s in self._written]:
            self._busy = True
            self._courier.run(partial(self._write, unsaved), self._done, self._failed)

    def _write(self, unsaved: list[Saved]) -> list[Saved]:
        from svmviz.formats import scene_file

        with self._writing:
            if self._closed:
                return unsaved
            with suppress(OSError):  # Saving reports it.
                self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            self._own_lock = self._own_lock or _lock(self._folder)
            wanted = {self._folder / f"{id(saved.scene.origin)}.svmviz": saved for saved in unsaved}
            for path, saved in wanted.items():
                if not any(saved.scene is old.scene for old in self._written):
                    scene_file.save(path, saved)
            for path in set(self._folder.glob("[0-9]*.svmviz")) - set(wanted):
                path.unlink(missing_ok=True)
        return unsaved

    def _done(self, written: list[Saved]) -> None:
        self._busy, self._written = False, written

    def _failed(self, error: InputError) -> None:
        self._busy = False
        if not self._warned:
            self._warned = True
            self._document.refused.emit(
                f"Unsaved work is not being backed up, so save it yourself. {error}"
            )

    def claim_orphans(self) -> list[Path]:
        """The scenes that dead windows left, oldest first. No other window will be offered them."""
        for folder in self._folder.parent.glob("*/"):
            if (
                folder != self._folder
                and folder not in self._orphans
                and any(folder.glob("[0-9]*.svmviz"))
                and (lock := _lock(folder))
            ):
                self._orphans[folder] = lock
        return sorted(
            (path for folder in self._orphans for path in folder.glob("[0-9]*.svmviz")),
            key=lambda path: path.stat().st_mtime,
        )

    def restore(self) -> None:
        self._courier.run(partial(self._read, self.claim_orphans()), self._take_up, self._failed)

    def _read(self, paths: list[Path]) -> tuple[list[Saved], list[str]]:
        from svmviz.formats import scene_file

        found, problems = [], []
        for path in paths:
            try:
                found.append(scene_file.load(path))
            except InputError as error:
                problems.append(f"{path} could not be restored. {error}")
        self._write([*self._written, *found])  # Ours now, before the old copies go.
        return found, problems

    def _take_up(self, outcome: tuple[list[Saved], list[str]]) -> None:
        found, problems = outcome
        for saved in found:
            self._document.load(saved, unsaved=True)
        if problems:
            self._document.refused.emit(problems[0])
            return
        self.discard_orphans()
        if len(found) > 1:
            self._document.refused.emit(
                f"{len(found)} scenes were restored. Undo goes back through the others."
            )

    def discard_orphans(self) -> None:
        for folder, lock in self._orphans.items():
            lock.unlock()
            shutil.rmtree(folder, ignore_errors=True)
        self._orphans = {}

    def close(self) -> None:
        """The user has dealt with this window's work. Orphans not yet dealt with are offered again."""
        self._timer.stop()
        with self._writing:
            self._closed = True
            for lock in filter(None, (self._own_lock, *self._orphans.values())):
                lock.unlock()
            shutil.rmtree(self._folder, ignore_errors=True)
