"""The one function through which the window, the command line and the estimators train."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.dual.certificate import certify
from svmviz.svm.dual.machine import Machine
from svmviz.svm.dual.problem import Problem
from svmviz.svm.dual.state import State
from svmviz.svm.dual.verdict import STOPPED, STOPPED_AT_THE_START, unstarted
from svmviz.svm.function import LinearFunction
from svmviz.svm.kernels.cache import CACHE_BYTES
from svmviz.svm.kernels.source import CachedSpace, is_worth_caching
from svmviz.svm.kernels.space import Space
from svmviz.svm.model import Model
from svmviz.svm.multiclass import sides
from svmviz.svm.numerics.threads import exhaust_together
from svmviz.svm.pairs import batch
from svmviz.svm.pairs.machines import PairMachines
from svmviz.svm.pairs.training import PairTraining
from svmviz.svm.predictor import Outcome, PlainPredictor
from svmviz.svm.settings import Settings
from svmviz.svm.solvers import simplified
from svmviz.svm.solvers.solve import Solver
from svmviz.svm.solvers.warm_start import WarmStart, warm_start
from svmviz.svm.types.base import Learned, LearnerType

WarmStarts: TypeAlias = Mapping[tuple[int, int], WarmStart]
_TINY = 128  # points
_LONG_SET_UP = 10_000  # variables, past which Stop is heard after each machine's set-up
_TIME_TO_MERGE = 0.04  # seconds that a stopped fit may spend on keeping its latest progress
# Smaller machines are mostly Python, and larger ones share their own sums between the cores.
_SIDE_BY_SIDE = range(400, 4000)


@dataclass(frozen=True)
class Progress:
    """What a watcher is told during a fit."""

    fraction: float  # a rough share of the work done, which never falls
    steps: int
    model: Callable[[], Model] | None  # builds the model as it stands, between two slices


Watch: TypeAlias = Callable[[Progress], object]


def _classes_in(y: Floats | Ints) -> list[int]:
    first, last = int(y.min()), int(y.max())
    if last == first + 1:  # There is no room for a third, and counting is several times slower.
        return [first, last]
    return [int(each) for each in np.bincount(y).nonzero()[0]]


def _members(y: Floats | Ints) -> dict[int, Ints]:
    """The rows of each class that has any."""
    return {each: (y == each).nonzero()[0] for each in np.bincount(y).nonzero()[0].tolist()}


def _class_pairs(settings: Settings, y: Floats | Ints) -> list[tuple[tuple[int, int], Ints]]:
    """Each machine's pair of classes, and its rows."""
    settings.check_combination()
    if settings.is_svm and settings.solver == "simplified":
        simplified.check_size(len(y))
    classes = _classes_in(y) if settings.classifies else [0, 1]
    if len(classes) == 2:
        return [((classes[0], classes[1]), np.arange(len(y)))]
    pairs = settings.scheme(len(classes)).pairs(classes)
    return [(pair, np.flatnonzero(sides(pair, y))) for pair in pairs]


def _targets(settings: Settings, y: Floats | Ints, positive: int) -> Floats:
    return np.where(y == positive, 1.0, -1.0) if settings.classifies else np.array(y, float)


def _problem(
    settings: Settings,
    x: Floats,
    y: Floats | Ints,
    weights: Floats | None,
    positive: int,
    rows: Ints,
    shared: tuple[Space, Floats] | None = None,
) -> Problem:
    """`shared` holds all the rows of x as points in a space."""
    if len(rows) < len(x):
        x, y = x.take(rows, 0), y.take(rows)
        shared = shared and (shared[0], shared[1].take(rows, 1))
        weights = None if weights is None else weights.take(rows)
    weights = np.ones(len(rows)) if weights is None else np.array(weights)
    return Problem.of(settings, x, _targets(settings, y, positive), weights, shared)


def _on_same_points(settings: Settings, old: Problem) -> Problem:
    """It shares the old problem's arrays, as the window holds both models during a refit."""
    was = old.settings
    # A centred space may be that of a whole batch, with more rounding than the pair's own.
    keeps_space = was.kernel_function == settings.kernel_function and old.space.centre is None
    if keeps_space and replace(settings, tol=was.tol) == was:
        return replace(old, settings=settings)
    shared = (old.space, old.points) if keeps_space and was.variables_are_points else None
    return Problem.of(settings, old.x, old.y, old.weights, shared)


