"""Choosing the plane that a table is drawn on, and trained on."""

from dataclasses import replace
from typing import Literal, TypeAlias

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.scene.edits import check_coordinates
from svmviz.scene.plane import ColumnPlane, ComponentPlane, Plane
from svmviz.scene.points import Points
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure

Axes: TypeAlias = ColumnPlane | Literal["pca"]  # what the user asks to see
_NO_COMPLETE_ROW = "No row has a value in all of the chosen columns."


def principal_plane(features: Floats) -> ComponentPlane:
    """The first two principal components of the rows that have every feature."""
    from sklearn.decomposition import PCA  # It takes a second to import.

    complete = features[~np.isnan(features).any(axis=1)]
    if not len(complete):
        raise InputError(_NO_COMPLETE_ROW)
    check_coordinates(complete)
    spreads = configure.spreads(complete)
    if not spreads.any():
        raise InputError("Principal components need at least two complete rows that differ.")
    units, measure = np.ones(len(spreads)), "variance"
    if configure.uneven(complete):  # Otherwise the widest column alone would be the first.
        units, measure = np.where(spreads > 0, spreads, 1.0), "standardized variance"
    pca = PCA(2, random_state=0).fit(complete / units)
    first, second = pca.components_.tolist()
    shares = pca.explained_variance_ratio_
    return ComponentPlane(
        centre=tuple((pca.mean_ * units).tolist()),
        units=tuple(units.tolist()),
        directions=(tuple(first), tuple(second)),
        names=(f"PC 1 ({shares[0]:.0%} of {measure})", f"PC 2 ({shares[1]:.0%} of {measure})"),
    )


def plane_for(scene: Scene, axes: Axes) -> Plane:
    """Principal components can take seconds, so the window works this out on another thread."""
    return principal_plane(scene.all_rows.features) if axes == "pca" else axes


def with_plane(scene: Scene, plane: Plane) -> Scene:
    """The same rows on another plane. Those that lack a feature which it needs are set aside."""
    rows = scene.all_rows
    shown = plane.can_show(rows.features)
    if not shown.any():
        raise InputError(_NO_COMPLETE_ROW)
    scene = replace(
        scene,
        plane=plane,
        points=rows if shown.all() else rows.take(np.flatnonzero(shown)),
        set_aside=rows.take(np.flatnonzero(~shown)),
    )
    check_coordinates(scene.xy)
    if scene.split.share:
        scene = configure.with_split(scene, scene.split)
    return configure.with_default_scaling(scene)


def with_axes(scene: Scene, axes: Axes) -> Scene:
    return with_plane(scene, plane_for(scene, axes))


def with_table(
    scene: Scene, names: tuple[str, ...], features: Floats, labels: Ints, axes: Axes
) -> Scene:
    """A point for each row, whose number is its id. A label below 0 is missing."""
    rows = Points.of(features, labels)
    if (labels < 0).any():
        rows = rows.take(np.flatnonzero(labels >= 0))
    scene = replace(
        scene,
        feature_names=names,
        points=rows,
        dropped=len(labels) - len(rows),
        next_id=len(labels),
    )
    return with_axes(scene, axes)
