"""The values of C or γ over which a scene's model really changes.

Small fits on a sample of the points try a ladder of values. The distance between two models is how
far their f differs over the plot. Outside the range, the pictures are all but the same.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from svmviz.analysis.fit import Fit, fit_scene
from svmviz.arrays import Floats
from svmviz.scene.datasets.sample import stratified_sample
from svmviz.scene.inputs.columns import Choice, Column
from svmviz.scene.inputs.encoding import Encoding
from svmviz.scene.inputs.plane import ColumnPlane
from svmviz.scene.scene import Scene
from svmviz.scene.settings import configure
from svmviz.scene.settings.scales import Scale, scale_for
from svmviz.svm.kernels.pieces import Measure
from svmviz.svm.settings import LIBSVM_TOL, Settings

_SAMPLE = 300  # points. More would follow fine detail better, and keep the user waiting.
_STEP_LIMIT = 50_000  # for each fit. The ladder ends where a fit needs more.
_LADDERS = {"C": np.logspace(-4, 5, 28), "gamma": np.logspace(-3, 3, 19)}  # three to a decade
_GRID = 20  # places along each side of the plot at which f is compared
_SAME_WHEN_TURNED = Measure.INNER_PRODUCT, Measure.SQUARED_DISTANCE
_LEAST_CHANGE = 0.02  # of f over the whole ladder, below which the setting does not matter
_UNNOTICED = 0.08  # A step this small beside the largest is not seen, however many there are.
_SWEEP_TAIL = 0.05  # the share of all change that a sweep leaves out at each end
_PANE_TAIL = 0.1  # Compare leaves out more, as the very ends are blank pictures.


@dataclass(frozen=True, eq=False)
class _Trials:
    values: Floats  # rising
    pictures: Floats  # f, with a row for each value

    def distance(self, first: int, second: int) -> float:
        return float(np.abs(self.pictures[first] - self.pictures[second]).mean())

    def changing(self, tail: float) -> range:
        """The places on the ladder between which all change happens, but for a tail at each end."""
        steps = [self.distance(k, k + 1) for k in range(len(self.values) - 1)]
        least_step = _UNNOTICED * max(steps, default=0.0)
        change = np.cumsum([0.0, *(step if step > least_step else 0.0 for step in steps)])
        if change[-1] < _LEAST_CHANGE:
            return range(0)
        first = int(change.searchsorted(tail * change[-1], "right")) - 1
        last = int(change.searchsorted((1 - tail) * change[-1]))
        return range(first, last + 1)


def _with_fewer_features(scene: Scene) -> Scene:
    """n points span at most n directions. Turning them into those keeps most kernels' values."""
    count, width = scene.x.shape
    pieces = scene.settings.kernel_function.pieces if scene.settings.is_svm else None
    if not pieces or pieces[0] not in _SAME_WHEN_TURNED or not 2 < count < width:
        return scene
    values = np.asarray(np.linalg.qr(scene.x.T, mode="r")).T
    if scene.settings.regresses:
        values = np.column_stack([values, scene.targets])
    return replace(
        scene,
        points=replace(scene.points, features=np.ascontiguousarray(values)),
        columns=(Column(),) * values.shape[1],
        encoding=Encoding(Choice(tuple(range(values.shape[1])))),
        scaling=None,
        plane=ColumnPlane(),
    )


def natural_cost(scene: Scene) -> float:
    """C acts through its product with the points' variance in the kernel's space."""
    settings = scene.settings
    x = scene.x
    with np.errstate(all="ignore"):
        matrix = settings.kernel_function.matrix(x, x) if settings.is_svm else x @ x.T
        variance = float(matrix.diagonal().mean() - matrix.mean())
    return 1 / variance if 0 < variance < np.inf else 1.0


def _places(scene: Scene) -> Floats:
    """The inputs at which models are compared: the points, and places between them."""
    if scene.is_slice:  # A grid on one slice would miss most of what the model does.
        partners = np.random.default_rng(0).permutation(scene.x)
        return np.concatenate([scene.x, (scene.x + partners) / 2])
    xs, ys = np.linspace(scene.xy.min(axis=0), scene.xy.max(axis=0), _GRID).T
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    return np.concatenate([scene.x, scene.inputs(grid)])


def _picture(fit: Fit, x: Floats) -> Floats:
    """f at those inputs, cut off at the margins, beyond which a plot looks the same."""
    assert fit.model
    scene = fit.scene
    if scene.settings.regresses:
        spread = float(scene.targets.std()) or 1.0
        return fit.model.predictors[0].function(x) / spread
    values = [each.function(x) / max(each.unit, 1e-300) for each in fit.model.predictors]
    return np.clip(np.concatenate(values), -1, 1)


def _try_ladder(scene: Scene, name: str) -> _Trials:
    if not len(scene.training_rows):
        return _Trials(np.empty(0), np.empty(0))
    sample = _with_fewer_features(stratified_sample(scene, _SAMPLE))
    weight = len(scene.training_rows) / len(sample.points)  # A sampled point stands for so many.
    middle = natural_cost(sample) / weight if name == "C" else configure.auto_gamma(scene)
    lowest, highest = scale_for(name, scene).typed
    ladder = np.unique([float(f"{value:.1g}") for value in middle * _LADDERS[name]])
    quick = replace(scene.settings, solver="auto", tol=LIBSVM_TOL, max_iter=_STEP_LIMIT)
    places = _places(sample)
    values: list[float] = []
    pictures, warm_starts = [], None
    for value in ladder[(lowest <= ladder) & (ladder <= highest)].tolist():
        settings = quick.with_value(name, value)
        settings = replace(settings, C=settings.C * weight)
        fit = fit_scene(replace(sample, settings=settings), warm_starts)
        if fit.model and fit.model.usable and fit.model.verdict.converged:
            values.append(value)
            pictures.append(_picture(fit, places))
            warm_starts = fit.warm_starts()
        elif values:
            break
    return _Trials(np.array(values), np.array(pictures))


def sweep_scale(scene: Scene, name: str) -> Scale:
    """The range for a sweep of that setting. It is the slider's if no value changes the model."""
    slider = scale_for(name, scene)
    if name not in _LADDERS:
        return slider
    trials = _try_ladder(scene, name)
    places = trials.changing(_SWEEP_TAIL)
    if not places:
        return slider
    low, high = trials.values[[places[0], places[-1]]].tolist()
    return replace(slider, low=low, high=high)


def contrasting_values(scene: Scene, settings: Settings, name: str) -> tuple[float, float]:
    """Two values whose models differ most from each other and from that of `settings`."""
    scene = replace(scene, settings=settings)
    trials = _try_ladder(scene, name)
    places = trials.changing(_PANE_TAIL)
    if len(places) < 3:
        slider = scale_for(name, scene)
        return slider.value_at(0.2), slider.value_at(0.8)
    within = np.clip(getattr(settings, name), trials.values[0], trials.values[-1])
    own = int(np.abs(np.log(trials.values / within)).argmin())

    def least_distance(pair: tuple[int, int]) -> float:
        return min(trials.distance(*two) for two in combinations((own, *pair), 2))

    first, second = max(combinations(places, 2), key=least_distance)
    return float(trials.values[first]), float(trials.values[second])
