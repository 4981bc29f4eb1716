"""Training on a scene, and what the result says about each of its points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from svmviz.analysis.records import Notice, Role
from svmviz.arrays import Bools, Floats, Ints
from svmviz.errors import InputError
from svmviz.numerals import class_label
from svmviz.scene.scene import Scene
from svmviz.scene.settings.remedies import remedy_for_precision
from svmviz.scene.settings.switches import check_kernel
from svmviz.scene.settings.threshold import threshold_of
from svmviz.svm.calibration import Calibration
from svmviz.svm.dual.machine import Machine
from svmviz.svm.exact.machine import with_exact_solutions
from svmviz.svm.kernels.typed.feature_map import TypedMap
from svmviz.svm.model import Model
from svmviz.svm.multiclass import REST
from svmviz.svm.predictor import Predictor
from svmviz.svm.train import Progress, WarmStarts, train, warm_starts_of

REST_NAME = "the rest"
NO_ALPHA = "This model has no α and no support vectors. Choose an SVM to see them."


def class_weights(scene: Scene, places: Ints) -> Floats:
    """By place in the scene's classes, the factor on C when training on points of `places`."""
    if not scene.balanced:
        return np.array([category.weight for category in scene.classes])
    counts = np.bincount(places, minlength=len(scene.classes))
    return len(places) / (np.count_nonzero(counts) * np.maximum(counts, 1))


def _of_rows(values: Ints, rows: Ints) -> Ints:
    """The values at those rising rows. Usually they are all the rows, which needs no copy."""
    return values if len(rows) == len(values) else values[rows]


def training_data(scene: Scene, rows: Ints) -> tuple[Floats, Floats | Ints, Floats | None]:
    """x, y and the weights for those rows of the scene."""
    x = scene.x if len(rows) == len(scene.points) else scene.x.take(rows, 0)
    if not scene.settings.classifies:
        return x, scene.targets[rows], None
    places = _of_rows(scene.places, rows)
    weights = class_weights(scene, places)[places] if scene.settings.kind.takes_weights else None
    return x, places, weights


def missing(scene: Scene) -> Notice | None:
    """What the scene lacks before it can be trained on."""
    rows = scene.training_rows
    if not scene.settings.classifies:
        return None if len(rows) else Notice("Click to add points.", hint=True)
    if not len(rows):
        return Notice("Click to add a point. Right-click adds one of the other class.", hint=True)
    places = _of_rows(scene.places, rows)
    if places.min() < places.max():
        return None
    other = class_label(scene.classes[1 if places[0] == 0 and len(scene.classes) > 1 else 0].name)
    return Notice(f"Add points of a second class, such as {other}, to see a boundary.", hint=True)


