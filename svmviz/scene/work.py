"""Which of the scenes in a window's history hold work that is not on the disk."""

from dataclasses import dataclass, replace
from pathlib import Path

from svmviz.scene.history import History, same_content
from svmviz.scene.scene import Saved, Scene


@dataclass(eq=False)
class Work:
    """One loaded or generated dataset, and what became of it. Undo can bring one back."""

    path: Path | None
    clean: Scene | None  # as it was last saved, generated or imported; None if no file holds it
    latest: Scene
    throwaway: bool = False  # a lesson's
    unlike_file: bool = False  # when it was left, such as a new sample of a saved scene
    digest: str | None = None  # of its file, when this work last read or wrote it

    @property
    def edited(self) -> bool:
        """Moving a slider on a built-in dataset is play, not work that could be lost."""
        clean, latest = self.clean, self.latest
        if self.throwaway or clean is latest:
            return False
        if clean is None or self.path:
            return clean is None or not same_content(clean, latest)
        if [c.name for c in clean.classes] != [c.name for c in latest.classes]:
            return True
        if len(latest.points) != len(clean.points):
            return len(latest.points) > 0
        return len(latest.points.unlike(replace(clean.points, test=latest.points.test))) > 0


class UnsavedWork:
    def __init__(self, saved: Saved, path: Path | None) -> None:
        self._works: dict[object, Work] = {}  # by their scenes' origin
        self._on_disk: dict[Path, Scene] = {}
        self.open(saved, path)
        self.work = self._works[saved.scene.origin]

    def open(
        self, saved: Saved, path: Path | None, recovered: bool = False, throwaway: bool = False
    ) -> None:
        scene = saved.scene
        if scene.origin not in self._works:
            path = path and path.resolve()
            clean = None if recovered else scene
            self._works[scene.origin] = Work(path, clean, scene, throwaway, digest=saved.digest)
            if path and not recovered:
                self._on_disk[path] = scene

    def follow(self, scene: Scene) -> None:
        """A scene of unknown origin is a new sample, or other columns, of the same file."""
        last = self.work
        derived = Work(last.path, scene, scene, last.throwaway, digest=last.digest)
        work = self._works.setdefault(scene.origin, derived)
        if work is not last:
            last.unlike_file = last.path not in (None, work.path) and self.is_unsaved(last)
        self.work, work.latest = work, scene

    def prune(self, history: History) -> None:
        """Forget the works that hold nothing to save, and that undo cannot reach."""
        reachable = {step.rest.origin for step in (*history.past, *history.future)}
        self._works = {
            origin: work
            for origin, work in self._works.items()
            if origin in reachable or work is self.work or self.is_unsaved(work)
        }

    def saved(self, work: Work, scene: Scene, path: Path, digest: str) -> None:
        work.path, work.clean, work.digest = path.resolve(), scene, digest
        work.throwaway = work.unlike_file = False
        self._works[scene.origin], self._on_disk[work.path] = work, scene

    def file_changed(self, work: Work) -> None:
        """The work's file holds something else now, so even an unedited work is unsaved."""
        if work.path and self._on_disk.get(work.path) is work.clean:
            self._on_disk.pop(work.path, None)
        work.clean = None
        self._works[work.latest.origin] = work

    def home(self, work: Work) -> Path | None:
        """The file that it may be saved to unasked. An earlier work must not replace a later."""
        superseded = work.path is not None and self._on_disk.get(work.path) is not work.clean
        return None if superseded and work is not self.work else work.path

    def is_unsaved(self, work: Work) -> bool:
        """The open work must also match its file, which another work may have been saved over."""
        if work is not self.work or work.path is None:
            return work.edited or work.unlike_file
        on_disk = self._on_disk.get(work.path)
        return on_disk is None or not same_content(on_disk, work.latest)

    def unsaved(self) -> list[Work]:
        """The open one first, then those left behind other data, the most recent first."""
        others = (work for work in reversed(self._works.values()) if work is not self.work)
        return [work for work in (self.work, *others) if self.is_unsaved(work)]
