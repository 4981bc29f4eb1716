"""The pieces from which `gram` builds compiled kernels: a measure of two points, then a curve."""

from enum import IntEnum


class Measure(IntEnum):
    INNER_PRODUCT = 0  # x · z
    SQUARED_DISTANCE = 1  # Σ (xₖ − zₖ)²
    MANHATTAN_DISTANCE = 2  # Σ |xₖ − zₖ|


class Curve(IntEnum):
    """What is done to the measure m."""

    IDENTITY = 0  # m
    POWER = 1  # (γm + r)ᵈ
    DECAY = 2  # exp(−γm), for distances only
    TANH = 3  # tanh(γm + r)
