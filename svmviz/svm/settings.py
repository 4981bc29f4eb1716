"""Everything that defines a model."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

from svmviz.errors import InputError
from svmviz.svm.kernels.base import Kernel, KernelName
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.kernels.feature_maps import MAP_KERNELS
from svmviz.svm.parameters import PARAMETERS, STEP_LIMIT, TOLERANCE
from svmviz.svm.types.base import ModelType, SvmType
from svmviz.svm.types.catalog import TYPES

SolverName: TypeAlias = Literal["auto", "smo", "simplified", "qp"]

LIBSVM_TOL = 1e-3

SOLVERS: dict[SolverName, str] = {
    "auto": "Automatic",
    "smo": "SMO",
    "simplified": "Simplified SMO",
    "qp": "Quadratic program",
}


@dataclass(frozen=True)
class Settings:
    """A new field needs a default, which scenes that were saved without it then take."""

    type: str = "c-svc"
    kernel: KernelName = "rbf"
    C: float = 1.0
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0
    nu: float = 0.5
    epsilon: float = 0.1
    solver: SolverName = "auto"
    tol: float | None = None  # None: solve until certified
    max_iter: int | None = None  # None: the solver's own limit

    def __post_init__(self) -> None:
        for name, choices in (("type", TYPES), ("kernel", KERNELS), ("solver", SOLVERS)):
            value = getattr(self, name)
            is_a_map = name == "kernel" and value in tuple(MAP_KERNELS)
            if value not in tuple(choices) and not is_a_map:
                raise InputError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")
        for name, parameter in PARAMETERS.items():
            parameter.limit.check(getattr(self, name))
        if self.tol is not None:
            TOLERANCE.check(self.tol)
        if self.max_iter is not None:
            STEP_LIMIT.check(self.max_iter)

    def with_value(self, name: str, value: Any) -> "Settings":
        return replace(self, **{name: value})

    @cached_property
    def kernel_function(self) -> Kernel:
        kernel = MAP_KERNELS.get(self.kernel) or KERNELS[self.kernel]
        return kernel(float(self.gamma), int(self.degree), float(self.coef0))

    @cached_property
    def kind(self) -> ModelType:
        return TYPES[self.type]

    @property
    def is_svm(self) -> bool:
        """Whether the model has a kernel, a solver and α."""
        return isinstance(self.kind, SvmType)

    @property
    def classifies(self) -> bool:
        return self.kind.task == "classify"

    @property
    def regresses(self) -> bool:
        return self.kind.task == "regress"

    @property
    def finds_outliers(self) -> bool:
        return self.kind.task == "outliers"

    @property
    def has_fixed_margin(self) -> bool:
        """Whether its margins lie at f = ±1 from the start, as in C-SVC."""
        return self.classifies and not self.kind.finds_margin

    @property
    def variables_are_points(self) -> bool:
        """Whether the dual has one variable for each point, in the points' order."""
        return not (self.regresses or self.kind.finds_margin)

    @property
    def hard(self) -> bool:
        return self.kind.has_hard_margin and math.isinf(self.C)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The numbers that matter to this type and kernel."""
        of_kernel = self.kernel_function.parameters if self.is_svm else ()
        return self.kind.parameters + of_kernel

    @property
    def type_parameters(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.kind.parameters}

    def check_combination(self) -> None:
        if "C" in self.parameters and math.isinf(self.C) and not self.hard:
            raise InputError(
                f"{self.kind.title} has no hard margin. Choose a finite C.", "soft-margin"
            )
        if not self.is_svm or self.kernel_function.convex:
            return
        culprit = self.kernel_function.description
        if self.hard:
            raise InputError(
                f"{culprit} is not convex, so it has no hard margin. Choose a finite C.",
                "soft-margin",
            )
        if self.solver == "qp":
            raise InputError(
                f"{culprit} is not convex, so the QP solver cannot take it. Use SMO.", "auto-solver"
            )
