"""Everything that defines a model, and the one table of what each value may be."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Literal, TypeAlias

from svmviz.errors import InputError
from svmviz.svm.kernels.base import Kernel, KernelName
from svmviz.svm.kernels.catalog import KERNELS

ModelType: TypeAlias = Literal["c-svc", "nu-svc", "one-class", "svr", "nu-svr"]
SolverName: TypeAlias = Literal["auto", "smo", "simplified", "qp"]
Status: TypeAlias = Literal["optimal", "local", "stopped", "not-separable", "beyond-precision"]

LIBSVM_TOL = 1e-3
SMALLEST_C = 1e-30


@dataclass(frozen=True)
class TypeKind:
    title: str
    parameters: tuple[str, ...]


TYPES: dict[ModelType, TypeKind] = {
    "c-svc": TypeKind("Classifier (C-SVC)", ("C",)),
    "nu-svc": TypeKind("Classifier (ν-SVC)", ("nu",)),
    "one-class": TypeKind("Outliers (one-class)", ("nu",)),
    "svr": TypeKind("Regression (ε-SVR)", ("C", "epsilon")),
    "nu-svr": TypeKind("Regression (ν-SVR)", ("C", "nu")),
}

SOLVERS: dict[SolverName, str] = {
    "auto": "Automatic",
    "smo": "SMO",
    "simplified": "Simplified SMO",
    "qp": "Quadratic program",
}


@dataclass(frozen=True)
class Range:
    symbol: str
    holds: Callable[[float], bool]
    wording: str


RANGES = {
    "C": Range(
        "C", lambda v: SMALLEST_C <= v <= 1e30 or v == math.inf, "from 1e-30 to 1e30, or inf"
    ),
    "gamma": Range("γ", lambda v: 0 <= v < math.inf, "0 or above"),
    "degree": Range(
        "The degree", lambda v: 0 <= v <= 100 and v == int(v), "a whole number up to 100"
    ),
    "coef0": Range("coef0", math.isfinite, "a finite number"),
    "nu": Range("ν", lambda v: 0 < v <= 1, "above 0 and at most 1"),
    "epsilon": Range("ε", lambda v: 0 <= v < math.inf, "0 or above"),
    "tol": Range("The tolerance", lambda v: 0 < v < math.inf, "above 0"),
    "max_iter": Range(
        "The step limit", lambda v: 0 <= v < 1e18 and v == int(v), "a whole number, 0 or above"
    ),
    "weight": Range("A class weight", lambda v: 1e-12 <= v <= 1e12, "from 1e-12 to 1e12"),
}


def check_range(name: str, value: object) -> None:
    allowed = RANGES[name]
    if isinstance(value, int) and value.bit_length() > 1023:  # No float holds it.
        raise InputError(f"{allowed.symbol} must be {allowed.wording}, not so large a number.")
    if not isinstance(value, Real) or not allowed.holds(float(value)):
        raise InputError(f"{allowed.symbol} must be {allowed.wording}, not {value}.")


@dataclass(frozen=True)
class Settings:
    type: ModelType = "c-svc"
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
            if (value := getattr(self, name)) not in tuple(choices):
                raise InputError(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")
        for name in ("C", "gamma", "degree", "coef0", "nu", "epsilon"):
            check_range(name, getattr(self, name))
        for name in ("tol", "max_iter"):
            if getattr(self, name) is not None:
                check_range(name, getattr(self, name))

    def with_value(self, name: str, value: Any) -> "Settings":
        return replace(self, **{name: value})

    @property
    def kernel_function(self) -> Kernel:
        return KERNELS[self.kernel](float(self.gamma), int(self.degree), float(self.coef0))

    @property
    def classifies(self) -> bool:
        return self.type in ("c-svc", "nu-svc")

    @property
    def regresses(self) -> bool:
        return self.type in ("svr", "nu-svr")

    @property
    def variables_are_points(self) -> bool:
        """Whether the dual has one variable for each point, in the points' order."""
        return self.type in ("c-svc", "one-class")

    @property
    def hard(self) -> bool:
        return self.type == "c-svc" and math.isinf(self.C)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The numbers that matter to this type and kernel."""
        return TYPES[self.type].parameters + KERNELS[self.kernel].parameters

    def check_combination(self) -> None:
        if self.regresses and math.isinf(self.C):
            raise InputError("Regression has no hard margin. Choose a finite C.", "soft-margin")
        if self.kernel_function.convex:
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
