"""The classes' convex hulls, and the shortest segment between two of them.

The linear hard margin's dual looks for the nearest two points of the hulls: each is the mean of its
class, weighted by α. So w runs along that segment, and the margin is as wide as it is long. ν-SVC
does the same for *reduced* hulls, in whose means no point has more than the share μ = 2/(νn).
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.scoring.summary import standardized_note
from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.numerals import show
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts
from svmviz.svm.multiclass import REST
from svmviz.svm.settings import Settings

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit
    from svmviz.svm.dual.machine import Machine

MOST_REDUCED = 5000  # points in two classes. Each corner of a reduced hull takes a pass over them.
_LEEWAY = 1e-4  # of a class's extent: how far an outline may lie inside the true reduced hull


@dataclass(frozen=True, eq=False)
class Hulls:
    """Outlines are by class key, or `REST`. All places are in the data's units."""

    outlines: dict[int, Floats]
    reduced: dict[int, Floats]
    segment: Floats | None  # from the negative class's hull to the positive one's
    description: str  # of the segment, or of why there is none


def convex_hull(points: Floats) -> Floats:
    """The corners in order. Points on one line give its two ends."""
    from scipy.spatial import ConvexHull, QhullError  # It loads slowly.

    try:
        return np.asarray(points[ConvexHull(points - points[0]).vertices])
    except QhullError:
        return np.asarray(points[np.lexsort(points.T)[[0, -1]]])


def _furthest_means(points: Floats, most_share: float, directions: Floats) -> Floats:
    """For each direction, the weighted mean that lies furthest along it.

    The furthest points each take the largest share allowed, and the next takes what is left.
    """
    full = min(int(1 / most_share), len(points) - 1)
    shares = np.append(np.full(full, most_share), 1 - full * most_share)
    furthest = np.argpartition(-directions @ points.T, full, axis=1)[:, : full + 1]
    return np.asarray(shares @ points[furthest])


def reduced_hull(points: Floats, most_share: float) -> Floats:
    """The corners in order. Each edge is pushed outwards until it finds no further corner."""
    leeway = _LEEWAY * float(np.ptp(points, axis=0).max())
    compass = np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]])
    corners = _furthest_means(points, most_share, compass)
    unchecked = np.arange(len(corners))  # edges, by the corner at which each starts
    while len(unchecked):
        interrupts.check()
        starts = corners[unchecked]
        along = corners[(unchecked + 1) % len(corners)] - starts
        outwards = along[:, ::-1] * (1, -1)
        found = _furthest_means(points, most_share, outwards)
        lengths = np.hypot(*along.T)
        gains = ((found - starts) * outwards).sum(axis=1)
        is_new = (lengths > leeway) & (gains > leeway * lengths)
        split = unchecked[is_new]
        corners = np.insert(corners, split + 1, found[is_new], axis=0)
        first_halves = split + np.arange(len(split))
        unchecked = np.column_stack([first_halves, first_halves + 1]).ravel()
    return corners


def _linear_machine(settings: Settings, negative: Floats, positive: Floats) -> "Machine":
    from svmviz.svm.train import train

    y = np.repeat([0, 1], [len(negative), len(positive)])
    return train(settings, np.concatenate([negative, positive]), y).machines[0]


def _nearest_points(machine: "Machine") -> Floats:
    alphas = np.abs(machine.coefficients)
    sides = machine.targets < 0, machine.targets > 0
    return np.array([np.average(machine.x[side], axis=0, weights=alphas[side]) for side in sides])


def _in_data_units(scene: Scene, places: Floats) -> Floats:
    return places * scene.spread + scene.mean


def _segment(scene: Scene, machine: "Machine", between: str) -> tuple[Floats | None, str]:
    if machine.verdict.status == "not-separable":
        return None, f"The {between} overlap."
    if machine.verdict.status != "optimal":
        return None, f"The {between} are too close to measure the gap."
    ends = _nearest_points(machine)
    length = show(float(np.hypot(*(ends[1] - ends[0]))), 3) + standardized_note(scene)
    return _in_data_units(scene, ends), f"Shortest segment between the {between}: {length}"


def _points_by_class(fit: "Fit") -> dict[int, Floats]:
    """The training points as the model sees them, of the pair in focus or else of all classes."""
    scene, rows = fit.scene, fit.scene.training_rows
    x, labels = scene.x[rows], scene.points.labels[rows]
    members = {each.key: x[labels == each.key] for each in scene.classes}
    members = {key: points for key, points in members.items() if len(points)}
    if fit.pair and fit.predictor and REST in fit.pair:
        key = fit.pair[1]
        return {REST: x[labels != key], key: members[key]}
    if fit.pair and all(key in members for key in fit.pair):
        return {key: members[key] for key in fit.pair}
    return members


def _with_reduced(scene: Scene, members: dict[int, Floats], outlines: dict[int, Floats]) -> Hulls:
    count, nu = sum(map(len, members.values())), scene.settings.nu
    if count > MOST_REDUCED:
        return Hulls(outlines, {}, None, f"Reduced hulls take up to {MOST_REDUCED:,} points.")
    linear = Settings(type=scene.settings.type, kernel="linear", nu=nu)
    try:
        machine = _linear_machine(linear, *members.values())
    except InputError:
        return Hulls(outlines, {}, None, "At this ν the smaller class has no reduced hull.")
    most_share = min(1.0, 2 / (nu * count))
    reduced = {
        key: _in_data_units(scene, reduced_hull(points, most_share))
        for key, points in members.items()
    }
    return Hulls(outlines, reduced, *_segment(scene, machine, "reduced hulls"))


def hulls(fit: "Fit") -> Hulls:
    """They belong to the plane, whatever the kernel, and exist even where there is no model."""
    scene = fit.scene
    if not scene.settings.classifies:
        return Hulls({}, {}, None, "Only a classifier's points have hulls by class.")
    if not scene.draws_its_inputs:
        return Hulls({}, {}, None, "Hulls need a model of two features that are numbers.")
    members = _points_by_class(fit)
    corners = {key: convex_hull(points) for key, points in members.items()}
    outlines = {key: _in_data_units(scene, each) for key, each in corners.items()}
    if len(members) != 2:
        advice = "Choose a machine under Show to see the gap between its two hulls."
        return Hulls(outlines, {}, None, advice if len(members) > 2 else "")
    if scene.settings.kind.finds_margin:
        return _with_reduced(scene, members, outlines)
    machine = _linear_machine(Settings(kernel="linear", C=math.inf), *corners.values())
    return Hulls(outlines, {}, *_segment(scene, machine, "hulls"))
