"""The words for what a scene's model uses, which the window and the command line share."""

from svmviz.numerals import counted, listed
from svmviz.scene.scene import Scene


def predicted_name(scene: Scene) -> str:
    """The name of the label or the target. It is empty if there is none, or it has no name."""
    if scene.settings.regresses:
        return scene.columns[scene.choice.used[-1]].name if _has_target_column(scene) else ""
    return scene.label_name if scene.settings.classifies else ""


def _has_target_column(scene: Scene) -> bool:
    """Principal components without a target predict the second from the first."""
    return scene.settings.regresses and not (scene.choice.pca and scene.choice.target is None)


def feature_names(scene: Scene) -> list[str]:
    used = scene.choice.used
    return [scene.columns[k].name for k in (used[:-1] if _has_target_column(scene) else used)]


def describe_features(scene: Scene, most: int = 12) -> str:
    names = listed(feature_names(scene), most)
    return f"two principal components of {names}" if scene.choice.pca else names


def skipped_rows(scene: Scene) -> str:
    causes = [f"{count:,} in {name}" for name, count in scene.skipped_by_column.items()]
    return f"{counted(scene.skipped, 'row')} skipped for a missing value ({listed(causes)})"
