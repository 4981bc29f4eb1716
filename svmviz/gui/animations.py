"""The frames of an animated figure."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from svmviz.analysis.fit import fit_scene
from svmviz.analysis.requests import Cursor
from svmviz.analysis.stepping import Stepping
from svmviz.analysis.summary import describe_settings
from svmviz.errors import InputError
from svmviz.gui.figures import Shot
from svmviz.numerals import show
from svmviz.scene import panes
from svmviz.scene.scales import scale_for
from svmviz.svm.settings import RANGES
from svmviz.svm.train import Memories

_FRAMES = 46
_LONGEST_RUN = 20  # seconds. A longer run of the solver is animated only as far as it came.


def sweep(shot: Shot, name: str, report: Callable[[float], object]) -> Iterator[Shot]:
    """Every pane follows the setting across its slider's range."""
    scene = panes.compared(shot.scene) if shot.view == "compare" else replace(shot.scene, rivals=())
    if name not in scene.settings.parameters:
        raise InputError(f"This model has no {RANGES[name].symbol} to sweep.")
    scale = scale_for(name, scene)
    memories: dict[int, Memories | None] = {}
    for share in np.linspace(0, 1, _FRAMES):
        report(float(share))
        value = scale.value_at(share)
        now = panes.with_panes(
            scene, tuple(each.with_value(name, value) for each in panes.all_settings(scene))
        )
        fits = {
            k: fit_scene(panes.seen_from(now, k), memories.get(k))
            for k in range(1 + len(now.rivals))
        }
        memories = {k: fit.memories() for k, fit in fits.items()}
        yield replace(
            shot,
            scene=now,
            fits=fits,
            steps=None,
            title=f"{RANGES[name].symbol} = {show(value)}"
            if now.rivals
            else describe_settings(now),
        )


def convergence(shot: Shot, report: Callable[[float], object]) -> Iterator[Shot]:
    """The first steps one by one, then ever longer strides."""
    cursor = shot.cursor or Cursor(
        "simplified" if shot.scene.settings.solver == "simplified" else "smo"
    )
    stepping = Stepping(shot.scene)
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
        gap = fit.model.verdict.certificate.gap
        shown = "below 1e−9" if gap < 1e-9 else show(gap, 2)
        yield replace(
            shot,
            fits=shot.fits | {0: fit},
            steps=now,
            title=f"SMO step {now.cursor.step:,} of {run.length:,}, relative gap {shown}",
        )