@dataclass(frozen=True, eq=False)
class Fit:
    """A scene with its model. Arrays run over all the scene's points, test points included."""

    scene: Scene
    model: Model | None
    refusal: Notice | None = None  # why there is no model
    pair: tuple[int, int] | None = None  # the machine in focus, as `keys_of` gives it
    calibration: Calibration | None = None  # of this very model, if probabilities are to be shown
    calibration_refusal: str = ""  # why there is none, although they were asked for

    @property
    def drawable(self) -> bool:
        if self.predictor:
            return self.predictor.verdict.usable
        return self.model is not None and self.model.usable

    @cached_property
    def predictor(self) -> Predictor | None:
        """The only predictor, or the one for the pair of classes in focus."""
        predictors = self.model.predictors if self.model else ()
        if len(predictors) == 1:
            return predictors[0]
        return next((each for each in predictors if self.keys_of(each) == self.pair), None)

    @property
    def machine(self) -> Machine | None:
        """The same, if it is an SVM's and so has α."""
        return self.predictor if isinstance(self.predictor, Machine) else None

    @property
    def shown(self) -> Sequence[Predictor]:
        """The one in focus, or else all of them."""
        if self.predictor:
            return (self.predictor,)
        return tuple(self.model.predictors) if self.model else ()

    @property
    def shown_machines(self) -> list[Machine]:
        return [each for each in self.shown if isinstance(each, Machine)]

    def focused(self, pair: tuple[int, int] | None) -> "Fit":
        return self if pair == self.pair else replace(self, pair=pair)

    def keys_of(self, predictor: Predictor) -> tuple[int, int]:
        """Of its negative and its positive class. The first may be `REST`."""
        negative, positive = (
            place if place == REST else self.scene.classes[place].key for place in predictor.pair
        )
        return negative, positive

    def names_of(self, predictor: Predictor) -> tuple[str, str]:
        """What the user calls its negative and its positive side."""
        negative, positive = (
            REST_NAME if place == REST else class_label(self.scene.classes[place].name)
            for place in predictor.pair
        )
        return negative, positive

    def title_of(self, predictor: Predictor) -> str:
        """Such as "A vs B", or "A vs the rest"."""
        first, second = self.names_of(predictor)
        return f"{second} vs {first}" if REST in predictor.pair else f"{first} vs {second}"

    def answer_at(self, f: float) -> str:
        """In words, what the one predictor shown says where it has that value."""
        assert self.predictor
        is_positive = int(f > self.threshold)
        negative, positive = self.names_of(self.predictor)
        if REST in self.predictor.pair:  # The class that is predicted depends on the others too.
            return f"on the side of {(negative, positive)[is_positive]}"
        return f"predicted class {(negative, positive)[is_positive]}"

    def rows_of(self, predictor: Predictor) -> Ints:
        return self.scene.training_rows[predictor.rows]

    def warm_starts(self) -> WarmStarts | None:
        if self.model is None:
            return None
        return warm_starts_of(self.model, _of_rows(self.scene.points.ids, self.scene.training_rows))

    @cached_property
    def roles(self) -> Ints:
        roles = np.zeros(len(self.scene.points), np.int64)
        for machine in self.shown_machines if self.drawable else ():
            few = machine.involved
            rows = self.scene.training_rows[machine.rows[few]]
            own = np.where(machine.touching[few], Role.TOUCHING, Role.FREE + machine.at_bound[few])
            roles[rows] = np.maximum(roles[rows], own)
        return roles

    def decide(self, xy: Floats) -> Floats:
        """f at positions on the plot; for regression, the curve's height in the data's units."""
        assert self.predictor
        return self.in_data_units(self.predictor.function(self.scene.inputs(xy)))

    def in_data_units(self, values: Floats) -> Floats:
        scene = self.scene
        return values * scene.spread[1] + scene.mean[1] if scene.settings.regresses else values

    @cached_property
    def values(self) -> Floats:
        """f at each point, for the one predictor shown."""
        assert self.predictor
        values = np.full(len(self.scene.points), np.nan)
        values[self.rows_of(self.predictor)] = self.in_data_units(self.predictor.values)
        others = np.isnan(values).nonzero()[0]
        if len(others):
            values[others] = self.in_data_units(self.predictor.function(self.scene.x[others]))
        return values

    def _spread_out(self, by_point: Floats) -> Floats:
        assert self.machine
        out = np.full(len(self.scene.points), np.nan)
        out[self.rows_of(self.machine)] = by_point
        return out

    @cached_property
    def alphas(self) -> Floats:
        """α, or α − α* in regression; NaN for a point that the machine was not trained on."""
        assert self.machine
        signed = self.machine.coefficients
        return self._spread_out(signed if self.scene.settings.regresses else np.abs(signed))

    @cached_property
    def slacks(self) -> Floats:
        assert self.machine
        return self._spread_out(
            self.machine.slack * (self.scene.spread[1] if self.scene.settings.regresses else 1)
        )

    @property
    def threshold(self) -> float:
        """The value of f at the boundary."""
        return threshold_of(self.scene)

    def _side_of(self, values: Floats) -> Ints:
        """With two classes, the place of the one that is answered at each value of f."""
        return (values > self.threshold).astype(np.int64)

    def classify(self, x: Floats) -> Ints:
        """The class of each of those inputs, as a place in the scene's classes."""
        assert self.model
        if self.threshold:
            return self._side_of(self.model.predictors[0].function(x))
        return self.model.predict(x)

    @cached_property
    def predicted(self) -> Ints:
        """Each point's class by the whole model, as a place in the scene's classes."""
        assert self.model
        if self.threshold:
            return self._side_of(self.values)
        scene, predictors = self.scene, self.model.predictors
        # A point that is on its own side in each of its machines has won already.
        unsure = scene.points.test.copy()
        for predictor in predictors:
            unsure[scene.training_rows[predictor.rows[predictor.errors]]] = True
        places = scene.places.copy()
        if len(predictors) == 1:  # A training point on the wrong side gets the other class.
            wrong = unsure & ~scene.points.test
            places[wrong] = sum(predictors[0].pair) - places[wrong]
            unsure = scene.points.test
        if unsure.any():
            places[unsure] = self.model.predict(scene.x[unsure])
        return places

    @cached_property
    def wrong(self) -> Bools:
        """The misclassified points; for one class the outliers; in regression, none."""
        settings = self.scene.settings
        if not self.drawable or settings.regresses or not (self.model and self.model.usable):
            return np.zeros(len(self.scene.points), bool)
        if settings.classifies:
            return self.predicted != self.scene.places  # type: ignore[no-any-return]
        return self.values < -self.shown[0].precision

    @cached_property
    def conflict(self) -> Ints:
        """The rows that prove a hard margin impossible."""
        found = [self.rows_of(machine)[machine.verdict.conflict] for machine in self.shown_machines]
        return np.unique(np.concatenate(found)) if any(map(len, found)) else np.empty(0, np.int64)

    @cached_property
    def notice(self) -> Notice | None:
        if self.model is None or self.refusal:  # Steps keeps untrained machines beside a refusal.
            return self.refusal and _suited_to(self.scene, self.refusal)
        verdict = self.model.verdict
        if verdict.surprising:
            return Notice(verdict.message)
        if verdict.solved:
            return None
        if verdict.status == "stopped":
            return Notice(verdict.message, "finish")
        return _suited_to(self.scene, Notice(verdict.message, remedy_for_precision(self.scene)))


