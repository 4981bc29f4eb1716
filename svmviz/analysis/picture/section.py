"""A model's f along the plane that is drawn, where that is not the model's own two inputs."""

from dataclasses import dataclass

import numpy as np

from svmviz.arrays import Floats
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts
from svmviz.svm.function import DecisionFunction

_CELLS_AT_ONCE = 2_000_000  # values in the rows that are built for one call of f


@dataclass(frozen=True, eq=False)
class Section(DecisionFunction):
    """f at places on the plot, which are scaled as `Scene.scaled` does it."""

    function: DecisionFunction
    scene: Scene

    def __call__(self, x: Floats) -> Floats:
        scene = self.scene
        xy = x * scene.spread + scene.mean
        values = np.empty(len(xy))
        step = max(1, _CELLS_AT_ONCE // len(scene.columns))
        for start in range(0, len(xy), step):
            interrupts.check()
            values[start : start + step] = self.function(scene.inputs(xy[start : start + step]))
        return values

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """f is the same all along a category's word, and all the way up a number line."""
        across, up = self.scene.axis_columns
        if self.scene.is_number_line:
            ys = np.zeros(len(ys))
        xs, columns = np.unique(np.rint(xs) if across.has_words else xs, return_inverse=True)
        ys, rows = np.unique(np.rint(ys) if up.has_words else ys, return_inverse=True)
        return super().on_grid(xs, ys)[np.ix_(rows, columns)]


def on_the_plane(scene: Scene, function: DecisionFunction) -> DecisionFunction:
    return function if scene.draws_its_inputs else Section(function, scene)
