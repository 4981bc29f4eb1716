"""What the scikit-learn estimators share: checking input, training, and the fitted attributes."""

import math
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError, NotSeparableError
from svmviz.svm.coefficients import Coefficients
from svmviz.svm.dual.verdict import Verdict
from svmviz.svm.estimators.data import KernelValues, TrainingData, coordinates
from svmviz.svm.estimators.hard_tube import train_without_slack
from svmviz.svm.estimators.sparse_rows import weighted_sums
from svmviz.svm.kernels.space import WIDE
from svmviz.svm.model import Model
from svmviz.svm.numerics.blas import one_blas_thread
from svmviz.svm.pairs.machines import PairMachines
from svmviz.svm.settings import Settings
from svmviz.svm.shared_sums import FeatureSums, KernelSums, Rows, SharedSums, count_of
from svmviz.svm.train import Progress, train, warm_starts_of

Watcher: TypeAlias = Callable[[Progress], object] | None

_MANY_ROWS = 512  # Fewer are predicted on the caller's thread, and BLAS may then use all cores.
_SMALLEST_WEIGHT, _LARGEST_WEIGHT = 1e-30, 1e30  # They multiply C, which must stay in range.
_LARGEST_VALUE = 1e100


def _own_threads(wanted: bool) -> AbstractContextManager[object]:
    """Limiting BLAS takes as long as a small prediction, so it is done only where it matters."""
    return one_blas_thread() if wanted else nullcontext()


def _variance(x: Rows) -> float:
    """Of all the values together, including a sparse matrix's zeros."""
    if not sparse.issparse(x):
        return float(x.var())
    size = x.shape[0] * x.shape[1]
    mean = x.data.sum() / size
    return float((((x.data - mean) ** 2).sum() + (size - x.nnz) * mean**2) / size)


def _without_duplicates(x: Rows) -> Rows:
    """SciPy lets a sparse matrix list one place twice, and means the sum."""
    if sparse.issparse(x) and not x.has_canonical_format:
        x = x.copy()
        x.sum_duplicates()
    return x


def _has_flat_machine(model: Model) -> bool:
    """Whether some f is a constant. A batch of pairs is asked without building all its machines."""
    verdicts: list[Verdict]
    if isinstance(model.predictors, PairMachines):
        verdicts = model.predictors.worst_verdicts()
    else:
        verdicts = [machine.verdict for machine in model.machines]
    return any(verdict.certificate.flat for verdict in verdicts)


def _clean(x: Any, *y: Any) -> bool:
    """Whether there is nothing to convert or refuse. Finding that out can be half a small fit."""
    return (
        all(type(a) is np.ndarray and a.dtype.kind in "biuf" and a.size for a in (x, *y))
        and (x.ndim, x.dtype) == (2, np.float64)
        and all(a.shape == x.shape[:1] for a in y)
        and all(np.isfinite(a).all() for a in (x, *y))
    )


def checked_weights(sample_weight: ArrayLike | None, count: int) -> Floats:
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
    if weights.max() > _LARGEST_WEIGHT or weights[weights > 0].min() < _SMALLEST_WEIGHT:
        raise InputError("A sample weight must be 0, or from 1e-30 to 1e30.")
    return weights


