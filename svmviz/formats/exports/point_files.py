"""The points in forms that other programs read."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from svmviz.arrays import Ints
from svmviz.formats.tables.spreadsheet import as_cell
from svmviz.numerals import exact
from svmviz.scene.scene import Scene

if TYPE_CHECKING:
    from svmviz.analysis.fit import Fit

_BATCH = 2048  # rows written before the window gets a turn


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
        (scene.axes[k] or "xy"[k], scene.xy[:, k]) for k in (0, 1)
    ]
    if not scene.settings.regresses:
        columns.append(("class", quoted(each.name for each in scene.classes)[scene.places]))
    if fit and fit.model and fit.model.usable:
        for predictor in fit.model.predictors:
            one = fit.focused(fit.keys_of(predictor))
            first, second = (scene.classes[place].name for place in predictor.pair)
            pair = f" ({first} vs {second})" if len(fit.model.predictors) > 1 else ""
            named = {"f": one.values}
            if one.machine:
                named = {"alpha": one.alphas, "f": one.values, "slack": one.slacks}
            columns += [(title + pair, values) for title, values in named.items()]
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


def _libsvm_labels(scene: Scene) -> list[str]:
    """Labels must be numbers: the names if they all are, else ±1 for two classes, else 1, 2, 3…"""
    names = [category.name for category in scene.classes]
    numeric = all(re.fullmatch(r"[+-]?[0-9]{1,9}", name) for name in names)
    if numeric and sorted(set(map(int, names))) == list(map(int, names)):
        return names
    return ["-1", "+1"] if len(names) == 2 else [str(k + 1) for k in range(len(names))]


def _points_libsvm(scene: Scene, rows: Ints) -> bytes:
    points = scene.xy[rows].tolist()
    if scene.settings.regresses:
        return "".join(f"{exact(y)} 1:{exact(x)}\n" for x, y in points).encode()
    labels = _libsvm_labels(scene)
    labelled = zip(scene.places[rows].tolist(), points, strict=True)
    return "".join(
        f"{labels[place]} 1:{exact(x)} 2:{exact(y)}\n" for place, (x, y) in labelled
    ).encode()


def libsvm_rows(scene: Scene, path: Path) -> dict[Path, Ints]:
    """The rows that each file gets. The format cannot mark a test point, so those go apart."""
    files = {path: scene.training_rows}
    if scene.points.test.any():
        files[path.with_stem(path.stem + ".test")] = np.flatnonzero(scene.points.test)
    return files


def libsvm_files(scene: Scene, path: Path) -> dict[Path, bytes]:
    """The training points for `path`, and any test points for a second file beside it."""
    return {file: _points_libsvm(scene, rows) for file, rows in libsvm_rows(scene, path).items()}
