"""The open scene with its gestures, undo history and selection."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.scene.history import History, same_content
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.settings.panes import seen_from
from svmviz.scene.work import UnsavedWork, Work

Edit: TypeAlias = Callable[[Scene], Scene]
NO_IDS: Ints = np.empty(0, np.int64)


class Document(QObject):
    changed = Signal()  # the scene, also in the middle of a gesture
    settled = Signal()  # a gesture has ended, or the saved state has changed
    replaced = Signal(object)  # other data has arrived, with its saved view or None
    opening = Signal()  # the user is about to open other data
    loading = Signal()  # other data is about to arrive, also a lesson's
    selected = Signal()
    refused = Signal(str)

    def __init__(
        self, saved: Saved, path: Path | None = None, parent: QObject | None = None
    ) -> None:
        super().__init__(parent)
        self.scene = saved.scene
        self.history = self._own_history = History()
        self.selection = NO_IDS
        self.pane = 0  # whose settings the panel edits
        self.brush = self.scene.classes[0].key  # the class that a click adds
        self.unsaved_work = UnsavedWork(saved, path)
        self._gesture: tuple[str, Scene] | None = None
        self._pause = QTimer(self, singleShot=True, interval=500)
        self._pause.timeout.connect(self.end)

    @property
    def shown(self) -> Scene:
        return seen_from(self.scene, self.pane)

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def begin(self, name: str) -> None:
        """All changes until `end` become one undo step."""
        self.end()
        self._gesture = name, self.scene

    def apply(self, edit: Edit, name: str = "Edit") -> bool:
        """Change the scene within the gesture, or as a step of its own if there is none."""
        alone = self._gesture is None
        try:
            scene = seen_from(edit(self.shown), self.pane)
        except InputError as error:
            self.refused.emit(str(error))
            return False
        if alone:
            self._gesture = name, self.scene
        self._set(scene)
        if alone:
            self.end()
        return True

    def edit(self, name: str, edit: Edit) -> bool:
        self.end()
        return self.apply(edit, name)

    def repeat(self, name: str, edit: Edit) -> None:
        """For a held key or a turning wheel: the gesture ends after a pause."""
        if not self._gesture or self._gesture[0] != name:
            self.begin(name)
        self.apply(edit)
        self._pause.start()

    def end(self) -> None:
        self._pause.stop()
        if self._gesture:
            (name, before), self._gesture = self._gesture, None
            if not same_content(before, self.scene):
                self.history.record(name, before, self.scene)
            self._settle()

    def cancel(self) -> None:
        if self._gesture:
            self._set(self._gesture[1])
            self.end()

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def _travel(self, step: Edit) -> None:
        self.end()
        before = self.scene
        self._set(step(before))
        self._settle()
        if self.scene.origin is not before.origin:
            self.replaced.emit(None)

    def load(
        self,
        saved: Saved,
        path: Path | None = None,
        *,
        recovered: bool = False,
        throwaway: bool = False,
    ) -> None:
        """Open other data, as a step that can be undone."""
        if not throwaway:
            self.opening.emit()
        self.loading.emit()
        self.begin(f"Open {saved.scene.title}")
        self.unsaved_work.open(saved, path, recovered, throwaway)
        self._set(saved.scene)
        self.replaced.emit(saved.view and saved.view.region)
        self.end()

    def swap(self, saved: Saved, history: History) -> None:
        """Take up a scene with a history of its own, as a lesson does when it starts and ends."""
        self.end()
        self.history = History()
        self.load(saved, throwaway=True)
        self.history = history
        self.settled.emit()

    def _set(self, scene: Scene) -> None:
        before, self.scene = self.scene, scene
        if self.brush not in [category.key for category in scene.classes]:
            self.brush = scene.classes[0].key
        self.pane = min(self.pane, len(scene.compare_settings))
        if len(self.selection) and scene.points.ids is not before.points.ids:
            related = scene.origin is before.origin
            self.select(
                scene.points.ids[scene.points.rows_of(self.selection)] if related else NO_IDS
            )
        self.changed.emit()

    def _settle(self) -> None:
        last = self.unsaved_work.work
        self.unsaved_work.follow(self.scene)
        if self.unsaved_work.work is not last and self.history is self._own_history:
            self.unsaved_work.prune(
                self.history
            )  # Not after a swap, while the user's own is set aside.
        self.settled.emit()

    def mark_saved(self, work: Work, scene: Scene, path: Path, digest: str) -> None:
        self.unsaved_work.saved(work, scene, path, digest)
        self.settled.emit()

    def mark_file_changed(self, work: Work) -> None:
        self.unsaved_work.file_changed(work)
        self.settled.emit()

    def select(self, ids: Ints) -> None:
        if len(ids) or len(self.selection):
            self.selection = ids
            self.selected.emit()

    def choose_brush(self, key: int) -> None:
        self.brush = key
        self.selected.emit()

    def other_brush(self) -> int:
        keys = [category.key for category in self.scene.classes]
        return keys[(keys.index(self.brush) + 1) % len(keys)]
