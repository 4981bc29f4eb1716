"""Cross-validating the model on screen, in the time that the pictures leave over."""

import threading
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from svmviz.analysis.records import Statistic, Summary
from svmviz.analysis.requests import Result
from svmviz.analysis.scoring.metrics import default_metric
from svmviz.analysis.scoring.summary import with_validation, without_validation
from svmviz.errors import InputError
from svmviz.gui.common.jobs import JobRunner, LatestJob
from svmviz.gui.plot.pane import Pane
from svmviz.scene.rows import is_table
from svmviz.scene.scene import Scene
from svmviz.scene.settings.threshold import takes_threshold
from svmviz.svm import interrupts

if TYPE_CHECKING:
    from svmviz.analysis.scoring.cross_validation import Validation
    from svmviz.analysis.scoring.quality import Part

_REST_MS = 150  # without a change, so that a moving slider starts no work
_PAUSE = 0.02  # seconds between two looks at whether the pictures are done
# Fields of a scene that change no score.
_ONLY_DRAWN = ("plane", "through", "title", "compare_settings")


@dataclass(frozen=True)
class Validated:
    """A scene's scores on rows held out from it, or the reason why there are none."""

    scene: Scene
    description: str
    name: str = "cross-validated"
    statistic: Statistic | None = None
    part: "Part | None" = None
    validation: "Validation | None" = None


def _scores_alike(first: Scene, second: Scene | None) -> bool:
    if second is None or first is second:
        return first is second
    names = [field.name for field in fields(Scene) if field.name not in _ONLY_DRAWN]
    return [getattr(first, name) for name in names] == [getattr(second, name) for name in names]


def _is_solved(result: Result) -> bool:
    """The folds would not score a fit that was stopped, or that is being stepped through."""
    model = result.fit.model
    return model is not None and model.usable and model.verdict.solved and result.steps is None


class Validator(QObject):
    """It only ever gives out the figures of the very scene that is asked about."""

    answered = Signal()

    def __init__(self, panes: list[Pane], parent: QObject) -> None:
        super().__init__(parent)
        self._panes = panes
        self._runner = JobRunner(self)
        self._job = LatestJob(self._runner)
        self._cancelled = threading.Event()  # of the job in hand
        self._wanted: Scene | None = None
        self._last: Validated | None = None
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._start)

    def follow(self, pane: Pane, always: bool) -> None:
        """Work on the pane's scene once its picture is done, if it is a table or `always`."""
        scene, result = pane.picture.scene, pane.result
        is_wanted = (always or is_table(scene)) and not scene.settings.finds_outliers
        if self._wanted and not (is_wanted and _scores_alike(scene, self._wanted)):
            self._cancel()
        if self._wanted or not is_wanted or not pane.current or result is None:
            return
        if result.phase == "done" and _is_solved(result) and self._known(scene) is None:
            self._wanted = scene
            self._rest.start(0 if self._same_models(scene) else _REST_MS)

    def _known(self, scene: Scene) -> Validated | None:
        return self._last if self._last and _scores_alike(scene, self._last.scene) else None

    def _same_models(self, scene: Scene) -> "Validation | None":
        """The last validation, if only the threshold has moved since."""
        last = self._last
        if last is None or not takes_threshold(scene):
            return None
        unmoved = replace(scene, threshold=last.scene.threshold)
        return last.validation if _scores_alike(unmoved, last.scene) else None

    def validated(self, pane: Pane) -> Validated | None:
        """For the model that the pane shows. None while it is being worked out."""
        scene, result = pane.picture.scene, pane.result
        if result is None or not _scores_alike(scene, result.fit.scene):
            return None
        if result.phase == "done" and not _is_solved(result):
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
        self._rest.stop()
        self._cancelled.set()
        self._job.drop()
        self._wanted = None

    def _start(self) -> None:
        scene, cancelled = self._wanted, threading.Event()
        assert scene
        self._cancelled = cancelled

        def refuse(error: InputError) -> None:
            self._store(Validated(scene, str(error)))

        earlier = self._same_models(scene)
        self._job.start(lambda: self._work(scene, earlier, cancelled), self._store, refuse)

    def _store(self, validated: Validated | None) -> None:
        self._last, self._wanted = validated, None
        self.answered.emit()

    def shut_down(self) -> None:
        self._cancel()
        self._runner.close()

    def _work(
        self, scene: Scene, earlier: "Validation | None", cancelled: threading.Event
    ) -> Validated | None:
        """On a thread of its own. None if it was cancelled."""
        from svmviz.analysis.scoring.cross_validation import validate
        from svmviz.analysis.scoring.quality import validated_part

        def wait_for_pictures() -> bool:
            while not cancelled.is_set() and not all(pane.trainer.idle for pane in self._panes):
                cancelled.wait(_PAUSE)
            return cancelled.is_set()

        with interrupts.stop_when(wait_for_pictures):
            validation = earlier.at_threshold(scene.threshold) if earlier else validate(scene)
            statistic = validation.statistic(default_metric(scene))
            part = validated_part(scene, validation)
            return Validated(
                scene, validation.description, validation.name, statistic, part, validation
            )
        return None
