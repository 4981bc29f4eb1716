"""The words for what a scene's model uses, which the window and the command line share."""

from svmviz.arrays import Ints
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


def row_name(scene: Scene, row: int) -> str:
    """The name of the point in that row of `scene.points`. It is empty if there is none."""
    place = scene.name_column
    return "" if place is None else scene.columns[place].written(scene.points.features[row, place])


def point_title(scene: Scene, row: int) -> str:
    """Its number and any name, such as "41 (P-041)"."""
    number, name = scene.points.numbers[row], row_name(scene, row)
    return f"{number} ({name})" if name else str(number)


def point_titles(scene: Scene, rows: Ints) -> str:
    return ", ".join(point_title(scene, row) for row in rows)


def skipped_rows(scene: Scene) -> str:
    causes = [f"{count:,} in {name}" for name, count in scene.skipped_by_column.items()]
    return f"{counted(scene.skipped, 'row')} skipped for a missing value ({listed(causes)})"
