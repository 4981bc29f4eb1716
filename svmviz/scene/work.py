"""A scene with its view state, its undo history, and the draft that says whether it is saved."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from weakref import WeakKeyDictionary

from svmviz.scene.drafts import Draft
from svmviz.scene.history import History, UndoStep, same_content
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import HIDE_ANSWER, ViewState


class Work:
    """The user's own work is one of these, and each step of a lesson is another.

    Opening other data is a step that can be undone, so one history may pass through many drafts.
    """

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.scene = draft.latest  # During a gesture this runs ahead of the draft.
        self.history = History()
        # The draft that each step leads to. An entry goes when the history forgets its step.
        self._draft_after: WeakKeyDictionary[UndoStep, Draft] = WeakKeyDictionary()

    @property
    def view(self) -> ViewState:
        return self.draft.view

    def commit(self, name: str) -> None:
        """Make one undo step of all that has changed since the last."""
        before = self.draft.latest
        if not same_content(before, self.scene):
            self._record(name, self.scene)
        if self.scene.numbering is before.numbering:
            self.draft.latest = self.scene
        else:
            self.draft = self.draft.remade(self.scene)

    def open(self, draft: Draft) -> None:
        self._record(f"Open {draft.latest.title}", draft.latest)
        self.draft, self.scene = draft, draft.latest

    def _record(self, name: str, after: Scene) -> None:
        self.history.record(name, self.draft.latest, after)
        self._draft_after[self.history.past[-1]] = self.draft

    def undo(self) -> None:
        self._travel(self.history.undo, self.history.past, self.history.future)

    def redo(self) -> None:
        self._travel(self.history.redo, self.history.future, self.history.past)

    def _travel(
        self, take_step: Callable[[Scene], Scene], ahead: deque[UndoStep], behind: deque[UndoStep]
    ) -> None:
        if not ahead:
            return
        reached = self._draft_after[ahead[-1]]
        self.scene = take_step(self.scene)
        self._draft_after[behind[-1]] = self.draft
        view = self.view  # Undo leaves it alone, but gives away no answer that was left hidden.
        if reached.view.hides_answer:
            view = replace(view, overlays=view.overlays | {HIDE_ANSWER})
        reached.latest, reached.view = self.scene, view
        self.draft = reached
