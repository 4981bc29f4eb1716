"""Counting the dots that cover each pixel, when points are too many for marks."""

import numpy as np
import pytest

from svmviz.gui.plot.layers import shares


@pytest.mark.parametrize("diameter", [3, 4, 7, 12, 25])
def test_adding_dots_by_strips_counts_every_pixel_of_every_dot_once(diameter):
    side = 90
    dot = shares._dot(diameter) @ (side, 1)
    corners = np.random.default_rng(0).integers(side - diameter + 1, size=(200, 2)) @ (side, 1)
    starting = np.bincount(corners, minlength=side**2).astype(np.int32)
    expected = np.bincount((corners[:, None] + dot).ravel(), minlength=side**2)
    assert np.array_equal(shares._covered(starting, dot), expected)
