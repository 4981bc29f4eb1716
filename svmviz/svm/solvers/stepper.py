"""SMO one pair at a time, forwards and backwards, with the solvers' own compiled steps.

The steps are deterministic, so going back is a replay from the nearest checkpoint. When there are
too many checkpoints every other one is dropped, which bounds the memory however long the run.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from svmviz.arrays import Bools
from svmviz.svm.dual.certificate import certify, unit_of
from svmviz.svm.dual.problem import Problem
from svmviz.svm.dual.state import Iteration, State
from svmviz.svm.dual.table import worst_violator
from svmviz.svm.kernels.cache import RowCache
from svmviz.svm.settings import LIBSVM_TOL
from svmviz.svm.solvers import simplified, smo
from svmviz.svm.solvers.cold_start import cold_start

Variant: TypeAlias = Literal["smo", "simplified"]
MAX_STEPS = 5_000_000
_CHECKPOINT_BYTES = 32_000_000
_FEWEST_CHECKPOINTS, _MOST_CHECKPOINTS = 4, 512
_FIRST_SPACING = 16  # steps between checkpoints, until they are thinned out
_SLICE = 4_000_000  # variable updates in one call of `explore`, a few milliseconds
_SAMPLE_BITS = 6  # The curve has 2⁵ samples for each doubling of the steps.
_SMO_TOL = 1e-8  # so small that the last step shows the model that the other solvers reach
_LEAST_MARKED = 1e-6  # A smaller violation would be marked, but shown as 0.


def _default_tol(variant: Variant, start: State) -> float:
    if variant == "simplified":
        return LIBSVM_TOL
    if start.problem.settings.regresses:  # Its residuals are in the units of y, which may be small.
        return _SMO_TOL * min(1.0, unit_of(start))
    return _SMO_TOL


@dataclass(eq=False)
class Moment:
    state: State
    sweep: simplified.Sweep
    pair: tuple[int, int] | None = None  # the variables of the last step

    def copy(self) -> "Moment":
        return Moment(self.state.copy(), self.sweep.copy(), self.pair)


class Stepper:
    def __init__(
        self, problem: Problem, variant: Variant, chosen: dict[int, tuple[int, int]] | None = None
    ) -> None:
        """`chosen` maps a count of steps made to the pair of variables that must come next."""
        self.variant, self.chosen = variant, chosen or {}
        start = Moment(cold_start(problem), simplified.Sweep.start())
        if variant == "simplified":
            start.state.use_offsets(start.sweep.model_offsets(start.state))
        self.tol = problem.settings.tol or _default_tol(variant, start.state)
        self.ended = False  # `length` is final
        self.curve = [self._logged(start)]
        self._cache = RowCache(problem.space, problem.points)
        self._front = start.copy()  # the furthest moment reached
        self._recent = start  # the last one asked for, from which the next is a short replay
        self._checkpoints = [start]
        self._spacing = _FIRST_SPACING
        self._sampling = 1  # steps between the points of `curve`
        affordable = _CHECKPOINT_BYTES // start.state.table.nbytes
        self._most = min(_MOST_CHECKPOINTS, max(_FEWEST_CHECKPOINTS, affordable))

    @property
    def length(self) -> int:
        """How many steps the run is known to have."""
        return self._front.state.steps

    @staticmethod
    def _logged(moment: Moment) -> Iteration:
        now = certify(moment.state)
        return Iteration(moment.state.steps, now.primal, now.dual, now.gap)

    def _run(self, moment: Moment, budget: int) -> int:
        state, sweep = moment.state, moment.sweep
        if self.variant == "simplified":
            place = (sweep.cursor, sweep.offsets, self.tol, simplified.DEFAULT_PASSES)
            made = self._cache.run(simplified.run, state.table, state.split, *place, budget=budget)
            moment.pair = int(sweep.cursor[simplified.LAST_I]), int(sweep.cursor[simplified.LAST_J])
            return made
        if budget == 1 and state.violation() > self.tol:
            i = worst_violator(state.table, state.split)[0]
            moment.pair = i, smo.best_partner(state.table, state.split, i, state.row(i))
        return self._cache.run(smo.run, state.table, state.split, self.tol, budget=budget)

    def _force(self, moment: Moment, i: int, j: int) -> int:
        state = moment.state
        moment.pair = i, j
        row_i = state.row(i)
        eta, _, step = smo.plan_step(state.table, i, j, row_i[j])
        if smo.is_curved(state.table, i, j, eta):
            smo.take_step(state.table, i, j, step, row_i, state.row(j))
            if step:
                group = 0 if i < state.split else 1
                moment.sweep.offsets[group] = simplified.next_offset(state.table, i, j)
                moment.sweep.cursor[simplified.QUIET] = 0
        return 1

    def _advance(self, moment: Moment, target: int) -> bool:
        """Step on to `target`. False if the method ends before."""
        state = moment.state
        while state.steps < target:
            chosen_later = [at for at in self.chosen if at > state.steps]
            wanted = min([target, *chosen_later]) - state.steps
            if state.steps in self.chosen:
                made = self._force(moment, *self.chosen[state.steps])
            else:
                made = self._run(moment, wanted)
            state.count_steps(made)
            if self.variant == "simplified":
                state.use_offsets(moment.sweep.model_offsets(state))
            if not made:
                return False
        return True

    def explore(self) -> None:
        """Run a little further ahead, for the timeline and the plot of the objectives."""
        front = self._front
        targets = [(self.length // every + 1) * every for every in (self._spacing, self._sampling)]
        slice_end = self.length + 1 + _SLICE // front.state.size
        going = self._advance(front, min(*targets, slice_end))
        self.ended = not going or self.length >= MAX_STEPS
        if self.length > self.curve[-1].step and (self.ended or self.length % self._sampling == 0):
            self.curve.append(self._logged(front))
            # Samples thin out as the run goes on, which suits a logarithmic axis.
            self._sampling = 1 << max(0, self.length.bit_length() - _SAMPLE_BITS)
        if self.length % self._spacing == 0 and going:
            self._checkpoints.append(front.copy())
            if len(self._checkpoints) > self._most:
                self._checkpoints = self._checkpoints[::2]
                self._spacing *= 2

    def at(self, step: int) -> tuple[Moment | None, Moment]:
        """Copies of the moments before and after that step, which is at most `length`."""
        if step == 0:
            return None, self._checkpoints[0].copy()
        known = (m for m in (*self._checkpoints, self._recent) if m.state.steps < step)
        before = max(known, key=lambda moment: moment.state.steps).copy()
        self._advance(before, step - 1)
        after = before.copy()
        self._advance(after, step)
        self._recent = before
        return before, after

    def violators(self, state: State) -> Bools:
        """The variables that break the KKT conditions under the present b."""
        pull = state.residual.copy()
        for group, offset in zip(state.problem.groups, certify(state).offsets, strict=True):
            pull[group] -= offset
        tol = max(self.tol, _LEAST_MARKED)
        should_rise = (pull > tol) & (state.beta < state.upper)
        should_fall = (pull < -tol) & (state.beta > state.lower)
        return should_rise | should_fall
