"""What an SVM says of each training row when it is trained on all the others.

Without a point whose α is 0 the solution is the same, so only the support vectors need a refit.
That holds while the other rows keep their units, γ and weights. If a fold learns any of those for
itself, every row is refitted.
"""

import numpy as np

from svmviz.analysis.fit import Fit, class_weights
from svmviz.analysis.scoring.folds import fold_holding_out
from svmviz.analysis.scoring.metrics import Answers
from svmviz.arrays import Bools, Floats
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts
from svmviz.svm.dual.machine import Machine
from svmviz.svm.solvers import refit
from svmviz.svm.train import problems

_TIE = 1e-5  # An f this near to the threshold may owe its side to a refit's tolerance.


def learned_in_each_fold(scene: Scene) -> list[str]:
    """The names of what depends on the training rows, besides the model."""
    settings, choice = scene.settings, scene.choice
    is_learned = {
        "the encoding": bool(choice.fill or choice.pca or scene.encoding.categories),
        "the scaling": scene.scaling is not None,
        "Auto γ": "gamma" in settings.parameters and settings.gamma == scene.auto_gamma,
        "the class weights": scene.balanced and settings.kind.takes_weights,
    }
    return [name for name, learned in is_learned.items() if learned]


def has_shortcut(fit: Fit) -> bool:
    """Whether it is the optimum of a dual whose constraints do not count the points, as ν does."""
    settings = fit.scene.settings
    if fit.model is None or not settings.is_svm or "nu" in settings.parameters:
        return False
    runs_to_the_end = settings.tol is None and settings.max_iter is None
    return runs_to_the_end and fit.model.verdict.status == "optimal"


def _needs_refit(machine: Machine) -> Bools:
    """By point. With no free support vector, any point may be the one that limits b."""
    is_support = machine.coefficients != 0
    if machine.at_bound[is_support].all():
        return np.ones(len(machine.rows), bool)
    return np.asarray(is_support)


def _values_with_same_inputs(fit: Fit) -> Floats:
    assert fit.model
    scene = fit.scene
    values = fit.model.values(scene.x[scene.training_rows])
    for machine, own_values in zip(fit.model.machines, values, strict=True):
        points = np.flatnonzero(_needs_refit(machine))
        own_values[machine.rows[points]] = np.nan
        if not refit.suits(machine):
            continue
        refits = refit.Refits(machine)
        for point in points.tolist():
            interrupts.check()
            own_values[machine.rows[point]] = refits.value_without(point)
    return fit.in_data_units(values)


def _values_with_inputs_of_each_fold(fit: Fit) -> Floats:
    assert fit.model
    scene, machines = fit.scene, fit.model.machines
    values = np.full((len(machines), len(scene.training_rows)), np.nan)
    if not all(refit.suits(machine) for machine in machines):
        return values
    all_refits = [refit.Refits(machine) for machine in machines]
    for place, row in enumerate(scene.training_rows):
        fold = fold_holding_out(scene, np.array([row]))
        y = fold.places if fold.settings.classifies else fold.targets
        weights = None
        if fold.settings.kind.takes_weights:
            weights = class_weights(fold, fold.places[fold.training_rows])[fold.places]
        for index, (_, rows, problem) in enumerate(problems(fold.settings, fold.x, y, weights)):
            interrupts.check()
            refits, points = all_refits[index], np.flatnonzero(rows == place)
            refits.change_problem(problem)
            if len(points):
                values[index, place] = refits.value_without(int(points[0]))
            else:
                values[index, place] = refits.value_at(fold.x[place])
        values[:, place] = Fit(fold, None).in_data_units(values[:, place])
    return values


def quick_answers(fit: Fit) -> tuple[Answers, Bools]:
    """For the training rows of a fit that `has_shortcut`, and which of the answers are settled.

    The rest, which are usually none, are left to the full solver.
    """
    assert fit.model
    scene, rows = fit.scene, fit.scene.training_rows
    if learned_in_each_fold(scene):
        values = _values_with_inputs_of_each_fold(fit)
    else:
        values = _values_with_same_inputs(fit)
    if scene.settings.regresses:
        return Answers(scene.variables[rows, -1], values[0]), ~np.isnan(values[0])

    leads = np.nan_to_num(values - fit.threshold)
    settled: Bools = np.abs(leads).min(axis=0) > _TIE
    only_f = values[0] if len(values) == 1 else None
    return Answers(scene.places[rows], fit.model.winners(leads), only_f, fit.model.classes), settled
