"""The points and the model in forms that other programs read."""

import csv
import io
import math
import re
from collections.abc import Iterable
from string import Template
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from svmviz.arrays import Ints
from svmviz.errors import InputError
from svmviz.formats.spreadsheet import as_cell
from svmviz.numerals import exact
from svmviz.scene.scene import Scene

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_BATCH = 2048  # rows written before the window gets a turn
_ESTIMATORS = {
    "c-svc": "SVC",
    "nu-svc": "NuSVC",
    "one-class": "OneClassSVM",
    "svr": "SVR",
    "nu-svr": "NuSVR",
}


def _text_cell(text: str, delimiter: str) -> str:
    out = io.StringIO()
    # A spreadsheet may split at ; or a tab whatever our delimiter is, so names are always quoted.
    quoting: Any = csv.QUOTE_ALL if delimiter == "," else csv.QUOTE_MINIMAL
    csv.writer(out, delimiter=delimiter, quoting=quoting).writerow([as_cell(text)])
    return out.getvalue().removesuffix("\r\n")


def _cells(values: NDArray[Any]) -> list[str]:
    """Finite numbers in full, others as nothing. A JSON writer is ten times faster than `repr`."""
    from pydantic_core import to_json  # The launch can spare it.

    if values.dtype == object:
        return list(values)
    return (
        to_json(values.tolist(), inf_nan_mode="null")[1:-1].decode().replace("null", "").split(",")
    )


def points_table(
    scene: Scene, rows: Ints, fit: "Fit | None" = None, delimiter: str = ",", header: bool = True
) -> str:
    def quoted(texts: Iterable[str]) -> NDArray[Any]:
        return np.array([_text_cell(text, delimiter) for text in texts], object)

    columns: list[tuple[str, NDArray[Any]]] = [
        (scene.axes[k] or "xy"[k], scene.points.xy[:, k]) for k in (0, 1)
    ]
    if not scene.settings.regresses:
        columns.append(("class", quoted(each.name for each in scene.classes)[scene.places]))
    if fit and fit.model and fit.model.usable:
        for machine in fit.model.machines:
            one = fit.focused(fit.keys_of(machine))
            duel = (
                ""
                if fit.model.machines == (machine,)
                else " ({} vs {})".format(*(scene.classes[p].name for p in machine.pair))
            )
            for title, values in (("alpha", one.alphas), ("f", one.values), ("slack", one.slacks)):
                columns.append((title + duel, values))
    if fit and scene.points.test.any():
        columns.append(("set", quoted(["train", "test"])[scene.points.test.astype(int)]))
    blocks = [delimiter.join(quoted(title for title, _ in columns))] * header
    for start in range(0, len(rows), _BATCH):
        cells = [_cells(values[rows[start : start + _BATCH]]) for _, values in columns]
        blocks.append("\n".join(map(delimiter.join, zip(*cells, strict=True))))
    return "\n".join([*blocks, ""])


def points_csv(fit: "Fit") -> bytes:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    return points_table(fit.scene, np.arange(len(fit.scene.points)), fit).encode("utf-8-sig")


def points_libsvm(fit: "Fit") -> bytes:
    """Labels must be numbers: the names if they all are, else ±1 for two classes, else 1, 2, 3…"""
    scene = fit.scene
    if scene.settings.regresses:
        return "".join(f"{exact(y)} 1:{exact(x)}\n" for x, y in scene.points.xy.tolist()).encode()
    labels = [category.name for category in scene.classes]
    numeric = all(re.fullmatch(r"[+-]?[0-9]{1,9}", name) for name in labels)
    if not numeric or sorted(set(map(int, labels))) != list(map(int, labels)):
        labels = ["-1", "+1"] if len(labels) == 2 else [str(k + 1) for k in range(len(labels))]
    rows = zip(scene.places.tolist(), scene.points.xy.tolist(), strict=True)
    return "".join(
        f"{labels[place]} 1:{exact(x)} 2:{exact(y)}\n" for place, (x, y) in rows
    ).encode()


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
