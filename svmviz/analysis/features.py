"""How much each feature matters to a model, and which pairs of columns separate the classes best.

Both are worked out from a sample of the training rows.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from svmviz.analysis.fit import Fit
from svmviz.arrays import Floats, Ints
from svmviz.scene.inputs.components import spreads
from svmviz.scene.scene import Scene
from svmviz.svm import interrupts

_MOST_ROWS, _FEWEST_ROWS = 600, 40  # Fewer rows would give an order that is mostly chance.
_AFFORDABLE = 4e9  # multiplications, which take about a second
_MOST_SHUFFLED = 1000  # features, as each also has a fixed cost
_MOST_PAIRED = 20  # columns, which make 190 pairs
_NEIGHBOURS = 5
_PAIRS_OFFERED = 6

SHUFFLING = "how far f moves when it is shuffled"
TREND = "how closely f follows it"


@dataclass(frozen=True)
class Importance:
    by_column: dict[int, float]
    method: str


@dataclass(frozen=True)
class Pair:
    columns: tuple[int, int]
    score: float  # the share of rows whose nearest neighbours vote for their own class


def _sample(scene: Scene, count: int) -> Ints:
    """In random order."""
    return np.random.default_rng(0).permutation(scene.training_rows)[:count]


def _values(fit: Fit, x: Floats) -> Floats:
    """f, with a row for each predictor that is shown."""
    return np.array([predictor.function(x) for predictor in fit.shown])


def _by_shuffling(fit: Fit, rows: Ints) -> dict[int, float]:
    """The mean change in f when each row takes one feature's value from another row."""
    scene = fit.scene
    features = scene.points.features[rows]
    before = _values(fit, scene.x[rows])
    changes = {}
    for column in scene.input_columns:
        interrupts.check()
        shuffled = features.copy()
        shuffled[:, column] = np.roll(features[:, column], 1)
        after = _values(fit, scene.inputs_of(shuffled))
        changes[column] = float(np.abs(after - before).mean())
    return changes


def _standardized(values: Floats) -> Floats:
    spread = spreads(values)
    centred: Floats = values - values.mean(axis=0)
    return centred / np.where(spread > 0, spread, 1.0)


def _by_trend(fit: Fit, rows: Ints) -> dict[int, float]:
    """The size of each feature's correlation with f."""
    scene = fit.scene
    columns = scene.input_columns
    features = scene.encoding.filled(scene.points.features[rows]).take(columns, axis=1)
    values = _values(fit, scene.x[rows]).T
    correlations = _standardized(features).T @ _standardized(values) / len(rows)
    return dict(zip(columns, np.abs(correlations).mean(axis=1).tolist(), strict=True))


def importance(fit: Fit) -> Importance | None:
    """Shuffling is the better measure. The trend stands in where there are too many features."""
    if not fit.drawable:
        return None
    scene = fit.scene
    terms = sum(len(machine.function.weights) for machine in fit.shown_machines) + len(fit.shown)
    cost_of_a_row = len(scene.input_columns) * terms * scene.x.shape[1]
    count = min(_MOST_ROWS, int(_AFFORDABLE / cost_of_a_row))
    if count < _FEWEST_ROWS or len(scene.input_columns) > _MOST_SHUFFLED:
        return Importance(_by_trend(fit, _sample(scene, _MOST_ROWS)), TREND)
    return Importance(_by_shuffling(fit, _sample(scene, count)), SHUFFLING)


def _between_classes(values: Floats, places: Ints) -> Floats:
    """For each standardized column, the share of its variance that the classes explain."""
    members = [places == place for place in np.unique(places)]
    parts = [rows.mean() * values[rows].mean(axis=0) ** 2 for rows in members]
    return np.asarray(np.sum(parts, axis=0))


def _neighbour_score(xy: Floats, places: Ints) -> float:
    _, nearest = KDTree(xy).query(xy, _NEIGHBOURS + 1)
    # Among equal points a row need not be its own first neighbour.
    others = nearest != np.arange(len(xy))[:, None]
    votes = (np.eye(places.max() + 1)[places[nearest]] * others[:, :, None]).sum(axis=1)
    return float(np.mean(votes.argmax(axis=1) == places))


def best_pairs(scene: Scene, columns: list[int]) -> list[Pair]:
    """Of those columns. Of many, only those that best separate the classes alone are paired."""
    columns = [place for place in columns if not scene.columns[place].has_words]
    rows = _sample(scene, _MOST_ROWS)
    if not scene.settings.classifies or len(rows) <= _NEIGHBOURS or len(columns) < 3:
        return []
    places = scene.places[rows]
    values = scene.points.features[rows].take(columns, axis=1)
    gaps = np.isnan(values)
    means = np.nansum(values, axis=0) / np.maximum((~gaps).sum(axis=0), 1)
    values = _standardized(np.where(gaps, means, values))
    promising = np.argsort(-_between_classes(values, places))[:_MOST_PAIRED]
    pairs = []
    for first, second in combinations(sorted(promising), 2):
        interrupts.check()
        score = _neighbour_score(values[:, [first, second]], places)
        pairs.append(Pair((columns[first], columns[second]), score))
    return sorted(pairs, key=lambda pair: -pair.score)[:_PAIRS_OFFERED]
