"""Everything that defines a model."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

from svmviz.errors import InputError
from svmviz.svm.kernels.base import DEFAULT_FORMULA, Kernel, KernelName
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.kernels.feature_maps import MAP_KERNELS
from svmviz.svm.kernels.typed.kernel import Typed
from svmviz.svm.multiclass import ONE_VS_ONE, SCHEMES, Scheme, SchemeName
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
    multiclass: SchemeName = "ovo"
    formula: str = DEFAULT_FORMULA  # K(x, z), if the kernel is "formula"

    def __post_init__(self) -> None:
        for name, choices in (("type", TYPES), ("kernel", KERNELS), ("solver", SOLVERS)):
            value = getattr(self, name)
            is_a_map = name == "kernel" and value in tuple(MAP_KERNELS)
            if value not in tuple(choices) and not is_a_map:
                raise InputError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")
        if self.multiclass not in tuple(SCHEMES):
            raise InputError(f"multiclass must be {' or '.join(SCHEMES)}, not {self.multiclass!r}.")
        for name, parameter in PARAMETERS.items():
            parameter.limit.check(getattr(self, name))
        if self.tol is not None:
            TOLERANCE.check(self.tol)
        if self.max_iter is not None:
            STEP_LIMIT.check(self.max_iter)
        _ = self.kernel_function  # This refuses a formula with a mistake in it.

    def with_value(self, name: str, value: Any) -> "Settings":
        return replace(self, **{name: value})

    @cached_property
    def kernel_function(self) -> Kernel:
        kernel = MAP_KERNELS.get(self.kernel) or KERNELS[self.kernel]
        with_values = kernel(float(self.gamma), int(self.degree), float(self.coef0))
        return with_values.with_text(self.formula)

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

    def scheme(self, classes: int) -> Scheme:
        """Two classes need only one machine. A model that is no SVM scores each class itself."""
        return SCHEMES[self.multiclass] if self.is_svm and classes > 2 else ONE_VS_ONE

    def check_combination(self) -> None:
        if "C" in self.parameters and math.isinf(self.C) and not self.hard:
            raise InputError(
                f"{self.kind.title} has no hard margin. Choose a finite C.", "soft-margin"
            )

    def check_convexity(self, why_not_convex: str) -> None:
        """Refuse what only a convex problem has, if there is a reason why this one is not."""
        if why_not_convex and self.hard:
            raise InputError(
                f"{why_not_convex} A hard margin needs a convex problem. Choose a finite C.",
                "soft-margin",
            )
        if why_not_convex and self.solver == "qp":
            raise InputError(
                f"{why_not_convex} The QP solver needs a convex problem. Use SMO.", "auto-solver"
            )


def with_implied_kernel(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Changes to settings, in which a formula also chooses the typed kernel."""
    if "formula" not in changes:
        return dict(changes)
    if changes.get("kernel", Typed.name) != Typed.name:
        raise InputError(f"A formula is a kernel of its own. Leave out {changes['kernel']}.")
    return {**changes, "kernel": Typed.name}
