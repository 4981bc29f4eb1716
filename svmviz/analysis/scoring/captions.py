"""A model's settings and scores in a line or two, to stand above its plot."""

from svmviz.analysis.records import Summary
from svmviz.numerals import show
from svmviz.scene.scene import Scene
from svmviz.scene.settings.threshold import threshold_of
from svmviz.svm.multiclass import ONE_VS_ONE
from svmviz.svm.parameters import PARAMETERS

_SHORT_LABELS = {"training accuracy": "training", "test accuracy": "test", "support vectors": "SVs"}


def describe_settings(scene: Scene, with_scaling: bool = True) -> str:
    settings = scene.settings
    parts = [settings.kernel_function.label] if settings.is_svm else []
    for name in settings.parameters:
        if name == "C" and settings.hard:
            parts.append("hard margin")
        else:
            symbol = "degree" if name == "degree" else PARAMETERS[name].symbol
            parts.append(f"{symbol} = {show(getattr(settings, name))}")
    scheme = settings.scheme(len(scene.classes))
    if settings.classifies and scheme is not ONE_VS_ONE:
        parts.append(scheme.title.lower())
    if threshold_of(scene):
        parts.append(f"threshold {show(scene.threshold)}")
    if with_scaling and scene.scaling:
        parts.append("standardized")
    return ", ".join(parts)


def describe_model(scene: Scene) -> str:
    """The settings, with the type where they alone would not tell it from another pane's."""
    settings = scene.settings
    mixed = any(other.type != settings.type for other in scene.compare_settings)
    parts = [settings.kind.short_title] if mixed or not settings.is_svm else []
    return ", ".join(filter(None, [*parts, describe_settings(scene, with_scaling=False)]))


def caption(scene: Scene, summary: Summary | None, brief: bool = False) -> str:
    """Two lines. Without a summary the second is empty, which hides the scores."""
    title = describe_model(scene)
    if brief:
        title = title.replace(" kernel", "")
    if summary is None:
        return title + "\n"
    crowded = brief or scene.points.test.any() or len(scene.compare_settings) > 1
    labels = _SHORT_LABELS if crowded else {}
    scores = ", ".join(
        f"{each.value} {labels.get(each.label, each.label)}"
        for each in summary.headline
        if each.comparable
    )
    return f"{title}\n{scores or 'no model'}"
