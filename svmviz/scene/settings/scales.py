"""The range that each setting's slider covers, and the wider one that may be typed."""

import math
from dataclasses import dataclass

import numpy as np

from svmviz.errors import InputError
from svmviz.numerals import show
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure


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
    """ν-SVC is feasible up to twice the smaller class's share, in the most uneven pair."""
    counts = np.bincount(scene.places[scene.training_rows])
    counts = counts[counts > 0]
    if scene.settings.type != "nu-svc" or len(counts) < 2:
        return 1.0
    most = float(2 * counts.min() / (counts.min() + counts.max()))
    digits: float = 10 ** (3 - math.floor(math.log10(most)) - 1)
    return math.floor(most * digits + 1e-9) / digits


def scale_for(name: str, scene: Scene) -> Scale:
    if name == "gamma":  # Data in large or small units needs its γ far from 1.
        power = math.log10(configure.auto_gamma(scene))
        middle = 1.0 if abs(power) < 2 else 10.0 ** round(power)
        return Scale(
            middle / 1000, middle * 1000, (min(1e-9, middle / 1e6), max(1e9, middle * 1e6)), True
        )
    if name == "nu":
        most = largest_nu(scene)
        return Scale(min(0.01, most / 10), most, (min(1e-6, most), most))
    if name == "epsilon":
        spread = float(configure.spreads(scene.scaled(scene.xy))[1]) or 1.0
        return Scale(0.0, float(f"{2 * spread:.1g}"), (0.0, max(1e9, 100 * spread)))
    return {
        "C": Scale(1e-3, 1e6, (1e-9, 1e9), logarithmic=True),
        "degree": Scale(1, 6, (1, 100), whole=True),
        "coef0": Scale(scene.settings.kernel_function.lowest_coef0, 3.0, (-1e6, 1e6)),
    }[name]
