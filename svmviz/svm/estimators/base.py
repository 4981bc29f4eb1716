"""What the scikit-learn estimators share: checking input, training, and the fitted attributes."""

import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import ThreadpoolController

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError, NotSeparableError
from svmviz.svm.kernels.space import WIDE
from svmviz.svm.model import Model
from svmviz.svm.settings import Settings
from svmviz.svm.train import Progress, train, warm_starts_of
from svmviz.svm.voting import class_scores

Watcher: TypeAlias = Callable[[Progress], object] | None


_libraries = cache(ThreadpoolController)


def _own_threads(x: Floats) -> AbstractContextManager[object]:
    """We share wide data's matrix products between the cores ourselves. BLAS would contend."""
    return _libraries().limit(limits=1, user_api="blas") if x.shape[1] >= WIDE else nullcontext()


def dense_of(x: Any) -> Floats:
    dense: Floats = x.toarray() if sparse.issparse(x) else x
    return dense


def _clean(x: Any, *y: Any) -> bool:
    """Whether there is nothing to convert or refuse. Finding that out can be half a small fit."""
    return (
        all(type(a) is np.ndarray and a.dtype.kind in "biuf" and a.size for a in (x, *y))
        and (x.ndim, x.dtype) == (2, np.float64)
        and all(a.shape == x.shape[:1] for a in y)
        and all(np.isfinite(a).all() for a in (x, *y))
    )


def _weights(sample_weight: ArrayLike | None, count: int) -> Floats:
    if sample_weight is None:
        return np.ones(count)
    if np.isscalar(sample_weight):
        sample_weight = np.full(count, sample_weight)
    weights: Floats = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
    )
    if weights.shape != (count,):
        raise InputError(f"sample_weight has shape {weights.shape}, but X has {count} rows.")
    if weights.min() < 0 or not weights.any():
        raise InputError(
            "Sample weights cannot be negative, and at least one weight must be non-zero."
        )
    if weights.max() > 1e30 or weights[weights > 0].min() < 1e-30:
        raise InputError("A sample weight must be 0, or from 1e-30 to 1e30.")
    return weights


class BaseSVM(BaseEstimator):  # type: ignore[misc]
    _type: ClassVar[str]

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Store the constructor's arguments untouched, as scikit-learn requires."""
        self.__dict__.update((name, value) for name, value in arguments.items() if name != "self")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _uses_gamma(self) -> bool:
        return "gamma" in Settings(kernel=self.kernel, formula=self.formula).parameters

    def _settings(self, x: Floats) -> Settings:
        if max(x.max(), -x.min()) > 1e100:
            raise InputError("X holds values beyond 1e100, whose squares overflow. Scale it.")
        gamma = self.gamma
        if gamma == "scale":
            variance = x.var() if self._uses_gamma() else 0.0
            gamma = 1 / (x.shape[1] * variance) if variance else 1.0
        elif gamma == "auto":
            gamma = 1 / x.shape[1]
        elif isinstance(gamma, str):
            raise InputError(f"gamma must be 'scale', 'auto' or a number, not {gamma!r}.")
        names = ("kernel", "formula", "C", "nu", "epsilon", "degree", "coef0", "solver", "tol")
        given = {name: vars(self)[name] for name in names if name in vars(self)}
        limit = None if self.max_iter == -1 else self.max_iter
        return Settings(type=self._type, gamma=gamma, max_iter=limit, **given)

    def _train(
        self, x: Floats, y: Floats | Ints, weights: Floats, progress: Watcher
    ) -> tuple[Model, Ints]:
        """Fit the rows whose weight is not 0, and return the model with those rows."""
        settings = self._settings(x)
        used = weights.nonzero()[0]
        data = (x, y, weights) if len(used) == len(x) else (x[used], y[used], weights[used])
        warm: dict[str, Any] = (
            {"ids": used, "warm_starts": getattr(self, "_warm_starts", None)}
            if self.warm_start
            else {}
        )
        with _own_threads(x):
            model = train(settings, *data, watch=progress, **warm)
        verdict = model.verdict
        if verdict.status == "not-separable":
            raise NotSeparableError(verdict.message)
        if not verdict.converged or any(each.verdict.certificate.flat for each in model.machines):
            warnings.warn(verdict.message, ConvergenceWarning, stacklevel=3)

        self._warm_starts = warm_starts_of(model, used) if self.warm_start else None
        self._functions = [machine.function for machine in model.machines]
        self._gamma = settings.gamma
        self.shape_fit_ = x.shape
        self.status_ = verdict.status
        self.fit_status_ = int(not verdict.converged)
        self.n_iter_: Any = np.array([machine.steps for machine in model.machines])
        objectives = np.array([machine.dual_objective for machine in model.machines])
        gaps = np.array([machine.verdict.certificate.gap for machine in model.machines])
        self.dual_objective_ = objectives if len(gaps) > 1 else float(objectives[0])
        self.duality_gap_ = gaps if len(gaps) > 1 else float(gaps[0])
        self.intercept_ = self._facing * np.array([f.intercept for f in self._functions])
        return model, used

    def _fit_single(
        self, x: Floats, y: Floats, sample_weight: ArrayLike | None, progress: Watcher
    ) -> Model:
        model, used = self._train(x, y, _weights(sample_weight, len(x)), progress)
        self.support_ = used[model.support].astype(np.int32)
        self.support_vectors_ = x[self.support_]
        self.n_support_ = np.array([len(self.support_)], np.int32)
        self.dual_coef_ = model.machines[0].coefficients[None, model.support]
        self.n_iter_ = int(self.n_iter_[0])
        return model

    @property
    def _facing(self) -> float:
        """In scikit-learn the last of two classes is positive, but of more, each pair's first."""
        return 1.0 if len(self._functions) == 1 else -1.0

    @property
    def coef_(self) -> Floats:
        check_is_fitted(self, "_functions")
        if not self._functions[0].space.kernel.linear:
            raise AttributeError("coef_ is only available when using a linear kernel")
        return self._facing * np.array([function.w for function in self._functions])

    def _values(self, X: ArrayLike) -> list[Floats]:
        check_is_fitted(self, "_functions")
        x = dense_of(self._checked(X, reset=False))
        with _own_threads(x):
            return [function(x) for function in self._functions]

    def _read(self, X: ArrayLike, *y: ArrayLike, **options: bool) -> Any:
        """The training data. The old model goes first, so that a failed fit leaves none behind."""
        self.__dict__.pop("_functions", None)
        return self._checked(X, *y, **options)

    def _checked(self, *data: ArrayLike, **options: bool) -> Any:
        reading = {"dtype": np.float64, "accept_sparse": "csr", **options}
        return validate_data(self, *data, skip_check_array=_clean(*data), **reading)


