"""The work on screen, with its gestures and selection, and the signals that tell of each change."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.gui.common.messages import Messages
from svmviz.scene.drafts import Draft, Drafts
from svmviz.scene.scene import Saved, Scene
from svmviz.scene.settings import panes
from svmviz.scene.view_state import HIDE_ANSWER, Region, ViewState
from svmviz.scene.work import Work

Edit: TypeAlias = Callable[[Scene], Scene]
NO_IDS: Ints = np.empty(0, np.int64)
_PAUSE_MS = 500  # A held key or a turning wheel is one gesture until it rests for this long.


def _axes_differ(scene: Scene, other: Scene) -> bool:
    """Whether a region that suits one scene makes no sense for the other."""
    return (
        (scene.plane is not other.plane and scene.plane != other.plane)
        or scene.settings.regresses != other.settings.regresses
        or (scene.scaling is None) != (other.scaling is None)
    )


def _is_another_dataset(scene: Scene, before: Scene) -> bool:
    """An empty plot is none: a problem whose answer is to stay hidden may be typed into it."""
    return len(scene.points) > 0 and scene.title != before.title


class Document(QObject):
    changed = Signal()  # the scene, also in the middle of a gesture
    settled = Signal()  # a gesture has ended, or the saved state has changed
    view_changed = Signal()
    reframed = Signal()  # the plot is to jump to the view state's region, or fit the data anew
    opening = Signal()  # the user is about to open other data
    loading = Signal()  # other data is about to arrive, also a lesson's
    restoring = Signal()  # and it brings a whole view state of its own
    selected = Signal()

    def __init__(
        self, saved: Saved, path: Path | None = None, parent: QObject | None = None
    ) -> None:
        super().__init__(parent)
        self.messages = Messages(self)
        self.drafts = Drafts(saved, path)
        self.work = Work(self.drafts.current)
        self._store_view(self.view)
        self.selection = NO_IDS
        self.brush = self.scene.classes[0].key  # the class that a click adds
        self._gesture: str | None = None  # its name
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.end)

    @property
    def scene(self) -> Scene:
        return self.work.scene

    @property
    def shown(self) -> Scene:
        """The scene with the settings of the pane that the controls edit."""
        return panes.shown_in(self.scene, self.view, self.view.pane)

    # The view state

    @property
    def view(self) -> ViewState:
        return self.work.view

    def _store_view(self, view: ViewState) -> bool:
        """Store as much of it as the scene allows, and say whether that is a change."""
        before = self.view
        self.work.draft.view = panes.view_for(self.scene, view)
        return self.view != before

    def change_view(self, **changes: Any) -> None:
        settings_before = panes.shown_in(self.scene, self.view, 0).settings
        if self._store_view(replace(self.view, **changes)):
            if panes.shown_in(self.scene, self.view, 0).settings != settings_before:
                self.changed.emit()
            self.view_changed.emit()

    def toggle_overlay(self, name: str) -> None:
        self.change_view(overlays=self.view.overlays ^ {name})

    def show_region(self, region: Region | None) -> None:
        """None fits the data."""
        self.change_view(region=region)
        self.reframed.emit()

    # Editing

    @property
    def in_gesture(self) -> bool:
        return self._gesture is not None

    def begin(self, name: str) -> None:
        """All changes until `end` become one undo step."""
        self.end()
        self._gesture = name

    def apply(self, edit: Edit, name: str = "Edit") -> bool:
        """Change the scene within the gesture, or as a step of its own if there is none."""
        try:
            scene = panes.edited(self.scene, self.view, edit)
        except InputError as error:
            self.messages.refuse(error)
            return False
        alone = not self.in_gesture
        if alone:
            self._gesture = name
        self._set(scene)
        if alone:
            self.end()
        return True

    def edit(self, name: str, edit: Edit) -> bool:
        self.end()
        return self.apply(edit, name)

    def repeat(self, name: str, edit: Edit) -> None:
        """For a held key or a turning wheel: the gesture ends after a pause."""
        if self._gesture != name:
            self.begin(name)
        self.apply(edit)
        self._pause.start()

    def end(self) -> None:
        self._pause.stop()
        if self._gesture is not None:
            name, self._gesture = self._gesture, None
            self.work.commit(name)
            self._settle()

    def cancel(self) -> None:
        if self.in_gesture:
            self._set(self.work.draft.latest)
            self.end()

    def _set(self, scene: Scene) -> None:
        before, self.work.scene = self.scene, scene
        self._announce_edit(before)

    def _announce_edit(self, before: Scene) -> None:
        self._suit_brush_to_scene()
        view_has_changed = self._store_view(self.view)
        self._announce_scene(before)
        if view_has_changed:
            self.view_changed.emit()
        if _axes_differ(self.scene, before):
            self.show_region(None)

    def _suit_brush_to_scene(self) -> None:
        """This must come before any signal, as a listener may look up the brush's class."""
        keys = [category.key for category in self.scene.classes]
        if self.brush not in keys:
            self.brush = keys[0]

    def _announce_scene(self, before: Scene) -> None:
        scene = self.scene
        if scene.numbering is not before.numbering:
            self.select(NO_IDS)
        elif len(self.selection) and scene.points.ids is not before.points.ids:
            self.select(scene.points.ids[scene.points.rows_of(self.selection)])
        self.changed.emit()

    def _settle(self) -> None:
        self.drafts.turn_to(self.work.draft)
        self.settled.emit()

    def undo(self) -> None:
        self._travel(self.work.undo)

    def redo(self) -> None:
        self._travel(self.work.redo)

    def _travel(self, take_step: Callable[[], None]) -> None:
        self.end()
        before, draft = self.scene, self.work.draft
        take_step()
        if self.work.draft is draft:
            self._announce_edit(before)
            self._settle()
        else:
            self._announce_other_data(before, self.view.for_other_data())

    # Other data

    def load(self, saved: Saved, path: Path | None = None, *, recovered: bool = False) -> None:
        """Open other data, as a step that can be undone."""
        self.opening.emit()
        self._prepare_to_leave(restoring=saved.view is not None)
        before, view = self.scene, saved.view_after(self.view)
        if saved.view is None and _is_another_dataset(saved.scene, before):
            view = replace(view, overlays=view.overlays - {HIDE_ANSWER})
        self.work.open(self.drafts.create(saved, path, recovered))
        self._announce_other_data(before, view)

    def switch_to(self, work: Work) -> None:
        """Show another work, such as a lesson's step. The caller keeps the present one."""
        self._prepare_to_leave(restoring=True)
        before, self.work = self.scene, work
        self._announce_other_data(before, work.view)

    def _prepare_to_leave(self, restoring: bool) -> None:
        self.loading.emit()
        self.end()
        if restoring:
            self.restoring.emit()

    def _announce_other_data(self, before: Scene, view: ViewState) -> None:
        """Nothing is painted between these signals, so a hidden answer is never seen."""
        self._suit_brush_to_scene()
        self._store_view(view)
        self.select(NO_IDS)
        self._announce_scene(before)
        self.reframed.emit()
        self.view_changed.emit()
        self._settle()

    def mark_saved(self, draft: Draft, scene: Scene, path: Path, digest: str) -> None:
        self.drafts.mark_saved(draft, scene, path, digest)
        self.settled.emit()

    def mark_file_changed(self, draft: Draft) -> None:
        self.drafts.mark_file_changed(draft)
        self.settled.emit()

    # The selection and the class that a click adds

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
