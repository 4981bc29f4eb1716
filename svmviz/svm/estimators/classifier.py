"""What `SVC` and `NuSVC` share: labels, class weights, the vote, and probabilities."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from svmviz.arrays import Floats, Ints
from svmviz.errors import InputError
from svmviz.svm.calibration import FOLDS, HeldOut, probabilities, table_of_sigmoids
from svmviz.svm.coefficients import Coefficients
from svmviz.svm.estimators.base import BaseSVM, Watcher, checked_weights
from svmviz.svm.estimators.data import TrainingData
from svmviz.svm.model import Model
from svmviz.svm.multiclass import ONE_VS_ONE
from svmviz.svm.voting import class_scores, elect

_HELD_OUT_VALUES = 8_000_000  # of f, 64 MB, held at once while calibrating


def _solution(model: Model, used: Ints, labels: Ints) -> tuple[Ints, Coefficients]:
    """The support vectors' rows, class by class, and LIBSVM's table of their coefficients."""
    among_used = model.support[labels[used[model.support]].argsort(kind="stable")]
    support = used[among_used]
    table = model.summary.coefficients.T[among_used].T  # in the order that one row reads it
    if len(table) == 1:
        return support, Coefficients(table)
    # In scikit-learn the last of two classes is positive, but of more, each pair's first.
    np.subtract(0.0, table, out=table)
    return support, Coefficients(table, labels[support], sign=-1.0)


class BaseClassifier(ClassifierMixin, BaseSVM):  # type: ignore[misc]
    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        progress: Watcher = None,
    ) -> Self:
        """Fit. `progress` is called every few milliseconds, and stops the fit by returning True."""
        x, given = self._read(X, y)
        self._check_options()
        labels, weights = self._labels_and_weights(given, sample_weight)
        data = self._training_data(x)
        model, used = self._train(data, labels, weights, progress, self.warm_start)
        self._report(model, used, x)
        self._sigmoids = None
        if self._wants_probabilities() and not self._was_stopped(model, progress):
            self._sigmoids = self._calibrate(data, labels, weights, progress)
        support, coefficients = _solution(model, used, labels)
        counts = np.bincount(labels[support], minlength=len(self.classes_))
        self.n_support_ = counts.astype(np.int32)
        self._keep_solution(data, model, support, coefficients)
        return self

    def _check_options(self) -> None:
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise InputError(
                "decision_function_shape must be 'ovr' or 'ovo', "
                f"not {self.decision_function_shape!r}."
            )
        if self.probability not in (True, False, "deprecated"):
            raise InputError(f"probability must be True or False, not {self.probability!r}.")

    def _labels_and_weights(
        self, given: Any, sample_weight: ArrayLike | None
    ) -> tuple[Ints, Floats]:
        """Number the classes from 0, and set `classes_` and `class_weight_`."""
        if given.dtype.kind not in "biuU":
            check_classification_targets(given)
        classes, labels = np.unique(given, return_inverse=True)
        class_weight = np.ones(len(classes))
        weights = checked_weights(sample_weight, len(labels))
        if self.class_weight is not None:
            class_weight = compute_class_weight(self.class_weight, classes=classes, y=given)
            weights = checked_weights(weights * class_weight[labels], len(labels))
        present = np.bincount(labels, weights).nonzero()[0]
        if len(present) < 2:
            raise InputError("A classifier needs two classes with weight above 0; got 1 class.")
        self.classes_, self.class_weight_ = classes[present], class_weight[present]
        # A class whose weights are all 0 is as if its rows were not there.
        return np.minimum(present.searchsorted(labels), len(present) - 1), weights

    def decision_function(self, X: ArrayLike) -> Floats:
        def answer(values: Floats) -> Floats:
            if len(values) == 1:
                return np.asarray(values[0])
            if self.decision_function_shape == "ovo":
                return -values.T
            return class_scores(values, len(self.classes_)).T

        scores: Floats = self._answers(X, answer)
        return scores

    def predict(self, X: ArrayLike) -> Any:
        def winners(values: Floats) -> Ints:
            if len(values) == 1:
                return np.asarray(values[0] > 0, np.int64)
            return elect(values, len(self.classes_))[0]

        places = self._answers(X, winners)
        return self.classes_[places]

    def _wants_probabilities(self) -> bool:
        # "deprecated" is scikit-learn's own default, which arrives with its `get_params()`.
        return bool(self.probability) and self.probability != "deprecated"

    def _offers_probabilities(self) -> bool:
        if not self._wants_probabilities():
            raise AttributeError("predict_proba is not available when probability=False")
        return True

    def _was_stopped(self, model: Model, progress: Watcher) -> bool:
        """Whether `progress` ended that fit, and not a step limit."""
        if progress is None or self.max_iter != -1:
            return False
        return model.verdict.status == "stopped" and not model.verdict.converged

    def _folds(self, labels: Ints, used: Ints) -> list[Ints]:
        """The rows that each fold holds out. Each class is dealt out evenly."""
        shuffled = check_random_state(self.random_state).permutation(used)
        by_class = shuffled[labels[shuffled].argsort(kind="stable")]
        return [by_class[first::FOLDS] for first in range(min(FOLDS, len(used)))]

    def _calibrate(
        self, data: TrainingData, labels: Ints, weights: Floats, progress: Watcher
    ) -> Floats | None:
        """The table of sigmoids, or None if `progress` stopped the work."""
        classes, used = np.arange(len(self.classes_)), weights.nonzero()[0]
        pairs = ONE_VS_ONE.pairs(classes.tolist())
        held_out = HeldOut(pairs, classes)
        has_company = np.bincount(labels[used])[labels] > 1
        for rows in self._folds(labels, used):
            fold_weights = weights.copy()
            fold_weights[rows[has_company[rows]]] = 0.0  # A class's only row has to stay.
            model, trained = self._train(data, labels, fold_weights, progress)
            if self._was_stopped(model, progress):
                return None
            support, coefficients = _solution(model, trained, labels)
            sums = data.sums(model, coefficients, support, data.support_vectors(support))
            at_once = max(1, _HELD_OUT_VALUES // len(pairs))
            for start in range(0, len(rows), at_once):
                part = rows[start : start + at_once]
                held_out.add(sums(data.as_new_rows(part)), labels[part])
            if held_out.enough:
                break
        return table_of_sigmoids(held_out.sigmoids())

    @available_if(_offers_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """A column for each of `classes_`. The likeliest class need not be the predicted one."""
        check_is_fitted(self)
        sigmoids, classes = self._sigmoids, len(self.classes_)
        if sigmoids is None:
            raise NotFittedError(
                "predict_proba is not available when fitted with probability=False, "
                "or after a fit that was stopped."
            )
        chances: Floats = self._answers(
            X, lambda values: probabilities(sigmoids, values, ONE_VS_ONE, classes)
        )
        return chances

    @available_if(_offers_probabilities)  # type: ignore[untyped-decorator]
    def predict_log_proba(self, X: ArrayLike) -> Floats:
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.predict_proba(X)))
