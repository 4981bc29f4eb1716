"""The model as a script for scikit-learn."""

import math
from string import Template
from typing import TYPE_CHECKING

import numpy as np

from svmviz.errors import InputError

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_ESTIMATORS = {
    "c-svc": "SVC",
    "nu-svc": "NuSVC",
    "one-class": "OneClassSVM",
    "svr": "SVR",
    "nu-svr": "NuSVR",
}

_SCRIPT = Template('''\
"""Trains the model that svmviz showed, with scikit-learn."""

import numpy as np
from sklearn.svm import $estimator

AXES = $axes
CLASSES = $classes
MEAN, SPREAD = np.array($mean), np.array($spread)

# The training points: x, y, and the class's place in CLASSES.
DATA = np.fromstring(
    """
$rows
""",
    sep=" ",
).reshape(-1, 3)
scaled = (DATA[:, :2] - MEAN) / SPREAD
$remark
model = $estimator($parameters)
$use
''')

_USES = {
    "classify": """\
model.fit(scaled, DATA[:, 2].astype(int))


def decision_function(xy):
    return model.decision_function((np.asarray(xy) - MEAN) / SPREAD)


def predict(xy):
    return [CLASSES[place] for place in model.predict((np.asarray(xy) - MEAN) / SPREAD)]


print("support vectors:", len(model.support_))
print("accuracy:", model.score(scaled, DATA[:, 2].astype(int)))""",
    "enclose": """\
model.fit(scaled)


def decision_function(xy):
    return model.decision_function((np.asarray(xy) - MEAN) / SPREAD)


print("support vectors:", len(model.support_))""",
    "regress": """\
model.fit(scaled[:, :1], scaled[:, 1])


def predict(x):
    return model.predict((np.reshape(x, (-1, 1)) - MEAN[0]) / SPREAD[0]) * SPREAD[1] + MEAN[1]


print("support vectors:", len(model.support_))
print("R squared:", model.score(scaled[:, :1], scaled[:, 1]))""",
}


def sklearn_script(fit: "Fit") -> bytes:
    """Names enter the script only through `ascii`, so they cannot become code."""
    from svmviz.analysis.fit import class_weights

    if not fit.model or not fit.model.usable:
        raise InputError("There is no model to export.")
    scene, settings = fit.scene, fit.scene.settings
    rows, remark = scene.training_rows, ""
    parameters: dict[str, object] = {
        "kernel": settings.kernel,
        **{name: getattr(settings, name) for name in settings.parameters},
    }
    if settings.hard:
        parameters["C"] = 10.0 ** math.ceil(
            math.log10(10 * max(np.abs(m.coefficients).max() for m in fit.model.machines))
        )
        remark = (
            "\n# scikit-learn has no hard margin. "
            "Any C above the largest alpha gives the same model."
        )
    elif settings.type == "c-svc" and (
        weights := class_weights(scene, scene.places[rows])
    ).tolist() != [1] * len(scene.classes):
        parameters["class_weight"] = {
            int(place): float(weights[place]) for place in fit.model.classes
        }
    unit = min(1.0, *(abs(m.verdict.certificate.unit) or 1.0 for m in fit.model.machines))
    parameters["tol"] = float(f"{1e-6 * unit:.0e}")
    if len(fit.model.machines) > 1:
        parameters["break_ties"] = True
    mean = scene.mean
    if settings.kernel == "rbf" or (settings.kernel == "linear" and settings.type != "one-class"):
        mean = scene.points.xy[rows].mean(axis=0)  # The same model, and LIBSVM keeps more digits.
    data = zip(scene.points.xy[rows].tolist(), scene.places[rows].tolist(), strict=True)
    return _SCRIPT.substitute(
        estimator=_ESTIMATORS[settings.type],
        axes=ascii(list(scene.axes)),
        classes=ascii([category.name for category in scene.classes]),
        mean=mean.tolist(),
        spread=scene.spread.tolist(),
        rows="\n".join(f"{x!r} {y!r} {place}" for (x, y), place in data),
        remark=remark,
        parameters=", ".join(f"{name}={value!r}" for name, value in parameters.items()),
        use=_USES[
            "classify" if settings.classifies else "regress" if settings.regresses else "enclose"
        ],
    ).encode()
