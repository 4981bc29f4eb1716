"""Several models on the same points. Pane 0 has the scene's settings, and the others its rivals."""

from collections.abc import Callable
from dataclasses import replace

from svmviz.scene.scene import Scene
from svmviz.svm.kernels import KERNELS
from svmviz.svm.settings import Settings

MAX_PANES = 4


def seen_from(scene: Scene, pane: int) -> Scene:
    """The scene with that pane's settings in first place. Doing it twice undoes it."""
    if not 0 < pane <= len(scene.rivals):
        return scene
    rivals = list(scene.rivals)
    settings, rivals[pane - 1] = rivals[pane - 1], scene.settings
    return replace(scene, settings=settings, rivals=tuple(rivals))


def all_settings(scene: Scene) -> tuple[Settings, ...]:
    return scene.settings, *scene.rivals


def with_panes(scene: Scene, settings: tuple[Settings, ...]) -> Scene:
    return replace(scene, settings=settings[0], rivals=settings[1:MAX_PANES])


def _soft(settings: Settings) -> Settings:
    return replace(settings, C=1.0) if settings.hard else settings


def _beside_linear(base: Settings) -> tuple[Settings, ...]:
    return base, replace(base, kernel="rbf" if base.kernel == "linear" else "linear")


def _kernels(base: Settings) -> tuple[Settings, ...]:
    plain = replace(_soft(base), solver="auto")
    return tuple(
        replace(
            plain,
            kernel=name,
            coef0=float(name == "poly"),
            gamma=base.gamma / (10 if name == "sigmoid" else 1),
        )
        for name in KERNELS
    )


def _costs(base: Settings) -> tuple[Settings, ...]:
    if "C" not in base.parameters:
        return tuple(replace(base, nu=nu) for nu in (0.05, 0.2, 0.5))
    return tuple(replace(base, C=cost) for cost in (0.03, 1.0, 1000.0))


def _gammas(base: Settings) -> tuple[Settings, ...]:
    kernel = "rbf" if base.kernel == "linear" else base.kernel
    return tuple(
        replace(base, kernel=kernel, gamma=base.gamma * factor) for factor in (0.05, 1, 20)
    )


PRESETS: dict[str, Callable[[Settings], tuple[Settings, ...]]] = {
    "Beside linear": _beside_linear,
    "Four kernels": _kernels,
    "Three values of C": _costs,
    "Three values of γ": _gammas,
}


def compared(scene: Scene) -> Scene:
    """With a rival, if it has none."""
    return scene if scene.rivals else with_panes(scene, _beside_linear(scene.settings))
