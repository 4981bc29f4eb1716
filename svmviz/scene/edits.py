"""Every change to the points and classes, as a function from one scene to the next."""

from dataclasses import replace
from itertools import count

import numpy as np

from svmviz.arrays import Bools, Floats, Ints
from svmviz.errors import InputError
from svmviz.scene.inputs.columns import Column
from svmviz.scene.inputs.encoding import Encoding
from svmviz.scene.inputs.plane import ColumnPlane
from svmviz.scene.points import MAX_COORDINATE, MAX_POINTS, NO_POINTS, Points
from svmviz.scene.scene import Category, Scene
from svmviz.scene.styles import MAX_CLASSES
from svmviz.svm.parameters import CLASS_WEIGHT

DRAWN = "My points"  # the title of a scene that has been cleared


def check_coordinates(xy: Floats) -> None:
    if not (np.abs(xy) <= MAX_COORDINATE).all():
        raise InputError(f"A coordinate must be a finite number no larger than {MAX_COORDINATE:g}.")


def check_room(scene: Scene, added: int) -> None:
    if len(scene.points) + len(scene.set_aside) + added > MAX_POINTS:
        raise InputError(f"A scene holds at most {MAX_POINTS:,} points.")


def new_test_points(scene: Scene, labels: Ints) -> Bools:
    """With a test share of 30%, three in ten new points of each class become test points."""
    test = np.zeros(len(labels), bool)
    if scene.split.share:
        for key in np.unique(labels):
            old = scene.points.test[scene.points.labels == key]
            rows = (labels == key).nonzero()[0]
            due = np.floor(scene.split.share * (len(old) + np.arange(len(rows) + 1)))
            test[rows] = np.diff(np.maximum(due, old.sum())) > 0
    return test


def add_points(scene: Scene, xy: Floats, keys: int | Ints) -> Scene:
    xy = np.reshape(xy, (-1, 2))
    check_coordinates(xy)
    check_room(scene, len(xy))
    new = Points.of(scene.features_at(xy), np.broadcast_to(keys, len(xy)), scene.next_id)
    new = replace(new, test=new_test_points(scene, new.labels))
    return replace(scene, points=scene.points.joined(new), next_id=scene.next_id + len(xy))


def remove_points(scene: Scene, ids: Ints) -> Scene:
    """The ids may also be those of rows that are set aside."""
    return replace(scene, points=scene.points.without(ids), set_aside=scene.set_aside.without(ids))


def move_points(scene: Scene, ids: Ints, xy: Floats) -> Scene:
    check_coordinates(xy)
    rows, found = scene.points.locate(ids)
    rows, xy = rows[found], np.reshape(xy, (-1, 2))[found]
    features = scene.moved(scene.points.features[rows], xy)
    return replace(scene, points=scene.points.with_features(rows, features))


def relabel_points(scene: Scene, ids: Ints, key: int | Ints) -> Scene:
    return replace(scene, points=scene.points.relabelled(scene.points.rows_of(ids), key))


def clear(scene: Scene) -> Scene:
    """An empty plane with the same axes, on which any point can be placed."""
    is_plain = scene.draws_its_inputs
    return replace(
        scene,
        points=NO_POINTS,
        columns=scene.axis_columns if is_plain else (Column(), Column()),
        label_name="",
        label_place=None,
        name_column=None,
        notes=(),
        encoding=Encoding(),
        scaling=scene.scaling if is_plain else None,
        plane=ColumnPlane(),
        queries=(),
        set_aside=NO_POINTS,
        dropped=0,
        next_id=0,  # The next point is number 1 again.
        recipe=None,
        threshold=0.0,
        title=DRAWN,
    )


def make_positive(scene: Scene, key: int) -> Scene:
    """Of two classes, f is positive for the last. A threshold changes its sign along with f."""
    others = tuple(category for category in scene.classes if category.key != key)
    threshold = scene.threshold
    if threshold and key != scene.classes[-1].key:
        threshold = -threshold
    return replace(scene, classes=(*others, scene.category(key)), threshold=threshold)


def _check_name(scene: Scene, name: str) -> None:
    if not name:
        raise InputError("A class needs a name.")
    if any(category.name == name for category in scene.classes):
        raise InputError(f"There is already a class called {name}.")


def add_class(scene: Scene, name: str | None = None) -> Scene:
    unused = sorted(set(range(MAX_CLASSES)) - {category.key for category in scene.classes})
    if not unused:
        raise InputError(f"There can be at most {MAX_CLASSES} classes.")
    if name is None:
        taken = {category.name for category in scene.classes}
        name = next(str(n) for n in count(len(scene.classes) + 1) if str(n) not in taken)
    _check_name(scene, name)
    return replace(scene, classes=(*scene.classes, Category(unused[0], name)), threshold=0.0)


def _with_class(scene: Scene, changed: Category) -> Scene:
    return replace(
        scene, classes=tuple(changed if c.key == changed.key else c for c in scene.classes)
    )


def rename_class(scene: Scene, key: int, name: str) -> Scene:
    name = name.strip()
    if name != scene.category(key).name:
        _check_name(scene, name)
    return _with_class(scene, replace(scene.category(key), name=name))


def weigh_class(scene: Scene, key: int, weight: float) -> Scene:
    CLASS_WEIGHT.check(weight)
    return _with_class(scene, replace(scene.category(key), weight=weight))


def remove_class(scene: Scene, key: int) -> Scene:
    """Its points go with it."""
    if len(scene.classes) <= 2:
        raise InputError("A scene keeps at least two classes.")
    scene = remove_points(scene, scene.points.ids[scene.points.labels == key])
    aside = scene.set_aside
    scene = replace(scene, set_aside=aside.without(aside.ids[aside.labels == key]))
    return replace(scene, classes=tuple(c for c in scene.classes if c.key != key))
