"""The learner's line, scored as a soft margin scores one: by ½‖w‖² + CΣξ."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.picture.geometry import distances_from
from svmviz.arrays import Floats
from svmviz.scene.scene import Scene
from svmviz.svm.settings import Settings

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit


@dataclass(frozen=True, eq=False)
class LineScore:
    size: float  # ½‖w‖²
    cost: float  # CΣξ
    across: Floats | None  # from the line to its margin. With w = 0 there is no margin.


def _has_soft_margin(scene: Scene) -> bool:
    """On a slice the line has two features and the optimum more, so they cannot be compared."""
    settings = scene.settings
    is_soft = settings.is_svm and settings.has_fixed_margin and not math.isinf(settings.C)
    return is_soft and scene.draws_its_inputs


def _best_length(distances: Floats, costs: Floats) -> float:
    """The ‖w‖ = s ≥ 0 that minimises ½s² + Σ cost·max(0, 1 − s·distance).

    Its slope is s − Σ cost·distance, summed over the points that still have slack. As s grows,
    the points on the right side leave that sum, the furthest first.
    """
    order = np.argsort(-distances)[: np.count_nonzero(distances > 0)]
    leaves_at = np.append(1 / distances[order], np.inf)
    left = np.append(0.0, np.cumsum(costs[order] * distances[order]))
    return max(0.0, float(np.minimum(costs @ distances - left, leaves_at).max()))


def score_line(scene: Scene, ends: Floats) -> LineScore | None:
    """A line leaves w's length and direction open, so it gets those that suit it best."""
    from svmviz.analysis.fit import class_weights

    found = distances_from(scene, ends) if _has_soft_margin(scene) else None
    if found is None:
        return None
    distances, normal = found
    places = scene.places[scene.training_rows]
    costs = scene.settings.C * class_weights(scene, places)[places]
    if costs @ distances < 0:
        distances = -distances
    length = _best_length(distances, costs)
    cost = float(costs @ np.maximum(0.0, 1 - length * distances))
    return LineScore(length**2 / 2, cost, normal * scene.spread / length if length else None)


def best_score(fit: "Fit") -> float | None:
    """The lowest that any line has, which is the linear SVM's."""
    from svmviz.analysis.fit import fit_scene

    scene, machine = fit.scene, fit.machine
    if not _has_soft_margin(scene) or fit.model is None or len(fit.model.predictors) > 1:
        return None
    is_linear = scene.settings.kernel_function.linear
    if not (is_linear and machine and machine.verdict.status == "optimal"):
        linear = Settings(kernel="linear", C=scene.settings.C)
        machine = fit_scene(replace(scene, settings=linear)).machine
    return machine.dual_objective if machine and machine.verdict.status == "optimal" else None
