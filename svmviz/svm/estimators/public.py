"""scikit-learn estimators on our solver, with the names, defaults and signs of `sklearn.svm`.

`shrinking`, `cache_size`, `verbose` and `break_ties` are accepted so that existing code runs,
and have no effect. `tol=None` solves until the duality gap certifies the optimum.
"""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin

from svmviz.arrays import Floats, Ints
from svmviz.svm.estimators.base import BaseRegressor, BaseSVM, Watcher
from svmviz.svm.estimators.classifier import BaseClassifier
from svmviz.svm.estimators.data import KernelFunction
from svmviz.svm.kernels.base import DEFAULT_FORMULA
from svmviz.svm.shared_sums import count_of


class SVC(BaseClassifier):
    """Classification with cost C for each unit of slack. `C=float("inf")` is the hard margin."""

    _type = "c-svc"

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float | None = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        probability: bool = False,
        class_weight: Mapping[Any, float] | str | None = None,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: object = None,
        solver: str = "auto",
        warm_start: bool = False,
        formula: str = DEFAULT_FORMULA,
    ) -> None:
        self._keep(locals())


class NuSVC(BaseClassifier):
    """Classification with at most a share ν of margin errors, and at least ν of support vectors."""

    _type = "nu-svc"

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float | None = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        probability: bool = False,
        class_weight: Mapping[Any, float] | str | None = None,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: object = None,
        solver: str = "auto",
        warm_start: bool = False,
        formula: str = DEFAULT_FORMULA,
    ) -> None:
        self._keep(locals())


class SVR(BaseRegressor):
    """Regression in which errors up to ε are free."""

    _type = "svr"

    def __init__(
        self,
        *,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float | None = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        solver: str = "auto",
        warm_start: bool = False,
        formula: str = DEFAULT_FORMULA,
    ) -> None:
        self._keep(locals())


class NuSVR(BaseRegressor):
    """Regression that finds the ε which leaves at most a share ν of the points outside the tube."""

    _type = "nu-svr"

    def __init__(
        self,
        *,
        nu: float = 0.5,
        C: float = 1.0,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float | None = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        solver: str = "auto",
        warm_start: bool = False,
        formula: str = DEFAULT_FORMULA,
    ) -> None:
        self._keep(locals())


class OneClassSVM(OutlierMixin, BaseSVM):  # type: ignore[misc]
    """A boundary that leaves at most a share ν of the points outside."""

    _type = "one-class"

    def __init__(
        self,
        *,
        nu: float = 0.5,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        tol: float | None = 1e-3,
        shrinking: bool = True,
        cache_size: float = 200,
        verbose: bool = False,
        max_iter: int = -1,
        solver: str = "auto",
        warm_start: bool = False,
        formula: str = DEFAULT_FORMULA,
    ) -> None:
        self._keep(locals())

    def fit(
        self,
        X: ArrayLike,
        y: object = None,
        sample_weight: ArrayLike | None = None,
        progress: Watcher = None,
    ) -> Self:
        """Fit. `progress` is called every few milliseconds, and stops the fit by returning True."""
        x = self._read(X)
        model = self._fit_single(x, np.zeros(count_of(x)), sample_weight, progress)
        self.offset_ = -self.intercept_
        self._precision = model.machines[0].precision
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Negative outside. A point on the boundary gets 0, so that rounding makes no outlier."""
        values = self._values(X)
        return np.where((values < 0) & (values >= -self._precision), 0.0, values)

    def score_samples(self, X: ArrayLike) -> Floats:
        scores: Floats = self.decision_function(X) + self.offset_
        return scores

    def predict(self, X: ArrayLike) -> Ints:
        return np.where(self.decision_function(X) >= 0, 1, -1)
