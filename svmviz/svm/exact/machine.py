"""Giving the machines of a small model their exact solutions."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from svmviz.arrays import Floats, Ints
from svmviz.svm.dual.certificate import certify
from svmviz.svm.dual.machine import KernelSum, Machine
from svmviz.svm.exact.dual import Dual
from svmviz.svm.exact.rational import NotExactError
from svmviz.svm.exact.solution import Solution, exact_solution
from svmviz.svm.function import LinearFunction
from svmviz.svm.model import Model

# These keep the work within a screen refresh, and cover what anyone would solve on paper.
MOST_POINTS = 12  # of one machine
_MOST_POINTS_IN_ALL = 36
_HIGHEST_DEGREE = 6

_SAME = 1e-9  # relative to the largest α, the difference within which two α are the same


@dataclass(frozen=True, eq=False)
class ExactMachine(Machine):
    """A machine whose floats are those nearest to a solution in fractions."""

    solution: Solution = field(kw_only=True)

    @cached_property
    def function(self) -> KernelSum:
        function = super().function
        if self.solution.norm_squared:
            return function
        # With w = 0 the terms cancel, and adding them up would leave only rounding error.
        nothing = np.zeros_like(function.weights)
        return replace(function, weights=nothing, offset=float(self.solution.intercept))

    @property
    def intercept(self) -> float:
        return float(self.solution.intercept)

    @cached_property
    def line(self) -> LinearFunction | None:
        if not self.settings.kernel_function.linear:
            return None
        return LinearFunction(np.array(self.solution.w, float), self.intercept)

    @cached_property
    def coefficients(self) -> Floats:
        return np.array(self.solution.coefficients, float)

    @cached_property
    def values(self) -> Floats:
        return np.array(self.solution.values, float)


def with_exact_solutions(model: Model, y: Floats | Ints, weights: Floats | None) -> Model:
    """The model, with an ExactMachine wherever one is found. `y` and `weights` are as trained."""
    polynomial = model.settings.kernel_function.polynomial
    if polynomial is None or polynomial.degree > _HIGHEST_DEGREE:
        return model
    if model.size > _MOST_POINTS_IN_ALL or not model.machines:
        return model
    if weights is None:
        weights = np.ones(model.size)
    machines = tuple(_exact_or_same(machine, y, weights) for machine in model.machines)
    return replace(model, predictors=machines)


def _exact_or_same(machine: Machine, y: Floats | Ints, weights: Floats) -> Machine:
    settings, state, rows = machine.settings, machine.state, machine.rows
    if isinstance(machine, ExactMachine):  # An earlier fit left it, as its points are unchanged.
        return machine
    if len(rows) > MOST_POINTS or machine.verdict.status != "optimal":
        return machine
    targets = y[rows].astype(float) if settings.regresses else machine.targets
    try:
        dual = Dual.of(state.problem, targets, weights[rows])
        solution = exact_solution(dual, settings, state.beta)
    except NotExactError:
        return machine
    exact = _machine_of(machine, solution)
    # A solver that was chosen to be studied keeps its own answer.
    if settings.solver in ("qp", "simplified") and not _same_answer(machine, exact):
        return machine
    return exact


def _same_answer(one: Machine, other: Machine) -> bool:
    difference = np.abs(one.coefficients - other.coefficients).max()
    same_alpha = difference <= _SAME * np.abs(one.coefficients).max()
    return bool(same_alpha and np.abs(one.values - other.values).max() <= one.precision)


def _machine_of(machine: Machine, solution: Solution) -> ExactMachine:
    state, problem = machine.state.copy(), machine.state.problem
    # A bound such as 0.1 · 3 is not the float nearest to 3/10, and α must equal it to be on it.
    at_bound = [abs(b) == cap for b, cap in zip(solution.beta, solution.dual.bound, strict=True)]
    beta = np.where(at_bound, problem.sign * problem.bound, np.array(solution.beta, float))
    state.use_offsets(())
    state.restart_at(beta)
    verdict = replace(machine.verdict, certificate=certify(state))
    return ExactMachine(state, verdict, machine.rows, machine.pair, solution=solution)
