"""Leave-one-out in words, beside the bound that the number of support vectors sets on it."""

import numpy as np

from svmviz.analysis.fit import Fit
from svmviz.analysis.scoring.cross_validation import leave_one_out
from svmviz.analysis.scoring.left_out import has_shortcut, learned_in_each_fold
from svmviz.analysis.scoring.metrics import R2, RMSE
from svmviz.errors import InputError
from svmviz.numerals import counted, listed, percent

# With more it can take minutes, which is too long for a score that nobody has asked for.
MOST_POINTS = 1000


def _bound(fit: Fit) -> str:
    if fit.model is None or not fit.model.machines:
        return ""
    if not has_shortcut(fit) or fit.threshold:
        return "The support vectors bound this only for an optimal C-SVC with a threshold of 0."
    support, size = len(fit.model.support), fit.model.size
    text = (
        f"Only a support vector can be such an error, which bounds them at {support:,} "
        f"({percent(support / size)})."
    )
    learned = learned_in_each_fold(fit.scene)
    if learned:
        text += f" The bound is approximate here, as each fold learns {' and '.join(learned)} anew."
    return text


def describe_leave_one_out(fit: Fit) -> str:
    size = len(fit.scene.training_rows)
    if size > MOST_POINTS:
        return (
            f"Leave-one-out is worked out here for up to {MOST_POINTS:,} training points. "
            "For more, run svmviz fit with --cv loo."
        )
    try:
        answers = leave_one_out(fit.scene).pooled
    except InputError as error:
        return f"No leave-one-out score. {error}"
    points = counted(size, "training point")
    if fit.scene.settings.regresses:
        scores = [f"{each.title} {each.show(each.measure(answers))}" for each in (R2, RMSE)]
        return f"Leave-one-out: {listed(scores)}, on {points}."
    errors = int(np.count_nonzero(answers.truth != answers.predicted))
    found = f"Leave-one-out: {counted(errors, 'error')} in {points} ({percent(errors / size)})."
    return f"{found} {_bound(fit)}".strip()
