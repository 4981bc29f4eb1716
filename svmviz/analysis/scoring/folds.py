"""The folds of a cross-validation. The scene's own test points are in none of them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmviz.analysis.fit import missing
from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.numerals import class_label, counted
from svmviz.scene.inputs.plane import ColumnPlane, ComponentPlane
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure


def _check(scene: Scene, count: int, leaves_one_out: bool) -> None:
    size = len(scene.training_rows)
    if scene.settings.finds_outliers:
        raise InputError("A one-class model has no labels to cross-validate it by.")
    if missing(scene):
        wanted = "points of two classes" if scene.settings.classifies else "points"
        raise InputError(f"Cross-validation needs {wanted}.")
    if count < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {count}.")

    if scene.settings.regresses:
        if size < 2 * count and not leaves_one_out:
            raise InputError(
                f"{count} folds need at least {2 * count} points, and there are {size}."
            )
        return
    needed = 2 if leaves_one_out else count
    class_sizes = np.bincount(scene.places[scene.training_rows])
    for category, class_size in zip(scene.classes, class_sizes, strict=False):
        if 0 < class_size < needed:
            advice = "Add points." if leaves_one_out else "Add points, or use fewer folds."
            raise InputError(
                f"Class {class_label(category.name)} has {counted(class_size, 'training point')}, "
                f"and {count} folds need {needed}. {advice}"
            )


def held_out_rows(scene: Scene, count: int, may_leave_one_out: bool = True) -> list[Ints]:
    """The rows of the scene that each fold holds out, with a like share of every class.

    With as many folds as training rows, each holds out one row, in order.
    """
    from sklearn.model_selection import KFold, StratifiedKFold  # It takes a second to import.

    rows = scene.training_rows
    leaves_one_out = may_leave_one_out and count == len(rows)
    _check(scene, count, leaves_one_out)
    if leaves_one_out:
        return list(rows[:, np.newaxis])
    kind = KFold if scene.settings.regresses else StratifiedKFold
    splitter = kind(count, shuffle=True, random_state=scene.split.seed)
    return [rows[held] for _, held in splitter.split(rows, scene.places[rows])]


def fold_rows(scene: Scene, count: int) -> list[tuple[Ints, Ints]]:
    """Each fold's training rows and held-out rows, as scikit-learn takes them for `cv`."""
    return [(np.setdiff1d(scene.training_rows, held), held) for held in held_out_rows(scene, count)]


def fold_holding_out(scene: Scene, held: Ints) -> Scene:
    """The scene's training points, of which the rows `held` have become test points.

    Encoding, filling, components, scaling and an Auto γ are learned from the other rows alone.
    """
    is_held = np.zeros(len(scene.points), bool)
    is_held[held] = True
    points = replace(scene.points, test=is_held)
    if scene.points.test.any():
        points = points.take(scene.training_rows)

    plane = scene.plane
    if isinstance(plane, ComponentPlane):  # It would be worked out again, and no fold is drawn.
        plane = ColumnPlane(scene.choice.used[0], scene.choice.used[-1])
    fold = replace(scene, points=points, plane=plane, compare_settings=())
    return configure.learned_from_training_rows(fold)


def folds(scene: Scene, count: int) -> Iterator[Scene]:
    """Each fold as a scene. Its point i is the scene's row `scene.training_rows[i]`.

    A count that the data does not allow is refused at once. Each fold is made when it is asked for.
    """
    return (fold_holding_out(scene, held) for held in held_out_rows(scene, count))
