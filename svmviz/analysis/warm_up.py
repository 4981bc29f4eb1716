"""Loading or compiling every inner loop ahead of need, so that no later gesture waits for one."""

import math

from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.surface import surface
from svmviz.analysis.records import Cursor, Frame
from svmviz.scene.datasets import catalog
from svmviz.scene.settings import configure


def warm_up() -> None:
    frame = Frame(-1, 1, -1, 1, 16, 16)
    for scene in (
        catalog.build("two-lines", 1200),
        # So narrow that it is solved by neighbourhoods.
        configure.with_settings(catalog.build("two-lines", 1200), gamma=1e3, C=4.0),
        configure.with_type(catalog.build("two-lines", 12), "one-class"),
        catalog.build("three-classes", 12),
        configure.with_settings(catalog.build("five-points"), C=1.0, solver="simplified"),
    ):
        fit = fit_scene(scene)
        surface(fit, frame, "#ffffff")
        fit_scene(configure.with_settings(scene, C=2.0), fit.warm_starts(), tol=0.1)
    SceneSteps(catalog.build("two-lines", 12)).at(Cursor(step=1), seconds=math.inf)
