"""What to say about the point, or the place, under the pointer."""

from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis.picture.drawing import Role
from svmviz.analysis.scoring.summary import edge_name
from svmviz.arrays import Floats
from svmviz.numerals import class_label, show

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit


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
    if not verdict.solved and verdict.certificate.violation > 2e-3:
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
    elif settings.classifies and fit.slacks[row] > 1:
        where = "On the wrong side"
    return f"{where}: a support vector with α at its bound."


def about_point(fit: "Fit", row: int) -> list[str]:
    scene = fit.scene
    x, y = scene.xy[row]
    lines = [f"Point {row + 1}   ({show(x)}, {show(y)})"]
    if scene.settings.classifies:
        lines[0] += f"   class {class_label(scene.classes[scene.places[row]].name)}"
    if not fit.drawable:
        conflict = "In conflict: no boundary separates even the ringed points."
        return lines + [conflict] * (row in fit.conflict)
    if fit.machine is None:
        count = sum(bool(m.coefficients[fit.rows_of(m) == row].any()) for m in fit.shown)
        return [
            *lines,
            f"Predicted class {class_label(scene.classes[fit.predicted[row]].name)}",
            f"A support vector in {count} of the pairs' machines."
            if count
            else "No support vector in any pair's machine.",
        ]
    trained = not np.isnan(fit.alphas[row])
    f = 0.0 if abs(fit.values[row]) < 1e-12 else fit.values[row]
    numbers = (
        [f"α{' − α*' * scene.settings.regresses} = {show(fit.alphas[row], 3)}"] if trained else []
    )
    numbers.append(f"f(x) = {show(f, 3)}")
    if scene.settings.classifies and scene.places[row] in fit.machine.pair:
        numbers.append(f"y·f(x) = {show(f if scene.places[row] == fit.machine.pair[1] else -f, 3)}")
    if trained:
        numbers.append(f"slack = {show(fit.slacks[row], 3)}")
    return [*lines, _reason(fit, row), "    ".join(numbers)]


def about_place(fit: "Fit", xy: Floats) -> str:
    scene = fit.scene
    text = f"({show(xy[0])}, {show(xy[1])})"
    if not fit.model or not fit.drawable:
        return text
    if fit.machine is None:
        place = fit.model.predict(scene.inputs(xy[None]))[0]
        return f"{text}   predicted class {class_label(scene.classes[place].name)}"
    f = float(fit.decide(xy[None])[0])
    if scene.settings.regresses:
        return f"{text}   prediction f = {show(f, 3)}"
    verdict = "inside" if f >= 0 else "outside"
    if scene.settings.classifies:
        verdict = f"predicted class {class_label(scene.classes[fit.machine.pair[f > 0]].name)}"
    return f"{text}   decision value f = {show(f, 3)}, {verdict}"
