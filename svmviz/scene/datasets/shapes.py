"""The generated point clouds. Each takes a random source, a count and a noise level."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.random import RandomState

from svmviz.arrays import Floats, Ints

Cloud: TypeAlias = tuple[Floats, Ints]
Shape: TypeAlias = Callable[[RandomState, int, float], Cloud]


def _shares(count: int, classes: int = 2) -> Ints:
    """Labels in order, as evenly as the count allows."""
    return np.arange(count) * classes // count


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _blurred(random: RandomState, xy: Floats, noise: float) -> Floats:
    return xy + random.normal(0, noise, xy.shape)


def two_lines(random: RandomState, count: int, noise: float) -> Cloud:
    labels, parts = _shares(count), []
    for label, (low, lift) in enumerate(((-2, 0), (-3, 3))):
        x = random.uniform(low, low + 6, np.count_nonzero(labels == label))
        parts.append(np.column_stack([x, x + lift + random.normal(0, noise, len(x))]))
    return np.concatenate(parts), labels


def five_points(random: RandomState, count: int, noise: float) -> Cloud:
    return np.array([[1.0, 3], [0, 2], [0, 0], [2, 0], [2, 2]]), np.array([0, 0, 1, 1, 1])


def blobs(random: RandomState, count: int, noise: float) -> Cloud:
    labels = _shares(count)
    return _blurred(random, np.array([[-1.8, -1.0], [1.8, 1.0]])[labels], noise), labels


def moons(random: RandomState, count: int, noise: float) -> Cloud:
    labels = _shares(count)
    arcs = _polar(1.0, random.uniform(0, np.pi, count))
    return _blurred(random, np.where(labels[:, None], (1, 0.5) - arcs, arcs), noise), labels


def circles(random: RandomState, count: int, noise: float) -> Cloud:
    labels = _shares(count)
    return _blurred(
        random, _polar(2.0 - 1.2 * labels, random.uniform(0, 2 * np.pi, count)), noise
    ), labels


def xor(random: RandomState, count: int, noise: float) -> Cloud:
    labels, side = _shares(count), 1 - 2 * (np.arange(count) % 2)
    return _blurred(random, np.column_stack([side, side * (2.0 * labels - 1)]), noise), labels


def spirals(random: RandomState, count: int, noise: float) -> Cloud:
    labels = _shares(count)
    turn = 3.2 * np.pi * np.sqrt(random.uniform(0.02, 1, count))
    return _blurred(random, _polar(turn / 3, turn + np.pi * labels), noise), labels


def checkerboard(random: RandomState, count: int, noise: float) -> Cloud:
    xy = random.uniform(-2, 2, (count, 2))
    return _blurred(random, xy, noise), np.floor(xy).sum(axis=1).astype(np.int64) % 2


def outlier(random: RandomState, count: int, noise: float) -> Cloud:
    xy, labels = blobs(random, count, noise)
    xy[-1] = -0.9, -0.3
    return xy, labels


def imbalanced(random: RandomState, count: int, noise: float) -> Cloud:
    labels = (np.arange(count) >= count - max(1, count // 12)).astype(np.int64)
    return _blurred(random, np.array([[0.0, 0.0], [1.7, 1.0]])[labels], noise), labels


def three_classes(random: RandomState, count: int, noise: float) -> Cloud:
    labels = _shares(count, 3)
    return _blurred(random, _polar(2.0, np.pi * (7 + 4 * labels) / 6), noise), labels


def sine(random: RandomState, count: int, noise: float) -> Cloud:
    x = random.uniform(0, 3 * np.pi, count)
    return np.column_stack([x, np.sin(x) + random.normal(0, noise, count)]), np.zeros(
        count, np.int64
    )
