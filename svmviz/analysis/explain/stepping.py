"""A scene's SMO run, step by step, in the textbook's letters."""

import time
from dataclasses import dataclass, replace

import numpy as np

from svmviz.analysis.fit import NO_ALPHA, Fit, missing, training_data
from svmviz.analysis.records import CHOOSE_A_MACHINE, Cursor, Notice
from svmviz.arrays import Bools, Floats, Ints
from svmviz.errors import InputError
from svmviz.scene.scene import Scene
from svmviz.svm.dual.certificate import certify
from svmviz.svm.dual.machine import Machine
from svmviz.svm.dual.state import Iteration, State
from svmviz.svm.dual.table import group_offset
from svmviz.svm.dual.verdict import judge, unstarted
from svmviz.svm.model import Model
from svmviz.svm.multiclass import Pair
from svmviz.svm.solvers import simplified, smo
from svmviz.svm.solvers.stepper import Stepper, Variant
from svmviz.svm.train import problems


@dataclass(frozen=True)
class Update:
    """One step. Pairs of values are for i and for j."""

    rows: tuple[int, int]  # in the scene's points
    numbers: tuple[int, int]  # that the user knows those points by
    chosen: bool  # by the learner
    signs: tuple[float, float]
    targets: tuple[float, float]  # what E measures f against, which in C-SVC is y
    bounds: tuple[float, float]
    errors: tuple[float, float]  # E, before the step
    kernel: tuple[float, float, float]  # Kᵢᵢ, Kⱼⱼ, Kᵢⱼ
    eta: float
    limits: tuple[float, float]  # L and H
    unclipped: float  # αⱼ
    old: tuple[float, float]
    new: tuple[float, float]
    offsets: tuple[float, float]  # b₁ and b₂
    old_b: float
    b: float
    interval: tuple[float, float]  # for b; one point if any α is free


@dataclass(frozen=True, eq=False)
class Multipliers:
    """The whole α, in the order of the points. Regression's α* follow its α."""

    values: Floats
    numbers: Ints  # of their points
    starred: Bools


@dataclass(frozen=True, eq=False)
class StepReport:
    cursor: Cursor  # with the step that was reached
    length: int
    ended: bool  # this variant's `length` is final
    exploring: bool  # there is more to find out, about either variant
    update: Update | None
    multipliers: Multipliers
    violators: Ints  # rows
    curves: dict[Variant, tuple[Iteration, ...]]


def _shift(state: State) -> float:
    """The solver centres explicit features and targets. Adding this gives the textbook's b."""
    space, level = state.space, state.problem.level
    if not space.explicit or space.centre is None:
        return level
    return level - float(space.centre @ (state.points @ state.beta))


def _multipliers(machine: Machine, fit: Fit) -> Multipliers:
    problem = machine.problem
    starred = (problem.sign < 0) & machine.settings.regresses
    order = np.lexsort((problem.owner, starred))
    numbers = fit.scene.points.numbers[fit.rows_of(machine)[problem.owner[order]]]
    return Multipliers(np.abs(machine.state.beta[order]), numbers, starred[order])


def _update(before: State, after: Machine, pair: tuple[int, int], fit: Fit, chosen: bool) -> Update:
    (i, j), problem, state = pair, before.problem, after.state
    group = int(i >= before.split)
    _, low_b, high_b = group_offset(
        state.table, problem.groups[group].start, problem.groups[group].stop
    )
    eta, ideal, _ = smo.plan_step(before.table, i, j, before.row(i)[j])
    offset = certify(before).offsets[group]
    low, high = sorted(
        problem.sign[j] * (before.beta[j] - step) for step in smo.step_limits(before.table, i, j)
    )
    # The solver centres explicit features. Undoing that gives the K and b of a calculation by hand.
    points = before.points[:, [i, j]] + (
        0.0 if before.space.centre is None else before.space.centre[:, None]
    )
    k = before.space.matrix(points.copy(), points.copy())
    shift = _shift(state)

    def both(values: Floats) -> tuple[float, float]:
        return float(values[i]), float(values[j])

    row_i, row_j = fit.rows_of(after)[problem.owner[[i, j]]].tolist()
    numbers = fit.scene.points.numbers
    return Update(
        rows=(row_i, row_j),
        numbers=(int(numbers[row_i]), int(numbers[row_j])),
        chosen=chosen,
        signs=both(problem.sign),
        targets=both(problem.target + problem.level),
        bounds=both(problem.bound),
        errors=both(offset - before.residual),
        kernel=(k[0, 0], k[1, 1], k[0, 1]),
        eta=eta if smo.is_curved(before.table, i, j, eta) else 0.0,
        limits=(low, high),
        unclipped=problem.sign[j] * (before.beta[j] - ideal),
        old=both(np.abs(before.beta)),
        new=both(np.abs(state.beta)),
        offsets=both(state.residual + shift),
        old_b=offset + _shift(before),
        b=after.verdict.certificate.offsets[group] + shift,
        interval=(low_b + shift, high_b + shift),
    )


