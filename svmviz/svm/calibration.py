"""From f to probabilities: a sigmoid for each machine, and from those one for each class."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svmviz.arrays import Bools, Floats, Ints
from svmviz.svm import interrupts
from svmviz.svm.model import Model
from svmviz.svm.multiclass import REST, Pair, Scheme
from svmviz.svm.predictor import Predictor

FOLDS = 5
# A sigmoid has only two numbers. Once each class has this many held-out rows, another fold would
# cost a whole fit and hardly change them.
_ENOUGH_OF_A_CLASS = 2_000
_COUPLED_AT_ONCE = 200_000  # numbers in the matrices of the rows that are coupled together
_MOST_NEWTON_STEPS = 100  # About ten are usual.
_SOLVED = 1e-14  # A step that promises less than this share of the loss is lost in rounding.
_LEAST_CHANCE = 1e-7  # A pair that is quite certain could make the coupling's equations singular.


@dataclass(frozen=True)
class Sigmoid:
    """The probability of a pair's positive class: 1 / (1 + exp(−(slope · f + offset)))."""

    slope: float
    offset: float

    def __call__(self, values: Floats) -> Floats:
        return _logistic(self.slope * values + self.offset)


def _logistic(values: Floats) -> Floats:
    """1 / (1 + exp(−values)), in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def _logistic_regression(values: Floats, targets: Floats, offset: float) -> tuple[float, float]:
    """The slope and the offset with the least log loss, by Newton's method from a flat curve.

    A hundred classes need 5,000 of these, and a general solver would spend its time on setting up.
    """
    inputs = np.array([values, np.ones(len(values))])

    def loss(line: Floats) -> float:
        heights = line @ inputs
        return float(np.logaddexp(0.0, heights).sum() - targets @ heights)

    line = np.array([0.0, offset])
    for _ in range(_MOST_NEWTON_STEPS):
        chances = _logistic(line @ inputs)
        gradient = inputs @ (chances - targets)
        hessian = (inputs * chances * (1 - chances)) @ inputs.T
        step = np.linalg.lstsq(hessian, gradient, rcond=None)[0]
        before = loss(line)
        if gradient @ step <= _SOLVED * before:
            break
        while loss(line - step) > before:  # Far from the best line, a whole step may overshoot.
            step /= 2
        line -= step
    return float(line[0]), float(line[1])


def fit_sigmoid(values: Floats, is_positive: Bools) -> Sigmoid:
    """Platt's method: a logistic regression on f, with targets a little short of 0 and 1."""
    positives = np.count_nonzero(is_positive)
    negatives = len(values) - positives
    targets = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    share = float(targets.mean())
    flat = Sigmoid(0.0, float(np.log(share / (1 - share))))
    mean, spread = float(values.mean()), float(values.std())
    if spread == 0:
        return flat
    slope, offset = _logistic_regression((values - mean) / spread, targets, flat.offset)
    if slope <= 0:  # f tells nothing about new rows. A falling curve would only follow noise.
        return flat
    return Sigmoid(slope / spread, offset - slope * mean / spread)


class HeldOut:
    """The f that rows got from models which had not seen them, gathered fold by fold."""

    def __init__(self, pairs: Sequence[Pair], classes: Ints) -> None:
        negatives, self._positives = np.array(pairs).T
        # Only a class's own machines are kept, which with many classes is a small part of all.
        self._machines_of = {
            each: np.flatnonzero(np.isin(negatives, (each, REST)) | (self._positives == each))
            for each in classes.tolist()
        }
        self._values: dict[int, list[Floats]] = {each: [] for each in self._machines_of}

    def add(self, values: Floats, classes: Ints) -> None:
        """`values` has a row for each machine, and a column for each of `classes`."""
        for each, machines in self._machines_of.items():
            self._values[each].append(values[np.ix_(machines, classes == each)])

    @property
    def enough(self) -> bool:
        counts = [sum(part.shape[1] for part in parts) for parts in self._values.values()]
        return bool(min(counts) >= _ENOUGH_OF_A_CLASS)

    def sigmoids(self) -> tuple[Sigmoid, ...]:
        negative: list[list[Floats]] = [[] for _ in self._positives]
        positive: list[list[Floats]] = [[] for _ in self._positives]
        for each, machines in self._machines_of.items():
            for machine, f in zip(machines, np.hstack(self._values[each]), strict=True):
                side = positive if self._positives[machine] == each else negative
                side[machine].append(f)
        sigmoids = []
        for negatives, positives in zip(negative, positive, strict=True):
            interrupts.check()
            values = np.concatenate(positives + negatives)
            sigmoids.append(fit_sigmoid(values, np.arange(len(values)) < len(positives[0])))
        return tuple(sigmoids)


def coupled(chances: Floats, count: int) -> Floats:
    """One probability for each class, from those of the pairs (0, 1), (0, 2), … (1, 2), …

    This is the second method of Wu, Lin and Weng (2004), which LIBSVM uses too. With r[i, j] the
    chance of i against j, it finds the p that adds up to 1 and makes each r[j, i]·p[i] as nearly
    equal to r[i, j]·p[j] as it can. That is a small linear system for each row.
    """
    system = np.zeros((chances.shape[1], count + 1, count + 1))
    i, j = np.triu_indices(count, 1)
    against = np.zeros((len(system), count, count))  # r
    against[:, j, i] = chances.T.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
    against[:, i, j] = 1 - against[:, j, i]
    system[:, :count, :count] = -against * against.transpose(0, 2, 1)
    system[:, range(count), range(count)] = (against**2).sum(axis=1)
    system[:, count, :count] = system[:, :count, count] = 1.0
    right_side = np.zeros((len(system), count + 1, 1))
    right_side[:, count] = 1.0
    return np.asarray(np.linalg.solve(system, right_side)[:, :count, 0].clip(0.0, 1.0))


def table_of_sigmoids(sigmoids: Sequence[Sigmoid]) -> Floats:
    """A row for each, with its slope and its offset."""
    return np.array([(each.slope, each.offset) for each in sigmoids])


def probabilities(sigmoids: Floats, values: Floats, scheme: Scheme, classes: int) -> Floats:
    """A column for each class, from the sigmoids and f, each with a row for each machine."""
    chances = _logistic(sigmoids[:, :1] * values + sigmoids[:, 1:])
    if len(chances) == 1:
        return np.column_stack([1 - chances[0], chances[0]])
    if scheme.one_f_for_each_class:  # They need only be made to add up to 1.
        chances = np.maximum(chances, _LEAST_CHANCE)
        return np.asarray((chances / chances.sum(axis=0)).T)
    result = np.empty((values.shape[1], classes))
    at_once = max(1, _COUPLED_AT_ONCE // classes**2)
    for start in range(0, len(result), at_once):
        interrupts.check()
        rows = slice(start, start + at_once)
        result[rows] = coupled(chances[:, rows], classes)
    return result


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
        return self.from_values(self.model.values(x))

    def from_values(self, values: Floats) -> Floats:
        """The same from f, which has a row for each predictor."""
        table = table_of_sigmoids(self.sigmoids)
        return probabilities(table, values, self.model.scheme, len(self.classes))
