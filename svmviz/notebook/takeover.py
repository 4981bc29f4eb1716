"""The settings of a caller's model, as our keywords and as a scene's scaling."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from svmviz.arrays import Floats
from svmviz.errors import InputError
from svmviz.scene.inputs.plane import ComponentPlane
from svmviz.scene.scene import Scaling, Scene
from svmviz.scene.settings import configure
from svmviz.svm.kernels.catalog import KERNELS
from svmviz.svm.parameters import PARAMETERS
from svmviz.svm.settings import LIBSVM_TOL

_TYPES = {
    "SVC": "c-svc",
    "NuSVC": "nu-svc",
    "SVR": "svr",
    "NuSVR": "nu-svr",
    "OneClassSVM": "one-class",
}
_SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")
_TAKEN = {"kernel", "formula", *PARAMETERS, "class_weight", "solver", "tol", "max_iter"}
# These change how a model is computed or reported, and not which function it is.
_WITHOUT_EFFECT = {
    *("shrinking", "cache_size", "verbose", "random_state", "warm_start", "n_jobs"),
    *("probability", "decision_function_shape", "break_ties"),
}
_ADVICE = {
    "LinearSVC": 'It solves another problem. Use SVC(kernel="linear").',
    "LinearSVR": 'It solves another problem. Use SVR(kernel="linear").',
    "GridSearchCV": "Give its best_estimator_.",
    "RandomizedSearchCV": "Give its best_estimator_.",
    "OneVsRestClassifier": 'Give its SVM, with multiclass="ovr".',
}


@dataclass(frozen=True, eq=False)
class Takeover:
    keywords: dict[str, Any] = field(default_factory=dict)
    scaler: Any = None  # of scikit-learn, or the `Scaling` of a record's model
    gamma_by_count: bool = False  # scikit-learn's "auto", which is 1 / d and is not our auto
    threshold: float = 0.0


def _known_as(thing: object, names: Any) -> str | None:
    """Its class's name among those, if the class is scikit-learn's or ours, or derives from one."""
    for kind in type(thing).__mro__:
        if kind.__name__ in names and kind.__module__.startswith(("sklearn.", "svmviz.")):
            return kind.__name__
    return None


def _refusal(what: str, advice: str) -> InputError:
    return InputError(f"{what} cannot be taken over. {advice}")


def _scaler_and_svm(model: Any) -> tuple[Any, Any]:
    if not _known_as(model, ["Pipeline"]):
        return None, model
    *before, svm = [step for _, step in model.steps if step not in (None, "passthrough")] or [model]
    for place, step in enumerate(before):
        if place or not _known_as(step, _SCALERS):
            advice = f"Before the SVM there may be one of {', '.join(_SCALERS)}."
            raise _refusal(f"The pipeline's step {type(step).__name__}", advice)
        if getattr(step, "clip", False):
            raise _refusal(f"clip=True of {type(step).__name__}", "Leave it out.")
    return (before[0] if before else None), svm


def _svm_keywords(svm: Any) -> dict[str, Any]:
    name = _known_as(svm, _TYPES)
    if isinstance(svm, type):
        raise InputError(f"model= takes a model, such as {svm.__name__}(), and not its class.")
    if name is None:
        usual = f"model= takes one of {', '.join(_TYPES)}, alone or after a scaler in a Pipeline."
        raise _refusal(type(svm).__name__, _ADVICE.get(type(svm).__name__, usual))
    given = svm.get_params(deep=False)
    unknown = given.keys() - _TAKEN - _WITHOUT_EFFECT
    if unknown:
        raise _refusal(f"The setting {min(unknown)}", "svmviz has no such setting.")
    kernel = given["kernel"]
    if not isinstance(kernel, str) or kernel not in KERNELS:
        what = f"kernel={kernel!r}" if isinstance(kernel, str) else "A callable kernel"
        raise _refusal(what, f"The kernels are {', '.join(KERNELS)}.")
    if name == "NuSVC" and given["class_weight"] and not type(svm).__module__.startswith("svmviz."):
        raise _refusal("class_weight", "scikit-learn's NuSVC ignores it, and ours would not.")

    keywords = {each: given[each] for each in given.keys() & _TAKEN}
    if kernel != "formula":
        keywords.pop("formula", None)
    if keywords["max_iter"] == -1:
        del keywords["max_iter"]
    if keywords["tol"] == LIBSVM_TOL:  # Nobody chose it, and the certified optimum meets it.
        del keywords["tol"]
    return {**keywords, "type": _TYPES[name], "standardize": False}


def _of_scene_model(model: Any) -> Takeover:
    scene: Scene = model.scene
    settings = scene.settings
    keywords = {name: getattr(settings, name) for name in ("type", *settings.parameters)}
    keywords |= {"standardize": False, "pca": scene.choice.pca}
    if scene.choice.fill:
        keywords["missing"] = "fill"
    if settings.is_svm:
        kernel = "formula" if settings.kernel == "formula" else "kernel"
        keywords |= {
            name: getattr(settings, name) for name in (kernel, "solver", "tol", "max_iter")
        }
    if settings.classifies and settings.is_svm:
        keywords["multiclass"] = settings.multiclass
    if settings.classifies:
        places = np.unique(scene.places[scene.training_rows])
        labels = model.classes_.tolist()
        weights = [scene.classes[place].weight for place in places]
        unusual = {label: w for label, w in zip(labels, weights, strict=True) if w != 1}
        if settings.kind.takes_weights:
            keywords["class_weight"] = "balanced" if scene.balanced else unusual
        if len(labels) == 2:
            keywords["positive"] = labels[-1]
    return Takeover(keywords, scene.scaling, threshold=scene.threshold)


def take_over(model: Any, keywords: dict[str, Any]) -> Takeover:
    """The model's settings, and over them the keywords that were given beside it."""
    given = {name: value for name, value in keywords.items() if value is not None}
    if model is None:
        return Takeover(given)
    if _known_as(model, ["SceneModel"]):
        taken = _of_scene_model(model)
    else:
        scaler, svm = _scaler_and_svm(model)
        taken = Takeover(_svm_keywords(svm), scaler)
    own = dict(taken.keywords)
    if given.keys() & {"kernel", "formula"}:
        own.update(kernel=None, formula=None)
    return replace(
        taken,
        keywords=own | given,
        scaler=None if "standardize" in given else taken.scaler,
        gamma_by_count=own.get("gamma") == "auto" and "gamma" not in given,
    )


