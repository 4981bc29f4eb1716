"""The forms in which an answer can be typed. Importing this compiles nothing."""

from typing import NamedTuple

import numpy as np

from svmviz.numerals import class_label
from svmviz.scene.scene import Scene


class Form(NamedTuple):
    title: str
    tip: str
    vector: str  # what is typed beside b
    needs_b: bool


FORMS = {
    "line": Form("w and b", "Check a line", "w", needs_b=True),
    "alpha": Form("α", "Check the multipliers", "α", needs_b=False),
}


def why_not_checked(scene: Scene) -> str:
    """Empty if the scene's model is one whose answers can be checked."""
    settings = scene.settings
    if not (settings.is_svm and settings.has_fixed_margin):
        return f"This page checks C-SVC, not {settings.kind.short_title}."
    if not settings.kernel_function.convex:
        culprit = settings.kernel_function.description
        return f"{culprit} is not known to be convex, so no answer can be proved optimal."
    return ""


def instructions(scene: Scene, form: str) -> str:
    if form == "line":
        units = ", in the data's own units" if scene.scaling else ""
        text = f"Type the optimal w and b of f(x) = w·x + b{units}."
    else:
        text = (
            "Type α for each training point, in the order of their numbers. "
            "It is checked as the optimum, where SMO ends, and not as an earlier step."
        )
        if scene.scaling:
            text += " b is for the standardized features."
    places = np.unique(scene.places[scene.training_rows])
    if len(places) == 2:
        return f"{text} Class {class_label(scene.classes[places[1]].name)} has y = +1."
    return f"{text} It is for the machine that the plot shows." if len(places) > 2 else text
