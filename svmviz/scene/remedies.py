"""The one-click mends that the window offers beside a problem."""

from collections.abc import Callable
from typing import NamedTuple

from svmviz.errors import Remedy
from svmviz.scene.configure import standardized, with_settings
from svmviz.scene.scales import largest_nu
from svmviz.scene.scene import Scene


class Mend(NamedTuple):
    title: str
    apply: Callable[[Scene], Scene]


def _finished(scene: Scene) -> Scene:
    solver = "auto" if scene.settings.solver in ("simplified", "smo") else scene.settings.solver
    return with_settings(scene, solver=solver, tol=None, max_iter=None)


def _higher_nu(scene: Scene) -> Scene:
    return with_settings(
        scene, nu=float(f"{min(largest_nu(scene), max(0.1, 1.5 * scene.settings.nu)):.3g}")
    )


MENDS: dict[Remedy, Mend] = {
    "soft-margin": Mend("Use a soft margin", lambda scene: with_settings(scene, C=1.0)),
    "finish": Mend("Finish", _finished),
    "standardize": Mend("Standardize", lambda scene: standardized(scene, True)),
    "auto-solver": Mend(
        "Use the automatic solver", lambda scene: with_settings(scene, solver="auto")
    ),
    "lower-nu": Mend("Lower ν", lambda scene: with_settings(scene, nu=largest_nu(scene))),
    "raise-nu": Mend("Raise ν", _higher_nu),
}
