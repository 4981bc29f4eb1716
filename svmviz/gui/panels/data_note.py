"""One line that says what the model is trained on. Its tooltip has the whole account."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel

from svmviz.gui.common.widgets import shrinkable
from svmviz.numerals import counted
from svmviz.scene import naming
from svmviz.scene.scene import Scene

_MOST_IN_TOOLTIP = 40  # features
_NAMED_IN_LINE = (8, 5, 3, 2, 1)  # features, of which the line takes the most that fit
_MORE = "(more)"  # ends a line that leaves out one of the notes on how the data was read


def _training(scene: Scene, most_named: int) -> list[str]:
    predicted = naming.predicted_name(scene)
    features = naming.describe_features(scene, most_named)
    if predicted and scene.recipe is None:
        return [f"Predicts {predicted} from {features}."]
    return [f"Trained on {features}."] if scene.is_wide else []


def _whole_account(scene: Scene, most_named: int) -> list[str]:
    sentences = _training(scene, most_named)
    if scene.skipped:
        sentences.append(f"{naming.skipped_rows(scene)}.")
    if scene.scaling:
        sentences.append("Standardized.")
    return [*sentences, *scene.notes]


def _shorter_lines(scene: Scene) -> list[str]:
    """Even the last of them names the label and the features, and counts the skipped rows."""
    ending = [f"{counted(scene.skipped, 'row')} skipped."] if scene.skipped else []
    if scene.notes:
        ending.append(_MORE)
    return [" ".join([*_training(scene, most), *ending]) for most in _NAMED_IN_LINE]


class DataNote(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "hint")
        shrinkable(self)
        self._lines = [""]  # from the longest to the shortest
        self._shown: object = None

    def display(self, scene: Scene) -> None:
        state = (
            scene.columns,
            scene.choice,
            scene.label_name,
            scene.settings.kind.task,
            scene.recipe,
            scene.set_aside,
            scene.dropped,
            scene.scaling is None,
            scene.notes,
        )
        if state == self._shown:
            return
        self._shown = state
        account = _whole_account(scene, _MOST_IN_TOOLTIP)
        self._lines = [" ".join(_whole_account(scene, _NAMED_IN_LINE[0])), *_shorter_lines(scene)]
        self.setToolTip("".join(f"<p>{html.escape(sentence)}</p>" for sentence in account))
        self.setAccessibleDescription(" ".join(account))
        self._show_what_fits()

    def _show_what_fits(self) -> None:
        """If nothing fits, the shortest line wraps, so that none of it is lost."""
        metrics, room = self.fontMetrics(), self.contentsRect().width()
        fitting = (line for line in self._lines if metrics.horizontalAdvance(line) < room)
        self.setText(next(fitting, self._lines[-1]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._show_what_fits()