def _refusal(scene: Scene) -> Notice | None:
    if not scene.settings.is_svm:
        return Notice(NO_ALPHA)
    return missing(scene)


class SceneSteps:
    """Both variants' runs on one scene."""

    def __init__(self, scene: Scene, focus: Pair | None = None) -> None:
        """Of many classes it follows the machine in `focus`, as `Fit.pair` names it."""
        self.scene, self.focus = scene, focus
        self._others: tuple[Machine, ...] = ()
        self._steppers: dict[Variant, Stepper] = {}
        self.refusal = _refusal(scene)
        if self.refusal:
            return
        try:
            found = problems(
                replace(scene.settings, solver="smo"), *training_data(scene, scene.training_rows)
            )
        except InputError as error:
            self.refusal = Notice(str(error), error.remedy)
            return
        if len(found) == 1:
            self._pair, self._rows, self._problem = found[0]
            return
        # The other machines stay untrained. They are there so that Show can offer them.
        for pair, rows, problem in found:
            state = State.zero(problem)
            self._others += (Machine(state, unstarted(certify(state)), rows, pair),)
        chosen = self._fit_with(None).machine
        if chosen is None:
            self.refusal = Notice(f"Stepping follows one machine. {CHOOSE_A_MACHINE}", hint=True)
            return
        self._pair, self._rows, self._problem = found[self._others.index(chosen)]

    def _fit_with(self, machine: Machine | None) -> Fit:
        machines = tuple(
            machine if machine and each.pair == machine.pair else each for each in self._others
        )
        machines = machines or ((machine,) if machine else ())
        model = Model(machines, len(self.scene.training_rows)) if machines else None
        return Fit(self.scene, model, self.refusal, self.focus)

    def _variables(self, ids: tuple[int, int]) -> tuple[int, int]:
        owners = self.scene.points.ids[self.scene.training_rows[self._rows]][self._problem.owner]
        found = [(owners == each).nonzero()[0] for each in ids]
        if any(len(each) != 1 for each in found):
            raise InputError(
                "A pair can be chosen only among the training points of a "
                "classifier or a one-class model."
            )
        i, j = (int(each[0]) for each in found)
        if (i < self._problem.split) != (j < self._problem.split):
            raise InputError(
                "ν-SVC fixes each class's sum of α, so a pair must come from one class."
            )
        return i, j

    def _stepper(self, variant: Variant, chosen: dict[int, tuple[int, int]]) -> Stepper:
        if variant not in self._steppers or self._steppers[variant].chosen != chosen:
            self._steppers[variant] = Stepper(self._problem, variant, chosen)
        return self._steppers[variant]

    def at(self, cursor: Cursor, seconds: float = 0.01) -> tuple[Fit, StepReport | None]:
        """The fit at the cursor, or as near to it as `seconds` of running ahead can get."""
        try:
            if self.refusal:
                return self._fit_with(None), None
            if cursor.variant == "simplified":
                simplified.check_size(len(self._rows))
            stepper = self._stepper(
                cursor.variant, {at: self._variables((a, b)) for at, a, b in cursor.chosen}
            )
        except InputError as error:
            return Fit(self.scene, None, Notice(str(error))), None
        steppers = [stepper]
        if len(self._rows) <= simplified.MAX_POINTS:
            steppers.append(
                self._stepper("smo" if cursor.variant == "simplified" else "simplified", {})
            )
        deadline = time.perf_counter() + seconds
        for each in steppers:
            while not each.ended and time.perf_counter() < deadline:
                each.explore()

        step = min(cursor.step, stepper.length)
        before, after = stepper.at(step)
        verdict = judge(after.state, certify(after.state), finished=False, tol=None)
        machine = Machine(after.state, verdict, self._rows, self._pair)
        fit = self._fit_with(machine)
        rows = fit.rows_of(machine)
        update = (
            _update(before.state, machine, after.pair, fit, step - 1 in stepper.chosen)
            if before and after.pair
            else None
        )
        return fit, StepReport(
            cursor=replace(cursor, step=step),
            length=stepper.length,
            ended=stepper.ended,
            exploring=not all(each.ended for each in steppers),
            update=update,
            multipliers=_multipliers(machine, fit),
            violators=np.unique(rows[self._problem.owner[stepper.violators(after.state)]]),
            curves={each.variant: tuple(each.curve) for each in steppers},
        )
