"""Undo and redo. A step stores the points that changed, never a copy of them all."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from svmviz.arrays import Ints
from svmviz.scene.points import NO_POINTS, Points
from svmviz.scene.scene import Scene

MAX_BYTES = 150_000_000  # Past this, the oldest steps are forgotten.


@dataclass(frozen=True, eq=False)
class UndoStep:
    """How to get from one scene to another."""

    name: str
    rest: Scene  # the target, without its points
    drop: Ints
    restore: Points
    nbytes: int

    @staticmethod
    def between(name: str, start: Scene, target: Scene) -> "UndoStep":
        restore = target.points.take(target.points.unlike(start.points))
        drop = start.points.ids_missing_from(target.points)
        size = restore.nbytes + drop.nbytes
        if target.set_aside is not start.set_aside:
            size += target.set_aside.nbytes
        return UndoStep(name, replace(target, points=NO_POINTS), drop, restore, size)

    def apply(self, scene: Scene) -> Scene:
        if not len(self.drop) and not len(self.restore):
            return replace(self.rest, points=scene.points)
        kept = scene.points.without(np.concatenate([self.drop, self.restore.ids]))
        return replace(self.rest, points=kept.joined(self.restore))


def same_content(a: Scene, b: Scene) -> bool:
    if replace(a, points=b.points, set_aside=b.set_aside, next_id=b.next_id) != b:
        return False
    return a.points.same_as(b.points) and a.set_aside.same_as(b.set_aside)


class History:
    def __init__(self) -> None:
        self.past: deque[UndoStep] = deque()
        self.future: deque[UndoStep] = deque()

    def record(self, name: str, before: Scene, after: Scene) -> None:
        self.future.clear()
        self.past.append(UndoStep.between(name, after, before))
        total = sum(step.nbytes for step in self.past)
        while total > MAX_BYTES and len(self.past) > 1:
            total -= self.past.popleft().nbytes

    def undo(self, scene: Scene) -> Scene:
        return _travel(scene, self.past, self.future)

    def redo(self, scene: Scene) -> Scene:
        return _travel(scene, self.future, self.past)


def _travel(scene: Scene, source: deque[UndoStep], sink: deque[UndoStep]) -> Scene:
    if not source:
        return scene
    step = source.pop()
    reached = step.apply(scene)
    sink.append(UndoStep.between(step.name, reached, scene))
    return reached
