"""Which of the datasets that a window has opened hold work that is not on the disk."""

import itertools
from dataclasses import dataclass, field, replace
from pathlib import Path

from svmviz.scene.history import same_content
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.view_state import ViewState

_NUMBERS = itertools.count(1)


@dataclass(eq=False)
class Draft:
    """One opened or generated dataset, the user's edits to it, and the file that it belongs to."""

    latest: Scene
    view: ViewState
    clean: Scene | None  # as it was last saved, generated or imported; None if no file holds it
    path: Path | None = None
    digest: str | None = None  # of its file, when this draft last read or wrote it
    throwaway: bool = False  # Edits to a lesson's scene are not asked about.
    unlike_file: bool = False  # when it was left, such as a new sample of a saved scene
    number: int = field(default_factory=lambda: next(_NUMBERS))  # names its recovery copy

    @property
    def saved(self) -> Saved:
        """What Save writes."""
        return Saved(self.latest, self.view, self.digest)

    @property
    def edited(self) -> bool:
        """Moving a slider on a built-in dataset is play, not work that could be lost."""
        clean, latest = self.clean, self.latest
        if self.throwaway or clean is latest:
            return False
        if clean is None:
            return True
        if self.path:
            return not same_content(clean, latest)
        if latest.pins and latest.pins != clean.pins:
            return True
        if [c.name for c in clean.classes] != [c.name for c in latest.classes]:
            return True
        before, now = clean.all_rows, latest.all_rows
        if len(now) != len(before):
            return len(now) > 0
        return not now.same_as(replace(before, test=now.test))  # A test set can be drawn again.

    def remade(self, scene: Scene) -> "Draft":
        """The draft of a new sample. It belongs to the same file."""
        return Draft(
            scene,
            self.view,
            replace(scene, pins=()) if scene.pins else scene,
            self.path,
            self.digest,
            self.throwaway,
        )


class Drafts:
    """A window's current draft, and those that were unsaved when the user turned to another."""

    def __init__(self, saved: Saved, path: Path | None) -> None:
        self._left: list[Draft] = []  # the most recently left first
        self._on_disk: dict[Path, Scene] = {}  # what each file held when last read or written
        self.current = self.create(saved, path)

    def create(self, saved: Saved, path: Path | None, recovered: bool = False) -> Draft:
        """A draft of what has been read. A recovered scene is not what its file holds."""
        path = path.resolve() if path else None
        clean = None if recovered else saved.scene
        if path and clean:
            self._on_disk[path] = clean
        return Draft(saved.scene, saved.view_after(ViewState()), clean, path, saved.digest)

    def turn_to(self, draft: Draft) -> None:
        last = self.current
        if draft is last:
            return
        leaves_its_file = last.path is not None and last.path != draft.path
        last.unlike_file = leaves_its_file and self.is_unsaved(last)
        self.current = draft
        others = (each for each in (last, *self._left) if each is not draft)
        self._left = [each for each in others if self.is_unsaved(each)]

    def mark_saved(self, draft: Draft, scene: Scene, path: Path, digest: str) -> None:
        draft.path, draft.clean, draft.digest = path.resolve(), scene, digest
        draft.throwaway = draft.unlike_file = False
        self._on_disk[draft.path] = scene
        self._keep(draft)

    def mark_file_changed(self, draft: Draft) -> None:
        """The draft's file holds something else now, so even an unedited draft is unsaved."""
        if draft.path and self._on_disk.get(draft.path) is draft.clean:
            self._on_disk.pop(draft.path, None)
        draft.clean = None
        self._keep(draft)

    def _keep(self, draft: Draft) -> None:
        """A save ends in the background, by which time the user may have left its draft."""
        if draft is not self.current and draft not in self._left:
            self._left.insert(0, draft)

    def home(self, draft: Draft) -> Path | None:
        """The file that it may be saved to unasked. An earlier draft must not replace a later."""
        if draft is self.current or draft.path is None:
            return draft.path
        return draft.path if self._on_disk.get(draft.path) is draft.clean else None

    def is_unsaved(self, draft: Draft) -> bool:
        """The current draft must also match its file, which another may have been saved over."""
        if draft is not self.current or draft.path is None:
            return draft.edited or draft.unlike_file
        on_disk = self._on_disk.get(draft.path)
        return on_disk is None or not same_content(on_disk, draft.latest)

    def unsaved(self) -> list[Draft]:
        """The current one first, then the most recently left."""
        return [draft for draft in (self.current, *self._left) if self.is_unsaved(draft)]
