"""The frames of an animated figure."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from svmviz.analysis.explain.stepping import SceneSteps
from svmviz.analysis.fit import fit_scene
from svmviz.analysis.records import Cursor
from svmviz.analysis.scoring.captions import describe_model
from svmviz.analysis.sweep_range import sweep_scale
from svmviz.errors import InputError
from svmviz.gui.export.figures import FigureContent
from svmviz.numerals import show
from svmviz.scene.settings import panes
from svmviz.svm.parameters import PARAMETERS
from svmviz.svm.train import WarmStarts

_FRAMES = 46
_LONGEST_RUN = 20  # seconds. A longer run of the solver is animated only as far as it came.
_LEAST_GAP = 1e-9  # A smaller duality gap is as good as closed, and its digits would only flicker.


def _check_answer_is_shown(content: FigureContent) -> None:
    if content.view.hides_answer:
        raise InputError("The answer is hidden in this scene, so there is nothing to animate.")


def sweep(
    content: FigureContent, name: str, report: Callable[[float], object]
) -> Iterator[FigureContent]:
    """Every pane follows the setting across the range in which the first one's model changes."""
    _check_answer_is_shown(content)
    scene = (
        panes.compared(content.scene)
        if content.view.view == "compare"
        else replace(panes.shown_in(content.scene, content.view, 0), compare_settings=())
    )
    if name not in scene.settings.parameters:
        raise InputError(f"This model has no {PARAMETERS[name].symbol} to sweep.")
    scale = sweep_scale(scene, name)
    warm_starts: dict[int, WarmStarts | None] = {}
    for share in np.linspace(0, 1, _FRAMES):
        report(float(share))
        value = scale.value_at(share)
        now = panes.with_panes(
            scene, tuple(each.with_value(name, value) for each in panes.all_settings(scene))
        )
        fits = {
            k: fit_scene(panes.seen_from(now, k), warm_starts.get(k))
            for k in range(1 + len(now.compare_settings))
        }
        warm_starts = {k: fit.warm_starts() for k, fit in fits.items()}
        yield replace(
            content,
            scene=now,
            fits=fits,
            steps=None,
            title=f"{PARAMETERS[name].symbol} = {show(value)}"
            if now.compare_settings
            else describe_model(now),
        )


def _cursor(content: FigureContent) -> Cursor:
    simplified = content.scene.settings.solver == "simplified"
    return content.cursor or Cursor("simplified" if simplified else "smo")


def at_saved_step(content: FigureContent) -> FigureContent:
    """With the model that the Solver steps tab shows, if the view has that tab open."""
    view, scene = content.view, panes.shown_in(content.scene, content.view, 0)
    if view.tab != "steps" or scene.settings.solver == "qp":
        return content
    cursor = replace(_cursor(content), step=view.solver_step)
    fit, report = SceneSteps(scene, view.pair).at(cursor, seconds=_LONGEST_RUN)
    if report is None:  # This model has no steps.
        return content
    return replace(content, fits=content.fits | {0: fit}, steps=report)


def convergence(
    content: FigureContent, report: Callable[[float], object]
) -> Iterator[FigureContent]:
    """The first steps one by one, then ever longer strides."""
    _check_answer_is_shown(content)
    cursor = _cursor(content)
    stepping = SceneSteps(panes.shown_in(content.scene, content.view, 0), content.view.pair)
    report(0.0)
    fit, run = stepping.at(cursor, seconds=_LONGEST_RUN)
    if run is None:
        raise InputError(
            f"{fit.refusal.text if fit.refusal else ''} A sweep can be animated instead."
        )
    steps = np.unique(
        np.geomspace(1, max(run.length, 1), _FRAMES + 10).round().astype(int)
    ).tolist()
    for done, step in enumerate([0, *steps]):
        report(done / (len(steps) + 1))
        fit, now = stepping.at(replace(cursor, step=step), seconds=0)
        assert fit.model and now
        gap = fit.model.verdict.gap
        shown = "below 1e−9" if gap < _LEAST_GAP else show(gap, 2)
        yield replace(
            content,
            fits=content.fits | {0: fit},
            steps=now,
            title=f"SMO step {now.cursor.step:,} of {run.length:,}, relative gap {shown}",
        )
