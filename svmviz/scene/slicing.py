"""Where the drawn plane lies among the model's inputs, and how far each point is from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmviz.arrays import Floats
from svmviz.scene.naming import point_title
from svmviz.scene.points import Derived
from svmviz.scene.scene import Scene

_ROUNDING = 1e-12  # A smaller share of a squared length is rounding error.


@dataclass(frozen=True, eq=False)
class Flat:
    """A plane or a line among the model's inputs. Places are scaled as `Scene.scaled` does it."""

    origin: Floats  # the inputs at one place near the data
    place: Floats  # where that is on the plot
    directions: Floats  # for each axis, a step along it. It is 0 if the axis is no number of f's.

    def inputs(self, places: Floats) -> Floats:
        return self.origin + (places - self.place) @ self.directions

    @property
    def varies(self) -> tuple[bool, bool]:
        """For each axis, whether the inputs change smoothly along it."""
        return bool(self.directions[0].any()), bool(self.directions[1].any())

    @cached_property
    def is_orthonormal(self) -> bool:
        """Whether distances on the plot are distances among the inputs."""
        products = self.directions @ self.directions.T
        wanted = np.diag(self.varies)
        return bool(np.abs(products - wanted).max() < _ROUNDING)

    @cached_property
    def follows_inputs(self) -> bool:
        """Whether each axis changes one input alone."""
        return bool(np.count_nonzero(self.directions, axis=1).max() <= 1)


def _kept(scene: Scene, name: str, compute: Callable[[], Derived]) -> Derived:
    """A slider changes none of what a slice depends on, so its moves share one answer."""
    basis = scene.plane, scene.encoding, scene.scaling, scene.through, scene.settings.regresses
    return scene.points.derived(name, basis, lambda _: compute())


def _directions(scene: Scene) -> Floats:
    steps = scene.plane.steps(len(scene.columns))
    for axis, column in enumerate(scene.axis_columns):
        if column.has_words:
            steps[axis] = 0.0
    variables = scene.encoding.variables(np.vstack([steps, np.zeros(len(scene.columns))]))
    directions: Floats = (variables[:2] - variables[2]) * scene.spread[:, None]
    if scene.scaling:
        directions /= scene.scaling.arrays[1]
    return directions[:, :-1] if scene.settings.regresses else directions


def flat_of(scene: Scene) -> Flat:
    """The scene's plane. On an axis of words it stays at the word of `Scene.anchor`."""

    def work_out() -> Flat:
        anchor = scene.anchor[None]
        place = scene.scaled(scene.plane.project(anchor))
        return Flat(scene.inputs_of(anchor)[0], place[0], _directions(scene))

    return _kept(scene, "flat", work_out)


def remoteness(scene: Scene) -> Floats:
    """Each point's squared distance from the slice, as a multiple of the mean of them all."""

    def work_out() -> Floats:
        flat = flat_of(scene)
        offsets = scene.x - flat.origin
        for variable, (column, word) in enumerate(scene.encoding.sources):
            if word is not None and column in scene.plane.shown:
                offsets[:, variable] = 0.0  # The plot has a place for each word.
        lengths = np.einsum("ij,ij->i", offsets, offsets)
        along = offsets @ flat.directions.T
        squares: Floats = np.maximum(lengths - np.einsum("ij,ij->i", along, along), 0.0)
        if squares.sum() <= _ROUNDING * lengths.sum():
            return np.zeros(len(squares))
        return squares / float(squares.mean())

    return _kept(scene, "remoteness", work_out)


def passes_through(scene: Scene) -> str:
    """What the slice passes through, in words."""
    if scene.through_row is None:
        return "the mean"
    return f"row {point_title(scene, scene.through_row)}"
