"""Several models on the same points. Pane 0 has `settings`, and the rest `compare_settings`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.scene.view_state import FEATURE_MAPS, ViewState, can_show
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.kernels.typed.feature_map import TypedMap
from svmviz.svm.multiclass import REST
from svmviz.svm.settings import Settings
from svmviz.svm.types.catalog import TYPES

MAX_PANES = 4

# Given settings and the name of one of them, two other values of it that give other models.
OtherValues: TypeAlias = Callable[[Settings, str], tuple[float, float]]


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


def _as_svm(settings: Settings) -> Settings:
    if settings.is_svm:
        return settings
    same_task = (kind for kind in TYPES.values() if kind.task == settings.kind.task)
    return replace(settings, type=next(same_task).name)


def _beside_linear(base: Settings) -> tuple[Settings, ...]:
    is_linear_svm = base.is_svm and base.kernel_function.linear
    return base, replace(_as_svm(base), kernel="rbf" if is_linear_svm else "linear")


def _kernels(base: Settings) -> tuple[Settings, ...]:
    plain = replace(_soft(_as_svm(base)), solver="auto")
    others = []
    for name in KERNELS:
        if name != base.kernel or not base.is_svm:
            kernel = replace(plain, kernel=name).kernel_function.for_comparison()
            others.append(replace(plain, kernel=name, gamma=kernel.gamma, coef0=kernel.coef0))
    return (base, *others)[:MAX_PANES]


def _costs(base: Settings, other_values: OtherValues) -> tuple[Settings, ...]:
    if "C" not in base.parameters:
        return base, replace(base, nu=base.nu / 2), replace(base, nu=base.nu / 8)
    return base, *(replace(base, C=cost) for cost in other_values(base, "C"))


def _gammas(base: Settings, other_values: OtherValues) -> tuple[Settings, ...]:
    curved = base if "gamma" in base.parameters else replace(_as_svm(base), kernel="rbf")
    others = [replace(curved, gamma=gamma) for gamma in other_values(curved, "gamma")]
    return (base, *others) if curved is base else (base, curved, *others)


def _linear_classifiers(base: Settings) -> tuple[Settings, ...]:
    if not base.classifies:
        raise InputError("These three are classifiers. Choose a classifier as the model first.")
    linear = replace(_as_svm(base), kernel="linear")
    soft = _soft(linear)
    return linear, replace(soft, type="logistic"), replace(soft, type="perceptron")


LINEAR_CLASSIFIERS = "Linear SVM, logistic, perceptron"

# All but the last keep the user's own model as the first pane.
PRESETS: dict[str, Callable[[Settings, OtherValues], tuple[Settings, ...]]] = {
    "Beside linear": lambda base, _: _beside_linear(base),
    "Four kernels": lambda base, _: _kernels(base),
    "Three values of C": _costs,
    "Three values of γ": _gammas,
    LINEAR_CLASSIFIERS: lambda base, _: _linear_classifiers(base),
}


def compared(scene: Scene) -> Scene:
    """With the second pane that Compare offers to a scene that has none."""
    return scene if scene.compare_settings else with_panes(scene, _beside_linear(scene.settings))


def scene_of(scene: Scene, pane: int) -> Scene:
    """The scene as that pane shows it."""
    return seen_from(compared(scene), pane) if pane > 0 else scene


def lifted(scene: Scene, feature_map: str) -> Scene:
    """With the kernel of that map, named or typed. Only an SVM that classifies can take it."""
    settings = scene.settings
    if not (settings.is_svm and settings.classifies):
        return scene
    if not scene.draws_its_inputs:  # A feature map takes two numbers.
        return scene
    if feature_map in FEATURE_MAPS:
        mapped = replace(settings, kernel=feature_map)
    else:
        mapped = replace(settings, kernel=TypedMap.name, formula=feature_map)
    return scene if mapped == settings else replace(scene, settings=mapped)


def shown_in(scene: Scene, view: ViewState, pane: int) -> Scene:
    """The scene that a pane of that view trains. Feature map puts its own kernel in."""
    return lifted(scene, view.feature_map) if view.view == "lift" else scene_of(scene, pane)


def edited(scene: Scene, view: ViewState, edit: Callable[[Scene], Scene]) -> Scene:
    """Apply an edit as the active pane sees the scene.

    Looking at Compare changes nothing. Its second pane joins the scene with the first edit there.
    """
    if view.view != "compare":
        return edit(scene)
    before = seen_from(compared(scene), view.pane)
    after = edit(before)
    return scene if after == before else seen_from(after, view.pane)


def on_show(scene: Scene, view: ViewState) -> tuple[int, ...]:
    """The panes that the view has, in the order in which they stand."""
    if view.view != "compare":
        return (0,)
    settings = all_settings(compared(scene))
    indices = list(range(len(settings)))
    if sorted(view.pane_order) == indices:
        return view.pane_order
    if len({(each.type, each.kernel) for each in settings}) == 1:
        indices.sort(key=lambda k: (settings[k].C, settings[k].gamma, settings[k].nu))
    return tuple(indices)


def view_for(scene: Scene, view: ViewState) -> ViewState:
    """The view state without whatever this scene, or this view of it, does not have.

    It also fixes the panes' order, so that they do not change places while a slider moves.
    """
    order = on_show(scene, view)
    keys = {REST, *(category.key for category in scene.classes)}
    changes: dict[str, Any] = {
        "pane_order": order if len(order) > 1 else (),
        "pane": min(view.pane, len(order) - 1),
        "pair": view.pair if view.pair and keys.issuperset(view.pair) else None,
        "region": view.region if view.region and can_show(view.region) else None,
        "line": view.line if "line" in view.overlays else None,
        "solver_step": view.solver_step if view.tab == "steps" else 0,
    }
    if all(getattr(view, name) == value for name, value in changes.items()):
        return view
    return replace(view, **changes)