def _shared_source(settings: Settings, x: Floats, machines: int) -> tuple[Space, Floats] | None:
    """A space in which all the machines of a cold fit look up their kernel rows, if that pays."""
    kernel = settings.kernel_function
    if settings.solver not in ("auto", "smo") or not is_worth_caching(kernel, x, machines):
        return None
    may_have_no_w = settings.kind.finds_margin or settings.finds_outliers
    if may_have_no_w and kernel.feature_count(x.shape[1]) < np.inf:
        return None  # Only the features themselves can prove that w is 0.
    space, points = Space.around(kernel, x, centred=not settings.finds_outliers)
    return CachedSpace.over(space, points, CACHE_BYTES)


def problems(
    settings: Settings, x: Floats, y: Floats | Ints, weights: Floats | None
) -> list[tuple[tuple[int, int], Ints, Problem]]:
    """Each machine's pair of classes, rows and dual problem."""
    return [
        (pair, rows, _problem(settings, x, y, weights, pair[1], rows))
        for pair, rows in _class_pairs(settings, y)
    ]


def _contents(y: Floats | Ints, *columns: Floats | Ints | None) -> dict[int, bytes]:
    """All that each class brings to a fit, in a form that is quick to compare."""
    given = [column for column in columns if column is not None]
    return {
        each: b"".join(column.take(rows, 0).tobytes() for column in given)
        for each, rows in _members(y).items()
    }


def _is_stop(answer: object) -> bool:
    return answer is True or answer is np.True_


class _Training:
    """The machines of one fit. A solver gives way to its machine as soon as it is done."""

    def __init__(self, size: int, contents: Mapping[int, bytes], watch: Watch | None) -> None:
        self._size, self._contents, self._watch = size, contents, watch
        self.parts: list[tuple[Machine | Solver, tuple[int, int], Ints]] = []
        self._fraction = 0.0
        self._finished_steps: list[int] = []
        self._between_slices = False
        self._started: set[int] = set()  # places among the parts
        # A waiting machine is shown on its solver's own state, so that no partial model copies it.
        self._shown_waiting: dict[int, Machine] = {}

    def add_solver(self, start: State, pair: tuple[int, int], rows: Ints) -> None:
        self.parts.append((self._solver_for(start), pair, rows))

    def _solver_for(self, start: State) -> Solver:
        return Solver(start, tiny=self._size <= _TINY)

    @property
    def solvers(self) -> list[Solver]:
        return [part for part, _, _ in self.parts if isinstance(part, Solver)]

    def stop_wanted(self) -> bool:
        if self._watch is None:
            return False
        model = self.model if self._between_slices else None
        self._between_slices = False
        steps = sum(self._finished_steps) + sum(solver.state.steps for solver in self.solvers)
        return _is_stop(self._watch(Progress(self._fraction, steps, model)))

    def solve(self) -> None:
        places = [place for place, part in enumerate(self.parts) if isinstance(part[0], Solver)]
        suited = all(solver.state.size in _SIDE_BY_SIDE for solver in self.solvers)
        if self._watch is None and len(places) > 1 and suited:
            exhaust_together(self._slices(place) for place in places)
            return
        for done, place in enumerate(places):
            for share in self._slices(place):
                self._fraction = max(self._fraction, (done + share) / len(places))
                self._between_slices = True
                interrupts.check()

    def _slices(self, place: int) -> Iterator[float]:
        solver, pair, rows = self.parts[place]
        assert isinstance(solver, Solver)
        self._started.add(place)
        if self._shown_waiting.pop(place, None):
            solver = self._solver_for(solver.state.copy())
            self.parts[place] = solver, pair, rows
        yield from solver.slices()
        self.parts[place] = self._machine(place), pair, rows
        self._finished_steps.append(solver.state.steps)

    def _machine(self, place: int, copied: bool = False) -> Machine:
        part, pair, rows = self.parts[place]
        if isinstance(part, Machine):
            return part
        verdict = part.verdict()
        state = part.state.copy() if copied else part.state
        return Machine(state.out_of_cache(), verdict, rows, pair)

    def _machine_to_show(self, place: int) -> Machine:
        """One that the rest of the work will not change."""
        if place in self._started:
            return self._machine(place, copied=True)
        if place not in self._shown_waiting:
            self._shown_waiting[place] = self._machine(place)
        return self._shown_waiting[place]

    def model(self, final: bool = False) -> Model:
        machines = map(self._machine if final else self._machine_to_show, range(len(self.parts)))
        return Model(tuple(machines), self._size, self._contents)


