"""Answering a stream of requests: a quick picture first, then the exact and sharp one."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

from svmviz.analysis.explain.stepping import SceneSteps, StepReport
from svmviz.analysis.fit import Fit, fit_scene
from svmviz.analysis.picture.margin import MarginView, margin_view
from svmviz.analysis.picture.surface import surface
from svmviz.analysis.requests import Extra, Phase, Request, Resampled, Result
from svmviz.analysis.scoring.latest_calibration import LatestCalibration
from svmviz.analysis.scoring.summary import summarize
from svmviz.analysis.sensitivity.resampling import resampled_boundaries
from svmviz.scene.scene import Scene
from svmviz.scene.settings.threshold import trains_alike
from svmviz.svm import interrupts
from svmviz.svm.model import Model
from svmviz.svm.settings import LIBSVM_TOL
from svmviz.svm.train import Progress, WarmStarts

_PATIENCE = 0.05  # seconds that a fit may go on while a newer scene waits
_FIRST_PARTIAL_RESULT = 0.15  # seconds, after which a fit is slow enough to show as it goes
_LEAST_PAUSE = 0.1  # seconds between two partial results
_TRAINING_SHARE = 3  # Training then gets at least this many times as long as their pictures take.
_FIRST_LOOK_AHEAD, _LOOK_AHEAD = 0.004, 0.04  # seconds of solver steps between two pictures
_REST = 0.07  # seconds without a request that mean the motion has stopped
_ALWAYS_EXACT = 500  # points, up to which the certificate costs next to nothing


class Mailbox(Protocol):
    """The other side: where requests come from and results go."""

    def waiting(self, seconds: float = 0.0) -> Request | None:
        """The newer request, if there is one within that time. It stays in the mailbox."""

    def stop_wanted(self) -> bool: ...

    def publish(self, result: Result) -> None: ...


def finished(
    fit: Fit,
    request: Request,
    sharp: bool = True,
    phase: Phase = "done",
    fraction: float = 1.0,
    steps: StepReport | None = None,
    earlier: MarginView | None = None,
) -> Result:
    """Everything that a view will ask of the fit, worked out here and not on its thread."""
    result = _drawn(fit, request, sharp, phase, fraction, steps, earlier)
    extras = {name: compute(result.fit) for name, compute in request.extras.items()}
    if _wants_resampling(result):
        result = replace(result, resampled=resampled_boundaries(result.fit, request.frame))
    return replace(result, extras=extras)


def _wants_resampling(result: Result) -> bool:
    is_final = result.phase == "done" and result.steps is None
    return result.request.resample and is_final and result.surface is not None


def _drawn(
    fit: Fit,
    request: Request,
    sharp: bool,
    phase: Phase,
    fraction: float = 1.0,
    steps: StepReport | None = None,
    earlier: MarginView | None = None,
) -> Result:
    """The picture and the figures, without the extras. A margin view goes on from `earlier`."""
    fit = fit.focused(request.pair)
    _ = fit.roles, fit.wrong, fit.conflict
    if request.margin:
        margin = margin_view(fit, earlier)
        return Result(request, fit, phase, fraction, None, summarize(fit), {}, steps, margin)
    picture = surface(fit, request.frame, request.background, sharp, request.band)
    return Result(request, fit, phase, fraction, picture, summarize(fit), {}, steps)


def _is_only_rough(fit: Fit) -> bool:
    """Whether it was solved to a looser tolerance than its scene asks for."""
    if fit.model is None or fit.model.verdict.status == "not-separable":
        return False
    return fit.model.settings.tol != fit.scene.settings.tol


def _gives_same_answers(earlier: Fit, fit: Fit) -> bool:
    is_same_model = fit.model is not None and earlier.model is fit.model
    return is_same_model and earlier.pair == fit.pair and earlier.scene is fit.scene


class Live:
    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox
        self._fit: Fit | None = None
        self._phase: Phase = "training"
        self._warm_starts: WarmStarts | None = None
        self._shown: Result | None = None
        self._stepping: SceneSteps | None = None
        self._calibration = LatestCalibration()
        self._margin: MarginView | None = None

    def serve(self, request: Request) -> None:
        if request.cursor:
            self._step(request)
            return
        self._stepping = None
        scene = request.scene
        if self._fit is None or not trains_alike(self._fit.scene, scene):
            self._phase = "training"
        elif self._fit.scene is not scene:
            self._fit = replace(self._fit, scene=scene)
        if self._phase == "training":
            self._train(request, rough=len(scene.points) > _ALWAYS_EXACT)
        self._show(request, sharp=False)
        # A margin view has no sharper picture to come.
        is_final = request.margin and self._phase == "done" and not request.probability
        if is_final or self._mailbox.waiting(_REST):
            return
        if self._phase != "done":
            self._train(request, rough=False)
        self._show(request, sharp=not self._mailbox.waiting())
        if request.probability and self._phase == "done":
            self._calibrate(request)
        self._resample()

    def _resample(self) -> None:
        """It costs fifty fits, so it starts only at rest, and gives way to any other request."""
        mailbox, shown = self._mailbox, self._shown
        if shown is None or not _wants_resampling(shown) or mailbox.waiting():
            return
        found = Resampled(refusal="Resampling was stopped.")
        with interrupts.stop_when(lambda: bool(mailbox.waiting()) or mailbox.stop_wanted()):
            found = resampled_boundaries(shown.fit, shown.request.frame)
        if not mailbox.waiting():
            self._shown = replace(shown, resampled=found)
            mailbox.publish(self._shown)

    def _calibrate(self, request: Request) -> None:
        """It costs several fits, so it comes last, and gives way to any other request."""
        assert self._fit
        if self._calibration.belongs_to(self._fit):
            return
        with interrupts.stop_when(
            lambda: bool(self._mailbox.waiting()) or self._mailbox.stop_wanted()
        ):
            self._calibration.work_out(self._fit)
            self._show(request, sharp=True)

    def _draw(
        self,
        fit: Fit,
        request: Request,
        sharp: bool,
        phase: Phase,
        fraction: float = 1.0,
        steps: StepReport | None = None,
    ) -> Result:
        result = _drawn(fit, request, sharp, phase, fraction, steps, self._margin)
        self._margin = result.margin or self._margin
        return result

    def _show(self, request: Request, sharp: bool) -> None:
        assert self._fit
        fit, request, earlier = self._fit.focused(request.pair), self._latest(request), self._shown
        if self._phase == "training" and not fit.drawable:
            return  # It gave way before it had a model. The last picture is better than none.
        known, resampled = {}, None
        if earlier and _gives_same_answers(earlier.fit, fit):
            fit = earlier.fit  # The same model, as after a pan, has the same extras.
            known = {earlier.request.extras[name]: each for name, each in earlier.extras.items()}
            resampled = earlier.resampled if request.resample else None

        fit = self._calibration.shown_with(fit, request.probability)

        def outdated() -> bool:
            """A quick picture is finished during a drag, as otherwise none might ever be."""
            newer = self._mailbox.waiting()
            return newer is not None and (
                sharp or newer.scene.numbering is not request.scene.numbering
            )

        with interrupts.stop_when(outdated):
            drawn = replace(self._draw(fit, request, sharp, self._phase), resampled=resampled)
            self._shown = self._with_extras(drawn, known)
            self._mailbox.publish(self._shown)

    def _with_extras(self, result: Result, known: Mapping[Extra, object]) -> Result:
        """Some extras are fits of their own. A slow one lets the picture go ahead, and can stop."""
        mailbox, started = self._mailbox, time.perf_counter()
        extras: dict[str, object] = {}
        announced = False

        def unwanted() -> bool:
            nonlocal announced
            slow = time.perf_counter() - started > _FIRST_PARTIAL_RESULT
            if slow and not announced:
                announced = True
                mailbox.publish(
                    replace(result, phase="training", fraction=0.0, extras=dict(extras))
                )
            return slow and (mailbox.stop_wanted() or mailbox.waiting() is not None)

        for name, compute in result.request.extras.items():
            with interrupts.stop_when(unwanted):
                extras[name] = known[compute] if compute in known else compute(result.fit)
        return replace(result, extras=extras)

    def _latest(self, request: Request) -> Request:
        """The user may have panned since."""
        newer = self._mailbox.waiting()
        return (
            replace(request, frame=newer.frame)
            if newer and newer.scene.numbering is request.scene.numbering
            else request
        )

    def _starting_point(self, scene: Scene) -> WarmStarts | None:
        related = self._fit is not None and self._fit.scene.numbering is scene.numbering
        return self._warm_starts if related else None

    def _train(self, request: Request, rough: bool) -> None:
        mailbox, scene = self._mailbox, request.scene
        started = time.perf_counter()
        next_partial_result = started + _FIRST_PARTIAL_RESULT
        # Until this scene has a picture, its fit may keep a newer scene waiting a little.
        patience = _PATIENCE if self._phase == "training" else 0.0
        stopped = gave_way = False
        # Refining changes nothing that can be seen, so it is not worth copying its every stage.
        rough_model = self._fit.model if self._fit and self._phase == "refining" else None

        def watch(progress: Progress) -> bool:
            nonlocal next_partial_result, stopped, gave_way
            now, newer = time.perf_counter(), mailbox.waiting()
            outdated = newer is not None and (newer.scene is not scene or newer.cursor is not None)
            gave_way = outdated and now - started > patience
            stopped = mailbox.stop_wanted()
            if stopped or gave_way:
                return True
            if progress.model and now > next_partial_result:
                model = rough_model or progress.model()
                self._show_partial_result(request, model, progress.fraction)
                shown = time.perf_counter()
                next_partial_result = shown + max(_LEAST_PAUSE, _TRAINING_SHARE * (shown - now))
            return False

        fit = fit_scene(scene, self._starting_point(scene), watch, LIBSVM_TOL if rough else None)
        self._warm_starts = fit.warm_starts() or self._starting_point(scene)
        self._fit = fit
        if stopped:
            self._phase = "done"
        elif not gave_way:
            self._phase = "refining" if _is_only_rough(fit) else "done"

    def _show_partial_result(self, request: Request, model: Model, fraction: float) -> None:
        """Show a slow fit as it stands."""
        drawn = self._draw(
            Fit(request.scene, model), self._latest(request), False, "training", fraction
        )
        extras = {}
        for name, compute in request.extras.items():
            with interrupts.stop_after(_PATIENCE):  # A slow extra would hold up the fit itself.
                extras[name] = compute(drawn.fit)
        self._mailbox.publish(replace(drawn, extras=extras))

    def _step(self, request: Request) -> None:
        assert request.cursor
        earlier = self._stepping
        if earlier and earlier.scene is request.scene and earlier.focus == request.pair:
            self._stepping = earlier
        else:
            self._stepping = SceneSteps(request.scene, request.pair)
        seconds = _FIRST_LOOK_AHEAD
        while True:
            fit, report = self._stepping.at(request.cursor, seconds)
            stopped = self._mailbox.stop_wanted()
            short = report and not report.ended and report.cursor.step < request.cursor.step
            phase: Phase = "training" if short and not stopped else "done"
            quick = self._with_extras(self._draw(fit, request, False, phase, 0.0, report), {})
            self._mailbox.publish(quick)
            if stopped or not (report and report.exploring) or self._mailbox.waiting():
                break
            seconds = _LOOK_AHEAD
        if not self._mailbox.waiting(_REST):
            sharp = self._draw(fit, request, True, "done", steps=report)
            self._mailbox.publish(replace(sharp, extras=quick.extras))
