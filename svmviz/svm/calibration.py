"""From f to probabilities: a sigmoid for each machine, and from those one for each class."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from svmviz.arrays import Bools, Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.model import Model
from svmviz.svm.predictor import Predictor

_ROWS_AT_ONCE = 5_000  # Coupling holds a small matrix for each of them.
_LEAST_CHANCE = 1e-7  # A pair that is quite certain could make the coupling's equations singular.


@dataclass(frozen=True)
class Sigmoid:
    """The probability of a pair's positive class: 1 / (1 + exp(−(slope · f + offset)))."""

    slope: float
    offset: float

    def __call__(self, values: Floats) -> Floats:
        # This form of the same function cannot overflow.
        return 0.5 + 0.5 * np.tanh(0.5 * (self.slope * values + self.offset))


def fit_sigmoid(values: Floats, is_positive: Bools) -> Sigmoid:
    """Platt's method: a logistic regression on f, with targets a little short of 0 and 1."""
    from sklearn.linear_model import LogisticRegression  # A second to import.

    positives = np.count_nonzero(is_positive)
    negatives = len(values) - positives
    targets = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    share = float(targets.mean())
    flat = Sigmoid(0.0, float(np.log(share / (1 - share))))
    mean, spread = float(values.mean()), float(values.std())
    if spread == 0:
        return flat
    # A target of 0.9 is the row once as a positive with weight 0.9, and once as a negative.
    twice = np.tile((values - mean) / spread, 2)[:, None]
    labels = np.repeat([1, 0], len(values))
    weights = np.concatenate([targets, 1 - targets])
    regression = LogisticRegression(C=1e12, tol=1e-8, max_iter=1000).fit(twice, labels, weights)
    slope = float(regression.coef_[0, 0]) / spread
    if slope <= 0:  # f tells nothing about new rows. A falling curve would only follow noise.
        return flat
    return Sigmoid(slope, float(regression.intercept_[0]) - slope * mean)


def coupled(chances: Floats, count: int) -> Floats:
    """One probability for each class, from those of the pairs (0, 1), (0, 2), … (1, 2), …

    This is the second method of Wu, Lin and Weng (2004), which LIBSVM uses too. With r[i, j] the
    chance of i against j, it finds the p that adds up to 1 and makes each r[j, i]·p[i] as nearly
    equal to r[i, j]·p[j] as it can. That is a small linear system for each row.
    """
    system = np.zeros((chances.shape[1], count + 1, count + 1))
    for (i, j), chance in zip(combinations(range(count), 2), chances, strict=True):
        of_j = chance.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
        of_i = 1 - of_j
        system[:, i, i] += of_j**2
        system[:, j, j] += of_i**2
        system[:, i, j] = system[:, j, i] = -of_i * of_j
    system[:, count, :count] = system[:, :count, count] = 1.0
    right_side = np.zeros((len(system), count + 1, 1))
    right_side[:, count] = 1.0
    return np.asarray(np.linalg.solve(system, right_side)[:, :count, 0].clip(0.0, 1.0))


@dataclass(frozen=True, eq=False)
class Calibration:
    """A model with a sigmoid for each of its predictors. The threshold plays no part in it."""

    model: Model
    sigmoids: tuple[Sigmoid, ...]

    @property
    def classes(self) -> Ints:
        """For each column of the probabilities, its place in the scene's classes."""
        return self.model.classes

    def sigmoid_of(self, predictor: Predictor) -> Sigmoid:
        return self.sigmoids[self.model.predictors.index(predictor)]

    def probabilities(self, x: Floats) -> Floats:
        """A row for each of those scaled inputs, and a column for each of the model's classes."""
        return self.from_values(np.array([each.function(x) for each in self.model.predictors]))

    def from_values(self, values: Floats) -> Floats:
        """The same from f, which has a row for each predictor."""
        chances = np.array([sigmoid(f) for sigmoid, f in zip(self.sigmoids, values, strict=True)])
        if len(chances) == 1:
            return np.column_stack([1 - chances[0], chances[0]])
        if self.model.scheme.one_f_for_each_class:  # They need only be made to add up to 1.
            chances = np.maximum(chances, _LEAST_CHANCE)
            return np.asarray((chances / chances.sum(axis=0)).T)
        result = np.empty((values.shape[1], len(self.classes)))
        for start in range(0, len(result), _ROWS_AT_ONCE):
            interrupts.check()
            rows = slice(start, start + _ROWS_AT_ONCE)
            result[rows] = coupled(chances[:, rows], len(self.classes))
        return result
