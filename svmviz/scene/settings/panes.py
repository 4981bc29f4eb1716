"""Several models on the same points. Pane 0 has `settings`, and the rest `compare_settings`."""

from collections.abc import Callable
from dataclasses import replace

from svmviz.scene.scene import Scene
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.settings import Settings

MAX_PANES = 4


def seen_from(scene: Scene, pane: int) -> Scene:
    """The scene with that pane's settings in first place. Doing it twice undoes it."""
    if not 0 < pane <= len(scene.compare_settings):
        return scene
    others = list(scene.compare_settings)
    settings, others[pane - 1] = others[pane - 1], scene.settings
    return replace(scene, settings=settings, compare_settings=tuple(others))


def all_settings(scene: Scene) -> tuple[Settings, ...]:
    return scene.settings, *scene.compare_settings


def with_panes(scene: Scene, settings: tuple[Settings, ...]) -> Scene:
    return replace(scene, settings=settings[0], compare_settings=settings[1:MAX_PANES])


def _soft(settings: Settings) -> Settings:
    return replace(settings, C=1.0) if settings.hard else settings


def _beside_linear(base: Settings) -> tuple[Settings, ...]:
    return base, replace(base, kernel="rbf" if base.kernel_function.linear else "linear")


def _kernels(base: Settings) -> tuple[Settings, ...]:
    plain = replace(_soft(base), solver="auto")
    others = []
    for name in KERNELS:
        if name != base.kernel:
            kernel = replace(plain, kernel=name).kernel_function.for_comparison()
            others.append(replace(plain, kernel=name, gamma=kernel.gamma, coef0=kernel.coef0))
    return (base, *others)[:MAX_PANES]


def _costs(base: Settings) -> tuple[Settings, ...]:
    if "C" not in base.parameters:
        return base, replace(base, nu=base.nu / 2), replace(base, nu=base.nu / 8)
    costs = (0.03, 1.0) if base.hard else (max(base.C / 30, 1e-9), min(base.C * 100, 1e9))
    return base, *(replace(base, C=cost) for cost in costs)


def _gammas(base: Settings) -> tuple[Settings, ...]:
    curved = replace(base, kernel="rbf") if base.kernel_function.linear else base
    return base, *(
        replace(curved, gamma=base.gamma * factor)
        for factor in (0.05, 1, 20)
        if factor != 1 or curved is not base
    )


def display_order(scene: Scene, count: int) -> list[int]:
    """Panes of one kernel stand in the order of their settings."""
    shown = all_settings(scene)[:count]
    one_kernel = len({settings.kernel for settings in shown}) == 1
    return sorted(
        range(len(shown)),
        key=lambda k: (shown[k].C, shown[k].gamma, shown[k].nu) if one_kernel else (0, 0, 0),
    )


# Each keeps the user's own model as the first pane.
PRESETS: dict[str, Callable[[Settings], tuple[Settings, ...]]] = {
    "Beside linear": _beside_linear,
    "Four kernels": _kernels,
    "Three values of C": _costs,
    "Three values of γ": _gammas,
}


def compared(scene: Scene) -> Scene:
    """With a second pane, if it has none."""
    return scene if scene.compare_settings else with_panes(scene, _beside_linear(scene.settings))


def columns_for(count: int) -> int:
    """Four panes make a square, and fewer a row."""
    return 2 if count == 4 else count