class BaseSVM(BaseEstimator):  # type: ignore[misc]
    _type: ClassVar[str]

    def _keep(self, arguments: dict[str, Any]) -> None:
        """Store the constructor's arguments untouched, as scikit-learn requires."""
        self.__dict__.update((name, value) for name, value in arguments.items() if name != "self")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return "_sums" in vars(self)

    def _gamma_for(self, x: Rows) -> Any:
        if not isinstance(self.gamma, str):
            return self.gamma
        if self.gamma == "auto":
            return 1 / x.shape[1]
        if self.gamma != "scale":
            raise InputError(f"gamma must be 'scale', 'auto' or a number, not {self.gamma!r}.")
        uses_gamma = "gamma" in Settings(kernel=self.kernel, formula=self.formula).parameters
        variance = _variance(x) if uses_gamma else 0.0
        return 1 / (x.shape[1] * variance) if variance else 1.0

    def _settings(self, **of_kernel: Any) -> Settings:
        names = ("formula", "C", "nu", "epsilon", "degree", "coef0", "solver", "tol")
        given = {name: vars(self)[name] for name in names if name in vars(self)}
        limit = None if self.max_iter == -1 else self.max_iter
        return Settings(type=self._type, max_iter=limit, **given, **of_kernel)

    def _training_data(self, x: Rows) -> TrainingData:
        if callable(self.kernel):
            return KernelValues(x, self._settings(), self.kernel)
        if self.kernel == "precomputed":
            return KernelValues(x, self._settings(), None)
        values = x.data if sparse.issparse(x) else x
        if max(values.max(initial=0.0), -values.min(initial=0.0)) > _LARGEST_VALUE:
            raise InputError("X holds values beyond 1e100, whose squares overflow. Scale it.")
        return coordinates(x, self._settings(kernel=self.kernel, gamma=self._gamma_for(x)))

    def _train(
        self,
        data: TrainingData,
        y: Floats | Ints,
        weights: Floats,
        progress: Watcher,
        warm: bool = False,
    ) -> tuple[Model, Ints]:
        """Fit the rows whose weight is not 0, and return the model with those rows."""
        settings, x, used = data.settings, data.points, weights.nonzero()[0]
        if len(used) < len(x):
            x, y, weights = x[used], y[used], weights[used]
        ids, starts = (used, getattr(self, "_warm_starts", None)) if warm else (None, None)
        with _own_threads(x.shape[1] >= WIDE or sparse.issparse(data.x)):
            if settings.type == "svr" and math.isinf(settings.C):
                model = train_without_slack(settings, x, y, progress)
            else:
                model = train(settings, x, y, weights, ids=ids, warm_starts=starts, watch=progress)
        if model.verdict.status == "not-separable":
            raise NotSeparableError(model.verdict.message)
        return model, used

    def _report(self, model: Model, used: Ints, x: Rows) -> None:
        """Set the attributes that say how the fit went, and warn if it went badly."""
        verdict, summary = model.verdict, model.summary
        if not verdict.converged or _has_flat_machine(model):
            depth = 3 if model.settings.classifies else 4  # to the line that called `fit`
            warnings.warn(verdict.message, ConvergenceWarning, stacklevel=depth)
        self._warm_starts = warm_starts_of(model, used) if self.warm_start else None
        self._gamma = model.settings.gamma
        self.shape_fit_ = getattr(x, "shape", (count_of(x),))
        self.status_ = verdict.status
        self.fit_status_ = int(not verdict.converged)
        self.n_iter_: Any = summary.steps
        objectives, gaps = summary.dual_objectives, summary.gaps
        self.dual_objective_ = objectives if len(gaps) > 1 else float(objectives[0])
        self.duality_gap_ = gaps if len(gaps) > 1 else float(gaps[0])

    def _keep_solution(
        self, data: TrainingData, model: Model, support: Ints, coefficients: Coefficients
    ) -> None:
        """Keep what predicting needs, and nothing of the solvers or of the other rows."""
        vectors, table = data.support_vectors(support), coefficients.table
        self.support_, self.support_vectors_ = support.astype(np.int32), vectors
        self.dual_coef_ = type(vectors)(table) if sparse.issparse(vectors) else table
        self.intercept_ = coefficients.sign * model.summary.intercepts
        if coefficients.machines == 1 and _has_flat_machine(model):
            # Its terms cancel, and would leave only rounding.
            coefficients = Coefficients(np.zeros_like(table))
        self._facing, self._linear = coefficients.sign, self.kernel == "linear"
        self._sums: SharedSums = data.sums(model, coefficients, support, vectors)

    def _fit_single(
        self, x: Rows, y: Floats, sample_weight: ArrayLike | None, progress: Watcher
    ) -> Model:
        weights, data = checked_weights(sample_weight, len(y)), self._training_data(x)
        model, used = self._train(data, y, weights, progress, self.warm_start)
        self._report(model, used, x)
        self.n_support_ = np.array([len(model.support)], np.int32)
        self.n_iter_ = int(self.n_iter_[0])
        coefficients = Coefficients(model.summary.coefficients[:, model.support])
        self._keep_solution(data, model, used[model.support], coefficients)
        return model

    @property
    def coef_(self) -> Any:
        """A row for each machine's w. It is sparse if the training data was."""
        check_is_fitted(self)
        if not self._linear:
            raise AttributeError("coef_ is only available when using a linear kernel")
        sums, vectors = self._sums, self.support_vectors_
        if isinstance(sums, FeatureSums):
            normals = sums.normals
        else:
            assert isinstance(sums, KernelSums)
            weights, support = sums.coefficients.as_sparse(), sums.support
            is_sparse = sparse.issparse(support)
            normals = weighted_sums(weights, support) if is_sparse else weights @ support
        normals = self._facing * normals
        if sparse.issparse(vectors):
            normals = type(vectors)(normals)
            normals.sum_duplicates()
        # It is worked out anew each time, so a change to it would be lost without a word.
        values: Any = normals.data if sparse.issparse(normals) else normals
        values.flags.writeable = False
        return normals

    def _answers(self, X: ArrayLike, answer: Callable[[Floats], Any]) -> Any:
        """Join answer(f) for a few rows at a time. f has a row for each machine."""
        if not self.__sklearn_is_fitted__():  # The full check takes as long as a small prediction.
            check_is_fitted(self)
        x = X if callable(self.kernel) else _without_duplicates(self._checked(X, reset=False))
        if not count_of(x):
            raise InputError("X has no rows.")
        parts: dict[int, Any] = {}
        with _own_threads(count_of(x) >= _MANY_ROWS):
            self._sums.each_tile(x, lambda rows, f: parts.update({rows.start: answer(f)}))
        return np.concatenate([parts[start] for start in sorted(parts)])

    def _values(self, X: ArrayLike) -> Floats:
        """f of the only machine."""
        values: Floats = self._answers(X, lambda f: f[0])
        return values

    def _read(self, X: ArrayLike, *y: ArrayLike, **options: bool) -> Any:
        """The training data. The old model goes first, so that a failed fit leaves none behind."""
        self.__dict__.pop("_sums", None)
        if callable(self.kernel):
            return self._read_for_function(X, *y)
        if not y:
            return _without_duplicates(self._checked(X))
        x, targets = self._checked(X, *y, **options)
        return _without_duplicates(x), targets

    def _read_for_function(self, X: Any, *y: ArrayLike) -> Any:
        """The user's kernel may take anything, such as a list of texts, so X stays as it is."""
        validate_data(self, X, skip_check_array=True)
        x = X.tocsr() if sparse.issparse(X) else X
        if not y:
            return x
        targets = check_array(y[0], ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(x, targets)
        return x, column_or_1d(targets, warn=True)

    def _checked(self, *data: ArrayLike, **options: bool) -> Any:
        if self.kernel == "precomputed" and sparse.issparse(data[0]):
            raise TypeError("Sparse precomputed kernels are not supported. Use toarray().")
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
        self._fit_single(x, targets.astype(np.float64), sample_weight, progress)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._values(X)
