"""The machines of a batch. Each is built only when asked for, as it copies its pair's points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.dual.certificate import certify
from svmviz.svm.dual.machine import Machine
from svmviz.svm.dual.problem import Problem
from svmviz.svm.dual.state import State
from svmviz.svm.dual.strategies import Strategy
from svmviz.svm.dual.verdict import Verdict, judge, unstarted
from svmviz.svm.pairs import loop
from svmviz.svm.pairs.batch import Batch
from svmviz.svm.settings import Settings
from svmviz.svm.solvers.cold_start import best_cold_start
from svmviz.svm.solvers.method import PATCHED_ROUNDING, tolerance_unit
from svmviz.svm.summary import Summary


@dataclass(frozen=True)
class _Ending:
    """What is kept of a pair that the full solver took over, beside its numbers in the batch."""

    settings: Settings  # which are easier than the batch's, for a substitute
    verdict: Verdict
    strategies: set[Strategy]


class PairMachines(Sequence[Machine]):
    def __init__(self, batch: Batch, x: Floats) -> None:
        self.batch = batch
        self._x = x
        self._endings: dict[int, _Ending] = {}
        self._built: dict[int, Machine] = {}

    def __len__(self) -> int:
        return len(self.batch.stages)

    @overload
    def __getitem__(self, index: int) -> Machine: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Machine]: ...
    def __getitem__(self, index: int | slice) -> Machine | Sequence[Machine]:
        if isinstance(index, slice):
            return [self[number] for number in range(len(self))[index]]
        number = range(len(self))[index]
        if number not in self._built:
            # Of two threads that build the same machine, both then get the first one's.
            self._built.setdefault(number, self._build(number))
        return self._built[number]

    def _places(self, number: int) -> tuple[Ints, Floats, tuple[Ints, Ints]]:
        """A pair's rows, their y, and where their numbers are in the batch's tables."""
        batch = self.batch
        negative, positive = batch.negatives[number], batch.positives[number]
        edges = batch.edges
        columns = np.concatenate([np.arange(edges[c], edges[c + 1]) for c in (negative, positive)])
        columns = columns[batch.order[columns].argsort()]
        is_positive = columns >= edges[positive]
        others = np.where(is_positive, negative, positive - 1)
        return batch.order[columns], np.where(is_positive, 1.0, -1.0), (others, columns)

    def own_problem(self, number: int, settings: Settings) -> Problem:
        """In a space that is centred on the pair, where rounding is least."""
        rows, signs, _ = self._places(number)
        return Problem.of(settings, self._x.take(rows, 0), signs, self.batch.weights[rows])

    def machine_of(self, number: int, state: State, verdict: Verdict) -> Machine:
        batch = self.batch
        negative, positive = batch.classes[[batch.negatives[number], batch.positives[number]]]
        return Machine(state, verdict, self._places(number)[0], (int(negative), int(positive)))

    def _restore(self, number: int, problem: Problem, cells: tuple[Ints, Ints]) -> State:
        found, state = self.batch.found, State.zero(problem)
        if self.batch.stages[number] != loop.WAITING:
            state.beta[:] = found.betas[cells][problem.owner]
            state.residual[:] = found.residuals[cells][problem.owner]
            state.count_steps(int(found.results[number, loop.STEPS]))
            state.note("batch of pairs")
        return state

    def _build(self, number: int) -> Machine:
        batch, ending = self.batch, self._endings.get(number)
        rows, signs, cells = self._places(number)
        if ending:
            state = self._restore(number, self.own_problem(number, ending.settings), cells)
            state.strategies = ending.strategies
            return self.machine_of(number, state, ending.verdict)

        shared = batch.space, batch.points.take(rows, 1)
        x, weights = self._x.take(rows, 0), batch.weights[rows]
        state = self._restore(number, Problem.of(batch.settings, x, signs, weights, shared), cells)
        stage, now = batch.stages[number], certify(state, PATCHED_ROUNDING)
        if stage == loop.WAITING and any(state.problem.totals):  # β = 0 is not even feasible.
            return self.machine_of(number, state, unstarted(now))
        tol = batch.settings.tol and batch.settings.tol * tolerance_unit(state)
        finished = bool(stage >= loop.WITHIN_TOLERANCE)
        return self.machine_of(number, state, judge(state, now, finished, tol))

    def unsolved(self) -> list[int]:
        numbers = np.flatnonzero(self.batch.stages < loop.WITHIN_TOLERANCE).tolist()
        return [number for number in numbers if number not in self._endings]

    def start_of(self, number: int) -> State:
        """Where the full solver is to go on from."""
        problem = self.own_problem(number, self.batch.settings)
        if self.batch.stages[number] == loop.WAITING:
            return best_cold_start(problem)
        state = self._restore(number, problem, self._places(number)[2])
        state.restart_at(state.beta)
        return state

    def keep(self, number: int, state: State, verdict: Verdict) -> None:
        """Take the full solver's answer into the batch's tables, so that its arrays can go."""
        found, machine = self.batch.found, self.machine_of(number, state, verdict)
        others, columns = self._places(number)[2]
        cells = others[state.problem.owner], columns[state.problem.owner]
        found.betas[cells], found.residuals[cells] = state.beta, state.residual
        found.results[number] = (
            loop.NEEDS_FULL_SOLVER,
            machine.steps,
            machine.scale,
            machine.intercept,
            machine.dual_objective,
            verdict.gap,
        )
        self._endings[number] = _Ending(machine.settings, verdict, state.strategies)

    def worst_verdicts(self) -> list[Verdict]:
        """A few verdicts, among which is the worst of all."""
        stages, gaps = self.batch.stages, self.batch.found.results[:, loop.GAP]
        own = np.ones(len(self), bool)
        own[list(self._endings)] = False
        verdicts = [ending.verdict for ending in self._endings.values()]
        for stage in range(loop.CERTIFIED + 1):
            numbers = np.flatnonzero(own & (stages == stage))
            if len(numbers):
                verdicts.append(self[int(numbers[gaps[numbers].argmax()])].verdict)
        return verdicts

    def summary(self) -> Summary:
        batch, results = self.batch, self.batch.found.results
        coefficients = batch.found.betas
        if batch.settings.kind.finds_margin:
            scales = np.empty((len(batch.classes) - 1, len(batch.classes)))
            scales[batch.negatives, batch.positives] = results[:, loop.SCALE]
            scales[batch.positives - 1, batch.negatives] = results[:, loop.SCALE]
            coefficients = coefficients * scales.repeat(batch.counts, axis=1)
        return Summary(
            coefficients.take(batch.order.argsort(), axis=1),
            intercepts=results[:, loop.INTERCEPT].copy(),
            steps=results[:, loop.STEPS].astype(np.int64),
            dual_objectives=results[:, loop.DUAL].copy(),
            gaps=np.where(batch.stages == loop.WAITING, 1.0, results[:, loop.GAP]),
        )