def _suited_to(scene: Scene, notice: Notice) -> Notice:
    """Standardizing is advised only for data that is not standardized."""
    if notice.remedy != "standardize":
        return notice
    if scene.scaling:
        return replace(notice, remedy=None)
    return replace(notice, text=f"{notice.text} Standardizing the data helps too.")


def fit_scene(
    scene: Scene,
    warm_starts: WarmStarts | None = None,
    watch: Callable[[Progress], object] | None = None,
    tol: float | None = None,
) -> Fit:
    """Train on the scene. A `tol` stands in where the scene asks for a certificate."""
    lack = missing(scene)
    if lack:
        return Fit(scene, None, lack)
    settings = scene.settings
    if tol and settings.is_svm and settings.tol is None and settings.solver in ("auto", "smo"):
        settings = replace(settings, tol=tol)
    rows = scene.training_rows
    ids = _of_rows(scene.points.ids, rows)
    x, y, weights = training_data(scene, rows)
    kernel = settings.kernel_function
    is_typed = settings.is_svm and (kernel.tested_on_points or isinstance(kernel, TypedMap))
    try:
        if is_typed and scene.points.test.any():
            check_kernel(scene)  # A formula may have no value at a test point.
        model = train(settings, x, y, weights, ids=ids, warm_starts=warm_starts, watch=watch)
    except InputError as error:
        return Fit(scene, None, Notice(str(error), error.remedy))
    return Fit(scene, with_exact_solutions(model, y, weights))
