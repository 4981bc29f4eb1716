"""The settings that a search tries: where they start, and how they grow."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.analysis.sweep_range import natural_cost
from svmviz.errors import InputError
from svmviz.scene.datasets.sample import stratified_sample
from svmviz.scene.inputs.components import spreads
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.scene.settings.scales import largest_nu
from svmviz.svm.parameters import PARAMETERS

_COST_STEP = 4.0
_COST_POWERS = range(-2, 7)  # of the step, around the C at which slack and margin weigh alike
_COST_SAMPLE = 200  # points, which are enough to find that C to within a step
_GAMMA_COUNT = 9
_BELOW_AUTO = 32  # At Auto γ over this, a boundary can hardly bend.
_ABOVE_AUTO = 16  # The grid goes at least this far above Auto γ.
_MOST_ABOVE_AUTO = 2000  # and no further than this, however near the points lie to each other
_NEIGHBOUR_DECAY = 4  # At the largest γ, K of a point and its nearest neighbour is about exp(−4).
_NEIGHBOUR_SAMPLE = 200  # points whose nearest neighbours are looked for
_NU_SHARES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)  # of the largest feasible ν
_TUBE_NUS = (0.2, 0.5, 0.8)
_TUBE_WIDTHS = (0.03, 0.1, 0.3)  # ε, in standard deviations of the target
_TUBE_STEP = 3.0


def _rounded(value: float) -> float:
    """To two digits, so that the map shows the very value that is tried."""
    return float(f"{value:.2g}")


@dataclass(frozen=True)
class Axis:
    name: str  # of the setting
    values: tuple[float, ...]  # rising
    step: float | None = None  # the factor by which it grows. None if it covers its whole range.

    @property
    def symbol(self) -> str:
        return PARAMETERS[self.name].symbol

    def taking_in(self, value: float) -> "Axis":
        """With that value in place of its nearest, or beside the others if it is far from all."""
        if value in self.values or math.isinf(value):
            return self
        kept = list(self.values)
        if value > 0:
            distances = np.abs(np.log(np.divide(kept, value)))
            if distances.min() < math.log(self.step or 1) / 2:
                del kept[int(distances.argmin())]
        return replace(self, values=tuple(sorted([*kept, value])))

    def grown_past(self, value: float) -> "Axis":
        """One step longer, if that value is at one of its ends."""
        if self.step is None or value not in (self.values[0], self.values[-1]):
            return self
        further = value / self.step if value == self.values[0] else value * self.step
        further = further if self.step == _COST_STEP else _rounded(further)
        if further in self.values or not PARAMETERS[self.name].limit.holds(further):
            return self
        return replace(self, values=tuple(sorted([*self.values, further])))


@dataclass(frozen=True)
class SettingsGrid:
    across: Axis  # C, or ν in ν-SVC
    up: Axis | None = None  # γ, if the kernel has one
    tube: Axis | None = None  # in regression: ε, or the ν that decides it

    @property
    def axes(self) -> tuple[Axis, ...]:
        return tuple(axis for axis in (self.across, self.up, self.tube) if axis)

    def axis(self, name: str) -> Axis:
        return next(axis for axis in self.axes if axis.name == name)

    def grown_past(self, setting: dict[str, float]) -> "SettingsGrid":
        """One step larger at each edge on which that setting lies."""
        across = self.across.grown_past(setting[self.across.name])
        up = self.up and self.up.grown_past(setting[self.up.name])
        tube = self.tube and self.tube.grown_past(setting[self.tube.name])
        return SettingsGrid(across, up, tube)


def _target_spread(scene: Scene) -> float:
    return float(spreads(scene.targets[scene.training_rows, np.newaxis])[0]) or 1.0


def _costs(scene: Scene) -> Axis:
    at_auto_gamma = configure.with_auto_gamma(scene)
    middle = natural_cost(stratified_sample(at_auto_gamma, _COST_SAMPLE))
    if scene.settings.regresses:
        middle *= _target_spread(scene)
    shift = round(math.log(middle, _COST_STEP))
    costs = (_COST_STEP ** (power + shift) for power in _COST_POWERS)
    return Axis("C", tuple(filter(PARAMETERS["C"].limit.holds, costs)) or (1.0,), _COST_STEP)


def _isolating_gamma(scene: Scene) -> float:
    """The γ at which a typical point no longer reaches its nearest neighbour, and so overfits."""
    from scipy.spatial.distance import cdist

    x = scene.x[scene.training_rows]
    some = x[:: math.ceil(len(x) / _NEIGHBOUR_SAMPLE)]
    distances = cdist(some, x, "sqeuclidean")
    distances[distances == 0] = np.inf  # A point and its copies are no neighbours.
    return _NEIGHBOUR_DECAY / float(np.median(distances.min(axis=1)))


def _gammas(scene: Scene) -> Axis:
    auto = configure.auto_gamma(scene)
    lowest, highest = auto / _BELOW_AUTO, auto * _ABOVE_AUTO
    if scene.settings.kernel_function.local:
        highest = min(max(highest, _isolating_gamma(scene)), auto * _MOST_ABOVE_AUTO)
    values = np.geomspace(lowest, highest, _GAMMA_COUNT).tolist()
    return Axis("gamma", tuple(map(_rounded, values)), values[1] / values[0])


def _nus(scene: Scene) -> Axis:
    most = largest_nu(scene)
    return Axis("nu", tuple(_rounded(share * most) for share in _NU_SHARES))


def _tube(scene: Scene) -> Axis:
    if scene.settings.kind.finds_tube:
        return Axis("nu", _TUBE_NUS)
    spread = _target_spread(scene)
    return Axis("epsilon", tuple(_rounded(width * spread) for width in _TUBE_WIDTHS), _TUBE_STEP)


def starting_grid(scene: Scene) -> SettingsGrid:
    """Centred on the scene's training points. One of its settings is the scene's own."""
    settings = scene.settings
    if not {"C", "nu"} & set(settings.parameters):
        raise InputError("This model has no C or ν to tune.")

    def with_own(axis: Axis) -> Axis:
        return axis.taking_in(getattr(settings, axis.name))

    return SettingsGrid(
        with_own(_costs(scene) if "C" in settings.parameters else _nus(scene)),
        with_own(_gammas(scene)) if "gamma" in settings.parameters else None,
        with_own(_tube(scene)) if settings.regresses and settings.is_svm else None,
    )
