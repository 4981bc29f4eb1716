"""From many columns to the two that are drawn, and trained on."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.scene.edits import check_coordinates
from svmviz.scene.points import Points
from svmviz.scene.scene import REMOVED, Features, Scene
from svmviz.scene.settings import configure


def _principal_components(values: Floats) -> tuple[Floats, tuple[str, str]]:
    from sklearn.decomposition import PCA  # A second to import.

    spread = configure.spreads(values)
    if len(values) < 2 or not spread.any():
        raise InputError("Principal components need at least two complete rows that differ.")
    scaled = configure.uneven(values)  # Otherwise the widest column alone would be the first.
    pca = PCA(2, random_state=0)
    xy = pca.fit_transform(values / np.where(spread > 0, spread, 1.0) if scaled else values)
    basis = "standardized variance" if scaled else "variance"
    first, second = (
        f"PC {k + 1} ({share:.0%} of {basis})"
        for k, share in enumerate(pca.explained_variance_ratio_)
    )
    return np.ascontiguousarray(xy), (first, second)


class Coordinates(NamedTuple):
    rows: Ints  # those with every value that is needed
    xy: Floats
    axes: tuple[str, str]


def coordinates(features: Features) -> Coordinates:
    used = features.values if features.pick == "pca" else features.values.take(features.pick, 1)
    complete = ~np.isnan(used @ np.zeros(used.shape[1])) & (features.labels >= 0)
    rows = complete.nonzero()[0]
    if not len(rows):
        raise InputError("No row has a value in all of the chosen columns.")
    used = used if len(rows) == len(used) else used.take(rows, 0)
    check_coordinates(used)
    if features.pick == "pca":
        return Coordinates(rows, *_principal_components(used))
    x, y = features.pick
    return Coordinates(rows, used, (features.names[x], features.names[y]))


def projected(scene: Scene, features: Features, known: Coordinates | None = None) -> Scene:
    """The scene with its points made anew from the columns that `features` picks."""
    rows, xy, axes = known or coordinates(features)
    scene = replace(
        scene,
        points=Points(rows, xy, features.labels[rows], np.zeros(len(rows), bool)),
        features=features if len(features.names) > 2 else None,
        axes=axes,
        skipped=int(np.count_nonzero(features.labels != REMOVED)) - len(rows),
        next_id=len(features.labels),
        origin=object(),
    )
    if scene.split.share:
        scene = configure.with_split(scene, scene.split)
    return configure.with_default_scaling(scene)
