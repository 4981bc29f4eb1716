"""The margin view's upward axis: the largest direction in the features that f does not explain."""

from dataclasses import dataclass

import numpy as np

from svmviz.arrays import Floats
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts

# With more features than this, the direction is sought among their leading components only.
_MOST_SEARCHED, _COMPONENTS = 64, 24
_POWER_STEPS = 3  # Each brings the components closer, for two more passes over the table.
# The axis stays while it has this share of the largest variance. A higher share turns it more.
_GOOD_ENOUGH = 0.9
_TURNS = np.linspace(0, 1, 201)  # from the earlier direction to the largest


@dataclass(frozen=True, eq=False)
class Basis:
    """The points in few enough coordinates to search on each move of a slider."""

    source: tuple[object, ...]  # what it was made from
    coordinates: Floats  # a row for each point, centred
    axes: Floats | None  # a column for each coordinate. None means the features themselves.

    @staticmethod
    def of(scene: Scene, earlier: "Basis | None") -> "Basis":
        """No slider and no label changes it, so the earlier one usually serves."""
        source = scene.points.features, scene.encoding, scene.scaling, scene.settings.regresses
        if earlier and all(old is new for old, new in zip(earlier.source, source, strict=True)):
            return earlier
        centred = scene.x - scene.x.mean(axis=0)
        if centred.shape[1] <= _MOST_SEARCHED:
            return Basis(source, centred, None)
        axes = _leading_axes(centred)
        return Basis(source, centred @ axes, axes)

    def to_features(self, direction: Floats) -> Floats:
        return direction if self.axes is None else self.axes @ direction

    def from_features(self, direction: Floats) -> Floats:
        return direction if self.axes is None else direction @ self.axes


def _leading_axes(centred: Floats) -> Floats:
    """Perpendicular axes that hold the leading principal components, by subspace iteration."""
    axes = np.random.default_rng(0).standard_normal((centred.shape[1], _COMPONENTS))
    for _ in range(_POWER_STEPS):
        interrupts.check()
        scores, _ = np.linalg.qr(centred @ axes)
        axes = centred.T @ scores
    return np.linalg.qr(axes)[0]


def _turned_no_further_than_needed(earlier: Floats, largest: Floats, scatter: Floats) -> Floats:
    """Two directions can be about equally large, and the axis must not hop between them."""
    if earlier @ largest < 0:
        largest = -largest
    candidates = earlier + _TURNS[:, None] * (largest - earlier)
    candidates /= np.linalg.norm(candidates, axis=1, keepdims=True)
    variances = ((candidates @ scatter) * candidates).sum(axis=1)
    return np.asarray(candidates[np.argmax(variances >= _GOOD_ENOUGH * variances[-1])])


def heights(centred: Floats, f: Floats, earlier: Floats | None) -> tuple[Floats, Floats]:
    """Each point's height, which is uncorrelated with f, and the direction that gives it."""
    trend = f - f.mean()
    trend /= np.linalg.norm(trend) or 1.0
    slopes = trend @ centred
    # This is the scatter matrix of what is left after each feature is regressed on f.
    scatter = centred.T @ centred - np.outer(slopes, slopes)
    direction = np.linalg.eigh(scatter)[1][:, -1]
    if earlier is not None and earlier.any():
        earlier = earlier / np.linalg.norm(earlier)
        direction = _turned_no_further_than_needed(earlier, direction, scatter)
    up = centred @ direction - (slopes @ direction) * trend
    # A first picture has its longer tail at the top, so that Compare's panes mostly agree.
    if earlier is None and (up * up) @ up < 0:
        return -up, -direction
    return up, direction
