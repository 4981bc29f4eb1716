"""The value of f above which a classifier of two classes answers the positive one."""

from dataclasses import replace

from svmviz.errors import InputError
from svmviz.scene.points import MAX_COORDINATE
from svmviz.scene.scene import Scene


def takes_threshold(scene: Scene) -> bool:
    return scene.settings.classifies and len(scene.classes) == 2


def threshold_of(scene: Scene) -> float:
    """The value of f at the boundary. It is 0 for any model that takes no threshold."""
    return scene.threshold if takes_threshold(scene) else 0.0


def with_threshold(scene: Scene, threshold: float) -> Scene:
    if not abs(threshold) <= MAX_COORDINATE:
        raise InputError(f"A threshold must be a finite number no larger than {MAX_COORDINATE:g}.")
    if threshold and not takes_threshold(scene):
        raise InputError("Only a classifier of two classes has a threshold.")
    return scene if threshold == scene.threshold else replace(scene, threshold=float(threshold))


def trains_alike(first: Scene, second: Scene) -> bool:
    """Whether they differ only in the threshold, query points and pins, which training ignores."""
    if first.points is not second.points or first.settings != second.settings:
        return False  # This settles a drag or a slider at once.
    first = replace(first, pins=second.pins)
    return replace(first, threshold=second.threshold, queries=second.queries) == second
