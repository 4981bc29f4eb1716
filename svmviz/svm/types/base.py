"""What a type of model says about itself. The rest of the program asks this, never for its name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from svmviz.arrays import Floats, Ints
from svmviz.svm.function import DecisionFunction
from svmviz.svm.types.primal import Primal

Task: TypeAlias = Literal["classify", "regress", "outliers"]


@dataclass(frozen=True, kw_only=True)
class ModelType:
    name: str  # on the command line and in files
    title: str  # in the window
    short_title: str  # where it stands beside other types
    task: Task
    parameters: tuple[str, ...]  # from `PARAMETERS`
    # What a slider's two ends do, where the parameter's own wording does not fit.
    slider_ends: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    estimator: str | None = None  # its class in scikit-learn, which the exported script trains
    takes_weights: bool = False  # Class weights apply to it.
    has_hard_margin: bool = False  # C may be infinite.
    finds_margin: bool = False  # The margin's height ρ is part of the solution, as in ν-SVC.
    finds_tube: bool = False  # So is the tube's half-width ε, as in ν-SVR.


class Variables(NamedTuple):
    """A dual problem: maximise targetᵀβ − ½βᵀKβ, with each sign·β from 0 to its bound."""

    owner: Ints  # the point that each variable belongs to; regression has two a point
    sign: Floats
    target: Floats
    bound: Floats
    split: int  # the size of the first group
    totals: tuple[float, ...]  # Σβ in each group


@dataclass(frozen=True, kw_only=True)
class SvmType(ModelType):
    """A support vector machine: it has a kernel, and our solvers find its α."""

    set_up: Callable[..., Variables]  # takes y, the points' weights, and the parameters by name
    objective: str  # of the dual, in LaTeX
    constraints: str
    primal: Primal | None = None  # Without it, the worked solution starts at the dual.
    hard_primal: Primal | None = None  # the same with a hard margin


class Learned(NamedTuple):
    # f for a negative and a positive class. Regression and outliers ask for 0 and 1.
    function_for: Callable[[int, int], DecisionFunction]
    converged: bool = True
    steps: int = 0
    shortfall: str = ""  # why it is no optimum, although the method ran to its end


@dataclass(frozen=True, kw_only=True)
class LearnerType(ModelType):
    """Any other model. It has no kernel and no α, and trains itself."""

    # It takes x, y, the points' weights, and the parameters by name. y holds each point's class,
    # numbered from 0, or the target in regression.
    learn: Callable[..., Learned]
    # What `estimator` needs, beside the parameters, to give the same model.
    estimator_keywords: Mapping[str, object] = field(default_factory=dict)
