"""Loading or compiling every inner loop ahead of need, so that no later gesture waits for one."""

from svmviz.analysis.drawing import Frame
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.surface import surface
from svmviz.scene import configure, datasets


def warm_up() -> None:
    frame = Frame(-1, 1, -1, 1, 16, 16)
    for scene in (
        datasets.build("two-lines", 1200),
        # So narrow that it is solved by neighbourhoods.
        configure.with_settings(datasets.build("two-lines", 1200), gamma=1e3, C=4.0),
        configure.with_type(datasets.build("two-lines", 12), "one-class"),
        datasets.build("three-classes", 12),
        configure.with_settings(datasets.build("five-points"), C=1.0, solver="simplified"),
    ):
        fit = fit_scene(scene)
        surface(fit, frame, "#ffffff")
        fit_scene(configure.with_settings(scene, C=2.0), fit.memories(), tol=0.1)
