"""A few of a scene's training points, to stand in for them all."""

from dataclasses import replace

import numpy as np

from svmviz.scene.scene import Scene


def stratified_sample(scene: Scene, size: int, seed: int = 0, least_of_a_class: int = 1) -> Scene:
    """About `size` training points, from every class in proportion, and no test points."""
    rows, random = scene.training_rows, np.random.default_rng(seed)
    labels = scene.points.labels[rows]
    share = min(1.0, size / len(rows))
    kept = []
    for key in np.unique(labels):
        members = rows[labels == key]
        count = max(least_of_a_class, round(share * len(members)))
        kept.append(random.permutation(members)[:count])
    return replace(scene, points=scene.points.take(np.sort(np.concatenate(kept))))