class BaseRegressor(RegressorMixin, BaseSVM):  # type: ignore[misc]
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        progress: Watcher = None,
    ) -> Self:
        """Fit. `progress` is called every few milliseconds, and stops the fit by returning True."""
        x, targets = self._read(X, y, y_numeric=True)
        self._fit_single(dense_of(x), targets.astype(np.float64), sample_weight, progress)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._values(X)[0]


class BaseClassifier(ClassifierMixin, BaseSVM):  # type: ignore[misc]
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        progress: Watcher = None,
    ) -> Self:
        """Fit. `progress` is called every few milliseconds, and stops the fit by returning True."""
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise InputError(
                "decision_function_shape must be 'ovr' or 'ovo', "
                f"not {self.decision_function_shape!r}."
            )
        x, given = self._read(X, y)
        x = dense_of(x)
        if given.dtype.kind not in "biuU":
            check_classification_targets(given)
        classes, labels = np.unique(given, return_inverse=True)
        class_weight = np.ones(len(classes))
        if self.class_weight is not None:
            class_weight = compute_class_weight(self.class_weight, classes=classes, y=given)
        weights = _weights(sample_weight, len(x))
        if self.class_weight is not None:
            weights = _weights(weights * class_weight[labels], len(x))
        present = np.bincount(labels, weights).nonzero()[0]
        if len(present) < 2:
            raise InputError("A classifier needs two classes with weight above 0; got 1 class.")
        # A class whose weights are all 0 is as if its rows were not there.
        labels = np.minimum(present.searchsorted(labels), len(present) - 1)
        model, used = self._train(x, labels, weights, progress)
        self.classes_, self.class_weight_ = classes[present], class_weight[present]
        self._lay_out(model, x, labels, used)
        return self

    def _lay_out(self, model: Model, x: Floats, labels: Ints, used: Ints) -> None:
        """Support vectors by class, and LIBSVM's table of their coefficients."""
        support = used[model.support]
        support = support[np.argsort(labels[support], kind="stable")]
        self.support_, self.support_vectors_ = support.astype(np.int32), x[support]
        self.n_support_ = np.bincount(labels[support], minlength=len(self.classes_)).astype(
            np.int32
        )
        column = np.zeros(len(x), np.int64)
        column[support] = np.arange(len(support))
        self.dual_coef_ = np.zeros((len(self.classes_) - 1, len(support)))
        for machine in model.machines:
            (first, second), among = machine.pair, machine.coefficients.nonzero()[0]
            points = used[machine.rows[among]]
            row = np.where(labels[points] == first, second - 1, first)
            self.dual_coef_[row, column[points]] = self._facing * machine.coefficients[among]

    def _scores(self, values: list[Floats]) -> Floats:
        return class_scores(np.array(values), len(self.classes_)).T

    def decision_function(self, X: ArrayLike) -> Floats:
        values = self._values(X)
        if len(values) == 1:
            return values[0]
        return (
            -np.array(values).T if self.decision_function_shape == "ovo" else self._scores(values)
        )

    def predict(self, X: ArrayLike) -> Any:
        winners = self._scores(self._values(X)).argmax(axis=1)
        return self.classes_[winners]
