"""What to say about the point, or the place, under the pointer."""

from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.picture import probability_text
from svmviz.analysis.records import Role
from svmviz.analysis.scoring.summary import edge_name
from svmviz.arrays import Floats
from svmviz.numerals import class_label, show
from svmviz.scene.naming import point_title
from svmviz.scene.scene import Scene
from svmviz.svm.multiclass import sides

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_ZERO = 1e-12  # A smaller f is rounding error.
_UNFINISHED = 2e-3  # a KKT violation above any that a drag's rough solution leaves


def _place(scene: Scene, xy: Floats) -> str:
    across, up = scene.axis_columns
    if scene.is_number_line:
        return f"({across.show(xy[0])})"
    return f"({across.show(xy[0])}, {up.show(xy[1])})"


def _reason(fit: "Fit", row: int) -> str:
    assert fit.machine
    settings, role = fit.scene.settings, fit.roles[row]
    if np.isnan(fit.alphas[row]):
        return (
            "A test point: the model was not trained on it."
            if fit.scene.points.test[row]
            else "Its class is not one of this pair."
        )
    verdict, edge = fit.machine.verdict, edge_name(settings)
    if not verdict.solved and verdict.certificate.violation > _UNFINISHED:
        return "The solver has not finished, so this α may still change."
    if fit.machine.scale < 0:
        return "ρ is negative here, so the support vectors are the points beyond the margins."
    safe, where = "Inside the boundary", "An outlier"
    if settings.regresses:
        safe, where = "Inside the tube", "Outside the tube"
    elif settings.classifies:
        safe, where = "Clear of the margin", "Inside the margin"
    if role == Role.PLAIN:
        return f"{safe}, so α = 0: it is no support vector."
    if role == Role.TOUCHING:
        return f"On the {edge} with α = 0: other points hold it in place."
    if role == Role.FREE:
        return f"Exactly on the {edge}: a free support vector."
    if not fit.slacks[row]:
        where = f"On the {edge}"
    elif settings.classifies and fit.slacks[row] > 1 and not fit.threshold:
        where = "On the wrong side"
    elif fit.threshold and fit.wrong[row]:
        where = "On the wrong side of the threshold"
    elif fit.threshold:
        where = "Short of its margin"
    return f"{where}: a support vector with α at its bound."


def _about_the_vote(fit: "Fit", row: int) -> list[str]:
    lines = [f"Predicted class {class_label(fit.scene.classes[fit.predicted[row]].name)}"]
    count = sum(m.coefficients[fit.rows_of(m) == row].any() for m in fit.shown_machines)
    if count:
        lines.append(f"A support vector in {count} of the machines.")
    elif fit.shown_machines:
        lines.append("No support vector in any of the machines.")
    return lines


def about_point(fit: "Fit", row: int) -> list[str]:
    return _about_point(fit, row) + probability_text.about_input(fit, fit.scene.x[row])


def _about_point(fit: "Fit", row: int) -> list[str]:
    scene = fit.scene
    lines = [f"Point {point_title(scene, row)}"]
    if scene.draws_its_inputs or scene.is_number_line:  # Otherwise its place depends on the view.
        lines[0] += f"   {_place(scene, scene.xy[row])}"
    if scene.settings.classifies:
        lines[0] += f"   class {class_label(scene.classes[scene.places[row]].name)}"
    if not fit.drawable:
        conflict = "In conflict: no boundary separates even the ringed points."
        return [*lines, conflict] if row in fit.conflict else lines
    if fit.predictor is None:
        return lines + _about_the_vote(fit, row)
    f = 0.0 if abs(fit.values[row]) < _ZERO else fit.values[row]
    numbers = [f"f(x) = {show(f, 3)}"]
    sign = float(sides(fit.predictor.pair, scene.places[row]))
    if scene.settings.classifies and sign:
        numbers.append(f"y·f(x) = {show(sign * f, 3)}")
    if fit.machine is None:
        return [*lines, "This model has no α.", "    ".join(numbers)]
    if not np.isnan(fit.alphas[row]):
        symbol = "α − α*" if scene.settings.regresses else "α"
        numbers.insert(0, f"{symbol} = {show(fit.alphas[row], 3)}")
        numbers.append(f"slack = {show(fit.slacks[row], 3)}")
    return [*lines, _reason(fit, row), "    ".join(numbers)]


def about_place(fit: "Fit", xy: Floats) -> str:
    parts = [_about_place(fit, xy)]
    if fit.calibration:
        parts += probability_text.about_input(fit, fit.scene.inputs(xy[None])[0])
    return "   ".join(parts)


def _about_place(fit: "Fit", xy: Floats) -> str:
    scene = fit.scene
    text = _place(scene, xy)
    if not fit.model or not fit.drawable:
        return text
    if fit.predictor is None:
        place = fit.model.predict(scene.inputs(xy[None]))[0]
        return f"{text}   predicted class {class_label(scene.classes[place].name)}"
    f = float(fit.decide(xy[None])[0])
    if scene.settings.regresses:
        return f"{text}   prediction f = {show(f, 3)}"
    verdict = "inside" if f >= 0 else "outside"
    if scene.settings.classifies:
        verdict = fit.answer_at(f)
    return f"{text}   decision value f = {show(f, 3)}, {verdict}"
