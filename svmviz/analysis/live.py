"""Answering a stream of requests: a quick picture first, then the exact and sharp one."""

import time
from dataclasses import replace
from typing import Protocol

from svmviz.analysis.fit import Fit, fit_scene
from svmviz.analysis.requests import Phase, Request, Result
from svmviz.analysis.stepping import Stepping, StepReport
from svmviz.analysis.summary import summarize
from svmviz.analysis.surface import surface
from svmviz.scene.scene import Scene
from svmviz.svm.settings import LIBSVM_TOL
from svmviz.svm.train import Memories, Progress

_PATIENCE = 0.05  # seconds that a fit may go on while a newer scene waits
_FIRST_GLIMPSE = 0.15  # seconds, after which a fit is slow enough to show as it goes
_REST = 0.07  # seconds without a request that mean the motion has stopped
_ALWAYS_EXACT = 500  # points, up to which the certificate costs next to nothing


class Desk(Protocol):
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
    earlier: Result | None = None,
) -> Result:
    """Everything that a view will ask of the fit, worked out here and not on its thread.

    An `earlier` result of the same model, as before a pan, spares the extras that it has already.
    """
    fit, known = fit.focused(request.pair), {}
    if earlier and fit.model and (earlier.fit.model, earlier.fit.pair) == (fit.model, fit.pair):
        fit = earlier.fit
        known = {compute: earlier.extras[name] for name, compute in earlier.request.extras.items()}
    _ = fit.roles, fit.wrong, fit.conflict
    drawn = surface(fit, request.frame, request.background, sharp, request.band)
    extras = {
        name: known[compute] if compute in known else compute(fit)
        for name, compute in request.extras.items()
    }
    return Result(request, fit, phase, fraction, drawn, summarize(fit), extras, steps)


class Live:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._fit: Fit | None = None
        self._phase: Phase = "training"
        self._memories: Memories | None = None
        self._shown: Result | None = None
        self._stepping: Stepping | None = None

    def serve(self, request: Request) -> None:
        if request.cursor:
            self._step(request)
            return
        self._stepping = None
        scene = request.scene
        if self._fit is None or self._fit.scene is not scene:
            self._phase = "training"
        if self._phase == "training":
            self._train(request, rough=len(scene.points) > _ALWAYS_EXACT)
        self._show(request, sharp=False)
        if self._desk.waiting(_REST):
            return
        if self._phase != "done":
            self._train(request, rough=False)
        self._show(request, sharp=not self._desk.waiting())

    def _show(self, request: Request, sharp: bool) -> None:
        assert self._fit
        self._shown = finished(
            self._fit, self._latest(request), sharp, self._phase, earlier=self._shown
        )
        self._desk.publish(self._shown)

    def _latest(self, request: Request) -> Request:
        """The user may have panned since."""
        newer = self._desk.waiting()
        return (
            replace(request, frame=newer.frame)
            if newer and newer.scene.origin is request.scene.origin
            else request
        )

    def _starting_point(self, scene: Scene) -> Memories | None:
        related = self._fit is not None and self._fit.scene.origin is scene.origin
        return self._memories if related else None

    def _train(self, request: Request, rough: bool) -> None:
        desk, scene = self._desk, request.scene
        started = time.perf_counter()
        next_glimpse, left, stopped = started + _FIRST_GLIMPSE, False, False
        patience = _PATIENCE if self._phase == "training" else 0.0

        def watch(progress: Progress) -> bool:
            nonlocal next_glimpse, left, stopped
            now, newer = time.perf_counter(), desk.waiting()
            stopped = desk.stop_wanted()
            left = (
                newer is not None
                and (newer.scene is not scene or newer.cursor is not None)
                and now - started > patience
            )
            if now > next_glimpse and not (left or stopped):
                glimpse = Fit(scene, progress.model())
                desk.publish(
                    finished(glimpse, self._latest(request), False, "training", progress.fraction)
                )
                next_glimpse = time.perf_counter() + max(0.1, 3 * (time.perf_counter() - now))
            return left or stopped

        fit = fit_scene(scene, self._starting_point(scene), watch, LIBSVM_TOL if rough else None)
        self._fit, self._memories = fit, fit.memories() or self._starting_point(scene)
        if stopped or not left:
            loosened = fit.model is not None and fit.model.settings != scene.settings
            uncertified = (
                loosened and fit.model is not None and fit.model.verdict.status != "not-separable"
            )
            self._phase = "refining" if uncertified and not stopped else "done"

    def _step(self, request: Request) -> None:
        assert request.cursor
        if self._stepping is None or self._stepping.scene is not request.scene:
            self._stepping = Stepping(request.scene)
        seconds = 0.004
        while True:
            fit, report = self._stepping.at(request.cursor, seconds)
            behind = (
                report is not None and not report.ended and report.cursor.step < request.cursor.step
            )
            stopped = self._desk.stop_wanted()
            self._desk.publish(
                finished(
                    fit,
                    request,
                    False,
                    "training" if behind and not stopped else "done",
                    0.0,
                    report,
                )
            )
            if stopped or not (report and report.exploring) or self._desk.waiting():
                break
            seconds = 0.04
        if not self._desk.waiting(_REST):
            self._desk.publish(finished(fit, request, steps=report))