def _train_learner(
    settings: Settings, x: Floats, y: Floats | Ints, weights: Floats | None, watch: Watch | None
) -> Model:
    """A model that is no SVM trains itself."""
    assert isinstance(settings.kind, LearnerType)
    pairs = _class_pairs(settings, y)
    weights = np.ones(len(x)) if weights is None else weights
    # What is left if it is stopped.
    learned = Learned(lambda negative, positive: LinearFunction(np.zeros(x.shape[1]), 0.0))
    outcome = Outcome(status="stopped", message=STOPPED_AT_THE_START, converged=False, usable=False)
    with interrupts.stop_when(lambda: bool(watch and watch(Progress(0.0, 0, None)))):
        learned = settings.kind.learn(x, y, weights, **settings.type_parameters)
        if learned.shortfall:
            outcome = Outcome(status="stopped", message=learned.shortfall, surprising=True)
        elif learned.converged:
            outcome = Outcome(status="optimal")
        else:
            outcome = Outcome(status="stopped", message=STOPPED, converged=False)
    predictors = []
    for pair, rows in pairs:
        function, targets = learned.function_for(*pair), _targets(settings, y[rows], pair[1])
        predictors.append(
            PlainPredictor(outcome, rows, pair, settings, function, x[rows], targets, learned.steps)
        )
    return Model(tuple(predictors), len(x))


def _train_in_batch(
    settings: Settings,
    x: Floats,
    y: Ints,
    weights: Floats | None,
    ids: Ints | None,
    watch: Watch | None,
) -> Model:
    """Many pairs of classes, which share their kernel values."""
    training = PairTraining(settings, x, y, weights)

    def stop_wanted() -> bool:
        if watch is None:
            return False
        return _is_stop(watch(Progress(training.fraction, training.steps, None)))

    with interrupts.stop_when(stop_wanted) as condition:
        training.solve(tiny=len(x) <= _TINY)
    if condition.interrupted:
        training.stop()
    contents = {} if ids is None else _contents(y, x, weights, ids)
    return Model(training.machines, len(x), contents)


def train(
    settings: Settings,
    x: Floats,
    y: Floats | Ints,
    weights: Floats | None = None,
    *,
    ids: Ints | None = None,
    warm_starts: WarmStarts | None = None,
    watch: Watch | None = None,
) -> Model:
    """Fit the rows of x.

    For a classifier y numbers the classes from 0, with at least two present. `weights` multiply
    each point's C and must be positive. `ids` (rising) and `warm_starts` (from `warm_starts_of`)
    give a warm start. `watch` is called every few milliseconds. Returning True stops the fit.
    """
    if not settings.is_svm:
        return _train_learner(settings, x, y, weights, watch)
    if not warm_starts and batch.suits(settings, x, y):
        return _train_in_batch(settings, x, np.asarray(y, np.int64), weights, ids, watch)
    pairs = _class_pairs(settings, y)
    contents = _contents(y, x, weights, ids) if ids is not None and len(pairs) > 1 else {}
    shared = None if warm_starts else _shared_source(settings, x, len(pairs))
    training = _Training(len(x), contents, watch)
    with interrupts.stop_when(training.stop_wanted) as condition:
        for pair, rows in pairs:
            earlier = warm_starts.get(pair) if warm_starts else None
            if not (earlier and contents and earlier.has_same_points(contents)):
                problem = _problem(settings, x, y, weights, pair[1], rows, shared)
            elif earlier.is_finished_for(settings):  # Its two classes were not edited.
                training.parts.append((earlier.machine.on_rows(rows), pair, rows))
                continue
            else:
                problem = _on_same_points(settings, earlier.machine.problem)
            start = warm_start(problem, rows if ids is None else ids[rows], earlier)
            training.add_solver(start, pair, rows)
            if problem.size > _LONG_SET_UP:
                interrupts.check()
        training.solve()
    if condition.interrupted:
        with interrupts.stop_after(_TIME_TO_MERGE):
            for solver in training.solvers:
                solver.merge_progress()
        for solver in training.solvers:
            solver.stop()
    for pair, rows in pairs[len(training.parts) :]:
        state = State.zero(_problem(settings, x, y, weights, pair[1], rows))
        training.parts.append((Machine(state, unstarted(certify(state)), rows, pair), pair, rows))
    return training.model(final=True)


def warm_starts_of(model: Model, ids: Ints | None = None) -> WarmStarts:
    """What the next fit can start from. It is nothing where a cold batch is quicker."""
    in_batch = isinstance(model.predictors, PairMachines) and batch.has_plain_steps(model.settings)
    if in_batch and len(model.classes) > batch.MOST_CLASSES_APART:
        return {}
    return {
        machine.pair: WarmStart(machine, ids, model.contents)
        for machine in model.machines
        if machine.verdict.usable and machine.verdict.status != "beyond-precision"
    }
