"""From many columns to the two that are drawn, and trained on."""

from dataclasses import replace

import numpy as np

from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.scene import configure
from svmviz.scene.edits import check_coordinates
from svmviz.scene.points import Points
from svmviz.scene.scene import Features, Scene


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
    return xy, (first, second)


def projected(scene: Scene, features: Features) -> Scene:
    """The scene with its points made anew from the columns that `features` picks."""
    used = features.values if features.pick == "pca" else features.values.take(features.pick, 1)
    wanted = features.labels != -2
    complete = ~np.isnan(used @ np.zeros(used.shape[1])) & (features.labels >= 0)
    rows = complete.nonzero()[0]
    if not len(rows):
        raise InputError("No row has a value in all of the chosen columns.")
    total, used = len(used), used.take(rows, 0)
    check_coordinates(used)
    if features.pick == "pca":
        xy, axes = _principal_components(used)
    else:
        xy, axes = used, (features.names[features.pick[0]], features.names[features.pick[1]])
    scene = replace(
        scene,
        points=replace(Points.of(xy, features.labels[rows]), ids=rows),
        features=features if len(features.names) > 2 else None,
        axes=axes,
        skipped=int((wanted & ~complete).sum()),
        next_id=total,
        origin=object(),
    )
    if scene.split.share:
        scene = configure.with_split(scene, scene.split)
    return configure.with_default_scaling(scene)
