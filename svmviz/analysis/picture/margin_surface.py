"""What the margin view has behind and over its points. All its lines are straight.

None of it needs a kernel sum, so it is made for each frame at the moment of painting.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from svmviz.analysis.picture import probability_text, tints
from svmviz.analysis.picture.geometry import MOST_SEGMENTS
from svmviz.analysis.picture.margin import MarginView
from svmviz.analysis.records import Contour, Frame, Surface
from svmviz.arrays import Floats, at_most
from svmviz.numerals import show

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit


def _upright(frame: Frame, across: float) -> Floats:
    return np.array([[across, frame.bottom], [across, frame.top]])


def _diagonal(frame: Frame, shift: float) -> Floats:
    """Where the target is the prediction plus `shift`, cut to the frame."""
    start = max(frame.left, frame.bottom - shift)
    end = max(start, min(frame.right, frame.top - shift))
    return np.array([[start, start + shift], [end, end + shift]])


def _tube(view: MarginView, frame: Frame) -> Surface:
    exact = Contour("boundary", None, [_diagonal(frame, 0.0)])
    if not view.margins:
        return Surface(frame, None, (exact,))
    below, above = view.margins
    edges = Contour("margin", 0, [_diagonal(frame, below), _diagonal(frame, above)])
    across = np.array([frame.left, frame.right, frame.right, frame.left])
    outline = np.column_stack([across, across + np.array([below, below, above, above])])
    return Surface(frame, None, (exact, edges), (outline,))


def _lane_tint(fit: "Fit", leads: Floats, frame: Frame, background: str) -> NDArray[np.uint32]:
    """Each lane has its class's colour where that class leads."""
    classes = fit.scene.classes
    lanes = [tints.of_two_sides(leads, None, each.key, background) for each in classes]
    heights = np.linspace(frame.top, frame.bottom, frame.height)
    return np.concatenate(lanes).take(np.rint(heights).astype(np.intp), axis=0, mode="clip")


def margin_surface(view: MarginView, frame: Frame, background: str, band: bool) -> Surface:
    fit = view.fit
    if fit.scene.settings.regresses:
        return _tube(view, frame)
    values = np.linspace(frame.left, frame.right, frame.width)[None]
    negative = positive = None
    if fit.predictor is None:
        tint = _lane_tint(fit, values, frame, background)
    elif fit.scene.settings.classifies:
        negative, positive = fit.keys_of(fit.predictor)
        tint = tints.of_classifier(fit, values, background)
    else:
        tint = tints.of_one_class(values, fit.predictor, background)
    contours = [Contour("boundary", None, [_upright(frame, view.boundary)])]
    if view.has_lanes:
        contours += _lane_margins(view)
    else:
        for level in view.margins:
            key = positive if level > 0 else negative
            contours.append(Contour("margin", key, [_upright(frame, level)]))
    if not (band and view.margins):
        return Surface(frame, tint, tuple(contours))
    far = max(view.margins)
    outline = np.concatenate([_upright(frame, -far), _upright(frame, far)[::-1]])
    return Surface(frame, tint, tuple(contours), (outline,))


def _lane_margins(view: MarginView) -> list[Contour]:
    return [
        Contour("margin", category.key, [np.array([[level, lane - 0.5], [level, lane + 0.5]])])
        for level in view.margins
        for lane, category in enumerate(view.fit.scene.classes)
    ]


def slack_segments(view: MarginView) -> Floats:
    """From each point with slack to its own margin: (count, 2, 2)."""
    fit, scene = view.fit, view.fit.scene
    if fit.machine is None:
        return np.empty((0, 2, 2))
    rows = scene.points.rows_of(view.ids)
    with_slack = at_most(np.flatnonzero(fit.slacks[rows] > 0), MOST_SEGMENTS)
    start, rows = view.xy[with_slack], rows[with_slack]
    end = start.copy()
    if scene.settings.regresses:
        end[:, 1] -= np.sign(start[:, 1] - start[:, 0]) * fit.slacks[rows]
    elif scene.settings.classifies:
        end[:, 0] = np.where(scene.places[rows] == fit.machine.pair[1], 1.0, -1.0)
    else:
        end[:, 0] = 0.0
    return np.stack([start, end], axis=1)


def about_place(view: MarginView, xy: Floats) -> str:
    """What to say of the place under the pointer."""
    fit, scene, across = view.fit, view.fit.scene, float(xy[0])
    if scene.settings.regresses:
        target = view.axes[1]
        return f"prediction {target.show(across, 3)}, {target.name} {target.show(xy[1], 3)}"
    if fit.predictor is None:
        return f"class {view.axes[1].show(xy[1])}, lead {show(across, 3)}"
    is_positive = across > view.boundary
    verdict = "inside" if is_positive else "outside"
    if scene.settings.classifies:
        verdict = fit.answer_at(across)
    text = f"decision value f = {show(across, 3)}, {verdict}"
    return "   ".join([text, *probability_text.about_value(fit, across)])
