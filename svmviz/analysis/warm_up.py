"""Loading or compiling every inner loop ahead of need, so that no later gesture waits for one."""

import math
from dataclasses import replace

import numpy as np

from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.picture.surface import surface
from svmviz.analysis.records import Cursor, Frame
from svmviz.scene.datasets import catalog
from svmviz.scene.settings import configure
from svmviz.svm.settings import Settings
from svmviz.svm.shared_sums import shared_sums
from svmviz.svm.solvers import cost_path
from svmviz.svm.train import problems, train

_WIDE_ROWS = 60, 40  # Few rows, but so many features that the machines share kernel values.


def _warm_up_wide_data() -> None:
    """Many classes of many features have loops of their own, and so has Tune."""
    x = np.random.default_rng(0).normal(size=_WIDE_ROWS)
    y = np.arange(len(x)) % 3
    settings = Settings(gamma=0.05)
    train(replace(settings, type="nu-svc", multiclass="ovr"), x, y)
    sums = shared_sums(train(settings, x, y).machines)
    assert sums
    sums(x)
    sums(x[:1])  # A few rows take another loop than many do.
    _, _, problem = problems(settings, x, y, None)[0]
    list(cost_path.solutions(problem, [1.0, 2.0]))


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
    _warm_up_wide_data()  # It comes last, as it takes longest and fewest people need it.
