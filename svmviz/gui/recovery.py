"""Unsaved work, copied to disk as it changes and offered back after a crash.

Each window has a folder with a lock. A folder whose lock can be taken belongs to a dead process.
"""

import os
import shutil
import threading
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from svmviz.errors import InputError
from svmviz.formats import disk
from svmviz.gui import folders
from svmviz.gui.background import Courier
from svmviz.gui.stage import Stage
from svmviz.scene.scene import Saved


class _Copy(NamedTuple):
    saved: Saved
    home: Path | None  # the file that the work belongs to


def _lock(folder: Path) -> QLockFile | None:
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)  # However old, a lock holds while its process lives.
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    warned = Signal(str)

    def __init__(self, stage: Stage, courier: Courier) -> None:
        super().__init__(stage)
        self._stage, self._document, self._courier = stage, stage.document, courier
        self._folder = folders.state() / "recovery" / uuid.uuid4().hex
        self._own_lock: QLockFile | None = None
        self._orphans: dict[Path, QLockFile] = {}
        self._written: list[_Copy] = []
        self._writing = threading.Lock()
        self._busy = self._closed = self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=400)
        self._timer.timeout.connect(self._back_up)
        self._document.settled.connect(self._soon)

    def _soon(self) -> None:
        if not self._timer.isActive():  # Steady editing must not put it off for ever.
            self._timer.start()

    def _back_up(self) -> None:
        ledger = self._document.ledger
        unsaved = [
            _Copy(
                Saved(work.latest, self._stage.view if work is ledger.work else None),
                ledger.home(work),
            )
            for work in ledger.unsaved()
        ]
        if self._busy:
            self._soon()
        elif [copy.saved.scene for copy in unsaved] != [copy.saved.scene for copy in self._written]:
            self._busy = True
            self._courier.run(partial(self._write, unsaved), self._done, self._failed)

    def _write(self, unsaved: list[_Copy]) -> list[_Copy]:
        from svmviz.formats import scene_file

        with self._writing:
            if self._closed:
                return unsaved
            try:
                self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            except OSError as error:
                raise InputError(f"Cannot write to {folders.state()}: {error.strerror}.") from error
            self._own_lock = self._own_lock or _lock(self._folder)
            wanted = {
                self._folder / f"{id(copy.saved.scene.origin)}.svmviz": copy for copy in unsaved
            }
            for path, copy in wanted.items():
                if not any(copy.saved.scene is old.saved.scene for old in self._written):
                    disk.write_bytes(path.with_suffix(".home"), os.fsencode(copy.home or ""))
                    scene_file.save(path, copy.saved)
            for path in self._folder.glob("[0-9]*"):
                if path.with_suffix(".svmviz") not in wanted:
                    with suppress(
                        OSError
                    ):  # Windows may hold it open. The next backup tries again.
                        path.unlink()
        return unsaved

    def _done(self, written: list[_Copy]) -> None:
        self._busy, self._written = False, written

    def _failed(self, error: InputError) -> None:
        self._busy = False
        if not self._warned:
            self._warned = True
            self.warned.emit(f"Unsaved work is not being backed up, so save it yourself. {error}")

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
        self._busy = True
        self._courier.run(partial(self._read, self.claim_orphans()), self._take_up, self._failed)

    def _read(self, paths: list[Path]) -> tuple[list[_Copy], list[str]]:
        from svmviz.formats import scene_file

        found, problems = [], []
        for path in paths:
            try:
                home = os.fsdecode(disk.read_bytes(path.with_suffix(".home")))
                found.append(_Copy(scene_file.load(path), Path(home) if home else None))
            except InputError as error:
                kept = path.replace(folders.state() / f"damaged-{path.name}")
                problems.append(f"One scene could not be restored, and is kept as {kept}. {error}")
        self._write([*self._written, *found])  # Ours now, before the old copies go.
        return found, problems

    def _take_up(self, outcome: tuple[list[_Copy], list[str]]) -> None:
        (found, problems), self._busy = outcome, False
        for copy in found:
            self._document.load(copy.saved, copy.home, recovered=True)
        self.discard_orphans()
        if len(found) > 1:
            problems.append(
                f"{len(found)} scenes were restored. Undo goes back through the others."
            )
        if problems:
            self.warned.emit(" ".join(problems))

    def discard_orphans(self) -> None:
        for folder, lock in self._orphans.items():
            lock.unlock()
            shutil.rmtree(folder, ignore_errors=True)
        self._orphans = {}

    def close(self) -> None:
        """The user has dealt with this window's work. Orphans left over are offered again."""
        self._timer.stop()
        with self._writing:
            self._closed = True
            for lock in filter(None, (self._own_lock, *self._orphans.values())):
                lock.unlock()
            shutil.rmtree(self._folder, ignore_errors=True)
