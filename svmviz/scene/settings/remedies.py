"""The one-click mends that the window offers beside a problem."""

from collections.abc import Callable
from typing import NamedTuple

from svmviz.errors import Remedy
from svmviz.scene.scene import Scene
from svmviz.scene.settings.configure import auto_gamma, standardized, with_auto_gamma, with_settings
from svmviz.scene.settings.scales import largest_nu

_C_STEP = 1000  # One click on Lower C should usually be enough.
_LARGE_UNITS = 30  # Data whose coordinates reach further than this gains from standardizing.


class RemedyAction(NamedTuple):
    title: str
    apply: Callable[[Scene], Scene]


def _finished(scene: Scene) -> Scene:
    solver = "auto" if scene.settings.solver in ("simplified", "smo") else scene.settings.solver
    return with_settings(scene, solver=solver, tol=None, max_iter=None)


def _higher_nu(scene: Scene) -> Scene:
    return with_settings(
        scene, nu=float(f"{min(largest_nu(scene), max(0.1, 1.5 * scene.settings.nu)):.3g}")
    )


REMEDIES: dict[Remedy, RemedyAction] = {
    "soft-margin": RemedyAction("Use a soft margin", lambda scene: with_settings(scene, C=1.0)),
    "finish": RemedyAction("Finish", _finished),
    "standardize": RemedyAction("Standardize", lambda scene: standardized(scene, True)),
    "auto-solver": RemedyAction(
        "Use the automatic solver", lambda scene: with_settings(scene, solver="auto")
    ),
    "lower-nu": RemedyAction("Lower ν", lambda scene: with_settings(scene, nu=largest_nu(scene))),
    "raise-nu": RemedyAction("Raise ν", _higher_nu),
    "lower-gamma": RemedyAction("Lower γ", with_auto_gamma),
    "lower-c": RemedyAction(
        "Lower C", lambda scene: with_settings(scene, C=scene.settings.C / _C_STEP)
    ),
}


def remedy_for_precision(scene: Scene) -> Remedy | None:
    """The one change that helps most where rounding stands in the way of a certificate."""
    settings = scene.settings
    if settings.hard:
        return "soft-margin"
    if settings.kind.finds_margin:
        return "raise-nu"
    far_from_origin = abs(scene.x).max() > _LARGE_UNITS
    if scene.scaling is None and not settings.kernel_function.local and far_from_origin:
        return "standardize"
    if "degree" in settings.parameters and settings.gamma > auto_gamma(scene):
        return "lower-gamma"
    return "lower-c" if "C" in settings.parameters else None
