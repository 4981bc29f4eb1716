"""The one function through which the window, the command line and the estimators train."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import TypeAlias

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import simplified
from svmviz.svm.model import Machine, Model
from svmviz.svm.problem import Problem
from svmviz.svm.settings import Settings
from svmviz.svm.solve import Solver
from svmviz.svm.threads import exhaust_together
from svmviz.svm.warm import Memory, warm_start

Memories: TypeAlias = Mapping[tuple[int, int], Memory]
_TINY = 128  # points
# Smaller machines are mostly Python, and larger ones share their own sums between the cores.
_SIDE_BY_SIDE = range(400, 4000)


@dataclass(frozen=True)
class Progress:
    """What a watcher is told between two slices of a fit."""

    fraction: float  # a rough share of the work done, which never falls
    steps: int
    model: Callable[[], Model]  # builds the model as it stands


def problems(
    settings: Settings, x: Floats, y: Floats | Ints, weights: Floats | None
) -> list[tuple[tuple[int, int], Ints, Problem]]:
    """Each machine's pair of classes, rows and dual problem."""
    settings.check_combination()
    if settings.solver == "simplified":
        simplified.check_size(len(x))
    weights = np.ones(len(x)) if weights is None else weights
    if not settings.classifies:
        return [((0, 1), np.arange(len(y)), Problem.of(settings, x, np.asarray(y, float), weights))]
    found = []
    for negative, positive in combinations(np.bincount(y).nonzero()[0].tolist(), 2):
        rows = ((y == negative) | (y == positive)).nonzero()[0]
        part = slice(None) if len(rows) == len(x) else rows
        signs = np.where(y[part] == positive, 1.0, -1.0)
        found.append(
            (
                (negative, positive),
                rows,
                Problem.of(
                    settings, x if len(rows) == len(x) else x.take(rows, 0), signs, weights[part]
                ),
            )
        )
    return found


def train(
    settings: Settings,
    x: Floats,
    y: Floats | Ints,
    weights: Floats | None = None,
    *,
    ids: Ints | None = None,
    memories: Memories | None = None,
    watch: Callable[[Progress], object] | None = None,
) -> Model:
    """Fit the rows of x.

    For a classifier y numbers the classes from 0, with at least two present. `weights` multiply
    each point's C and must be positive. `ids` (rising) and `memories` (from `remember`) give a warm
    start. `watch` is called every few milliseconds, and stops the fit by returning True.
    """
    tasks = problems(settings, x, y, weights)
    machines: list[Machine | Solver] = []
    for pair, rows, problem in tasks:
        memory = memories.get(pair) if memories else None
        own_ids = rows if ids is None else ids[rows]
        if memory and len(tasks) > 1 and memory.solves(problem, own_ids):  # The edit was elsewhere.
            machines.append(memory.machine.on_rows(rows))
        else:
            machines.append(Solver(warm_start(problem, own_ids, memory), len(x) <= _TINY))

    def model(final: bool = False) -> Model:
        found = []
        for each, (pair, rows, _) in zip(machines, tasks, strict=True):
            if isinstance(each, Solver):
                verdict = each.verdict()
                each = Machine(each.state if final else each.state.copy(), verdict, rows, pair)
            found.append(each)
        return Model(tuple(found), len(x))

    solvers = [each for each in machines if isinstance(each, Solver)]
    if not watch and len(solvers) > 1 and all(each.state.size in _SIDE_BY_SIDE for each in solvers):
        exhaust_together(solver.slices() for solver in solvers)
        return model(final=True)
    fraction, steps = 0.0, 0
    for done, solver in enumerate(solvers):
        for share in solver.slices():
            fraction = max(fraction, (done + share) / len(solvers))
            answer = watch and watch(Progress(fraction, steps + solver.state.steps, model))
            if answer is True or answer is np.True_:
                return model(final=True)
        steps += solver.state.steps
    return model(final=True)


def remember(model: Model, ids: Ints | None = None) -> Memories:
    """What the next fit can start from."""
    return {
        machine.pair: Memory(machine, machine.rows if ids is None else ids[machine.rows])
        for machine in model.machines
        if machine.verdict.usable and machine.verdict.status != "beyond-precision"
    }
