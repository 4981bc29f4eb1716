"""What overlays draw: slack, the margin's ruler, one kernel term, and the learner's line."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from svmviz.analysis.records import Frame, Role
from svmviz.analysis.scoring.summary import linear_form
from svmviz.arrays import Floats, at_most
from svmviz.numerals import show
from svmviz.scene.scene import Scene
from svmviz.svm.settings import Settings

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

MOST_SEGMENTS = 400  # of slack. More would only hide the points.


class Slacks(NamedTuple):
    segments: Floats  # (count, 2, 2)
    sizes: Floats  # ξ


def slack_segments(fit: "Fit") -> Slacks:
    """From each point with slack to its own margin, which Newton's method finds."""
    machine, scene = fit.machine, fit.scene
    visible = scene.draws_its_inputs and fit.drawable
    if machine is None or not visible or not machine.slack.any():
        return Slacks(np.empty((0, 2, 2)), np.empty(0))
    with_slack = at_most(machine.slack.nonzero()[0], MOST_SEGMENTS)
    rows = fit.rows_of(machine)[with_slack]
    start = scene.xy[rows]
    if scene.settings.regresses:
        end = start.copy()
        end[:, 1] -= np.sign(start[:, 1] - fit.values[rows]) * fit.slacks[rows]
        return Slacks(np.stack([start, end], axis=1), fit.slacks[rows])
    goal = machine.targets[with_slack] * scene.settings.classifies
    at, f = scene.scaled(start).copy(), machine.function
    reach = 0.1 * float(np.ptp(machine.x, axis=0).max()) or 1.0
    nudge = 1e-5 * reach
    close = 0.005 * machine.unit
    straight, going = machine.line is not None, np.arange(len(at))
    here = f(at)
    for _ in range(10):
        slope = np.column_stack([f(at[going] + step) - here for step in nudge * np.eye(2)]) / nudge
        size = np.maximum(np.hypot(*slope.T), 1e-100)
        length = (goal[going] - here) / size
        length = length if straight else np.clip(length, -reach, reach)
        at[going] += slope * (length / size)[:, None]
        here = f(at[going])
        far = np.abs(here - goal[going]) >= close
        going, here = going[far], here[far]
        if not len(going):
            break
    segments = np.stack([start, at * scene.spread + scene.mean], axis=1)
    return Slacks(np.delete(segments, going, axis=0), np.delete(fit.slacks[rows], going))


@dataclass(frozen=True, eq=False)
class Ruler:
    """Places in the data's units."""

    foot: Floats  # on the boundary
    across: Floats  # from the boundary to the margin f = 1, along w
    along: Floats  # as long, along the boundary
    width: float


def ruler(fit: "Fit", frame: Frame) -> Ruler | None:
    """Only a straight boundary has one direction w and one width on the plot."""
    scene = fit.scene
    if not (fit.machine and fit.drawable and scene.settings.classifies and fit.machine.line):
        return None
    w, b = linear_form(fit)
    if w is None or not w.any() or not scene.draws_its_inputs:
        return None
    normal = w * scene.spread / float(np.sum((w * scene.spread) ** 2))
    middle = np.array([frame.left + frame.right, frame.bottom + frame.top]) / 2
    across = normal * scene.spread
    return Ruler(
        middle - (w @ middle + b) * across,
        across,
        normal[::-1] * (-1, 1) * scene.spread,
        2 * float(np.hypot(*normal)),
    )


@dataclass(frozen=True, eq=False)
class Judgement:
    errors: int
    width: float  # of the widest empty band centred on the line; 0 if it has errors
    across: Floats  # from the line to that band's edge


def distances_from(scene: Scene, ends: Floats) -> tuple[Floats, Floats] | None:
    """Each training point's distance from a line, times its y, and the line's unit normal."""
    rows = scene.training_rows
    places, (start, end) = scene.places[rows], scene.scaled(ends)
    if (
        not scene.settings.classifies
        or np.count_nonzero(np.bincount(places)) != 2
        or (start == end).all()
    ):
        return None
    normal = (end - start)[::-1] * (-1, 1) / np.hypot(*(end - start))
    signed = (
        (scene.scaled(scene.xy[rows]) - start) @ normal * np.where(places == places.max(), 1, -1)
    )
    return signed, normal


def judge_line(scene: Scene, ends: Floats) -> Judgement | None:
    """How a line does as a classifier of two classes, facing whichever way suits it better."""
    found = distances_from(scene, ends)
    if found is None:
        return None
    signed, normal = found
    errors = int(min((signed <= 0).sum(), (signed >= 0).sum()))
    half = 0.0 if errors else float(np.abs(signed).min())
    return Judgement(errors, 2 * half, half * normal * scene.spread)


def widest_margin(fit: "Fit") -> float | None:
    """The linear hard margin's width, or 0 if every line has errors."""
    from svmviz.analysis.fit import fit_scene

    if fit.model and len(fit.model.predictors) > 1:
        return None  # One line cannot part more than two classes.
    machine = fit_scene(replace(fit.scene, settings=Settings(kernel="linear", C=np.inf))).machine
    if machine is None or machine.verdict.status == "beyond-precision":
        return None
    return machine.margin_width if machine.verdict.usable else 0.0


def own_term(fit: "Fit", point_id: int, frame: Frame) -> list[tuple[str, list[Floats]]]:
    """Labelled level lines of one support vector's part of f, αyK(x, ·)."""
    from svmviz.analysis.picture.contours import Tracer
    from svmviz.analysis.picture.surface import curve_on, values_on

    scene, machine = fit.scene, fit.machine
    rows = scene.points.rows_of(np.array([point_id]))
    if machine is None or not fit.drawable or not len(rows) or fit.roles[rows[0]] < Role.FREE:
        return []
    weight = machine.coefficients[fit.rows_of(machine) == rows[0]]
    space, support = machine.function.space.around(
        scene.settings.kernel_function, scene.x[rows], centred=False
    )
    term = replace(machine.function, space=space, support=support, weights=weight, offset=0.0)
    xs, ys = np.linspace(frame.left, frame.right, 160), np.linspace(frame.bottom, frame.top, 160)
    if scene.settings.regresses:
        heights = curve_on(fit, term, xs)
        return [("its term", [np.column_stack([xs, heights])])]
    values = values_on(fit, term, xs, ys)
    levels = (
        weight[0] * np.array([0.8, 0.4, 0.1])
        if scene.settings.kernel_function.local
        else np.quantile(values, [0.2, 0.5, 0.8])
    )
    tracer = Tracer(xs, ys, values)
    labels = [show(level, 2) for level in levels]
    labels[-1] = f"αyK = {labels[-1]}"
    return [(label, tracer.lines(level)) for label, level in zip(labels, levels, strict=True)]