def _mean_and_spread(scaler: Any, values: Floats) -> tuple[Floats, Floats]:
    """Each of these scalers is (x − mean) / spread, and only the names of the two differ."""
    from sklearn.base import clone

    fitted = clone(scaler).set_params(copy=True).fit(values)
    mean = np.zeros(values.shape[1])
    if _known_as(scaler, ["MinMaxScaler"]):
        return -fitted.min_ / fitted.scale_, 1 / fitted.scale_
    if getattr(fitted, "with_mean", False):
        mean = fitted.mean_
    if getattr(fitted, "with_centering", False):
        mean = fitted.center_
    return mean, np.ones(len(mean)) if fitted.scale_ is None else fitted.scale_


def _scaling(scene: Scene, scaler: Any) -> Scaling:
    """Learned from the training rows. A pipeline leaves regression's target as it is."""
    values = scene.training_variables
    if isinstance(scaler, Scaling):
        if len(scaler.mean) != values.shape[1]:
            raise _refusal("The model's scaling", "It was learned from other features than these.")
        return scaler
    if not len(values):
        raise _refusal(type(scaler).__name__, "There are no points to learn it from.")
    mean, spread = _mean_and_spread(scaler, values)
    is_scaled = scene.encoding.is_number()
    if scene.settings.regresses:
        is_scaled[-1] = False
    return Scaling(
        tuple(np.where(is_scaled, mean, 0.0).tolist()),
        tuple(np.where(is_scaled, spread, 1.0).tolist()),
    )


def applied(scene: Scene, taken: Takeover) -> Scene:
    """With the parts of the model that no keyword can say."""
    if taken.scaler is not None:
        scene = replace(scene, scaling=_scaling(scene, taken.scaler), auto_gamma=None)
        if isinstance(scene.plane, ComponentPlane):  # Its directions depend on the units.
            scene = replace(scene, plane=configure.default_plane(scene))
    if taken.threshold:
        scene = replace(scene, threshold=taken.threshold)
    return scene
