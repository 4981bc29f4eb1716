"""Cross-validating the model on screen, in the time that the pictures leave over."""

from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from svmviz.analysis.records import Statistic, Summary
from svmviz.analysis.requests import Result
from svmviz.analysis.scoring.metrics import default_metric
from svmviz.analysis.scoring.summary import with_validation, without_validation
from svmviz.errors import InputError
from svmviz.gui.plot.idle.job import REST_MS, IdleJob
from svmviz.gui.plot.pane import Pane
from svmviz.scene.rows import is_table
from svmviz.scene.scene import Scene
from svmviz.scene.settings.threshold import takes_threshold

if TYPE_CHECKING:
    from svmviz.analysis.scoring.cross_validation import Validation
    from svmviz.analysis.scoring.quality import Part

# Fields of a scene that change no score.
_ONLY_DRAWN = ("plane", "through", "queries", "title", "compare_settings")


@dataclass(frozen=True)
class Validated:
    """A scene's scores on rows held out from it, or the reason why there are none."""

    scene: Scene
    description: str
    name: str = "cross-validated"
    statistic: Statistic | None = None
    part: "Part | None" = None
    validation: "Validation | None" = None


def scores_alike(first: Scene, second: Scene | None) -> bool:
    if second is None or first is second:
        return first is second
    names = [field.name for field in fields(Scene) if field.name not in _ONLY_DRAWN]
    return [getattr(first, name) for name in names] == [getattr(second, name) for name in names]


def is_solved(result: Result) -> bool:
    """The folds would not score a fit that was stopped, or that is being stepped through."""
    model = result.fit.model
    return model is not None and model.usable and model.verdict.solved and result.steps is None


def _validated(scene: Scene, earlier: "Validation | None") -> Validated:
    from svmviz.analysis.scoring.cross_validation import validate
    from svmviz.analysis.scoring.quality import validated_part

    validation = earlier.at_threshold(scene.threshold) if earlier else validate(scene)
    statistic = validation.statistic(default_metric(scene))
    part = validated_part(scene, validation)
    return Validated(scene, validation.description, validation.name, statistic, part, validation)


class Validator(QObject):
    """It only ever gives out the figures of the very scene that is asked about."""

    answered = Signal()

    def __init__(self, panes: list[Pane], parent: QObject) -> None:
        super().__init__(parent)
        self._job = IdleJob(panes, self)
        self._wanted: Scene | None = None
        self._last: Validated | None = None

    def follow(self, pane: Pane, always: bool) -> None:
        """Work on the pane's scene once its picture is done, if it is a table or `always`."""
        scene, result = pane.picture.scene, pane.result
        is_wanted = (always or is_table(scene)) and not scene.settings.finds_outliers
        if self._wanted and not (is_wanted and scores_alike(scene, self._wanted)):
            self._cancel()
        if self._wanted or not is_wanted or not pane.current or result is None:
            return
        if result.phase == "done" and is_solved(result) and self._known(scene) is None:
            self._start(scene)

    def _known(self, scene: Scene) -> Validated | None:
        return self._last if self._last and scores_alike(scene, self._last.scene) else None

    def _same_models(self, scene: Scene) -> "Validation | None":
        """The last validation, if only the threshold has moved since."""
        last = self._last
        if last is None or not takes_threshold(scene):
            return None
        unmoved = replace(scene, threshold=last.scene.threshold)
        return last.validation if scores_alike(unmoved, last.scene) else None

    def validated(self, pane: Pane) -> Validated | None:
        """For the model that the pane shows. None while it is being worked out."""
        scene, result = pane.picture.scene, pane.result
        if result is None or not scores_alike(scene, result.fit.scene):
            return None
        if result.phase == "done" and not is_solved(result):
            return Validated(scene, "Only a model that has finished training is cross-validated.")
        return self._known(scene)

    def summary(self, pane: Pane) -> Summary | None:
        """The pane's figures, which for a table are led by the cross-validated score."""
        summary = pane.picture.summary
        if summary is None or summary.awaited is None:
            return summary
        validated = self.validated(pane)
        if validated is None:
            return with_validation(summary, summary.awaited)
        if validated.statistic:
            return with_validation(summary, validated.statistic)
        return without_validation(summary, validated.description)

    def _cancel(self) -> None:
        self._job.cancel()
        self._wanted = None

    def _start(self, scene: Scene) -> None:
        def refuse(error: InputError) -> None:
            self._store(Validated(scene, str(error)))

        self._wanted = scene
        earlier = self._same_models(scene)
        rest_ms = 0 if earlier else REST_MS
        self._job.start(lambda: _validated(scene, earlier), self._store, refuse, rest_ms)

    def _store(self, validated: Validated) -> None:
        self._last, self._wanted = validated, None
        self.answered.emit()

    def shut_down(self) -> None:
        self._job.shut_down()
