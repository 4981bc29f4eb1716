"""The range that each setting's slider covers, and the wider one that may be typed."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svmviz.errors import InputError
from svmviz.numerals import show
from svmviz.scene.inputs.components import spreads
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.svm.parameters import PARAMETERS

_FAR_FROM_ONE = 2  # powers of ten in Auto γ, past which its slider moves along
_TYPED_BEYOND = 1000  # How many times further than a slider that has moved one may type.


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    typed: tuple[float, float]
    logarithmic: bool = False
    whole: bool = False

    def value_at(self, share: float) -> float:
        """Rounded to three digits, so that the field shows the very value in use."""
        if self.logarithmic:
            value = self.low * (self.high / self.low) ** share
        else:
            value = round(self.low + (self.high - self.low) * share, 12)
        return round(value) if self.whole else min(self.high, float(f"{value:.3g}"))

    def share_of(self, value: float) -> float:
        value = min(self.high, max(self.low, value))
        if self.high == self.low:
            return 1.0
        if self.logarithmic:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def check(self, value: float) -> None:
        if not self.typed[0] <= value <= self.typed[1]:
            raise InputError(f"Type a value from {show(self.typed[0])} to {show(self.typed[1])}.")


def largest_nu(scene: Scene) -> float:
    """ν-SVC is feasible up to twice the smaller class's share, in the most uneven machine."""
    counts = np.bincount(scene.places[scene.training_rows])
    counts = counts[counts > 0]
    if not scene.settings.kind.finds_margin or len(counts) < 2:
        return 1.0
    scheme = scene.settings.scheme(len(counts))
    points = counts.sum() if scheme.one_f_for_each_class else counts.min() + counts.max()
    most = float(2 * counts.min() / points)
    digits: float = 10 ** (3 - math.floor(math.log10(most)) - 1)
    return math.floor(most * digits + 1e-9) / digits


def _for_gamma(scene: Scene, usual: Scale) -> Scale:
    """Data in large or small units needs its γ far from 1."""
    power = math.log10(configure.auto_gamma(scene))
    if abs(power) < _FAR_FROM_ONE:
        return usual
    shift = 10.0 ** round(power)
    low, high = usual.low * shift, usual.high * shift
    typed = min(usual.typed[0], low / _TYPED_BEYOND), max(usual.typed[1], high * _TYPED_BEYOND)
    return replace(usual, low=low, high=high, typed=typed)


def _for_nu(scene: Scene, usual: Scale) -> Scale:
    most = largest_nu(scene)
    return Scale(min(usual.low, most / 10), most, (min(usual.typed[0], most), most))


def _for_epsilon(scene: Scene, usual: Scale) -> Scale:
    """The usual range counts in standard deviations of y."""
    spread = float(spreads(scene.targets[:, None])[0]) or 1.0
    high = float(f"{usual.high * spread:.1g}")
    return Scale(usual.low, high, (usual.typed[0], max(usual.typed[1], high * _TYPED_BEYOND)))


def _for_coef0(scene: Scene, usual: Scale) -> Scale:
    return replace(usual, low=scene.settings.kernel_function.lowest_coef0)


_SUITED = {"gamma": _for_gamma, "nu": _for_nu, "epsilon": _for_epsilon, "coef0": _for_coef0}


def scale_for(name: str, scene: Scene) -> Scale:
    parameter = PARAMETERS[name]
    usual = Scale(*parameter.slider, parameter.typed, parameter.logarithmic, parameter.whole)
    return _SUITED[name](scene, usual) if name in _SUITED else usual
